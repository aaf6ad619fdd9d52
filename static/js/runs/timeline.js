// Every video's alarms against its onsets, a row each.

import { clock } from "../common/format.js";
import { colour, draw, plotlyText } from "../common/plotly.js";
import { onPointClick } from "./moments.js";

const ROW_PX = 22;
const NAME_LETTERS = 28;

// Each kind has a shape of its own, so that colour is never the only cue.
const KINDS = {
  found: { name: "Onset found", symbol: "diamond", colour: "good", size: 11 },
  missed: { name: "Onset missed", symbol: "diamond-open", colour: "warn", size: 11 },
  hit: { name: "Alarm that hit", symbol: "circle", colour: "bad", size: 7 },
  repeat: { name: "Repeat, ignored", symbol: "circle-open", colour: "bad", size: 7 },
  false: { name: "False alarm", symbol: "x", colour: "bad", size: 8 },
};

function shortened(name) {
  const letters = [...name];
  return letters.length > NAME_LETTERS ? `…${letters.slice(1 - NAME_LETTERS).join("")}` : name;
}

/** `spans` are [row, start, end]. */
function bars(spans, name, color, width) {
  return {
    type: "bar",
    orientation: "h",
    name,
    y: spans.map(([row]) => row),
    base: spans.map(([, startS]) => startS),
    x: spans.map(([, startS, endS]) => endS - startS),
    width,
    marker: { color, line: { width: 0 } },
    hoverinfo: "skip",
  };
}

function footage({ end_s: endS, gaps_s: gapsS }, row) {
  const edges = [0, ...gapsS.flat(), endS];
  return edges.flatMap((startS, at) => (at % 2 ? [] : [[row, startS, edges[at + 1]]]));
}

function markers(rows, kind, style) {
  const points = rows.flatMap((video, row) =>
    video.moments
      .filter((moment) => moment[2] === kind)
      .map(([timeS, frame, , label]) => ({ video, row, timeS, frame, label })),
  );
  return {
    mode: "markers",
    name: style.name,
    x: points.map(({ timeS }) => timeS),
    y: points.map(({ row }) => row),
    customdata: points.map(({ video, frame }) => video.url && `${video.url}&frame=${frame}`),
    text: points.map(({ video, timeS, label }) =>
      `${plotlyText(video.name)} at ${clock(timeS, 1)}<br>${style.name}${label ? `: ${plotlyText(label)}` : ""}`,
    ),
    hoverinfo: "text",
    cliponaxis: false,
    marker: {
      symbol: style.symbol,
      size: style.size,
      color: colour(style.colour),
      line: { width: style.symbol.endsWith("open") ? 1.5 : 0 },
    },
  };
}

export async function drawTimeline(node, rows, { protocol, name }) {
  const windows = rows.flatMap(({ moments, end_s: endS }, row) =>
    moments
      .filter(([, , kind]) => kind === "found" || kind === "missed")
      .map(([timeS]) => [row, Math.max(0, timeS - protocol.before_s), Math.min(endS, timeS + protocol.after_s)]),
  );
  const traces = [
    bars(windows, "Window for a hit", colour("good-soft"), 0.74),
    { ...bars(rows.flatMap(footage), "Footage", colour("line-strong"), 0.07), showlegend: false },
    ...Object.entries(KINDS).map(([kind, style]) => markers(rows, kind, style)),
  ];
  const margin = { t: 84, r: 16, b: 8, l: 40 };
  node.style.height = `${margin.t + margin.b + Math.max(rows.length, 3) * ROW_PX}px`;
  await draw(node, traces, {
    margin,
    barmode: "overlay",
    hovermode: "closest",
    legend: { orientation: "h", x: 0, yref: "container", y: 1, yanchor: "top" },
    xaxis: { title: { text: "Time in the video (s)", standoff: 6 }, side: "top", rangemode: "tozero" },
    yaxis: {
      tickvals: rows.map((_, row) => row),
      ticktext: rows.map((video) => plotlyText(shortened(video.name))),
      ticklabelstandoff: 8,
      range: [rows.length - 0.4, -0.6],
      fixedrange: true,
      showgrid: false,
      automargin: true,
    },
  }, `${name}-timeline`);
  onPointClick(node);
}
