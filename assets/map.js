// Ask for the map that the options describe, draw the selection over it, and save it as a picture.
{
  const plotOf = (id) => document.querySelector(`#${id} .js-plotly-plot`);
  const SCROLL_BAR = 16;
  let drawn = 0;
  let shown;

  // Plotly widens the axes to fit each new size and never narrows them again, so a resized map is drawn afresh.
  let resizing;
  const sizes = new WeakMap();
  const observer = new ResizeObserver(([{ target, contentRect }]) => {
    const known = sizes.has(target);
    sizes.set(target, contentRect);
    clearTimeout(resizing);
    if (known && target.isConnected) resizing = setTimeout(() => som.set("resized", { data: Date.now() }), 150);
  });

  // Only what a view depends on goes into its request, so that nothing else redraws it.
  som.requestMap = (options, _relayout, _resized, last) => {
    const { no_update } = window.dash_clientside;
    if (!options) return [no_update, no_update];
    const { nodes, ...request } = options;
    const frame = document.getElementById("map-graph-frame");
    if (options.view === "3d" || options.view === "planes") request.nodes = nodes;
    if (options.view === "planes") request.viewport = { width: frame.offsetWidth - SCROLL_BAR };
    if (options.view === "names") {
      const layout = plotOf("map-graph")?.layout;
      const zoom = layout?.uirevision === "names" && _relayout && { x: [...layout.xaxis.range], y: [...layout.yaxis.range] };
      const zoomed = zoom && Object.keys(_relayout).some((key) => key.includes("range"));
      request.viewport = { width: frame.clientWidth, height: frame.clientHeight, ...(zoomed ? zoom : {}) };
    }
    return [JSON.stringify(request) === JSON.stringify(last) ? no_update : request, options.view];
  };

  som.drawMap = (base, outline) => {
    const { callback_context, no_update, PreventUpdate } = window.dash_clientside;
    if (!base) throw PreventUpdate;
    const frame = document.querySelector(".map-frame");
    if (frame && !sizes.has(frame)) observer.observe(frame);
    // For a new outline alone, Plotly gets the objects that it already has, and redraws only the shapes.
    const onlyOutline = shown?.base === base && callback_context.triggered.every(({ prop_id }) => prop_id === "outline.data");
    if (!onlyOutline) shown = { base, figure: structuredClone(base) };
    const layout = { ...shown.figure.layout, selections: [], selectionrevision: ++drawn };
    if (outline && base.layout.dragmode === "lasso") layout.shapes = [...layout.shapes.slice(0, -outline.length), ...outline];
    return [{ data: shown.figure.data, layout }, onlyOutline ? no_update : { height: layout.height ?? "100%" }];
  };

  // On screen a map has blank space above and below it. A picture leaves that out, at the same scale.
  const cropped = (plot) => {
    const { yaxis } = plot._fullLayout;
    if (!yaxis?.scaleanchor) return { height: plot.clientHeight };
    const [bottom, top] = shown.base.layout.yaxis.range;
    const range = [Math.min(bottom, yaxis.range[0]), Math.max(top, yaxis.range[1])];
    const blank = yaxis._length - (yaxis.l2p(range[0]) - yaxis.l2p(range[1]));
    return { height: Math.round(plot.clientHeight - blank), yaxis: { ...plot.layout.yaxis, range } };
  };

  som.actions.save = ({ graph, format }) => {
    const plot = plotOf(graph);
    if (!plot?._fullLayout) return;
    const layout = { ...plot.layout, ...cropped(plot), width: plot.clientWidth, paper_bgcolor: "#fff" };
    const filename = document.getElementById("whereabouts").textContent.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 100);
    const sharpness = layout.scene ? 2 : 4; // WebGL is slow at large sizes
    const size = { width: layout.width, height: layout.height, scale: format === "png" ? sharpness : 1 };
    window.Plotly.downloadImage({ data: plot.data, layout }, { format, filename, ...size });
  };
}
