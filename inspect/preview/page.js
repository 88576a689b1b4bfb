"use strict";
/* What all pages share: the embedded data and the theme. views.js and viewer.js add to it. */
const ftex = (() => {
  const readJson = (id) => JSON.parse(document.getElementById(id).textContent);
  const constants = readJson("page-constants");
  const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

  /** Makes an element. Strings among the children become text, never markup. */
  function element(tag, attributes = {}, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  }

  /** The character or name of a key, or null if the press belongs to the browser. */
  function plainKey(event) {
    return event.ctrlKey || event.metaKey || event.altKey ? null : event.key;
  }

  // The theme follows the system's until toggled. The window gets a "theme" event when it changes.

  const prefersDark = matchMedia("(prefers-color-scheme: dark)"),
    root = document.documentElement;

  function setTheme(dark) {
    root.dataset.theme = dark ? "dark" : "light";
    dispatchEvent(new Event("theme"));
  }

  const toggleTheme = () => setTheme(root.dataset.theme !== "dark");
  prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
  setTheme(prefersDark.matches);

  return { data: readJson("page-data"), constants, ARROWS, clamp, element, plainKey, toggleTheme };
})();
