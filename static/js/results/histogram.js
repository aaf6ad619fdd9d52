// One window's trit histogram, against the one that a wholly quiet window would give.

import { colour, draw } from "../common/plotly.js";

// A trit is 0 where that count is above the centre, 1 where it is level and 2 where it is below.
const HEIGHTS = ["█", "▄", "▁"];

function sketch(trits) {
  const bars = trits.map((trit) => HEIGHTS[trit]);
  return bars.toSpliced(bars.length / 2, 0, HEIGHTS[1]).join("");
}

export function drawHistogram(node, details) {
  const { histogram, codes, trits, shapes, bins, quiet_bin: quietBin, quiet_bins: quietBins } = details;
  const width = Math.max(1, bins / 50);
  const hover = ([bin, times]) =>
    `<b>Bin ${bin}</b>: ${times} of ${codes.length}<br>${sketch(trits[codes.indexOf(bin)])}<br>` +
    shapes[bin].replace(/(.{28,}?) /g, "$1<br>");
  const bars = (name, fill, isQuiet) => {
    const chosen = histogram.filter(([bin]) => quietBins.includes(bin) === isQuiet);
    return {
      type: "bar", name, width,
      x: chosen.map(([bin]) => bin),
      y: chosen.map(([, times]) => times),
      hovertext: chosen.map(hover),
      hoverinfo: "text",
      marker: { color: colour(fill) },
    };
  };
  const allQuiet = {
    type: "bar", name: "if all quiet", x: [quietBin], y: [codes.length || null], width: width * 2, hoverinfo: "skip",
    marker: { color: "rgba(0,0,0,0)", line: { color: colour("muted"), width: 1 } },
  };
  return draw(node, [allQuiet, bars("quiet", "accent", true), bars("unquiet", "bad", false)], {
    width: node.clientWidth,
    height: node.clientHeight,
    barmode: "overlay",
    hovermode: "x",
    dragmode: false,
    margin: { t: 4, r: 8, b: 18, l: 22 },
    showlegend: false,
    annotations: [codes.length
      ? { text: "outline: if all were quiet", x: quietBin + width, y: codes.length, xanchor: "left", yanchor: "top", showarrow: false }
      : { text: "It fills as the video plays.", x: quietBin, y: 0.5, showarrow: false }],
    xaxis: { visible: codes.length > 0, range: [-width, bins - 1 + width], tickvals: [0, quietBin, bins - 1], ticktext: ["0", `${quietBin}, quiet`, `${bins - 1}`], fixedrange: true },
    yaxis: { visible: codes.length > 0, range: [0, Math.max(1, codes.length) * 1.05], tickvals: [0, codes.length], fixedrange: true },
  }, "trit histogram");
}
