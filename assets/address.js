// The address carries the ids, the selection and the view options, so that reload and Back work.
{
  const lastOptions = {}; // of each page and run, for the links in the top bar
  const OWN_PAGES = ["", "train", "runs"]; // these lead from a shared run back to one's own workspace

  som.query = (values) => new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();

  som.gatherView = (place, nodes) => {
    const controls = window.dash_clientside.callback_context.inputs_list[2];
    const options = Object.fromEntries(controls.map((control) => [control.id.option, control.value]));
    const shared = { ...place.ids, nodes };
    const view = { ...shared, ...options };
    lastOptions[location.pathname + place.ids.run] = options;

    const { failed, model } = Object.fromEntries(new URLSearchParams(location.search));
    if (place.title) history.replaceState(null, "", `${location.pathname}?${som.query({ ...view, failed, model })}`);
    // Set directly: each update through Dash would redraw the page, and this runs at every click on the map.
    for (const link of document.querySelectorAll(".top-bar nav a")) {
      const leaves = place.shared && OWN_PAGES.includes(som.page(link.pathname));
      link.search = leaves ? "" : som.query({ ...shared, ...lastOptions[link.pathname + place.ids.run] });
      const current = som.page(link.pathname) === (som.page() === "compare" ? "runs" : som.page());
      Object.assign(link, { className: current ? "current" : "", ariaCurrent: current ? "page" : null });
    }
    document.body.classList.toggle("selecting", Boolean(nodes));
    const title = place.shared ? `Read-only · ${place.title}` : place.title;
    Object.assign(document.getElementById("whereabouts"), { textContent: title, title });
    return view;
  };

  document.addEventListener("click", (event) => {
    const link = event.target.closest(".top-bar nav a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    som.go(link.pathname + link.search);
  });

  som.actions.option = ({ name, value }) => som.set({ option: name }, { value });

  // For a bar chart whose `customdata` is the value that a click gives to a control.
  som.clickedValue = (click) => click.points[0].customdata;
}
