#include "dump/block_fields.h"

#include <stdio.h>

#include "inspect/codec/astc.h"
#include "inspect/codec/bc1_to_5.h"
#include "inspect/codec/bc7.h"
#include "inspect/codec/etc.h"
#include "inspect/codec/etc1s.h"
#include "inspect/codec/reference.h"
#include "inspect/codec/uastc.h"

enum { BLOCK_TEXELS = 16 }; /* of every codec but ASTC */

cJSON *ftex_json_codes(const uint8_t *codes, size_t count)
{
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(array, cJSON_CreateNumber(codes[i]));
    return array;
}

/* Colours lie FTEX_CHANNELS bytes apart. */
static cJSON *color_array(const void *colors, size_t count, unsigned channels)
{
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(
            array, ftex_json_codes((const uint8_t *)colors + i * FTEX_CHANNELS, channels));
    return array;
}

static void add_prefixed(cJSON *block, const char *prefix, const char *name, cJSON *value)
{
    char key[32];
    snprintf(key, sizeof key, "%s_%s", prefix, name);
    cJSON_AddItemToObject(block, key, value);
}

static void explain_bc7(cJSON *block, const uint8_t *bytes)
{
    const ftex_bc7_block fields = ftex_bc7_unpack(bytes);
    if (fields.mode == FTEX_BC7_RESERVED) {
        cJSON_AddStringToObject(block, "mode", "reserved");
        return;
    }
    const ftex_bc7_mode *mode = &ftex_bc7_modes[fields.mode];
    cJSON_AddNumberToObject(block, "mode", fields.mode);
    if (mode->partition) {
        cJSON_AddNumberToObject(block, "partition", fields.partition);
        cJSON_AddItemToObject(block, "subsets", ftex_json_codes(fields.subset, BLOCK_TEXELS));
    }
    if (mode->rotation)
        cJSON_AddNumberToObject(block, "rotation", fields.rotation);
    if (mode->selector)
        cJSON_AddNumberToObject(block, "index_selection", fields.selector);
    cJSON_AddItemToObject(block, "endpoints",
                          color_array(fields.endpoints, 2 * mode->subsets, FTEX_CHANNELS));
    cJSON_AddNumberToObject(block, "index_bits", fields.color_index_bits);
    cJSON_AddItemToObject(block, "indices", ftex_json_codes(fields.color_index, BLOCK_TEXELS));
    if (mode->second_index) {
        cJSON_AddNumberToObject(block, "alpha_index_bits", fields.alpha_index_bits);
        cJSON_AddItemToObject(block, "alpha_indices",
                              ftex_json_codes(fields.alpha_index, BLOCK_TEXELS));
    }
}

static void explain_bc4(cJSON *block, unsigned channel, const uint8_t *bytes, bool is_signed)
{
    const ftex_bc4_block fields = ftex_bc4_unpack(bytes, is_signed);
    const char *name = ftex_channel_name(channel);
    add_prefixed(block, name, "mode",
                 cJSON_CreateString(fields.six_values ? "6 steps and both extremes" : "8 steps"));
    add_prefixed(block, name, "endpoints", ftex_json_codes(fields.palette, 2));
    add_prefixed(block, name, "palette", ftex_json_codes(fields.palette, sizeof fields.palette));
    add_prefixed(block, name, "indices", ftex_json_codes(fields.index, BLOCK_TEXELS));
}

static void explain_bc1(cJSON *block, const uint8_t *bytes, bool allow_three_colors)
{
    const ftex_bc1_block fields = ftex_bc1_unpack(bytes, allow_three_colors);
    cJSON_AddStringToObject(block, "mode", fields.three_colors ? "3 steps and black" : "4 steps");
    cJSON_AddItemToObject(block, "endpoints", color_array(fields.palette, 2, 3));
    cJSON_AddItemToObject(block, "palette", color_array(fields.palette, 4, 3));
    cJSON_AddItemToObject(block, "indices", ftex_json_codes(fields.index, BLOCK_TEXELS));
}

