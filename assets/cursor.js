// The keyboard on a map: arrows move a cursor over the nodes, Enter is a click there, and Escape clears.
{
  const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
  const cursors = new WeakMap(); // a map's frame -> its node
  const within = (value, count) => Math.min(Math.max(value, 0), count - 1);

  // The frame's plot and grid, if it shows a flat map. The first trace has one point a node, row by row.
  const mapIn = (frame) => {
    const plot = frame.matches?.(".map-frame[tabindex]") && frame.querySelector(".js-plotly-plot");
    if (!plot?.layout?.yaxis?.scaleanchor) return;
    const nodes = plot.data[0];
    const cols = nodes.y.lastIndexOf(nodes.y[0]) + 1;
    return { plot, nodes, cols, rows: nodes.y.length / cols };
  };

  const show = (frame, { plot, nodes }, node) => {
    cursors.set(frame, node);
    const { xaxis, yaxis } = plot._fullLayout;
    const [x, y, size] = [xaxis.l2p(nodes.x[node]), yaxis.l2p(nodes.y[node]), xaxis.l2p(1) - xaxis.l2p(0)];
    const place = { x: xaxis._offset + x, y: yaxis._offset + y, size };
    for (const [name, pixels] of Object.entries(place)) frame.style.setProperty(`--cursor-${name}`, `${pixels}px`);
    window.Plotly.Fx.hover(plot, [{ curveNumber: 0, pointNumber: node }]);
    const words = nodes.text[node].replaceAll("<br>", ". ");
    document.getElementById("spoken").textContent = new DOMParser().parseFromString(words, "text/html").body.textContent;
  };

  document.addEventListener("keydown", (event) => {
    const { target: frame, key } = event;
    const map = !event.altKey && mapIn(frame);
    if (!map) return;
    if (key in STEPS || key === " ") event.preventDefault();
    const node = within(cursors.get(frame) ?? 0, map.nodes.y.length);
    const graph = frame.id.replace(/-frame$/, "");
    if (key in STEPS) {
      const [down, across] = STEPS[key];
      const row = within(Math.floor(node / map.cols) + down, map.rows);
      show(frame, map, row * map.cols + within((node % map.cols) + across, map.cols));
    } else if (key === "Enter" || key === " ") {
      som.set(graph, { clickData: { points: [{ curveNumber: 0, pointNumber: node }] } });
    } else if (key === "Escape") {
      som.set(graph, { selectedData: { points: [], range: {} } });
    }
  });

  document.addEventListener("focusin", ({ target: frame }) => {
    const map = mapIn(frame);
    if (map && frame.matches(":focus-visible")) show(frame, map, within(cursors.get(frame) ?? 0, map.nodes.y.length));
  });
  document.addEventListener("focusout", ({ target: frame }) => {
    const map = mapIn(frame);
    if (map) window.Plotly.Fx.unhover(map.plot);
  });
}
