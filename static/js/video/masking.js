// Drawing a mask on the picture, and applying it to this video and others.

import { $, $$, element, icon } from "../common/dom.js";
import { getJson, post, videoUrl } from "../common/http.js";
import { clamp } from "./frame_table.js";
import { keyOf, pressesControl } from "./keys.js";
import { showMask } from "./mask_shapes.js";

const CLICK_PIXELS = 6;
const CLOSING_PIXELS = 10;

const rectangle = ([x1, y1], [x2, y2]) => [[x1, y1], [x2, y1], [x2, y2], [x1, y2]];

export async function setUpMasking({ player }, start) {
  const url = videoUrl(player.videoId, "mask/");
  const { videos, masks } = await getJson(url);
  const layer = showMask(player, start.mask);
  // Drawing may begin beside the picture, so that a region can reach its very edge.
  const area = layer.closest(".player");
  let polygons = [...start.mask];
  let corners = [];
  let pressedAt = null;
  let listening;
  const dialog = setUpDialog(url, videos, () => polygons);

  function pointOf({ clientX, clientY }) {
    const { left, top, width, height } = layer.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height].map((share) => +clamp(share, 0, 1).toFixed(4));
  }

  function pixelsApart([x1, y1], [x2, y2]) {
    const { width, height } = layer.getBoundingClientRect();
    return [Math.abs(x2 - x1) * width, Math.abs(y2 - y1) * height];
  }

  const isNear = (a, b, pixels) => Math.hypot(...pixelsApart(a, b)) < pixels;
  const isDragTo = (point) => pressedAt && corners.length === 0 && !isNear(pressedAt, point, CLICK_PIXELS);

  function setRegions(regions) {
    [polygons, corners] = [regions, []];
    showMask(player, polygons);
    $("#regions").replaceChildren(...polygons.map(regionButton));
    const button = $("#use-mask");
    button.textContent = polygons.length || !start.mask.length ? "Use this mask…" : "Take the mask off…";
    button.disabled = polygons.length === 0 && start.mask.length === 0;
  }

  function regionButton(region, index) {
    const highlight = (isOn) => () => layer.children[index]?.classList.toggle("chosen", isOn);
    return element("li", {}, element("button", {
      class: "small",
      "aria-label": `Remove region ${index + 1}`,
      onclick: () => setRegions(polygons.filter((each) => each !== region)),
      onpointerenter: highlight(true),
      onpointerleave: highlight(false),
    }, `Region ${index + 1}`, icon("x")));
  }

  const closeShape = () => corners.length >= 3 && setRegions([...polygons, corners]);

  area.onpointerdown = (event) => {
    if (event.button !== 0 || !area.matches(".drawing")) return;
    area.setPointerCapture(event.pointerId);
    pressedAt = pointOf(event);
  };
  area.onpointermove = (event) => {
    const point = pointOf(event);
    if (isDragTo(point)) showMask(player, [...polygons, rectangle(pressedAt, point)]);
    else if (corners.length) showMask(player, polygons, [...corners, point]);
  };
  area.onpointerup = (event) => {
    if (!pressedAt) return;
    const point = pointOf(event);
    if (isDragTo(point)) {
      const hasArea = Math.min(...pixelsApart(pressedAt, point)) >= 2;
      setRegions(hasArea ? [...polygons, rectangle(pressedAt, point)] : polygons);
    } else if (corners.length && [corners[0], corners.at(-1)].some((end) => isNear(end, point, CLOSING_PIXELS))) {
      closeShape();
    } else {
      corners.push(point);
      showMask(player, polygons, corners);
    }
    pressedAt = null;
  };

  function onKey(event) {
    const key = keyOf(event);
    if (key === "Enter" && corners.length) closeShape();
    else if (key === "Enter" && !pressesControl(event)) $("#use-mask").click();
    else if (key === "Escape") setRegions(polygons);
    else if (["Backspace", "Delete", "Ctrl+Z"].includes(key)) setRegions(corners.length ? polygons : polygons.slice(0, -1));
    else return;
    event.preventDefault();
  }

  const stored = $("#stored-masks");
  stored.hidden = masks.length === 0;
  stored.replaceChildren(new Option("Start from a stored mask…", ""), ...masks.map(({ name }) => new Option(name)));
  stored.onchange = () => {
    const mask = masks[stored.selectedIndex - 1];
    setRegions(mask.polygons);
    dialog.setName(mask.name);
    stored.value = "";
    stored.blur();
  };
  $("#use-mask").onclick = () => {
    closeShape();
    dialog.open();
  };

  return {
    enter() {
      listening = new AbortController();
      document.addEventListener("keydown", onKey, { capture: true, signal: listening.signal });
      area.classList.add("drawing");
      setRegions(polygons);
    },
    leave() {
      listening.abort();
      corners = [];
      area.classList.remove("drawing");
      showMask(player, start.mask);
    },
  };
}

function setUpDialog(url, videos, regions) {
  const form = $("#mask-dialog form");
  const { title, search, all } = form.elements;
  const rows = videos.map(({ id, name, mask__name: mask }) => element(
    "label",
    { "data-name": name.toLowerCase() },
    element("input", { type: "checkbox", value: id }),
    element("span", { class: "grow clip" }, name),
    mask && element("span", { class: "badge" }, mask),
  ));
  $(".choices", form).replaceChildren(...rows);
  $("#mask-others").hidden = videos.length === 0;
  search.oninput = () => {
    all.checked = false;
    for (const row of rows) row.hidden = !row.dataset.name.includes(search.value.toLowerCase());
  };
  search.onkeydown = (event) => event.key !== "Enter";
  all.onchange = () => {
    for (const box of $$(".choices label:not([hidden]) input", form)) box.checked = all.checked;
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    const other_videos = $$(".choices :checked", form).map((box) => Number(box.value));
    try {
      await post(url, { name: title.value, polygons: regions(), other_videos });
      location.reload();
    } catch (error) {
      Object.assign($(".notice", form), { textContent: error.message, hidden: false });
    }
  };
  return {
    setName(name) {
      title.value = name;
    },
    open() {
      const isRemoval = regions().length === 0;
      $("#mask-title").textContent = isRemoval ? "Take the mask off" : "Use this mask";
      $("#mask-naming").hidden = title.disabled = isRemoval;
      $(".notice", form).hidden = true;
      $("#mask-dialog").showModal();
    },
  };
}
