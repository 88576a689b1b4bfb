/* Embedded pictures, as layers that a viewer can draw.
 *
 * A layer covers a `frame`, {x, y, width, height} in the texels of an upright mip, with `parts`,
 * each a `region` and an `image`. The first part is all that can be read, and may be shrunk; any
 * others hold places of interest texel for texel. */
{
  const { element, paint, pixelOf } = ftex;

  async function decodePng(base64) {
    const image = new Image();
    await new Promise((resolve, reject) => {
      image.onload = resolve;
      image.onerror = () => reject(new Error("a picture is damaged"));
      image.src = `data:image/png;base64,${base64}`;
    });
    const { width, height } = image;
    const context = element("canvas", { width, height }).getContext("2d", {
      willReadFrequently: true,
    });
    context.drawImage(image, 0, 0);
    return context.getImageData(0, 0, width, height);
  }

  /** `pictures` gives the base64 of a picture's number. */
  const loadParts = (parts, pictures) =>
    Promise.all(
      parts.map(async ({ region, rgb, alpha }) => {
        const image = await decodePng(pictures(rgb)),
          { data } = image;
        if (alpha !== undefined) {
          const alphas = (await decodePng(pictures(alpha))).data;
          for (let i = 0; i < data.length; i += 4) data[i + 3] = alphas[i];
        }
        return { region, image };
      }),
    );

  const holds = (region, x, y) =>
    x >= region.x && y >= region.y && x < region.x + region.width && y < region.y + region.height;
  const isExact = ({ region, image }) =>
    image.width === region.width && image.height === region.height;

  class Layer {
    get isShrunk() {
      return !isExact(this.parts[0]);
    }

    /** The part that shows a texel best, and the number of its pixel there; null if none does. */
    locate(x, y) {
      const part = this.parts.findLast(({ region }) => holds(region, x, y));
      if (!part) return null;
      const { region, image } = part;
      const column = Math.floor(((x - region.x + 0.5) * image.width) / region.width);
      const row = Math.floor(((y - region.y + 0.5) * image.height) / region.height);
      return { image, index: row * image.width + column, exact: isExact(part) };
    }

    /** `place.rectOf` gives where a region of a frame lies, as [left, top, width, height]. */
    draw(context, place, look) {
      const [whole] = this.parts,
        { width, height } = context.canvas;
      const enlarged = place.rectOf(whole.region, this.frame)[2] > whole.image.width;
      for (const part of enlarged ? this.parts : [whole]) {
        const rect = place.rectOf(part.region, this.frame);
        if (rect[0] < width && rect[1] < height && rect[0] + rect[2] > 0 && rect[1] + rect[3] > 0)
          this.drawPart(context, part, rect, look);
      }
    }
  }

  /** Codes as a sampler reads them, which can be painted in any view. */
  class Texels extends Layer {
    /** `format` is {channels, x, y, signed, srgb, premultiplied}. */
    constructor(format, frame, parts) {
      super();
      Object.assign(this, { format, frame, parts });
    }

    /** From what ftex_embed_texels wrote. */
    static async load({ frame, parts, ...format }, pictures) {
      return new Texels(format, frame, await loadParts(parts, pictures));
    }

    /** {codes, exact}, or null where the file has lost the texel. */
    read(x, y) {
      const found = this.locate(x, y);
      return (
        found && {
          codes: [...found.image.data.subarray(4 * found.index, 4 * found.index + 4)],
          exact: found.exact,
        }
      );
    }

    /** The same at a place, which is a fraction of the frame. */
    readAt(place) {
      return this.read(...ftex.texelAt(this.frame, place));
    }

    /** The mean code of each of the four channels. */
    means() {
      const { data } = this.parts[0].image,
        sums = [0, 0, 0, 0];
      for (let i = 0; i < data.length; i++) sums[i & 3] += data[i];
      return sums.map((sum) => (4 * sum) / data.length);
    }

    /** Passes red, green and blue through one of ftex.CURVES. */
    applyCurve(curve) {
      const table = Uint8ClampedArray.from({ length: 256 }, (_, code) => curve(code));
      for (const { data } of this.parts.map((part) => part.image))
        for (let i = 0; i < data.length; i++) if ((i & 3) < 3) data[i] = table[data[i]];
    }

    /** A small copy by point samples, which is quick to paint while the light moves. */
    sampled(longest) {
      const [{ region, image }] = this.parts;
      const step = Math.ceil(Math.max(image.width, image.height) / longest);
      const small = new ImageData(Math.ceil(image.width / step), Math.ceil(image.height / step));
      const from = new Int32Array(image.data.buffer),
        to = new Int32Array(small.data.buffer);
      for (let i = 0; i < to.length; i++)
        to[i] = from[step * (Math.floor(i / small.width) * image.width + (i % small.width))];
      return new Texels(this.format, this.frame, [{ region, image: small }]);
    }

    drawPart(context, part, rect, { view, light }) {
      const key = view === "lit" ? `${light.azimuth} ${light.elevation}` : view;
      if (part.key !== key) part.canvas = paint(part.image, this.format, view, light, part.canvas);
      part.key = key;
      context.clearRect(...rect);
      context.imageSmoothingEnabled = rect[2] * devicePixelRatio < part.image.width;
      context.imageSmoothingQuality = "medium";
      context.drawImage(part.canvas, ...rect);
    }
  }

  /** Half the size, each pixel with the highest level of its four. */
  function keepHighest({ width, height, data }) {
    const half = { width: (width + 1) >> 1, height: (height + 1) >> 1 };
    half.data = new Uint8Array(half.width * half.height);
    for (let y = 0; y < height; y++)
      for (let x = 0, row = (y >> 1) * half.width; x < width; x++)
        half.data[row + (x >> 1)] = Math.max(half.data[row + (x >> 1)], data[y * width + x]);
    return half;
  }

  /** A level for each texel, one byte a pixel, drawn in that level's colour. However small it is
   *  drawn, the highest level of a place stays in sight, where an average would lose it. */
  class Marks extends Layer {
    static SMALLEST_DOT = 2; // CSS pixels

    /** `colors` are 0xRRGGBB, or null to draw nothing. */
    constructor(colors, frame, parts) {
      super();
      Object.assign(this, {
        frame,
        parts,
        pixels: colors.map((color) => (color === null ? 0 : pixelOf(color))),
      });
    }

    /** From embedded pictures whose greys are levels. */
    static async load(colors, { frame, parts }, pictures) {
      const loaded = await loadParts(parts, pictures);
      return Marks.of(colors, { frame, parts: loaded }, (data, at) => data[at]);
    }

    /** From RGBA parts. `levelOf` takes their bytes and the offset of a pixel. */
    static of(colors, { frame, parts }, levelOf) {
      const convert = ({ region, image: { width, height, data } }) => {
        const levels = new Uint8Array(width * height);
        for (let i = 0; i < levels.length; i++) levels[i] = levelOf(data, 4 * i);
        return { region, image: { width, height, data: levels } };
      };
      return new Marks(colors, frame, parts.map(convert));
    }

    #canvasOf({ width, height, data }) {
      const image = new ImageData(width, height),
        to = new Int32Array(image.data.buffer);
      for (let i = 0; i < to.length; i++) to[i] = this.pixels[data[i]];
      const canvas = element("canvas", { width, height });
      canvas.getContext("2d").putImageData(image, 0, 0);
      return canvas;
    }

    drawPart(context, part, rect) {
      let { image } = part,
        step = 1;
      const pixel = rect[2] / image.width;
      for (; pixel < 0.999 && pixel * step < Marks.SMALLEST_DOT; step *= 2)
        image = image.half ??= keepHighest(image);
      image.canvas ??= this.#canvasOf(image);
      context.imageSmoothingEnabled = false;
      context.drawImage(
        image.canvas,
        0,
        0,
        part.image.width / step,
        part.image.height / step,
        ...rect,
      );
    }
  }

  Object.assign(ftex, { Texels, Marks });
}
