// One video's counts from every counter, on one time axis.

import { $, embedded } from "../common/dom.js";
import { colour, draw, onThemeChange } from "../common/plotly.js";
import { onPointClick } from "./moments.js";

const DASHES = ["solid", "dash", "dot"];
const node = $("#counts-chart");

function trace({ name, counter, times_s: x, counts: y, frames }, number) {
  const style = counter === "manual"
    ? { mode: "markers", marker: { color: colour("text"), size: 6 } }
    : { mode: "lines", line: { dash: DASHES[number], width: 1.75 } };
  return { name, x, y, customdata: frames.map((frame) => `${node.dataset.url}?frame=${frame}`), ...style };
}

async function drawCounts() {
  await draw(node, embedded("counts").map(trace), {
    hovermode: "x unified",
    showlegend: true,
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
    xaxis: { title: { text: "Time in the video (s)" }, hoverformat: ".1f" },
    yaxis: { title: { text: "Groups" }, rangemode: "tozero", fixedrange: true },
  }, "counters");
  onPointClick(node);
}

if (node) {
  drawCounts();
  onThemeChange(drawCounts);
}
