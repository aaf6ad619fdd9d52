// Shows only the fields that apply, and how large the grid is.

import { $, $$ } from "../common/dom.js";
import { plural } from "../common/format.js";

const form = $("#new-run");

function update() {
  const [detector, isTuned] = [form.detector.value, form.tune.value !== "none"];
  for (const part of $$("[data-detector]", form)) part.hidden = part.dataset.detector !== detector;
  for (const part of $$("[data-tuned]", form)) part.hidden = !isTuned;

  let points = 1;
  for (const row of $$(`table[data-detector=${detector}] tbody tr`, form)) {
    const values = new Set($(".grid input", row).value.match(/[^\s,;[\]]+/g)).size;
    $(".value input", row).classList.toggle("unused", isTuned && values > 0);
    points *= values || 1;
  }
  const limit = Number(form.dataset.maxPoints);
  const output = $("output", form);
  output.hidden = !isTuned;
  output.className = points > limit ? "bad" : "muted";
  output.value = plural(points, "grid point") + (points > limit ? `; the limit is ${limit.toLocaleString("en")}` : "");
}

form.addEventListener("input", update);
// Going back restores the fields after this script has run.
addEventListener("pageshow", update);
update();
