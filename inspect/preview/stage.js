/* The middle of every page: one picture, or two and their heat map, with the controls for them. */
{
  const { element, fill, toned, muted, segments, press, clamp, isAmong, address } = ftex;
  const { Camera, Viewer, Light, drawLayers, texelAt, placeOf, ARROWS } = ftex;

  const MODES = {
    side: { label: "Side by side", key: "1" },
    swipe: { label: "Swipe", key: "2", caption: "Drag a line between the two" },
    blink: { label: "Blink", key: "3", caption: "One after the other" },
    heat: { label: "Heat map", key: "4", caption: "How far each texel is off" },
  };
  const GREENS = {
    up: { label: "OpenGL", caption: "Light it with green pointing up (D)" },
    down: { label: "DirectX", caption: "Light it with green pointing down (D)" },
  };
  const GREEN_OF_CONVENTION = { opengl: "up", directx: "down" };
  const BLINK_MS = 500;
  const CLOSE_UP = 32; // texels in sight, at the least, when going to a place
  const CAPTION_HEIGHT = 26;
  const ZOOMS = [2 ** -10, 2 ** 14]; // that an address may ask for

  /** The size at which `count` frames fit a box, and whether that is in a column. */
  function bestFit({ width, height }, count, across, down) {
    const scale = (columns, rows) =>
      Math.min(across / columns / width, (down / rows - CAPTION_HEIGHT) / height);
    return {
      scale: Math.max(scale(count, 1), scale(1, count)),
      inColumn: scale(1, count) > scale(count, 1),
    };
  }

  const SCENE_DEFAULTS = { flip: (texel) => texel, facts: () => [], boxes: [] };

  /** A scene is
   *    sides:    one or two of {name, caption, texels, layers}; `layers` are drawn, if not the texels
   *    frame:    in which texels are counted, and over which both sides lie; by default the first's
   *    heat:     {marks, unit}, if the two were compared
   *    boxes:    regions to outline
   *    blocks:   as for a Viewer
   *    flip:     turns a texel's upright [x, y] into the one that the user sees, and back
   *    facts:    gives more of the readout for a texel's upright [x, y]
   *    wanted:   the convention by which it is lit, "opengl" or "directx", until the user chooses
   *    measured: the one that its slopes show
   *    isAboutGreen: whether the lit view should say how to spot a flipped green
   *    note:     ends the caption
   *  Fires "view" when the user chooses one, and "draw" after it has drawn. */
  class Stage extends EventTarget {
    /** Changes to an address that forget where the camera is. */
    static PLACE_SETTINGS = { zoom: null, at: null, pin: null };

    static HELP = [
      ["N L C", "normal, lit, colours"],
      ["D", "light it as OpenGL or as DirectX"],
      ["X Y Z R G B A", "one component or channel"],
      ["1 2 3 4", "side by side, swipe, blink, heat map"],
      ["+ − F 0", "zoom in, out, to fit, to 100%"],
      ["← ↑ ↓ →", "move the pin (Shift: farther), or the focused light"],
      ["Esc", "take the pin out"],
    ];

    camera = new Camera();
    scene = null;
    view = null;
    mode = "side";
    #green = null; // that the user chose
    #wantedPin = null; // the address's texel, until there is a scene to find it in
    #recorded = {}; // the camera, as the address has it
    #queue = Promise.resolve();
    #latestLoad = 0;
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
    constructor(container, defaultLight = ftex.constants) {
      super();
      Object.assign(this, { container, defaultLight });
      this.light = new Light(() => {
        address.updateSoon({ light: `${this.light.azimuth},${this.light.elevation}` });
        this.#drawSoon();
      });
      this.#build([...container.children]);
      this.followAddress();
      this.camera.addEventListener("change", () => this.#onCamera());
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
          part(
            "span",
            "greens",
            group("Convention"),
            segments("green", GREENS, (green) => this.#chooseGreen(green)),
          ),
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

    // The address

    /** Takes from the address all that the stage writes there, but for the view: see `offer`. */
    followAddress() {
      const { mode, green } = address.settings,
        { azimuth, elevation } = this.defaultLight;
      this.clear();
      this.mode = isAmong(mode, MODES) ? mode : "side";
      this.#green = isAmong(green, GREENS) ? green : null;
      this.light.set(...(address.numbers("light", 2) ?? [azimuth, elevation]));
      this.#wantedPin = address.numbers("pin", 2);
      this.camera.set({
        zoom: clamp(address.numbers("zoom", 1)?.[0] ?? 1, ...ZOOMS),
        centre: address.numbers("at", 2) ?? [0.5, 0.5],
        pin: null,
      });
    }

    #placeSettings() {
      const { zoom, centre, pin } = this.camera,
        { frame, flip } = this.scene;
      const isCentred = centre.every((part) => part === 0.5);
      return {
        zoom: zoom === 1 ? null : String(Number(zoom.toPrecision(5))),
        at: isCentred ? null : String(centre.map((part) => Number(part.toFixed(6)))),
        pin: pin && String(flip(texelAt(frame, pin))),
      };
    }

    #onCamera() {
      this.#drawSoon();
      if (!this.scene) return;
      const before = this.#recorded,
        now = (this.#recorded = this.#placeSettings());
      // A narrow page scrolls, and the pin's reading may lie below the screen.
      if (now.pin && now.pin !== before.pin) this.container.scrollIntoView({ block: "nearest" });
      if (Object.keys(now).some((key) => now[key] !== before[key])) address.updateSoon(now);
    }

    // What is shown

    /** Takes groups of views from ftex.viewsOf; a view may name another that it `paints`. Shows
     *  the address's view, else the first of the `wanted` names that is among them, else the first
     *  of all. */
    offer(groups, ...wanted) {
      this.#views = Object.assign({}, ...groups);
      this.view =
        [address.settings.view, ...wanted].find((view) => isAmong(view, this.#views)) ??
        Object.keys(this.#views)[0];
      fill(
        this.#parts.views,
        groups.map((views) => segments("view", views, (view) => this.chooseView(view))),
      );
    }

    chooseView(view) {
      this.view = view;
      address.update({ view });
      this.dispatchEvent(new Event("view"));
      this.#arrange();
    }

    #chooseMode(mode) {
      this.mode = mode;
      address.update({ mode });
      this.#arrange();
    }

    #chooseGreen(green) {
      this.#green = green;
      address.update({ green });
      this.chooseView("lit");
    }

    get #greenShown() {
      return this.#green ?? GREEN_OF_CONVENTION[this.scene?.wanted] ?? "up";
    }

    /** Takes away the pictures, so that they are not taken for the next ones. */
    clear(message = "") {
      this.#parts.message.textContent = message;
      this.scene = null;
      this.camera.pointer = null;
      this.#arrange();
    }

    show(scene) {
      this.scene = { ...SCENE_DEFAULTS, frame: scene.sides[0].texels.frame, ...scene };
      this.#parts.message.textContent = "";
      if (this.#wantedPin) this.camera.pin = this.#placeOfShown(this.#wantedPin.map(Math.floor));
      this.#wantedPin = null;
      address.update((this.#recorded = this.#placeSettings()));
      this.#arrange();
    }

    /** Clears the stage, and gives `show` what `load` resolves to, unless another load has been
     *  asked for by then. Loads run one at a time, and the page's main is aria-busy meanwhile. */
    load(load, show, message = "Loading…") {
      const turn = ++this.#latestLoad,
        main = this.container.closest("main");
      const unlessOvertaken = (step) => (value) => turn === this.#latestLoad && step(value);
      main.setAttribute("aria-busy", true);
      this.clear(message);
      this.#queue = this.#queue
        .then(unlessOvertaken(load))
        .then(
          unlessOvertaken(show),
          unlessOvertaken((error) => this.clear(error.message)),
        )
        .catch(reportError)
        .then(unlessOvertaken(() => main.setAttribute("aria-busy", false)));
    }

    /** Shows words in the place of pictures, also of any that are still loading. */
    say(message) {
      const nothing = () => null;
      this.load(nothing, nothing, message);
    }

    /** How layers are to be painted just now. To turn green round is to mirror the light. */
    get look() {
      const { azimuth, elevation } = this.light;
      return {
        view: this.#views[this.view].paints ?? this.view,
        light: { azimuth: this.#greenShown === "down" ? -azimuth : azimuth, elevation },
      };
    }

    /** The place of a texel as the user counts it, or null if it is outside the frame. */
    #placeOfShown(texel) {
      const place = placeOf(this.scene.frame, this.scene.flip(texel));
      return place.every((part) => part > 0 && part < 1) ? place : null;
    }

    /** Zooms to a region, and pins a texel of it unless that is null. */
    goTo({ x, y, width, height }, texel = [x + (width >> 1), y + (height >> 1)]) {
      const { frame } = this.scene,
        [across, down] = this.#main.room;
      const scale = Math.min(
        across / Math.max(2 * width, CLOSE_UP),
        down / Math.max(2 * height, CLOSE_UP),
      );
      const zoom = Math.max(scale, 1) / this.#main.place(1).scale;
      const pin = texel && placeOf(frame, texel),
        middle = placeOf(frame, [x + (width - 1) / 2, y + (height - 1) / 2]);
      this.camera.set(
        zoom > 1 ? { pin, zoom, centre: middle } : { pin, zoom: 1, centre: [0.5, 0.5] },
      );
      if (pin) this.#main.reveal(pin);
      address.update(this.#placeSettings());
    }

    // Arranging and drawing

    get #main() {
      return this.#viewers[this.#modeShown === "heat" ? 2 : 0];
    }

    #allows(mode) {
      if (mode === "side") return true;
      return mode === "heat" ? Boolean(this.scene?.heat) : this.scene?.sides.length > 1;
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

    /** What each of the three figures could show: {caption, draw}, or nothing. */
    #panes() {
      if (!this.scene) return [];
      const { sides, heat } = this.scene;
      const titleOf = ({ name, caption }) => [
        element("b", {}, name),
        caption && muted(` ${caption}`),
      ];
      const [first, second] = sides.map((side) => ({
        caption: side.name && titleOf(side),
        draw: (context, place) => this.#drawSide(side, context, place),
      }));
      const map = heat && {
        caption: titleOf({ name: "Heat map", caption: "each dot is the worst texel under it" }),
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
      // While the next pictures load, the page keeps its height, and so its place.
      if (scene)
        parts.pictures.style.setProperty("--panes", mode === "side" ? scene.sides.length : 1);
      const fit = (count) =>
        bestFit(scene.frame, count, parts.pictures.clientWidth, parts.pictures.clientHeight);
      if (panes[0] && panes[2] && fit(3).scale < 0.9 * fit(2).scale) panes.pop();
      const count = panes.filter(Boolean).length;
      parts.pictures.classList.toggle("column", count > 1 && fit(count).inColumn);
      this.#figures.forEach((figure, i) => {
        figure.hidden = !panes[i];
        fill(figure.firstChild, panes[i]?.caption);
        this.#viewers[i].subject = panes[i] && { ...scene, draw: panes[i].draw };
      });
      if (scene) this.#showChoices();
      parts.swipe.hidden = mode !== "swipe";
      this.light.canvas.hidden = !panes[0] || this.look.view !== "lit";
      if (scene) parts.greens.hidden = this.light.canvas.hidden;
      fill(parts.scale, panes[2] && ftex.describeScale(scene.heat.unit));
      this.#draw();
    }

    #showChoices() {
      const { modes, views, greens } = this.#parts;
      modes.hidden = !this.#allows("swipe");
      for (const button of modes.querySelectorAll("button"))
        button.hidden = !this.#allows(button.value);
      press(modes, this.#modeShown);
      press(views, this.view);
      press(greens, this.#greenShown);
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
      fill(parts.readout, scene && ftex.describeMark(scene, this.camera, "normal" in this.#views));
      if (!scene) return;
      parts.caption.textContent = [this.#modeShown !== "heat" && this.#describeView(), scene.note]
        .filter(Boolean)
        .join(" · ");
      parts["zoom-actual"].textContent = `${Math.round(100 * this.#main.place().scale)}%`;
      parts.swipe.style.left = `${100 * this.#split}%`;
      parts.swipe.setAttribute("aria-valuenow", Math.round(100 * this.#split));
      this.dispatchEvent(new Event("draw"));
    }

    #describeView() {
      const { light, scene } = this,
        green = this.#greenShown,
        measured = GREEN_OF_CONVENTION[scene.measured];
      if (this.view === "y")
        return measured
          ? `Y: white leans ${measured} in this map, as in ${GREENS[measured].label}`
          : `Y: ${GREENS[green].label} reads white as leaning ${green}`;
      if (this.view !== "lit") return this.#views[this.view].caption;
      const how = light.caption + (green === "down" ? ", with green down as in DirectX" : "");
      return scene.isAboutGreen ? `${how}. ${light.adviceOnGreen}` : how;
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
        { frame, flip } = this.scene;
      const typed = /^\s*(\d+)\s*[, ]\s*(\d+)\s*$/.exec(input.value)?.slice(1).map(Number);
      if (typed && this.#placeOfShown(typed)) {
        const [x, y] = flip(typed);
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
        { frame } = this.scene;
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
        d: this.#views.lit && (() => this.#chooseGreen(this.#greenShown === "up" ? "down" : "up")),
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
