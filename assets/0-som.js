// The namespace of the clientside callbacks, and what the other scripts share. It loads first.
const som = ((window.dash_clientside ??= {}).som = {});

som.set = (id, props) => window.dash_clientside.set_props(id, props);
som.notify = (notice) => som.set("notice", { data: { ...notice, at: Date.now() } });
// As dcc.Link does it: dcc.Location would ignore an address that it has been given before.
som.go = (href) => {
  history.pushState(null, "", href);
  dispatchEvent(new PopStateEvent("popstate"));
};
som.navigate = ({ href }) => som.go(href);

// Resolves to the server's JSON; rejects with its sentence.
som.ask = async (url, options) => {
  const response = await fetch(url, { headers: { "X-Som-Explorer": "1" }, ...options });
  const body = await response.json();
  if (!response.ok) throw Object.assign(new Error(body.error), { refused: true });
  return body;
};
som.complain = (error) =>
  som.notify({ text: error.refused ? error.message : "The server does not answer.", error: true });

// A button with `data-action` needs no callback: its entry here gets the button's data attributes.
som.actions = { dismiss: () => som.set("notice", { data: null }) };
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action]");
  if (button) som.actions[button.dataset.action](button.dataset);
});

som.showNotice = (notice) => {
  clearTimeout(som.noticeTimer);
  if (notice && !notice.error) som.noticeTimer = setTimeout(som.actions.dismiss, 8000);
  return [!notice, notice?.error ? "error" : "", notice?.text ?? "", notice?.link ?? "", notice?.href ?? "/"];
};
