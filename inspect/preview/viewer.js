/* Zooming and panning. */
{
  const { element, plainKey, clamp, ARROWS } = ftex;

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

  Object.assign(ftex, { Camera, Viewer });
}
