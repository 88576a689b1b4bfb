#include "inspect/classify/identity.h"

#include "inspect/measure/content.h"
#include "inspect/measure/slopes.h"

static bool contradicts_name(const ftex_content *content, ftex_name_hint named)
{
    const ftex_format *format = content->sample.texture->format;
    if (named.role == FTEX_ROLE_NORMAL)
        return !ftex_content_resembles_normals(content);
    if (named.role == FTEX_ROLE_DATA) /* robot_arm is no ARM map */
        return format && format->srgb && !content->plain_layout &&
               ftex_content_resembles_picture(content, named.is_packed);
    /* A flat periwinkle is as much a colour as a normal. */
    return content->plain_layout == FTEX_LAYOUT_RGB && ftex_cloud_is_centred(&content->rgb) &&
           content->rgb.unit > 0.9 && content->rgb.spread[FTEX_X] + content->rgb.spread[FTEX_Y] > 8;
}

static ftex_role_claim first_to_speak(const ftex_content *content, const char *path,
                                      ftex_role_claim stated)
{
    const ftex_texture *texture = content->sample.texture;
    if (stated.role)
        return stated;
    if (texture->traits.role)
        return (ftex_role_claim){.role = texture->traits.role, .from = FTEX_FROM_FORMAT};
    ftex_name_hint named = ftex_hint_of_name(path);
    if (named.role && !contradicts_name(content, named))
        return (ftex_role_claim){.role = named.role, .from = FTEX_FROM_NAME};
    /* Only vectors with their Z are unlike any colour that an sRGB texture could be meant to hold.
     */
    bool plain = content->plain_layout &&
                 (!texture->format->srgb || content->plain_layout == FTEX_LAYOUT_XXXY ||
                  (content->plain_layout == FTEX_LAYOUT_RGB &&
                   ftex_cloud_lean(&content->rgb) <= FTEX_LEANING));
    return plain ? (ftex_role_claim){.role = FTEX_ROLE_NORMAL, .from = FTEX_FROM_CONTENT}
                 : (ftex_role_claim){0};
}

/* Smoke, a decal or a set of masks can also centre on a half in alpha and one more channel. Real
 * slopes agree a little at least, or else crowd around flat, as a mesh bake's do. */
static bool holds_slopes(const ftex_content *content, bool *holds, ftex_error *error)
{
    const ftex_layout_info *layout = ftex_layout_of(content->plain_layout);
    ftex_survey survey;
    if (!ftex_survey_chain(content->sample.texture, 0, layout, &survey, error))
        return false;
    ftex_cloud cloud = ftex_cloud_of(&content->reading, layout);
    ftex_slopes slopes = ftex_judge_slopes(&survey);
    bool hinted = fabs(slopes.agreement) + fabs(slopes.swapped_agreement) > 0.05 ||
                  ftex_cloud_is_peaked(&cloud);
    *holds = !slopes.unrelated || (hinted && !slopes.y_is_a_picture);
    return true;
}

bool ftex_identify_content(const ftex_content *content, const char *path, ftex_role_claim stated,
                           ftex_identity *identity, ftex_error *error)
{
    const ftex_texture *texture = content->sample.texture;
    ftex_role_claim claim = first_to_speak(content, path, stated);
    ftex_layout plain = content->plain_layout;
    bool uses_alpha = plain > FTEX_LAYOUT_RGB && plain != FTEX_LAYOUT_BGR, is_sure = true;
    if (claim.from == FTEX_FROM_CONTENT && uses_alpha && !holds_slopes(content, &is_sure, error))
        return false;
    *identity = (ftex_identity){.layout = texture->traits.layout};
    if (!is_sure)
        return true;
    identity->role = claim.role;
    identity->role_from = claim.from;
    identity->plain_layout = plain;
    identity->last_channel =
        !plain && ftex_content_has_data_in_blue(content) ? FTEX_BLUE : claim.last_channel;
    /* Shaders expect a component in alpha only of BC3, whose alpha is its best channel. */
    bool usual =
        plain == FTEX_LAYOUT_RGB || (uses_alpha && ftex_noise_of(texture->format)->separate_alpha);
    if (!identity->layout && claim.role == FTEX_ROLE_NORMAL)
        identity->layout = usual ? plain : FTEX_LAYOUT_RG;
    return true;
}

bool ftex_identify(const ftex_texture *texture, const char *path, ftex_role_claim stated,
                   ftex_identity *identity, ftex_error *error)
{
    ftex_content content;
    bool read = ftex_probe_content(texture, 0, &content, error) &&
                ftex_identify_content(&content, path, stated, identity, error);
    ftex_content_free(&content);
    return read;
}
