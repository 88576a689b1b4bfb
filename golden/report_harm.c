#include "golden/report_harm.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "inspect/image/resample.h"

/* What one code tilts a flat normal by, so that colours and normals can share a list. */
static const double degrees_per_code = 0.45;

/* What is lost has no texels to measure, so it counts as the mean error that looks about as bad.
 * Compression does 1 to 2 degrees, an edit that nobody would see under 0.1, a flipped green 10 to
 * 30 and a lost channel 90. A texture that grew does no harm to the eye, but takes more memory. */
static const double degrees_per_halving = 4, degrees_per_doubling = 1, degrees_per_lost_mip = 1,
                    degrees_of_lost_layers = 45;

/* An encoder leaves less than this in a small mip that only repeats an edit of a larger one. */
static const double degrees_of_own_fault = 8;

bool ftex_color_space_changed(const ftex_pair *pair)
{
    for (size_t i = 0; i < pair->change_count; i++)
        if (strcmp(pair->changes[i].name, "color_space") == 0)
            return true;
    return false;
}

bool ftex_sample_mip(const ftex_pair *pair, const ftex_mip_result *mip, ftex_sampled_mip *sampled,
                     ftex_error *error)
{
    sampled->comparison = ftex_mip_comparison(pair, mip);
    sampled->difference = mip->difference;
    if (!ftex_color_space_changed(pair))
        return true;
    /* The curve goes on the side whose tag does not suit the role, as it does in the page. */
    const bool is_color = pair->role == FTEX_ROLE_COLOR;
    ftex_side *sides = sampled->comparison.side;
    ftex_side *side = &sides[sides[FTEX_NEW].texture->format->srgb != is_color];
    for (int code = 0; code < 256; code++)
        sampled->curve[code] = (uint8_t)lround(
            255 * (is_color ? ftex_light_to_srgb : ftex_srgb_to_light)(code / 255.0));
    side->curve = sampled->curve;
    for (unsigned c = 0; c < sampled->comparison.channels; c++)
        side->curved |= (unsigned)(side->channel[c] != FTEX_ALPHA) << c;
    return ftex_measure_difference(&sampled->comparison, &sampled->difference, NULL, error);
}

/* A normal map's other channels count if they are meant to be kept, or if nothing else changed. */
static ftex_harm harm_of(const ftex_sampled_mip *sampled, const ftex_mip_result *mip)
{
    const ftex_comparison *comparison = &sampled->comparison;
    const double degrees = comparison->normals ? sampled->difference.mean_degrees : 0;
    const unsigned first = comparison->normals ? 2 : 0;
    const unsigned end = degrees > 0 ? comparison->judged : comparison->channels;
    const double codes =
        end > first ? 255 * pow(10, -ftex_psnr(&sampled->difference, first, end - first) / 20) : 0;
    if (degrees > codes * degrees_per_code)
        return (ftex_harm){degrees, mip, degrees, .in_degrees = true};
    return (ftex_harm){codes * degrees_per_code, mip, codes, .in_degrees = false};
}

/* The mip in which a chain's edits were found, or NULL. */
static const ftex_mip_result *edited_mip(const ftex_pair_edits *edits, uint32_t chain)
{
    for (size_t i = 0; i < edits->count; i++)
        if (edits->items[i].mip->chain == chain)
            return edits->items[i].mip;
    return NULL;
}

/* A mip counts half as much as its parent, since it is seen at half the size. */
static bool measure_mips(const ftex_pair *pair, const ftex_pair_edits *edits, ftex_harm *harm,
                         ftex_error *error)
{
    const ftex_mip_result *edited = NULL;
    for (size_t i = 0; i < pair->mip_count; i++) {
        const ftex_mip_result *mip = &pair->mips[i];
        if (i == 0 || mip[-1].chain != mip->chain)
            edited = edited_mip(edits, mip->chain);
        ftex_sampled_mip sampled;
        if (!ftex_sample_mip(pair, mip, &sampled, error))
            return false;
        ftex_harm own = harm_of(&sampled, mip);
        if (edited && mip > edited &&
            (mip->explanation.is_noise || own.rank < degrees_of_own_fault))
            continue;
        own.rank /= 1U << FTEX_MIN(mip->level[FTEX_GOLDEN], mip->level[FTEX_NEW]);
        own.chain = mip->chain;
        own.level = mip->level[FTEX_GOLDEN];
        if (own.rank > harm->rank)
            *harm = own;
    }
    return true;
}

