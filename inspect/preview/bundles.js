/* The two reports' pictures, which lie beside the page and are loaded when they are chosen. */
{
  const { element } = ftex;
  const MOST_KEPT = 3; // so that another mip of the same texture loads nothing
  const REPLACED = "Another run has replaced this report. Reload the page to see it.";
  const MISSING =
    "Its pictures are missing. If another run has replaced this report, reload the page. " +
    "Otherwise, put the report's folder of pictures back beside it.";
  const kept = new Map();

  /** A page opened from disk may run a script beside it, but may not read a file's bytes. */
  function runBundle(url) {
    return new Promise((resolve, reject) => {
      const end = () => {
        script.remove();
        reject(new Error(MISSING)); // too late to matter, if it has delivered
      };
      const script = element("script", { src: url, load: end, error: end });
      script.deliver = (pictures, data, stamp) =>
        url.endsWith(`?${stamp}`)
          ? resolve({ pictures: (number) => pictures[number], data })
          : reject(new Error(REPLACED));
      document.head.append(script);
    });
  }

  /** Gives the {pictures, data} of what ftex_bundle_end wrote. `url` ends with "?" and the bundle's
   *  stamp, so no cache has another under it, and a file of another run is never taken for it. */
  async function loadBundle(url) {
    const bundle = kept.get(url) ?? (await runBundle(url));
    kept.delete(url);
    kept.set(url, bundle);
    if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value);
    return bundle;
  }

  /** Where the colour-space tag is wrong for the role, the codes are not what the game shows.
   *  Turns `texels` into that, and returns words for it, or "". */
  function showAsSampled(texels, role, srgb = texels.format.srgb) {
    if (srgb === (role === "color")) return "";
    texels.applyCurve(srgb ? ftex.CURVES.toLinear : ftex.CURVES.toSrgb);
    return srgb ? ", as sampled through sRGB" : ", as displayed without sRGB";
  }

  const SAMPLES_ACROSS = 128;
  const PREFERENCE = 4; // times less squared error, for which the usual view is still chosen

  /** Which of their channels two sides differ in most, within a box of the first: null for the
   *  colours or the vectors, else the view "b" or "a". Only the first `channels` count. */
  function whereTheyDiffer([one, other], box, hasVectors, channels) {
    const { x, y } = one.format;
    const isAlike = x === other.format.x && y === other.format.y;
    const [usual, otherUsual] = [one, other].map(({ format }) =>
      hasVectors ? [format.x, format.y] : [0, 1, 2],
    );
    const rest = [2, 3].filter(
      (c) => c < channels && !usual.includes(c) && (isAlike || !hasVectors),
    );
    const errors = { usual: 0, b: 0, a: 0 };
    const steps = (start, length) =>
      Array.from({ length: Math.min(length, SAMPLES_ACROSS) }, (_, i) =>
        Math.floor(start + i * Math.max(length / SAMPLES_ACROSS, 1)),
      );
    const columns = steps(box.x, box.width);
    for (const row of rest.length ? steps(box.y, box.height) : [])
      for (const column of columns) {
        const place = ftex.placeOf(one.frame, [column, row]);
        const [a, b] = [one.readAt(place)?.codes, other.readAt(place)?.codes];
        if (!a || !b) continue;
        const error = Math.max(...usual.map((c, i) => Math.abs(a[c] - b[otherUsual[i]])));
        errors.usual += PREFERENCE * error ** 2;
        for (const c of rest) errors["rgba"[c]] += (a[c] - b[c]) ** 2;
      }
    const rival = errors.a >= errors.b ? "a" : "b";
    return errors[rival] > errors.usual ? rival : null;
  }

  Object.assign(ftex, { loadBundle, showAsSampled, whereTheyDiffer });
}
