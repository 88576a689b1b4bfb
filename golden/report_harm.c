#include "golden/report_harm.h"

#include <math.h>
#include <string.h>

#include "inspect/image/resample.h"

/* What one code tilts a flat normal by, so that colours and normals can share a list. */
static const double degrees_per_code = 0.45;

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
        return (ftex_harm){degrees, mip, degrees, true};
    return (ftex_harm){codes * degrees_per_code, mip, codes, false};
}

/* A mip counts half as much as its parent, since it is seen at half the size. */
bool ftex_measure_harm(const ftex_pair *pair, ftex_harm *harm, ftex_error *error)
{
    *harm = (ftex_harm){0};
    for (size_t i = 0; i < pair->mip_count; i++) {
        const ftex_mip_result *mip = &pair->mips[i];
        ftex_sampled_mip sampled;
        if (!ftex_sample_mip(pair, mip, &sampled, error))
            return false;
        ftex_harm own = harm_of(&sampled, mip);
        own.rank /= 1U << FTEX_MIN(mip->level[FTEX_GOLDEN], mip->level[FTEX_NEW]);
        if (own.rank > harm->rank)
            *harm = own;
    }
    return true;
}
