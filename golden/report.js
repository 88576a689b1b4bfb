const { data, element } = ftex;
const byId = (id) => document.getElementById(id);
const main = document.querySelector("main");

const ORDER = ["unreadable", "changed", "removed", "added", "within"];
const TONES = { unreadable: "bad", changed: "bad", removed: "warn", added: "warn", within: "good", same: "good" };
const NORMAL_VIEWS = { normal: "Normal", lit: "Lit", x: "X", y: "Y" };
const COLOR_VIEWS = { rgb: "RGB", r: "R", g: "G", b: "B", a: "A" };
const BLINK_MS = 500;

const entries = data.pairs.sort(
  (a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status) || b.severity - a.severity);

/** `pair` is what texels.js delivered for `entry`; `texels` and `heat` belong to `shot`. */
const state = { entry: null, pair: null, shot: null, texels: {}, heat: null, mode: "side", view: "normal", blinked: false };
const canvases = { golden: element("canvas"), new: element("canvas") };

const camera = new ftex.Camera();
const [first, second, heat] = ["first", "second", "heat"].map(
  (id) => new ftex.Viewer(byId(id).lastElementChild, camera));
const light = ftex.lightControl(byId("light"), paint);

// Loading

/** Runs loads one after another, and skips any that a later one has overtaken. */
const load = (() => {
  let queue = Promise.resolve(), latest = 0;
  return (work) => {
    const turn = ++latest;
    main.setAttribute("aria-busy", true);
    queue = queue
      .then(() => turn === latest && work())
      .catch(showFailure)
      .finally(() => main.setAttribute("aria-busy", turn !== latest));
  };
})();

function fetchPair(entry) {
  return new Promise((resolve, reject) => {
    const script = element("script", { src: `${entry.folder}/texels.js` });
    script.deliver = (pictures, pair) => {
      byId("pictures").innerHTML = pictures; // base64 alone: no name is in it
      resolve(pair);
    };
    script.onerror = script.onload = reject; // too late to matter, if it has delivered
    byId("pictures").replaceChildren(script);
  });
}

async function fetchHeat({ heat, region }) {
  if (!heat) {
    const unchanged = element("canvas", { width: region[2] > 2048 ? 2048 : region[2] });
    unchanged.height = Math.ceil((unchanged.width * region[3]) / region[2]);
    unchanged.getContext("2d").fillRect(0, 0, unchanged.width, unchanged.height);
    return unchanged;
  }
  const image = element("img", { src: `${state.entry.folder}/${heat.file}` });
  await image.decode();
  // A small mip's map is enlarged in its file.
  const canvas = element("canvas", { width: Math.min(heat.width, region[2]), height: Math.min(heat.height, region[3]) });
  const context = Object.assign(canvas.getContext("2d"), { imageSmoothingEnabled: false });
  context.drawImage(image, 0, 0, heat.width, heat.height, 0, 0, canvas.width, canvas.height);
  return canvas;
}

async function openShot(shot) {
  const texels = {};
  for (const side of ["golden", "new"]) if (shot?.[side]) texels[side] = await ftex.loadTexels(shot[side]);
  const heatMap = shot && state.pair.mips.length ? await fetchHeat(shot) : null;
  if (String(shot?.region.slice(0, 2)) !== String(state.shot?.region.slice(0, 2))) camera.fit();
  Object.assign(state, { shot, texels, heat: heatMap });
  byId("mip").selectedIndex = state.pair.shots.indexOf(shot);
  [...byId("mips").querySelectorAll("tbody tr")].forEach((row, mip) => markCurrent(row, mip === shot?.mip));
  paint();
}

async function openEntry(entry) {
  state.entry = entry;
  showHeading();
  const pair = (state.pair = await fetchPair(entry));
  showDetails();
  const telling = pair.mips.find((mip) => !mip.passed) ?? pair.mips.find((mip) => mip.changed_texels);
  camera.fit();
  await openShot(pair.shots.find((shot) => pair.mips[shot.mip] === telling) ?? pair.shots[0]);
}

