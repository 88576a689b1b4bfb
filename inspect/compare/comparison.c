#include "inspect/compare/comparison.h"

#include <string.h>

#include "inspect/compare/kernels.h"

static ftex_side side_of(const ftex_comparand *comparand, bool normals)
{
    ftex_side side = {.texture = comparand->texture,
                      .noise = *ftex_noise_of(comparand->texture->format),
                      .channel = {0, 1, 2, 3}};
    if (!normals)
        return side;
    const ftex_layout_info *layout = ftex_layout_of(comparand->layout);
    side.channel[0] = layout->x;
    side.channel[1] = layout->y;
    for (uint8_t c = 0, next = 2; c < FTEX_CHANNELS && next < FTEX_CHANNELS; c++)
        if (c != layout->x && c != layout->y)
            side.channel[next++] = c;
    return side;
}

/* What lies beside X and Y counts only where both sides keep it in the same place. */
static void choose_normal_channels(ftex_comparison *comparison, const ftex_comparand *sides)
{
    const ftex_side *golden = &comparison->side[FTEX_GOLDEN], *new = &comparison->side[FTEX_NEW];
    bool alike = sides[0].is_image == sides[1].is_image &&
                 memcmp(golden->channel, new->channel, FTEX_CHANNELS) == 0 &&
                 ftex_live_channels(golden->texture) > 2 && ftex_live_channels(new->texture) > 2;
    bool rest_is_filler = golden->channel[0] == FTEX_ALPHA || golden->channel[1] == FTEX_ALPHA;
    comparison->channels = alike ? FTEX_CHANNELS : 2;
    bool has_more = sides[0].last_channel == FTEX_BLUE || sides[1].last_channel == FTEX_BLUE;
    if (!alike && has_more && !sides[0].is_image && !sides[1].is_image && !rest_is_filler)
        comparison->channels = FTEX_BLUE + 1;
    comparison->judged = rest_is_filler ? 2 : comparison->channels;
}

static bool has_cutout_alpha(const ftex_texture *texture)
{
    return ftex_noise_of(texture->format)->punch_through &&
           texture->format->channels == FTEX_CHANNELS;
}

static void choose_color_channels(ftex_comparison *comparison, const ftex_comparand *sides,
                                  ftex_role role)
{
    const ftex_texture *golden = sides[0].texture, *new = sides[1].texture;
    unsigned golden_live = ftex_live_channels(golden), new_live = ftex_live_channels(new);
    bool against_image = sides[0].is_image != sides[1].is_image;
    bool one_cutout = has_cutout_alpha(golden) != has_cutout_alpha(new);
    comparison->channels = comparison->judged = FTEX_MAX(golden_live, new_live);
    if (against_image) {
        const ftex_comparand *encoded = &sides[sides[0].is_image];
        unsigned needed = encoded->last_channel + 1U;
        comparison->channels = FTEX_MAX(ftex_live_channels(encoded->texture), needed);
        comparison->judged = FTEX_MAX(FTEX_MIN(golden_live, new_live), needed);
    }
    if (one_cutout && against_image) /* encoders cut at different levels */
        comparison->judged = FTEX_MIN(comparison->judged, FTEX_ALPHA);
    comparison->spare_hidden = FTEX_MIN(golden_live, new_live) == FTEX_CHANNELS &&
                               (one_cutout || (against_image && role != FTEX_ROLE_DATA));
}

ftex_comparison ftex_comparison_of(const ftex_comparand sides[FTEX_SIDES], ftex_role role)
{
    bool normals = role == FTEX_ROLE_NORMAL;
    ftex_comparison comparison = {
        .side = {side_of(&sides[0], normals), side_of(&sides[1], normals)},
        .block_width = 4,
        .block_height = 4,
        .normals = normals,
        .angles = normals,
    };
    if (normals)
        choose_normal_channels(&comparison, sides);
    else
        choose_color_channels(&comparison, sides, role);
    for (unsigned s = 0; s < FTEX_SIDES; s++) {
        const ftex_texture *texture = sides[s].texture;
        unsigned shared = ftex_is_compressed(texture->format) ? ftex_live_channels(texture) : 0;
        comparison.side[s].encoded = FTEX_MAX(comparison.judged, shared);
        comparison.block_width =
            FTEX_MAX(comparison.block_width, ftex_block_width(texture->format));
        comparison.block_height =
            FTEX_MAX(comparison.block_height, ftex_block_height(texture->format));
    }
    const ftex_texture *golden = sides[0].texture, *new = sides[1].texture;
    comparison.side[FTEX_NEW].flip_x = golden->traits.right_to_left != new->traits.right_to_left;
    comparison.side[FTEX_NEW].flip_y = golden->traits.bottom_up != new->traits.bottom_up;
    ftex_comparison_aim(&comparison, golden->surfaces, new->surfaces);
    return comparison;
}

void ftex_comparison_aim(ftex_comparison *comparison, const ftex_surface *golden,
                         const ftex_surface *new)
{
    comparison->side[FTEX_GOLDEN].surface = golden;
    comparison->side[FTEX_NEW].surface = new;
    comparison->width = FTEX_MIN(golden->width, new->width);
    comparison->height = FTEX_MIN(golden->height, new->height);
}

