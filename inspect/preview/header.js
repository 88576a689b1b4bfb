/* The end of every page's header: the theme, and the list of keys. */
{
  const { address, element, toned, tableRow } = ftex;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;

  /** The theme follows the system's until it is toggled. The window gets a "theme" event. */
  function applyTheme() {
    const theme = address.settings.theme ?? (prefersDark.matches ? "dark" : "light");
    if (theme === root.dataset.theme) return;
    root.dataset.theme = theme;
    dispatchEvent(new Event("theme"));
  }

  function toggleTheme() {
    address.update({ theme: root.dataset.theme === "dark" ? "light" : "dark" });
    applyTheme();
  }

  prefersDark.addEventListener("change", applyTheme);
  address.onChange(applyTheme);
  applyTheme();

  /** Adds the theme's button, and one that lists [keys, meaning] rows. */
  function addHelp(rows) {
    const row = ([keys, meaning]) =>
      tableRow([keys.split(" ").map((key) => element("kbd", {}, key)), meaning]);
    const table = element("table", {}, [...rows, ["T", "light or dark"]].map(row));
    const help = element("div", { id: "help", popover: "" }, element("h2", {}, "Keys"), table);
    const buttons = [
      element("button", { id: "help-button", popovertarget: "help", title: "Keys (?)" }, "Keys"),
      element("button", { id: "theme", title: "Light or dark (T)", click: toggleTheme }, "Theme"),
    ];
    document.querySelector("header").append(toned("push segments", buttons));
    document.body.append(help);
    ftex.onKeys((key) => ({ t: toggleTheme, "?": () => help.togglePopover() })[key]);
  }

  ftex.addHelp = addHelp;
}
