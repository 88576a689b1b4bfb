/* ftex-diff's report. report.c makes the list's entries, and report_pictures.c the mips to show. */
const { data, address, byId, element, fill, toned, badge, tableRow, counted, sizeOf, loadBundle } =
  ftex;

/** The list's groups, in its order. A mere new encode comes after every other failure. */
const KINDS = {
  unreadable: { tone: "bad" },
  changed: { tone: "bad" },
  removed: { tone: "warn" },
  added: { tone: "warn" },
  "not decoded": {
    tone: "warn",
    about: "Valid files whose bytes differ. Texels were not compared.",
  },
  reencoded: { tone: "warn", about: "Only the noise of compression differs." },
  within: { tone: "good", about: "These differ by no more than the tolerance." },
};
const SIDES = { golden: "Golden", new: "New" };

const stage = new ftex.Stage(byId("stage"));

/** What is chosen. `pair` belongs to `entry`, `chain` to `pair`, and `mip` to `chain`'s `bundle`. */
let state = {};
let isNewPair = false; // it was chosen from the list, and has not been shown yet

// The list

const toneOf = (status) => KINDS[status].tone;
const causesOf = (entry) => [entry.cause, entry.second_cause].filter(Boolean).join(", ");
const kindOf = ({ status, cause }) =>
  status === "changed" && cause === "reencoded" ? cause : status;
const number = (value, digits = 2) =>
  value === null ? "∞" : value.toLocaleString("en", { maximumFractionDigits: digits });

function describeError({ degrees, codes }) {
  const error = degrees ?? codes;
  if (error === undefined) return "";
  const amount = error < 0.1 ? "<0.1" : number(error, error < 10 ? 1 : 0);
  return amount + (degrees === undefined ? " codes" : "°");
}

function sizeOfChange({ cause, second_cause: secondCause, edits, harm }) {
  if (harm.loss) {
    const isOnlyLoss = !secondCause && [null, "resized", "mips-only"].includes(cause);
    return isOnlyLoss ? harm.loss : `${describeError(harm)}, ${harm.loss}`;
  }
  if (cause === "local-edit" && edits) return counted(edits, "edit");
  return describeError(harm) + (harm.level ? ` in mip ${harm.level}` : "");
}

const itemOf = (entry) => ({
  entry,
  name: entry.folder.slice("pairs/".length),
  title: entry.path,
  detail: causesOf(entry),
  tone: toneOf(kindOf(entry)),
  figure: sizeOfChange(entry),
  words: entry.status,
});

function groupByKind(entries) {
  entries.sort((a, b) => b.harm.rank - a.harm.rank);
  const groupOf = ([label, kind]) => ({
    label,
    ...kind,
    items: entries.filter((entry) => kindOf(entry) === label).map(itemOf),
  });
  return Object.entries(KINDS).map(groupOf);
}

// The words

function showAbout(entry) {
  const { path, status, cause, reason, evidence } = entry;
  fill(
    byId("about"),
    element("h1", { id: "path" }, ftex.pathLabel(path)),
    badge(cause ? `${status}: ${causesOf(entry)}` : status, toneOf(status)),
    element(
      "p",
      { id: "evidence" },
      reason && element("b", {}, ftex.sentence(reason), " "),
      ftex.sentence(evidence),
    ),
  );
}

const resultOf = (mip) => state.pair.mips[mip.result];

function labelOf(mip) {
  const sides = Object.keys(SIDES).filter((side) => mip[side]),
    { level, frame } = mip[sides[0]];
  if (!resultOf(mip))
    return sides.length > 1
      ? `mip ${level}, not compared`
      : `${sides[0]} mip ${level}, ${sizeOf(frame)}`;
  const renumbered = mip.new.level === level ? "" : ` (now ${mip.new.level})`;
  return `mip ${level}${renumbered}, ${sizeOf(frame)}${resultOf(mip).passed ? "" : ", fails"}`;
}

