/* Loading embedded texels, painting them in any view, and the light of the lit view. */
{
  const { element, plainKey, clamp, constants, ARROWS } = ftex;
  const RADIANS = Math.PI / 180;

  /** Decodes a picture from ftex_page_add_picture to ImageData. */
  async function loadPicture(number) {
    const image = new Image();
    await new Promise((resolve, reject) => {
      image.onload = resolve;
      image.onerror = () => reject(new Error(`picture ${number} is damaged`));
      image.src =
        "data:image/png;base64," + document.getElementById(`picture-${number}`).textContent;
    });
    const { width, height } = image;
    const context = element("canvas", { width, height }).getContext("2d", {
      willReadFrequently: true,
    });
    context.drawImage(image, 0, 0);
    return context.getImageData(0, 0, width, height);
  }

  /** Decodes an object from ftex_page_add_texels to {width, height, data, channels, x, y}.
   *  `data` is RGBA, and `x` and `y` are the channels that hold a normal's components. */
  async function loadTexels(embedded) {
    const { width, height, data } = await loadPicture(embedded.rgb);
    if ("alpha" in embedded) {
      const alpha = (await loadPicture(embedded.alpha)).data;
      for (let i = 0; i < data.length; i += 4) data[i + 3] = alpha[i];
    }
    return { ...embedded, width, height, data };
  }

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

  const rgb = (red, green, blue) => 0xff000000 | (blue << 16) | (green << 8) | red;
  const grey = (level) => rgb(level, level, level);
  const zCode = (x, y) => Math.floor(vector(x, y)[2] * 127.5 + 128);

  /** The views of a normal, each a pixel for two codes. They match ftex-dump's PNG files. */
  const NORMAL_VIEWS = {
    normal: (x, y) => rgb(x, y, zCode(x, y)),
    x: (x) => grey(x),
    y: (x, y) => grey(y),
    z: (x, y) => grey(zCode(x, y)),
    dim: (x, y) => grey((x + y) >> 2),
    invalid: (x, y) => (isOutsideDisc(x, y) ? rgb(255, 0, 0) : NORMAL_VIEWS.dim(x, y)),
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
      key = `${view} ${toLight}`,
      pixelOf = NORMAL_VIEWS[view];
    if (key !== latest.key)
      for (let i = 0; i < latest.table.length; i++)
        latest.table[i] = pixelOf(i & 255, i >> 8, toLight);
    latest.key = key;
    return latest.table;
  }

  const scratch = new WeakMap(); // each canvas's ImageData, so that a drag allocates nothing

  /** Paints texels into a canvas, which it returns. The view is a key of NORMAL_VIEWS, one of
   *  r, g, b and a, "rgb" or "rgba". `light` is {azimuth, elevation}. */
  function paint(texels, view, light = constants, canvas = element("canvas")) {
    const { width, height, data } = texels;
    if (!scratch.has(canvas) || canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
      scratch.set(canvas, new ImageData(width, height));
    }
    const image = scratch.get(canvas);
    const from = new Int32Array(data.buffer),
      to = new Int32Array(image.data.buffer);
    if (view in NORMAL_VIEWS) {
      const table = tableOf(view, light),
        xShift = 8 * texels.x,
        yShift = 8 * texels.y;
      for (let i = 0; i < to.length; i++)
        to[i] = table[((from[i] >> xShift) & 255) | (((from[i] >> yShift) & 255) << 8)];
    } else if (view.length === 1) {
      const shift = 8 * "rgba".indexOf(view);
      for (let i = 0; i < to.length; i++) to[i] = grey((from[i] >> shift) & 255);
    } else {
      const opaque = view === "rgb" ? rgb(0, 0, 0) : 0;
      for (let i = 0; i < to.length; i++) to[i] = from[i] | opaque;
    }
    canvas.getContext("2d").putImageData(image, 0, 0);
    return canvas;
  }

  /** Turns a canvas into a lit ball on which the light is dragged, or moved by arrow keys.
   *  Returns the light, {azimuth, elevation}, which it changes before each call of `onChange`. */
  function lightControl(canvas, onChange, { azimuth, elevation } = constants) {
    const SIDE = 144,
      light = { azimuth, elevation };
    const ball = { width: SIDE, height: SIDE, x: 0, y: 1, data: new Uint8Array(4 * SIDE * SIDE) };
    for (let i = 0; i < SIDE * SIDE; i++)
      ball.data.set([((i % SIDE) * 256) / SIDE, 255 - (Math.floor(i / SIDE) * 256) / SIDE], 4 * i);

    function draw() {
      const context = paint(ball, "lit", light, canvas).getContext("2d"),
        [x, y] = lightDirection(light);
      Object.assign(context, { fillStyle: "#ffc93c", strokeStyle: "#000", lineWidth: 2 });
      context.beginPath();
      context.arc(((1 + x) * SIDE) / 2, ((1 - y) * SIDE) / 2, 10, 0, 2 * Math.PI);
      context.fill();
      context.stroke();
      canvas.setAttribute("aria-valuenow", light.azimuth);
      canvas.setAttribute(
        "aria-valuetext",
        `azimuth ${light.azimuth}°, elevation ${light.elevation}°`,
      );
    }

    function move(toAzimuth, toElevation) {
      light.azimuth = (Math.round(toAzimuth) + 720) % 360;
      light.elevation = clamp(Math.round(toElevation), 0, 90);
      draw();
      onChange(light);
    }

    function drag(event) {
      const box = canvas.getBoundingClientRect();
      const x = (2 * (event.clientX - box.left)) / box.width - 1,
        y = 1 - (2 * (event.clientY - box.top)) / box.height;
      move(Math.atan2(y, x) / RADIANS, Math.acos(Math.min(Math.hypot(x, y), 0.99)) / RADIANS);
    }

    canvas.classList.add("light");
    canvas.tabIndex = 0;
    for (const [name, value] of [
      ["role", "slider"],
      ["aria-label", "Light"],
      ["aria-valuemax", 359],
    ])
      canvas.setAttribute(name, value);
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      drag(event);
    });
    canvas.addEventListener(
      "pointermove",
      (event) => canvas.hasPointerCapture(event.pointerId) && drag(event),
    );
    canvas.addEventListener("keydown", (event) => {
      const step = ARROWS[plainKey(event)];
      if (!step) return;
      event.preventDefault();
      move(light.azimuth - 15 * step[0], light.elevation - 5 * step[1]);
    });
    draw();
    return light;
  }

  Object.assign(ftex, { loadPicture, loadTexels, vector, isOutsideDisc, paint, lightControl });
}
