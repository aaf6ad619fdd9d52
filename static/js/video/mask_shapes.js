// A mask's regions, drawn over the picture. Corners are shares of its width and height.

import { $ } from "../common/dom.js";

function svgElement(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

/** `draft` is the outline of a region that is still being drawn. */
export function showMask(player, polygons, draft = []) {
  const layer = $("svg.mask", player.overlay) ?? player.overlay.appendChild(
    svgElement("svg", { class: "mask", viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true }),
  );
  layer.replaceChildren(
    ...polygons.map((corners) => svgElement("polygon", { points: corners.join(" ") })),
    svgElement("polyline", { points: draft.join(" ") }),
  );
  return layer;
}
