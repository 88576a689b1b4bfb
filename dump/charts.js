/* The side panel's charts. */
{
  const themeColor = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
  const CHANNEL_COLORS = { red: "#e5534b", green: "#2fa85a", blue: "#4689f0", alpha: "#8a90a0" };

  /** Sizes a canvas for the screen and clears it. The context counts in units of width x height. */
  function chart(canvas, width, height) {
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    const context = canvas.getContext("2d");
    context.scale(canvas.width / width, canvas.height / height);
    return context;
  }

  /** Heights are square roots, so that rare codes show. `code` is marked unless undefined. */
  function drawHistogram(canvas, name, histogram, code) {
    const tallest = Math.max(...histogram);
    const context = chart(canvas, 258, 40);
    context.fillStyle = themeColor("page");
    context.fillRect(0, 0, 258, 40);
    context.fillStyle = themeColor("line");
    context.fillRect(128.5, 0, 1, 40);
    context.fillStyle = CHANNEL_COLORS[name];
    histogram.forEach((count, at) => {
      const height = count && Math.max(1, 38 * Math.sqrt(count / tallest));
      context.fillRect(at + 0.5, 40 - height, 2, height);
    });
    context.fillStyle = themeColor("ink");
    if (code !== undefined) context.fillRect(code + 1, 0, 1, 40);
  }

  /** One dot for each pair of codes in use, stronger where more texels have it. */
  function scatterOf({ parts: [whole], format: { x, y } }) {
    const { data } = whole.image;
    const counts = new Uint32Array(65536),
      image = new ImageData(256, 256);
    for (let i = 0; i < data.length; i += 4) counts[(255 - data[i + y]) * 256 + data[i + x]]++;
    const most = Math.log(counts.reduce((a, b) => Math.max(a, b)) + 1);
    counts.forEach((count, i) => {
      const color = ftex.isOutsideDisc(i & 255, 255 - (i >> 8)) ? [240, 60, 50] : [112, 108, 255];
      if (count) image.data.set([...color, 70 + (185 * Math.log(count + 1)) / most], 4 * i);
    });
    const canvas = ftex.element("canvas", { width: 256, height: 256 });
    canvas.getContext("2d").putImageData(image, 0, 0);
    return canvas;
  }

  /** `codes` are those of a texel to mark, if any. */
  function drawScatter(canvas, texels, codes) {
    const { x, y } = texels.format,
      context = chart(canvas, 272, 272);
    const ring = (across, down, radius, color) => {
      context.strokeStyle = themeColor(color);
      context.beginPath();
      context.arc(across, down, radius, 0, 2 * Math.PI);
      context.stroke();
    };
    context.translate(8, 8);
    context.fillStyle = themeColor("page");
    context.fillRect(-8, -8, 272, 272);
    context.fillStyle = themeColor("line");
    context.fillRect(127.5, 0, 1, 256);
    context.fillRect(0, 127.5, 256, 1);
    ring(128, 128, 127.5, "muted");
    Object.assign(context, { fillStyle: themeColor("muted"), font: "12px system-ui" });
    context.fillText("+X", 234, 122);
    context.fillText("+Y", 134, 20);
    texels.scatter ??= scatterOf(texels);
    // Drawn thrice, a little apart, so that a lone dot or a thin line can be seen.
    for (const [across, down] of [
      [-0.6, -0.6],
      [0.6, 0.6],
      [0, 0],
    ])
      context.drawImage(texels.scatter, across, down);
    context.lineWidth = 2;
    if (codes) ring(codes[x] + 0.5, 255.5 - codes[y], 5, "ink");
  }

  Object.assign(ftex, { drawHistogram, drawScatter });
}
