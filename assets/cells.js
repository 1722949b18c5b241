// The look of every table, and the controls in the cells of the table of columns.
{
  const functions = (window.dashAgGridFunctions ??= {});
  const cells = (window.dashAgGridComponentFunctions ??= {});
  const element = (...parts) => window.React.createElement(...parts);
  const labelled = (props) => ({ "aria-label": `${props.colDef.headerName} of ${props.data.name}` });

  functions.somGridTheme = (theme) =>
    theme.withParams({
      accentColor: "var(--accent)",
      backgroundColor: "var(--surface)",
      foregroundColor: "var(--ink)",
      borderColor: "var(--line)",
      headerBackgroundColor: "var(--page)",
      browserColorScheme: "inherit",
      fontFamily: "inherit",
      fontSize: 12.5,
      headerFontSize: 12.5,
      headerFontWeight: 600,
      headerHeight: 32,
      rowHeight: 28,
      cellHorizontalPadding: 8,
      iconSize: 13,
      spacing: 5,
      wrapperBorderRadius: 6,
    });

  functions.somTwoDecimals = ({ value }) => value?.toFixed?.(2) ?? value;

  // Enter steps into a cell's control, whose keys are then its own, and Escape steps out.
  functions.somCellKeys = ({ event }) => {
    if (event.key === "Escape") event.target.closest(".ag-cell")?.focus();
    if (event.target.matches("input, select")) return event.key !== "Tab";
    if (event.key === "Enter") event.target.querySelector("input, select")?.focus();
    return false;
  };

  // An edit shows at once. The server's answer then confirms it, or puts the old value back.
  const edit = (props, value) => {
    props.node.setData({ ...props.data, [props.colDef.field]: value });
    som.set("column-edit", { data: { place: props.data.place, setting: props.colDef.field, value, at: Date.now() } });
  };

  cells.Menu = (props) =>
    element(
      "select",
      { ...labelled(props), value: props.value, onChange: (event) => edit(props, event.target.value) },
      Object.entries(props.titles).map(([value, title]) => element("option", { key: value, value }, title)),
    );

  cells.Tick = (props) =>
    props.value === null
      ? null
      : element("input", {
          ...labelled(props),
          type: "checkbox",
          checked: props.value,
          onChange: (event) => edit(props, event.target.checked),
        });

  cells.Box = (props) =>
    props.value === null
      ? null
      : element("input", {
          ...labelled(props),
          key: props.value,
          className: "cell-box",
          defaultValue: props.value,
          onKeyDown: (event) => event.key === "Enter" && event.target.blur(),
          onBlur: (event) => event.target.value !== props.value && edit(props, event.target.value),
        });

  cells.Bars = ({ value }) => {
    const tallest = Math.max(...value);
    const bar = (count, key) => element("i", { key, style: { height: count && `max(1px, ${(100 * count) / tallest}%)` } });
    return element("span", { className: "bars" }, value.map(bar));
  };
}
