#include "inspect/classify/identity.h"

#include "inspect/classify/vectors.h"
#include "inspect/texture/reader.h"

const ftex_layout_info *ftex_layout_to_read(const ftex_texture *texture, ftex_layout layout)
{
    const unsigned channels = ftex_live_channels(texture);
    if (channels <= 2)
        return channels == 2 ? ftex_layout_of(FTEX_LAYOUT_RG) : NULL;
    const bool is_stored =
        ftex_has_axis_in_alpha(layout) ? channels == FTEX_CHANNELS : layout == FTEX_LAYOUT_BGR;
    return ftex_layout_of(is_stored ? layout : FTEX_LAYOUT_RGB);
}

/* One sky-blue face or placeholder layer does not make normal maps of the rest. The first chain is
 * known to look like one. Half will do unless it is tagged sRGB, since the rest may be broken. */
static bool do_most_chains_agree(const ftex_texture *texture, bool *agree, ftex_error *error)
{
    enum { MOST_ASKED = 9 };
    const uint32_t count = ftex_chain_count(texture), asked = FTEX_MIN(count, MOST_ASKED);
    uint32_t alike = 1;
    bool read = true;
    for (uint32_t i = 1; read && i < asked; i++) {
        ftex_appearance other;
        ftex_best_reading best = {0};
        read = ftex_take_appearance(texture, i * count / asked, &other, error) &&
               ftex_find_best_reading(&other, FTEX_CALLED_NOTHING, &best, error);
        ftex_appearance_free(&other);
        alike += best.layout != FTEX_LAYOUT_UNKNOWN;
    }
    *agree = 2 * alike >= asked + texture->format->srgb;
    return read;
}

/* What the content says, when so much is expected of it. */
typedef struct content {
    bool is_normal_map; /* sound or spoiled */
    ftex_layout plain;  /* the layout in which it plainly is one, if any */
} content;

static bool read_content(const ftex_appearance *appearance, ftex_expectation expected,
                         bool is_tentative, content *found, ftex_error *error)
{
    ftex_best_reading best;
    ftex_misreading wrapped = {0};
    if (!ftex_find_best_reading(appearance, expected, &best, error))
        return false;
    /* A bump map may hold all sorts of data, which only looks like an X beside a foreign Y. */
    if (is_tentative && best.kind == FTEX_VECTORS_Y_FOREIGN)
        best.layout = FTEX_LAYOUT_UNKNOWN;
    found->is_normal_map = best.layout;
    /* A spoiled map shows its layout only if that is an unusual one. */
    const bool is_unusual = ftex_has_axis_in_alpha(best.layout) || best.layout == FTEX_LAYOUT_BGR;
    const bool is_plain =
        is_unusual ? best.score > -FTEX_FAIR : best.score > 0 && ftex_are_slopes(best.kind);
    bool is_typical = true, read = true;
    if (expected == FTEX_CALLED_NORMALS && !best.layout && appearance->channels >= 2)
        read = ftex_find_other_sign(appearance, ftex_layout_of(FTEX_LAYOUT_RG), &wrapped, error);
    else if (!ftex_expects_normals(expected) && is_plain)
        read = do_most_chains_agree(appearance->sample.texture, &is_typical, error);
    found->is_normal_map |= wrapped.format != NULL;
    found->plain = is_plain && is_typical ? best.layout : FTEX_LAYOUT_UNKNOWN;
    return read;
}

/* Whether the content bears out a name that says colour or data. */
static bool fits_name(const ftex_appearance *appearance, ftex_name_hint named, ftex_layout plain)
{
    const ftex_texture *texture = appearance->sample.texture;
    if (texture->traits.role && appearance->channels == 2) /* BC5, where that is for normal maps */
        return !plain;
    if (named.role == FTEX_ROLE_COLOR)
        return plain != FTEX_LAYOUT_RGB;
    /* robot_arm is no ARM map */
    return plain || !appearance->channels || !texture->format->srgb ||
           !ftex_looks_like_picture(appearance, named.is_everyday);
}

/* Nobody moves X to alpha by accident. Y is put there on the way to two channels, and belongs there
 * only where alpha does not share a palette with colour. */
