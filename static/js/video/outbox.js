// Changes on their way to the server. They wait in localStorage, which outlives the page.

import { toast } from "../common/dom.js";
import { post, videoUrl } from "../common/http.js";

const RETRY_MS = 2000;
const BATCH_SIZE = 200;

/** A random UUID. crypto.randomUUID is missing where a team server is reached over plain HTTP. */
export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const digits = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return digits.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/**
 * One for each page. It sends what the account has waiting for any video, from any tab.
 *
 * Events: "added" {videoId, change}; "sent" {videoId, changes, state, refusals}, without the
 * last two if another tab did the sending; and "status".
 */
export class Outbox extends EventTarget {
  /** Why changes are waiting: null, "offline" or "signed-out". */
  obstacle = null;
  #account;
  #prefix;
  #entries = new Map();
  #lastOrder = 0;
  #sending = null;
  #retry;

  constructor(account) {
    super();
    this.#account = account;
    // A key for each change, so that two tabs never write over each other's queue.
    this.#prefix = `tritwatch.change.${account}.`;
    for (const [key, text] of Object.entries(localStorage)) {
      if (key.startsWith(this.#prefix)) this.#remember(key, JSON.parse(text));
    }
    addEventListener("storage", (event) => this.#followOtherTab(event));
    addEventListener("online", () => this.send());
  }

  get size() { return this.#entries.size; }

  waiting(videoId) {
    const entries = [...this.#entries.values()].filter((entry) => entry.videoId === videoId);
    return entries.sort((a, b) => a.order - b.order).map((entry) => entry.change);
  }

  add(videoId, fields) {
    const change = { id: newId(), ...fields };
    const entry = { videoId, change, order: Math.max(Date.now(), this.#lastOrder + 1) };
    this.#remember(this.#prefix + change.id, entry);
    try {
      localStorage.setItem(this.#prefix + change.id, JSON.stringify(entry));
    } catch {
      toast("The browser's storage is full. Keep this page open until it says Saved.");
    }
    this.#announce("added", entry);
    this.send();
  }

  /** Resolves when all is sent, or has to wait. */
  send() {
    clearTimeout(this.#retry);
    this.#sending ??= this.#sendAll().finally(() => {
      this.#sending = null;
      if (this.size) this.#retry = setTimeout(() => this.send(), this.obstacle ? RETRY_MS : 0);
      this.#announce("status");
    });
    this.#announce("status");
    return this.#sending;
  }

  async #sendAll() {
    let obstacle = null;
    const heldUp = new Set();
    const next = () => [...this.#entries.values()].find(({ videoId }) => !heldUp.has(videoId));
    for (let entry = next(); entry; entry = next()) {
      try {
        await this.#sendBatch(entry.videoId);
      } catch (error) {
        heldUp.add(entry.videoId);
        obstacle = [401, 403].includes(error.status) ? "signed-out" : "offline";
      }
    }
    this.obstacle = obstacle;
  }

  async #sendBatch(videoId) {
    const changes = this.waiting(videoId).slice(0, BATCH_SIZE);
    const body = { account: this.#account, changes };
    const answer = await post(videoUrl(videoId, "changes/"), body).catch((error) => {
      // Only our own refusal is final: a proxy may answer 404 while the server is down.
      if (![400, 403, 404].includes(error.status) || !error.body.error) throw error;
      return { refusals: [`Your changes could not be saved. ${error.message}`] };
    });
    for (const { id } of changes) {
      this.#entries.delete(this.#prefix + id);
      localStorage.removeItem(this.#prefix + id);
    }
    this.#announce("sent", { videoId, changes, ...answer });
  }

  #followOtherTab({ key, newValue }) {
    if (!key?.startsWith(this.#prefix)) return;
    const known = this.#entries.get(key);
    if (newValue) {
      this.#remember(key, JSON.parse(newValue));
      this.#announce("added", this.#entries.get(key));
      // In case that tab is closed before it could send.
      clearTimeout(this.#retry);
      this.#retry = setTimeout(() => this.send(), 2 * RETRY_MS);
    } else if (known) {
      this.#entries.delete(key);
      this.#announce("sent", { videoId: known.videoId, changes: [known.change] });
    }
    this.#announce("status");
  }

  #remember(key, entry) {
    this.#entries.set(key, entry);
    this.#lastOrder = Math.max(this.#lastOrder, entry.order);
  }

  #announce(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
