#include "inspect/classify/layout.h"

#include "inspect/classify/relief.h"

static bool relief_in(const ftex_appearance *appearance, ftex_layout layout, ftex_relief *relief,
                      ftex_error *error)
{
    ftex_survey survey;
    if (!ftex_survey_chain(appearance->sample.texture, appearance->chain, ftex_layout_of(layout),
                           &survey, error))
        return false;
    *relief = ftex_classify_relief(&survey);
    return true;
}

static bool is_filler(const ftex_reading *reading, unsigned channel)
{
    return ftex_share_within(reading, channel, 0, FTEX_GREY_SLACK) > FTEX_NEARLY_ALL ||
           ftex_share_within(reading, channel, 255 - FTEX_GREY_SLACK, 255) > FTEX_NEARLY_ALL;
}

/* Data, by its header or its name, that centres on just the colour that a gamma curve makes of
 * flat. */
static bool is_flat_under_gamma(const ftex_appearance *appearance, bool is_expected)
{
    const ftex_texture *texture = appearance->sample.texture;
    const ftex_cloud *rgb = &appearance->rgb;
    int centre = ftex_gamma_centre(rgb);
    return centre && (is_expected || texture->traits.states_color_space) &&
           !texture->format->srgb &&
           fmax(fabs(rgb->median[FTEX_X] - centre), fabs(rgb->median[FTEX_Y] - centre)) <=
               FTEX_DEAD_CENTRE &&
           ftex_holds_z(rgb) && !ftex_is_atlas(rgb) &&
           (ftex_varies(rgb) || rgb->z_median > 255 - FTEX_GREY_SLACK);
}

/* Where the sample alone settles it. */
static ftex_layout evident_layout(const ftex_appearance *appearance, bool is_expected)
{
    const ftex_cloud *rgb = &appearance->rgb;
    if (appearance->channels == 2)
        return ftex_could_be_normals(rgb) ? FTEX_LAYOUT_RG : FTEX_LAYOUT_UNKNOWN;
    if (is_flat_under_gamma(appearance, is_expected))
        return FTEX_LAYOUT_RGB;
    if (!ftex_is_centred(rgb) || !ftex_holds_z(rgb))
        return FTEX_LAYOUT_UNKNOWN;
    bool is_shaded = ftex_moves_together(rgb);
    bool hints_at_color =
        is_shaded || !ftex_varies(rgb) || appearance->sample.texture->format->srgb;
    if (hints_at_color && ftex_cloud_lean(rgb) > FTEX_DEAD_CENTRE)
        return FTEX_LAYOUT_UNKNOWN;
    /* Black, white and grey are left out, so a sign or an icon may have only periwinkle left. */
    bool may_be_icon = ftex_is_atlas(rgb) && (is_shaded || !ftex_varies(rgb));
    return is_expected || (ftex_is_unit(rgb) && !may_be_icon) ? FTEX_LAYOUT_RGB
                                                              : FTEX_LAYOUT_UNKNOWN;
}

/* The layout with X or Y in alpha that the other channels suggest. */
static ftex_layout suggested_by_fillers(const ftex_appearance *appearance)
{
    const ftex_reading *reading = &appearance->reading;
    if (ftex_share_grey(reading, FTEX_GREY_SLACK) > FTEX_NEARLY_ALL) {
        /* Both X and Y have been copied over the colour. In BC3 it is usually Y. */
        const ftex_texture *texture = appearance->sample.texture;
        bool is_bc3 = ftex_noise_of(texture->format)->separate_alpha && !ftex_is_basis(texture);
        return is_bc3 ? FTEX_LAYOUT_DXT5NM : FTEX_LAYOUT_XXXY;
    }
    if (is_filler(reading, FTEX_RED))
        return FTEX_LAYOUT_DXT5NM;
    return is_filler(reading, FTEX_GREEN) ? FTEX_LAYOUT_XXXY : FTEX_LAYOUT_UNKNOWN;
}

/* Whether X and Y keep to their medians as a mesh bake's do, far more than noise would. */
static bool is_peaked(const ftex_cloud *cloud)
{
    const double least = 3; /* for a bell curve this product is 2, whatever its width */
    return fmin(cloud->at_median[FTEX_X] * cloud->spread[FTEX_X],
                cloud->at_median[FTEX_Y] * cloud->spread[FTEX_Y]) > least;
}

