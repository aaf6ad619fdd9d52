// Under the timeline, a lane for each labeller.

import { $$, element, icon } from "../common/dom.js";
import { followView } from "./along_view.js";

export function showLanes(container, { player, view, marks }) {
  const place = followView(container, view);
  const { table } = player;

  function flag(mark) {
    const name = mark.label || "onset";
    return element("button", {
      "data-start-s": table.timesS[mark.frame],
      "data-end-s": table.endS(mark.end_frame ?? mark.frame),
      "data-mark": mark.id,
      "aria-label": `${name} at frame ${mark.frame}, by ${mark.author}`,
      title: `Frame ${mark.frame}. Double-click to take it.`,
      onclick: (event) => {
        event.stopPropagation();
        marks.select(mark);
        player.show(mark.frame);
      },
      ondblclick: () => marks.take(mark),
    }, element("span", {}, marks.twinOf(mark) && icon("check"), name));
  }

  function lane({ name }, number) {
    const onclick = ({ currentTarget, clientX }) => {
      const { left, width } = currentTarget.getBoundingClientRect();
      player.seek(player.frameAt(view.startS + ((clientX - left) / width) * view.spanS));
    };
    return element("div", { class: "lane", style: `--colour: ${colourOf(number)}` },
      element("span", { class: "clip", title: name }, name),
      element("div", { onclick }, ...marks.by(name).map(flag), element("i", { class: "playhead" })));
  }

  function showPosition() {
    for (const playhead of $$(".playhead", container)) playhead.dataset.startS = table.timesS[player.position];
    place();
  }

  function draw() {
    container.replaceChildren(...marks.labellers.map(lane));
    showPosition();
  }

  for (const name of ["frame", "seek"]) player.addEventListener(name, showPosition);
  marks.addEventListener("change", draw);
  draw();
}

export const colourOf = (labellerNumber) => `var(--series-${2 + (labellerNumber % 4)})`;