function columnsOf(result) {
  const isNormalMap = state.pair.role === "normal";
  const angle = (title, key) => [title, (mip) => `${mip[key].toFixed(2)}°`];
  const channel = (name) => [
    `${name.toUpperCase()}: PSNR, max`,
    ({ channels }) => `${number(channels[name].psnr_db, 1)} dB, ${channels[name].max_error}`,
  ];
  const check = ({ name, value, limit, passed }) =>
    toned(
      passed ? "muted" : "bad",
      `${name.replace("_", " ")} ${number(value)} (limit ${number(limit)})`,
    );
  return [
    ["Mip", (mip) => mip.level],
    ["Size", sizeOf],
    ["Changed", (mip) => number(mip.changed_texels)],
    ...(isNormalMap
      ? [angle("Mean", "mean_deg"), angle("p99", "p99_deg"), angle("Max", "max_deg")]
      : []),
    ...Object.keys(result.channels)
      .slice(isNormalMap ? 2 : 0)
      .map(channel),
    ["Limits", (mip) => mip.checks.map(check)],
  ];
}

function showFigures() {
  const compared = state.bundle?.data.filter(resultOf) ?? [];
  byId("details").hidden = !compared.length;
  if (!compared.length) return;
  const columns = columnsOf(resultOf(compared[0]));
  const row = (mip) => {
    const made = tableRow(columns.map(([, cell]) => cell(resultOf(mip))));
    made.setAttribute("aria-current", mip === state.mip);
    made.addEventListener("click", () => chooseMip(mip));
    return made;
  };
  fill(
    byId("mips"),
    element(
      "thead",
      {},
      tableRow(
        columns.map(([title]) => title),
        "th",
      ),
    ),
    element("tbody", {}, compared.map(row)),
  );
}

function showControls() {
  const { pair, chain, bundle, mip } = state;
  const options = (select, items, label, chosen) => {
    fill(
      select,
      items.map((item) => element("option", {}, label(item))),
    );
    select.selectedIndex = items.indexOf(chosen);
  };
  const nameOf = ({ layer, face }) =>
    [layer !== undefined && `layer ${layer}`, face && `face ${face}`].filter(Boolean).join(", ");
  options(byId("chain"), pair.chains, nameOf, chain);
  options(byId("mip"), bundle.data, labelOf, mip);
  byId("chain").hidden = !nameOf(chain);
  const count = pair.edits.length,
    at = editShown();
  byId("next-place").hidden = !count && !mip.worst;
  byId("next-place").textContent = !count
    ? "Go to the worst texel"
    : count === 1
      ? "Go to the edit"
      : at
        ? `Edit ${at} of ${count}: next`
        : `Go to the first of ${count} edits`;
}

// The pictures

const extentOf = ({ frame }) => frame.width + frame.height;
const largestFirst = (a, b) => extentOf(b.golden ?? b.new) - extentOf(a.golden ?? a.new);

/** Where a side lacks a mip, a game samples its nearest. Gives that, if the side has the chain. */
function nearestOn(side, { mip, bundle }) {
  const distance = (layer) => Math.abs(Math.log(extentOf(layer) / extentOf(mip.golden ?? mip.new)));
  const layers = bundle.data
    .map((other) => other[side])
    .filter((layer) => layer && !layer.resampled);
  return layers.sort((a, b) => distance(a) - distance(b))[0];
}

async function loadSide(side, chosen) {
  const { mip, bundle, pair } = chosen,
    layer = mip[side] ?? nearestOn(side, chosen);
  if (!layer) return null;
  const texels = await ftex.Texels.load(layer, bundle.pictures);
  const tagsDiffer = pair.differences.some(({ name }) => name === "color_space");
  const sampled = tagsDiffer ? ftex.showAsSampled(texels, pair.role) : "";
  const what = layer.resampled ? "shrunk to" : `mip ${layer.level},`;
  const nearest = mip[side] ? "" : ", the nearest that it has";
  return {
    name: SIDES[side],
    caption: `${pair[side].format}, ${what} ${sizeOf(texels.frame)}${nearest}${sampled}`,
    texels,
  };
}

