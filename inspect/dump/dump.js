/* ftex-dump's page. `file` is the texture's entry in the JSON report, with what html.c adds. */
const { data: file, element } = ftex;
const byId = (id) => document.getElementById(id);
const sound = file.mips.filter((mip) => mip.sound);
const channelNames = Object.keys(sound[0].channels);
const isNormalMap = file.role === "normal";
const hasModes = "modes" in sound[0];
const RESERVED = file.mode_colors.length - 1;
const THUMBNAIL = 88; // canvas pixels

const grouped = (count) => count.toLocaleString("en");
const percent = (share) => (share > 0 && share < 1e-4 ? "<0.01%" : `${(100 * share).toFixed(2)}%`);
const signedText = (value) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(3);
const cssColor = (rgb) => "#" + rgb.toString(16).padStart(6, "0");
const swatch = (color) => element("span", { class: "swatch", style: `background: ${color}` });
const muted = (text) => element("span", { class: "muted" }, text);
const modeName = (mode) => (mode === RESERVED ? "reserved" : `mode ${mode}`);

function byteSize(bytes) {
  const power = Math.floor(Math.log2(bytes) / 10);
  return power ? `${(bytes / 1024 ** power).toFixed(1)} ${"KMGT"[power - 1]}iB` : `${bytes} B`;
}

function fillTable(id, rows) {
  const row = (cells) =>
    element("tr", {}, ...cells.map((cell) => element("td", {}, ...[cell].flat())));
  byId(id).replaceChildren(...rows.map(row));
}

/** Groups of views, each {name: [label, key, caption]}. */
function listViews() {
  const vectors = {
    normal: ["Normal", "n", "X, Y and the rebuilt Z as red, green and blue"],
    lit: ["Lit", "l", "If bumps look like dents, green is flipped"],
    x: ["X", "x", "X: white leans right"],
    y: ["Y", "y", "Y: white leans up"],
    z: ["Z", "z", "Z, rebuilt: white faces the viewer"],
  };
  const channels = { rgb: ["Colour", "c", "The codes that a sampler reads, without alpha"] };
  if (channelNames.length === 4) channels.rgba = ["Blend", "", "The colours, blended by alpha"];
  for (const name of channelNames)
    channels[name[0]] = [name[0].toUpperCase(), name[0], `The ${name} channel`];
  const marks = [
    isNormalMap && "Red: outside the unit disc",
    hasModes && "Magenta: a reserved block",
  ];
  const checks = {};
  if (isNormalMap || hasModes) checks.invalid = ["Invalid", "i", marks.filter(Boolean).join(" · ")];
  if (hasModes)
    checks.modes = ["Modes", "m", "Each block's BC7 mode; the key is in the side panel"];
  const wantsVectors = isNormalMap || file.start.view in vectors;
  return [wantsVectors ? vectors : {}, channels, checks].filter(
    (group) => Object.keys(group).length,
  );
}

const viewGroups = listViews();
const views = Object.assign({}, ...viewGroups);
const state = {
  mip: file.mips[file.start.mip],
  view: file.start.view in views ? file.start.view : "rgb",
};
const viewer = new ftex.Viewer(byId("viewer"));
const picture = element("canvas");
const light = ftex.lightControl(byId("light"), () => choose({ view: "lit" }), file.start);

// Pictures

async function load(mip) {
  mip.texels = await ftex.loadTexels(mip.texels);
  for (const view of ["modes", "invalid"])
    if (view in mip) mip[view] = await ftex.loadPicture(mip[view]);
  mip.thumbnail = shrink(mip);
}

const isShrunk = ({ texels, region }) =>
  texels.width !== region.width || texels.height !== region.height;

/** A small copy of a mip's pictures by point samples, which is quick to paint while the light moves. */
function shrink(mip) {
  const scale = Math.min(1, (2 * THUMBNAIL) / Math.max(mip.texels.width, mip.texels.height));
  const sample = (image) => {
    const small = new ImageData(Math.ceil(image.width * scale), Math.ceil(image.height * scale));
    const from = new Int32Array(image.data.buffer),
      to = new Int32Array(small.data.buffer);
    for (let i = 0; i < to.length; i++)
      to[i] =
        from[
          Math.floor(Math.floor(i / small.width) / scale) * image.width +
            Math.floor((i % small.width) / scale)
        ];
    return small;
  };
  const { width, height, data } = sample(mip.texels);
  return {
    texels: { ...mip.texels, width, height, data },
    modes: mip.modes && sample(mip.modes),
    canvas: element("canvas"),
  };
}

