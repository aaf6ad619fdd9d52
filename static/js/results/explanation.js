// Why a moment was judged as it was: a sentence, the figures behind it, and boxes on the picture.

import { element } from "../common/dom.js";

const row = (heading, cells, attributes) =>
  element("tr", attributes, element("th", { scope: "row" }, heading), ...cells);
const rounded = (value) => (value === null ? "–" : Number(value.toPrecision(3)).toString());

export function explanationOf({ sentence, details }) {
  const figures = details.trits ? tritTable(details) : signalTable(details.signals ?? []);
  return [
    element("p", { class: "sentence" }, sentence),
    element("div", { class: "evidence", tabindex: 0, role: "group", "aria-label": "The figures behind it" }, figures),
  ];
}

/** Each code stands under the count at its centre, with its trits, earliest first, stacked above it. */
function tritTable({ counts, trits, codes, shapes, quiet_bins: quietBins }) {
  const skipped = (counts.length - codes.length) / 2;
  const underCounts = (content) => counts.map((_, sample) => {
    const at = sample - skipped;
    if (!(at in codes)) return element("td");
    const kind = quietBins.includes(codes[at]) ? "muted" : "unquiet";
    return element("td", { class: kind, title: shapes[codes[at]] }, content(at));
  });
  return element("table", { class: "trits" }, element("tbody", {},
    row("Groups", counts.map((count) => element("td", {}, count)), { class: "counts" }),
    row("Trits", underCounts((at) => trits[at].join("\n"))),
    row("Bin", underCounts((at) => codes[at])),
  ));
}

function signalTable(signals) {
  const number = (text) => element("td", { class: "number" }, text);
  const headings = ["Now", "Usual", "Spreads"].map((text) => element("th", { class: "number" }, text));
  return signals.length ? element("table", { class: "signals" },
    element("thead", {}, element("tr", {}, element("th", {}, "Signal"), ...headings)),
    element("tbody", {}, ...signals.map(({ title, value, usual, spreads }) =>
      row(title, [rounded(value), rounded(usual), spreads?.toFixed(1) ?? "–"].map(number)))),
  ) : null;
}

/** Returns a function that draws boxes, given in shares of the picture, over the player. */
export function boxLayer(player) {
  const layer = player.overlay.appendChild(element("div", { class: "boxes" }));
  return (boxes) => layer.replaceChildren(...boxes.map((box) => {
    const [left, top, width, height] = box.map((share) => `${100 * share}%`);
    return element("div", { style: `left: ${left}; top: ${top}; width: ${width}; height: ${height}` });
  }));
}

const LEAD_IN_S = 4;

/** Plays from a little before `moment`, and comes to rest on the frame that is being explained. */
export function playUpTo(player, frame, moment = frame) {
  player.playRange(player.frameAt(Math.max(0, player.timesS[moment] - LEAD_IN_S)), frame);
}