static void explain_uastc(cJSON *block, const uint8_t *bytes)
{
    const ftex_uastc_block fields = ftex_uastc_unpack(bytes);
    if (fields.mode == FTEX_UASTC_INVALID) {
        cJSON_AddStringToObject(block, "mode", "reserved");
        return;
    }
    cJSON_AddNumberToObject(block, "mode", fields.mode);
    if (!fields.index_bits) /* a solid colour, which the texels show */
        return;
    if (fields.subsets > 1) {
        cJSON_AddNumberToObject(block, "partition", fields.pattern);
        cJSON_AddItemToObject(block, "subsets", ftex_json_codes(fields.subset, BLOCK_TEXELS));
    }
    cJSON_AddItemToObject(block, "endpoints",
                          color_array(fields.endpoints, 2 * fields.subsets, FTEX_CHANNELS));
    cJSON_AddNumberToObject(block, "index_bits", fields.index_bits);
    cJSON_AddItemToObject(block, "indices", ftex_json_codes(fields.index[0], BLOCK_TEXELS));
    if (fields.planes > 1)
        add_prefixed(block, ftex_channel_name(fields.second_channel), "indices",
                     ftex_json_codes(fields.index[1], BLOCK_TEXELS));
}

static void explain_etc1s(cJSON *block, const uint8_t *bytes, bool has_alpha)
{
    const ftex_etc1s_block color = ftex_etc1s_unpack(bytes);
    cJSON_AddItemToObject(block, "base", ftex_json_codes(color.base, sizeof color.base));
    cJSON_AddNumberToObject(block, "intensity", color.intensity);
    cJSON_AddItemToObject(block, "palette", color_array(color.palette, 4, 3));
    cJSON_AddItemToObject(block, "indices", ftex_json_codes(color.index, BLOCK_TEXELS));
    if (!has_alpha)
        return;
    const ftex_etc1s_block alpha = ftex_etc1s_unpack(bytes + FTEX_ETC1S_BYTES);
    uint8_t palette[4];
    for (size_t i = 0; i < sizeof palette; i++)
        palette[i] = alpha.palette[i][FTEX_GREEN];
    cJSON_AddItemToObject(block, "alpha_palette", ftex_json_codes(palette, sizeof palette));
    cJSON_AddItemToObject(block, "alpha_indices", ftex_json_codes(alpha.index, BLOCK_TEXELS));
}

static void add_mode_name(cJSON *block, const ftex_format *format, const uint8_t *bytes)
{
    const ftex_codec_info *codec = ftex_codec_of(format);
    const unsigned mode = ftex_block_mode(format, bytes);
    cJSON_AddStringToObject(block, "mode",
                            mode < codec->mode_count ? codec->mode_names[mode] : "reserved");
}

static void explain_etc(cJSON *block, const uint8_t *bytes, bool punch_through)
{
    const ftex_etc_block fields = ftex_etc_unpack(bytes, punch_through);
    cJSON *colors = cJSON_AddArrayToObject(block, "colors");
    for (int i = 0; i < (fields.mode == FTEX_ETC_PLANAR ? 3 : 2); i++)
        cJSON_AddItemToArray(colors, ftex_json_codes(fields.colors[i], 3));
    if (fields.mode == FTEX_ETC_PLANAR)
        return;
    const bool has_halves = fields.mode <= FTEX_ETC_DIFFERENTIAL;
    cJSON_AddItemToObject(block, "palette",
                          color_array(fields.palette, has_halves ? 8 : 4, 3 + punch_through));
    if (has_halves)
        cJSON_AddItemToObject(block, "subsets", ftex_json_codes(fields.half, BLOCK_TEXELS));
    cJSON_AddItemToObject(block, "indices", ftex_json_codes(fields.index, BLOCK_TEXELS));
}

static void explain_eac(cJSON *block, unsigned channel, const uint8_t *bytes, ftex_eac_kind kind)
{
    const ftex_eac_block fields = ftex_eac_unpack(bytes, kind);
    const char *name = ftex_channel_name(channel);
    add_prefixed(block, name, "base", cJSON_CreateNumber(fields.base));
    add_prefixed(block, name, "multiplier", cJSON_CreateNumber(fields.multiplier));
    add_prefixed(block, name, "table", cJSON_CreateNumber(fields.table));
    add_prefixed(block, name, "palette", ftex_json_codes(fields.palette, sizeof fields.palette));
    add_prefixed(block, name, "indices", ftex_json_codes(fields.index, BLOCK_TEXELS));
}

