/* From a finding's bundle, which illustration.c describes, to the sides of a Stage's scene. */
{
  const { Texels, sizeOf } = ftex;

  const codeOf = (component) => 127.5 + 127.5 * component;
  const componentOf = (code) => code / 127.5 - 1;

  /** Each changes, in place, the `codes` of the texel that starts `at`. `means` are those of the
   *  picture's channels. */
  const TURNS = {
    "invert-green"(codes, at, { y }) {
      codes[at + y] = 255 - codes[at + y];
    },
    swap(codes, at, { x, y }) {
      [codes[at + x], codes[at + y]] = [codes[at + y], codes[at + x]];
    },
    "swap-and-invert"(...texel) {
      TURNS.swap(...texel);
      TURNS["invert-green"](...texel);
    },
    "rebuild-z"(codes, at, { x, y }) {
      codes[at + 2] = codeOf(ftex.vector(codes[at + x], codes[at + y])[2]);
    },
    /** Such vectors are slopes that nobody normalised, so a Z that is not stored was 1. */
    shorten(codes, at, { x, y, channels }) {
      const z = channels > 2 && x < 2 && y < 2 ? componentOf(codes[at + 2]) : 1;
      const length = Math.hypot(componentOf(codes[at + x]), componentOf(codes[at + y]), z) || 1;
      for (const c of [x, y]) codes[at + c] = codeOf(componentOf(codes[at + c]) / length);
    },
    "undo-gamma"(codes, at, { x }, means) {
      const curve = means[x] > 128 ? ftex.CURVES.toLinear : ftex.CURVES.toSrgb;
      for (let c = at; c < at + 3; c++) codes[c] = curve(codes[c]);
    },
    level(codes, at, { x, y }, means) {
      for (const c of [x, y]) codes[at + c] += 127.5 - means[c];
    },
    premultiply(codes, at) {
      for (let c = at; c < at + 3; c++) codes[c] = (codes[c] * codes[at + 3]) / 255;
    },
  };

  async function loadLayer(layer, pictures, cutoff) {
    const texels = await Texels.load({ ...layer, cutoff: 255 * cutoff }, pictures);
    const turn = TURNS[layer.turn],
      means = turn && texels.means();
    for (const { data } of turn ? texels.parts.map(({ image }) => image) : [])
      for (let at = 0; at < data.length; at += 4) turn(data, at, texels.format, means);
    return texels;
  }

  const listed = (...parts) => parts.filter(Boolean).join(", ");
  const placeOf = ({ layer, face, level, frame }) =>
    listed(
      layer !== undefined && `layer ${layer}`,
      face && `face ${face}`,
      `mip ${level}`,
      sizeOf(frame),
    );

  function titleOf(layer, { source }, { isFirst, isMended, isShrunk }) {
    const fault = isFirst ? "which has the fault" : source.fault && `faulty too: ${source.fault}`;
    const titles = {
      texture: [isMended ? "Before" : "As it is", placeOf(layer)],
      source: [
        "Its source image",
        listed(source.name, fault, source.is_bottom_up && "turned over"),
      ],
      mip: [`Mip ${layer.level}`, isShrunk ? "shrunk, for comparison" : "for comparison"],
      mended: ["As it should be", ""],
      repaired: ["After", layer.turn ? "as it is now imported" : placeOf(layer)],
    };
    const [name, caption] = titles[layer.shows];
    return { name, caption };
  }

  /** Gives the `sides`, and the bundle's data as `shown`. */
  async function loadSides({ bundle, severity }) {
    const { pictures, data: shown } = await ftex.loadBundle(bundle);
    const beside =
      shown.beside && !shown.beside.parts ? { ...shown.is, ...shown.beside } : shown.beside;
    const loadSide = async (layer) => {
      const texels = await loadLayer(layer, pictures, shown.cutoff),
        isFirst = layer === shown.is;
      const { name, caption } = titleOf(layer, shown, {
        isFirst,
        isMended: severity === "mended",
        isShrunk: texels.isShrunk,
      });
      const sampled =
        isFirst && shown.has_wrong_tag
          ? ftex.showAsSampled(texels, shown.role, shown.is_read_as_srgb)
          : "";
      return { name, caption: caption + sampled, texels };
    };
    return { sides: await Promise.all([shown.is, beside].filter(Boolean).map(loadSide)), shown };
  }

  ftex.loadSides = loadSides;
}
