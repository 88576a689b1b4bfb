/* The table of every texture. Rows are made as they are scrolled to, so that thousands open at once. */
{
  const { element, fill, muted, address, counted, byteSize } = ftex;
  const ROWS_AT_A_TIME = 150;
  const SEVERITIES = ["note", "warning", "error"];
  const TONES = { error: "bad", warning: "warn", note: "muted", mended: "good" };

  const nameOf = ({ path, image }) =>
    (path === "-" ? "standard input" : path) +
    (image ? `, image ${image.index} ${image.name ?? ""}`.trimEnd() : "");

  const conventionOf = ({ convention }) =>
    ({ opengl: "OpenGL", directx: "DirectX" })[convention] ?? convention;

  /** As the summary's most_lost has them: every angle before every PSNR. A texture that does not
   *  match its source is stale or broken, and how far off it is says nothing of compression. */
  function lossOf({ source }) {
    if (!source?.matches) return null;
    return source.mean_deg ?? -(source.psnr_db ?? Number.MAX_VALUE);
  }

  function describeLoss({ source }) {
    if (!source) return "";
    if (!source.matches) return muted("differs from its source");
    const { mean_deg: mean, p99_deg: p99, psnr_db: psnr, scale } = source;
    const amount =
      mean !== undefined
        ? [`${mean.toFixed(2)}°`, muted(`, p99 ${p99.toFixed(1)}°`)]
        : psnr === null
          ? "none"
          : `${psnr.toFixed(1)} dB`;
    return element(
      "span",
      { title: `Against ${source.path}` },
      amount,
      scale !== 1 && muted(` at ${Math.round(100 * scale)}%`),
    );
  }

  function describeFindings({ findings, checked }) {
    const link = ({ rule, severity, name }) =>
      element("a", { href: `#${name}`, class: TONES[severity] }, rule);
    return findings.length ? findings.map(link) : checked ? "" : muted("not checked");
  }

  /** `value` is what a column is sorted by. Those that are `descending` start with the worst. */
  const COLUMNS = {
    path: { title: "Texture", value: nameOf, cell: (file) => ftex.pathLabel(nameOf(file)) },
    findings: {
      title: "Findings",
      descending: true,
      cell: describeFindings,
      value: ({ findings }) =>
        Math.max(-1, ...findings.map(({ severity }) => SEVERITIES.indexOf(severity))),
    },
    role: { title: "Role", value: ({ role }) => role },
    format: { title: "Format", value: ({ format }) => format },
    size: {
      title: "Size",
      descending: true,
      isNumber: true,
      value: ({ width, height }) => width * height,
      cell: (file) => file.width > 0 && ftex.sizeOf(file),
    },
    vram: {
      title: "VRAM",
      descending: true,
      isNumber: true,
      value: (file) => file.vram_bytes,
      cell: (file) => file.vram_bytes > 0 && byteSize(file.vram_bytes),
    },
    convention: { title: "Convention", value: conventionOf },
    loss: {
      title: "Loss",
      hint: "What compression cost against the source image: the mean angle, or the PSNR",
      descending: true,
      value: lossOf,
      cell: describeLoss,
    },
  };

  const collator = new Intl.Collator("en", { numeric: true });

  /** Textures with no value come last, either way round. */
  function sorted(textures, { value }, descending) {
    const order = ([a], [b]) =>
      a == null || b == null
        ? (a == null) - (b == null)
        : (descending ? -1 : 1) * (typeof a === "string" ? collator.compare(a, b) : a - b);
    return textures
      .map((file) => [value(file), file])
      .sort(order)
      .map(([, file]) => file);
  }

  const classOf = ({ isNumber }) => (isNumber ? "number" : "");
  const rowOf = (file) =>
    element(
      "tr",
      {},
      Object.values(COLUMNS).map((column) =>
        element("td", { class: classOf(column) }, (column.cell ?? column.value)(file)),
      ),
    );

  /** Each finding of the textures has the `name` by which an address chooses it. */
  function textureTable(section, textures, totals) {
    const head = element("tr"),
      body = element("tbody"),
      count = muted();
    const filter = ftex.filterBox(
      { placeholder: "Filter by path, role, format or rule", "aria-label": "Filter the table" },
      () => show(),
      () => body.rows[0]?.querySelector("a")?.click(),
    );
    const more = element("button", { id: "more", click: () => addRows() }, "Show more");
    const rows = element(
      "div",
      { id: "rows" },
      element("table", {}, element("thead", {}, head), body),
      more,
    );
    let sortBy,
      descending,
      listed = [];

    function addRows() {
      body.append(...listed.slice(body.rows.length, body.rows.length + ROWS_AT_A_TIME).map(rowOf));
      more.hidden = body.rows.length === listed.length;
    }

    function show() {
      const wordsOf = (file) =>
        [
          nameOf(file),
          file.role,
          file.format,
          conventionOf(file),
          file.findings.map(({ rule }) => rule),
        ].join(" ");
      listed = sorted(
        textures.filter((file) => filter.accepts(wordsOf(file))),
        COLUMNS[sortBy],
        descending,
      );
      for (const cell of head.cells) cell.removeAttribute("aria-sort");
      head
        .querySelector(`#sort-${sortBy}`)
        .parentNode.setAttribute("aria-sort", descending ? "descending" : "ascending");
      const vram = listed.reduce((sum, file) => sum + file.vram_bytes, 0);
      fill(
        count,
        listed.length || !textures.length
          ? `${counted(listed.length, "texture")}, ${byteSize(vram)} of VRAM`
          : filter.noMatch(),
        listed.length === textures.length && totals,
      );
      fill(body);
      rows.scrollTop = 0;
      addRows();
    }

    function sortOn(name) {
      const goesDown = name === sortBy ? !descending : COLUMNS[name].descending;
      address.update({ sort: name, order: goesDown ? null : "ascending" });
      followAddress();
    }

    /** A table that is already so sorted keeps its rows, and its place among them. */
    function followAddress() {
      const { sort, order } = address.settings;
      const wanted = [ftex.isAmong(sort, COLUMNS) ? sort : "findings", order !== "ascending"];
      if (wanted[0] === sortBy && wanted[1] === descending) return;
      [sortBy, descending] = wanted;
      show();
    }

    const heading = ([name, column]) =>
      element(
        "th",
        { class: classOf(column) },
        element(
          "button",
          { id: `sort-${name}`, title: column.hint ?? "Sort", click: () => sortOn(name) },
          column.title,
        ),
      );
    fill(head, Object.entries(COLUMNS).map(heading));
    fill(section, element("div", { class: "bar" }, filter.input, count), rows);
    new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && addRows(), {
      root: rows,
      rootMargin: "600px",
    }).observe(more);
    return { followAddress };
  }

  Object.assign(ftex, { SEVERITIES, TONES, nameOf, textureTable });
}
