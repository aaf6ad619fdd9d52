// The video list and the Labels page.

import { $, $$ } from "../common/dom.js";
import { startIntake } from "./intake.js";
import { liveRegion } from "./live.js";

const ticks = () => $$("#videos [name=video][type=checkbox]");

function showSelection() {
  const bulk = $("#bulk");
  if (!bulk) return;
  const selected = ticks().filter((tick) => tick.checked).length;
  bulk.hidden = !selected;
  $("#selected-count").textContent = selected;
  const matching = Number($("#video-table")?.dataset.matching ?? 0);
  $("#every-match").hidden = $("#every-match input").disabled = matching <= ticks().length;
  $("#every-match span").textContent = matching;
}

/** The filter lies outside the part that refreshes, and a dropped table can add tags. */
function offerTags() {
  const filter = $("#filters [name=tag]");
  const offered = new Set([...filter.options].map(({ value }) => value));
  for (const { value } of $$("#known-tags option")) {
    if (!offered.has(value)) filter.add(new Option(value, value));
  }
  filter.hidden = filter.length === 1;
}

function onRefreshed() {
  showSelection();
  offerTags();
}

function followSelection(list) {
  let previous;
  list.addEventListener("click", ({ target, shiftKey }) => {
    if (target.type !== "checkbox") return;
    const all = ticks();
    const ends = [all.indexOf(target), all.indexOf(shiftKey ? previous : target)];
    const range = ends.includes(-1) ? [] : all.slice(Math.min(...ends), Math.max(...ends) + 1);
    for (const tick of target.id === "select-all" ? all : range) tick.checked = target.checked;
    previous = target;
    showSelection();
  });
  // It can be ticked before this script has arrived.
  if ($("#select-all")?.checked) for (const tick of ticks()) tick.checked = true;
  addEventListener("pageshow", showSelection);
}

const list = $("#videos");
const refreshList = list ? liveRegion(list, () => location.href, onRefreshed) : () => {};
if (list) followSelection(list);
if ($("#intake")) startIntake($("#intake"), refreshList);
