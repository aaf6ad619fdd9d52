// The small picture above the pointer: a stored thumbnail at once, the exact frame when it rests.

import { element } from "../common/dom.js";
import { clockAndFrame } from "../common/format.js";
import { getJson, videoUrl } from "../common/http.js";
import { clamp, lastAtMost } from "./frame_table.js";

const REST_MS = 180;

export class Preview {
  #player;
  #strip = null;
  #loading;
  #frame = null;
  #rest;
  #video = element("video", { preload: "metadata", playsinline: true, hidden: true });
  #picture = element("div", { class: "thumbnail" }, this.#video);
  #caption = element("span");
  node = element("div", { class: "preview", hidden: true }, this.#picture, this.#caption);

  constructor(player) {
    this.#player = player;
    this.#video.onseeked = () => {
      const at = player.table.seekTimeS(this.#frame ?? 0);
      this.#video.hidden = Math.abs(this.#video.currentTime - at) > 0.0005;
    };
  }

  /** `left` is in pixels from the timeline's left edge. */
  show(frame, left, about = "") {
    this.#loading ??= this.#load();
    this.node.hidden = false;
    const half = this.node.offsetWidth / 2;
    this.node.style.left = `${clamp(left, half, this.node.parentNode.clientWidth - half)}px`;
    const place = clockAndFrame(this.#player.timesS[frame], frame);
    this.#caption.textContent = about ? `${place}\n${about}` : place;
    if (frame === this.#frame) return;
    this.#frame = frame;
    this.#showTile();
    this.#video.hidden = true;
    clearTimeout(this.#rest);
    this.#rest = setTimeout(() => this.#showExactFrame(), REST_MS);
  }

  hide() {
    clearTimeout(this.#rest);
    this.#frame = null;
    this.node.hidden = true;
  }

  async #load() {
    const files = videoUrl(this.#player.videoId, "files");
    this.#strip = await getJson(`${files}/strip.json`).catch(() => null);
    if (!this.#strip) return;
    const { width, height } = this.#strip;
    const backgroundImage = `url(${files}/strip.jpg)`;
    Object.assign(this.#picture.style, { width: `${width}px`, height: `${height}px`, backgroundImage });
    this.#showTile();
  }

  #showTile() {
    if (!this.#strip) return;
    const { frames, columns, width, height } = this.#strip;
    const tile = lastAtMost(frames, this.#frame);
    const [left, top] = [(tile % columns) * width, Math.floor(tile / columns) * height];
    this.#picture.style.backgroundPosition = `${-left}px ${-top}px`;
  }

  #showExactFrame() {
    if (!this.#video.src || this.#video.error) this.#video.src = this.#player.video.src;
    this.#video.currentTime = this.#player.table.seekTimeS(this.#frame);
  }
}
