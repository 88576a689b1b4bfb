#include "golden/mistake.h"

#include "inspect/texture/reader.h"

enum { ROUNDING = 2 };

typedef struct code_range {
    uint8_t least, most;
} code_range;

static void widen(code_range *range, const ftex_planes *texels, unsigned channel)
{
    for (uint32_t y = 0; y < texels->height; y++) {
        const uint8_t *row = ftex_planes_row(texels, channel, y);
        for (uint32_t x = 0; x < texels->width; x++)
            *range = (code_range){FTEX_MIN(range->least, row[x]), FTEX_MAX(range->most, row[x])};
    }
}

/* A bit for each of X and Y that is the same in all of a chain's mip 0, but for an encoder's
 * rounding. Reads only until both have varied. */
static unsigned constant_axes(const ftex_pair_file *file, uint32_t chain, code_range ranges[2])
{
    enum { ROWS_PER_READ = 16 };
    const ftex_surface *mip = ftex_chain(file->texture, chain);
    const ftex_layout_info *layout = ftex_layout_of(file->identity.layout);
    const unsigned channels[] = {layout->x, layout->y};
    ranges[0] = ranges[1] = (code_range){255, 0};
    unsigned constant = 3;
    ftex_reader reader = {0};
    ftex_planes texels;
    ftex_error ignored; /* accepting reads the file again, and reports it */
    for (uint32_t y = 0; constant && y < mip->height; y += ROWS_PER_READ) {
        const ftex_rect rows = {0, y, mip->width, FTEX_MIN(mip->height - y, ROWS_PER_READ)};
        if (!ftex_read_texels(&reader, file->texture, mip, rows, &texels, &ignored))
            break;
        for (unsigned axis = 0; axis < 2; axis++) {
            widen(&ranges[axis], &texels, channels[axis]);
            if (ranges[axis].most - ranges[axis].least > ROUNDING)
                constant &= ~(1U << axis);
        }
    }
    ftex_reader_free(&reader);
    return constant;
}

static bool is_at_an_extreme(code_range range)
{
    return range.most <= ROUNDING || range.least >= 255 - ROUNDING;
}

/* A map that was also resized, repainted or renamed gets no such cause. With no golden, only an
 * extreme tells, since ribs have one flat axis. */
static bool has_lost_an_axis(const ftex_pair *pair, uint32_t chain)
{
    const ftex_pair_file *golden = &pair->side[FTEX_GOLDEN];
    code_range ranges[2];
    const unsigned constant = constant_axes(&pair->side[FTEX_NEW], chain, ranges);
    if (pair->status == FTEX_CHANGED && chain < ftex_chain_count(golden->texture))
        return constant && constant & ~constant_axes(golden, chain, ranges);
    return ftex_live_channels(pair->side[FTEX_NEW].texture) > 1 &&
           ((constant & 1 && is_at_an_extreme(ranges[0])) ||
            (constant & 2 && is_at_an_extreme(ranges[1])));
}

/* An artist may well change a map's strength, size or mips, or mend its tag. */
static bool is_mistake(const ftex_pair *pair, ftex_cause cause)
{
    switch (cause) {
    case FTEX_CAUSE_Y_FROM_ALPHA:
    case FTEX_CAUSE_Y_LOST:
    case FTEX_CAUSE_X_LOST:
    case FTEX_CAUSE_GREEN_FLIPPED:
    case FTEX_CAUSE_X_FLIPPED:
    case FTEX_CAUSE_XY_SWAPPED:
    case FTEX_CAUSE_INVERTED:
    case FTEX_CAUSE_CHANNELS_SWAPPED:
    case FTEX_CAUSE_UPSIDE_DOWN:
    case FTEX_CAUSE_MIRRORED:
    case FTEX_CAUSE_GAMMA:
        return true;
    case FTEX_CAUSE_COLOR_SPACE:
        return pair->role &&
               pair->side[FTEX_NEW].texture->format->srgb != (pair->role == FTEX_ROLE_COLOR);
    default:
        return false;
    }
}

/* The pair's cause is that of the first layer that changed, and a later one may have another. */
bool ftex_looks_like_a_mistake(const ftex_pair *pair)
{
    bool looks = is_mistake(pair, pair->cause);
    for (size_t i = 0; i < pair->mip_count; i++)
        looks |= is_mistake(pair, pair->mips[i].explanation.cause);
    if (pair->role != FTEX_ROLE_NORMAL ||
        (pair->status != FTEX_CHANGED && pair->status != FTEX_ADDED))
        return looks;
    for (uint32_t chain = 0; !looks && chain < ftex_chain_count(pair->side[FTEX_NEW].texture);
         chain++)
        looks = has_lost_an_axis(pair, chain);
    return looks;
}
