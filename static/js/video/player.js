// A video player that knows exactly which frame is on screen. It needs css/player.css.

import { $, element } from "../common/dom.js";
import { getJson, videoUrl } from "../common/http.js";
import { FrameTable, clamp } from "./frame_table.js";
import { Neighbours } from "./neighbours.js";

export const SPEEDS = [0.25, 0.5, 1, 1.5, 2, 4, 8];
const CANNOT_PLAY = "The video could not be loaded. Trying again…";
const RETRY_MS = 2000;
// How long the player rests before it fetches neighbours, and before it seeks to one that is shown.
const FETCH_AFTER_MS = 100;
const CATCH_UP_AFTER_MS = 400;
const ASK_AGAIN = { afterMs: 250, times: 3, shiftS: 0.0001 };

/**
 * Events: "frame" (another frame is on screen), "seek" (another was asked for) and "state"
 * (playing or speed changed). Make one with `await Player.open(container, videoId, frame)`.
 */
export class Player extends EventTarget {
  /** The frame that is really shown. */
  frame = 0;
  /** The frame that is shown or on its way. Steps count from here, so that none is lost. */
  position = 0;
  #seekWaits = false;
  #stopAt = null;
  /** The frames that the video element last reported, and was last sent to. */
  #presented = null;
  #sought = null;
  #hasMoved = false;
  #hasReportedSinceSeek = false;
  #neighbours;
  #resting;
  #checking;
  #timesAsked = 0;
  /** Holds a neighbour's picture until the video element has caught up with it. */
  #standIn = element("div", { class: "stand-in" });
  #problem = element("p", { class: "notice error", role: "alert", hidden: true }, CANNOT_PLAY);
  #loading = element("p", { class: "notice loading", hidden: true });

  /** Fills `container`, whose size the page sets. Resolves when the first frame is shown. */
  static async open(container, videoId, frame = 0) {
    const src = videoUrl(videoId, "files/copy.mp4");
    // A page may put the element there itself, so that loading starts before its scripts have run.
    const video = $(":scope > video", container) ?? element("video", { src, preload: "auto", playsinline: true });
    video.muted = true;
    const player = new Player(container, video, videoId, await getJson(videoUrl(videoId, "frames/")));
    const shown = new Promise((resolve) => player.addEventListener("frame", resolve, { once: true }));
    player.seek(frame);
    await shown;
    // Reading far ahead after each seek would take cores from the decoder.
    video.preload = "metadata";
    return player;
  }

