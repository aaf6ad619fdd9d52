// Files that are dropped or chosen: videos are uploaded in turn, label files are previewed.

import { $, $$, icon } from "../common/dom.js";
import { post } from "../common/http.js";
import { liveRegion } from "./live.js";
import { UploadRow, showInterrupted, upload } from "./upload.js";

const LABEL_FILE = /\.(csv|tsv|txt|xlsx|json|m|npy)$/i;

export async function startIntake(intake, onVideosChanged) {
  const { uploads: endpoint, imports: importsUrl } = intake.dataset;
  const list = $("#uploads");
  const refreshImports = liveRegion($("#imports"), () => importsUrl);
  const chooser = $("[data-chooses]");
  const takesVideos = chooser.dataset.chooses === "any";
  let queue = Promise.resolve();
  let unfinished = 0;

  function enqueue(row, work) {
    let isCancelled = false;
    row.show("muted", ["Waiting…"], { Cancel: () => { isCancelled = true; row.node.remove(); } });
    unfinished += 1;
    queue = queue.then(() => isCancelled || work()).finally(() => { unfinished -= 1; });
  }

  function sendVideo(file, row) {
    enqueue(row, async () => {
      await upload(file, endpoint, row, () => sendVideo(file, row));
      onVideosChanged();
      refreshImports();
    });
  }

  function sendLabels(file, row) {
    const body = new FormData();
    body.append("file", file);
    enqueue(row, () => post(importsUrl, body).then(
      ({ tagged }) => {
        if (!tagged) return refreshImports().then(() => row.node.remove());
        row.show("good", [icon("circle-check"), ` ${tagged}`]);
        return onVideosChanged();
      },
      (error) => row.fail(error.message.replace(`${file.name}: `, "")),
    ));
  }

  function take(files) {
    const isLabels = (file) => !takesVideos || LABEL_FILE.test(file.name);
    // Labels go last, so that their preview finds the videos that came with them.
    for (const file of files.toSorted((a, b) => isLabels(a) - isLabels(b))) {
      $$("li", list).find((row) => row.dataset.interrupted === file.name)?.remove();
      (isLabels(file) ? sendLabels : sendVideo)(file, new UploadRow(list, file.name));
    }
  }

  function takeChosen() {
    take([...chooser.files]);
    chooser.value = "";
  }

  chooser.addEventListener("change", takeChosen);
  // An import uses the answers that were previewed, so a changed one must be previewed first.
  $("#imports").addEventListener("input", ({ target }) => {
    $("[value=import]", target.closest("section"))?.setAttribute("disabled", "");
  });
  acceptDrops(take);
  addEventListener("beforeunload", (event) => {
    if (unfinished) event.preventDefault();
  });
  // Leaving the page would end the uploads, so marking starts in another tab meanwhile.
  document.addEventListener("click", ({ target }) => {
    const link = target.closest("#videos a");
    if (link) link.target = unfinished ? "_blank" : "";
  });
  refreshImports();
  if (takesVideos) await showInterrupted(list, endpoint);
  // On a slow connection, files can be chosen before this script has arrived.
  takeChosen();
}

function acceptDrops(take) {
  const hint = $(".drop-hint");
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    hint.hidden = false;
  });
  document.addEventListener("dragleave", ({ relatedTarget }) => {
    if (!relatedTarget) hint.hidden = true;
  });
  document.addEventListener("drop", async (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    hint.hidden = true;
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesIn(entry) : item.getAsFile();
    });
    take((await Promise.all(dropped)).flat());
  });
}

async function filesIn(folder) {
  const reader = folder.createReader();
  const nextBatch = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const files = [];
  for (let batch = await nextBatch(); batch.length; batch = await nextBatch()) {
    for (const entry of batch.filter(({ name }) => !name.startsWith("."))) {
      files.push(entry.isDirectory ? await filesIn(entry) : await new Promise((done) => entry.file(done)));
    }
  }
  return files.flat();
}
