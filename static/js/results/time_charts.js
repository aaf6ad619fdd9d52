// The charts under the player: drawing them, the playhead, and clicks.

import { element } from "../common/dom.js";
import { latestOnly } from "../common/latest.js";
import { draw, onThemeChange } from "../common/plotly.js";
import { ROWS, timeFigure } from "./time_figure.js";

const ALARM_REACH_PX = 8;

export class TimeCharts {
  /** `onAlarm` is called with the alarm that was clicked. */
  constructor(container, { player, view, onAlarm }) {
    Object.assign(this, { player, view, onAlarm });
    const pixels = (name) => parseFloat(getComputedStyle(container).getPropertyValue(name));
    this.margin = { l: pixels("--axis-left"), r: pixels("--axis-right"), t: 24, b: 22 };
    this.plot = element("div", { id: "time-charts" });
    this.playhead = element("div", { class: "chart-playhead" });
    container.replaceChildren(this.plot, this.playhead);

    this.redraw = latestOnly(() => this.#draw());
    view.addEventListener("change", this.redraw);
    onThemeChange(this.redraw);
    // An observer also reports the size that it starts with, at which the charts are drawn anyway.
    new ResizeObserver(() => this.#size !== this.drawnSize && this.redraw()).observe(container);
    player.addEventListener("frame", () => this.#placePlayhead());
    this.plot.addEventListener("pointerdown", (event) => this.#press(event));
  }

  show(curves, verdict, lanes) {
    this.content = { curves, verdict, lanes };
    return this.redraw();
  }

  get #columns() {
    return this.plot.clientWidth - this.margin.l - this.margin.r;
  }

  get #size() {
    return `${this.plot.clientWidth} ${this.plot.clientHeight}`;
  }

  async #draw() {
    if (!this.content) return;
    this.drawnSize = this.#size;
    const { view, margin } = this;
    const { traces, layout } = timeFigure({ ...this.content, view, margin, columns: this.#columns });
    await draw(this.plot, traces, layout, this.content.curves.video);
    this.#placePlayhead();
    await new Promise(requestAnimationFrame);
  }

  #placePlayhead() {
    const { startS, endS } = this.view;
    const share = (this.player.timeS - startS) / (endS - startS);
    this.playhead.hidden = share < 0 || share > 1;
    this.playhead.style.translate = `${this.margin.l + share * this.#columns}px`;
  }

  #press(event) {
    if (event.button || !this.content || event.target.closest(".modebar")) return;
    const { startS, endS } = this.view;
    const box = this.plot.getBoundingClientRect();
    const secondsPerPixel = (endS - startS) / this.#columns;
    const timeOf = ({ clientX }) =>
      Math.min(endS, Math.max(startS, startS + (clientX - box.left - this.margin.l) * secondsPerPixel));

    const distance = (alarm) => Math.abs(alarm.timeS - timeOf(event)) / secondsPerPixel;
    const alarms = this.#laneAt(event.clientY, box)?.alarms ?? [];
    const [nearest] = alarms.toSorted((a, b) => distance(a) - distance(b));
    if (nearest && distance(nearest) <= ALARM_REACH_PX) return this.onAlarm(nearest);

    const seek = (at) => this.player.seek(this.player.frameAt(timeOf(at)));
    const scrubbing = new AbortController();
    addEventListener("pointermove", seek, scrubbing);
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => scrubbing.abort(), scrubbing);
    seek(event);
  }

  #laneAt(clientY, box) {
    const { lanes } = this.content;
    const rowHeight = ROWS.alarms.domain[1] * (box.height - this.margin.t - this.margin.b);
    const rowTop = box.bottom - this.margin.b - rowHeight;
    return lanes[Math.floor(((clientY - rowTop) / rowHeight) * lanes.length)];
  }
}
