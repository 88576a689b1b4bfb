/* ftex-dump's page. `file` is the texture's entry in the JSON report, with what html.c adds. */
const { data: file, address, byId, element, fill, fact, counted, sizeOf, Texels } = ftex;
const CONVENTIONS = { opengl: "green up (OpenGL)", directx: "green down (DirectX)" };
const THUMBNAIL = 88; // canvas pixels

const isNormalMap = file.role === "normal";
const stage = new ftex.Stage(byId("stage"), file.start);

/** `chain` is a number. `mips` are that chain's, once loaded, and `mip` is one of them. */
const state = { chain: 0, level: 0, mips: [], mip: null, hasVectors: false };

// Views

function offerViews(mip) {
  const marks = [
    isNormalMap && "Red: outside the unit disc",
    mip.modes && "Magenta: a reserved block",
  ].filter(Boolean);
  const checks = {};
  if (marks.length)
    checks.invalid = { label: "Invalid", key: "i", caption: marks.join(" · "), paints: "dim" };
  if (mip.modes)
    checks.modes = {
      label: "Modes",
      key: "m",
      caption: "Each block's mode; the key is in the side panel",
      paints: "rgb",
    };
  if (file.mip_count > 1)
    checks.parent = {
      label: "Parent",
      key: "p",
      caption: "Each mip against the one above it",
      paints: isNormalMap ? "normal" : "rgb",
    };
  state.hasVectors = isNormalMap || file.start.view in ftex.viewsOf(true)[0];
  const groups = [...ftex.viewsOf(state.hasVectors, mip.texels.channels), checks];
  stage.offer(
    groups.filter((group) => Object.keys(group).length),
    file.start.view,
    "rgb",
  );
}

const marksOf = (mip) => (mip.marks ??= ftex.invalidMarks(mip, isNormalMap));
const placesOf = (mip) => (mip.places ??= ftex.markedPlaces(marksOf(mip)));

function againstParent(mip) {
  const parent = state.mips[mip.level - 1];
  return parent?.texels && (mip.againstParent ??= ftex.compareWithParent(mip, parent, isNormalMap));
}

/** `pictures` is the mip, or its small copies. */
function layersOf(mip, pictures = mip) {
  if (stage.view === "modes") return [pictures.modes];
  return stage.view === "invalid" ? [pictures.texels, marksOf(mip)] : [pictures.texels];
}

function drawThumbnail(mip) {
  const context = mip.button.firstChild.getContext("2d"),
    { frame } = mip.texels;
  const scale = THUMBNAIL / Math.max(frame.width, frame.height);
  const place = ftex.placeAt(
    frame,
    (THUMBNAIL - frame.width * scale) / 2,
    (THUMBNAIL - frame.height * scale) / 2,
    scale,
  );
  const parent = stage.view === "parent" && againstParent(mip);
  const heat = parent && parent.meanMarks;
  fill(mip.button.querySelector(".figure"), parent && `${parent.meanError.toFixed(1)} apart`);
  context.clearRect(0, 0, THUMBNAIL, THUMBNAIL);
  ftex.drawLayers(context, heat ? [heat] : layersOf(mip, mip.small), place, stage.look);
}

// The scene

/** From a texel of the upright picture to the same one as it is stored, or back. */
const flipper =
  ({ width, height }) =>
  ([x, y]) => [
    file.orientation[0] === "l" ? width - 1 - x : x,
    file.orientation[1] === "u" ? height - 1 - y : y,
  ];

function describeBlock(mip, texel) {
  const block = flipper(mip)(texel).map((at, axis) => Math.floor(at / file.block[axis]));
  const reading = mip.modes?.read(...texel);
  const [red, green, blue] = reading?.codes ?? [];
  const mode =
    reading?.exact && ftex.modeName(file.mode_colors.indexOf((red << 16) | (green << 8) | blue));
  return [file.block[0] > 1 && fact("block", block.join(",")), mode && element("span", {}, mode)];
}

function countInvalid(mip) {
  const counts = [
    isNormalMap && `${counted(mip.outside_disc_texels, "texel")} outside`,
    mip.modes && counted(mip.reserved_blocks, "reserved block"),
  ];
  return `${counts.filter(Boolean).join(" and ")} in ${ftex.isWhole(mip) ? "the whole mip" : "the rows that survive"}`;
}

