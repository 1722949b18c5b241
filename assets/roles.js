// Mend the markup of Dash's own controls for keyboards and screen readers. Dash has no properties for this.
{
  const put = (element, name, value) => {
    if (element.getAttribute(name) === value) return;
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  };
  const each = (selector, change) => document.querySelectorAll(selector).forEach(change);
  const groupName = (element) => element.closest("[role=group]")?.getAttribute("aria-label") ?? null;

  const mend = () => {
    // Radio buttons come wrapped as the options of a list box.
    each(".switch", (row) => put(row, "role", "radiogroup"));
    each(".switch label", (label) => ["role", "aria-selected"].forEach((name) => put(label, name, null)));
    // A dropdown takes the focus through a hidden box, which controls.css removes.
    each(".dash-dropdown:enabled", (button) => put(button, "tabindex", "0"));
    each("[role=slider]", (thumb) => put(thumb, "aria-label", groupName(thumb)));
  };
  new MutationObserver(mend).observe(document.body, { childList: true, subtree: true, attributeFilter: ["aria-selected"] });
}
