// A video's marks: what the server holds, with the changes that are still on their way on top.

import { getJson, videoUrl } from "../common/http.js";
import { newId } from "./outbox.js";

const fieldsOf = ({ frame, end_frame, label, note, deleted }) =>
  ({ frame, end_frame, label, note, deleted });

/** Events: "change" (at once), "select", and "saved" (the server has confirmed something). */
export class Marks extends EventTarget {
  /** In time order: {id, frame, end_frame, label, note, author, mine, agreed}. */
  shown = [];
  deleted = [];
  #byId;
  #selectedId = null;
  #undone = [];
  #done = [];
  #outbox;
  #start;
  #answers = 0;
  #refreshing = null;

  constructor(outbox, start) {
    super();
    this.#outbox = outbox;
    this.#start = start;
    this.#adopt(start.state);
    outbox.addEventListener("added", ({ detail: { videoId, change } }) => {
      if (videoId !== start.videoId || change.kind === "count") return;
      this.#apply(change);
      this.#publish();
    });
    outbox.addEventListener("sent", ({ detail: { videoId, state, changes } }) => {
      if (videoId !== start.videoId) return;
      this.#answers += 1;
      if (!state) return this.refresh();
      this.#adopt(state);
      if (changes.some(({ kind }) => kind !== "count")) this.dispatchEvent(new Event("saved"));
    });
  }

  get selected() { return this.shown.find(({ id }) => id === this.#selectedId) ?? null; }
  get editable() { return this.shown.filter((mark) => this.mayEdit(mark)); }
  get canUndo() { return this.#done.length > 0; }
  get canRedo() { return this.#undone.length > 0; }

  mayEdit(mark) {
    return this.#start.mayLabel && mark.mine;
  }

  /** Whether it is part of the truth: the agreed marks once settled, one's own before. */
  counts(mark) {
    return this.settled ? mark.agreed : mark.mine || !this.#start.mayLabel;
  }

  select(mark) {
    this.#selectedId = mark?.id ?? null;
    this.dispatchEvent(new Event("select"));
  }

  add(frame, label = "") {
    const fields = { frame, end_frame: null, label, note: "", deleted: false };
    this.#do({ id: newId(), before: { deleted: true }, after: fields });
  }

  update(mark, fields) {
    const current = this.#byId.get(mark.id);
    const changed = Object.keys(fields).filter((name) => current[name] !== fields[name]);
    const before = Object.fromEntries(changed.map((name) => [name, current[name]]));
    if (changed.length) this.#do({ id: mark.id, before, after: fields });
  }

  /** Both return the mark that they changed, if any. */
  undo() {
    return this.#replay(this.#done, this.#undone, "before");
  }

  redo() {
    return this.#replay(this.#undone, this.#done, "after");
  }

  setReviewed(finished) {
    this.#outbox.add(this.#start.videoId, { kind: "review", finished });
  }

  /** Takes in what changed elsewhere. While the server is away, what is shown stays. */
  refresh() {
    this.#answers += 1;
    this.#refreshing ??= this.#fetchLatest().finally(() => { this.#refreshing = null; });
    return this.#refreshing;
  }

  async #fetchLatest() {
    const answers = this.#answers;
    const url = videoUrl(this.#start.videoId, "marks/");
    const state = await getJson(url, { cache: "no-store" }).catch(() => null);
    if (!state) return;
    // Something was saved meanwhile, and this answer may be from before it.
    if (answers !== this.#answers) return this.#fetchLatest();
    const isNews = JSON.stringify(state) !== JSON.stringify(this.#start.state);
    this.#adopt(state);
    if (isNews) this.dispatchEvent(new Event("saved"));
  }

  #do(step) {
    this.#done.push(step);
    this.#undone = [];
    this.#write(step.id, step.after);
  }

  #replay(from, to, side) {
    const step = from.pop();
    if (!step || !this.#byId.has(step.id)) return null;
    to.push(step);
    this.#write(step.id, step[side]);
    return this.#byId.get(step.id);
  }

  #write(id, fields) {
    const current = this.#byId.get(id);
    this.#selectedId = id;
    this.#outbox.add(this.#start.videoId, {
      kind: "mark",
      mark: id,
      follows: current?.revision ?? null,
      fields: fieldsOf({ ...current, ...fields }),
    });
  }

  #adopt(state) {
    const { marks, ...facts } = (this.#start.state = state);
    Object.assign(this, facts);
    this.#byId = new Map(marks.map((mark) => [mark.id, mark]));
    for (const change of this.#outbox.waiting(this.#start.videoId)) this.#apply(change);
    this.#publish();
  }

  #apply(change) {
    if (change.kind === "review") this.reviewed = change.finished;
    if (change.kind !== "mark") return;
    const own = { author: this.#start.username, mine: true, agreed: false };
    this.#byId.set(change.mark, { ...own, ...change.fields, id: change.mark, revision: change.id });
  }

  #publish() {
    const all = [...this.#byId.values()].sort((a, b) => a.frame - b.frame || b.mine - a.mine);
    this.shown = all.filter((mark) => !mark.deleted && (this.settled || !mark.agreed));
    this.deleted = all.filter((mark) => mark.deleted);
    this.dispatchEvent(new Event("change"));
  }
}
