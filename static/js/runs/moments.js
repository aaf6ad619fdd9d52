// A chart's point opens the address in its `customdata`, where it has one.

export function onPointClick(node) {
  const addressOf = ({ points }) => points[0].customdata;
  const listeners = {
    plotly_hover: (hover) => node.classList.toggle("opens-moment", Boolean(addressOf(hover))),
    plotly_unhover: () => node.classList.remove("opens-moment"),
    plotly_click: (click) => addressOf(click) && location.assign(addressOf(click)),
  };
  for (const [event, listener] of Object.entries(listeners)) {
    // A chart that is drawn again keeps its earlier listeners.
    node.removeAllListeners(event);
    node.on(event, listener);
  }
}
