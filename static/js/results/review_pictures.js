// A small picture of each moment in the review queue, taken from the video while its row is in view.

import { element, icon } from "../common/dom.js";
import { getJson, videoUrl } from "../common/http.js";
import { latestOnly } from "../common/latest.js";
import { FrameTable } from "../video/frame_table.js";

const WIDTH_PX = 160;
const video = element("video", { preload: "metadata" });
const moments = new Map();
const wanted = new Set();
let opened;

const next = (event) => new Promise((resolve, reject) => Object.assign(video, { [`on${event}`]: resolve, onerror: reject }));

async function take({ video_id: videoId, frame }) {
  if (opened?.videoId !== videoId) {
    opened = null;
    video.src = videoUrl(videoId, "files/copy.mp4");
    const [described] = await Promise.all([getJson(videoUrl(videoId, "frames/")), next("loadedmetadata")]);
    opened = { videoId, table: new FrameTable(described), shape: described.width / described.height };
  }
  video.currentTime = opened.table.seekTimeS(frame);
  await next("seeked");
  const canvas = element("canvas", { width: WIDTH_PX, height: Math.round(WIDTH_PX / opened.shape) });
  canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
  return canvas;
}

// One at a time, so that the player keeps most of the computer. A row that fails keeps its icon.
const takeWanted = latestOnly(async () => {
  for (const box of wanted) {
    wanted.delete(box);
    watcher.unobserve(box);
    await take(moments.get(box)).then((picture) => box.replaceChildren(picture), () => { opened = null; });
  }
});

const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) wanted[isIntersecting ? "add" : "delete"](target);
  takeWanted();
});

export function pictureOf(moment) {
  const box = element("span", { class: "still" }, icon("film"));
  moments.set(box, moment);
  watcher.observe(box);
  return box;
}
