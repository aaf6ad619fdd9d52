// Draws a run's charts: on its page, behind a shared link, and in the offline report.

import { $, $$, element } from "../common/dom.js";
import { onThemeChange } from "../common/plotly.js";
import { drawHeatMap, drawTradeoff, drawWidths } from "./scores.js";
import { drawTimeline } from "./timeline.js";

// More rows than this are slow to draw and to scroll through.
const ROWS_AT_ONCE = 200;

function setUp(report) {
  const data = JSON.parse($("script[type='application/json']", report).textContent);
  const chart = (name) => $(`[data-chart=${name}]`, report);
  const [rows, axes] = [$("[data-rows]", report), $("[data-axes]", report)];
  const videos = data.timeline.length;
  for (let first = 0; first < videos; first += ROWS_AT_ONCE) {
    const title = `Videos ${first + 1} to ${Math.min(first + ROWS_AT_ONCE, videos)} of ${videos}`;
    rows.append(element("option", { value: first }, title));
  }
  rows.hidden = videos <= ROWS_AT_ONCE;

  const timeline = () => drawTimeline(chart("timeline"), data.timeline.slice(rows.value).slice(0, ROWS_AT_ONCE), data);
  const heatMap = () => axes && drawHeatMap(chart("heat_map"), data.heat_maps[axes.selectedIndex], data);
  rows.addEventListener("change", timeline);
  axes?.addEventListener("change", heatMap);
  return () => {
    if (report.parentElement.hidden) return;
    timeline();
    drawWidths(chart("widths"), data);
    drawTradeoff(chart("tradeoff"), data);
    heatMap();
  };
}

const reports = $$(".report");
const drawers = reports.map(setUp);
const drawShown = () => drawers.forEach((drawReport) => drawReport());
drawShown();
onThemeChange(drawShown);

// The offline report holds both protocols, since it has no server to ask for the other.
const switches = $$("[data-shows]");
for (const pressed of switches) {
  pressed.addEventListener("click", () => {
    for (const button of switches) button.ariaPressed = button === pressed;
    for (const report of reports) report.parentElement.hidden = report.dataset.protocol !== pressed.dataset.shows;
    drawShown();
  });
}
