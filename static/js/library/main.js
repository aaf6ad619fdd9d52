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
  addEventListener("pageshow", showSelection);
}

const list = $("#videos");
const refreshList = list ? liveRegion(list, () => location.href, showSelection) : () => {};
if (list) followSelection(list);
if ($("#intake")) startIntake($("#intake"), refreshList);
