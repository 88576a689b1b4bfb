/* The side panel: the figures of the mip that is shown. */
{
  const {
    data: file,
    element,
    fill,
    byId,
    muted,
    toned,
    swatch,
    tableRow,
    grouped,
    percent,
    byteSize,
  } = ftex;
  const isNormalMap = file.role === "normal";

  const isWhole = (mip) => mip.sound || mip.surviving_rows === mip.height;
  const modeName = (mode) =>
    mode === file.mode_colors.length - 1 ? "reserved" : (file.mode_names?.[mode] ?? `mode ${mode}`);
  const table = (id, rows) =>
    element(
      "table",
      { id },
      rows.filter(Boolean).map((row) => tableRow(row)),
    );
  const section = (title, scope, ...children) =>
    element("section", {}, element("h2", {}, title, muted(scope)), ...children);

  function describeChannel(mip, [name, { min, max, mean, spread }], c) {
    const { x, y } = mip.texels.format;
    const component = (isNormalMap && { [x]: " (X)", [y]: " (Y)" }[c]) || "";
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
  }

  function describeModes(counts) {
    const total = counts.reduce((a, b) => a + b);
    const row = (count, mode) =>
      count && [
        [swatch(ftex.cssColor(file.mode_colors[mode])), ` ${modeName(mode)}`],
        grouped(count),
        percent(count / total),
      ];
    return table("mode-counts", counts.map(row));
  }

  /** The scatter is drawn from the picture; all else was measured over every texel there is. */
  function showPanel(mip, hasVectors) {
    const { texels } = mip;
    const modes = mip.named_modes
      ? Object.values(mip.named_modes)
      : (mip.bc7_modes ?? mip.uastc_modes);
    const measured = isWhole(mip)
      ? "whole mip"
      : `the ${grouped(mip.surviving_rows)} rows that survive`;
    const isCropped = texels.frame.width < mip.width || texels.frame.height < mip.height;
    const pictured = isCropped
      ? "the crop only"
      : texels.isShrunk
        ? "the shrunk picture"
        : measured;
    const scatter = {
      id: "scatter",
      role: "img",
      "aria-label": "Scatter of X against Y, with the unit circle",
    };
    fill(
      document.querySelector("aside"),
      hasVectors && section("X against Y", pictured, element("canvas", scatter)),
      isNormalMap &&
        section(
          "Normals",
          measured,
          table("vectors", [
            [muted("Mean tilt"), `${mip.mean_tilt_deg.toFixed(1)}°`],
            [
              muted("Outside the unit disc"),
              toned(mip.outside_disc_texels ? "bad" : "", percent(mip.outside_disc_share)),
            ],
          ]),
        ),
      section(
        "Channels",
        measured,
        element(
          "div",
          { id: "channels" },
          Object.entries(mip.channels).map((entry, c) => describeChannel(mip, entry, c)),
        ),
      ),
      modes && section("Modes", measured, describeModes([...modes, mip.reserved_blocks])),
      section(
        "Storage",
        "",
        table("storage", [
          [muted(`Mip ${mip.level} offset`), grouped(mip.offset)],
          [muted(`Mip ${mip.level} bytes`), grouped(mip.size)],
          [muted("File"), byteSize(file.file_size)],
          [muted("VRAM"), byteSize(file.vram_bytes)],
          [muted("VRAM as RGBA8"), byteSize(file.rgba8_vram_bytes)],
        ]),
      ),
    );
  }

  /** `codes` are those of a texel to mark, if any. */
  function drawCharts(mip, codes) {
    Object.entries(mip.channels).forEach(([name, { histogram }], c) =>
      ftex.drawHistogram(byId(`histogram-${name}`), name, histogram, codes?.[c]),
    );
    if (byId("scatter")) ftex.drawScatter(byId("scatter"), mip.texels, codes);
  }

  Object.assign(ftex, { isWhole, modeName, showPanel, drawCharts });
}