function showFailure() {
  Object.assign(state, { shot: null, texels: {}, heat: null });
  byId("mips").replaceChildren();
  byId("evidence").textContent = `${state.entry.evidence}. Its pictures are missing: keep the pairs folder beside this page.`;
  paint();
}

// The pictures

const isNormalMap = () => state.pair?.role === "normal";
const views = () => (isNormalMap() ? NORMAL_VIEWS : COLOR_VIEWS);
const mipShown = () => state.shot && state.pair.mips[state.shot.mip];
/** Two pictures can only lie on one another if they were compared. */
const modeShown = () => (state.heat ? state.mode : "side");

function paint() {
  for (const [side, texels] of Object.entries(state.texels)) ftex.paint(texels, state.view, light, canvases[side]);
  arrange();
}

function arrange() {
  const mode = modeShown(), { texels } = state;
  const firstSide = mode === "blink" && state.blinked ? "new" : "golden";
  const caption = (side) => `${side === "new" ? "New" : "Golden"}: ${state.pair?.[side]?.format}`;
  for (const id of ["controls", "stage", "status-bar"]) byId(id).hidden = !state.shot;
  byId("first").hidden = mode === "heat" || !texels.golden;
  byId("second").hidden = mode !== "side" || !texels.new;
  byId("heat").hidden = !state.heat || (mode !== "side" && mode !== "heat");
  byId("scale").hidden = byId("heat").hidden;
  byId("swipe").hidden = mode !== "swipe";
  byId("light").hidden = state.view !== "lit" || mode === "heat";
  byId("worst").disabled = !mipShown()?.max_at;
  byId("first").firstElementChild.textContent =
    mode === "swipe" ? "Golden on the left, new on the right" : caption(firstSide);
  byId("second").firstElementChild.textContent = caption("new");
  for (const button of byId("modes").children) {
    button.setAttribute("aria-pressed", button.value === mode);
    button.disabled = !state.heat && button.value !== "side";
  }
  for (const button of byId("views").children) button.setAttribute("aria-pressed", button.value === state.view);
  first.show(texels[firstSide] ? canvases[firstSide] : null);
  second.show(texels.new ? canvases.new : null);
  heat.show(state.heat);
  showReadout();
}

first.overlay = (context) => {
  if (modeShown() !== "swipe") return;
  const { clientWidth, clientHeight } = first.container, edge = Math.round(byId("swipe").value * clientWidth);
  context.save();
  context.beginPath();
  context.rect(edge, 0, clientWidth, clientHeight);
  context.clip();
  first.drawPicture(context, canvases.new);
  context.restore();
  for (const [fillStyle, width] of [["#000", 4], ["#fff", 2]])
    Object.assign(context, { fillStyle }).fillRect(edge - width / 2, 0, width, clientHeight);
};

/** Outlines a local edit, which may be too small to see. */
heat.overlay = (context, { left, top, width }) => {
  const mip = mipShown(), box = mip?.edit_box ?? (state.pair.cause === "local-edit" && mip?.changed_box);
  if (!box) return;
  const [x, y, texelsAcross] = state.shot.region, scale = width / texelsAcross;
  Object.assign(context, { strokeStyle: "#3de0ff", lineWidth: 1.5 });
  context.strokeRect(left + (box.x - x) * scale - 4, top + (box.y - y) * scale - 4, box.width * scale + 8, box.height * scale + 8);
};

function showReadout() {
  const { pointer } = camera, { shot } = state;
  if (!pointer || !shot) {
    byId("readout").textContent = "Point at a texel to read it.";
    return;
  }
  const [x, y, width, height] = shot.region;
  const readings = Object.entries(state.texels).map(([side, texels]) => {
    const at = 4 * (Math.floor(pointer[1] * texels.height) * texels.width + Math.floor(pointer[0] * texels.width));
    const codes = texels.data.slice(at, at + 4);
    const shown = isNormalMap() ? [codes[texels.x], codes[texels.y]] : codes.slice(0, texels.channels);
    return `${side} ${texels.width < width ? "about " : ""}${shown.join(" ")}`;
  });
  byId("readout").textContent =
    `${x + Math.floor(pointer[0] * width)}, ${y + Math.floor(pointer[1] * height)}: ${readings.join(", ")}`;
}

