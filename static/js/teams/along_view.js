// Keeps elements in line with the timeline as it zooms and pans.

import { $$ } from "../common/dom.js";

/** Places all in `container` that have data-start-s (and data-end-s). Returns "place them now". */
export function followView(container, view) {
  const percent = (lengthS) => `${(100 * lengthS) / view.spanS}%`;
  const place = () => {
    for (const { style, dataset } of $$("[data-start-s]", container)) {
      style.left = percent(dataset.startS - view.startS);
      if (dataset.endS) style.width = percent(dataset.endS - dataset.startS);
    }
  };
  view.addEventListener("change", place);
  return place;
}
