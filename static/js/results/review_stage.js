// The middle and right of the review page: one moment, played and explained.

import { $, element, toast } from "../common/dom.js";
import { getJson, videoUrl } from "../common/http.js";
import { latestOnly } from "../common/latest.js";
import { onThemeChange } from "../common/plotly.js";
import { Player } from "../video/player.js";
import { boxLayer, explanationOf, playUpTo } from "./explanation.js";
import { drawHistogram } from "./histogram.js";

// A missed onset is shown for long enough to see the event get under way.
const AFTER_ONSET_S = 4;

export class Stage {
  #open = latestOnly(() => this.#openMoment().catch((error) => toast(error.message)));
  #followPlayhead = latestOnly(async () => {
    const { boxes } = await this.#explain(this.player.videoId, this.player.frame).catch(() => ({ boxes: [] }));
    this.drawBoxes(boxes);
    await new Promise((resolve) => setTimeout(resolve, 100));
  });

  /** `method` is {detector, counter}. */
  constructor(method) {
    this.method = method;
    onThemeChange(() => this.#drawHistogram());
    new ResizeObserver(() => this.#drawHistogram()).observe($("#histogram"));
  }

  show(moment) {
    this.moment = moment;
    this.#open();
  }

  replay() {
    if (this.player) playUpTo(this.player, this.lastFrame, this.moment.frame);
  }

  async #openMoment() {
    const { video_id: videoId, frame, time_s: timeS, kind } = this.moment;
    if (this.player?.videoId !== videoId) {
      this.player?.close();
      this.player = await Player.open($("#player"), videoId, frame);
      this.drawBoxes = boxLayer(this.player);
      this.player.addEventListener("frame", this.#followPlayhead);
    }
    this.lastFrame = kind === "missed" ? this.player.frameAt(timeS + AFTER_ONSET_S) : frame;
    this.replay();

    const explanation = await this.#explain(videoId, this.lastFrame);
    const lead = `No alarm came near this onset. Up to ${AFTER_ONSET_S} s after it:`;
    $("#why").replaceChildren(...(kind === "missed" ? [element("p", { class: "muted" }, lead)] : []), ...explanationOf(explanation));
    this.details = explanation.details;
    $("#histogram-part").hidden = !this.details.histogram;
    this.#drawHistogram();
  }

  #drawHistogram() {
    if (this.details?.histogram) drawHistogram($("#histogram"), this.details);
  }

  #explain(videoId, frame) {
    return getJson(videoUrl(videoId, `results/why/?${new URLSearchParams({ ...this.method, frame })}`));
  }
}
