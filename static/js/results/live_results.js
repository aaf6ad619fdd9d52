// One video's results under the choices in the page's address. The server holds the rule.

import { getJson, post, videoUrl } from "../common/http.js";

const CHOICE = /^(detector|counter|protocol|before_s|after_s|period_s|stride|\w+\.\w+)$/;

export class LiveResults {
  constructor(player) {
    this.videoId = player.videoId;
    this.player = player;
    this.address = new URLSearchParams(location.search);
    this.choices = new URLSearchParams([...this.address].filter(([key]) => CHOICE.test(key)));
  }

  get detector() {
    return this.choices.get("detector") ?? this.curves.default_detector;
  }

  get hasOwnSettings() {
    return [...this.choices.keys()].some((key) => key.startsWith(`${this.detector}.`));
  }

  /** Also writes the choice into the address, so that pasting it shows the same thing. */
  choose(key, value) {
    const url = new URL(location);
    for (const query of [this.choices, url.searchParams]) {
      if (value === null) query.delete(key);
      else query.set(key, value);
    }
    history.replaceState(history.state, "", url);
  }

  dropOwnSettings() {
    for (const key of [...this.choices.keys()]) {
      if (key.startsWith(`${this.detector}.`)) this.choose(key, null);
    }
  }

  /** A link from a run starts from that run's settings, and keeps its frozen alarms in view. */
  async loadRun() {
    const id = this.address.get("run");
    if (!id) return;
    const protocol = encodeURIComponent(this.address.get("protocol") ?? "");
    this.run = await getJson(`/runs/${encodeURIComponent(id)}/videos/${this.videoId}/?protocol=${protocol}`);
    const { detector, counter, settings, period_s, stride, protocol: { name, before_s, after_s } } = this.run;
    const own = Object.entries(settings ?? {}).map(([setting, value]) => [`${detector}.${setting}`, value]);
    const method = own.length ? { detector, counter, period_s, stride, ...Object.fromEntries(own) } : {};
    for (const [key, value] of Object.entries({ protocol: name, before_s, after_s, ...method })) {
      if (value !== null && value !== "" && !this.choices.has(key)) this.choices.set(key, value);
    }
  }

  async loadCurves() {
    const curves = await this.#get("counts");
    const timesS = curves.frames.map((frame) => this.player.timesS[frame]);
    this.curves = { ...curves, timesS };
  }

  /** With `only`, the other detectors' results are kept as they are. */
  async loadVerdict(only) {
    const fresh = await this.#get("alarms", only ? { only } : {});
    for (const [detector, { alarms = [] }] of Object.entries(fresh.detectors)) {
      for (const alarm of alarms) Object.assign(alarm, { detector, timeS: this.player.timesS[alarm.frame] });
    }
    this.verdict = { ...fresh, detectors: { ...this.verdict?.detectors, ...fresh.detectors } };
  }

  explain(detector, frame) {
    return this.#get("why", { detector, frame });
  }

  adopt() {
    return post(`/projects/${this.curves.project_id}/method/?${this.choices}`, {});
  }

  #get(what, extra = {}) {
    const query = new URLSearchParams({ ...Object.fromEntries(this.choices), ...extra });
    return getJson(videoUrl(this.videoId, `results/${what}/?${query}`));
  }
}
