// The review queue: stepping through alarms and missed onsets, and answering them.

import { $, $$, element, embedded, isTyping, toast, wakeControls } from "../common/dom.js";
import { clock, plural } from "../common/format.js";
import { post, videoUrl } from "../common/http.js";
import { ALARM_KINDS } from "./alarm_kinds.js";
import { pictureOf } from "./review_pictures.js";
import { Stage } from "./review_stage.js";

const KEYS = {
  j: "next", ArrowDown: "next", k: "previous", ArrowUp: "previous", " ": "replay", p: "playOn",
  c: "confirm", x: "dismiss", u: "reopen", n: "note", o: "open",
};

// Whether an alarm is false is the very thing to decide here: the marks may be unfinished.
const UNDECIDED = { ...ALARM_KINDS, false: { words: "No mark near", badge: "accent" } };

const { moments, left_elsewhere: leftElsewhere, ...method } = embedded("start");
const stage = new Stage(method);
const isOpen = (moment) => moment.kind !== "missed" && !moment.decision;
let current;
let lastAnswered;
// Answers are sent one after another, so keys pressed quickly each reach their own alarm.
let sending = Promise.resolve();

function badge({ kind, decision }) {
  const decided = decision?.confirmed ? { words: "Confirmed", badge: "good" } : { words: "Dismissed", badge: "" };
  const { words, badge } = decision ? decided : UNDECIDED[kind];
  return element("span", { class: `badge ${badge}` }, words);
}

function newRow(moment) {
  return element("button", { onclick: () => select(moment) },
    pictureOf(moment),
    element("span", { class: "clip" }, moment.video),
    element("small", { class: "muted" }, clock(moment.time_s, 1)),
    badge(moment));
}

function drawRow(moment) {
  moment.row.ariaCurrent = moment === current || null;
  moment.row.lastChild.replaceWith(badge(moment));
}

function drawCurrent() {
  const { video, video_id: videoId, frame, time_s: timeS, decision } = current;
  drawRow(current);
  $("#moment-title").textContent = `${video} at ${clock(timeS, 1)} · frame ${frame}`;
  $("#moment-kind").replaceChildren(badge(current));
  $("#open-video").href = `${videoUrl(videoId)}?${new URLSearchParams({ ...method, frame })}#why`;
  if ($("#answers")) $("#answers").hidden = !isOpen(current);
  $("#decided").hidden = !decision;
  if (decision) {
    const note = decision.note && `: ${decision.note}`;
    $("#decided span").textContent = `${decision.confirmed ? "Confirmed" : "Dismissed"} by ${decision.by}${note}`;
  }
  const left = moments.filter(isOpen).length + leftElsewhere;
  $("#to-do").textContent = left ? `${plural(left, "alarm")} left to decide` : "Every alarm is decided";
}

function select(moment) {
  if (!moment || moment === current) return;
  const before = current;
  current = moment;
  if (before) drawRow(before);
  if ($("#note")) $("#note").value = "";
  drawCurrent();
  moment.row.scrollIntoView({ block: "nearest" });
  history.replaceState(null, "", `#${moment.video_id}-${moment.frame}`);
  stage.show(moment);
}

async function send(moment, answer) {
  const body = { ...method, frame: moment.frame, answer, label: $("#label").value, note: $("#note").value };
  const { decision, marked } = await post(videoUrl(moment.video_id, "results/decision/"), body);
  moment.decision = decision;
  if (decision?.confirmed && !marked) toast("Confirmed. The mark nearby already stands for this event.", "accent");
  drawRow(moment);
  drawCurrent();
}

function inTurn(work) {
  if ($("#answers")) sending = sending.then(work).catch((error) => toast(`Not saved. ${error.message}`));
}

const decide = (answer, classNumber) => inTurn(async () => {
  const moment = current;
  if (!isOpen(moment) || classNumber > $("#label").length) return;
  if (classNumber) $("#label").selectedIndex = classNumber - 1;
  await send(moment, answer);
  lastAnswered = moment;
  if (moment === current) select(moments.slice(moments.indexOf(moment)).find(isOpen) ?? moments.find(isOpen));
});

const actions = {
  next: () => select(moments[moments.indexOf(current) + 1]),
  previous: () => select(moments[moments.indexOf(current) - 1]),
  replay: () => stage.replay(),
  playOn: () => stage.player?.toggle(),
  confirm: () => decide("confirm"),
  dismiss: () => decide("dismiss"),
  reopen: () => inTurn(async () => {
    const moment = current.decision ? current : lastAnswered;
    if (!moment?.decision) return;
    await send(moment, "reopen");
    select(moment);
  }),
  note: () => $("#note")?.focus(),
  open: () => $("#open-video").click(),
};

for (const button of $$("[data-action]")) button.onclick = actions[button.dataset.action];
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (target.id === "note" && ["Enter", "Escape"].includes(key)) return target.blur();
  if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = /^[1-9]$/.test(key) ? () => decide("confirm", Number(key)) : actions[KEYS[key] ?? KEYS[key.toLowerCase()]];
  if (!action) return;
  event.preventDefault();
  // A held key may step through the queue, but must not decide alarms unseen.
  if (!event.repeat || action === actions.next || action === actions.previous) action();
});

for (const moment of moments) {
  moment.row = newRow(moment);
  $("#queue").append(element("li", {}, moment.row));
  drawRow(moment);
}
select(moments.find(({ video_id: videoId, frame }) => location.hash === `#${videoId}-${frame}`) ?? moments.find(isOpen) ?? moments[0]);
wakeControls();