/** Goes to the close-up, if the mip has one. */
function goToWorst() {
  const at = mipShown()?.max_at;
  if (!at) return;
  chooseShot(state.pair.shots.findLast((shot) => shot.mip === state.shot.mip), () => {
    const [x, y, width, height] = state.shot.region;
    const pointer = [(at.x - x + 0.5) / width, (at.y - y + 0.5) / height];
    camera.set({ pointer, centre: pointer, zoom: Math.max(1, Math.max(width, height) / 32) });
  });
}

// The words

function markCurrent(node, current) {
  if (current) node.setAttribute("aria-current", true);
  else node.removeAttribute("aria-current");
}

const verdictOf = ({ status, cause }) => (cause ? `${status}: ${cause}` : status);
const number = (value, digits = 2) =>
  value === null ? "∞" : value.toLocaleString("en", { maximumFractionDigits: digits });

function showHeading() {
  const { entry } = state;
  byId("path").textContent = entry.path;
  Object.assign(byId("verdict"), { textContent: verdictOf(entry), className: `badge ${TONES[entry.status]}` });
  byId("reason").textContent = entry.reason ?? "";
  byId("evidence").textContent = entry.evidence;
  for (const other of entries) markCurrent(other.link, other === entry);
  entry.link.scrollIntoView({ block: "nearest" });
}

function mipColumns({ mips }) {
  const angle = (title, key) => [title, (mip) => `${mip[key].toFixed(2)}°`];
  const channel = (name) => [`${name.toUpperCase()}: PSNR, max`, ({ channels }) =>
    `${number(channels[name].psnr_db, 1)} dB, ${channels[name].max_error}`];
  const check = ({ name, value, limit, passed }) => element("span", { class: passed ? "muted" : "bad" },
    `${name.replace("_", " ")} ${number(value)} (limit ${number(limit)})`);
  const names = Object.keys(mips[0].channels);
  return [
    ["Mip", (mip) => ("layer" in mip ? `${mip.level} (layer ${mip.layer}, face ${mip.face})` : mip.level)],
    ["Size", (mip) => `${mip.width}×${mip.height}`],
    ["Changed", (mip) => number(mip.changed_texels)],
    ...(isNormalMap() ? [angle("Mean", "mean_deg"), angle("p99", "p99_deg"), angle("Max", "max_deg")] : []),
    ...names.slice(isNormalMap() ? 2 : 0).map(channel),
    ["Limits", (mip) => mip.checks.map(check)],
  ];
}

function showMipTable() {
  const { pair } = state, table = byId("mips");
  table.replaceChildren();
  if (!pair.mips.length) return;
  const columns = mipColumns(pair), body = element("tbody");
  pair.mips.forEach((mip, index) => {
    const row = element("tr", {}, ...columns.map(([, cell]) => element("td", {}, ...[cell(mip)].flat())));
    row.onclick = () => chooseShot(pair.shots.find((shot) => shot.mip === index));
    body.append(row);
  });
  table.append(element("thead", {}, element("tr", {}, ...columns.map(([title]) => element("th", {}, title)))), body);
}

function showDetails() {
  const { pair } = state;
  if (!(state.view in views())) state.view = Object.keys(views())[0];
  byId("views").replaceChildren(...Object.entries(views()).map(([value, title]) => element("button", { value }, title)));
  byId("mip").replaceChildren(...pair.shots.map(({ label, mip, region }) =>
    element("option", {}, `${label} (${region[2]}×${region[3]})${pair.mips[mip]?.passed === false ? ", fails" : ""}`)));
  const steps = (isNormalMap() ? data.angleScale : data.codeScale).map(({ from, color }) =>
    element("span", { style: `border-color: ${color}` }, from));
  byId("scale").replaceChildren(...steps, isNormalMap() ? "degrees" : "codes");
  showMipTable();
}

