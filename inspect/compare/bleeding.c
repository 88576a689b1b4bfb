#include "inspect/compare/bleeding.h"

#include "inspect/compare/kernels.h"
#include "inspect/compare/noise.h"

/* How far a block's mean may lie outside the golden block's range: in codes, and in parts of its
 * contrast, since wide steps of brightness clip. */
enum { INVENTED = 24, CONTRAST_PARTS = 4 };

/* In codes. With it, the limit is 22 or more; real encodes miss a block's brightness by up to 14.
 */
#define SHADE_MARGIN 9.0

typedef struct channel_summary {
    int least, most; /* of the golden block */
    int sum, count;  /* of what shows of the new one */
} channel_summary;

static channel_summary summarise(const ftex_planes blocks[FTEX_SIDES], unsigned channel,
                                 bool spares_hidden)
{
    const ftex_planes *golden = &blocks[FTEX_GOLDEN], *new = &blocks[FTEX_NEW];
    channel_summary summary = {.least = 255};
    for (uint32_t y = 0; y < golden->height; y++)
        for (uint32_t x = 0; x < golden->width; x++) {
            summary.least = FTEX_MIN(summary.least, ftex_planes_row(golden, channel, y)[x]);
            summary.most = FTEX_MAX(summary.most, ftex_planes_row(golden, channel, y)[x]);
            if (spares_hidden &&
                FTEX_MIN(ftex_planes_row(golden, FTEX_ALPHA, y)[x],
                         ftex_planes_row(new, FTEX_ALPHA, y)[x]) <= FTEX_HIDDEN_UP_TO)
                continue;
            summary.sum += ftex_planes_row(new, channel, y)[x];
            summary.count++;
        }
    return summary;
}

static bool invents_color(const ftex_planes blocks[FTEX_SIDES], bool spares_hidden)
{
    channel_summary colors[FTEX_ALPHA];
    int slack = INVENTED;
    for (unsigned c = 0; c < FTEX_ALPHA; c++) {
        colors[c] = summarise(blocks, c, spares_hidden);
        slack = FTEX_MAX(slack, INVENTED + (colors[c].most - colors[c].least) / CONTRAST_PARTS);
    }
    bool invents = false;
    for (const channel_summary *color = colors; color < colors + FTEX_ALPHA; color++)
        invents |= color->sum < (color->least - slack) * color->count ||
                   color->sum > (color->most + slack) * color->count;
    return invents;
}

static bool find_invented_color(const ftex_comparison *comparison, bool *found, ftex_error *error)
{
    ftex_reader readers[FTEX_SIDES] = {0};
    bool read = true;
    *found = false;
    for (uint32_t row = 0; read && !*found && row < ftex_block_rows(comparison); row++) {
        const ftex_rect band = ftex_block_row(comparison, row);
        ftex_planes planes[FTEX_SIDES];
        for (unsigned s = 0; read && s < FTEX_SIDES; s++)
            read = ftex_read_side(&readers[s], comparison, s, band, &planes[s], error);
        for (uint32_t x = 0; read && !*found && x < band.width; x += comparison->block_width) {
            const ftex_rect block = {x, 0, FTEX_MIN(band.width - x, comparison->block_width),
                                     band.height};
            *found = invents_color((ftex_planes[]){ftex_planes_crop(&planes[0], block),
                                                   ftex_planes_crop(&planes[1], block)},
                                   comparison->spare_hidden);
        }
    }
    for (unsigned s = 0; s < FTEX_SIDES; s++)
        ftex_reader_free(&readers[s]);
    return read;
}

bool ftex_find_bleeding(const ftex_comparison *comparison, double margin, bool *explains_all,
                        ftex_error *error)
{
    *explains_all = false;
    bool is_invented;
    if (!find_invented_color(comparison, &is_invented, error))
        return false;
    if (is_invented)
        return true;
    ftex_comparison shades = *comparison;
    shades.side[FTEX_GOLDEN].as_grey = shades.side[FTEX_NEW].as_grey = true;
    ftex_difference difference;
    if (!ftex_measure_difference(&shades, &difference, NULL, error))
        return false;
    ftex_noise noise = ftex_gauge_noise(&shades, &difference, margin + SHADE_MARGIN);
    *explains_all = ftex_is_within_limits(&noise);
    return true;
}