function notesOn(mip, parent) {
  const {
    frame,
    parts: [{ image }],
    isShrunk,
  } = mip.texels;
  return [
    stage.view === "invalid" && countInvalid(mip),
    stage.view === "parent" &&
      (parent
        ? `${parent.meanError.toFixed(1)} codes apart on average`
        : `mip ${mip.level} has none to compare with`),
    !ftex.isWhole(mip) &&
      `the stripes are the ${counted(mip.height - mip.surviving_rows, "row")} that the file has lost`,
    (frame.width < mip.width || frame.height < mip.height) && `cropped to ${sizeOf(frame)}`,
    isShrunk && `shrunk to ${sizeOf(image)}; use --crop for exact texels`,
  ];
}

function sceneOf(mip) {
  const flip = flipper(mip),
    [x, y] = flip([0, 0]);
  const parent = stage.view === "parent" && againstParent(mip);
  const own = { texels: mip.texels, layers: layersOf(mip) };
  return {
    sides: parent
      ? [
          { name: `Mip ${mip.level - 1}`, caption: parent.how, texels: parent.expected },
          { ...own, name: `Mip ${mip.level}` },
        ]
      : [own],
    heat: parent && { marks: parent.marks, unit: "codes" },
    // Blocks start at the first stored texel, which may be the last of the picture.
    blocks: !mip.texels.isShrunk && {
      x: x && x + 1,
      y: y && y + 1,
      width: file.block[0],
      height: file.block[1],
    },
    wanted: file.wanted_convention,
    measured: file.chains[state.chain].convention,
    isAboutGreen: isNormalMap,
    flip,
    facts: (texel) => describeBlock(mip, texel),
    note: notesOn(mip, parent).filter(Boolean).join(" · "),
  };
}

/** The number of the marked place that the address names, from 1; or 0. */
const placeShown = () =>
  placesOf(state.mip)[address.settings.edit - 1] ? Number(address.settings.edit) : 0;

function labelNextMark() {
  const button = byId("next-mark");
  button.hidden = stage.view !== "invalid";
  if (button.hidden) return;
  const count = placesOf(state.mip).length;
  button.disabled = !count;
  button.textContent = !count
    ? "No marks"
    : !placeShown()
      ? `Go to the first of ${counted(count, "place")}`
      : `Place ${placeShown()} of ${count}: next`;
}

function goToNextMark() {
  if (!state.mip || !byId("view-invalid")) return;
  stage.chooseView("invalid");
  const places = placesOf(state.mip);
  if (!places.length) return;
  address.go({ edit: (placeShown() % places.length) + 1 });
  const [x, y] = places[placeShown() - 1];
  stage.goTo({ x, y, width: 1, height: 1 });
  labelNextMark();
}

function render() {
  if (!state.mip) return;
  labelNextMark();
  stage.show(sceneOf(state.mip));
}

let thumbnailsShown = "";

function onDraw() {
  const { mip } = state,
    { mark } = stage.camera;
  ftex.drawCharts(mip, mark && mip.texels.read(...ftex.texelAt(mip.texels.frame, mark))?.codes);
  const shown = [state.chain, stage.view, ...Object.values(stage.look.light)].join();
  if (shown !== thumbnailsShown) state.mips.filter(({ texels }) => texels).forEach(drawThumbnail);
  thumbnailsShown = shown;
}

// Choosing

function showMip(mip) {
  state.mip = mip;
  ftex.press(byId("mips"), mip?.level);
  stage.clear(mip ? "" : "Nothing of this picture can be read.");
  if (mip) ftex.showPanel(mip, state.hasVectors);
  else fill(document.querySelector("aside"));
  render();
}

const showLevel = () =>
  showMip([state.mips[state.level], ...state.mips].find((mip) => mip?.texels));

function chooseMip(mip) {
  if (!mip) return;
  state.level = mip.level;
  address.go({ mip: mip.level, edit: null });
  if (byId("mips").getBoundingClientRect().bottom > 0)
    mip.button.scrollIntoView({ block: "nearest", inline: "nearest" });
  showMip(mip);
}

function stepMip(step) {
  const drawable = state.mips.filter(({ texels }) => texels);
  chooseMip(drawable[drawable.indexOf(state.mip) + step]);
}

const pictureElements = document.getElementsByClassName("picture");

async function loadMip(embedded) {
  const mip = { ...embedded };
  for (const layer of ["texels", "modes", "invalid"])
    if (layer in mip)
      mip[layer] = await Texels.load(mip[layer], (number) => pictureElements[number].textContent);
  mip.small = {
    texels: mip.texels?.sampled(2 * THUMBNAIL),
    modes: mip.modes?.sampled(2 * THUMBNAIL),
  };
  mip.button = element(
    "button",
    { id: `mip-${mip.level}`, value: mip.level, click: () => chooseMip(mip) },
    element("canvas", { width: THUMBNAIL, height: THUMBNAIL }),
    element(
      "span",
      {},
      `Mip ${mip.level}`,
      element("small", {}, ftex.isWhole(mip) ? sizeOf(mip) : mip.texels ? "cut off" : "lost"),
      element("small", { class: "figure" }),
    ),
  );
  mip.button.disabled = !mip.texels;
  return mip;
}