static ftex_layout layout_for_renderers(const ftex_texture *texture, ftex_layout plain)
{
    if (!ftex_has_axis_in_alpha(plain))
        return plain == FTEX_LAYOUT_RGB ? plain : FTEX_LAYOUT_RG;
    const bool suits = plain != FTEX_LAYOUT_XXXY ||
                       ftex_noise_of(texture->format)->separate_alpha ||
                       !ftex_is_compressed(texture->format);
    return suits ? plain : FTEX_LAYOUT_RG;
}

static ftex_expectation expectation_of(const ftex_appearance *appearance, ftex_role stated,
                                       ftex_name_hint named)
{
    static const ftex_expectation by_name[] = {[FTEX_ROLE_UNKNOWN] = FTEX_CALLED_NOTHING,
                                               [FTEX_ROLE_NORMAL] = FTEX_CALLED_NORMALS,
                                               [FTEX_ROLE_COLOR] = FTEX_CALLED_COLOR,
                                               [FTEX_ROLE_DATA] = FTEX_CALLED_NOTHING};
    if (stated)
        return stated == FTEX_ROLE_NORMAL ? FTEX_USED_AS_NORMALS : FTEX_CALLED_NOTHING;
    if (appearance->sample.texture->traits.role)
        return FTEX_CALLED_NORMALS;
    /* At the size of an icon, _n is a button's normal state. */
    enum { ICON_TEXELS = 64 * 64 };
    return named.is_abbreviated && appearance->texels < ICON_TEXELS ? FTEX_CALLED_NOTHING
                                                                    : by_name[named.role];
}

/* For a texture whose role nobody states. */
static ftex_role_claim infer_role(const ftex_appearance *appearance, ftex_name_hint named,
                                  content found, bool *has_misleading_name)
{
    const ftex_role flagged = appearance->sample.texture->traits.role;
    const bool names_normals = named.role == FTEX_ROLE_NORMAL,
               names_other = named.role && !names_normals;
    const bool is_borne_out = names_other && fits_name(appearance, named, found.plain);
    /* Two channels make no picture, nor does a file with no sound mip; and a format that merely
     * suits normal maps yields to a name. */
    const bool is_beyond_doubt = (appearance->channels == 0 || appearance->channels == 2) &&
                                 (flagged || !named.is_tentative);
    const bool is_confirmed = found.is_normal_map || is_beyond_doubt;
    if (flagged && is_confirmed && !(is_borne_out && appearance->channels == 2))
        return (ftex_role_claim){.role = flagged, .from = FTEX_FROM_FORMAT};
    *has_misleading_name =
        !is_confirmed &&
        (flagged || (names_normals && !named.is_tentative && !named.is_abbreviated));
    if (names_normals ? is_confirmed : is_borne_out)
        return (ftex_role_claim){named.role, FTEX_FROM_NAME, named.last_channel};
    return found.plain ? (ftex_role_claim){.role = FTEX_ROLE_NORMAL, .from = FTEX_FROM_CONTENT}
                       : (ftex_role_claim){0};
}

bool ftex_identify_appearance(const ftex_appearance *appearance, const char *path,
                              ftex_role_claim stated, ftex_identity *identity, ftex_error *error)
{
    const ftex_texture *texture = appearance->sample.texture;
    const ftex_name_hint named = ftex_hint_of_name(path);
    content found;
    *identity = (ftex_identity){.layout = texture->traits.layout};
    if (!read_content(appearance, expectation_of(appearance, stated.role, named),
                      named.is_tentative && !stated.role, &found, error))
        return false;
    const ftex_role_claim claim =
        stated.role ? stated : infer_role(appearance, named, found, &identity->has_misleading_name);
    identity->role = claim.role;
    identity->role_from = claim.from;
    identity->plain_layout = found.plain;
    const bool uses_blue = found.plain && found.plain != FTEX_LAYOUT_RG;
    identity->last_channel =
        !uses_blue && ftex_has_data_in_blue(appearance) ? FTEX_BLUE : claim.last_channel;
    if (!identity->layout && claim.role == FTEX_ROLE_NORMAL)
        identity->layout = layout_for_renderers(texture, found.plain);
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
