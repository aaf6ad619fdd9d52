// One file's row in the upload list, and its resumable upload.

import { element, icon } from "../common/dom.js";
import { getJson, scriptHeaders } from "../common/http.js";

const CHUNK_BYTES = 16 * 1024 ** 2;
// About an hour in all. After that the row offers to try again, from where it stopped.
const RETRY_DELAYS_MS = [0, 1000, 2000, ...Array(720).fill(5000)];

const megabytes = (bytes) => (bytes / 1024 ** 2).toLocaleString("en", { maximumFractionDigits: 0 });

export class UploadRow {
  constructor(list, name) {
    this.status = element("div", { class: "small" });
    this.buttons = element("div", { class: "row" });
    const title = element("span", { class: "clip", title: name }, name);
    this.node = list.appendChild(element("li", {}, title, this.status, this.buttons));
  }

  show(kind, content, actions = { Dismiss: () => this.node.remove() }) {
    this.status.className = `small ${kind}`;
    this.status.replaceChildren(...content);
    this.buttons.replaceChildren(...Object.entries(actions).map(([title, onclick]) =>
      element("button", { class: "small", onclick }, title)));
  }

  fail(message, actions) {
    this.show("bad", [icon("triangle-alert"), ` ${message}`], actions);
  }
}

/** Resolves when the upload has ended, well or not. `retry` puts the file back in the queue. */
export function upload(file, endpoint, row, retry) {
  return new Promise((resolve) => {
    const words = element("span", {}, "Starting…");
    const bar = element("progress", { max: file.size, value: 0, "aria-label": `Upload of ${file.name}` });
    const transfer = new tus.Upload(file, {
      endpoint,
      chunkSize: CHUNK_BYTES,
      retryDelays: RETRY_DELAYS_MS,
      metadata: { filename: file.name },
      removeFingerprintOnSuccess: true,
      onBeforeRequest(request) {
        for (const header of Object.entries(scriptHeaders())) request.setHeader(...header);
      },
      onShouldRetry({ originalResponse: response }) {
        const status = response?.getStatus() ?? 0;
        words.textContent = "The connection dropped. Trying again…";
        return status === 0 || status === 409 || status >= 500;
      },
      onProgress(sent, total) {
        bar.value = sent;
        words.textContent = sent < total ? `${megabytes(sent)} of ${megabytes(total)} MB` : "Storing…";
      },
      onError(error) {
        row.fail(reason(error), { "Try again": retry, Dismiss: () => row.node.remove() });
        resolve();
      },
      async onSuccess() {
        const outcome = await getJson(transfer.url).catch(() => ({}));
        if (outcome.duplicate) row.show("muted", [`Already here as ${outcome.video}, so it was not stored twice.`]);
        else row.node.remove();
        resolve();
      },
    });
    const cancel = () => {
      transfer.abort(true).catch(() => {});
      row.node.remove();
      resolve();
    };
    row.show("", [words, bar], { Cancel: cancel });
    transfer.findPreviousUploads().then(([earlier]) => {
      if (earlier) transfer.resumeFromPreviousUpload(earlier);
      transfer.start();
    });
  });
}

/** A browser cannot reopen a file by itself, so an upload cut off by a reload needs choosing again. */
export async function showInterrupted(list, endpoint) {
  const { urlStorage } = tus.defaultOptions;
  for (const earlier of await urlStorage.findAllUploads()) {
    if (!earlier.urlStorageKey.includes(endpoint)) continue;
    const row = new UploadRow(list, earlier.metadata.filename);
    row.node.dataset.interrupted = earlier.metadata.filename;
    row.show("muted", ["Interrupted. Add the same file again, and it carries on from where it stopped."], {
      Dismiss: () => urlStorage.removeUpload(earlier.urlStorageKey).then(() => row.node.remove()),
    });
  }
}

function reason({ originalResponse: response }) {
  if (!response) return "The server cannot be reached, or the file cannot be read.";
  if (response.getHeader("Content-Type") === "application/json") return JSON.parse(response.getBody()).error;
  return `The server refused it (${response.getStatus()}).`;
}