static ftex_harm harm_of_size(const ftex_texture *golden, const ftex_texture *new)
{
    const double across = log2((double)golden->width / new->width) / 2;
    const double down = log2((double)golden->height / new->height) / 2;
    ftex_harm harm = {.rank = degrees_per_halving * (fmax(across, 0) + fmax(down, 0)) -
                              degrees_per_doubling * (fmin(across, 0) + fmin(down, 0))};
    snprintf(harm.loss, sizeof harm.loss, "%" PRIu32 "×%" PRIu32 " to %" PRIu32 "×%" PRIu32,
             golden->width, golden->height, new->width, new->height);
    return harm;
}

/* The golden's mips that are smaller than any of the new texture's. An image has none to lose. */
static ftex_harm harm_of_mips(const ftex_texture *golden, const ftex_texture *new)
{
    const ftex_surface *last = &new->surfaces[new->mip_count - 1];
    ftex_harm harm = {.level = golden->mip_count};
    while (!new->traits.is_image && harm.level > 1 &&
           golden->surfaces[harm.level - 1].width + golden->surfaces[harm.level - 1].height <
               last->width + last->height)
        harm.level--;
    const uint32_t lost = golden->mip_count - harm.level;
    harm.rank = degrees_per_lost_mip * lost;
    snprintf(harm.loss, sizeof harm.loss, "lost %" PRIu32 " of %" PRIu32 " mips", lost,
             golden->mip_count);
    return harm;
}

static ftex_harm harm_of_layers(const ftex_texture *golden, const ftex_texture *new)
{
    const uint32_t had = ftex_chain_count(golden), kept = FTEX_MIN(ftex_chain_count(new), had);
    ftex_harm harm = {.rank = kept < had ? degrees_of_lost_layers : 0, .chain = kept};
    snprintf(harm.loss, sizeof harm.loss, "lost %" PRIu32 " of %" PRIu32 " %s", had - kept, had,
             golden->face_count > 1 ? "faces" : "layers");
    return harm;
}

/* Every loss adds to the rank, and the greatest is named. Unless the texels that remain do more
 * harm it is also what is shown; so is a new size, since the two first mips show both. */
static void add_losses(const ftex_pair *pair, ftex_harm *harm)
{
    const ftex_texture *golden = pair->side[FTEX_GOLDEN].texture,
                       *new = pair->side[FTEX_NEW].texture;
    const ftex_harm losses[] = {pair->cause == FTEX_CAUSE_RESIZED ? harm_of_size(golden, new)
                                                                  : (ftex_harm){0},
                                harm_of_mips(golden, new), harm_of_layers(golden, new)};
    const ftex_harm *greatest = losses;
    for (size_t i = 1; i < FTEX_COUNT(losses); i++)
        greatest = losses[i].rank > greatest->rank ? &losses[i] : greatest;
    if (greatest->rank == 0)
        return;
    memcpy(harm->loss, greatest->loss, sizeof harm->loss);
    if (greatest == losses || greatest->rank > harm->rank) {
        harm->chain = greatest->chain;
        harm->level = greatest->level;
    }
    for (size_t i = 0; i < FTEX_COUNT(losses); i++)
        harm->rank += losses[i].rank;
}

bool ftex_measure_harm(const ftex_pair *pair, const ftex_pair_edits *edits, ftex_harm *harm,
                       ftex_error *error)
{
    *harm = (ftex_harm){0};
    if (!measure_mips(pair, edits, harm, error))
        return false;
    if (pair->status == FTEX_CHANGED)
        add_losses(pair, harm);
    return true;
}
