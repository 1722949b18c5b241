// Feed the row table from the server, a page at a time, and keep its download link on the same rows.
{
  const LISTING = ["run", "nodes", "ranking", "budget", "only", "scope"];

  const arrangement = (api, { sortModel, filterModel }) => {
    const nameOf = (field) => api.getColumnDef(field).context.column;
    const filters = Object.entries(filterModel).map(([field, filter]) => ({
      column: nameOf(field),
      test: filter.type,
      value: filter.filter,
      upper: filter.filterTo,
    }));
    const sort = sortModel[0] && { sort: nameOf(sortModel[0].colId), descending: sortModel[0].sort === "desc" };
    return sort || filters.length ? JSON.stringify({ ...sort, filters }) : "";
  };

  const linkDownload = (query) => document.getElementById("row-download")?.setAttribute("href", `api/rows.csv?${query}`);

  let grid;
  let wanted; // the latest options, which may change while the grid starts

  som.listRows = (extra, view) => {
    wanted = view && extra && { ...Object.fromEntries(LISTING.map((name) => [name, view[name]])), ...extra };
    if (wanted) window.dash_ag_grid.getApiAsync("row-table").then((api) => feed((grid = api), wanted), () => {});
  };

  const feed = (api, listed) => {
    if (!listed || api.isDestroyed()) return;
    const key = som.query(listed);
    const source = api.getGridOption("datasource"); // until it has one of its own, the grid is not ready
    if (!source || source.key === key) return;
    const getRows = async (request) => {
      const query = som.query({ ...listed, arrangement: arrangement(api, request) });
      linkDownload(query);
      try {
        const page = await som.ask(`api/rows?${query}&start=${request.startRow}`);
        if (!api.isDestroyed()) request.successCallback(page.rows, page.count);
      } catch (error) {
        request.failCallback();
        som.complain(error);
      }
    };
    api.setGridOption("datasource", { key, getRows });
    if (listed.list === "cases") api.setGridOption("onCellFocused", openCase);
  };

  const openCase = ({ api, rowIndex }) => {
    const row = api.getDisplayedRowAtIndex(rowIndex)?.data?.row;
    if (row !== undefined) som.actions.option({ name: "case", value: String(row) });
  };

  som.refreshRows = () => {
    if (wanted?.list === "cases" && grid && !grid.isDestroyed()) grid.refreshInfiniteCache();
  };
}
