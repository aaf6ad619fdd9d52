// The stretch of time that the timeline and the charts show. Event: "change".

import { clamp } from "./frame_table.js";

const FEWEST_FRAMES = 8;

export class View extends EventTarget {
  #durationS;
  #shortestS;

  /** It turns the page whenever the player leaves it. */
  constructor(player) {
    super();
    this.startS = 0;
    this.endS = this.#durationS = player.durationS;
    this.#shortestS = Math.min(player.durationS, FEWEST_FRAMES * player.table.stepS);
    const follow = () => this.#reveal(player.timesS[player.position], player.playing ? 0.05 : 0.5);
    player.addEventListener("seek", follow);
    player.addEventListener("frame", () => player.playing && follow());
  }

  get spanS() { return this.endS - this.startS; }
  get isWhole() { return this.spanS >= this.#durationS; }

  setRange(startS, endS) {
    const spanS = clamp(endS - startS, this.#shortestS, this.#durationS);
    const fromS = clamp((startS + endS - spanS) / 2, 0, this.#durationS - spanS);
    if (Math.abs(fromS - this.startS) + Math.abs(spanS - this.spanS) < 1e-9) return;
    [this.startS, this.endS] = [fromS, fromS + spanS];
    this.dispatchEvent(new Event("change"));
  }

  /** A factor above 1 zooms in. `aroundS` stays where it is on screen. */
  zoom(factor, aroundS) {
    const spanS = clamp(this.spanS / factor, this.#shortestS, this.#durationS);
    const share = (aroundS - this.startS) / this.spanS;
    const startS = aroundS - spanS * (share >= 0 && share <= 1 ? share : 0.5);
    this.setRange(startS, startS + spanS);
  }

  pan(byS) {
    this.setRange(this.startS + byS, this.endS + byS);
  }

  showAll() {
    this.setRange(0, this.#durationS);
  }

  #reveal(timeS, share) {
    const isShown = timeS + this.#shortestS / FEWEST_FRAMES >= this.startS && timeS <= this.endS;
    if (!isShown) this.pan(timeS - share * this.spanS - this.startS);
  }
}
