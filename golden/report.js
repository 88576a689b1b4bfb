/* ftex-diff's report. report.c makes the list's entries, and report_pictures.c the mips to show. */
const { data, address, byId, element, fill, toned, badge, tableRow, counted, sizeOf, loadBundle } =
  ftex;
const main = document.querySelector("main");

const KINDS = ["unreadable", "changed", "removed", "added", "reencoded", "within"];
const TONES = {
  unreadable: "bad",
  changed: "bad",
  removed: "warn",
  added: "warn",
  within: "good",
  same: "good",
};
const SIDES = { golden: "Golden", new: "New" };

const stage = new ftex.Stage(byId("stage"));
const loadLatest = ftex.latestOnly(main);

/** What is chosen. `pair` belongs to `entry`, `chain` to `pair`, and `mip` to `chain`'s `bundle`. */
let state = {};

// The list

const verdictOf = ({ status, cause }) => (cause ? `${status}: ${cause}` : status);
const number = (value, digits = 2) =>
  value === null ? "∞" : value.toLocaleString("en", { maximumFractionDigits: digits });

/** A mere new encode comes after every other failure, however small. */
const kindOf = ({ status, cause }) =>
  KINDS.indexOf(status === "changed" && cause === "reencoded" ? cause : status);
const mostHarmfulFirst = (a, b) => kindOf(a) - kindOf(b) || b.harm.rank - a.harm.rank;

function sizeOfChange({ cause, edits, harm: { degrees, codes, level } }) {
  if (cause === "local-edit" && edits) return counted(edits, "edit");
  const error = degrees ?? codes;
  if (error === undefined) return "";
  const amount = error < 0.1 ? "<0.1" : number(error, error < 10 ? 1 : 0);
  return `${amount}${degrees === undefined ? " codes" : "°"}${level ? ` in mip ${level}` : ""}`;
}

const itemOf = (entry) => ({
  entry,
  name: entry.folder.slice("pairs/".length),
  title: entry.path,
  detail: verdictOf(entry),
  tone: TONES[entry.status],
  figure: sizeOfChange(entry),
});

// The words

function showAbout({ path, status, cause, reason, evidence }) {
  fill(
    byId("about"),
    element("h1", { id: "path" }, path),
    badge(verdictOf({ status, cause }), TONES[status]),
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
  const { pair, chain, bundle, mip, place } = state;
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
  const count = mip.edits?.length;
  byId("next-place").hidden = !mip.worst;
  byId("next-place").textContent = !count
    ? "Go to the worst texel"
    : count === 1
      ? "Go to the edit"
      : place < 0
        ? `Go to the first of ${count} edits`
        : `Edit ${place + 1} of ${count}: next`;
}

// The pictures

async function loadSide(side, { mip, bundle, pair }) {
  const texels = await ftex.Texels.load(mip[side], bundle.pictures),
    { level, resampled } = mip[side];
  const tagsDiffer = pair.differences.some(({ name }) => name === "color_space");
  const sampled = ftex.showAsSampled(texels, pair.role, tagsDiffer);
  const what = resampled ? "shrunk to" : `mip ${level},`;
  return {
    name: SIDES[side],
    caption: `${pair[side].format}, ${what} ${sizeOf(texels.frame)}${sampled}`,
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
  const { mip } = chosen;
  const sides = await Promise.all(
    Object.keys(SIDES)
      .filter((side) => mip[side])
      .map((side) => loadSide(side, chosen)),
  );
  const exactAt = mip.edits?.length
    ? ", except around the edits"
    : mip.worst
      ? ", except around the worst texel"
      : "";
  return {
    sides,
    heat: await loadHeat(chosen),
    boxes: mip.edits?.map(({ box }) => box),
    blocks: { side: 1, x: 0, y: 0 },
    note: sides.some(({ texels }) => texels.isShrunk) && `shrunk${exactAt}`,
  };
}

const extentOf = (mip) =>
  (mip.golden ?? mip.new).frame.width + (mip.golden ?? mip.new).frame.height;
const largestFirst = (a, b) => extentOf(b) - extentOf(a);

/** Loads whatever a choice lacks. By default it is what does the most harm. */
async function complete(choice, wanted) {
  const { folder, harm } = choice.entry,
    chosen = { ...choice, place: -1 };
  const { chains } = (chosen.pair ??= (await loadBundle(`${folder}/pair.js`)).data);
  const chainOf = (number) => chains.find((chain) => chain.number === Number(number));
  chosen.chain ??= chainOf(wanted.surface) ?? chainOf(harm.chain) ?? chains[0];
  if (!chosen.chain) return chosen;
  chosen.bundle ??= await loadBundle(`${folder}/${chosen.chain.file}`);
  const mips = chosen.bundle.data.sort(largestFirst),
    compared = mips.filter((mip) => "result" in mip);
  chosen.mip ??=
    mips[Number(wanted.mip)] ??
    compared.find((mip) => mip.golden.level === harm.level) ??
    compared[0] ??
    mips[0];
  return { ...chosen, scene: await loadScene(chosen) };
}

function show(chosen) {
  state = chosen;
  const { pair, scene } = state;
  showFigures();
  if (!scene) return stage.clear("Neither side can be drawn.");
  showControls();
  const channels = Math.max(...scene.sides.map(({ texels }) => texels.format.channels));
  stage.offer(ftex.viewsOf(pair.role === "normal", channels), address.settings.view);
  stage.show(scene);
}

// Choosing

function choose(choice, wanted = {}) {
  state = choice;
  stage.clear("Loading…");
  showFigures();
  loadLatest(
    () => complete(choice, wanted),
    show,
    () => stage.clear("Its pictures are missing: keep the pairs folder beside this page."),
  );
}

function chooseMip(mip) {
  if (!mip) return;
  const { entry, pair, chain, bundle } = state;
  address.update({ mip: bundle.data.indexOf(mip) });
  choose({ entry, pair, chain, bundle, mip });
}

function chooseChain(chain) {
  if (!chain) return;
  address.update({ surface: chain.number });
  choose({ entry: state.entry, pair: state.pair, chain }, address.settings);
}

function chooseItem(item, missingName) {
  stage.camera.fit();
  if (item) {
    showAbout(item.entry);
    return choose({ entry: item.entry }, address.settings);
  }
  state = {};
  showFigures();
  fill(byId("about"), missingName && element("h1", { id: "path" }, missingName));
  const nothing = Object.values(data.summary).some(Boolean)
    ? "No texture changed."
    : "No texture was compared.";
  stage.clear(
    missingName
      ? "This pair is not in the report: it did not change, or was not compared."
      : nothing,
  );
  loadLatest(
    () => null,
    () => null,
  );
}

function goToNextPlace() {
  const { scene, mip } = state;
  if (!scene || !mip.worst) return;
  if (!mip.edits.length) return stage.goTo(mip.worst);
  state.place = (state.place + 1) % mip.edits.length;
  const { box, worst } = mip.edits[state.place];
  stage.goTo(box, [worst.x, worst.y]);
  showControls();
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

const counts = Object.entries(data.summary)
  .filter(([, count]) => count)
  .map(([status, count]) => [`${number(count)} ${status}`, TONES[status]]);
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
const items = data.pairs.sort(mostHarmfulFirst).map(itemOf);
new ftex.Listing(document.querySelector("nav"), [{ items }], chooseItem).followAddress();
