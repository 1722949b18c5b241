// Click, shift-click and lasso all change the one selection. Its text form is that of views/selection.py.
{
  let adding = false;
  for (const name of ["pointerdown", "pointerup", "keydown"]) {
    document.addEventListener(name, (event) => (adding = event.shiftKey || event.ctrlKey || event.metaKey), true);
  }

  const parse = (text) =>
    (text ? text.split(".") : []).flatMap((part) => {
      const [first, last = first] = part.split("-").map(Number);
      return Array.from({ length: last - first + 1 }, (_, step) => first + step);
    });

  const write = (nodes) => {
    const runs = [];
    for (const node of [...nodes].sort((a, b) => a - b)) {
      if (runs.at(-1)?.[1] === node - 1) runs.at(-1)[1] = node;
      else runs.push([node, node]);
    }
    return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(".");
  };

  const nodeOf = (point) => point.customdata ?? (point.curveNumber === 0 ? point.pointNumber : undefined);

  // The graph that was clicked or lassoed, and the nodes that this picked; or nothing.
  const gesture = (click, lasso) => {
    const [graph, prop] = window.dash_clientside.callback_context.triggered[0].prop_id.split(".");
    const event = prop === "clickData" ? click : lasso;
    if (!event || (prop === "selectedData" && !event.lassoPoints && !event.range)) return;
    som.set(graph, { [prop]: null }); // so that the same gesture counts again
    return { graph, toggles: prop === "clickData", picked: event.points.map(nodeOf).filter((node) => node !== undefined) };
  };

  const changed = (current, { picked, toggles }) => {
    const nodes = new Set(adding ? parse(current) : []);
    for (const node of picked) {
      if (toggles && nodes.has(node)) nodes.delete(node);
      else nodes.add(node);
    }
    return write(nodes);
  };

  som.selectNodes = (click, lasso, current) => {
    const made = gesture(click, lasso);
    if (!made) return;
    if (typeof made.picked[0] === "string") {
      // A component plane, which names its column.
      som.actions.option({ name: "layer", value: `column:${made.picked[0]}` });
      return som.actions.option({ name: "view", value: "map" });
    }
    const nodes = changed(current, made);
    som.actions.select({ nodes });
    if (made.graph === "outlier-graph") som.actions.option({ name: "scope", value: nodes ? "selected" : "top" });
  };

  som.selectForComparing = (click, lasso, current, other) => {
    const made = gesture(click, lasso);
    if (!made) return;
    const side = made.graph.split("-")[0];
    som.set("compare-selection", { data: { side, other, nodes: changed(side === current.side ? current.nodes : "", made) } });
  };

  som.actions.select = ({ nodes }) => som.set("selection", { data: nodes });
}
