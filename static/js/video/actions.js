// Everything that a key or a button can do, by name.

import { $, toast } from "../common/dom.js";
import { videoUrl } from "../common/http.js";
import { clamp } from "./frame_table.js";
import { SPEEDS } from "./player.js";

// How long "reviewed, next video" waits for the server. The next page sends whatever is left.
const LEAVE_AFTER_MS = 3000;

/** A large picture in place of the results. With no argument, it toggles. */
export function setEnlarged(isEnlarged) {
  $("[data-action=enlarge]").ariaPressed = $(".workbench").classList.toggle("enlarged", isEnlarged);
}

export function watchingActions({ player, view, marks }) {
  const changeSpeed = (by) => {
    player.speed = SPEEDS[clamp(SPEEDS.indexOf(player.speed) + by, 0, SPEEDS.length - 1)];
  };
  const goTo = (mark) => {
    if (!mark) return;
    marks.select(mark);
    player.show(mark.frame);
  };
  return {
    play: () => player.toggle(),
    stepBack: () => player.step(-1),
    stepForward: () => player.step(1),
    skipBack: () => player.skip(-1),
    skipForward: () => player.skip(1),
    first: () => player.show(0),
    last: () => player.show(player.lastFrame),
    slower: () => changeSpeed(-1),
    faster: () => changeSpeed(1),
    previousEvent: () => goTo(marks.shown.findLast(({ frame }) => frame < player.position)),
    nextEvent: () => goTo(marks.shown.find(({ frame }) => frame > player.position)),
    zoomIn: () => view.zoom(2, player.timesS[player.position]),
    zoomOut: () => view.zoom(0.5, player.timesS[player.position]),
    zoomAll: () => view.showAll(),
    enlarge: () => setEnlarged(),
    previousVideo: () => $("a[rel=prev]")?.click(),
    nextVideo: () => $("a[rel=next]")?.click(),
    help: () => $("#keys").showModal(),
  };
}

export function markingActions({ player, marks, outbox }, classes) {
  const selected = () => marks.editable.find((mark) => mark === marks.selected);
  const withSelected = (act) => () => {
    if (selected()) act(selected());
    else toast("Choose one of your marks first.", "warning");
  };
  const showChanged = (mark) => mark && !player.playing && player.seek(mark.frame);

  /** A second mark on one frame would be scored as a second onset, so the first is reused. */
  function mark(label) {
    const here = marks.editable.find(({ frame }) => frame === player.position);
    if (!here) return marks.add(player.position, label);
    marks.select(here);
    if (label) marks.update(here, { label });
  }

  function setEnd() {
    const begun = marks.editable.filter(({ frame }) => frame <= player.position);
    const event = begun.includes(selected()) ? selected() : begun.at(-1);
    if (event) marks.update(event, { end_frame: player.position });
    else toast("Mark where the event begins first, then its end.", "warning");
  }

  function move(event) {
    const frame = player.position;
    marks.update(event, event.end_frame < frame ? { frame, end_frame: null } : { frame });
  }

  async function reviewedNext() {
    if (!marks.reviewed) marks.setReviewed(true);
    await Promise.race([outbox.send(), new Promise((resolve) => setTimeout(resolve, LEAVE_AFTER_MS))]);
    if (!outbox.obstacle) location.assign(videoUrl(player.videoId, "next/"));
    else toast("The next video cannot be opened yet. Your work is kept in this browser.", "warning");
  }

  return {
    mark: () => mark(""),
    markWithClass: (number) => classes[number - 1] && mark(classes[number - 1]),
    setEnd,
    removeEnd: withSelected((event) => marks.update(event, { end_frame: null })),
    move: withSelected(move),
    remove: withSelected((event) => marks.update(event, { deleted: true })),
    note: withSelected(() => $("#mark-note").focus()),
    undo: () => showChanged(marks.undo()),
    redo: () => showChanged(marks.redo()),
    toggleReviewed: () => marks.setReviewed(!marks.reviewed),
    reviewedNext,
  };
}