function modeAt(modes, index) {
  const [red, green, blue] = modes.data.subarray(4 * index);
  return file.mode_colors.indexOf((red << 16) | (green << 8) | blue);
}

function paintView({ texels, modes, invalid }, view, canvas) {
  const ready = { modes, invalid }[view];
  if (ready) {
    Object.assign(canvas, { width: ready.width, height: ready.height });
    canvas.getContext("2d").putImageData(ready, 0, 0);
    return canvas;
  }
  ftex.paint(texels, view === "invalid" && !isNormalMap ? "dim" : view, light, canvas);
  if (view === "invalid" && modes) markReserved(modes, canvas.getContext("2d"));
  return canvas;
}

function markReserved(modes, context) {
  const image = context.getImageData(0, 0, modes.width, modes.height);
  const from = new Int32Array(modes.data.buffer),
    to = new Int32Array(image.data.buffer);
  const magenta = 0xff000000 | file.mode_colors[RESERVED];
  for (let i = 0; i < to.length; i++) if (from[i] === magenta) to[i] = magenta;
  context.putImageData(image, 0, 0);
}

function drawThumbnail(mip) {
  const small = paintView(mip.thumbnail, state.view, mip.thumbnail.canvas);
  const context = mip.button.firstChild.getContext("2d"),
    scale = THUMBNAIL / Math.max(small.width, small.height);
  const width = small.width * scale,
    height = small.height * scale;
  context.clearRect(0, 0, THUMBNAIL, THUMBNAIL);
  context.imageSmoothingEnabled = scale < 1;
  context.drawImage(small, (THUMBNAIL - width) / 2, (THUMBNAIL - height) / 2, width, height);
}

// The texel pointed at

/** From a place in the upright picture to a place in the mip as it is stored. */
function storedPlace([x, y]) {
  const { region, texels } = state.mip;
  const along = (at, pixels, start, length, reversed) =>
    start + Math.floor(((reversed ? pixels - 1 - at : at) * length) / pixels);
  return [
    along(x, texels.width, region.x, region.width, file.orientation[0] === "l"),
    along(y, texels.height, region.y, region.height, file.orientation[1] === "u"),
  ];
}

function describeVector(xCode, yCode) {
  // The signed scale has a true zero, at code 128.
  const exact = (code) =>
    file.signed ? 127.5 + (127.5 * (code - 127 - (code >= 128))) / 127 : code;
  const vector = ftex.vector(exact(xCode), exact(yCode));
  const tilt = (Math.acos(vector[2]) * 180) / Math.PI;
  return [
    element("span", {}, muted("vector "), vector.map(signedText).join(" ")),
    ftex.isOutsideDisc(xCode, yCode)
      ? element("span", { class: "bad" }, "outside the unit disc")
      : element("span", {}, muted("tilt "), `${tilt.toFixed(1)}°`),
  ];
}

function describeTexel(index, codes) {
  const { mip } = state,
    place = storedPlace(viewer.texel);
  const fact = (label, value) => element("span", {}, muted(`${label} `), value);
  const facts = [fact(isShrunk(mip) ? "average near" : "texel", place.join(","))];
  if (!isNormalMap) facts.unshift(swatch(`rgb(${codes.slice(0, 3)})`));
  if (file.block_side > 1)
    facts.push(fact("block", place.map((at) => Math.floor(at / file.block_side)).join(",")));
  if (hasModes && !isShrunk(mip))
    facts.push(element("span", {}, modeName(modeAt(mip.modes, index))));
  facts.push(
    ...channelNames.map((name, c) => fact(name[0].toUpperCase(), String(codes[c]).padEnd(3))),
  );
  if ("normal" in views) facts.push(...describeVector(codes[mip.texels.x], codes[mip.texels.y]));
  return facts;
}

