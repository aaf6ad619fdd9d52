// Ties the results on a video's page together: what is fetched and redrawn, and when.

import { $, element, icon, toast } from "../common/dom.js";
import { ratio } from "../common/format.js";
import { latestOnly } from "../common/latest.js";
import { onThemeChange } from "../common/plotly.js";
import { lastAtMost } from "../video/frame_table.js";
import { boxLayer, playUpTo } from "./explanation.js";
import { drawHistogram } from "./histogram.js";
import { LiveResults } from "./live_results.js";
import { TimeCharts } from "./time_charts.js";
import { VerdictColumn } from "./verdict.js";

const POLL_MS = 1000;

export function showResults({ player, view, marks }) {
  const panel = new Panel(player, view, marks);
  marks.addEventListener("saved", () => panel.update({ curves: !panel.column }));
  document.addEventListener("counts-changed", () => panel.update({ curves: true }));
}

class Panel {
  #needs = {};
  #update = latestOnly(() => this.#fetchAndDraw());
  #followPlayhead = latestOnly(() => this.#showMoment());

  constructor(player, view, marks) {
    Object.assign(this, { player, view, marks });
    this.results = new LiveResults(player);
    this.drawBoxes = boxLayer(player);
    player.addEventListener("frame", () => this.#sample !== this.shownSample && this.#followPlayhead());
    onThemeChange(this.#followPlayhead);
    this.results.loadRun()
      .catch((error) => toast(`That run cannot be shown here. ${error.message}`))
      .then(() => this.update({ curves: true }));
  }

  /** `only` names the one detector whose settings changed. */
  update({ curves = false, controls = false, only = null } = {}) {
    const needs = this.#needs;
    this.#needs = {
      curves: curves || needs.curves,
      controls: controls || curves || needs.controls,
      only: "only" in needs && needs.only !== only ? null : only,
    };
    return this.#update();
  }

  async #fetchAndDraw() {
    const { results } = this;
    const { curves, controls, only } = this.#needs;
    this.#needs = {};
    if (this.marks.withheld) return this.#standBy("eye-off", "Labelling is blind: this shows once you have finished the video.");
    let problem;
    try {
      // In this order, a job that ends between the two is noticed on the next round.
      await results.loadVerdict(only);
      if (curves || this.wasCounting) await results.loadCurves();
    } catch (error) {
      if (error.status === 403) return this.#standBy("eye-off", error.message);
      if (!this.column) return this.#standBy("triangle-alert", error.message, error.status === 400 ? this.#wayBack() : null);
      problem = error.message;
    }
    const { is_counting: isCounting, progress } = results.verdict;
    this.wasCounting = isCounting;
    clearTimeout(this.timer);
    if (isCounting) this.timer = setTimeout(() => this.update(), POLL_MS);
    if (!results.curves.frames.length) return this.#standByForCounts(isCounting, progress);

    const isNew = !this.column;
    if (isNew) {
      this.column = new VerdictColumn($("#verdict"), results, this.#actions());
      this.charts = new TimeCharts($("#charts"), { ...this, onAlarm: (alarm) => this.#select(alarm) });
      new ResizeObserver(this.#followPlayhead).observe(this.column.histogram);
    }
    if (controls || isNew) this.column.showControls();
    this.column.showResults(problem);
    await this.charts.show(results.curves, results.verdict, this.#lanes());
    if (!problem) this.#followPlayhead();
    if (isNew && location.hash === "#why") this.#explainAlarmHere();
  }

  /** An address can hold settings that are refused, and then there are no sliders to mend them with. */
  #wayBack() {
    return element("a", { class: "button", href: `?frame=${this.player.frame}` }, "Use the project's settings");
  }

  #standByForCounts(isCounting, value) {
    if (!isCounting) return this.#standBy("triangle-alert", `No charts: ${this.results.verdict.detectors.trit.missing}.`);
    const bar = element("progress", { value, "aria-label": "Counting" });
    return this.#standBy("clock", "Counting groups and looking for alarms. You can mark meanwhile.", bar);
  }

  #standBy(symbol, text, extra = null) {
    this.column = this.charts = null;
    $("#charts").replaceChildren(element("div", { class: "empty" }, icon(symbol), element("p", {}, text), extra));
    $("#verdict").replaceChildren(element("div", { class: "empty" }, element("p", {}, "Scores and the trit histogram show here.")));
  }

  #lanes() {
    const { verdict: { detectors }, run } = this.results;
    const frozen = run?.alarms_s.map((timeS) => ({ timeS, frame: this.player.frameAt(timeS), kind: "unscored" }));
    return [
      { name: "Trit", alarms: detectors.trit.alarms ?? [] },
      { name: "Surge", alarms: detectors.surge.alarms ?? [] },
      ...(frozen ? [{ name: "Run", alarms: frozen }] : []),
    ];
  }

  get #sample() {
    return lastAtMost(this.results.curves?.frames ?? [], this.player.frame);
  }

  async #showMoment() {
    const { results, column, player: { frame } } = this;
    if (!column) return;
    this.shownSample = this.#sample;
    const explain = (detector) => results.explain(detector, frame).catch(() => null);
    const wantsBoxes = this.selected || this.showsBoxes;
    const [trit, other] = await Promise.all([
      explain("trit"),
      wantsBoxes && results.detector !== "trit" ? explain(results.detector) : null,
    ]);
    this.drawBoxes((wantsBoxes && (other ?? trit)?.boxes) || []);
    column.histogram.style.visibility = trit ? "" : "hidden";
    const share = trit?.details.share ?? null;
    column.caption.textContent = share === null ? "no full window yet" : `quiet share ${ratio(share)} here`;
    if (trit) await drawHistogram(column.histogram, trit.details);
  }

  #explainAlarmHere() {
    const { results, player } = this;
    const alarm = results.verdict.detectors[results.detector].alarms?.find(({ frame }) => frame === player.frame);
    if (alarm) this.#explain(alarm).then(this.#followPlayhead);
  }

  #select(alarm) {
    playUpTo(this.player, alarm.frame);
    if (alarm.detector) this.#explain(alarm);
  }

  async #explain(alarm) {
    const { results } = this;
    if (alarm.detector !== results.detector) this.#actions().chooseDetector(alarm.detector);
    this.selected = alarm;
    const explanation = await results.explain(alarm.detector, alarm.frame);
    if (this.selected === alarm) this.column.showWhy(alarm, explanation);
  }

  #deselect() {
    this.selected = null;
    this.column.showWhy(null);
    this.#followPlayhead();
  }

  #actions() {
    const { results } = this;
    const choose = (key, ...dropped) => (value) => {
      results.choose(key, value);
      for (const other of dropped) results.choose(other, null);
      this.#deselect();
      this.update({ controls: true });
    };
    const resetSettings = () => {
      results.dropOwnSettings();
      this.update({ curves: true });
    };
    return {
      chooseDetector: choose("detector"),
      chooseCounter: choose("counter"),
      chooseProtocol: choose("protocol", "before_s", "after_s"),
      changeSetting: (name, value) => {
        results.choose(`${results.detector}.${name}`, value);
        this.update({ only: results.detector });
      },
      resetSettings,
      adopt: () => results.adopt().then(() => {
        toast("This is now the project's default.", "success");
        results.choose("counter", null);
        resetSettings();
      }, (error) => toast(error.message)),
      selectAlarm: (alarm) => this.#select(alarm),
      closeAlarm: () => this.#deselect(),
      toggleBoxes: () => {
        this.showsBoxes = !this.showsBoxes;
        this.column.boxesButton.ariaPressed = this.showsBoxes;
        this.#followPlayhead();
      },
    };
  }
}
