// A part of the page that is fetched again every second while something in it has data-busy.

import { $ } from "../common/dom.js";
import { getText } from "../common/http.js";

const PAUSE_MS = 1000;

export function liveRegion(node, url, onUpdate = () => {}) {
  let timer;
  let latest = 0;

  function carryOn() {
    clearTimeout(timer);
    if ($("[data-busy]", node)) timer = setTimeout(refresh, PAUSE_MS);
  }

  async function refresh() {
    const turn = ++latest;
    const html = await getText(url()).catch(() => null);
    if (turn !== latest) return;
    if (html !== null) {
      // Morphing keeps ticks, focus and a click that is under way.
      const isThePersons = (name, field) =>
        name === "checked" || (name === "value" && field.type === "number");
      Idiomorph.morph(node, html, {
        morphStyle: "innerHTML",
        callbacks: { beforeAttributeUpdated: (name, field) => !isThePersons(name, field) },
      });
      onUpdate();
    }
    carryOn();
  }

  carryOn();
  return refresh;
}