function showPointer() {
  const { texels, region } = state.mip,
    { texel } = viewer;
  const index = texel && texel[1] * texels.width + texel[0];
  const codes = texel && [...texels.data.subarray(4 * index, 4 * index + 4)];
  const hint = muted("Point at a texel to read it. Scroll to zoom, drag to pan.");
  byId("readout").replaceChildren(...(texel ? describeTexel(index, codes) : [hint]));
  byId("zoom-actual").textContent =
    `${Math.round((100 * viewer.place().scale * texels.width) / region.width)}%`;
  channelNames.forEach((name, c) =>
    drawHistogram(byId(`histogram-${name}`), name, state.mip.channels[name].histogram, codes?.[c]),
  );
  if ("normal" in views) drawScatter(byId("scatter"), texels, codes);
}

// The side panel

function showMeasurements() {
  const { mip } = state,
    { x, y } = mip.texels;
  byId("channels").replaceChildren(
    ...channelNames.flatMap((name, c) => {
      const { min, max, mean, spread } = mip.channels[name];
      const component = !isNormalMap ? "" : c === x ? " (X)" : c === y ? " (Y)" : "";
      const numbers =
        min === max
          ? `always ${min}`
          : `${min}..${max}, mean ${mean.toFixed(1)} ± ${spread.toFixed(1)}`;
      return [
        element("div", { class: "channel" }, element("b", {}, name + component), numbers),
        element("canvas", {
          id: `histogram-${name}`,
          role: "img",
          "aria-label": `Histogram of ${name}`,
        }),
      ];
    }),
  );
  if (isNormalMap)
    fillTable("vectors", [
      [muted("Mean tilt"), `${mip.mean_tilt_deg.toFixed(1)}°`],
      [
        muted("Outside the unit disc"),
        element(
          "span",
          { class: mip.outside_disc_texels ? "bad" : "" },
          percent(mip.outside_disc_share),
        ),
      ],
    ]);
  if (hasModes) {
    const counts = [...mip.bc7_modes, mip.reserved_blocks],
      total = counts.reduce((a, b) => a + b);
    const row = (count, mode) => [
      [swatch(cssColor(file.mode_colors[mode])), ` ${modeName(mode)}`],
      grouped(count),
      percent(count / total),
    ];
    fillTable(
      "modes",
      counts.map(row).filter((_, mode) => counts[mode]),
    );
  }
  fillTable("storage", [
    [muted(`Mip ${mip.level} offset`), grouped(mip.offset)],
    [muted(`Mip ${mip.level} bytes`), grouped(mip.size)],
    [muted("File"), byteSize(file.file_size)],
    [muted("VRAM"), byteSize(file.vram_bytes)],
    [muted("VRAM as RGBA8"), byteSize(file.rgba8_vram_bytes)],
  ]);
}

// Choosing

const next = { ...state }; // becomes the state at the next frame
let shownMip = null,
  framePending = false;

function render() {
  const { mip, view } = state,
    { region } = mip;
  if (mip !== shownMip) showMeasurements();
  shownMip = mip;
  for (const other of sound) other.button.setAttribute("aria-pressed", other === mip);
  for (const name in views) byId(`view-${name}`).setAttribute("aria-pressed", name === view);
  byId("light-angles").textContent = `azimuth ${light.azimuth}°, elevation ${light.elevation}°`;
  byId("caption").textContent = [
    views[view][2],
    (region.width < mip.width || region.height < mip.height) &&
      `cropped to ${Object.values(region)}`,
    isShrunk(mip) &&
      `shrunk to ${mip.texels.width}×${mip.texels.height}; use --crop for exact texels`,
  ]
    .filter(Boolean)
    .join(" · ");
  // The grid counts from the picture's top left corner, wherever that is in its block.
  const [x, y] = storedPlace([0, 0]),
    [across, down] = file.orientation;
  viewer.blocks = isShrunk(mip)
    ? null
    : { side: file.block_side, x: across === "l" ? -x - 1 : x, y: down === "u" ? -y - 1 : y };
  viewer.show(paintView(mip, view, picture));
  sound.forEach(drawThumbnail);
  showPointer();
}

