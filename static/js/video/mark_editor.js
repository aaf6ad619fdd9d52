// The chosen mark's class, note and history, under the list.

import { $, $$, element, toast } from "../common/dom.js";
import { getJson, videoUrl } from "../common/http.js";

export function showMarkEditor({ player, marks, outbox }, classes) {
  const [editor, classField, noteField] = [$("#mark-editor"), $("#mark-class"), $("#mark-note")];
  let shown = null;

  function show() {
    const mark = marks.selected;
    // Leaving the field saves what was typed, and that must go to the mark that it was typed for.
    if (mark?.id !== shown?.id && document.activeElement === noteField) noteField.blur();
    shown = marks.selected;
    editor.hidden = !shown;
    if (!shown) return;
    const mayEdit = marks.mayEdit(shown);
    for (const button of $$("[data-action]", editor)) button.hidden = !mayEdit;
    $("[data-action=removeEnd]", editor).hidden = !mayEdit || shown.end_frame === null;
    $("#mark-author").textContent = mayEdit ? "" : `By ${shown.author}`;
    classField.disabled = noteField.readOnly = !mayEdit;
    if (document.activeElement !== classField) {
      const names = new Set(["", ...classes, shown.label]);
      classField.replaceChildren(...[...names].map((name) => new Option(name || "No class", name)));
    }
    classField.value = shown.label;
    if (document.activeElement !== noteField) noteField.value = shown.note;
  }

  // Both fields hand the keys back to the player when they are done.
  classField.onchange = () => {
    marks.update(shown, { label: classField.value });
    classField.blur();
  };
  noteField.onchange = () => marks.update(shown, { note: noteField.value.toWellFormed().trim() });
  noteField.onkeydown = ({ key, isComposing }) => {
    if (key === "Escape") noteField.value = shown.note;
    if (!isComposing && (key === "Enter" || key === "Escape")) noteField.blur();
  };
  addEventListener("beforeunload", () => noteField.blur());

  $("#mark-history").onclick = async () => {
    const url = videoUrl(player.videoId, `marks/${shown.id}/history/`);
    await outbox.send();
    try {
      $("#history ol").replaceChildren(...(await getJson(url)).history.map(historyLine));
      $("#history").showModal();
    } catch {
      toast("The history could not be loaded.");
    }
  };

  for (const name of ["change", "select"]) marks.addEventListener(name, show);
}

function historyLine({ who, when, what }) {
  const date = new Date(when).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
  return element("li", {}, element("p", {}, what), element("p", { class: "muted small" }, `${who}, ${date}`));
}
