/* ftex-lint's report. `files` and `summary` are the JSON report's, with what report.c adds. */
const { data, address, byId, element, fill, toned, muted, badge, counted, sentence, sizeOf } = ftex;
const { Texels, FACES, SEVERITIES, TONES, nameOf } = ftex;
const { files, summary } = data;

const UNREADABLE = { what: "The file could not be read.", looks: "Nothing in it was checked." };
const MENDED_BY = { fix: "ftex-lint --fix", "unsafe-fix": "ftex-lint --fix --unsafe-fixes" };

const stage = new ftex.Stage(byId("stage"));
let region = null; // of the finding that is shown

// The list

const ruleOf = ({ rule }) => data.rules[rule] ?? UNREADABLE;
const rankOf = ({ severity }) => SEVERITIES.indexOf(severity);

/** Gives each finding a name that stays the same from run to run, for links. */
function itemsOf(file) {
  if (file.unreadable)
    file.findings.push({ rule: "unreadable", severity: "error", message: file.unreadable });
  const path =
    encodeURIComponent(file.path).replaceAll("%2F", "/") +
    (file.image ? `:${file.image.index}` : "");
  return file.findings.map((finding, i) => {
    const earlier = file.findings.slice(0, i).filter(({ rule }) => rule === finding.rule).length;
    finding.name = `${path}@${finding.rule}${earlier ? `~${earlier + 1}` : ""}`;
    const words = `${finding.rule} ${finding.severity} ${ruleOf(finding).what}`;
    // Each finding opens as it shows its fault, whatever was chosen for the last.
    const resets = { view: null, green: null };
    return { file, finding, name: finding.name, title: nameOf(file), words, resets };
  });
}

/** The most severe cause first, and of those the commonest. */
function groupByCause(items) {
  const causes = new Map();
  for (const item of items.sort((a, b) => rankOf(b.finding) - rankOf(a.finding))) {
    const key = `${item.finding.severity} ${item.finding.rule}`;
    if (!causes.has(key)) causes.set(key, []);
    causes.get(key).push(item);
  }
  const groupOf = (alike) => {
    const [{ finding }] = alike;
    const [tone, about] = [TONES[finding.severity], sentence(ruleOf(finding).what)];
    return { label: finding.rule, tone, about, items: alike };
  };
  return [...causes.values()]
    .sort((a, b) => rankOf(b[0].finding) - rankOf(a[0].finding) || b.length - a.length)
    .map(groupOf);
}

// The words

const line = (id, label, ...text) =>
  text[0] && element("p", { id }, toned("label", `${label} `), text);

function showWords({ file, finding }) {
  const { what, why, looks } = ruleOf(finding),
    { severity, rule, message, cause, fix, remedy } = finding;
  const option = severity !== "note" && MENDED_BY[remedy?.by];
  fill(
    byId("about"),
    element("h1", { id: "path" }, nameOf(file)),
    badge(`${severity}: ${rule}`, TONES[severity]),
    element("p", { id: "looks" }, sentence(looks ?? what)),
    line("found", "Found:", sentence(message), cause && ` ${sentence(cause)}`),
    line(
      "fix",
      "To mend:",
      fix && sentence(fix),
      option && [" ", element("code", {}, option), " can mend the texture."],
    ),
  );
  const facts = [
    file.format && `${file.format} in ${file.container}`,
    file.width && sizeOf(file),
    file.mip_count && counted(file.mip_count, "mip"),
    file.role_from && `role ${file.role}, from ${file.role_file ?? `the ${file.role_from}`}`,
    file.source && `source ${file.source.path}`,
  ];
  fill(
    byId("details"),
    element(
      "summary",
      {},
      remedy?.command ? "Why it matters, and a command that mends it" : "Why it matters",
    ),
    element(
      "div",
      {},
      why && element("p", {}, sentence(why)),
      line("facts", "Texture:", facts.filter(Boolean).join(", ")),
      line("command", "Command:", remedy?.command && element("code", {}, remedy.command)),
    ),
  );
  byId("details").hidden = !why;
}

// The pictures

/** What illustration.c calls a turn: each gives the mended X and Y codes. */
const TURNS = {
  "invert-green": (x, y) => [x, 255 - y],
  swap: (x, y) => [y, x],
  "swap-and-invert": (x, y) => [y, 255 - x],
};

function turn({ format, parts }, mend) {
  for (const { data: codes } of mend ? parts.map(({ image }) => image) : [])
    for (let at = 0; at < codes.length; at += 4)
      [codes[at + format.x], codes[at + format.y]] = mend(
        codes[at + format.x],
        codes[at + format.y],
      );
}

