// The row under the player, and the frame in the page's address.

import { $, icon } from "../common/dom.js";
import { clock } from "../common/format.js";

// Browsers refuse a page that rewrites its address many times a second.
const ADDRESS_EVERY_MS = 350;

export function frameInAddress() {
  return Number.parseInt(new URLSearchParams(location.search).get("frame"), 10) || 0;
}

export function keepAddressCurrent(player) {
  let resting = false;
  const write = () => {
    if (resting || player.position === frameInAddress()) return;
    const address = new URL(location);
    address.searchParams.set("frame", player.position);
    history.replaceState(history.state, "", address);
    resting = true;
    setTimeout(() => {
      resting = false;
      write();
    }, ADDRESS_EVERY_MS);
  };
  for (const name of ["frame", "seek"]) player.addEventListener(name, write);
}

export function showTransport(player) {
  const [button, time, field] = [$("[data-action=play]"), $("#time"), $("#frame")];
  const showFrame = () => {
    time.textContent = clock(player.timeS, 3);
    if (document.activeElement !== field) field.value = player.frame;
  };
  const showState = () => {
    button.replaceChildren(icon(player.playing ? "pause" : "play"));
    button.ariaLabel = player.playing ? "Pause" : "Play";
    $("#speed").textContent = `${player.speed}×`;
  };
  player.addEventListener("frame", showFrame);
  player.addEventListener("state", showState);
  player.video.onclick = () => player.toggle();

  field.style.width = `${String(player.lastFrame).length + 2.5}ch`;
  field.onfocus = () => field.select();
  field.onblur = showFrame;
  field.onkeydown = ({ key }) => {
    if (key === "Enter" && /^\d+$/.test(field.value.trim())) player.show(Number(field.value));
    if (key === "Enter" || key === "Escape") field.blur();
  };
  showFrame();
}
