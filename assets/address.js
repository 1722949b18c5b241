// The address carries the ids, the selection and the view options, so that reload and Back work.
{
  const lastOptions = {}; // of each page and run, for the links in the top bar

  som.query = (values) => new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();

  som.gatherView = (place, nodes) => {
    const controls = window.dash_clientside.callback_context.inputs_list[2];
    const options = Object.fromEntries(controls.map((control) => [control.id.option, control.value]));
    const shared = { ...place.ids, nodes };
    const view = { ...shared, ...options };
    lastOptions[location.pathname + place.ids.run] = options;

    const failed = new URLSearchParams(location.search).get("failed");
    if (place.title) history.replaceState(null, "", `${location.pathname}?${som.query({ ...view, failed })}`);
    for (const link of document.querySelectorAll(".top-bar nav a")) {
      const id = JSON.parse(link.id);
      const query = som.query({ ...shared, ...lastOptions[id.nav + place.ids.run] });
      som.set(id, { href: id.nav + (query && `?${query}`), className: id.nav === location.pathname ? "current" : "" });
    }
    som.set("whereabouts", { children: place.title, title: place.title });
    return view;
  };

  som.actions.option = ({ name, value }) => som.set({ option: name }, { value });

  // For a bar chart whose `customdata` is the value that a click gives to a control.
  som.clickedValue = (click) => click.points[0].customdata;
}
