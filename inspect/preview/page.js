"use strict";
/* What all pages share: the embedded data, the views, the viewer, the light and the theme. */
const ftex = (() => {
  const readJson = (id) => JSON.parse(document.getElementById(id).textContent);
  const constants = readJson("page-constants");
  const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
  const RADIANS = Math.PI / 180;
  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

  /** Makes an element. Strings among the children become text, never markup. */
  function element(tag, attributes = {}, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  }

  /** The character or name of a key, or null if the press belongs to the browser. */
  function plainKey(event) {
    return event.ctrlKey || event.metaKey || event.altKey ? null : event.key;
  }

  // Texels and views

  /** Decodes a picture from ftex_page_add_picture to ImageData. */
  async function loadPicture(number) {
    const image = new Image();
    image.src = "data:image/png;base64," + document.getElementById(`picture-${number}`).textContent;
    await image.decode();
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

  // The viewer

  /** Where one or more viewers look. Places are fractions of the picture, so they outlast a change
   *  of mip. Fires "change". */
  class Camera extends EventTarget {
    zoom = 1; // 1 fits the picture
    centre = [0.5, 0.5];
    pointer = null; // the place pointed at, if any

    set(changes) {
      Object.assign(this, changes);
      this.centre = this.centre.map((part) => clamp(part, 0, 1));
      this.dispatchEvent(new Event("change"));
    }

    fit() {
      this.set({ zoom: 1, centre: [0.5, 0.5] });
    }
  }

  /** Shows a canvas or image in an element, with sharp texels. Wheel, pinch, + and - zoom; a drag
   *  pans; F fits; arrow keys move the marked texel. Viewers that share a camera move together. */
  class Viewer {
    static MARGIN = 16;
    static LARGEST_TEXEL = 128; // in CSS pixels, like the next
    static GRID_FROM = 10;

    /** Texels per block and the picture's offset in its block, {side, x, y}, for the grid. */
    blocks = null;
    /** Called after each draw with the 2D context, in CSS pixels, and place(). */
    overlay = null;

    #canvas = element("canvas");
    #picture = null;
    #touches = new Map();

    constructor(container, camera = new Camera()) {
      Object.assign(this, { container, camera });
      container.classList.add("viewer");
      container.tabIndex = 0;
      container.setAttribute("role", "application");
      container.prepend(this.#canvas);
      camera.addEventListener("change", () => this.draw());
      new ResizeObserver(() => camera.set({})).observe(container);
      container.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
      container.addEventListener("keydown", (event) => this.#onKey(event));
      container.addEventListener("dblclick", (event) => this.zoomBy(2, this.#local(event)));
      container.addEventListener("pointermove", (event) => this.#onMove(event));
      container.addEventListener("pointerdown", (event) => {
        container.setPointerCapture(event.pointerId);
        this.#touches.set(event.pointerId, this.#local(event));
        this.#onMove(event);
      });
      container.addEventListener("lostpointercapture", (event) =>
        this.#touches.delete(event.pointerId),
      );
    }

    /** Takes null to show nothing. */
    show(picture) {
      this.#picture = picture;
      this.draw();
    }

    /** Where the picture lies, in CSS pixels; `scale` is one texel's side. */
    place(zoom = this.camera.zoom) {
      const { clientWidth, clientHeight } = this.container;
      const { width, height } = this.#picture ?? { width: 1, height: 1 };
      const room = (side) => Math.max(side - 2 * Viewer.MARGIN, 1);
      const scale = zoom * Math.min(room(clientWidth) / width, room(clientHeight) / height);
      return {
        scale,
        left: Math.round(clientWidth / 2 - this.camera.centre[0] * width * scale),
        top: Math.round(clientHeight / 2 - this.camera.centre[1] * height * scale),
        width: width * scale,
        height: height * scale,
      };
    }

    /** The [x, y] of the texel pointed at, or null. */
    get texel() {
      const { pointer } = this.camera,
        picture = this.#picture;
      if (!pointer || !picture) return null;
      return [Math.floor(pointer[0] * picture.width), Math.floor(pointer[1] * picture.height)];
    }

    /** Keeps still the point `anchor` of the element, by default its middle. */
    zoomBy(factor, anchor) {
      const { camera, container } = this,
        before = this.place(),
        fitted = this.place(1).scale;
      const zoom = clamp(
        camera.zoom * factor,
        Math.min(0.5, 1 / fitted),
        Math.max(1, Viewer.LARGEST_TEXEL / fitted),
      );
      const middle = [container.clientWidth / 2, container.clientHeight / 2];
      const slide = 1 - camera.zoom / zoom,
        sides = [before.width, before.height];
      const centre = camera.centre.map(
        (part, i) => part + (((anchor ?? middle)[i] - middle[i]) / sides[i]) * slide,
      );
      camera.set({ zoom, centre });
    }

    /** Draws a picture where the shown one lies; for overlays too. */
    drawPicture(context, picture) {
      const { left, top, width, height } = this.place();
      context.imageSmoothingEnabled = width * devicePixelRatio < picture.width;
      context.imageSmoothingQuality = "medium";
      context.drawImage(picture, left, top, width, height);
    }

    draw() {
      const canvas = this.#canvas,
        context = canvas.getContext("2d");
      canvas.width = Math.round(this.container.clientWidth * devicePixelRatio);
      canvas.height = Math.round(this.container.clientHeight * devicePixelRatio);
      if (!this.#picture) return;
      context.scale(devicePixelRatio, devicePixelRatio);
      const place = this.place();
      this.drawPicture(context, this.#picture);
      this.overlay?.(context, place);
      if (place.scale >= Viewer.GRID_FROM && this.blocks) this.#drawGrid(context, place);
      if (this.texel) this.#drawMarker(context, place);
    }

    #drawGrid(context, { left, top, width, height, scale }) {
      const { side, x, y } = this.blocks;
      const lines = (start, length, room, offset, drawAt) => {
        const last = Math.min(length, room - start) / scale;
        for (let i = Math.max(1, Math.ceil(-start / scale)); i < last - 0.01; i++) {
          context.fillStyle = side > 1 && (i + offset) % side === 0 ? "#0007" : "#0002";
          drawAt(Math.round(start + i * scale));
        }
      };
      lines(left, width, this.container.clientWidth, x, (at) =>
        context.fillRect(at, top, 1, height),
      );
      lines(top, height, this.container.clientHeight, y, (at) =>
        context.fillRect(left, at, width, 1),
      );
    }

    #drawMarker(context, { left, top, scale }) {
      const side = Math.max(scale, 7),
        inset = (scale - side) / 2,
        [x, y] = this.texel;
      for (const [strokeStyle, lineWidth] of [
        ["#000", 3],
        ["#fff", 1],
      ]) {
        Object.assign(context, { strokeStyle, lineWidth });
        context.strokeRect(
          Math.round(left + x * scale + inset) + 0.5,
          Math.round(top + y * scale + inset) + 0.5,
          side,
          side,
        );
      }
    }

    #local(event) {
      const box = this.container.getBoundingClientRect();
      return [event.clientX - box.left, event.clientY - box.top];
    }

    #onWheel(event) {
      event.preventDefault();
      const pixels = event.deltaMode ? 32 * event.deltaY : event.deltaY;
      // A trackpad's pinch arrives as small turns of the wheel with Ctrl held.
      this.zoomBy(2 ** clamp(-pixels / (event.ctrlKey ? 60 : 240), -1, 1), this.#local(event));
    }

    #onMove(event) {
      const now = this.#local(event),
        before = this.#touches.get(event.pointerId);
      const { left, top, width, height } = this.place();
      if (!before || (before[0] === now[0] && before[1] === now[1])) {
        const pointer = [(now[0] - left) / width, (now[1] - top) / height];
        this.camera.set({
          pointer: pointer.every((part) => part >= 0 && part < 1) ? pointer : null,
        });
        return;
      }
      const other = [...this.#touches].find(([id]) => id !== event.pointerId)?.[1];
      this.#touches.set(event.pointerId, now);
      if (other) {
        const reach = (point) => Math.hypot(point[0] - other[0], point[1] - other[1]) || 1;
        this.zoomBy(reach(now) / reach(before), other);
      } else {
        const [u, v] = this.camera.centre;
        this.camera.set({
          centre: [u - (now[0] - before[0]) / width, v - (now[1] - before[1]) / height],
        });
      }
    }

    /** Moves the marked texel, and follows it out of sight. */
    #step(direction, stride) {
      const { camera, container } = this,
        { width, height } = this.place();
      const texels = [this.#picture.width, this.#picture.height];
      const pointer = (camera.pointer ?? camera.centre).map(
        (part, i) =>
          (clamp(Math.floor(part * texels[i]) + direction[i] * stride, 0, texels[i] - 1) + 0.5) /
          texels[i],
      );
      const sight = [container.clientWidth / 2 / width, container.clientHeight / 2 / height];
      const centre = camera.centre.map((part, i) =>
        Math.abs(pointer[i] - part) > sight[i] ? pointer[i] : part,
      );
      camera.set({ pointer, centre });
    }

    #onKey(event) {
      const key = plainKey(event);
      if (key in ARROWS && this.#picture)
        this.#step(
          ARROWS[key],
          event.shiftKey ? Math.max(4, Math.round(64 / this.place().scale)) : 1,
        );
      else if (!this.zoomByKey(key)) return;
      event.preventDefault();
    }

    /** Acts on +, - and F, and says whether the key was one of them. */
    zoomByKey(key) {
      const { left, top, width, height } = this.place(),
        { pointer } = this.camera;
      const anchor = pointer && [left + pointer[0] * width, top + pointer[1] * height];
      if (key === "+" || key === "=") this.zoomBy(2, anchor);
      else if (key === "-") this.zoomBy(0.5, anchor);
      else if (key?.toLowerCase() === "f") this.camera.fit();
      else return false;
      return true;
    }
  }

  // The light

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

  // The theme follows the system's until toggled. The window gets a "theme" event when it changes.

  const prefersDark = matchMedia("(prefers-color-scheme: dark)"),
    root = document.documentElement;

  function setTheme(dark) {
    root.dataset.theme = dark ? "dark" : "light";
    dispatchEvent(new Event("theme"));
  }

  const toggleTheme = () => setTheme(root.dataset.theme !== "dark");
  prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
  setTheme(prefersDark.matches);

  return {
    data: readJson("page-data"),
    element,
    plainKey,
    loadPicture,
    loadTexels,
    vector,
    isOutsideDisc,
    paint,
    Camera,
    Viewer,
    lightControl,
    toggleTheme,
  };
})();
