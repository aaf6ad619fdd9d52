// Beside the player: the agreed marks, and each labeller's to take from.

import { element, icon } from "../common/dom.js";
import { clock, frameRange } from "../common/format.js";
import { colourOf } from "./lanes.js";

export function showMarkSets(container, { player, marks }) {
  const button = (label, onclick, ...content) =>
    element("button", { class: "small", "aria-label": label, disabled: !marks.mayEdit(), onclick }, ...content);
  const remove = (mark) => marks.update(mark, { deleted: true });

  function row(mark, control) {
    const onclick = () => {
      marks.select(mark);
      player.show(mark.frame);
    };
    return element("li", {},
      element("button", { class: "mark", "data-mark": mark.id, title: mark.note || null, onclick },
        element("span", { class: "when" }, clock(player.timesS[mark.frame], 2)),
        element("span", { class: "muted" }, frameRange(mark)),
        element("span", { class: "clip" }, mark.label || "onset"),
        mark.late && element("span", { class: "badge warning", title: "Changed after finishing the video" }, "late")),
      control);
  }

  function set(title, colour, extras, rows, whenEmpty) {
    return element("section", { "aria-label": title, style: `--colour: ${colour}` },
      element("header", {}, element("h2", { class: "clip" }, title), ...extras),
      rows.length ? element("ul", {}, ...rows) : element("p", { class: "muted small" }, whenEmpty));
  }

  function takeButton(mark) {
    const twin = marks.twinOf(mark);
    const what = `the mark at frame ${mark.frame}`;
    if (!twin) return button(`Take ${what}`, () => marks.take(mark), "Take");
    return element("span", { class: "badge good" }, icon("check"), "Taken");
  }

  function labellerSet({ name, finished }, number) {
    const theirs = marks.by(name);
    const extras = [
      !finished && element("span", { class: "badge warning" }, "Not finished"),
      button(`Use only these marks, by ${name}`, () => marks.takeOnly(theirs), "Use only these"),
    ];
    const rows = theirs.map((mark) => row(mark, takeButton(mark)));
    return set(name, colourOf(number), extras, rows, "Says that nothing happens.");
  }

  function draw() {
    const rows = marks.shown.map((mark) =>
      row(mark, button(`Drop the mark at frame ${mark.frame}`, () => remove(mark), icon("x"))));
    const whenEmpty = marks.settledBy ? "Nothing happens." : "Take marks from below, or press M to add one on the frame shown.";
    container.replaceChildren(set("Agreed", "var(--good)", [], rows, whenEmpty), ...marks.labellers.map(labellerSet));
  }

  marks.addEventListener("change", draw);
  draw();
}