const char *ftex_compared_channel_name(const ftex_comparison *comparison, unsigned channel)
{
    static const char *const names[] = {"r", "g", "b", "a"};
    if (comparison->normals && channel < 2)
        return channel ? "y" : "x";
    return names[comparison->side[FTEX_GOLDEN].channel[channel]];
}

static bool is_altered(const ftex_side *side)
{
    return side->flip_x || side->flip_y || side->inverted || side->curved || side->as_grey;
}

bool ftex_sides_read_alike(const ftex_comparison *comparison)
{
    const ftex_side *golden = &comparison->side[FTEX_GOLDEN], *new = &comparison->side[FTEX_NEW];
    const ftex_format *a = golden->texture->format, *b = new->texture->format;
    return !golden->stream && a->codec == b->codec && a->channels == b->channels &&
           a->is_signed == b->is_signed &&
           strcmp(golden->texture->traits.swizzle, new->texture->traits.swizzle) == 0 &&
           memcmp(golden->channel, new->channel, FTEX_CHANNELS) == 0 && !is_altered(golden) &&
           !is_altered(new);
}

ftex_rect ftex_flip_rect(ftex_rect rect, uint32_t width, uint32_t height, bool x, bool y)
{
    rect.x = x && rect.width ? width - rect.x - rect.width : rect.x;
    rect.y = y && rect.height ? height - rect.y - rect.height : rect.y;
    return rect;
}

ftex_rect ftex_upright(const ftex_comparison *comparison, ftex_rect rect)
{
    const ftex_traits *traits = &comparison->side[FTEX_GOLDEN].texture->traits;
    return ftex_flip_rect(rect, comparison->width, comparison->height, traits->right_to_left,
                          traits->bottom_up);
}

ftex_rect ftex_block_row(const ftex_comparison *comparison, uint32_t index)
{
    const bool is_flipped = comparison->side[FTEX_GOLDEN].flip_y;
    const uint32_t rows = comparison->block_height;
    const uint32_t y = rows * (is_flipped ? ftex_block_rows(comparison) - 1 - index : index);
    return (ftex_rect){0, y, comparison->width, FTEX_MIN(comparison->height - y, rows)};
}

ftex_rect ftex_tile_at(const ftex_comparison *comparison, uint32_t x, uint32_t y, uint32_t side)
{
    const uint32_t width = side - side % comparison->block_width;
    const uint32_t height = side - side % comparison->block_height;
    x -= x % width;
    y -= y % height;
    return (ftex_rect){x, y, FTEX_MIN(comparison->width - x, width),
                       FTEX_MIN(comparison->height - y, height)};
}

bool ftex_sample_side(ftex_reader *reader, const ftex_comparison *comparison, unsigned which,
                      const ftex_blocks *blocks, ftex_planes *texels, ftex_error *error)
{
    const ftex_side *side = &comparison->side[which];
    bool all_live = true;
    for (unsigned c = 0; c < FTEX_MAX(comparison->channels, side->encoded); c++)
        all_live &= side->channel[c] < ftex_live_channels(side->texture);
    ftex_planes sampled;
    if (all_live ? !ftex_planes_try_reserve(&reader->texels, blocks->width, blocks->height,
                                            &sampled, error)
                 : !ftex_try_sample_blocks(reader, side->texture, blocks, &sampled, error))
        return false;
    if (all_live)
        ftex_decode_live_channels(side->texture, blocks, &sampled);
    *texels = sampled;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        texels->channel[c] = sampled.channel[side->channel[c]];
    return true;
}

static bool read_streamed(const ftex_side *side, ftex_rect rect, ftex_blocks *blocks,
                          ftex_error *error)
{
    const ftex_format *format = side->texture->format;
    const uint8_t *rows = ftex_stream_rows(side->stream, rect.y, rect.height, error);
    if (rows)
        *blocks = (ftex_blocks){.format = format,
                                .data = rows + ftex_row_pitch(format, rect.x),
                                .pitch = ftex_row_pitch(format, side->surface->width),
                                .width = rect.width,
                                .height = rect.height};
    return rows;
}

bool ftex_read_side(ftex_reader *reader, const ftex_comparison *comparison, unsigned which,
                    ftex_rect rect, ftex_planes *texels, ftex_error *error)
{
    const ftex_side *side = &comparison->side[which];
    rect = ftex_flip_rect(rect, comparison->width, comparison->height, side->flip_x, side->flip_y);
    ftex_blocks blocks;
    if (side->stream
            ? !read_streamed(side, rect, &blocks, error)
            : !ftex_read_blocks(reader, side->texture, side->surface, rect, &blocks, error))
        return false;
    if (!ftex_sample_side(reader, comparison, which, &blocks, texels, error))
        return false;
    if (is_altered(side))
        ftex_texel_kernels()->alter(side, texels, FTEX_MAX(comparison->channels, side->encoded));
    return true;
}
