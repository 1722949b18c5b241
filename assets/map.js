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
    // Each value that is set costs Dash a walk over the whole page.
    return [JSON.stringify(request) === JSON.stringify(last) ? no_update : request, options.view === last?.view ? no_update : options.view];
  };

  // For a new outline, Plotly would parse and draw every tile again. So its two shapes are changed in place.
  const placeOutline = (plot) => {
    const { xaxis, yaxis, shapes } = plot._fullLayout;
    const { base, outline } = shown;
    if (!outline || base.layout.dragmode !== "lasso" || shapes.length !== base.layout.shapes.length) return;
    const pixel = (axis, value) => axis._offset + axis.l2p(Number(value));
    outline.forEach(({ path }, place) => {
      const index = shapes.length - outline.length + place;
      const inPixels = path.replace(/([^MLZ,]+),([^MLZ,]+)/g, (_, x, y) => `${pixel(xaxis, x)},${pixel(yaxis, y)}`);
      plot.layout.shapes[index].path = shapes[index].path = path;
      plot.querySelector(`.shapelayer path[data-index="${index}"]`)?.setAttribute("d", inPixels);
    });
  };
  const followed = new WeakSet();

  som.drawMap = (base, outline) => {
    const { callback_context, no_update, PreventUpdate } = window.dash_clientside;
    if (!base) throw PreventUpdate;
    const frame = document.querySelector(".map-frame");
    if (frame && !sizes.has(frame)) observer.observe(frame);
    const onlyOutline = shown?.base === base && callback_context.triggered.every(({ prop_id }) => prop_id === "outline.data");
    const plot = frame?.querySelector(".js-plotly-plot");
    // Only Plotly can take away a lasso.
    if (onlyOutline && plot?._fullLayout?.selections?.length === 0) {
      shown.outline = outline;
      // Dash draws its own copy of the figure again after a zoom.
      if (!followed.has(plot)) plot.on("plotly_afterplot", () => placeOutline(plot));
      followed.add(plot);
      placeOutline(plot);
      throw PreventUpdate;
    }
    const sameHeight = frame?.classList.contains("drawn") && shown?.base.layout.height === base.layout.height;
    frame?.classList.add("drawn");
    shown = { base, outline, figure: onlyOutline ? shown.figure : structuredClone(base) };
    const layout = { ...shown.figure.layout, selections: [], selectionrevision: ++drawn };
    if (outline && base.layout.dragmode === "lasso") layout.shapes = [...layout.shapes.slice(0, -outline.length), ...outline];
    return [{ data: shown.figure.data, layout }, sameHeight ? no_update : { height: layout.height ?? "100%" }];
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
