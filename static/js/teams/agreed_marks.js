// The marks that an owner is settling on. To the timeline and the keys it looks like video/marks.js.

import { toast } from "../common/dom.js";
import { post } from "../common/http.js";

/** Events: "change" and "select". `all` holds the labellers' marks too. */
export class AgreedMarks extends EventTarget {
  #selectedId = null;
  #sending = Promise.resolve();

  constructor(state) {
    super();
    this.#adopt(state);
  }

  get shown() { return this.all.filter(({ agreed }) => agreed); }
  get editable() { return this.shown; }
  get selected() { return this.all.find(({ id }) => id === this.#selectedId) ?? null; }

  counts() { return true; }
  mayEdit() { return !this.settledBy; }

  by(name) {
    return this.all.filter(({ agreed, author }) => !agreed && author === name);
  }

  /** The agreed mark that says what this labeller's mark does, if there is one. */
  twinOf({ frame, label }) {
    return this.shown.find((mark) => mark.frame === frame && mark.label === label);
  }

  select(mark) {
    this.#selectedId = mark?.id ?? null;
    this.dispatchEvent(new Event("select"));
  }

  add(frame, label) {
    this.#send(() => ({ kind: "add", frame, label }), frame);
  }

  update(mark, fields) {
    const current = () => this.all.find(({ id }) => id === mark.id);
    this.#send(() => ({ kind: "edit", mark: mark.id, fields: { ...mark, ...current(), ...fields } }));
  }

  take(mark) {
    this.#send(() => ({ kind: "take", marks: [mark.id] }), mark.frame);
  }

  takeOnly(marks) {
    this.#send(() => ({ kind: "take", marks: marks.map(({ id }) => id), only: true }));
  }

  setSettled(isSettled) {
    this.#send(() => ({ kind: isSettled ? "settle" : "reopen" }));
  }

  /** One step at a time, each worded only when its turn comes, so none undoes the one before. */
  #send(step, frameToSelect) {
    this.#sending = this.#sending
      .then(() => post(location.pathname, step()))
      .then((state) => this.#adopt(state, frameToSelect))
      .catch((error) => toast(`Not saved. ${error.message}`));
  }

  #adopt({ marks, labellers, settledBy }, frameToSelect) {
    Object.assign(this, { all: marks, labellers, settledBy });
    this.#selectedId = this.shown.find(({ frame }) => frame === frameToSelect)?.id ?? this.#selectedId;
    this.dispatchEvent(new Event("change"));
  }
}