static bool is_near_flat(const ftex_cloud *cloud)
{
    return ftex_cloud_lean(cloud) <= FTEX_LEANING || ftex_gamma_centre(cloud);
}

/* The two with X or Y in alpha, the likelier first. Grey fits both, and one is the other swapped.
 */
static bool find_alpha_layout(const ftex_appearance *appearance, bool is_expected,
                              ftex_layout *layout, ftex_error *error)
{
    const ftex_reading *reading = &appearance->reading;
    if (appearance->channels < FTEX_CHANNELS ||
        ftex_share_at_extremes(reading, FTEX_ALPHA) > FTEX_NEARLY_ALL)
        return true;
    ftex_layout suggested = suggested_by_fillers(appearance);
    if (!suggested && !is_expected)
        return true;
    ftex_layout first = suggested ? suggested : FTEX_LAYOUT_DXT5NM;
    ftex_cloud cloud = ftex_find_islands(reading, ftex_layout_of(first));
    bool fits = suggested && ftex_could_be_normals(&cloud) && !ftex_moves_together(&cloud);
    if (!fits && !is_expected)
        return true;

    const ftex_layout order[] = {first,
                                 first == FTEX_LAYOUT_XXXY ? FTEX_LAYOUT_DXT5NM : FTEX_LAYOUT_XXXY};
    bool is_hinted = is_expected || is_peaked(&cloud);
    for (size_t i = 0; i < FTEX_COUNT(order) && !*layout; i++) {
        ftex_relief relief;
        if (!relief_in(appearance, order[i], &relief, error))
            return false;
        is_hinted |= i == 0 && !relief.unrelated;
        if (!relief.convention)
            continue;
        /* A height or gloss in alpha can follow the slopes too, but need not lie around flat. */
        const ftex_cloud axes =
            i == 0 ? cloud : ftex_find_islands(reading, ftex_layout_of(order[i]));
        *layout = is_near_flat(&axes) ? order[i] : FTEX_LAYOUT_UNKNOWN;
    }
    /* Flat maps and ribs show no surface in any layout; nor do smoke and masks around a half. */
    if (!*layout && fits && is_hinted)
        *layout = suggested;
    if (*layout == FTEX_LAYOUT_DXT5NM) {
        cloud = ftex_find_islands(reading, ftex_layout_of(FTEX_LAYOUT_RXGB));
        bool has_z = ftex_holds_z(&cloud) && ftex_share_within(reading, FTEX_BLUE, 255, 255) < 1;
        *layout = has_z ? FTEX_LAYOUT_RXGB : *layout;
    }
    return true;
}

/* A layout of red, green and blue that a surface would confirm. */
static ftex_layout suspected_color_layout(const ftex_appearance *appearance)
{
    const ftex_cloud *rgb = &appearance->rgb;
    if (ftex_holds_z(rgb) && is_near_flat(rgb))
        return FTEX_LAYOUT_RGB;
    /* Blue left at 0 under a flat olive green: a two-channel map in a wider format. */
    if (ftex_could_be_normals(rgb) && is_filler(&appearance->reading, FTEX_BLUE))
        return FTEX_LAYOUT_RG;
    if (fabs(rgb->offset[FTEX_Y]) > FTEX_CENTRED) /* the Y of BGR too */
        return FTEX_LAYOUT_UNKNOWN;
    ftex_cloud bgr = ftex_find_islands(&appearance->reading, ftex_layout_of(FTEX_LAYOUT_BGR));
    return ftex_is_centred(&bgr) && ftex_holds_z(&bgr) ? FTEX_LAYOUT_BGR : FTEX_LAYOUT_UNKNOWN;
}

bool ftex_find_layout(const ftex_appearance *appearance, bool is_expected, ftex_layout *layout,
                      ftex_error *error)
{
    *layout = evident_layout(appearance, is_expected);
    if (*layout || appearance->channels <= 2)
        return true;
    ftex_layout suspected = suspected_color_layout(appearance);
    if (suspected) {
        ftex_relief relief;
        if (!relief_in(appearance, suspected, &relief, error))
            return false;
        *layout = ftex_is_surface(&relief) ? suspected : FTEX_LAYOUT_UNKNOWN;
    }
    return *layout || find_alpha_layout(appearance, is_expected, layout, error);
}
