/* The words under the pictures: the texel that is marked, and the heat map's scale. */
{
  const { element, toned, muted, fact, swatch, constants, texelAt } = ftex;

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
    const reading = texels.readAt(place);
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

  /** For a Stage's scene and camera. */
  function describeMark({ sides, frame, facts, flip }, { mark, pin }, hasVectors) {
    if (!mark) return muted("Point to read a texel, click to pin it. Scroll to zoom, drag to pan.");
    const texel = texelAt(frame, mark);
    const place = [fact(pin ? "pinned texel" : "texel", flip(texel).join(",")), ...facts(texel)];
    const readings = sides.map(({ texels }) => describeTexel(texels, mark, hasVectors));
    if (sides.length === 1) return [place, readings[0]];
    return [
      place,
      sides.map(({ name }, i) => toned("reading", element("b", {}, name), readings[i])),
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

  Object.assign(ftex, { describeMark, describeScale });
}
