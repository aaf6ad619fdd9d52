// The Plotly figure under the player: four rows on one time axis.

import { clock } from "../common/format.js";
import { colour, plotlyText } from "../common/plotly.js";
import { tickStepS } from "../video/timeline_drawing.js";
import { ALARM_KINDS } from "./alarm_kinds.js";
import { thin, thinAlarms } from "./thinning.js";

export const ROWS = {
  counts: { axis: "y", domain: [0.755, 1] },
  trit: { axis: "y2", domain: [0.5, 0.685] },
  surge: { axis: "y3", domain: [0.245, 0.43] },
  alarms: { axis: "y4", domain: [0, 0.175] },
};
const STEM_PX = 1.5;
const DASHES = ["solid", "dash", "dot", "dashdot"];

/** `lanes` are the rows of alarms, top first: [{name, alarms: [{timeS, kind}]}]. */
export function timeFigure({ curves, verdict, lanes, view, margin, columns }) {
  const afterGaps = new Set(curves.after_gaps);
  const line = (values) => thin(curves.timesS, values, afterGaps, view, columns);
  const { trit, surge } = verdict.detectors;
  const traces = [
    ...countTraces(curves, trit.counter, line),
    ...levelTraces("trit", trit, curves, view, line, [0, 1.08]),
    ...levelTraces("surge", surge, curves, view, line, surgeRange(surge)),
    ...onsetTraces(verdict, view, lanes.length),
    ...alarmTraces(lanes, view, columns),
  ];
  const row = (name, options) => ({ domain: ROWS[name].domain, fixedrange: true, nticks: 3, ticklabelstandoff: 6, ...options });
  const layout = {
    margin,
    dragmode: false,
    hovermode: "closest",
    legend: { orientation: "h", x: 1, xanchor: "right", y: 1, yanchor: "bottom", bgcolor: "rgba(0,0,0,0)", itemclick: false, itemdoubleclick: false },
    xaxis: { anchor: "y4", range: [view.startS, view.endS], fixedrange: true, showgrid: false, ...ticks(view, columns) },
    yaxis: row("counts", { rangemode: "tozero" }),
    yaxis2: row("trit", { range: [0, 1.08], tickvals: [0, 1] }),
    yaxis3: row("surge", { range: surgeRange(surge) }),
    yaxis4: row("alarms", {
      range: [lanes.length, 0],
      showgrid: false,
      tickvals: lanes.map((_, lane) => lane + 0.5),
      ticktext: lanes.map(({ name }) => name),
    }),
    annotations: Object.entries({
      counts: `<b>Groups</b>${curves.mask ? `  with the mask ${plotlyText(curves.mask)}` : ""}`,
      trit: levelHeading(trit, "below"),
      surge: levelHeading(surge, "above"),
      alarms: verdict.unscored
        ? "<b>Alarms</b>  ◆ click one to see why"
        : "<b>Alarms against marks</b>  ● hit  ○ repeat  ✕ false, with each onset in its green window",
    }).map(([name, text]) => ({
      text, xref: "paper", yref: "paper", x: 0, y: ROWS[name].domain[1],
      xanchor: "left", yanchor: "bottom", xshift: 4, borderpad: 0, showarrow: false,
    })),
  };
  return { traces, layout };
}

function levelHeading(detector, side) {
  const rule = detector.missing ?? `in alarm ${side} the dashed line at ${+detector.threshold.toFixed(2)}`;
  return `<b>${detector.title}: ${detector.level_title.toLowerCase()}</b>  ${rule}`;
}

function surgeRange({ level = [], threshold = 1 }) {
  return [0, 1.08 * level.reduce((highest, value) => Math.max(highest, value), 1.5 * threshold)];
}

function countTraces(curves, chosen, line) {
  return Object.entries(curves.counts).map(([name, counts], number) => ({
    ...line(counts),
    name,
    mode: "lines",
    opacity: name === chosen ? 1 : 0.6,
    line: { color: colour(`series-${number + 1}`), width: name === chosen ? 2 : 1.2, dash: DASHES[number] },
    hovertemplate: `${curves.counters[name]}: %{y}<extra></extra>`,
  }));
}

