// Starts the page on which an owner settles a video.

import { $, $$, embedded, icon, wakeControls } from "../common/dom.js";
import { plural } from "../common/format.js";
import { markingActions, watchingActions } from "../video/actions.js";
import { bindActions } from "../video/keys.js";
import { Player } from "../video/player.js";
import { Timeline } from "../video/timeline.js";
import { frameInAddress, keepAddressCurrent, showTransport } from "../video/transport.js";
import { View } from "../video/view.js";
import { AgreedMarks } from "./agreed_marks.js";
import { showComments } from "./comments.js";
import { showLanes } from "./lanes.js";
import { showMarkSets } from "./mark_sets.js";

const start = embedded("start");
const marks = new AgreedMarks(start.state);
const player = await Player.open($("#player"), start.videoId, frameInAddress() || marks.all[0]?.frame);
const parts = { player, view: new View(player), marks };

function showStanding() {
  const { settledBy, shown: { length } } = marks;
  const truth = length ? plural(length, "agreed mark") : "that nothing happens";
  $("#outcome").textContent = settledBy
    ? `The ground truth is ${truth}.`
    : `The ground truth will be ${truth}. Everyone's own marks stay as they are.`;
  $("#settled").replaceChildren(icon("circle-check"), `Settled by ${settledBy}`);
  $("#settled").hidden = $("#reopen").hidden = !settledBy;
  $("#settle").replaceChildren(icon("circle-check"), length ? "Settle" : "Settle: nothing happens");
  // With no marks taken yet, settling would overrule everyone, so it is not the inviting step.
  $("#settle").classList.toggle("primary", length > 0);
  $("#settle").hidden = Boolean(settledBy);
  $("a[rel=next]")?.classList.toggle("primary", Boolean(settledBy));
  for (const button of $$("[data-action=mark], [data-action=setEnd]")) button.disabled = Boolean(settledBy);
}

function showSelected() {
  for (const node of $$("[data-mark]")) node.ariaCurrent = node.dataset.mark === marks.selected?.id || null;
}

// The keys for the previous and next event visit everyone's marks.
const everyones = { get shown() { return marks.all; }, select: (mark) => marks.select(mark) };
const { previousVideo, enlarge, ...watching } = watchingActions({ ...parts, marks: everyones });
const { mark, markWithClass, setEnd, move, remove } = markingActions(parts, start.classes);
bindActions({ ...watching, mark, markWithClass, setEnd, move, remove });

new Timeline($("#timeline"), parts);
showTransport(player);
keepAddressCurrent(player);
showLanes($("#lanes"), parts);
showMarkSets($("#sets"), parts);
showComments(parts);
showStanding();
marks.addEventListener("change", showStanding);
for (const name of ["change", "select"]) marks.addEventListener(name, showSelected);
$("#settle").onclick = () => marks.setSettled(true);
$("#reopen").onclick = () => marks.setSettled(false);

wakeControls();
document.dispatchEvent(new CustomEvent("video-ready", { detail: parts }));
