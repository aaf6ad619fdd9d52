// The column beside the charts: scores, alarms, settings, and the histogram at the playhead.

import { element, icon, updateChildren } from "../common/dom.js";
import { clock, ratio } from "../common/format.js";
import { ALARM_KINDS } from "./alarm_kinds.js";
import { choice, settingControls, switcher } from "./controls.js";
import { explanationOf } from "./explanation.js";

const MOST_ALARM_BUTTONS = 200;
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

export class VerdictColumn {
  /** `actions` are the things that a person can ask for here; see panel.js. */
  constructor(container, results, actions) {
    Object.assign(this, { results, actions });
    const part = (id, attributes) => element("div", { id, ...attributes });
    const detectors = Object.keys(results.verdict.detectors).map((name) => [name, capitalised(name)]);
    this.detectors = switcher("Detector", Object.fromEntries(detectors), actions.chooseDetector);
    this.protocols = switcher("Scoring protocol", { paper: "Paper", strict: "Strict" }, actions.chooseProtocol);
    this.scores = part("video-scores");
    this.notes = part("verdict-notes", { class: "stack tight small" });
    this.alarms = part("alarm-buttons", { role: "group", "aria-label": "Alarms" });
    this.why = part("why", { hidden: true });
    this.controls = part("settings");
    this.saving = part("settings-actions", { class: "row" });
    this.histogram = part("histogram");
    this.caption = element("span", { class: "muted push" });
    this.boxesButton = element("button", {
      class: "small plain", "aria-pressed": "false", "aria-label": "Draw what is counted on the video",
      title: "Draw what is counted on the video", onclick: actions.toggleBoxes,
    }, icon("square-dashed"));
    container.replaceChildren(
      element("div", { id: "verdict-head", class: "row" }, this.detectors.node, this.protocols.node),
      this.scores,
      element("div", { class: "verdict-middle" }, this.notes, this.alarms, this.why, this.controls, this.saving),
      element("div", { class: "row small" }, element("h2", {}, "Trit histogram"), this.caption, this.boxesButton),
      this.histogram,
    );
  }

  get #detector() {
    return this.results.verdict.detectors[this.results.detector];
  }

  /** Not redrawn with the results, or a slider would be lost from under the pointer. */
  showControls() {
    const { results, actions } = this;
    const { counter } = this.#detector;
    const counters = Object.entries(results.curves.counters).map(([name, title]) => [name, `${title} (${name})`]);
    const toTrit = element("button", { class: "small", onclick: () => actions.chooseDetector("trit") },
      "Adjust trit: counter, T, L, W and t*");
    this.controls.replaceChildren(
      ...(counter ? [choice("Counter", Object.fromEntries(counters), counter, actions.chooseCounter)] : []),
      ...settingControls(() => this.#detector, actions.changeSetting),
      ...(results.detector === "trit" ? [] : [toTrit]),
    );
  }

  showResults(problem) {
    const { results, actions } = this;
    const { verdict, curves, run } = results;
    const { totals, alarms = [], warnings = [], missing } = this.#detector;
    this.detectors.show(results.detector);
    this.protocols.show(verdict.protocol.name);
    this.scores.replaceChildren(totals ? scoreList(totals) : element("p", { class: "muted small" },
      missing ? `No alarms to show: ${missing}.` : `Not scored: ${verdict.unscored}.`));
    const note = (kind, text) => text && element("p", { class: `notice ${kind}` }, text);
    this.notes.replaceChildren(...[
      note("error", problem),
      note("accent", run && `Opened from ${run.title}, with its settings and today's marks.`),
      note("", verdict.whose && verdict.whose !== curves.username && `Ground truth: ${verdict.whose}.`),
      ...warnings.map((warning) => note("warning", warning)),
    ].filter(Boolean));
    updateChildren(this.alarms, alarms.slice(0, MOST_ALARM_BUTTONS).map((alarm) => element("button", {
      class: `badge ${ALARM_KINDS[alarm.kind].badge}`, title: "Play it and see why",
      "data-alarm": `${alarm.detector} ${alarm.frame}`, onclick: () => actions.selectAlarm(alarm),
    }, icon("bell"), `${clock(alarm.timeS)} ${ALARM_KINDS[alarm.kind].words.toLowerCase()}`)));
    const button = (text, onclick) => element("button", { class: "small", onclick }, text);
    const isDefault = !results.hasOwnSettings && results.detector === curves.default_detector && !results.choices.has("counter");
    updateChildren(this.saving, [
      results.hasOwnSettings && button("Reset", actions.resetSettings),
      curves.may_manage && !isDefault && button("Make this the project's default", actions.adopt),
    ].filter(Boolean));
  }

  /** An explanation takes the place of the settings; with none, they come back. */
  showWhy(alarm, explanation) {
    this.why.hidden = !alarm;
    this.controls.hidden = this.saving.hidden = Boolean(alarm);
    if (!alarm) return;
    const close = element("button", { class: "small plain push", onclick: this.actions.closeAlarm }, icon("x"), "Close");
    const heading = element("h2", {}, `Why the alarm at ${clock(alarm.timeS, 1)}`);
    this.why.replaceChildren(element("div", { class: "row" }, heading, close), ...explanationOf(explanation));
  }
}

function scoreList({ precision, recall, f1, tp, fp, fn }) {
  const score = (name, value) =>
    element("div", {}, element("dt", {}, name), element("dd", { "data-score": name }, ratio(value)));
  return element("div", { class: "row" },
    element("dl", { class: "stats" }, score("Precision", precision), score("Recall", recall), score("F1", f1)),
    element("p", { class: "tally small muted push" }, `${tp} found, ${fn} missed\n${fp} false`));
}
