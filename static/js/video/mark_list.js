// The list of marks beside the player.

import { $, element, icon } from "../common/dom.js";
import { clock, frameRange } from "../common/format.js";

/** Rows that have not changed stay in place: long lists stay quick, and no click is lost. */
function rowKeeper(list, makeRow) {
  let rows = new Map();
  return (marks, setting = null) => {
    const earlier = rows;
    rows = new Map(marks.map((mark) => {
      const key = JSON.stringify([mark.id, mark.frame, mark.end_frame, mark.label, mark.note, mark.agreed, setting]);
      return [key, earlier.get(key) ?? makeRow(mark)];
    }));
    for (const [key, row] of earlier) if (!rows.has(key)) row.remove();
    let next = list.firstChild;
    for (const row of rows.values()) {
      if (row === next) next = row.nextSibling;
      else list.insertBefore(row, next);
    }
  };
}

export function showMarkList({ player, marks }, mayLabel) {
  const list = $("#mark-list");

  function describe(mark) {
    return [
      element("span", { class: "when" }, clock(player.timesS[mark.frame], 2)),
      element("span", { class: "muted small" }, frameRange(mark)),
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
    const previous = $("[aria-current]", list);
    const chosen = marks.selected && $(`[data-id="${marks.selected.id}"]`, list);
    if (chosen === previous) return;
    previous?.removeAttribute("aria-current");
    if (!chosen) return;
    chosen.ariaCurrent = true;
    // scrollIntoView would also scroll the page, where the columns are stacked.
    const area = $("#mark-area");
    const [inner, outer] = [chosen.parentNode.getBoundingClientRect(), area.getBoundingClientRect()];
    area.scrollTop += Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.bottom);
  }

  const showRows = rowKeeper(list, row);
  const showDeletedRows = rowKeeper($("#deleted ul"), deletedRow);

  function show() {
    showRows(marks.shown.toSorted((a, b) => b.agreed - a.agreed), marks.settled);
    showDeletedRows(marks.deleted);
    $("#mark-total").textContent = marks.shown.length || "";
    Object.assign($("#standing"), { textContent: standing(), hidden: !standing() });
    const isQuiet = marks.reviewed || marks.settled || marks.reviewers.length > 0;
    $("#no-marks").hidden = marks.shown.length > 0 || isQuiet;
    $("#nothing-happens").hidden = marks.shown.length > 0 || !isQuiet;
    $("#deleted").hidden = !mayLabel || marks.deleted.length === 0;
    $("#deleted summary").textContent = `${marks.deleted.length} deleted`;
    showSelection();
  }

  marks.addEventListener("change", show);
  marks.addEventListener("select", showSelection);
  show();
}
