#include "inspect/codec/uncompressed.h"

#include "inspect/codec/bits.h"

void ftex_decode_uncompressed(const ftex_format *format, const uint8_t *block,
                              uint8_t texels[][FTEX_CHANNELS])
{
    for (unsigned c = 0; c < format->channels; c++) {
        ftex_bit_field field = ftex_codec_of(format)->fields[c];
        unsigned value = ftex_take_bits(&(ftex_block_bits){block, field.shift}, field.bits);
        unsigned most = (1U << field.bits) - 1;
        if (format->is_signed) { /* the two lowest values both mean -1 */
            value = FTEX_MAX(value ^ (most / 2 + 1), 1) - 1;
            most--;
        }
        texels[0][c] = most ? (uint8_t)ftex_mix(0, 255, value, most) : 0;
    }
}
