// The zoomable timeline: scrubbing, dragging marks, and thumbnails. It needs css/player.css.

import { element } from "../common/dom.js";
import { clamp } from "./frame_table.js";
import { Preview } from "./preview.js";
import { LANE, OTHERS_LANE, RULER_HEIGHT, drawTimeline, readColours } from "./timeline_drawing.js";

const GRIP_PIXELS = 7;
const DRAG_PIXELS = 3;
const ZOOM_PER_WHEEL_PIXEL = 0.004;

export class Timeline {
  #player;
  #view;
  #marks;
  #preview;
  #colours;
  #drag = null;
  #drawWaits = false;
  #canvas = element("canvas", { role: "img", "aria-label": "Timeline of the video and its marks" });
  #thumb = element("div", { class: "thumb" });
  #scrollbar = element("div", { class: "scrollbar" }, this.#thumb);

  /**
   * Of `marks` it uses `shown`, `selected`, `select(mark)`, `counts(mark)`, `mayEdit(mark)` and
   * `update(mark, fields)`, and the events "change" and "select": see marks.js.
   */
  constructor(container, { player, view, marks }) {
    [this.#player, this.#view, this.#marks] = [player, view, marks];
    this.#preview = new Preview(player);
    container.classList.add("timeline");
    container.append(element("div", { class: "track" }, this.#canvas, this.#scrollbar, this.#preview.node));

    const redraw = () => this.#redraw();
    const restyle = () => {
      this.#colours = readColours(container);
      this.#draw();
    };
    for (const name of ["frame", "seek"]) player.addEventListener(name, redraw);
    for (const name of ["change", "select"]) marks.addEventListener(name, redraw);
    view.addEventListener("change", redraw);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyle);
    document.fonts.ready.then(redraw);
    new ResizeObserver(restyle).observe(this.#canvas);
    restyle();

    const canvas = this.#canvas;
    canvas.onpointerdown = (event) => event.button === 0 && this.#press(event);
    canvas.onpointermove = (event) => (this.#drag ? this.#pull(event) : this.#hover(event));
    canvas.onpointerup = () => this.#release();
    canvas.onpointercancel = () => { this.#drag = null; };
    canvas.onpointerleave = () => this.#preview.hide();
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.#scrollbar.onpointerdown = (event) => this.#scroll(event);
  }

  #x = (timeS) => ((timeS - this.#view.startS) / this.#view.spanS) * this.#width;
  #width = 0;

  #timeAt(left) {
    return this.#view.startS + (clamp(left, 0, this.#width) / this.#width) * this.#view.spanS;
  }

  #frameAt(left) {
    return this.#player.frameAt(this.#timeAt(left));
  }

  /** The mark under the pointer, and which of its ends: "frame" or "end_frame". */
  #gripAt({ offsetX, offsetY }) {
    if (offsetY < RULER_HEIGHT) return null;
    const { table } = this.#player;
    const isInMainLane = offsetY < (LANE.top + LANE.height + OTHERS_LANE.top) / 2;
    let nearest = null;
    for (const mark of this.#marks.shown) {
      if (this.#marks.counts(mark) !== isInMainLane) continue;
      const start = this.#x(table.timesS[mark.frame]);
      const distances = {
        // Zoomed in, the whole of the first frame is the grip.
        frame: Math.abs(offsetX - clamp(offsetX, start, this.#x(table.endS(mark.frame)) - GRIP_PIXELS / 2)),
        end_frame: mark.end_frame === null ? Infinity : Math.abs(offsetX - this.#x(table.endS(mark.end_frame))),
      };
      for (const [end, distance] of Object.entries(distances)) {
        if (distance < (nearest?.distance ?? GRIP_PIXELS)) nearest = { mark, end, distance };
      }
    }
    return nearest;
  }

  #hover(event) {
    const grip = this.#gripAt(event);
    const { mark } = grip ?? {};
    this.#canvas.style.cursor = mark && this.#marks.mayEdit(mark) ? "ew-resize" : "";
    const about = mark && [mark.label || "onset", mark.agreed ? "agreed" : mark.author].join(" · ");
    this.#preview.show(mark ? mark[grip.end] : this.#frameAt(event.offsetX), event.offsetX, about);
  }

  #press(event) {
    this.#canvas.setPointerCapture(event.pointerId);
    this.#preview.hide();
    const grip = this.#gripAt(event);
    this.#drag = { fromX: event.offsetX, grip: grip && this.#marks.mayEdit(grip.mark) ? grip : null };
    if (!grip) return this.#player.seek(this.#frameAt(event.offsetX));
    this.#marks.select(grip.mark);
    this.#player.show(grip.mark[grip.end]);
  }

  #pull({ offsetX }) {
    const drag = this.#drag;
    drag.hasMoved ||= Math.abs(offsetX - drag.fromX) >= DRAG_PIXELS;
    if (!drag.hasMoved) return;
    let frame = this.#frameAt(offsetX);
    if (drag.grip) {
      const { mark, end } = drag.grip;
      frame = end === "frame" ? Math.min(frame, mark.end_frame ?? frame) : Math.max(frame, mark.frame);
      drag.fields = { [end]: frame };
    }
    if (frame !== this.#player.position) this.#player.show(frame);
  }

  #release() {
    const { grip, fields } = this.#drag ?? {};
    this.#drag = null;
    if (fields) this.#marks.update(grip.mark, fields);
  }

  #wheel(event) {
    event.preventDefault();
    const { deltaX, deltaY, shiftKey, offsetX } = event;
    if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) {
      this.#view.pan(((deltaX || deltaY) / this.#width) * this.#view.spanS);
    } else {
      this.#view.zoom(Math.exp(-deltaY * ZOOM_PER_WHEEL_PIXEL), this.#timeAt(offsetX));
    }
    if (!this.#drag) this.#hover(event);
  }

  #scroll(pressed) {
    const [bar, view] = [this.#scrollbar, this.#view];
    const timeAt = ({ clientX }) =>
      ((clientX - bar.getBoundingClientRect().left) / this.#width) * this.#player.durationS;
    const heldS = pressed.target === this.#thumb ? timeAt(pressed) - view.startS : view.spanS / 2;
    bar.setPointerCapture(pressed.pointerId);
    bar.onpointermove = (event) => view.pan(timeAt(event) - heldS - view.startS);
    bar.onlostpointercapture = () => { bar.onpointermove = null; };
    bar.onpointermove(pressed);
  }

  #redraw() {
    if (this.#drawWaits) return;
    this.#drawWaits = true;
    requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    this.#drawWaits = false;
    const [canvas, view, marks, drag] = [this.#canvas, this.#view, this.#marks, this.#drag];
    const { table, position, durationS } = this.#player;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    this.#width = width;
    for (const [side, length] of Object.entries({ width, height })) {
      const pixels = Math.round(length * devicePixelRatio);
      if (canvas[side] !== pixels) canvas[side] = pixels;
    }
    const pen = canvas.getContext("2d");
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    const asDragged = (mark) => (mark.id === drag?.grip?.mark.id ? { ...mark, ...drag.fields } : mark);
    drawTimeline(pen, {
      width, height, table, view,
      colours: this.#colours,
      x: this.#x,
      frame: position,
      marks: marks.shown.map(asDragged),
      isMain: (mark) => marks.counts(mark),
      selectedId: marks.selected?.id,
    });
    this.#scrollbar.style.visibility = view.isWhole ? "hidden" : "";
    this.#thumb.style.left = `${(100 * view.startS) / durationS}%`;
    this.#thumb.style.width = `${(100 * view.spanS) / durationS}%`;
  }
}
