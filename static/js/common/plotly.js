// Loading Plotly on demand, and drawing with the page's own colours.

let loading;

export function loadPlotly() {
  loading ??= window.Plotly ? Promise.resolve(window.Plotly) : new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = document.documentElement.dataset.plotly;
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => reject(new Error("The charts could not be loaded."));
    document.head.append(script);
  });
  return loading;
}

/** Plotly reads some HTML tags and %{...} in text, so users' text must pass through here. */
export const plotlyText = (text) => text.replace(/[&<>%$]/g, (sign) => `&#${sign.charCodeAt(0)};`);

export const colour = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

export function onThemeChange(redraw) {
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
}

function template() {
  const axis = {
    gridcolor: colour("line"),
    linecolor: colour("line-strong"),
    zeroline: false,
    title: { font: { size: 11 } },
  };
  return {
    layout: {
      font: { family: getComputedStyle(document.body).fontFamily, size: 11, color: colour("muted") },
      paper_bgcolor: colour("surface"),
      plot_bgcolor: colour("surface"),
      colorway: [1, 2, 3, 4, 5].map((number) => colour(`series-${number}`)),
      hoverlabel: {
        bgcolor: colour("surface"),
        bordercolor: colour("line-strong"),
        font: { color: colour("text") },
      },
      modebar: { bgcolor: colour("surface"), color: colour("muted"), activecolor: colour("text") },
      margin: { t: 24, r: 12, b: 40, l: 48 },
      xaxis: axis,
      yaxis: axis,
    },
  };
}

/** Draws or updates a chart. Its toolbar saves it as PNG or SVG, under `name`. */
export async function draw(node, traces, layout, name) {
  const Plotly = await loadPlotly();
  const saveAs = (format, icon) => ({
    name: `Save as ${format.toUpperCase()}`,
    icon,
    click: (chart) => Plotly.downloadImage(chart, { format, filename: name, scale: 2 }),
  });
  return Plotly.react(node, traces, { template: template(), ...layout }, {
    responsive: true,
    displaylogo: false,
    showTips: false,
    modeBarButtons: [[saveAs("png", Plotly.Icons.camera), saveAs("svg", Plotly.Icons.disk)]],
  });
}
