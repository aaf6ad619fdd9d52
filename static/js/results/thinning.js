// Fewer points for a long series, with no peak or alarm hidden.

import { lastAtMost } from "../video/frame_table.js";

const columnAt = (timeS, { startS, endS }, columns) => Math.floor(((timeS - startS) / (endS - startS)) * columns);

/** Those in view, less any that would be drawn on the very pixels of another of its kind. */
export function thinAlarms(alarms, view, columns) {
  const drawn = new Set();
  return alarms.filter(({ timeS, kind }) => {
    const place = `${columnAt(timeS, view, columns)} ${kind}`;
    return view.startS <= timeS && timeS <= view.endS && !drawn.has(place) && drawn.add(place);
  });
}

/**
 * The points to draw between two times: the lowest and the highest of each pixel column.
 * The line breaks where a column holds only nulls, and before each sample in `afterGaps`.
 */
export function thin(timesS, values, afterGaps, view, columns) {
  const { startS, endS } = view;
  const first = lastAtMost(timesS, startS);
  const stop = Math.min(values.length, lastAtMost(timesS, endS) + 2);
  const columnOf = (sample) => columnAt(timesS[sample], view, columns);
  const points = { x: [], y: [] };
  const add = (sample, value = values[sample]) => {
    points.x.push(timesS[sample]);
    points.y.push(value);
  };
  for (let from = first, to; from < stop; from = to) {
    let [lowest, highest] = [from, from];
    const column = columnOf(from);
    for (to = from + 1; to < stop && columnOf(to) === column && !afterGaps.has(to); to += 1) {
      if (values[to] === null) continue;
      if (values[to] < (values[lowest] ?? Infinity)) lowest = to;
      if (values[to] > (values[highest] ?? -Infinity)) highest = to;
    }
    if (afterGaps.has(from)) add(from, null);
    add(Math.min(lowest, highest));
    if (lowest !== highest) add(Math.max(lowest, highest));
  }
  return points;
}
