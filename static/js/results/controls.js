// The sliders and fields for one detector's settings.

import { element } from "../common/dom.js";

const DIRECTIONS = { both: "Any change", "break-up": "Break-up only", formation: "Formation only" };

export function choice(label, options, current, onChoose) {
  const items = Object.entries(options).map(([value, text]) =>
    element("option", { value, selected: value === current }, text));
  const select = element("select", { onchange: ({ target }) => { onChoose(target.value); target.blur(); } }, ...items);
  return element("label", { class: "setting" }, element("span", {}, label), select);
}

export function switcher(label, options, current, onChoose) {
  return element("div", { class: "segmented", role: "group", "aria-label": label },
    ...Object.entries(options).map(([value, text]) =>
      element("button", { "aria-pressed": String(value === current), onclick: () => onChoose(value) }, text)));
}

function slider({ name, caption, slider: [min, max], step }, value, onChange) {
  const shown = element("span", { class: "value" }, value);
  const input = element("input", {
    type: "range", name, min: Math.min(min, value), max: Math.max(max, value), step, value, "aria-label": caption,
    oninput() {
      shown.textContent = input.value;
      onChange(name, input.value);
    },
    // Gives the arrow keys back to the player.
    onpointerup: () => input.blur(),
  });
  return element("div", { class: "setting" }, element("span", {}, caption), input, shown);
}

/** `current()` gives the detector's latest description; `onChange` takes a name and a value. */
export function settingControls(current, onChange) {
  const { parameters, settings } = current();
  const sliders = (isDetail) => parameters
    .filter(({ detail }) => detail === isDetail)
    .map((parameter) => slider(parameter, settings[parameter.name], onChange));
  const details = [...sliders(true), ...("quiet_bins" in settings ? quietControls(current, onChange) : [])];
  const title = "quiet_bins" in settings ? "Fewer false alarms" : "Details";
  return [...sliders(false), element("details", {}, element("summary", { class: "small muted" }, title), ...details)];
}

function quietControls(current, onChange) {
  const { settings } = current();
  const bins = element("input", {
    name: "quiet_bins",
    value: settings.quiet_bins.join(", "),
    placeholder: "None",
    onchange: () => onChange("quiet_bins", bins.value),
  });
  const useSmall = () => {
    bins.value = current().small_variation_bins.join(", ");
    onChange("quiet_bins", bins.value);
  };
  return [
    choice("Alarm on", DIRECTIONS, settings.direction, (value) => onChange("direction", value)),
    element("label", { class: "setting" }, element("span", {}, "Also quiet: bins"), bins),
    element("button", { class: "small", onclick: useSmall }, "Count small variations as quiet"),
  ];
}
