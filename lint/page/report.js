/* ftex-lint's report. `files` and `summary` are the JSON report's, with what report.c adds. */
const { data, address, byId, element, fill, toned, badge, counted, sentence, sizeOf } = ftex;
const { SEVERITIES, TONES, nameOf } = ftex;
const { files, summary } = data;

const UNREADABLE = { what: "The file could not be read.", looks: "Nothing in it was checked." };
const MENDED_BY = { fix: "ftex-lint --fix", "unsafe-fix": "ftex-lint --fix --unsafe-fixes" };

const REPAIRS = {
  rewrap: "putting the same blocks under a correct header.",
  retag: "giving the same blocks another format tag.",
  "invert-green": "inverting green.",
  "swap-xy": "exchanging X and Y.",
  unswizzle: "moving X and Y to red and green.",
  "rebuild-mips": "making the mips again from the first.",
  encode: "encoding the source image again.",
  "change-import": "changing the import setting that inverts green.",
};
const PLAIN_DRIFT = 40; // codes
const MOST_GAIN = 12;
const SMALL_PLACE = 1 / 16; // of a picture's side: a fault that small opens enlarged

const stage = new ftex.Stage(byId("stage"));
let region = null; // of the finding that is shown

// The list

const ruleOf = ({ rule }) => data.rules[rule] ?? UNREADABLE;
const rankOf = ({ severity }) => SEVERITIES.indexOf(severity); // -1 for what was mended

/** Gives each finding a name that stays the same from run to run, for links. */
function itemsOf(file) {
  if (file.unreadable)
    file.findings.push({ rule: "unreadable", severity: "error", message: file.unreadable });
  const path =
    encodeURIComponent(file.path).replaceAll("%2F", "/") +
    (file.image ? `:${file.image.index}` : "");
  const mended = (file.fixed ?? []).map((finding) => ({ ...finding, severity: "mended" }));
  return [...file.findings, ...mended].map((finding, i, all) => {
    const earlier = all.slice(0, i).filter(({ rule }) => rule === finding.rule).length;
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
    const label = finding.severity === "mended" ? `mended: ${finding.rule}` : finding.rule;
    const noun = finding.severity !== "mended" && finding.severity;
    return { label, noun, tone, about, items: alike };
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
  const isMended = severity === "mended";
  const option = severity !== "note" && MENDED_BY[remedy?.by];
  fill(
    byId("about"),
    element("h1", { id: "path" }, ftex.pathLabel(nameOf(file))),
    badge(`${severity}: ${rule}`, TONES[severity]),
    element("p", { id: "looks" }, isMended ? "The fault is gone." : sentence(looks ?? what)),
    line(
      "found",
      isMended ? "It was:" : "Found:",
      sentence(message),
      cause && ` ${sentence(cause)}`,
    ),
    line(
      "fix",
      isMended ? "Mended by:" : "To mend:",
      isMended ? REPAIRS[finding.kind] : fix && sentence(fix),
      isMended && finding.lasting_cure && ` To make it last: ${finding.lasting_cure}.`,
      option && [" ", element("code", {}, option), " can mend the texture."],
    ),
  );
  const facts = [
    file.format && `${file.format} in ${file.container}`,
    file.width && sizeOf(file),
    file.mip_count && counted(file.mip_count, "mip"),
    file.role_from && `role ${file.role}, from ${file.role_file ?? `the ${file.role_from}`}`,
    file.source && `source ${file.source.path}`,
    file.import_file && `imported by ${file.import_file}`,
    file.target && `target ${file.target}`,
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

/** The view that the scene asks for; else that of the channel in which its sides differ most. */
function viewThatShows(sides, shown) {
  if (shown.view || sides.length < 2) return shown.view;
  const [is, beside] = sides.map(({ texels }) => texels);
  // A channel that only the first has may have been packed in from elsewhere.
  const { channels } = beside.format;
  const compared = shown.has_vectors ? Math.min(channels, is.format.channels) : channels;
  return ftex.whereTheyDiffer([is, beside], region ?? is.frame, shown.has_vectors, compared);
}

/** A drift of a few codes shows only if the second picture's mean is made grey, and the rest is
 *  made stronger. */
function contrastView(sides, shown) {
  const [means, middles] = sides.map(({ texels }) => texels.means()),
    { x, y } = sides[0].texels.format;
  const channels = shown.has_vectors ? [x, y] : [0, 1, 2];
  const drift = Math.max(...channels.map((c) => Math.abs(means[c] - middles[c])));
  const gain = ftex.clamp(Math.round(PLAIN_DRIFT / drift), 1, MOST_GAIN);
  for (const { texels } of sides) texels.format.contrast = { channels, middles, gain };
  const caption = `The mean of the second picture is grey, and differences are ${gain} times as strong`;
  return { contrast: { label: "Contrast", caption } };
}

function showPictures({ sides, shown }, finding) {
  const [{ texels }] = sides,
    { zoom, pin } = address.settings;
  region = shown.region;
  byId("next-place").hidden = !region;
  const channels = Math.max(...sides.map((side) => side.texels.format.channels));
  const views = ftex.viewsOf(shown.has_vectors, channels);
  if (shown.cutoff && channels === 4) {
    const caption = `White passes the alpha test at ${shown.cutoff}`;
    views.push({ cutout: { label: "Cut-out", caption } });
  }
  if (shown.view === "contrast" && sides.length > 1) views.push(contrastView(sides, shown));
  stage.offer(views, viewThatShows(sides, shown), "lit");
  stage.show({
    sides,
    boxes: region ? [region] : [],
    wanted: shown.convention,
    isAboutGreen: finding.rule.endsWith("-flipped"),
    note: texels.isShrunk && "shrunk; ftex-dump --html shows every texel",
  });
  const isSmall = (side) => region[side] < SMALL_PLACE * texels.frame[side];
  const isHidden = byId("report").hidden; // and so has no size to zoom to
  if (region && !zoom && !pin && !isHidden && (isSmall("width") || isSmall("height")))
    stage.goTo(closeUp(), null);
}

/** All of the place, or of a thin one, such as an edge, the middle. */
function closeUp() {
  const { x, y, width, height } = region,
    most = Math.max(4 * Math.min(width, height), 16);
  const [across, down] = [Math.min(width, most), Math.min(height, most)];
  return {
    x: x + ((width - across) >> 1),
    y: y + ((height - down) >> 1),
    width: across,
    height: down,
  };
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
  if (item?.finding.bundle)
    stage.load(
      () => ftex.loadSides(item.finding),
      (loaded) => showPictures(loaded, item.finding),
    );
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
    [summary.fixed, `${summary.fixed} mended`, "good"],
    [summary.unreadable, `${summary.unreadable} unreadable`, "bad"],
    [
      !(summary.errors + summary.warnings + summary.notes + summary.unreadable),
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
      listing.followAddress();
    }),
  );
  ftex.addHelp([
    ["J K", "next or previous finding"],
    ["W", "go to the place of the fault"],
    ...ftex.Stage.HELP,
  ]);
}

const goToPlace = () => region && stage.scene && stage.goTo(closeUp());

showHeader();
showTab();
address.onChange(showTab);
ftex.onKeys((key) => key === "w" && goToPlace);
byId("next-place").addEventListener("click", goToPlace);
const listing = new ftex.Listing(document.querySelector("nav"), groups, chooseItem);
listing.followAddress();
