// Ties keys and [data-action] buttons to actions, and lists the keys.

import { $, element, isTyping } from "../common/dom.js";

// Action, what it does, and its keys. Only those under REPEATING act again while held.
const REPEATING = [
  ["stepBack", "One frame back", "ArrowLeft", ","],
  ["stepForward", "One frame on", "ArrowRight", "."],
  ["skipBack", "One second back", "Shift+ArrowLeft"],
  ["skipForward", "One second on", "Shift+ArrowRight"],
  ["previousEvent", "Previous event", "["],
  ["nextEvent", "Next event", "]"],
  ["zoomIn", "Zoom the timeline in", "ArrowUp"],
  ["zoomOut", "Zoom the timeline out", "ArrowDown"],
];
const GROUPS = {
  Watch: [
    ["play", "Play or pause", " "],
    ...REPEATING,
    ["zoomAll", "Show the whole recording", "0"],
    ["enlarge", "Large picture, without charts", "F"],
    ["slower", "Slower, down to 0.25×", "-"],
    ["faster", "Faster, up to 8×", "+", "="],
    ["first", "First frame", "Home"],
    ["last", "Last frame", "End"],
  ],
  Mark: [
    ["mark", "Mark an onset on this frame", "M"],
    ["markWithClass", "Mark it with a class", ..."123456789"],
    ["setEnd", "End the event on this frame", "E"],
    ["move", "Move the chosen mark here", "G"],
    ["note", "Write a note on it", "N"],
    ["remove", "Delete it", "Delete", "Backspace"],
    ["undo", "Undo", "Ctrl+Z"],
    ["redo", "Redo", "Ctrl+Shift+Z", "Ctrl+Y"],
  ],
  "Go on": [
    ["reviewedNext", "Reviewed, next video", "R"],
    ["previousVideo", "Previous video", "PageUp"],
    ["nextVideo", "Next video", "PageDown"],
    ["help", "This list", "?"],
  ],
};
const CAPS = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };
// A focused slider or checkbox keeps the keys without which it could not be used.
const KEPT_BY_FIELD = { range: ["ArrowUp", "ArrowDown", "Home", "End"], checkbox: [" "] };

const ACTION_OF_KEY = new Map(
  Object.values(GROUPS).flat().flatMap(([action, , ...keys]) => keys.map((key) => [key, action])),
);

/** Such as "Ctrl+Shift+Z", or null where the press belongs to a field or to the browser. */
export function keyOf(event) {
  if (event.defaultPrevented || isTyping(event) || KEPT_BY_FIELD[event.target.type]?.includes(event.key)) {
    return null;
  }
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  // Many layouts reach [ and ] only through AltGr or Option.
  if (event.altKey) return "[]".includes(key) ? key : null;
  if (event.ctrlKey || event.metaKey) return `Ctrl+${event.shiftKey ? "Shift+" : ""}${key}`;
  return event.shiftKey && key.startsWith("Arrow") ? `Shift+${key}` : key;
}

export const pressesControl = ({ key, target }) => key === "Enter" && target.matches("a, button, summary");

export function bindActions(actions) {
  // After a click by mouse the keys belong to the player again: Enter must not repeat the click.
  document.addEventListener("click", ({ target, detail }) => {
    if (detail > 0 && !target.closest("dialog")) target.closest("button, summary")?.blur();
  });
  document.addEventListener("keydown", (event) => {
    const name = ACTION_OF_KEY.get(keyOf(event));
    if (!actions[name]) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.some(([each]) => each === name)) actions[name](event.key);
  });
  document.addEventListener("click", ({ target }) => {
    const { action, value } = target.closest("[data-action]")?.dataset ?? {};
    actions[action]?.(value);
  });
  $("#keys .groups").append(...Object.entries(GROUPS).flatMap(([title, rows]) => {
    const usable = rows.filter(([action]) => actions[action]);
    return usable.length ? element("section", {}, element("h3", {}, title), ...usable.map(helpRow)) : [];
  }));
}

function helpRow([action, what, ...keys]) {
  const cap = (key) => element("kbd", {}, key.replace(/ |Arrow\w+/, (name) => CAPS[name]));
  const caps = action === "markWithClass" ? [cap("1"), "to", cap("9")] : keys.map(cap);
  return element("p", { class: "row" }, element("span", { class: "grow" }, what), ...caps);
}
