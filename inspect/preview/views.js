/* The ways to look at texels, and painting them. They match ftex-dump's PNG files. */
{
  const { element, constants } = ftex;
  const RADIANS = Math.PI / 180;

  /** The vector of two codes, with Z rebuilt. Outside the unit disc it is longer than 1. */
  function vector(xCode, yCode) {
    const x = (2 * xCode - 255) / 255,
      y = (2 * yCode - 255) / 255;
    return [x, y, Math.sqrt(Math.max(0, 1 - x * x - y * y))];
  }

  const isOutsideDisc = (x, y) => (2 * x - 255) ** 2 + (2 * y - 255) ** 2 > constants.outsideDisc;

  function lightDirection({ azimuth, elevation }) {
    const reach = Math.cos(elevation * RADIANS);
    return [
      Math.cos(azimuth * RADIANS) * reach,
      Math.sin(azimuth * RADIANS) * reach,
      Math.sin(elevation * RADIANS),
    ];
  }

  /** The sRGB curve and its inverse, on codes. */
  const CURVES = {
    toLinear: (code) =>
      code <= 10.31 ? code / 12.92 : 255 * ((code / 255 + 0.055) / 1.055) ** 2.4,
    toSrgb: (code) =>
      code <= 0.798 ? code * 12.92 : 255 * (1.055 * (code / 255) ** (1 / 2.4) - 0.055),
  };

  // Pixels are 32-bit words, red lowest.

  const rgb = (red, green, blue) => 0xff000000 | (blue << 16) | (green << 8) | red;
  const grey = (level) => rgb(level, level, level);
  const pixelOf = (color) => rgb(color >> 16, (color >> 8) & 255, color & 255);
  const zCode = (x, y) => Math.floor(vector(x, y)[2] * 127.5 + 128);

  const PIXEL_OF_NORMAL = {
    normal: (x, y) => rgb(x, y, zCode(x, y)),
    x: (x) => grey(x),
    y: (x, y) => grey(y),
    z: (x, y) => grey(zCode(x, y)),
    dim: (x, y) => grey((x + y) >> 2),
    lit(xCode, yCode, toLight) {
      const [x, y, z] = vector(xCode, yCode);
      const facing =
        (x * toLight[0] + y * toLight[1] + z * toLight[2]) / Math.sqrt(x * x + y * y + z * z);
      return grey(Math.round(255 * Math.max(facing, 0)));
    },
  };

  const latest = { key: "", table: new Int32Array(65536) };

  /** A view's pixel for each pair of codes. It lasts until the next call. */
  function tableOf(view, light) {
    const toLight = lightDirection(light),
      key = `${view} ${toLight}`;
    if (key !== latest.key)
      for (let i = 0; i < latest.table.length; i++)
        latest.table[i] = PIXEL_OF_NORMAL[view](i & 255, i >> 8, toLight);
    latest.key = key;
    return latest.table;
  }

  /** A canvas multiplies by alpha itself. */
  function undoPremultiplying(bytes) {
    for (let i = 0; i < bytes.length; i += 4)
      for (let c = 0; c < 3; c++) bytes[i + c] = (255 * bytes[i + c]) / bytes[i + 3];
  }

  const scratch = new WeakMap(); // each canvas's ImageData, so that a drag allocates nothing

  /** Paints RGBA codes, {width, height, data}, into a canvas, which it returns. `format` says which
   *  channels are `x` and `y`, whether they are `premultiplied`, the `cutoff` of alpha, and for more
   *  `contrast`, the `channels` to show as red, green and blue, their `middles` and the `gain`. */
  function paint({ width, height, data }, format, view, light, canvas = element("canvas")) {
    if (!scratch.has(canvas) || canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
      scratch.set(canvas, new ImageData(width, height));
    }
    const image = scratch.get(canvas);
    const from = new Int32Array(data.buffer),
      to = new Int32Array(image.data.buffer);
    if (view in PIXEL_OF_NORMAL) {
      const table = tableOf(view, light),
        xShift = 8 * format.x,
        yShift = 8 * format.y;
      for (let i = 0; i < to.length; i++)
        to[i] = table[((from[i] >> xShift) & 255) | (((from[i] >> yShift) & 255) << 8)];
    } else if (view.length === 1) {
      const shift = 8 * "rgba".indexOf(view);
      for (let i = 0; i < to.length; i++) to[i] = grey((from[i] >> shift) & 255);
    } else if (view === "contrast") {
      const { channels, middles, gain } = format.contrast;
      image.data.forEach((_, at) => {
        const c = channels[at & 3],
          step = c === undefined ? 0 : data[(at & ~3) + c] - middles[c];
        image.data[at] = (at & 3) === 3 ? 255 : 128 + gain * step;
      });
    } else if (view === "cutout") {
      for (let i = 0; i < to.length; i++) to[i] = grey(from[i] >>> 24 >= format.cutoff ? 255 : 0);
    } else {
      const opaque = view === "rgb" ? rgb(0, 0, 0) : 0;
      for (let i = 0; i < to.length; i++) to[i] = from[i] | opaque;
      if (!opaque && format.premultiplied) undoPremultiplying(image.data);
    }
    canvas.getContext("2d").putImageData(image, 0, 0);
    return canvas;
  }

  const CHANNELS = ["red", "green", "blue", "alpha"];

  /** The views that suit a texture, in groups of {name: {label, key, caption}}. */
  function viewsOf(hasVectors, channels) {
    const vectors = {
      normal: {
        label: "Normal",
        key: "n",
        caption: "X, Y and the rebuilt Z as red, green and blue",
      },
      lit: { label: "Lit", key: "l", caption: "The surface under one light" },
      x: { label: "X", key: "x", caption: "X: white leans right" },
      y: { label: "Y", key: "y", caption: "Y: white leans up or down, by the convention" },
      z: { label: "Z", key: "z", caption: "Z, rebuilt: white faces the viewer" },
    };
    const codes = {
      rgb: { label: "Colour", key: "c", caption: "Red, green and blue, without alpha" },
    };
    if (channels === 4) codes.rgba = { label: "Blend", caption: "The colours, blended by alpha" };
    for (const name of CHANNELS.slice(0, channels))
      codes[name[0]] = {
        label: name[0].toUpperCase(),
        key: name[0],
        caption: `The ${name} channel`,
      };
    return hasVectors ? [vectors, codes] : [codes];
  }

  Object.assign(ftex, {
    CHANNELS,
    CURVES,
    vector,
    isOutsideDisc,
    lightDirection,
    pixelOf,
    paint,
    viewsOf,
  });
}
