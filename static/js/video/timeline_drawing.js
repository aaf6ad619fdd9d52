// Painting the timeline: ruler, frames, gaps, marks and playhead.

import { clock } from "../common/format.js";

export const RULER_HEIGHT = 20;
export const LANE = { top: 23, height: 22 };
export const OTHERS_LANE = { top: 47, height: 7 };
const TICK_STEPS_S = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600];
const FRAME_STEPS = [1, 2, 5, 10];
const LABEL_SPACE = 70;
const NARROWEST_FRAME = 7;

/** The time between labelled ticks. The charts use it too, so that their axis lines up. */
export const tickStepS = (view, width) =>
  TICK_STEPS_S.find((each) => (each * width) / view.spanS >= LABEL_SPACE) ?? 43200;

export function readColours(node) {
  const style = getComputedStyle(node);
  const names = ["text", "muted", "line", "line-strong", "raised", "surface", "accent", "good", "warn"];
  const colours = names.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]);
  return { ...Object.fromEntries(colours), font: style.fontFamily };
}

/** `scene` is {width, height, colours, table, view, x(timeS), frame, marks, isMain, selectedId}. */
export function drawTimeline(pen, scene) {
  const { width, height, colours, table, view } = scene;
  pen.clearRect(0, 0, width, height);
  pen.font = `11px ${colours.font}`;
  pen.textBaseline = "middle";
  box(pen, colours.raised, 0, RULER_HEIGHT, width, height);
  const frameWidth = (width * table.stepS) / view.spanS;
  if (frameWidth >= NARROWEST_FRAME) drawFrames(pen, scene, frameWidth);
  else drawTimes(pen, scene);
  for (const gap of table.gapsS) drawGap(pen, scene, gap);
  drawMarks(pen, scene);
  drawPlayhead(pen, scene);
}

function box(pen, colour, left, top, width, height, alpha = 1) {
  pen.globalAlpha = alpha;
  pen.fillStyle = colour;
  pen.fillRect(left, top, width, height);
  pen.globalAlpha = 1;
}

function tick(pen, { colours, width }, left, text) {
  box(pen, colours["line-strong"], Math.round(left), 5, 1, RULER_HEIGHT - 5);
  pen.fillStyle = colours.muted;
  if (left >= -1 && left + 4 + pen.measureText(text).width <= width) pen.fillText(text, left + 4, 11);
}

function drawTimes(pen, scene) {
  const { width, view, x, colours } = scene;
  const stepS = tickStepS(view, width);
  for (let number = Math.floor(view.startS / stepS); number * stepS <= view.endS; number++) {
    tick(pen, scene, x(number * stepS), clock(number * stepS, stepS < 1 ? 1 : 0));
    box(pen, colours.line, Math.round(x((number + 0.5) * stepS)), RULER_HEIGHT - 5, 1, 5);
  }
}

function drawFrames(pen, scene, frameWidth) {
  const { table, view, x, height, colours } = scene;
  const every = FRAME_STEPS.find((frames) => frames * frameWidth >= LABEL_SPACE);
  let freeFrom = -Infinity;
  for (let frame = table.frameAt(view.startS); frame <= table.frameAt(view.endS); frame++) {
    const left = x(table.timesS[frame]);
    box(pen, colours["line-strong"], Math.round(left), RULER_HEIGHT, 1, height, 0.6);
    if (frame % every === 0 && left >= freeFrom) {
      tick(pen, scene, left, `#${frame}`);
      freeFrom = left + pen.measureText(`#${frame}`).width + 8;
    }
  }
}

function drawGap(pen, { x, width, height, colours }, [startS, endS]) {
  const [left, right] = [Math.max(0, x(startS)), Math.min(width, x(endS))];
  if (right < left) return;
  box(pen, colours.surface, left, RULER_HEIGHT, right - left, height);
  box(pen, colours.warn, left, RULER_HEIGHT, Math.max(2, right - left), height, right - left < 4 ? 1 : 0.16);
  const text = `gap, ${clock(endS - startS, 1)}`;
  const spare = right - left - pen.measureText(text).width;
  pen.fillStyle = colours.warn;
  if (spare > 8) pen.fillText(text, left + spare / 2, (RULER_HEIGHT + height) / 2);
}

function drawMarks(pen, { marks, isMain, selectedId, table, x, width, colours }) {
  const main = marks.filter(isMain);
  const nextLefts = new Map(main.map((mark, at) => [mark, main[at + 1] ? x(table.timesS[main[at + 1].frame]) : width]));
  for (const mark of marks) {
    const left = x(table.timesS[mark.frame]);
    const right = x(table.endS(mark.end_frame ?? mark.frame));
    if (right < -200 || left > width) continue;
    const { top, height } = nextLefts.has(mark) ? LANE : OTHERS_LANE;
    const colour = nextLefts.has(mark) ? colours.good : colours.muted;
    const isSelected = mark.id === selectedId;
    box(pen, colour, left, top, right - left, height, isSelected ? 0.34 : 0.2);
    box(pen, colour, left - 1, top, isSelected ? 4 : 3, height);
    if (mark.end_frame !== null) box(pen, colour, right - 2, top, 2, height, 0.7);
    if (!nextLefts.has(mark)) continue;
    const text = `\u25B8 ${mark.label || "onset"}`;
    pen.font = `${isSelected ? 700 : 500} 11px ${colours.font}`;
    pen.fillStyle = colours.text;
    const textLeft = (right > 0 ? Math.max(left, 0) : left) + 5;
    if (textLeft + pen.measureText(text).width < nextLefts.get(mark)) pen.fillText(text, textLeft, top + height / 2 + 1);
  }
}

function drawPlayhead(pen, { table, frame, x, height, colours }) {
  const left = x(table.timesS[frame]);
  box(pen, colours.accent, left, RULER_HEIGHT, x(table.endS(frame)) - left, height, 0.2);
  box(pen, colours.accent, Math.round(left) - 1, RULER_HEIGHT - 4, 2, height);
  pen.fill(new Path2D(`M${Math.round(left) - 5} ${RULER_HEIGHT - 7}h10l-5 7z`));
}
