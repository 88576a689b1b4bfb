#include "inspect/classify/identity.h"

#include "inspect/classify/layout.h"
#include "inspect/classify/vectors.h"
#include "inspect/texture/reader.h"

const ftex_layout_info *ftex_layout_to_read(const ftex_texture *texture, ftex_layout layout)
{
    unsigned channels = ftex_live_channels(texture);
    if (channels <= 2)
        return channels == 2 ? ftex_layout_of(FTEX_LAYOUT_RG) : NULL;
    bool is_stored = channels == FTEX_CHANNELS || layout == FTEX_LAYOUT_BGR;
    return ftex_layout_of(is_stored && layout > FTEX_LAYOUT_RGB ? layout : FTEX_LAYOUT_RGB);
}

/* Whether the vectors bear the mark of a normal map, sound or spoiled, and not a picture's. */
static bool bears_a_mark(const ftex_appearance *appearance, const ftex_vectors *vectors)
{
    const ftex_cloud *cloud = &vectors->cloud;
    /* In sRGB, with light and shade, or as a plain fill or gradient, a high blue is more likely
     * something blue. A placeholder keeps its Z at the top. */
    bool has_detail = (vectors->relief.two_way[FTEX_X] || vectors->relief.two_way[FTEX_Y]) &&
                      !vectors->relief.shares_edges;
    bool is_placeholder = !ftex_varies(cloud) && !ftex_is_atlas(cloud) && cloud->z_median == 255;
    bool is_blue_as_z = ftex_holds_z(cloud) && !appearance->sample.texture->format->srgb &&
                        !ftex_moves_together(cloud) && (has_detail || is_placeholder);
    switch (vectors->kind) {
    case FTEX_VECTORS_WRONG_SIGN:
    case FTEX_VECTORS_OBJECT_SPACE:
    case FTEX_VECTORS_TIMES_ALPHA:
        return true;
    case FTEX_VECTORS_X_CONSTANT:
    case FTEX_VECTORS_Y_CONSTANT: {
        /* The axis that is left has detail around flat, as no colour has a reason to. */
        unsigned left = vectors->kind == FTEX_VECTORS_X_CONSTANT ? FTEX_Y : FTEX_X;
        bool is_ribs = fabs(cloud->offset[left]) < 2 && ftex_holds_z(cloud) && ftex_varies(cloud);
        return is_ribs ||
               (fabs(cloud->offset[left]) <= FTEX_DEAD_CENTRE && vectors->relief.two_way[left]);
    }
    case FTEX_VECTORS_SOUND:
    case FTEX_VECTORS_GAMMA:
    case FTEX_VECTORS_ADRIFT:
    case FTEX_VECTORS_Y_FOREIGN:
    case FTEX_VECTORS_LEANING:
        return is_blue_as_z || ftex_is_surface(&vectors->relief);
    default:
        return ftex_is_surface(&vectors->relief);
    }
}

/* For content that is no plain normal map in any layout. */
static bool confirm_normal_map(const ftex_appearance *appearance, bool is_tentative,
                               bool *is_confirmed, ftex_error *error)
{
    const ftex_texture *texture = appearance->sample.texture;
    const ftex_cloud *rgb = &appearance->rgb;
    /* With no blue to make a picture, or with other data in it. */
    bool centres_like_one = appearance->channels > 2 && ftex_could_be_normals(rgb) &&
                            ftex_cloud_lean(rgb) <= FTEX_DEAD_CENTRE && !ftex_moves_together(rgb);
    *is_confirmed = !is_tentative &&
                    (appearance->channels == 0 || appearance->channels == 2 || centres_like_one);
    if (*is_confirmed || appearance->channels < 2)
        return true;
    ftex_survey survey;
    ftex_vectors vectors;
    if (!ftex_survey_chain(texture, appearance->chain,
                           ftex_layout_to_read(texture, texture->traits.layout), &survey, error) ||
        !ftex_classify_vectors(appearance, &survey, FTEX_LAYOUT_UNKNOWN, &vectors, error))
        return false;
    *is_confirmed = bears_a_mark(appearance, &vectors);
    if (is_tentative && vectors.kind != FTEX_VECTORS_X_CONSTANT &&
        vectors.kind != FTEX_VECTORS_Y_CONSTANT)
        *is_confirmed = ftex_is_surface(&vectors.relief);
    return true;
}

/* For a name that says colour or data. */
static bool contradicts_name(const ftex_appearance *appearance, ftex_name_hint named,
                             ftex_layout plain)
{
    const ftex_texture *texture = appearance->sample.texture;
    if (texture->traits.role && appearance->channels == 2) /* BC5, where that is for normal maps */
        return plain;
    if (named.role == FTEX_ROLE_DATA) /* robot_arm is no ARM map */
        return texture->format && texture->format->srgb && !plain &&
               ftex_looks_like_picture(appearance, named.is_everyday);
    /* A flat periwinkle is as much a colour as a normal. */
    enum { RELIEF = 8 };
    return plain == FTEX_LAYOUT_RGB &&
           appearance->rgb.spread[FTEX_X] + appearance->rgb.spread[FTEX_Y] > RELIEF;
}

