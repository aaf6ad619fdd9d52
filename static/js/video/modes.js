// The side panel's three modes. Counting and masking load only when they are first opened.

import { $$, toast } from "../common/dom.js";

const LOADERS = {
  marks: async () => ({ enter() {}, leave() {} }),
  counts: async (parts, start) => (await import("./counting.js")).setUpCounting(parts, start),
  mask: async (parts, start) => (await import("./masking.js")).setUpMasking(parts, start),
};

export function bindModes(parts, start) {
  const loaded = {};
  let current;

  async function open(name) {
    // Until the mode listens, a digit that is meant as a count would make a mark.
    const holdKey = (event) => event.stopPropagation();
    addEventListener("keydown", holdKey, true);
    try {
      const mode = await (loaded[name] ??= LOADERS[name](parts, start));
      current?.leave();
      for (const tab of $$("[data-mode]")) tab.ariaPressed = tab.dataset.mode === name;
      for (const panel of $$("[data-panel]")) panel.hidden = panel.dataset.panel !== name;
      (current = mode).enter();
    } catch (error) {
      delete loaded[name];
      toast(`That could not be opened. ${error.message}`);
    } finally {
      removeEventListener("keydown", holdKey, true);
    }
  }

  for (const tab of $$("[data-mode]")) tab.onclick = () => open(tab.dataset.mode);
}
