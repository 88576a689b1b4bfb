/* Zooming, panning and pointing. */
{
  const { element, clamp } = ftex;

  /** Where one or more viewers look. Places are fractions of the frame, so they suit pictures of
   *  any size. Fires "change". */
  class Camera extends EventTarget {
    zoom = 1; // 1 fits the frame
    centre = [0.5, 0.5];
    pointer = null; // the place under the mouse
    pin = null; // a place that stays marked

    get mark() {
      return this.pin ?? this.pointer;
    }

    set(changes) {
      Object.assign(this, changes);
      this.centre = this.centre.map((part) => clamp(part, 0, 1));
      this.dispatchEvent(new Event("change"));
    }

    fit() {
      this.set({ zoom: 1, centre: [0.5, 0.5] });
    }
  }

  const texelAt = (frame, [across, down]) => [
    frame.x + Math.floor(across * frame.width),
    frame.y + Math.floor(down * frame.height),
  ];
  const placeOf = (frame, [x, y]) => [
    (x + 0.5 - frame.x) / frame.width,
    (y + 0.5 - frame.y) / frame.height,
  ];

  /** Strokes a rectangle so that it shows on any colour. */
  function outline(context, rect, color) {
    for (const [strokeStyle, lineWidth] of [
      ["#000", 4],
      [color, 2],
    ])
      Object.assign(context, { strokeStyle, lineWidth }).strokeRect(...rect);
  }

  /** Grows a rectangle about its middle to at least this side, and then by a margin. */
  function grown([left, top, width, height], least, margin) {
    const across = Math.max(least - width, 0) / 2 + margin,
      down = Math.max(least - height, 0) / 2 + margin;
    return [left - across, top - down, width + 2 * across, height + 2 * down];
  }

  /** Red stripes, for texels that a file has lost. */
  function stripes(context) {
    const tile = element("canvas", { width: 24, height: 24 }),
      pen = tile.getContext("2d");
    for (let i = 0; i < 24 * 24; i++) {
      const x = i % 24,
        y = (i - x) / 24;
      Object.assign(pen, { fillStyle: (x + y) % 24 < 6 ? "#7a2e2e" : "#1b1e24" }).fillRect(
        x,
        y,
        1,
        1,
      );
    }
    return context.createPattern(tile, "repeat");
  }

  let lostPattern = null;

  /** Draws layers of one frame. See Layer.draw for `place` and `look`. */
  function drawLayers(context, layers, place, look) {
    const [{ frame, parts }] = layers;
    if (parts[0].region.height < frame.height) {
      context.fillStyle = lostPattern ??= stripes(context);
      context.fillRect(...place.rectOf(frame, frame));
    }
    for (const layer of layers) layer.draw(context, place, look);
  }

  /** Where a frame lies when its corner is at left, top and a texel's side is `scale`. A region of
   *  another frame lies where it would if that were stretched over this one. */
  function placeAt(frame, left, top, scale) {
    const width = frame.width * scale,
      height = frame.height * scale;
    const rectOf = (region, own = frame) => {
      const across = (x) => Math.round(left + ((x - own.x) * width) / own.width);
      const down = (y) => Math.round(top + ((y - own.y) * height) / own.height);
      const [x, y] = [across(region.x), down(region.y)];
      return [
        x,
        y,
        Math.max(across(region.x + region.width) - x, 1),
        Math.max(down(region.y + region.height) - y, 1),
      ];
    };
    return { left, top, scale, width, height, rectOf };
  }

  /** Shows a frame with sharp texels. The wheel and a pinch zoom, a drag pans, and a click pins.
   *  Viewers that share a camera move together. */
  class Viewer {
    static MARGIN = 8; // in CSS pixels, like the next three
    static LARGEST_TEXEL = 128;
    static GRID_FROM = 10;
    static CLICK_REACH = 4;

    /** {frame, draw(context, place), boxes, blocks}, or null. Boxes are outlined, and may name
     *  the `frame` that they count in. `blocks` is {x, y, width, height}: any one block. */
    subject = null;

    #canvas = element("canvas");
    #touches = new Map();
    #pressedAt = null;

    constructor(camera, label) {
      this.camera = camera;
      this.container = element(
        "div",
        {
          class: "viewer",
          tabindex: 0,
          role: "application",
          "aria-label": label,
          dblclick: (event) => this.zoomBy(2, this.#local(event)),
          pointerdown: (event) => this.#onPress(event),
          pointermove: (event) => this.#onMove(event),
          pointerup: (event) => this.#onRelease(event),
          lostpointercapture: (event) => this.#touches.delete(event.pointerId),
        },
        this.#canvas,
      );
      this.container.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    }

    get room() {
      return [this.container.clientWidth, this.container.clientHeight];
    }

    place(zoom = this.camera.zoom) {
      const { frame } = this.subject,
        [across, down] = this.room,
        [u, v] = this.camera.centre;
      const inside = (side) => Math.max(side - 2 * Viewer.MARGIN, 1);
      const scale = zoom * Math.min(inside(across) / frame.width, inside(down) / frame.height);
      const left = Math.round(across / 2 - u * frame.width * scale);
      return placeAt(frame, left, Math.round(down / 2 - v * frame.height * scale), scale);
    }

    #pointOf([across, down]) {
      const { left, top, width, height } = this.place();
      return [left + across * width, top + down * height];
    }

    #placeAtPoint([x, y]) {
      const { left, top, width, height } = this.place();
      const place = [(x - left) / width, (y - top) / height];
      return place.every((part) => part >= 0 && part < 1) ? place : null;
    }

    #sees(place) {
      return this.#pointOf(place).every((at, i) => at >= 0 && at <= this.room[i]);
    }

    /** Pans as little as will bring the whole of the texel at a place into sight. */
    reveal(place) {
      const { width, height, scale } = this.place();
      const centre = [width, height].map((side, i) => {
        const sight = Math.max(this.room[i] / 2 - scale / 2 - Viewer.MARGIN, 0) / side;
        return clamp(this.camera.centre[i], place[i] - sight, place[i] + sight);
      });
      this.camera.set({ centre });
    }

    /** Keeps still a point of the element: by default the marked texel, else the middle. A pin
     *  that was in sight stays so. */
    zoomBy(factor, anchor) {
      const { camera, room } = this,
        { pin, mark } = camera;
      const { width, height } = this.place(),
        fitted = this.place(1).scale;
      const keepsPin = pin && (!anchor || this.#sees(pin));
      const still = anchor ?? this.#pointOf(mark && this.#sees(mark) ? mark : camera.centre);
      const zoom = clamp(
        camera.zoom * factor,
        Math.min(0.5, 1 / fitted),
        Math.max(1, Viewer.LARGEST_TEXEL / fitted),
      );
      const slide = 1 - camera.zoom / zoom;
      const centre = [width, height].map(
        (side, i) => camera.centre[i] + ((still[i] - room[i] / 2) / side) * slide,
      );
      camera.set({ zoom, centre: zoom <= 1 ? [0.5, 0.5] : centre });
      if (keepsPin) this.reveal(pin);
    }

    draw() {
      const canvas = this.#canvas,
        context = canvas.getContext("2d");
      [canvas.width, canvas.height] = this.room.map((side) => Math.round(side * devicePixelRatio));
      if (!this.subject || !canvas.width) return;
      // With nothing to pan to, a finger scrolls the page.
      this.container.style.touchAction = this.camera.zoom > 1 ? "none" : "pan-y";
      context.scale(devicePixelRatio, devicePixelRatio);
      const { frame, draw, boxes = [], blocks } = this.subject,
        place = this.place();
      draw(context, place);
      if (place.scale >= Viewer.GRID_FROM && blocks) this.#drawGrid(context, place);
      for (const box of boxes)
        outline(context, grown(place.rectOf(box, box.frame), 8, 3), "#3de0ff");
      const { mark, pin } = this.camera;
      if (!mark) return;
      const [x, y] = texelAt(frame, mark);
      outline(
        context,
        grown(place.rectOf({ x, y, width: 1, height: 1 }), 7, 0),
        pin ? "#ffc93c" : "#fff",
      );
    }

    #drawGrid(context, { left, top, width, height, scale }) {
      const { frame, blocks } = this.subject;
      const lines = (start, length, room, offset, side, drawAt) => {
        const last = Math.min(length, room - start) / scale;
        for (let i = Math.max(1, Math.ceil(-start / scale)); i < last - 0.01; i++) {
          context.fillStyle = side > 1 && (i + offset) % side === 0 ? "#0007" : "#0002";
          drawAt(Math.round(start + i * scale));
        }
      };
      lines(left, width, this.room[0], frame.x - blocks.x, blocks.width, (at) =>
        context.fillRect(at, top, 1, height),
      );
      lines(top, height, this.room[1], frame.y - blocks.y, blocks.height, (at) =>
        context.fillRect(left, at, width, 1),
      );
    }

    #local({ clientX, clientY }) {
      const box = this.container.getBoundingClientRect();
      return [clientX - box.left, clientY - box.top];
    }

    #onWheel(event) {
      event.preventDefault();
      const pixels = event.deltaMode ? 32 * event.deltaY : event.deltaY;
      // A trackpad's pinch arrives as small turns of the wheel with Ctrl held.
      this.zoomBy(2 ** clamp(-pixels / (event.ctrlKey ? 60 : 240), -1, 1), this.#local(event));
    }

    #onPress(event) {
      if (event.button) return;
      this.container.setPointerCapture(event.pointerId);
      this.#pressedAt = this.#touches.size ? null : this.#local(event);
      this.#touches.set(event.pointerId, this.#local(event));
    }

    /** A click pins a texel; one on the pin, or beside the picture, takes the pin out. */
    #onRelease(event) {
      if (!this.#pressedAt) return;
      this.#pressedAt = null;
      const { frame } = this.subject,
        place = this.#placeAtPoint(this.#local(event));
      const pin = place && placeOf(frame, texelAt(frame, place));
      const pinned = this.camera.pin && placeOf(frame, texelAt(frame, this.camera.pin));
      this.camera.set({ pin: String(pin) === String(pinned) ? null : pin });
    }

    #onMove(event) {
      const { camera } = this,
        now = this.#local(event),
        before = this.#touches.get(event.pointerId);
      const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
      if (!before) return camera.set({ pointer: this.#placeAtPoint(now) });
      if (this.#pressedAt && distance(now, this.#pressedAt) <= Viewer.CLICK_REACH) return;
      this.#pressedAt = null;
      this.#touches.set(event.pointerId, now);
      const other = [...this.#touches].find(([id]) => id !== event.pointerId)?.[1];
      if (other)
        return this.zoomBy((distance(now, other) || 1) / (distance(before, other) || 1), other);
      const { width, height } = this.place();
      camera.set({
        centre: [width, height].map((side, i) => camera.centre[i] - (now[i] - before[i]) / side),
      });
    }
  }

  Object.assign(ftex, { Camera, Viewer, drawLayers, placeAt, texelAt, placeOf });
}