// Choosing

function chooseShot(shot, then) {
  const { pair } = state;
  if (shot) load(async () => {
    if (state.entry !== chosenEntry()) await openEntry(chosenEntry());
    else if (state.pair === pair) await openShot(shot).then(then);
  });
}

/** The address holds the pair, so that a link can point to one. */
const chosenEntry = () => entries.find((entry) => entry.link.hash === location.hash) ?? entries[0];
const openChosen = () => load(() => openEntry(chosenEntry()));

function stepEntry(step) {
  const listed = entries.filter((entry) => !entry.link.hidden);
  const next = listed[listed.indexOf(chosenEntry()) + step];
  if (!next) return;
  history.replaceState(null, "", next.link.hash);
  openChosen();
}

function choose(changes) {
  Object.assign(state, changes);
  paint();
}

const after = (items, item) => items[(items.indexOf(item) + 1) % items.length];
const stepShot = (step) => chooseShot(state.pair.shots[state.pair.shots.indexOf(state.shot) + step]);

const KEYS = {
  j: () => stepEntry(1),
  k: () => stepEntry(-1),
  "]": () => stepShot(1),
  "[": () => stepShot(-1),
  m: () => choose({ mode: after([...byId("modes").children].map((button) => button.value), state.mode) }),
  v: () => choose({ view: after(Object.keys(views()), state.view) }),
  w: goToWorst,
};

function listen() {
  addEventListener("hashchange", openChosen);
  addEventListener("keydown", (event) => {
    const key = ftex.plainKey(event);
    if (event.defaultPrevented || event.target === byId("filter") || !key) return;
    if (key.toLowerCase() in KEYS) KEYS[key.toLowerCase()]();
    else if (![first, second, heat].find((viewer) => viewer.container.clientWidth)?.zoomByKey(key)) return;
    event.preventDefault();
  });
  camera.addEventListener("change", showReadout);
  byId("modes").onclick = ({ target }) => target.value && choose({ mode: target.value });
  byId("views").onclick = ({ target }) => target.value && choose({ view: target.value });
  byId("mip").onchange = ({ target }) => chooseShot(state.pair.shots[target.selectedIndex]);
  byId("swipe").oninput = () => first.draw();
  byId("worst").onclick = goToWorst;
  byId("fit").onclick = () => camera.fit();
  byId("filter").oninput = ({ target }) => {
    const words = target.value.toLowerCase().split(/\s+/);
    for (const entry of entries) {
      const text = `${entry.path} ${verdictOf(entry)}`.toLowerCase();
      entry.link.hidden = !words.every((word) => text.includes(word));
    }
  };
  setInterval(() => {
    if (modeShown() !== "blink") return;
    state.blinked = !state.blinked;
    arrange();
  }, BLINK_MS);
}

const counts = Object.entries(data.summary).filter(([, count]) => count);
document.title = `ftex-diff: ${counts.map(([status, count]) => `${number(count)} ${status}`).join(", ")}`;
byId("summary").append(...counts.map(([status, count]) =>
  element("span", { class: `badge ${TONES[status]}` }, `${number(count)} ${status}`)));
byId("theme").onclick = ftex.toggleTheme;
for (const entry of entries) {
  entry.link = element("a", { href: `#${entry.folder.slice("pairs/".length)}` },
    entry.path, element("small", { class: TONES[entry.status] }, verdictOf(entry)));
  byId("pairs").append(entry.link);
}
if (entries.length) {
  listen();
  openChosen();
} else {
  main.remove();
  Object.assign(byId("nothing"), { hidden: false, textContent: counts.length ? "No texture changed." : "No texture was compared." });
}
