#include "inspect/codec/etc1s.h"

#include <string.h>

#include "inspect/codec/bits.h"

ftex_etc1s_block ftex_etc1s_unpack(const uint8_t block[FTEX_ETC1S_BYTES])
{
    ftex_etc1s_block fields = {.intensity = block[FTEX_ETC1S_INTENSITY_AT] & 7};
    const uint8_t *step = ftex_etc_steps[fields.intensity];
    const int offsets[4] = {-step[1], -step[0], step[0], step[1]};
    memset(fields.palette, 255, sizeof fields.palette);
    for (unsigned c = 0; c < FTEX_ALPHA; c++) {
        fields.base[c] = ftex_widen(block[c], 5);
        for (unsigned code = 0; code < 4; code++)
            fields.palette[code][c] = ftex_clamp(fields.base[c] + offsets[code], 0, 255);
    }
    for (unsigned i = 0; i < 16; i++)
        fields.index[i] = ftex_load_le32(block + FTEX_ETC1S_SELECTORS_AT) >> 2 * i & 3;
    return fields;
}

void ftex_decode_etc1s(const ftex_format *format, const uint8_t *block,
                       uint8_t texels[][FTEX_CHANNELS])
{
    ftex_etc1s_block color = ftex_etc1s_unpack(block);
    for (unsigned i = 0; i < 16; i++)
        memcpy(texels[i], color.palette[color.index[i]], FTEX_CHANNELS);
    if (format->channels < FTEX_CHANNELS)
        return;
    ftex_etc1s_block alpha = ftex_etc1s_unpack(block + FTEX_ETC1S_BYTES);
    for (unsigned i = 0; i < 16; i++)
        texels[i][FTEX_ALPHA] = alpha.palette[alpha.index[i]][FTEX_GREEN];
}
