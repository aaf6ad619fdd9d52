// Starts a video's page: the player and the keys first, the charts after them.

import { $, element, embedded, wakeControls } from "../common/dom.js";
import { loadPlotly } from "../common/plotly.js";
import { showComments } from "../teams/comments.js";
import { markingActions, setEnlarged, watchingActions } from "./actions.js";
import { bindActions } from "./keys.js";
import { showMarkEditor } from "./mark_editor.js";
import { showMarkList } from "./mark_list.js";
import { Marks } from "./marks.js";
import { showMask } from "./mask_shapes.js";
import { bindModes } from "./modes.js";
import { Outbox } from "./outbox.js";
import { Player } from "./player.js";
import { saveBeforeExport, showRefusals, showReviewed, showSaving } from "./status.js";
import { Timeline } from "./timeline.js";
import { frameInAddress, keepAddressCurrent, showTransport } from "./transport.js";
import { View } from "./view.js";

const start = embedded("start");
const outbox = new Outbox(start.account);
const marks = new Marks(outbox, start);
showRefusals(outbox);
outbox.send();

const player = await Player.open($("#player"), start.videoId, frameInAddress()).catch((error) => {
  $("#player").append(element("p", { class: "notice error", role: "alert" }, error.message));
  throw error;
});
const view = new View(player);
const parts = { player, view, marks, outbox };

bindActions({ ...watchingActions(parts), ...(start.mayLabel && markingActions(parts, start.classes)) });
new Timeline($("#timeline"), parts);
showTransport(player);
keepAddressCurrent(player);
showMarkEditor(parts, start.classes);
showMarkList(parts, start.mayLabel);
showMask(player, start.mask);
bindModes(parts, start);
showComments(parts);
if (start.mayLabel) {
  showSaving(outbox);
  showReviewed(marks);
  saveBeforeExport(outbox);
}
// A blind labeller's page opens with a large picture, since it has no results until they finish.
let wasWithheld = marks.withheld;
marks.addEventListener("saved", () => {
  if (marks.withheld !== wasWithheld) setEnlarged(marks.withheld);
  wasWithheld = marks.withheld;
});
addEventListener("focus", () => marks.refresh());
// Going back shows the page as the browser kept it, which may be from before its last change.
const [navigation] = performance.getEntriesByType("navigation");
if (navigation?.type === "back_forward") marks.refresh();
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

wakeControls();
$(".workbench").dataset.ready = "";
document.dispatchEvent(new CustomEvent("video-ready", { detail: { player, view, marks } }));
if (!marks.withheld) loadPlotly();
import("../results/panel.js").then(({ showResults }) => showResults({ player, view, marks }));
