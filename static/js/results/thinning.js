// Fewer points for a long series, with no peak hidden.

import { lastAtMost } from "../video/frame_table.js";

/**
 * The points to draw between two times: the lowest and the highest of each pixel column.
 * The line breaks where a value is null and before each sample in `afterGaps`.
 */
export function thin(timesS, values, afterGaps, { startS, endS }, columns) {
  const first = lastAtMost(timesS, startS);
  const stop = Math.min(values.length, lastAtMost(timesS, endS) + 2);
  const columnOf = (sample) => Math.floor(((timesS[sample] - startS) / (endS - startS)) * columns);
  const points = { x: [], y: [] };
  const add = (sample, value = values[sample]) => {
    points.x.push(timesS[sample]);
    points.y.push(value);
  };
  for (let from = first, to; from < stop; from = to) {
    let [lowest, highest] = [from, from];
    const belongs = (sample) =>
      columnOf(sample) === columnOf(from) && !afterGaps.has(sample) &&
      (values[sample] === null) === (values[from] === null);
    for (to = from + 1; to < stop && belongs(to); to += 1) {
      if (values[to] < values[lowest]) lowest = to;
      if (values[to] > values[highest]) highest = to;
    }
    if (afterGaps.has(from)) add(from, null);
    add(Math.min(lowest, highest));
    if (lowest !== highest) add(Math.max(lowest, highest));
  }
  return points;
}