  constructor(container, video, videoId, described) {
    super();
    this.videoId = videoId;
    this.video = video;
    this.table = new FrameTable(described);
    this.#neighbours = described.slow_to_seek ? new Neighbours(video, this.table) : null;
    this.overlay = element("div", { class: "overlay" });
    container.classList.add("player");
    container.style.setProperty("--shape", described.width / described.height);
    const picture = element("div", { class: "picture" }, video, this.#standIn, this.overlay);
    container.replaceChildren(picture, this.#loading, this.#problem);

    video.requestVideoFrameCallback(this.#onPresented);
    video.onloadedmetadata = () => this.#goToPosition();
    video.onseeked = () => this.#onSeeked();
    video.onended = () => this.#endOfRange(this.lastFrame);
    video.ontimeupdate = () => this.#skipGap();
    // The system's media keys pause without going through `pause`.
    video.addEventListener("pause", () => !this.playing && !video.seeking && !video.ended && this.seek(this.position));
    video.onplay = video.onpause = video.onratechange = () => this.#announce("state");
    video.onerror = () => this.#recover();
    if (video.error) this.#recover();
  }

  get timesS() { return this.table.timesS; }
  get timeS() { return this.timesS[this.frame]; }
  get durationS() { return this.table.durationS; }
  get gapsS() { return this.table.gapsS; }
  get lastFrame() { return this.table.lastFrame; }
  get playing() { return !this.video.paused; }
  get speed() { return this.video.playbackRate; }
  set speed(speed) { this.video.playbackRate = this.video.defaultPlaybackRate = speed; }

  frameAt(timeS) {
    return this.table.frameAt(timeS);
  }

  /** It keeps playing, if it was. */
  seek(frame) {
    this.position = clamp(Math.round(frame), 0, this.lastFrame);
    this.#stopAt = null;
    this.#timesAsked = 0;
    this.#hasMoved = this.#presented !== null;
    const picture = !this.playing && this.#neighbours?.pictureOf(this.position);
    if (picture || Math.abs(this.position - this.frame) <= 1) this.#fetchNeighbours();
    else this.#neighbours?.stop();
    if (picture) this.#standInWith(picture);
    else this.#goToPosition();
    this.#announce("seek");
  }

  /** Stops on that frame. */
  show(frame) {
    this.video.pause();
    this.seek(frame);
  }

  step(frames) {
    this.show(this.position + frames);
  }

  /** Always moves by at least one frame, so that it also crosses a gap. */
  skip(seconds) {
    const frame = this.frameAt(this.timesS[this.position] + seconds + this.table.stepS / 2);
    this.seek(frame === this.position ? frame + Math.sign(seconds) : frame);
  }

  play() {
    if (this.position === this.lastFrame) this.seek(0);
    if (this.#standIn.firstChild) this.#goToPosition();
    this.#neighbours?.stop();
    // The promise is rejected when a pause comes first, which is no fault.
    this.video.play().catch(() => {});
  }

  /** The browser runs on for a moment, so go back to the frame that was seen. */
  pause() {
    if (this.playing) this.show(this.position);
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  playRange(firstFrame, lastFrame) {
    this.seek(firstFrame);
    if (this.position >= Math.min(lastFrame, this.lastFrame)) return this.pause();
    this.play();
    this.#stopAt = lastFrame;
  }

  /** Lets go of the connection and the decoder, for pages that open one video after another. */
  close() {
    clearTimeout(this.#resting);
    this.#neighbours?.close();
    this.video.onerror = null;
    this.video.removeAttribute("src");
    this.video.load();
  }

  #goToPosition() {
    clearTimeout(this.#resting);
    this.#hasReportedSinceSeek = false;
    // Restarting a seek that is under way would show nothing for as long as a key is held.
    this.#seekWaits = this.video.seeking || this.video.readyState === HTMLMediaElement.HAVE_NOTHING;
    if (!this.#seekWaits) this.#seekElement();
  }

  #seekElement() {
    this.#sought = this.position;
    this.video.currentTime = this.table.seekTimeS(this.position) + this.#timesAsked * ASK_AGAIN.shiftS;
  }

  /** A report comes late, so the element may already be on another frame that it was sent to. */
  get #hasCaughtUp() {
    return this.#presented === this.position && this.#sought === this.position;
  }

  #onSeeked() {
    if (this.#seekWaits) return this.#goToPosition();
    this.#checkArrival();
    // A seek to where the element already was presents nothing new.
    if (this.#standIn.firstChild && this.#hasCaughtUp) this.#uncover();
    if (!this.#standIn.firstChild) this.#whenRested(FETCH_AFTER_MS, () => this.#fetchNeighbours());
  }

  /** Not while the page is loading, which has better uses for the computer. */
  #fetchNeighbours() {
    if (!this.playing && this.#hasMoved) this.#neighbours?.fetchAround(this.position);
  }

  #standInWith(picture) {
    this.#standIn.replaceChildren(picture);
    this.#seekWaits = false;
    this.#whenRested(CATCH_UP_AFTER_MS, () => this.#goToPosition());
    this.frame = this.position;
    this.#announce("frame");
  }

  #whenRested(delayMs, act) {
    clearTimeout(this.#resting);
    this.#resting = setTimeout(act, delayMs);
  }

  #onPresented = (_, { mediaTime }) => {
    this.video.requestVideoFrameCallback(this.#onPresented);
    this.#presented = this.table.frameOfMediaTime(mediaTime);
    this.#problem.hidden = true;
    if (!this.video.seeking && !this.#seekWaits) this.#follow(mediaTime);
    const standInIsBetter = this.#standIn.firstChild && this.frame === this.position && !this.#hasCaughtUp;
    if (!standInIsBetter) this.#uncover();
    if (this.playing && this.position >= (this.#stopAt ?? Infinity)) this.#endOfRange(this.#stopAt);
  };

  /** The first report after a seek may be from before it. Later ones count, however far they lag. */
  #follow(mediaTime) {
    const isNearClock = Math.abs(mediaTime - this.video.currentTime) < this.speed + this.table.stepS;
    if (this.playing && (isNearClock || this.#hasReportedSinceSeek)) this.position = this.#presented;
    this.#hasReportedSinceSeek = true;
  }

  #uncover() {
    this.#standIn.replaceChildren();
    this.frame = this.#presented;
    this.#announce("frame");
    this.#checkArrival();
  }

  /** Of two frames that come close together, a browser may report only the first. */
  #checkArrival() {
    clearTimeout(this.#checking);
    this.#checking = setTimeout(() => {
      const hasArrived = this.#presented !== null && this.frame === this.position;
      if (hasArrived || this.playing || this.video.seeking || this.#timesAsked >= ASK_AGAIN.times) return;
      this.#timesAsked += 1;
      this.#seekElement();
    }, ASK_AGAIN.afterMs);
  }

  #endOfRange(frame) {
    this.show(Math.min(frame, this.#stopAt ?? frame));
  }

  #skipGap() {
    const { table, video } = this;
    if (!this.playing || video.seeking || !table.framesBeforeGaps.has(this.frame)) return;
    const isInGap = video.currentTime > table.seekTimeS(this.frame) + table.stepS
      && video.currentTime < table.seekTimeS(this.frame + 1) - table.stepS;
    if (isInGap) video.currentTime = table.seekTimeS(this.frame + 1);
  }

  /** After the server was away, or the sign-in had expired, the element must be loaded afresh. */
  #recover() {
    this.#problem.hidden = false;
    this.#announce("state");
    setTimeout(() => this.video.load(), RETRY_MS);
  }

  #announce(name) {
    // When a seek drags on, the old picture must not pass for the frame that M would mark.
    this.#loading.hidden = this.frame === this.position || !this.#problem.hidden;
    if (!this.#loading.hidden) this.#loading.textContent = `Loading frame ${this.position}…`;
    this.dispatchEvent(new Event(name));
  }
}