function showChain(chain) {
  Object.assign(state, { chain, mips: [], mip: null });
  thumbnailsShown = "";
  ftex.press(byId("chains"), chain % file.face_count);
  if (byId("layer")) byId("layer").selectedIndex = Math.floor(chain / file.face_count);
  showBadges(file.chains[chain].convention);
  fill(byId("mips"));
  fill(document.querySelector("aside"));
  const show = (mips) => {
    state.mips = mips;
    fill(
      byId("mips"),
      mips.map(({ button }) => button),
    );
    showLevel();
  };
  stage.load(() => Promise.all(file.chains[chain].mips.map(loadMip)), show);
}

function chooseChain(chain) {
  if (!(chain in file.chains)) return;
  address.go({ surface: chain, edit: null });
  showChain(chain);
}

// Building

function showBadges(convention) {
  const badges = [
    file.container && `${file.format ?? "unknown format"} in ${file.container}`,
    file.width && sizeOf(file),
    file.role_from ? `role: ${file.role}, from the ${file.role_from}` : file.role && "role unknown",
    convention && `convention: ${CONVENTIONS[convention] ?? convention}`,
    file.wanted_convention && `wanted: ${CONVENTIONS[file.wanted_convention]}`,
    file.container && file.swizzle !== "rgba" && `swizzle ${file.swizzle}`,
    file.container && file.orientation !== "rd" && `stored ${file.orientation}, shown upright`,
    file.premultiplied && "premultiplied",
    file.supercompression,
  ];
  fill(
    byId("badges"),
    badges.filter(Boolean).map((text) => ftex.badge(text)),
  );
}

function buildHeader() {
  const name = file.path === "-" ? "standard input" : file.path.split("/").pop();
  const title = file.image
    ? `${name}, image ${file.image.index} ${file.image.name ?? ""}`.trim()
    : name;
  document.title = `${title} · ftex-dump`;
  Object.assign(byId("name"), { textContent: title, title: file.path });
  showBadges();
  const describe = ({ rule, severity, message, cause }) =>
    element(
      "li",
      { class: severity === "error" ? "bad" : "warn" },
      element("b", {}, rule ? `${severity}[${rule}] ` : `${severity}: `),
      element("span", {}, cause ? `${message}: ${cause}` : message),
    );
  fill(byId("defects"), file.defects.map(describe));
  ftex.addHelp([
    ["[ ]", "larger or smaller mip"],
    [", .", "previous or next face or layer"],
    ["I M P", "invalid texels, modes, against the parent"],
    ["W", "go to the next invalid texel"],
    ...ftex.Stage.HELP,
  ]);
}

function buildChainControls() {
  const faces = file.face_count,
    faceOf = () => state.chain % faces;
  const layers = Array.from({ length: file.layer_count }, (_, layer) =>
    element("option", {}, `Layer ${layer}`),
  );
  const change = ({ target }) => chooseChain(target.selectedIndex * faces + faceOf());
  const options = { ...ftex.FACES.map((label) => ({ label, caption: `Face ${label}` })) };
  fill(
    byId("chains"),
    layers.length > 1 && element("select", { id: "layer", "aria-label": "Layer", change }, layers),
    faces > 1 &&
      ftex.segments("face", options, (face) => chooseChain(state.chain - faceOf() + Number(face))),
  );
}

function followAddress(drawable) {
  const { mip = file.start.mip, surface } = address.settings;
  const chain = Number(surface) in file.chains ? Number(surface) : file.start.chain;
  stage.followAddress();
  offerViews(drawable);
  state.level = Number(mip);
  if (chain === state.chain && state.mips.length) showLevel();
  else showChain(chain);
}

function start(drawable) {
  buildChainControls();
  stage.addEventListener("view", render);
  stage.addEventListener("draw", onDraw);
  addEventListener("theme", () => stage.scene && onDraw());
  byId("next-mark").addEventListener("click", goToNextMark);
  const keys = {
    "[": () => stepMip(-1),
    "]": () => stepMip(1),
    ",": () => chooseChain(state.chain - 1),
    ".": () => chooseChain(state.chain + 1),
    w: goToNextMark,
  };
  ftex.onKeys((key) => keys[key]);
  address.onChange(() => followAddress(drawable));
  followAddress(drawable);
}

buildHeader();
const drawable = file.chains.flatMap(({ mips }) => mips).find(({ texels }) => texels);
if (drawable) start(drawable);
else stage.say("Nothing of this file can be drawn.");
