// Pictures of the frames around the one at rest, so that a step shows at once.
//
// For every seek, a browser decodes from the key frame before it, and that can be hundreds of
// frames back. A second, unseen video element plays through the neighbourhood once instead.

import { element } from "../common/dom.js";
import { clamp } from "./frame_table.js";

// In frames: how far each way is fetched, how much more when going back, and how far is kept.
const REACH = 6;
const RUN_UP = 10;
const KEPT = 24;
// Frames a second. A 60 Hz screen presents all of 30, unless the computer is busy.
const PACES = [7.5, 30];
const PLAYBACK_RATES = [0.125, 16];

export class Neighbours {
  #table;
  #shown;
  #scout = element("video", { preload: "auto", playsinline: true });
  /** By frame: a canvas, or null where the scout passed the frame without catching it. */
  #pictures = new Map();
  #centre = null;
  #scoutAt = null;
  #pace = PACES[1];

  /** `shown` is the player's own video element. */
  constructor(shown, table) {
    [this.#shown, this.#table] = [shown, table];
    const scout = this.#scout;
    scout.muted = true;
    scout.onloadedmetadata = scout.onseeked = () => this.#steer();
    scout.onended = () => this.#passed(table.lastFrame, null);
    scout.requestVideoFrameCallback(this.#onPresented);
  }

  pictureOf(frame) {
    return this.#pictures.get(frame);
  }

  fetchAround(frame) {
    this.#centre = frame;
    // Missed frames get another try only when one is needed, so that the scout comes to rest.
    const needsMissed = this.#pictures.get(frame) === null;
    for (const [kept, picture] of this.#pictures) {
      if (Math.abs(kept - frame) > KEPT || (needsMissed && !picture)) this.#pictures.delete(kept);
    }
    if (!this.#scout.src || this.#scout.error) {
      this.#scoutAt = null;
      this.#scout.src = this.#shown.src;
    }
    this.#steer();
  }

  stop() {
    this.#centre = null;
    this.#scout.pause();
  }

  close() {
    this.stop();
    this.#scout.removeAttribute("src");
    this.#scout.load();
  }

  #steer() {
    const [scout, centre] = [this.#scout, this.#centre];
    if (centre === null || scout.seeking || scout.readyState === HTMLMediaElement.HAVE_NOTHING) return;
    const last = Math.min(centre + REACH, this.#table.lastFrame);
    let wanted = Math.max(0, centre - REACH);
    while (wanted <= last && this.#pictures.has(wanted)) wanted += 1;
    if (wanted > last) return scout.pause();

    const at = this.#scoutAt;
    if (at === null || at >= wanted || wanted - at > KEPT) {
      // The frame that a seek lands on is often reported too early to be caught.
      const isGoingBack = wanted < centre && this.#pictures.has(centre);
      this.#jumpTo(Math.max(0, wanted - (isGoingBack ? RUN_UP : 1)));
    } else if (this.#table.framesBeforeGaps.has(at) && this.#table.frameOfMediaTime(scout.currentTime) <= at) {
      this.#jumpTo(at + 1);
    } else {
      this.#playOn();
    }
  }

  #jumpTo(frame) {
    this.#scoutAt = frame - 1;
    this.#scout.currentTime = this.#table.seekTimeS(frame);
  }

  #playOn() {
    this.#scout.playbackRate = clamp(this.#table.stepS * this.#pace, ...PLAYBACK_RATES);
    // The promise is rejected when a pause comes first, which is no fault.
    this.#scout.play().catch(() => {});
  }

  #onPresented = (_, { mediaTime }) => {
    this.#scout.requestVideoFrameCallback(this.#onPresented);
    const frame = this.#table.frameOfMediaTime(mediaTime);
    const isExpected = this.#scoutAt !== null && frame > this.#scoutAt && frame - this.#scoutAt <= REACH;
    if (isExpected) this.#passed(frame, this.#pictures.get(frame) ?? this.#capture(frame));
    else if (!this.#scout.paused && !this.#scout.seeking) this.#passed(frame, null);
  };

  #passed(frame, picture) {
    const missedNone = picture && frame === this.#scoutAt + 1;
    this.#pace = clamp(missedNone ? this.#pace + 1 : this.#pace / 2, ...PACES);
    for (let each = this.#scoutAt + 1; each <= Math.min(frame, this.#scoutAt + KEPT); each++) {
      if (!this.#pictures.has(each)) this.#pictures.set(each, null);
    }
    if (picture) this.#pictures.set(frame, picture);
    this.#scoutAt = frame;
    this.#steer();
  }

  /** The scout may have moved on since it reported `frame`; the picture's own timestamp tells. */
  #capture(frame) {
    if (!window.VideoFrame || this.#scout.readyState < HTMLMediaElement.HAVE_CURRENT_DATA) return null;
    const picture = new VideoFrame(this.#scout);
    const [width, height] = [this.#shown.clientWidth, this.#shown.clientHeight]
      .map((pixels) => Math.max(1, Math.round(pixels * devicePixelRatio)));
    const isRight = this.#table.frameOfMediaTime(picture.timestamp / 1e6) === frame;
    const canvas = isRight ? element("canvas", { width, height }) : null;
    canvas?.getContext("2d", { alpha: false }).drawImage(picture, 0, 0, width, height);
    picture.close();
    return canvas;
  }
}