async function loadHeat({ mip, bundle, pair }) {
  const colors = ftex.constants.heatColors;
  if (mip.heat)
    return { marks: await ftex.Marks.load(colors, mip.heat, bundle.pictures), unit: mip.heat.unit };
  if (mip.result === undefined) return null;
  const { frame } = mip.golden,
    unchanged = { region: frame, image: { width: 1, height: 1, data: [0] } };
  return {
    marks: new ftex.Marks(colors, frame, [unchanged]),
    unit: pair.role === "normal" ? "degrees" : "codes",
  };
}

async function loadScene(chosen) {
  const { mip, pair, chain } = chosen;
  const loaded = await Promise.all(Object.keys(SIDES).map((side) => loadSide(side, chosen)));
  const sides = loaded.filter(Boolean);
  const outline = ({ box, result }) => ({ ...box, frame: { x: 0, y: 0, ...pair.mips[result] } });
  const edits = pair.edits.filter((edit) => edit.chain === chain.number);
  const exactAt = edits.some(({ result }) => result === mip.result)
    ? ", except around the edits"
    : mip.worst
      ? ", except around the worst texel"
      : "";
  return {
    sides,
    frame: (mip.golden ?? mip.new).frame,
    heat: await loadHeat(chosen),
    boxes: edits.map(outline),
    blocks: { x: 0, y: 0, width: 1, height: 1 },
    isAboutGreen: causesOf(pair).includes("green-flipped"),
    note: sides.some(({ texels }) => texels.isShrunk) && `shrunk${exactAt}`,
  };
}

/** The number of the edit that the address names, from 1; or 0. */
const editShown = (pair = state.pair) =>
  pair.edits[address.settings.edit - 1] ? Number(address.settings.edit) : 0;

/** Loads what the address names. By default that is what does the most harm. */
async function loadChoice(entry) {
  const { folder, harm } = entry,
    wanted = address.settings;
  const { data: pair } = await loadBundle(`${folder}/${entry.file}`);
  const edit = pair.edits[editShown(pair) - 1];
  const chainOf = (number) => pair.chains.find((chain) => chain.number === Number(number));
  const chain = chainOf(edit?.chain ?? wanted.surface) ?? chainOf(harm.chain) ?? pair.chains[0];
  if (!chain) return { entry, pair };
  const bundle = await loadBundle(`${folder}/${chain.file}`);
  const mips = bundle.data.sort(largestFirst);
  const mip =
    (edit && mips.find(({ result }) => result === edit.result)) ??
    mips[wanted.mip] ??
    (harm.level > 0 ? mips.find(({ golden }) => golden?.level === harm.level) : null) ??
    (entry.status === "changed" && entry.cause === "resized"
      ? null
      : mips.find((other) => "result" in other)) ??
    mips[0];
  const chosen = { entry, pair, chain, bundle, mip };
  return { ...chosen, scene: await loadScene(chosen) };
}

/** A change of nothing but alpha, or of a normal map's blue, does not show in the usual view. */
function viewThatShows({ sides, boxes }, hasVectors) {
  const [result] = state.pair.mips;
  if (sides.length < 2 || !result) return null;
  const texels = sides.map((side) => side.texels);
  const own = boxes.filter(({ frame }) => sizeOf(frame) === sizeOf(texels[0].frame));
  const box = own[0] ?? resultOf(state.mip)?.changed_box ?? texels[0].frame;
  return ftex.whereTheyDiffer(texels, box, hasVectors, Object.keys(result.channels).length);
}