static ftex_role_claim claim_without_statement(const ftex_appearance *appearance, ftex_role flagged,
                                               ftex_name_hint named, ftex_layout plain)
{
    bool is_named = named.role > FTEX_ROLE_NORMAL ? !contradicts_name(appearance, named, plain)
                                                  : named.role == FTEX_ROLE_NORMAL;
    /* A format that merely suits normal maps yields to a name that says otherwise. */
    bool yields = appearance->channels == 2 && is_named && named.role != FTEX_ROLE_NORMAL;
    if (flagged && !yields)
        return (ftex_role_claim){.role = flagged, .from = FTEX_FROM_FORMAT};
    if (is_named)
        return (ftex_role_claim){named.role, FTEX_FROM_NAME, named.last_channel};
    return plain ? (ftex_role_claim){.role = FTEX_ROLE_NORMAL, .from = FTEX_FROM_CONTENT}
                 : (ftex_role_claim){0};
}

/* One sky-blue face or placeholder layer does not make normal maps of the rest. The first chain is
 * known to look like one. Half will do unless it is tagged sRGB, since the rest may be broken. */
static bool do_most_chains_agree(const ftex_texture *texture, bool *agree, ftex_error *error)
{
    enum { MOST_ASKED = 9 };
    const uint32_t count = ftex_chain_count(texture), asked = FTEX_MIN(count, MOST_ASKED);
    uint32_t alike = 1;
    bool read = true;
    for (uint32_t i = 1; read && i < asked && 2 * alike <= asked; i++) {
        ftex_appearance other;
        ftex_layout layout = FTEX_LAYOUT_UNKNOWN;
        read = ftex_take_appearance(texture, i * count / asked, &other, error) &&
               ftex_find_layout(&other, false, &layout, error);
        ftex_appearance_free(&other);
        alike += layout != FTEX_LAYOUT_UNKNOWN;
    }
    *agree = 2 * alike >= asked + texture->format->srgb;
    return read;
}

/* Shaders expect a component in alpha only where that has a palette of its own. */
static ftex_layout layout_for_renderers(const ftex_texture *texture, ftex_layout plain)
{
    bool uses_alpha = plain > FTEX_LAYOUT_RGB && plain != FTEX_LAYOUT_BGR;
    bool is_usual =
        plain == FTEX_LAYOUT_RGB || (uses_alpha && ftex_noise_of(texture->format)->separate_alpha);
    return is_usual ? plain : FTEX_LAYOUT_RG;
}

bool ftex_identify_appearance(const ftex_appearance *appearance, const char *path,
                              ftex_role_claim stated, ftex_identity *identity, ftex_error *error)
{
    const ftex_texture *texture = appearance->sample.texture;
    ftex_name_hint named = stated.role ? (ftex_name_hint){0} : ftex_hint_of_name(path);
    ftex_role flagged = stated.role ? FTEX_ROLE_UNKNOWN : texture->traits.role;
    bool is_called_normal = flagged || named.role == FTEX_ROLE_NORMAL;
    bool is_tentative = named.is_tentative && !flagged;
    bool is_expected = stated.role == FTEX_ROLE_NORMAL || (is_called_normal && !is_tentative);
    *identity = (ftex_identity){.layout = texture->traits.layout};
    if (!ftex_find_layout(appearance, is_expected, &identity->plain_layout, error))
        return false;
    bool is_typical = true;
    if (identity->plain_layout && !is_expected &&
        !do_most_chains_agree(texture, &is_typical, error))
        return false;
    const ftex_layout plain = is_typical ? identity->plain_layout : FTEX_LAYOUT_UNKNOWN;
    identity->plain_layout = plain;

    bool is_confirmed = true;
    if (is_called_normal && !plain &&
        !confirm_normal_map(appearance, is_tentative, &is_confirmed, error))
        return false;
    if (!is_confirmed) {
        identity->has_misleading_name = !is_tentative;
        flagged = FTEX_ROLE_UNKNOWN;
        named.role = named.role == FTEX_ROLE_NORMAL ? FTEX_ROLE_UNKNOWN : named.role;
    }
    ftex_role_claim claim =
        stated.role ? stated : claim_without_statement(appearance, flagged, named, plain);
    identity->role = claim.role;
    identity->role_from = claim.from;
    identity->last_channel = plain <= FTEX_LAYOUT_RG && ftex_has_data_in_blue(appearance)
                                 ? FTEX_BLUE
                                 : claim.last_channel;
    if (!identity->layout && claim.role == FTEX_ROLE_NORMAL)
        identity->layout = layout_for_renderers(texture, plain);
    return true;
}

bool ftex_identify(const ftex_texture *texture, const char *path, ftex_role_claim stated,
                   ftex_identity *identity, ftex_error *error)
{
    ftex_appearance appearance;
    bool read = ftex_take_appearance(texture, 0, &appearance, error) &&
                ftex_identify_appearance(&appearance, path, stated, identity, error);
    ftex_appearance_free(&appearance);
    return read;
}
