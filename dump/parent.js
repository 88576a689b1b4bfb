/* A mip against its parent. Tools shrink in several ways, so the parent is shrunk in whichever of
 * them comes nearest to the mip: what is left is the encoder's noise, or a fault. */
{
  const { Marks, Texels, CURVES, constants, clamp } = ftex;
  const VALUES = 5; // of a texel while it is filtered: its four channels, and Z
  const TRIAL_ROWS = 12;
  const CELLS_ACROSS = 22; // of a mip's thumbnail

  const sinc = (at) => (at ? Math.sin(Math.PI * at) / (Math.PI * at) : 1);

  /** `reach` is in the mip's texels. Lanczos also stands for Kaiser, which is close to it. */
  const FILTERS = [
    { name: "box", reach: 0.5, weight: () => 1 },
    { name: "tent", reach: 1, weight: (at) => 1 - Math.abs(at) },
    { name: "Lanczos", reach: 3, weight: (at) => sinc(at) * sinc(at / 3) },
  ];

  /** For each pixel along one axis of a mip, the [pixel, weight] pairs of its parent. */
  function tapsAlong(mip, parent, [start, length], { reach, weight }, wraps) {
    const [own, above] = [mip, parent].map(({ texels }) => texels.parts[0]);
    const count = above.image[length];
    const inParent = (pixel) => {
      const texel = own.region[start] + (pixel * own.region[length]) / own.image[length];
      return (
        (((texel * parent[length]) / mip[length] - above.region[start]) * count) /
        above.region[length]
      );
    };
    const scale = Math.max(inParent(1) - inParent(0), 1);
    return Array.from({ length: own.image[length] }, (_, pixel) => {
      const middle = inParent(pixel + 0.5),
        taps = [];
      for (
        let at = Math.ceil(middle - reach * scale - 0.5);
        at + 0.5 <= middle + reach * scale;
        at++
      )
        taps.push([
          wraps ? ((at % count) + count) % count : clamp(at, 0, count - 1),
          weight((at + 0.5 - middle) / scale),
        ]);
      const total = taps.reduce((sum, [, part]) => sum + part, 0);
      return taps.map(([at, part]) => [at, part / total]);
    });
  }

  const IN_LIGHT = Float32Array.from({ length: 256 }, (_, code) => CURVES.toLinear(code));

  /** What is filtered: `enter` turns a texel's codes into it, in place, and `leave` turns it back. */
  function spacesFor({ x, y }, isNormalMap) {
    const codes = { name: "", enter() {}, leave() {} };
    const light = {
      name: " in linear light",
      enter(values, at) {
        for (let c = at; c < at + 3; c++) values[c] = IN_LIGHT[values[c]];
      },
      leave(values) {
        for (let c = 0; c < 3; c++) values[c] = CURVES.toSrgb(values[c]);
      },
    };
    const directions = {
      name: ", renormalised",
      enter(values, at) {
        values[at + 4] = 127.5 * ftex.vector(values[at + x], values[at + y])[2];
      },
      leave(values) {
        const length = Math.hypot(values[x] - 127.5, values[y] - 127.5, values[4]) / 127.5 || 1;
        for (const c of [x, y]) values[c] = 127.5 + (values[c] - 127.5) / length;
      },
    };
    return [codes, isNormalMap ? directions : light];
  }

  /** Returns a function that gives the codes of one row of the shrunk parent. */
  function shrinker(mip, parent, { filter, wraps, space }) {
    const { width, data } = parent.texels.parts[0].image;
    const columns = tapsAlong(mip, parent, ["x", "width"], filter, wraps);
    const rows = tapsAlong(mip, parent, ["y", "height"], filter, wraps);
    const enter = (row) => {
      const values = new Float32Array(VALUES * width);
      for (let x = 0; x < width; x++) {
        for (let c = 0; c < 4; c++) values[VALUES * x + c] = data[4 * (row * width + x) + c];
        space.enter(values, VALUES * x);
      }
      return values;
    };
    let entered = new Map(); // the parent's rows under the last row, most of which the next needs
    return (y) => {
      entered = new Map(rows[y].map(([row]) => [row, entered.get(row) ?? enter(row)]));
      const line = new Float32Array(VALUES * width),
        sum = new Float32Array(VALUES);
      for (const [row, weight] of rows[y]) {
        const values = entered.get(row);
        for (let i = 0; i < line.length; i++) line[i] += weight * values[i];
      }
      const codes = new Uint8ClampedArray(4 * columns.length);
      columns.forEach((taps, x) => {
        sum.fill(0);
        for (const tap of taps)
          for (let c = 0; c < VALUES; c++) sum[c] += tap[1] * line[VALUES * tap[0] + c];
        space.leave(sum);
        for (let c = 0; c < 4; c++) codes[4 * x + c] = sum[c];
      });
      return codes;
    };
  }

  const HEAT_OF_ERROR = Uint8Array.from({ length: 256 }, (_, error) =>
    constants.heatSteps.codes.findLastIndex(({ least }) => least <= error),
  );

  /** The heat of each cell's mean error. A large mip has a bad texel in every cell, so its worst
   *  ones would make it glow more than a small mip that is another picture. */
  function meanHeat(errors, { width, height }, frame, region) {
    const side = Math.ceil(Math.max(width, height) / CELLS_ACROSS);
    const cells = { width: Math.ceil(width / side), height: Math.ceil(height / side) };
    const sums = new Float64Array(cells.width * cells.height),
      counts = new Float64Array(sums.length);
    errors.forEach((error, i) => {
      const cell = Math.floor(i / width / side) * cells.width + Math.floor((i % width) / side);
      sums[cell] += error;
      counts[cell]++;
    });
    cells.data = sums.map((sum, cell) => HEAT_OF_ERROR[Math.round(sum / counts[cell])]);
    return new Marks(constants.heatColors, frame, [{ region, image: cells }]);
  }

  /** Gives {expected, how, marks, meanMarks, meanError}: the shrunk parent, and the heat of the
   *  difference, texel by texel and for a thumbnail. */
  function compareWithParent(mip, parent, isNormalMap) {
    const { format, frame, parts } = mip.texels,
      [{ region, image: own }] = parts;
    const channels = isNormalMap ? [format.x, format.y] : [0, 1, 2, 3].slice(0, format.channels);
    const errorOf = (codes, at, ownAt) =>
      channels.reduce(
        (most, c) => Math.max(most, Math.abs(codes[at + c] - own.data[ownAt + c])),
        0,
      );

    const attempt = (way) => {
      const rowOf = shrinker(mip, parent, way);
      let error = 0;
      for (let y = 0; y < own.height; y += Math.ceil(own.height / TRIAL_ROWS)) {
        const codes = rowOf(y);
        for (let at = 0; at < codes.length; at += 4)
          error += errorOf(codes, at, 4 * y * own.width + at);
      }
      return { ...way, rowOf, error };
    };
    const best = spacesFor(format, isNormalMap)
      .flatMap((space) =>
        FILTERS.flatMap((filter) =>
          [false, true].map((wraps) => attempt({ filter, wraps, space })),
        ),
      )
      .reduce((a, b) => (b.error < a.error ? b : a));

    const image = new ImageData(own.width, own.height);
    for (let y = 0; y < own.height; y++) image.data.set(best.rowOf(y), 4 * y * own.width);
    const expected = new Texels(format, frame, [{ region, image }]);
    const errors = new Uint8Array(own.width * own.height).map((_, i) =>
      errorOf(image.data, 4 * i, 4 * i),
    );
    return {
      expected,
      how: `shrunk by a ${best.filter.name} filter${best.space.name}`,
      marks: Marks.of(constants.heatColors, expected, (_, at) => HEAT_OF_ERROR[errors[at / 4]]),
      meanMarks: meanHeat(errors, own, frame, region),
      meanError: errors.reduce((sum, error) => sum + error, 0) / errors.length,
    };
  }

  ftex.compareWithParent = compareWithParent;
}
