// Click, shift-click and lasso all change the one selection. Its text form is that of views/selection.py.
{
  let adding = false;
  for (const name of ["pointerdown", "pointerup"]) {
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

  som.selectNodes = (click, lasso, current) => {
    const [graph, prop] = window.dash_clientside.callback_context.triggered[0].prop_id.split(".");
    const event = prop === "clickData" ? click : lasso;
    if (!event || (prop === "selectedData" && !event.lassoPoints && !event.range)) return;
    som.set(graph, { [prop]: null }); // so that the same gesture counts again
    const picked = event.points.map(nodeOf).filter((node) => node !== undefined);
    if (typeof picked[0] === "string") {
      // A component plane, which names its column.
      som.actions.option({ name: "layer", value: `column:${picked[0]}` });
      return som.actions.option({ name: "view", value: "map" });
    }
    const nodes = new Set(adding ? parse(current) : []);
    for (const node of picked) {
      if (prop === "clickData" && nodes.has(node)) nodes.delete(node);
      else nodes.add(node);
    }
    som.set("selection", { data: write(nodes) });
    if (graph === "outlier-graph") som.actions.option({ name: "scope", value: nodes.size ? "selected" : "top" });
  };

  som.actions.select = ({ nodes }) => som.set("selection", { data: nodes });
}