static void explain_astc(cJSON *block, const ftex_format *format, const uint8_t *bytes)
{
    const ftex_astc_block fields = ftex_astc_unpack(format, bytes);
    const size_t texels = ftex_block_texels(format), partitions = fields.header.partitions;
    if (fields.profile != FTEX_ASTC_LDR || !fields.grid.count) /* the texels say it all */
        return;
    cJSON_AddItemToObject(block, "weight_grid",
                          ftex_json_codes((uint8_t[]){fields.grid.width, fields.grid.height}, 2));
    if (partitions > 1) {
        cJSON_AddNumberToObject(block, "partition", fields.header.pattern);
        cJSON_AddItemToObject(block, "subsets", ftex_json_codes(fields.partition, texels));
    }
    cJSON_AddItemToObject(block, "endpoints",
                          color_array(fields.endpoints, 2 * partitions, FTEX_CHANNELS));
    cJSON_AddItemToObject(block, "weights", ftex_json_codes(fields.weight[0], texels));
    if (fields.grid.planes > 1)
        add_prefixed(block, ftex_channel_name(fields.header.second_channel), "weights",
                     ftex_json_codes(fields.weight[1], texels));
}

static void add_bytes(cJSON *block, const uint8_t *bytes, size_t count)
{
    char hex[3 * 16 + 1];
    for (size_t i = 0; i < count; i++)
        snprintf(hex + 3 * i, 4, " %02x", bytes[i]);
    cJSON_AddStringToObject(block, "bytes", hex + 1);
}

static void explain(cJSON *block, const ftex_format *format, const uint8_t *bytes)
{
    enum { HALF = 8 }; /* of a block that has two */
    const uint8_t *color = bytes + format->block_bytes - HALF;
    switch (format->codec) {
    case FTEX_BC1:
    case FTEX_BC2:
    case FTEX_BC3:
        explain_bc1(block, color, format->codec == FTEX_BC1);
        if (format->codec == FTEX_BC3)
            explain_bc4(block, FTEX_ALPHA, bytes, false);
        break;
    case FTEX_BC4:
    case FTEX_BC5:
        for (unsigned c = 0; c < format->channels; c++)
            explain_bc4(block, c, bytes + HALF * c, format->is_signed);
        break;
    case FTEX_BC7:
        explain_bc7(block, bytes);
        break;
    case FTEX_UASTC:
        explain_uastc(block, bytes);
        break;
    case FTEX_ETC1S:
    case FTEX_ETC1S_ALPHA:
        explain_etc1s(block, bytes, format->codec == FTEX_ETC1S_ALPHA);
        break;
    case FTEX_ETC1:
    case FTEX_ETC2_RGB:
    case FTEX_ETC2_RGBA1:
    case FTEX_ETC2_RGBA:
        explain_etc(block, color, format->codec == FTEX_ETC2_RGBA1);
        if (format->codec == FTEX_ETC2_RGBA)
            explain_eac(block, FTEX_ALPHA, bytes, FTEX_EAC_ALPHA);
        break;
    case FTEX_EAC_R11:
    case FTEX_EAC_RG11:
        for (unsigned c = 0; c < format->channels; c++)
            explain_eac(block, c, bytes + HALF * c,
                        format->is_signed ? FTEX_EAC_SIGNED : FTEX_EAC_UNSIGNED);
        break;
    default:
        if (ftex_is_astc(format))
            explain_astc(block, format, bytes);
    }
}

void ftex_add_block_fields(cJSON *block, const ftex_format *format, const uint8_t *bytes)
{
    /* No file holds an ETC1S block as bytes: it is put together from BasisLZ's codebooks. */
    if (format->codec != FTEX_ETC1S && format->codec != FTEX_ETC1S_ALPHA)
        add_bytes(block, bytes, format->block_bytes);
    if (ftex_codec_of(format)->mode_names)
        add_mode_name(block, format, bytes);
    if (ftex_is_compressed(format))
        explain(block, format, bytes);
    uint8_t texels[FTEX_MOST_BLOCK_TEXELS][FTEX_CHANNELS];
    ftex_decode_block(format, bytes, texels);
    cJSON_AddItemToObject(block, "texels",
                          color_array(texels, ftex_block_texels(format), format->channels));
}
