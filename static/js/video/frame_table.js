// When each frame starts: in the video itself, and in the copy that the browser plays.

// The same slack as on the server, for times that were rounded on their way here.
const ROUNDING_SLACK_S = 0.001;

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** The position of the last item that is not above `value` in a sorted array, or 0. */
export function lastAtMost(sorted, value) {
  let [low, high] = [0, sorted.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (sorted[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

function expand({ steps, repeats }, frames, ticksPerS) {
  const timesS = new Float64Array(frames);
  let [frame, ticks] = [0, 0];
  steps.forEach((step, run) => {
    for (let left = repeats[run]; left > 0; left--) timesS[frame++] = (ticks += step) / ticksPerS;
  });
  return timesS;
}

export class FrameTable {
  #playbackS;

  constructor({ frames, times, playback, ticks_per_s, duration_s, step_s, gaps_s }) {
    this.timesS = expand(times, frames, ticks_per_s);
    this.#playbackS = playback ? expand(playback, frames, ticks_per_s) : this.timesS;
    this.lastFrame = frames - 1;
    this.durationS = duration_s;
    this.stepS = step_s || duration_s / frames;
    this.gapsS = gaps_s;
    this.framesBeforeGaps = new Set(gaps_s.map(([, endS]) => this.frameAt(endS - 1)));
  }

  frameAt(timeS) {
    return lastAtMost(this.timesS, timeS + ROUNDING_SLACK_S);
  }

  /** When the frame leaves the screen, not counting a gap that follows it. */
  endS(frame) {
    if (this.framesBeforeGaps.has(frame)) return this.timesS[frame] + this.stepS;
    return this.timesS[frame + 1] ?? this.durationS;
  }

  /** The middle of the frame: at its very start, rounding can land on the one before. */
  seekTimeS(frame) {
    const lengthS = (this.#playbackS[frame + 1] ?? Infinity) - this.#playbackS[frame];
    const lastLengthS = frame === this.lastFrame ? this.durationS - this.timesS[frame] : Infinity;
    return this.#playbackS[frame] + Math.min(lengthS, lastLengthS || lengthS, this.stepS) / 2;
  }

  /** Browsers round a frame's media time, so the nearest start is the right one. */
  frameOfMediaTime(mediaTimeS) {
    const frame = lastAtMost(this.#playbackS, mediaTimeS);
    const nextS = this.#playbackS[frame + 1] ?? Infinity;
    return nextS - mediaTimeS < mediaTimeS - this.#playbackS[frame] ? frame + 1 : frame;
  }
}
