// The charts of a run's scores. Each shows a chance level beside them.

import { ratio } from "../common/format.js";
import { colour, draw } from "../common/plotly.js";

const SHARE_AXIS = { range: [-0.02, 1.04], fixedrange: true };
const LEGEND_BELOW = {
  margin: { b: 96 },
  legend: { orientation: "h", x: 0, y: -0.23, yanchor: "top" },
};
const MOST_LABELLED_CELLS = 300;
const NARROWEST_SCALE = 0.25;
// As a hexadecimal opacity: any stronger, and the cells' figures are hard to read.
const STRONGEST_TINT = "99";

export function drawWidths(node, { widths, protocol, name }) {
  const curve = (key, title, color, dash, symbol) => ({
    name: title,
    x: widths.map((score) => score.width_s),
    y: widths.map((score) => score[key]),
    line: { color: colour(color), dash, width: dash === "solid" ? 2.5 : 1.5 },
    marker: { symbol, size: 6 },
    mode: "lines+markers",
    hovertemplate: "%{y:.2f}",
  });
  const widthS = protocol.before_s + protocol.after_s;
  return draw(node, [
    curve("f1", "This run", "accent", "solid", "circle"),
    curve("midpoint_f1", "Chance: midpoint", "series-2", "dash", "square"),
    curve("shifted_f1", "Chance: shifted", "muted", "dot", "triangle-up"),
  ], {
    hovermode: "x unified",
    ...LEGEND_BELOW,
    xaxis: { title: { text: "Width of the window (s)" }, rangemode: "tozero", fixedrange: true },
    yaxis: { title: { text: "F1" }, ...SHARE_AXIS },
    shapes: [{ type: "line", x0: widthS, x1: widthS, yref: "paper", y0: 0, y1: 1, layer: "below", line: { color: colour("line-strong"), width: 1 } }],
    annotations: [{ x: widthS, yref: "paper", y: 1, yanchor: "bottom", text: protocol.name, showarrow: false }],
  }, `${name}-window-width`);
}

/** The recalls and precisions that give one F1. */
function equalF1(f1) {
  const lowest = f1 / (2 - f1);
  const x = Array.from({ length: 61 }, (_, step) => lowest ** (1 - step / 60));
  return { x, y: x.map((recall) => (f1 * recall) / (2 * recall - f1)) };
}

export function drawTradeoff(node, { grid, results, midpoint_f1: midpointF1, name }) {
  const hovertemplate = "%{text}<br>Precision %{y:.2f}, recall %{x:.2f}<extra></extra>";
  return draw(node, [
    {
      name: "Grid",
      mode: "markers",
      x: grid.map(([recall]) => recall),
      y: grid.map(([, precision]) => precision),
      text: grid.map(([, , f1, settings]) => `${settings}: F1 ${ratio(f1)}`),
      marker: { color: colour("muted"), size: 5, opacity: 0.5 },
      hovertemplate,
    },
    {
      name: `Chance: midpoint, F1 ${ratio(midpointF1)}`,
      mode: "lines",
      ...(midpointF1 ? equalF1(midpointF1) : { x: [0, 0, 1], y: [1, 0, 0] }),
      line: { color: colour("series-2"), dash: "dash", width: 1.5 },
      hoverinfo: "skip",
    },
    ...results.map(({ title, recall, precision, f1 }, rank) => ({
      name: title,
      mode: "markers",
      x: [recall],
      y: [precision],
      text: [`${title}: F1 ${ratio(f1)}`],
      marker: { color: colour("accent"), size: 13, symbol: rank ? "square-open" : "diamond", line: { width: rank ? 2 : 0 } },
      cliponaxis: false,
      hovertemplate,
    })),
  ], {
    showlegend: true,
    ...LEGEND_BELOW,
    xaxis: { title: { text: "Recall" }, ...SHARE_AXIS },
    yaxis: { title: { text: "Precision" }, ...SHARE_AXIS },
  }, `${name}-precision-recall`);
}

export function drawHeatMap(node, { across, down, f1 }, { axes, midpoint_f1: midpointF1, name }) {
  const [columns, rows] = [axes[across], axes[down] ?? { title: "", values: [""] }];
  const axis = ({ title }) => ({ title: { text: title }, type: "category", fixedrange: true, showgrid: false, ticks: "" });
  const isSmall = columns.values.length * rows.values.length <= MOST_LABELLED_CELLS;
  const scores = [...f1.flat().filter((score) => score !== null), midpointF1];
  // At least this wide a scale, so that a grid of near ties looks flat.
  const highest = Math.max(...scores, NARROWEST_SCALE);
  const lowest = Math.min(...scores, highest - NARROWEST_SCALE);
  const ticks = [lowest, highest].filter((value) => Math.abs(value - midpointF1) > (highest - lowest) / 12);
  return draw(node, [{
    type: "heatmap",
    x: columns.values.map(String),
    y: rows.values.map(String),
    z: f1,
    zmin: lowest,
    zmax: highest,
    xgap: isSmall ? 2 : 0,
    ygap: isSmall ? 2 : 0,
    colorscale: [[0, colour("raised")], [1, `${colour("accent")}${STRONGEST_TINT}`]],
    colorbar: {
      thickness: 10,
      outlinewidth: 0,
      tickvals: [midpointF1, ...ticks],
      ticktext: [`${ratio(midpointF1)} midpoint`, ...ticks.map(ratio)],
    },
    texttemplate: isSmall ? "%{z:.2f}" : "",
    textfont: { size: 11, color: colour("text") },
    hoverongaps: false,
    hovertemplate: `F1 %{z:.2f}<br>${columns.title}: %{x}${down ? `<br>${rows.title}: %{y}` : ""}<extra></extra>`,
  }], { xaxis: axis(columns), yaxis: axis(rows) }, `${name}-grid`);
}
