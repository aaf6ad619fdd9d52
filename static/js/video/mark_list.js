// The list of marks beside the player.

import { $, $$, element, icon } from "../common/dom.js";
import { clock } from "../common/format.js";

export function showMarkList({ player, marks }, mayLabel) {
  const list = $("#mark-list");

  function describe(mark) {
    const frames = mark.end_frame === null ? `#${mark.frame}` : `#${mark.frame}–${mark.end_frame}`;
    return [
      element("span", { class: "when" }, clock(player.timesS[mark.frame], 2)),
      element("span", { class: "muted small" }, frames),
      element("span", { class: "grow clip" }, mark.label, " ", element("span", { class: "muted" }, mark.note)),
    ];
  }

  function row(mark) {
    const choose = () => {
      marks.select(mark);
      player.show(mark.frame);
    };
    const whose = mark.agreed ? "agreed" : mark.mine ? marks.settled && "yours" : mark.author;
    return element("li", {}, element(
      "button",
      { class: marks.counts(mark) ? "mark counts" : "mark", "data-id": mark.id, onclick: choose },
      icon("flag"),
      ...describe(mark),
      mark.frame === 0 && element("span", { class: "badge", title: "A mark on the first frame is not scored as an onset" }, "at start"),
      whose && element("span", { class: mark.agreed ? "badge good" : "badge clip" }, whose),
    ));
  }

  function deletedRow(mark) {
    const bringBack = () => marks.update(mark, { deleted: false });
    const button = element("button", { class: "small", onclick: bringBack }, "Bring back");
    return element("li", { class: "mark" }, ...describe(mark), button);
  }

  function standing() {
    if (marks.settled) {
      return `An owner has settled this video: the agreed marks are the truth${mayLabel ? ", and your own no longer count" : ""}.`;
    }
    if (marks.withheld) return "Blind labelling: other people's marks and the alarms show once you have marked this video as reviewed.";
    return marks.reviewers.length ? `Reviewed by ${marks.reviewers.join(", ")}.` : "";
  }

  function showSelection() {
    const id = marks.selected?.id;
    for (const button of $$("button", list)) button.ariaCurrent = button.dataset.id === id || null;
    const chosen = $("[aria-current]", list);
    const area = $("#mark-area");
    if (!chosen) return;
    // scrollIntoView would also scroll the page, where the columns are stacked.
    const [inner, outer] = [chosen.getBoundingClientRect(), area.getBoundingClientRect()];
    area.scrollTop += Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.bottom);
  }

  let drawn;
  function show() {
    const state = JSON.stringify([marks.shown, marks.deleted, marks.reviewed, standing()], (name, value) => (name === "revision" ? 0 : value));
    // A click would be lost if the server's answer replaced the row under the pointer.
    if (state === drawn) return;
    drawn = state;
    const hadFocus = list.contains(document.activeElement);
    list.replaceChildren(...marks.shown.map(row));
    $("#mark-total").textContent = marks.shown.length || "";
    Object.assign($("#standing"), { textContent: standing(), hidden: !standing() });
    const isQuiet = marks.reviewed || marks.settled || marks.reviewers.length > 0;
    $("#no-marks").hidden = marks.shown.length > 0 || isQuiet;
    $("#nothing-happens").hidden = marks.shown.length > 0 || !isQuiet;
    $("#deleted").hidden = !mayLabel || marks.deleted.length === 0;
    $("#deleted summary").textContent = `${marks.deleted.length} deleted`;
    $("#deleted ul").replaceChildren(...marks.deleted.map(deletedRow));
    showSelection();
    if (hadFocus) $("[aria-current]", list)?.focus({ preventScroll: true });
  }

  marks.addEventListener("change", show);
  marks.addEventListener("select", showSelection);
  show();
}