function show(chosen) {
  state = chosen;
  const { pair, scene } = state;
  showFigures();
  if (!scene) return stage.clear("Neither side can be drawn.");
  showControls();
  const hasVectors = pair.role === "normal",
    channels = Math.max(...scene.sides.map(({ texels }) => texels.format.channels));
  const telling = viewThatShows(scene, hasVectors);
  // A view that was chosen for earlier pairs is kept, unless it would hide this one's change.
  if (telling && isNewPair) address.update({ view: null });
  isNewPair = false;
  stage.offer(ftex.viewsOf(hasVectors, channels), telling);
  const edit = !address.settings.pin && !address.settings.zoom && pair.edits[editShown() - 1];
  stage.show(scene);
  if (edit) stage.goTo(edit.box, [edit.worst.x, edit.worst.y]);
}

// Choosing

function load() {
  const { entry } = state;
  stage.load(() => loadChoice(entry), show);
}

function chooseMip(mip) {
  if (!mip) return;
  state.mip = mip;
  address.go({ surface: state.chain.number, mip: state.bundle.data.indexOf(mip), edit: null });
  load();
}

function chooseChain(chain) {
  if (!chain) return;
  state.chain = chain;
  address.go({ surface: chain.number, edit: null });
  load();
}

function chooseItem(item, addressedName) {
  state = { entry: item?.entry };
  isNewPair = addressedName === undefined;
  stage.followAddress();
  fill(byId("mips"));
  if (item) {
    showAbout(item.entry);
    return load();
  }
  showFigures();
  fill(byId("about"), addressedName && element("h1", { id: "path" }, addressedName));
  const hasPairs = Object.values(data.summary).some(Boolean);
  if (addressedName)
    stage.say("This pair is not in the report: it did not change, or was not compared.");
  else stage.say(hasPairs ? "No texture changed." : "No texture was compared.");
}

/** The next edit may be on another face, or in another mip. */
function goToNextPlace() {
  const { pair, mip } = state;
  if (!pair?.edits.length) return stage.scene && mip.worst && stage.goTo(mip.worst);
  const next = (editShown() % pair.edits.length) + 1,
    edit = pair.edits[next - 1];
  address.go({ edit: next, surface: null, mip: null, ...ftex.Stage.PLACE_SETTINGS });
  if (stage.scene && edit.result === mip.result) {
    stage.goTo(edit.box, [edit.worst.x, edit.worst.y]);
    return showControls();
  }
  stage.followAddress();
  load();
}

const beside = (items, item, step) => items?.[items.indexOf(item) + step];
const KEYS = {
  "[": () => chooseMip(beside(state.bundle?.data, state.mip, -1)),
  "]": () => chooseMip(beside(state.bundle?.data, state.mip, 1)),
  ",": () => chooseChain(beside(state.pair?.chains, state.chain, -1)),
  ".": () => chooseChain(beside(state.pair?.chains, state.chain, 1)),
  m: () => stage.scene && stage.cycle("mode"),
  v: () => stage.scene && stage.cycle("view"),
  w: goToNextPlace,
};

const groups = groupByKind(data.pairs);
const counts = [
  ...groups.map(({ label, tone, items }) => [items.length, label, tone]),
  [data.summary.same, "same", "good"],
]
  .filter(([count]) => count)
  .map(([count, label, tone]) => [`${number(count)} ${label}`, tone]);
document.title = `ftex-diff: ${counts.map(([text]) => text).join(", ")}`;
fill(
  byId("summary"),
  counts.map((count) => badge(...count)),
);
ftex.addHelp([
  ["J K", "next or previous pair"],
  ["[ ]", "larger or smaller mip"],
  [", .", "previous or next face or layer"],
  ["W", "go to the next edit, or the worst texel"],
  ["M V", "next way to compare, next view"],
  ...ftex.Stage.HELP,
]);
ftex.onKeys((key) => KEYS[key]);
byId("chain").addEventListener("change", ({ target }) =>
  chooseChain(state.pair?.chains[target.selectedIndex]),
);
byId("mip").addEventListener("change", ({ target }) =>
  chooseMip(state.bundle?.data[target.selectedIndex]),
);
byId("next-place").addEventListener("click", goToNextPlace);
new ftex.Listing(document.querySelector("nav"), groups, chooseItem).followAddress();
