/* The invalid view's marks. */
{
  const { Marks } = ftex;
  const OUTSIDE = 1,
    RESERVED = 2;
  const MARK_COLORS = [null, 0xff0000, 0xff00ff];
  const PLACE_SIDE = 32; // pixels: marks within such a square are visited as one place

  const isMagenta = (data, at) => data[at] === 255 && data[at + 1] < 128 && data[at + 2] === 255;

  /** `invalid` is the embedded view of a shrunk mip, in which other texels are darker than 128. */
  function invalidMarks({ texels, modes, invalid }, isNormalMap) {
    if (invalid)
      return Marks.of(MARK_COLORS, invalid, (data, at) =>
        isMagenta(data, at) ? RESERVED : data[at] === 255 ? OUTSIDE : 0,
      );
    const { x, y } = texels.format,
      blocks = modes?.parts[0].image.data;
    return Marks.of(MARK_COLORS, texels, (data, at) => {
      if (blocks && isMagenta(blocks, at)) return RESERVED;
      return isNormalMap && ftex.isOutsideDisc(data[at + x], data[at + y]) ? OUTSIDE : 0;
    });
  }

  /** The first marked texel of each place that has any, as [x, y], in reading order. */
  function markedPlaces({
    parts: [
      {
        region,
        image: { width, height, data },
      },
    ],
  }) {
    const places = new Map();
    for (let i = 0; i < data.length; i++) {
      if (!data[i]) continue;
      const x = i % width,
        y = (i - x) / width;
      const place = Math.floor(y / PLACE_SIDE) * width + Math.floor(x / PLACE_SIDE);
      if (!places.has(place))
        places.set(place, [
          region.x + Math.floor((x * region.width) / width),
          region.y + Math.floor((y * region.height) / height),
        ]);
    }
    return [...places.values()];
  }

  Object.assign(ftex, { invalidMarks, markedPlaces });
}
