// Manual counts: stepping through the sampled frames and typing how many groups each shows.

import { $, $$, element, toast } from "../common/dom.js";
import { getJson, post, videoUrl } from "../common/http.js";
import { clamp, lastAtMost } from "./frame_table.js";
import { keyOf, pressesControl } from "./keys.js";

// Digits that follow each other this closely are one number.
const NUMBER_ENDS_MS = 600;
// An Enter this soon after a number was stored by itself was meant to end that number.
const LATE_ENTER_MS = 350;
const MOST_DIGITS = 6;
const NEIGHBOURS = [-3, -2, -1, 0, 1, 2, 3];

const announceCounts = () => document.dispatchEvent(new Event("counts-changed"));

export async function setUpCounting({ player, outbox }) {
  const { videoId } = player;
  let frames, counts, counted, lastCount, timer, listening;
  const [done, undone] = [[], []];
  let typed = null;
  let endedAt = -Infinity;

  const sample = () => lastAtMost(frames, player.position);
  const isOnSample = () => !player.playing && frames[sample()] === player.position;
  const goTo = (index) => player.show(frames[clamp(index, 0, frames.length - 1)]);

  function note({ kind, frame, count }) {
    const index = lastAtMost(frames, frame);
    if (kind !== "count" || frames[index] !== frame) return;
    counted += (count !== null) - (counts[index] !== null);
    counts[index] = count;
  }

  async function load() {
    const unsent = outbox.waiting(videoId);
    ({ frames, counts } = await getJson(videoUrl(videoId, "counts/"), { cache: "no-store" }));
    counted = counts.filter((count) => count !== null).length;
    [...unsent, ...outbox.waiting(videoId)].forEach(note);
    show();
  }

  function resume() {
    const later = counts.indexOf(null, sample() + 1);
    const index = later < 0 ? counts.indexOf(null) : later;
    if (index >= 0) goTo(index);
  }

  function write(index, count, history = done) {
    history.push([index, counts[index]]);
    outbox.add(videoId, { kind: "count", frame: frames[index], count, was: counts[index] });
  }

  function replay(from, to) {
    if (from.length === 0) return;
    const [index, count] = from.pop();
    write(index, count, to);
    goTo(index);
  }

  function store(index, count) {
    lastCount = count;
    undone.length = 0;
    write(index, count);
    if (index !== sample()) return;
    if (index < frames.length - 1) goTo(index + 1);
    else resume();
  }

  function endNumber() {
    clearTimeout(timer);
    const number = typed;
    typed = null;
    if (number?.digits) store(number.index, Number(number.digits));
  }

  function type(digits) {
    clearTimeout(timer);
    typed = { index: typed?.index ?? sample(), digits: digits.slice(0, MOST_DIGITS) };
    timer = setTimeout(() => {
      endedAt = performance.now();
      endNumber();
    }, NUMBER_ENDS_MS);
  }

  function repeat() {
    const count = lastCount ?? counts[sample() - 1] ?? null;
    if (count === null) toast("Type a count first: there is none to repeat.", "warning");
    else store(sample(), count);
  }

  /** Returns whether the key is one of this mode's. */
  function press(key) {
    const by = { ArrowLeft: -1, ",": -1, ArrowRight: 1, ".": 1 }[key];
    const isDigit = /^\d$/.test(key);
    if (by) {
      const from = sample() + (by < 0 && !isOnSample() ? 1 : 0);
      endNumber();
      goTo(from + by);
    } else if (key === "Backspace") {
      if (typed?.digits) type(typed.digits.slice(0, -1));
      else goTo(sample() - 1);
    } else if (["Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+Y"].includes(key)) {
      endNumber();
      if (key === "Ctrl+Z") replay(done, undone);
      else replay(undone, done);
    } else if (key === "Delete") {
      if (isOnSample()) write(sample(), null);
    } else if (typed?.digits && (key === "Enter" || key === " ")) {
      endNumber();
    } else if (!isDigit && key !== "Enter") {
      return false;
    } else if (!isOnSample()) {
      // A count belongs to the frame that was looked at.
      goTo(sample());
    } else if (isDigit) {
      if (typed && typed.index !== sample()) endNumber();
      type((typed?.digits ?? "") + key);
    } else if (performance.now() - endedAt > LATE_ENTER_MS) {
      repeat();
    }
    show();
    return true;
  }

  const cells = NEIGHBOURS.map((offset) =>
    element("button", { "aria-current": offset === 0 && "true", onclick: () => goTo(sample() + offset) }));

  function show() {
    const index = sample();
    const total = frames.length.toLocaleString();
    $("#count-place").textContent = isOnSample()
      ? `Sample ${(index + 1).toLocaleString()} of ${total}` : "Between two samples";
    const isFinished = counted === frames.length;
    $("#count-state").className = `badge push ${isFinished ? "good" : counted ? "warning" : ""}`;
    $("#count-state").textContent = isFinished
      ? "All counted" : counted ? `Unfinished: ${(frames.length - counted).toLocaleString()} left` : "Not begun";
    $("#count-progress").value = counted / frames.length;
    $("#count-resume").disabled = isFinished;
    NEIGHBOURS.forEach((offset, at) => {
      const digits = typed?.index === index + offset && typed.digits;
      cells[at].disabled = counts[index + offset] === undefined;
      cells[at].textContent = digits || (counts[index + offset] ?? "–");
      cells[at].title = `Sample ${index + offset + 1}`;
      cells[at].classList.toggle("typing", Boolean(digits));
    });
  }

  async function importFile(file, replace) {
    const form = new FormData();
    form.set("file", file);
    form.set("replace", replace);
    try {
      await outbox.send();
      const { differing, imported, remaining } = await post(videoUrl(videoId, "counts/import/"), form);
      if (differing) return askToReplace(file, differing);
      const rest = remaining ? `${remaining} of ${frames.length} samples still have none.` : "Every sample has one.";
      toast(`Counts imported: ${imported}. ${rest}`, remaining ? "warning" : "success");
      await load();
      wasFinished = counted === frames.length;
      announceCounts();
      resume();
    } catch (error) {
      toast(error.message);
    }
  }

  function askToReplace(file, differing) {
    const dialog = $("#count-replace");
    $("p", dialog).textContent = `${file.name} differs from ${differing} of the counts that are already stored.`;
    $(".primary", dialog).onclick = () => importFile(file, true);
    dialog.showModal();
  }

  await load();
  let wasFinished = counted === frames.length;
  $("#count-strip").replaceChildren(...cells);
  $("#count-resume").onclick = resume;
  $("#count-import").onclick = () => $("#count-file").click();
  $("#count-file").onchange = ({ target }) => {
    importFile(target.files[0], false);
    target.value = "";
  };
  for (const button of $$("[data-count-key]")) button.onclick = () => press(button.dataset.countKey);
  outbox.addEventListener("added", ({ detail }) => {
    if (detail.videoId === videoId) note(detail.change);
    show();
  });
  outbox.addEventListener("sent", ({ detail }) => {
    if (detail.videoId !== videoId || !detail.changes.some(({ kind }) => kind === "count")) return;
    if (detail.refusals?.length) load();
    // An unfinished series has no curve, so the charts need not hear of every count.
    if (wasFinished || counted === frames.length) announceCounts();
    wasFinished = counted === frames.length;
  });

  return {
    enter() {
      const { signal } = (listening = new AbortController());
      const onKey = (event) => {
        if (!pressesControl(event) && press(keyOf(event))) event.preventDefault();
      };
      document.addEventListener("keydown", onKey, { capture: true, signal });
      addEventListener("beforeunload", endNumber, { signal });
      for (const name of ["seek", "frame", "state"]) player.addEventListener(name, show, { signal });
      goTo(counts.includes(null) ? counts.indexOf(null) : sample());
    },
    leave() {
      endNumber();
      listening.abort();
    },
  };
}