async function loadSides({ file, finding }) {
  const { pictures, data: shown } = await ftex.loadBundle(finding.bundle);
  const load = (layer) => layer && Texels.load(layer, pictures);
  const [is, beside] = await Promise.all(
    [shown.is, shown.turn ? shown.is : shown.beside].map(load),
  );
  const sides = [];
  if (is) {
    const place = [
      file.layer_count > 1 && `layer ${finding.layer ?? 0}`,
      file.face_count > 1 && `face ${FACES[finding.face ?? 0]}`,
      `mip ${shown.level}`,
      sizeOf(is.frame),
    ];
    const sampled = ftex.showAsSampled(is, file.role, shown.has_wrong_tag);
    sides.push({
      name: "As it is",
      caption: place.filter(Boolean).join(", ") + sampled,
      texels: is,
    });
  }
  if (beside) {
    turn(beside, TURNS[shown.turn]);
    const titles = {
      source: { name: "Its source image", caption: "from which it should be made" },
      parent: { name: `Mip ${shown.level - 1}`, caption: "shrunk, for comparison" },
    };
    sides.push({ name: "As it should be", ...titles[shown.beside_is], texels: beside });
  }
  return { sides, shown, finding };
}

function showPictures({ sides, shown, finding }) {
  region = shown.region;
  byId("next-place").hidden = !region;
  const channels = Math.max(...sides.map(({ texels }) => texels.format.channels));
  stage.offer(ftex.viewsOf(shown.has_vectors, channels), "lit");
  stage.show({
    sides,
    boxes: region ? [region] : [],
    wanted: shown.is_green_down ? "directx" : "opengl",
    isAboutGreen: finding.rule === "normal-green-flipped",
    note: sides[0].texels.isShrunk && "shrunk; ftex-dump --html shows every texel",
  });
}

function whyNoPicture({ severity, has_no_room: hasNoRoom }) {
  if (hasNoRoom)
    return "The report has no room for more pictures. Lint fewer files to see this one.";
  return severity === "note"
    ? "Notes have no pictures."
    : "There is nothing to draw for this finding.";
}

// Choosing

function chooseItem(item, missingName) {
  region = null;
  stage.followAddress();
  if (item) showWords(item);
  else {
    fill(byId("about"), missingName && element("h1", { id: "path" }, missingName));
    byId("details").hidden = true;
  }
  if (item?.finding.bundle) stage.load(() => loadSides(item), showPictures);
  else if (item) stage.say(whyNoPicture(item.finding));
  else stage.say(missingName ? "This run has no such finding." : "Nothing was found.");
}

const textures = files.filter((file) => "role" in file);
const groups = groupByCause(files.flatMap(itemsOf));

let table = null; // made when it is first shown

function showTab() {
  const tab = address.settings.tab ?? (groups.length || address.name ? "findings" : "textures");
  const isTable = tab === "textures",
    section = byId("textures");
  ftex.press(byId("tabs"), isTable ? tab : "findings");
  byId("report").hidden = isTable;
  section.hidden = !isTable;
  const saved =
    summary.rgba8_bytes > 0 && `; as RGBA8 they would take ${ftex.byteSize(summary.rgba8_bytes)}`;
  if (isTable) (table ??= ftex.textureTable(section, textures, saved)).followAddress();
}

function showHeader() {
  const counts = [
    [summary.errors, counted(summary.errors, "error"), "bad"],
    [summary.warnings, counted(summary.warnings, "warning"), "warn"],
    [summary.notes, counted(summary.notes, "note")],
    [summary.unreadable, `${summary.unreadable} unreadable`, "bad"],
    [
      !groups.length && !summary.unreadable,
      textures.length ? "no findings" : "no textures",
      textures.length ? "good" : "warn",
    ],
    [summary.not_checked, `${summary.not_checked} not checked`, "warn"],
    [summary.baselined, `${summary.baselined} in the baseline`],
  ].filter(([count]) => count);
  document.title = `ftex-lint: ${counts.map(([, text]) => text).join(", ")}`;
  fill(
    byId("summary"),
    counts.map(([, text, tone]) => badge(text, tone)),
  );
  const tabs = {
    findings: { label: "Findings" },
    textures: { label: counted(textures.length, "texture") },
  };
  fill(
    byId("tabs"),
    ftex.segments("tab", tabs, (tab) => {
      address.go({ tab });
      showTab();
    }),
  );
  ftex.addHelp([
    ["J K", "next or previous finding"],
    ["W", "go to the place of the fault"],
    ...ftex.Stage.HELP,
  ]);
}

const goToPlace = () => region && stage.scene && stage.goTo(region);

showHeader();
showTab();
addEventListener("hashchange", showTab);
ftex.onKeys((key) => key === "w" && goToPlace);
byId("next-place").addEventListener("click", goToPlace);
new ftex.Listing(document.querySelector("nav"), groups, chooseItem).followAddress();