function levelTraces(row, detector, curves, view, line, [low, high]) {
  if (detector.missing) return [{ yaxis: ROWS[row].axis, x: [], y: [], showlegend: false }];
  const shared = { yaxis: ROWS[row].axis, mode: "lines", showlegend: false };
  const timeOf = (sample) => curves.timesS[Math.min(sample, curves.timesS.length - 1)];
  const endOf = (last) => timeOf(curves.after_gaps.includes(last + 1) ? last : last + 1);
  const stretches = detector.in_alarm.map(([first, last]) => [timeOf(first), endOf(last)]);
  return [
    { ...shared, ...bands(stretches, view, low, high, "bad-soft"), name: `${row} in alarm` },
    {
      ...shared,
      // Below the scene's usual level there is nothing to see, so the curve rests on the axis.
      ...line(detector.level.map((value) => value && Math.max(low, value))),
      name: detector.level_title,
      line: { color: colour("text"), width: 1.4, shape: row === "trit" ? "hv" : "linear" },
      hovertemplate: `${detector.level_title}: %{y:.2f}<extra></extra>`,
    },
    {
      ...shared,
      name: `${row} threshold`,
      x: [view.startS, view.endS],
      y: [detector.threshold, detector.threshold],
      line: { color: colour("bad"), width: 1, dash: "4px,3px" },
      hoverinfo: "skip",
    },
  ];
}

function onsetTraces({ onsets, protocol }, view, laneCount) {
  const shared = { yaxis: ROWS.alarms.axis, mode: "lines", showlegend: false };
  const windows = onsets.map(({ time_s: timeS }) => [timeS - protocol.before_s, timeS + protocol.after_s]);
  return [
    { ...shared, ...bands(windows, view, 0, laneCount, "good-soft"), name: "windows" },
    {
      ...shared,
      name: "onsets",
      x: onsets.flatMap(({ time_s: timeS }) => [timeS, timeS, null]),
      y: onsets.flatMap(() => [0, laneCount, null]),
      text: onsets.flatMap(({ time_s: timeS, label }) => Array(3).fill(`Onset at ${clock(timeS, 2)} ${plotlyText(label)}`)),
      line: { color: colour("good"), width: 2 },
      hoverinfo: "text",
    },
  ];
}

function alarmTraces(lanes, view, columns) {
  const halfStemS = (STEM_PX / 2) * (view.endS - view.startS) / columns;
  return lanes.flatMap(({ name, alarms: all }, lane) => {
    const shared = { yaxis: ROWS.alarms.axis, showlegend: false };
    const alarms = thinAlarms(all, view, columns);
    const stems = alarms.map(({ timeS }) => [timeS - halfStemS, timeS + halfStemS]);
    return [
      { ...shared, ...bands(stems, view, lane, lane + 1, "bad"), mode: "lines", name: `${name} stems` },
      {
        ...shared,
        name: `${name} alarms`,
        mode: "markers",
        x: alarms.map(({ timeS }) => timeS),
        y: alarms.map(() => lane + 0.5),
        marker: { color: colour("bad"), size: 9, symbol: alarms.map(({ kind }) => ALARM_KINDS[kind].symbol) },
        text: alarms.map(({ timeS, kind }) => `${ALARM_KINDS[kind].words} at ${clock(timeS, 2)}. Click to see why.`),
        hoverinfo: "text",
      },
    ];
  });
}

/** Many spans in one outline, joined along `low`: Plotly is slow to make an element for each. */
function bands(all, view, low, high, fill) {
  // Plotly distorts a filled outline whose corners are far off screen.
  const spans = merged(all)
    .map(([from, to]) => [Math.max(from, view.startS), Math.min(to, view.endS)])
    .filter(([from, to]) => from < to);
  return {
    x: spans.flatMap(([from, to]) => [from, from, to, to]),
    y: spans.flatMap(() => [low, high, high, low]),
    fill: "toself",
    fillcolor: colour(fill),
    line: { width: 0, simplify: false },
    hoverinfo: "skip",
  };
}

function merged(spans) {
  const joined = [];
  for (const [from, to] of spans) {
    if (from <= joined.at(-1)?.[1]) joined.at(-1)[1] = to;
    else joined.push([from, to]);
  }
  return joined;
}

function ticks(view, columns) {
  const { startS, endS } = view;
  const stepS = tickStepS(view, columns);
  const first = Math.ceil(startS / stepS);
  const tickvals = Array.from({ length: Math.floor(endS / stepS) - first + 1 }, (_, n) => (first + n) * stepS);
  return { tickvals, ticktext: tickvals.map((timeS) => clock(timeS, stepS < 1 ? 1 : 0)) };
}
