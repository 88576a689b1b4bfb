"use strict";
/* What all pages share: their data, elements, words and keys. The other scripts of this folder
 * add to it. */
/* exported ftex */
const ftex = (() => {
  const byId = (id) => document.getElementById(id);
  const readJson = (id) => JSON.parse(byId(id).textContent);
  const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

  // Elements

  /** Makes an element. Strings among the children become text, never markup, and false or null
   *  nothing. An attribute that is a function is a listener. */
  function element(tag, attributes = {}, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes))
      if (typeof value === "function") made.addEventListener(name, value);
      else made.setAttribute(name, value);
    return fill(made, ...children);
  }

  function fill(parent, ...children) {
    const made = document.createDocumentFragment();
    for (const child of children.flat(2)) if (child || child === 0) made.append(child);
    parent.replaceChildren(made);
    return parent;
  }

  const toned = (tone, ...children) => element("span", { class: tone }, ...children);
  const muted = (...children) => toned("muted", ...children);
  const badge = (text, tone = "muted") => toned(`badge ${tone}`, text);
  const fact = (label, ...value) => element("span", {}, muted(`${label} `), ...value);
  const swatch = (color) => element("span", { class: "swatch", style: `background: ${color}` });
  const tableRow = (cells, tag = "td") =>
    element(
      "tr",
      {},
      cells.map((cell) => element(tag, {}, cell)),
    );

  /** A path whose name stands out, and whose lines break between its parts where they can. */
  function pathLabel(path) {
    const parts = (text) => text.split(/(?<=[/_])/).flatMap((part) => [part, element("wbr")]);
    const nameAt = path.lastIndexOf("/") + 1;
    return [muted(parts(path.slice(0, nameAt))), toned("name", parts(path.slice(nameAt)))];
  }

  /** Buttons joined into one control, from {value: {label, key, caption}}. */
  function segments(prefix, options, onChoose) {
    const button = ([value, { label, key, caption = label }]) => {
      const title = key ? `${caption} (${key.toUpperCase()})` : caption;
      return element(
        "button",
        { id: `${prefix}-${value}`, value, title, click: () => onChoose(value) },
        label,
      );
    };
    return toned("segments", Object.entries(options).map(button));
  }

  /** Shows which of the buttons inside an element has this value. */
  function press(parent, value) {
    for (const button of parent.querySelectorAll("button"))
      button.setAttribute("aria-pressed", button.value === String(value));
  }

  // Words

  const grouped = (count) => count.toLocaleString("en");
  const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
  const percent = (share) =>
    share > 0 && share < 1e-4 ? "<0.01%" : `${(100 * share).toFixed(2)}%`;
  const isAmong = (key, object) => Object.hasOwn(object, key ?? "");
  const sizeOf = ({ width, height }) => `${width}×${height}`;
  const cssColor = (rgb) => "#" + rgb.toString(16).padStart(6, "0");
  const FACES = ["+x", "-x", "+y", "-y", "+z", "-z"];

  /** A first word that is a name, such as wall.ftex, keeps its case. */
  const sentence = (text) =>
    (/[.!?]$/.test(text) ? text : `${text}.`).replace(
      /^[a-z]+[ ,:]/,
      (word) => word[0].toUpperCase() + word.slice(1),
    );

  function byteSize(bytes) {
    const power = Math.floor(Math.log2(bytes) / 10);
    return power > 0
      ? `${(bytes / 1024 ** power).toFixed(1)} ${"KMGT"[power - 1]}iB`
      : `${bytes} B`;
  }

  // Keys

  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

  /** A key's name, or its character in lower case; null if the press belongs to the browser. Many
   *  keyboards type symbols with AltGr, which arrives as Ctrl and Alt, or with a Mac's Option. */
  function plainKey({ key, ctrlKey, altKey, metaKey }) {
    const isSymbol = /^[^\p{L}\p{N}]$/u.test(key);
    if (metaKey || (altKey ? !isSymbol : ctrlKey)) return null;
    return key.length === 1 ? key.toLowerCase() : key;
  }

  /** Acts on keys wherever the focus is, unless a control there uses them. `actionOf` gives a
   *  key's function, if it has one. */
  function onKeys(actionOf) {
    addEventListener("keydown", (event) => {
      const key = plainKey(event);
      const isTaken = event.target.matches?.(key in ARROWS ? "input, select" : "input");
      const action = key && !isTaken && !event.defaultPrevented && actionOf(key);
      if (!action) return;
      event.preventDefault();
      action(event);
    });
  }

  return {
    data: readJson("page-data"),
    constants: readJson("page-constants"),
    byId,
    clamp,
    element,
    fill,
    toned,
    muted,
    badge,
    fact,
    swatch,
    tableRow,
    pathLabel,
    segments,
    press,
    grouped,
    counted,
    percent,
    sizeOf,
    isAmong,
    cssColor,
    sentence,
    byteSize,
    ARROWS,
    FACES,
    plainKey,
    onKeys,
  };
})();
