/* The middle of every page: one picture, or two and their heat map, with the controls for them. */
{
  const { element, fill, toned, muted, fact, swatch, segments, press, clamp, constants } = ftex;
  const { Camera, Viewer, Light, drawLayers, texelAt, placeOf, ARROWS } = ftex;

  const MODES = {
    side: { label: "Side by side", key: "1" },
    swipe: { label: "Swipe", key: "2", caption: "Drag a line between the two" },
    blink: { label: "Blink", key: "3", caption: "One after the other" },
    heat: { label: "Heat map", key: "4", caption: "How far each texel is off" },
  };
  const BLINK_MS = 500;
  const CLOSE_UP = 32; // texels in sight, at the least, when going to a place
  const CAPTION_HEIGHT = 26;

  const signed = (value) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(3);

  function describeVector(format, codes) {
    // The signed scale has a true zero, at code 128.
    const exact = (code) =>
      format.signed ? 127.5 + (127.5 * (code - 127 - (code >= 128))) / 127 : code;
    const x = codes[format.x],
      y = codes[format.y],
      vector = ftex.vector(exact(x), exact(y));
    return [
      fact("vector", vector.map(signed).join(" ")),
      ftex.isOutsideDisc(x, y)
        ? toned("bad", "outside the unit disc")
        : fact("tilt", `${((Math.acos(vector[2]) * 180) / Math.PI).toFixed(1)}°`),
    ];
  }

  function describeTexel(texels, place, hasVectors) {
    const reading = texels.read(...texelAt(texels.frame, place));
    if (!reading) return [toned("bad", "cut off")];
    const { codes, exact } = reading,
      { format } = texels;
    const channel = (code, c) => fact("RGBA"[c], String(code).padEnd(3));
    return [
      !exact && toned("warn", "average"),
      !hasVectors && swatch(`rgb(${codes.slice(0, 3)})`),
      ...codes.slice(0, format.channels).map(channel),
      ...(hasVectors ? describeVector(format, codes) : []),
    ];
  }

  function describeScale(unit) {
    const step = ({ label }, level) =>
      element(
        "span",
        { style: `border-color: ${ftex.cssColor(constants.heatColors[level])}` },
        label,
      );
    return [constants.heatSteps[unit].map(step), unit];
  }

  /** The size at which `count` frames fit a box, and whether that is in a column. */
  function bestFit({ width, height }, count, across, down) {
    const scale = (columns, rows) =>
      Math.min(across / columns / width, (down / rows - CAPTION_HEIGHT) / height);
    return {
      scale: Math.max(scale(count, 1), scale(1, count)),
      inColumn: scale(1, count) > scale(count, 1),
    };
  }

  /** A scene is
   *    sides:  one or two of {name, caption, texels, layers}; `layers` are drawn, if not the texels
   *    heat:   {marks, unit}, if the two were compared
   *    boxes:  regions to outline
   *    blocks: as for a Viewer
   *    flip:   turns a texel's upright [x, y] into the one that the user sees, and back
   *    facts:  gives more of the readout for a texel's upright [x, y]
   *    note:   ends the caption
   *  Fires "view" when the user chooses one, and "draw" after it has drawn. */
  class Stage extends EventTarget {
    static HELP = [
      ["N L C", "normal, lit, colours"],
      ["X Y Z R G B A", "one component or channel"],
      ["1 2 3 4", "side by side, swipe, blink, heat map"],
      ["+ − F 0", "zoom in, out, to fit, to 100%"],
      ["← ↑ ↓ →", "move the pin (Shift: farther), or the focused light"],
      ["Esc", "take the pin out"],
    ];

    camera = new Camera();
    scene = null;
    view = null;
    mode = ftex.address.settings.mode in MODES ? ftex.address.settings.mode : "side";
    #views = {};
    #split = 0.5;
    #blinked = false;
    #framePending = false;
    #viewers = ["First picture", "Second picture", "Heat map"].map(
      (label) => new Viewer(this.camera, label),
    );
    #figures = ["first", "second", "heat"].map((id, i) =>
      element("figure", { id }, element("figcaption"), this.#viewers[i].container),
    );
    #parts = {};

    /** What `container` holds already joins the bar above the pictures. */
    constructor(container, light = constants) {
      super();
      this.container = container;
      this.light = new Light(light, () => this.#drawSoon());
      this.#build([...container.children]);
      this.camera.addEventListener("change", () => this.#drawSoon());
      new ResizeObserver(() => this.#arrange()).observe(this.#parts.pictures);
      ftex.onKeys((key) => container.offsetParent && this.#actionOf(key));
      setInterval(() => {
        this.#blinked = !this.#blinked;
        if (this.#modeShown === "blink") this.#arrange();
      }, BLINK_MS);
    }

    #build(extras) {
      const part = (tag, id, attributes, ...children) =>
        (this.#parts[id] = element(tag, { id, ...attributes }, ...children));
      const button = (id, title, click, label) =>
        part("button", id, { title, "aria-label": title, click }, label);
      const group = (label) => ({ role: "group", "aria-label": label });
      const swipe = part("div", "swipe", {
        role: "slider",
        tabindex: 0,
        "aria-label": "Swipe position",
        pointerdown: (event) => swipe.setPointerCapture(event.pointerId),
        pointermove: (event) => swipe.hasPointerCapture(event.pointerId) && this.#dragSwipe(event),
        keydown: (event) => this.#stepSwipe(event),
      });
      const goTo = part("input", "go-to", {
        placeholder: "Go to X,Y",
        "aria-label": "Go to the texel at X,Y",
        autocomplete: "off",
        input: () => goTo.setCustomValidity(""),
        keydown: (event) => event.key === "Enter" && this.#goToTyped(),
      });
      fill(
        this.container,
        element(
          "div",
          { class: "bar" },
          part(
            "span",
            "modes",
            group("Way to compare"),
            segments("mode", MODES, (mode) => this.#chooseMode(mode)),
          ),
          part("span", "views", group("View")),
          extras,
        ),
        part(
          "div",
          "pictures",
          {},
          this.#figures,
          swipe,
          this.light.canvas,
          part("p", "message", { class: "muted" }),
        ),
        element(
          "div",
          { id: "status" },
          element(
            "div",
            { class: "bar" },
            part("span", "caption", { class: "muted" }),
            part("span", "scale"),
            toned(
              "push",
              goTo,
              element(
                "span",
                { class: "segments", ...group("Zoom") },
                button("zoom-out", "Zoom out (−)", () => this.#main.zoomBy(0.5), "−"),
                button("zoom-actual", "One texel to a pixel (0)", () => this.#zoomToActual()),
                button("zoom-in", "Zoom in (+)", () => this.#main.zoomBy(2), "+"),
                button("zoom-fit", "Fit (F)", () => this.camera.fit(), "Fit"),
              ),
            ),
          ),
          part("output", "readout", { "aria-live": "off" }),
        ),
      );
    }

    /** Takes groups of views from ftex.viewsOf; a view may name another that it `paints`. Shows
     *  the first of the `wanted` names that is among them, else the first of all. */
    offer(groups, ...wanted) {
      this.#views = Object.assign({}, ...groups);
      this.view =
        wanted.find((view) => Object.hasOwn(this.#views, view)) ?? Object.keys(this.#views)[0];
      fill(
        this.#parts.views,
        groups.map((views) => segments("view", views, (view) => this.chooseView(view))),
      );
    }

    chooseView(view) {
      this.view = view;
      ftex.address.update({ view });
      this.dispatchEvent(new Event("view"));
      this.#arrange();
    }

    #chooseMode(mode) {
      this.mode = mode;
      ftex.address.update({ mode });
      this.#arrange();
    }

    /** Takes away the pictures and the marks on them, so that neither is taken for the next ones. */
    clear(message = "") {
      this.#parts.message.textContent = message;
      this.camera.set({ pin: null, pointer: null });
      this.show(null);
    }

    show(scene) {
      this.scene = scene;
      this.#arrange();
    }

    /** How layers are to be painted just now. */
    get look() {
      return { view: this.#views[this.view].paints ?? this.view, light: this.light };
    }

    /** Zooms to a region, and pins a texel of it. */
    goTo({ x, y, width, height }, texel = [x + (width >> 1), y + (height >> 1)]) {
      const { frame } = this.#main.subject,
        [across, down] = this.#main.room;
      const scale = Math.min(
        across / Math.max(2 * width, CLOSE_UP),
        down / Math.max(2 * height, CLOSE_UP),
      );
      const zoom = Math.max(scale, 1) / this.#main.place(1).scale;
      const pin = placeOf(frame, texel),
        middle = placeOf(frame, [x + (width - 1) / 2, y + (height - 1) / 2]);
      this.camera.set(
        zoom > 1 ? { pin, zoom, centre: middle } : { pin, zoom: 1, centre: [0.5, 0.5] },
      );
      this.#main.reveal(pin);
    }

    // Arranging and drawing

    get #main() {
      return this.#viewers[this.#modeShown === "heat" ? 2 : 0];
    }

    #allows(mode) {
      const [first, second] = (this.scene?.sides ?? []).map(({ texels }) =>
        ftex.sizeOf(texels.frame),
      );
      return (
        mode === "side" ||
        (mode === "heat" ? Boolean(this.scene?.heat) : Boolean(first) && first === second)
      );
    }

    get #modeShown() {
      return this.#allows(this.mode) ? this.mode : "side";
    }

    #drawSide({ texels, layers = [texels] }, context, place) {
      drawLayers(context, layers, place, this.look);
    }

    #drawSwiped(context, place) {
      const [first, second] = this.scene.sides,
        [across, down] = this.#main.room;
      this.#drawSide(first, context, place);
      context.save();
      context.beginPath();
      context.rect(Math.round(this.#split * across), 0, across, down);
      context.clip();
      this.#drawSide(second, context, place);
      context.restore();
    }

    /** What each of the three figures could show: {caption, frame, draw}, or nothing. */
    #panes() {
      if (!this.scene) return [];
      const { sides, heat } = this.scene;
      const titleOf = ({ name, caption }) => [
        element("b", {}, name),
        caption && muted(` ${caption}`),
      ];
      const [first, second] = sides.map((side) => ({
        caption: side.name && titleOf(side),
        frame: side.texels.frame,
        draw: (context, place) => this.#drawSide(side, context, place),
      }));
      const map = heat && {
        caption: titleOf({ name: "Heat map", caption: "each dot is the worst texel under it" }),
        frame: heat.marks.frame,
        draw: (context, place) => heat.marks.draw(context, place),
      };
      switch (this.#modeShown) {
        case "swipe":
          return [
            {
              ...first,
              caption: [first.caption, toned("right", second.caption)],
              draw: (...to) => this.#drawSwiped(...to),
            },
          ];
        case "blink":
          return [this.#blinked ? second : first];
        case "heat":
          return [null, null, map];
        default:
          return [first, second, map];
      }
    }

    /** Beside the two sides, the heat map appears only where it costs them little of their size. */
    #arrange() {
      const { scene } = this,
        parts = this.#parts,
        panes = this.#panes(),
        mode = this.#modeShown;
      this.container.classList.toggle("empty", !scene);
      parts.pictures.style.setProperty("--panes", mode === "side" ? (scene?.sides.length ?? 1) : 1);
      const fit = (count) =>
        bestFit(panes[0].frame, count, parts.pictures.clientWidth, parts.pictures.clientHeight);
      if (panes[0] && panes[2] && fit(3).scale < 0.9 * fit(2).scale) panes.pop();
      const count = panes.filter(Boolean).length;
      parts.pictures.classList.toggle("column", count > 1 && fit(count).inColumn);
      this.#figures.forEach((figure, i) => {
        figure.hidden = !panes[i];
        fill(figure.firstChild, panes[i]?.caption);
        this.#viewers[i].subject = panes[i] && {
          ...panes[i],
          boxes: scene.boxes,
          blocks: scene.blocks,
        };
      });
      if (scene) this.#showChoices();
      parts.swipe.hidden = mode !== "swipe";
      this.light.canvas.hidden = !panes[0] || this.look.view !== "lit";
      fill(parts.scale, panes[2] && describeScale(scene.heat.unit));
      this.#draw();
    }

    #showChoices() {
      const { modes, views } = this.#parts;
      modes.hidden = !this.#allows("swipe");
      for (const button of modes.querySelectorAll("button"))
        button.hidden = !this.#allows(button.value);
      press(modes, this.#modeShown);
      press(views, this.view);
    }

    /** Paints at most once a frame, however fast the light or the picture is dragged. */
    #drawSoon() {
      if (this.#framePending) return;
      this.#framePending = true;
      requestAnimationFrame(() => {
        this.#framePending = false;
        this.#draw();
      });
    }

    #draw() {
      const { scene } = this,
        parts = this.#parts;
      for (const viewer of this.#viewers) viewer.draw();
      fill(parts.readout, scene && this.#describeMark());
      if (!scene) return;
      const caption = this.view === "lit" ? this.light.caption : this.#views[this.view].caption;
      parts.caption.textContent = [this.#modeShown !== "heat" && caption, scene.note]
        .filter(Boolean)
        .join(" · ");
      parts["zoom-actual"].textContent = `${Math.round(100 * this.#main.place().scale)}%`;
      parts.swipe.style.left = `${100 * this.#split}%`;
      parts.swipe.setAttribute("aria-valuenow", Math.round(100 * this.#split));
      this.dispatchEvent(new Event("draw"));
    }

    #describeMark() {
      const { mark, pin } = this.camera,
        { sides, facts, flip = (texel) => texel } = this.scene;
      if (!mark)
        return muted("Point to read a texel, click to pin it. Scroll to zoom, drag to pan.");
      const texel = texelAt(sides[0].texels.frame, mark);
      const place = [
        fact(pin ? "pinned texel" : "texel", flip(texel).join(",")),
        ...(facts?.(texel) ?? []),
      ];
      const readings = sides.map(({ texels }) =>
        describeTexel(texels, mark, "normal" in this.#views),
      );
      if (sides.length === 1) return [place, readings[0]];
      return [
        place,
        sides.map(({ name }, i) => toned("reading", element("b", {}, name), readings[i])),
      ];
    }

    // Input

    #zoomToActual() {
      this.#main.zoomBy(1 / this.#main.place().scale);
    }

    #moveSwipe(split) {
      this.#split = clamp(split, 0, 1);
      this.#drawSoon();
    }

    #dragSwipe({ clientX }) {
      const box = this.#parts.pictures.getBoundingClientRect();
      this.#moveSwipe((clientX - box.left) / box.width);
    }

    #stepSwipe(event) {
      const step = ARROWS[ftex.plainKey(event)]?.[0];
      if (!step) return;
      event.preventDefault();
      this.#moveSwipe(this.#split + step / 20);
    }

    #goToTyped() {
      const input = this.#parts["go-to"],
        { frame } = this.#main.subject;
      const { flip = (texel) => texel } = this.scene;
      const [x, y] = flip(
        /^\s*(\d+)\s*[, ]\s*(\d+)\s*$/.exec(input.value)?.slice(1).map(Number) ?? [NaN, NaN],
      );
      if (placeOf(frame, [x, y]).every((part) => part > 0 && part < 1)) {
        this.goTo({ x, y, width: 1, height: 1 });
        this.#main.container.focus({ preventScroll: true });
        return;
      }
      const corners = [
        [frame.x, frame.y],
        [frame.x + frame.width - 1, frame.y + frame.height - 1],
      ].map(flip);
      const corner = (pick) => [0, 1].map((i) => pick(corners[0][i], corners[1][i]));
      input.setCustomValidity(`Type X,Y, from ${corner(Math.min)} to ${corner(Math.max)}.`);
      input.reportValidity();
    }

    #stepPin(direction, far) {
      const { camera } = this,
        { frame } = this.#main.subject;
      const stride = far ? Math.max(4, Math.round(64 / this.#main.place().scale)) : 1;
      const [x, y] = texelAt(frame, camera.mark ?? camera.centre).map(
        (at, i) => at + direction[i] * stride,
      );
      const texel = [
        clamp(x, frame.x, frame.x + frame.width - 1),
        clamp(y, frame.y, frame.y + frame.height - 1),
      ];
      camera.set({ pin: placeOf(frame, texel) });
      this.#main.reveal(camera.pin);
    }

    #actionOf(key) {
      const named = (options) => Object.keys(options).find((name) => options[name].key === key);
      const view = named(this.#views),
        mode = named(MODES);
      if (view) return () => this.chooseView(view);
      // A view or a way to compare may be chosen while the pictures still load.
      if (mode) return (!this.scene || this.#allows(mode)) && (() => this.#chooseMode(mode));
      if (!this.scene) return null;
      if (key in ARROWS) return (event) => this.#stepPin(ARROWS[key], event.shiftKey);
      return {
        "+": () => this.#main.zoomBy(2),
        "=": () => this.#main.zoomBy(2),
        "-": () => this.#main.zoomBy(0.5),
        0: () => this.#zoomToActual(),
        f: () => this.camera.fit(),
        Escape: this.camera.pin && (() => this.camera.set({ pin: null })),
      }[key];
    }

    /** Steps through the views, or the ways to compare. */
    cycle(what) {
      const after = (items, item) => items[(items.indexOf(item) + 1) % items.length];
      if (what === "view") this.chooseView(after(Object.keys(this.#views), this.view));
      else
        this.#chooseMode(
          after(
            Object.keys(MODES).filter((mode) => this.#allows(mode)),
            this.#modeShown,
          ),
        );
    }
  }

  ftex.Stage = Stage;
}
