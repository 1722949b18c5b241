// The namespace of the clientside callbacks, and what the other scripts share. It loads first.
const som = ((window.dash_clientside ??= {}).som = {});

som.set = (id, props) => window.dash_clientside.set_props(id, props);
som.notify = (notice) => som.set("notice", { data: { ...notice, at: Date.now() } });
// As dcc.Link does it: dcc.Location would ignore an address that it has been given before.
som.go = (href) => {
  history.pushState(null, "", href);
  dispatchEvent(new PopStateEvent("popstate"));
};
// Links are relative, so that they work under a path prefix. The Data page's name is "".
som.page = (path = location.pathname) => path.split("/").at(-1);
som.navigate = ({ href }) => som.go(href);

// Resolves to the server's JSON; rejects with its sentence.
som.ask = async (url, options) => {
  const response = await fetch(url, options);
  const body = await response.json();
  if (!response.ok) throw Object.assign(new Error(body.error), { refused: true, status: response.status });
  return body;
};
som.complain = (error) =>
  som.notify({ text: error.refused ? error.message : "The server does not answer.", error: true });

// Dash reports a callback that does not get through only to the console.
{
  const plainFetch = window.fetch;
  window.fetch = (url, options) => {
    const answer = plainFetch(url, options);
    const check = async (response) => response.ok || som.notify({ text: (await response.clone().json()).error, error: true });
    if (String(url).includes("_dash-update-component")) answer.then(check).catch(som.complain);
    return answer;
  };
}

// A button with `data-action` needs no callback: its entry here gets the button's data attributes.
som.actions = {
  dismiss: () => som.set("notice", { data: null }),
  signOut: () => som.ask("api/sign-out", { method: "POST" }).then(() => location.reload(), som.complain),
  copy: ({ box }) => {
    document.getElementById(box).select();
    // The newer clipboard API is missing over plain HTTP.
    if (document.execCommand("copy")) som.notify({ text: "The link is copied." });
  },
};
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action]");
  if (button) som.actions[button.dataset.action](button.dataset);
});

som.showNotice = (notice) => {
  clearTimeout(som.noticeTimer);
  if (notice && !notice.error) som.noticeTimer = setTimeout(som.actions.dismiss, 8000);
  return [!notice, notice?.error ? "error" : "", notice?.text ?? "", notice?.link ?? "", notice?.href ?? "./", !notice?.retry];
};
