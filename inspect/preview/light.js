/* The light of the lit view: a ball, lit as the texture is, on which a dot is dragged. */
{
  const { element, plainKey, clamp, lightDirection, paint, ARROWS } = ftex;
  const SIDE = 144,
    DEGREES = 180 / Math.PI;
  const DIRECTIONS = [
    "right",
    "upper right",
    "top",
    "upper left",
    "left",
    "lower left",
    "bottom",
    "lower right",
  ];
  const HEAD_ON = 70; // degrees of elevation, from which relief hardly shows

  const ball = new ImageData(SIDE, SIDE);
  for (let i = 0; i < SIDE * SIDE; i++)
    ball.data.set([((i % SIDE) * 256) / SIDE, 255 - (Math.floor(i / SIDE) * 256) / SIDE], 4 * i);

  class Light {
    canvas = element("canvas", {
      id: "light",
      tabindex: 0,
      role: "slider",
      "aria-label": "Light",
      "aria-valuemax": 359,
      title: "Drag the light",
      pointerdown: (event) => {
        this.canvas.setPointerCapture(event.pointerId);
        this.#drag(event);
      },
      pointermove: (event) => this.canvas.hasPointerCapture(event.pointerId) && this.#drag(event),
      keydown: (event) => this.#onKey(event),
    });

    /** `onMove` is called when the user moves it. */
    constructor(onMove) {
      this.onMove = onMove;
    }

    get caption() {
      const from =
        this.elevation > HEAD_ON ? "front" : DIRECTIONS[Math.round(this.azimuth / 45) % 8];
      return `Lit from the ${from}`;
    }

    /** The eye takes light to come from above, so only then does a flipped green show as dents. */
    get adviceOnGreen() {
      return this.elevation <= HEAD_ON && Math.abs(this.azimuth - 90) <= 45
        ? "If bumps look like dents, green is flipped"
        : "Drag the light to the top to judge green";
    }

    set(azimuth, elevation) {
      this.azimuth = ((Math.round(azimuth) % 360) + 360) % 360;
      this.elevation = clamp(Math.round(elevation), 0, 90);
      const context = paint(ball, { x: 0, y: 1 }, "lit", this, this.canvas).getContext("2d");
      const [x, y] = lightDirection(this);
      Object.assign(context, { fillStyle: "#ffc93c", strokeStyle: "#000", lineWidth: 2 });
      context.beginPath();
      context.arc(((1 + x) * SIDE) / 2, ((1 - y) * SIDE) / 2, 10, 0, 2 * Math.PI);
      context.fill();
      context.stroke();
      this.canvas.setAttribute("aria-valuenow", this.azimuth);
      this.canvas.setAttribute(
        "aria-valuetext",
        `azimuth ${this.azimuth}°, elevation ${this.elevation}°`,
      );
    }

    #move(azimuth, elevation) {
      this.set(azimuth, elevation);
      this.onMove();
    }

    #drag({ clientX, clientY }) {
      const box = this.canvas.getBoundingClientRect();
      const x = (2 * (clientX - box.left)) / box.width - 1,
        y = 1 - (2 * (clientY - box.top)) / box.height;
      this.#move(Math.atan2(y, x) * DEGREES, Math.acos(Math.min(Math.hypot(x, y), 0.99)) * DEGREES);
    }

    #onKey(event) {
      const step = ARROWS[plainKey(event)];
      if (!step) return;
      event.preventDefault();
      this.#move(this.azimuth - 15 * step[0], this.elevation - 5 * step[1]);
    }
  }

  ftex.Light = Light;
}
