// The sliders and fields for one detector's settings.

import { element } from "../common/dom.js";

const DIRECTIONS = { both: "Any change", "break-up": "Break-up only", formation: "Formation only" };

export function choice(label, options, current, onChoose) {
  const items = Object.entries(options).map(([value, text]) =>
    element("option", { value, selected: value === current }, text));
  const select = element("select", { onchange: ({ target }) => { onChoose(target.value); target.blur(); } }, ...items);
  return element("label", { class: "setting" }, element("span", {}, label), select);
}

/** Returns the buttons' `node`, and `show(value)`, which says which of them is pressed. */
export function switcher(label, options, onChoose) {
  const buttons = Object.entries(options).map(([value, text]) =>
    element("button", { value, onclick: () => onChoose(value) }, text));
  return {
    node: element("div", { class: "segmented", role: "group", "aria-label": label }, ...buttons),
    show(current) {
      for (const button of buttons) button.ariaPressed = button.value === current;
    },
  };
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
  const quiet = "quiet_bins" in settings ? quietControls(current, onChange) : null;
  const onSlide = (name, value) => {
    // Under another half-width, the same bin numbers stand for other shapes.
    if (name === "half_width") quiet.clearBins();
    onChange(name, value);
  };
  const sliders = (isDetail) => parameters
    .filter(({ detail }) => detail === isDetail)
    .map((parameter) => slider(parameter, settings[parameter.name], onSlide));
  const summary = element("summary", { class: "small muted" }, quiet ? "Fewer false alarms" : "Details");
  return [...sliders(false), element("details", { open: quiet?.isInUse }, summary, ...sliders(true), ...(quiet?.fields ?? []))];
}

function quietControls(current, onChange) {
  const { settings } = current();
  const bins = element("input", {
    name: "quiet_bins",
    value: settings.quiet_bins.join(", "),
    placeholder: "None",
    onchange: () => onChange("quiet_bins", bins.value),
  });
  const setBins = (numbers) => {
    bins.value = numbers.join(", ");
    onChange("quiet_bins", bins.value);
  };
  const fields = [
    choice("Alarm on", DIRECTIONS, settings.direction, (value) => onChange("direction", value)),
    element("label", { class: "setting" }, element("span", {}, "Also quiet: bins"), bins),
    element("button", { class: "small", onclick: () => setBins(current().small_variation_bins) }, "Count small variations as quiet"),
  ];
  const isInUse = settings.quiet_bins.length > 0 || settings.direction !== "both";
  return { fields, isInUse, clearBins: () => bins.value && setBins([]) };
}