/** Paints at most once a frame, however fast the light is dragged. */
function choose(changes) {
  Object.assign(next, changes);
  if (framePending) return;
  framePending = true;
  requestAnimationFrame(() => {
    framePending = false;
    Object.assign(state, next);
    render();
  });
}

function stepMip(step) {
  const mip = sound[sound.indexOf(next.mip) + step];
  mip?.button.scrollIntoView({ block: "nearest" });
  if (mip) choose({ mip });
}

function zoomToActual() {
  viewer.zoomBy(state.mip.region.width / state.mip.texels.width / viewer.place().scale);
}

function onKey(event) {
  const key = ftex.plainKey(event)?.toLowerCase();
  if (!key || event.defaultPrevented) return;
  const view = Object.keys(views).find((name) => views[name][1] === key);
  const action = {
    "[": () => stepMip(-1),
    "]": () => stepMip(1),
    0: zoomToActual,
    "?": () => byId("help").togglePopover(),
    t: ftex.toggleTheme,
  }[key];
  if (view) choose({ view });
  else if (action) action();
  else if (!viewer.zoomByKey(key)) return;
  event.preventDefault();
}

function button(attributes, onClick, ...children) {
  const made = element("button", attributes, ...children);
  made.addEventListener("click", onClick);
  return made;
}

function buildHeader() {
  const name = file.path.split("/").pop();
  document.title = `${name} · ftex-dump`;
  Object.assign(byId("name"), { textContent: name, title: file.path });
  const badges = [
    `${file.format} in ${file.container}`,
    `${file.width}×${file.height}`,
    file.role_from ? `role: ${file.role}, from the ${file.role_from}` : "role unknown",
    file.layer_count > 1 && `layer ${file.layer} of ${file.layer_count}`,
    file.face && `face ${file.face}`,
    file.swizzle !== "rgba" && `swizzle ${file.swizzle}`,
    file.orientation !== "rd" && `stored ${file.orientation}, shown upright`,
    file.premultiplied && "premultiplied",
    file.supercompression,
  ];
  byId("badges").append(
    ...badges.filter(Boolean).map((text) => element("span", { class: "badge muted" }, text)),
  );
  byId("defects").append(
    ...file.defects.map(({ rule, severity, message, cause }) =>
      element(
        "li",
        { class: severity === "error" ? "bad" : "warn" },
        element("b", {}, `${severity}[${rule}] `),
        element("span", {}, cause ? `${message}: ${cause}` : message),
      ),
    ),
  );
}

function buildControls() {
  for (const mip of file.mips) {
    const size = element("small", {}, mip.sound ? `${mip.width}×${mip.height}` : "damaged");
    mip.button = button(
      { id: `mip-${mip.level}` },
      () => choose({ mip }),
      element("canvas", { width: THUMBNAIL, height: THUMBNAIL }),
      element("span", {}, `Mip ${mip.level}`, size),
    );
    mip.button.disabled = !mip.sound;
    byId("mips").append(mip.button);
  }
  for (const group of viewGroups) {
    const buttons = Object.entries(group).map(([view, [label, key, caption]]) =>
      button(
        { id: `view-${view}`, title: key ? `${caption} (${key.toUpperCase()})` : caption },
        () => choose({ view }),
        label,
      ),
    );
    byId("views").append(element("span", { class: "segments" }, ...buttons));
  }
  byId("light-section").hidden = byId("scatter-section").hidden = !("normal" in views);
  byId("modes-section").hidden = !hasModes;
}

function listen() {
  byId("theme").addEventListener("click", ftex.toggleTheme);
  byId("zoom-in").addEventListener("click", () => viewer.zoomBy(2));
  byId("zoom-out").addEventListener("click", () => viewer.zoomBy(0.5));
  byId("zoom-actual").addEventListener("click", zoomToActual);
  byId("zoom-fit").addEventListener("click", () => viewer.camera.fit());
  viewer.camera.addEventListener("change", showPointer);
  addEventListener("theme", showPointer);
  addEventListener("keydown", onKey);
}

buildHeader();
buildControls();
await Promise.all(sound.map(load));
render();
listen();
viewer.container.focus({ preventScroll: true, focusVisible: false });
document.querySelector("main").setAttribute("aria-busy", false);
