#include "inspect/identity.h"

#include "inspect/measure/content.h"

static bool contradicts_name(const ftex_content *content, ftex_role named)
{
    const ftex_format *format = content->sample.texture->format;
    if (named == FTEX_ROLE_NORMAL)
        return !ftex_content_resembles_normals(content);
    if (named == FTEX_ROLE_DATA) /* robot_arm is no ARM map */
        return format && format->srgb && !content->plain_layout &&
               ftex_content_resembles_color(content);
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
        return (ftex_role_claim){texture->traits.role, FTEX_FROM_FORMAT};
    ftex_role named = ftex_role_from_name(path);
    if (named && !contradicts_name(content, named))
        return (ftex_role_claim){named, FTEX_FROM_NAME};
    /* Only vectors with their Z are unlike any colour that an sRGB texture could be meant to hold.
     */
    bool plain = content->plain_layout &&
                 (!texture->format->srgb || content->plain_layout == FTEX_LAYOUT_XXXY ||
                  (content->plain_layout == FTEX_LAYOUT_RGB &&
                   ftex_cloud_lean(&content->rgb) <= FTEX_LEANING));
    return plain ? (ftex_role_claim){FTEX_ROLE_NORMAL, FTEX_FROM_CONTENT} : (ftex_role_claim){0};
}

ftex_identity ftex_identify_content(const ftex_content *content, const char *path,
                                    ftex_role_claim stated)
{
    ftex_role_claim claim = first_to_speak(content, path, stated);
    ftex_identity identity = {claim.role, claim.from, content->sample.texture->traits.layout,
                              content->plain_layout};
    /* Shaders expect a component in alpha only of BC3, whose alpha is its best channel. */
    ftex_layout plain = content->plain_layout;
    bool usual = plain == FTEX_LAYOUT_RGB || (plain && plain != FTEX_LAYOUT_BGR &&
                                              content->sample.texture->format->codec == FTEX_BC3);
    if (!identity.layout && claim.role == FTEX_ROLE_NORMAL)
        identity.layout = usual ? plain : FTEX_LAYOUT_RG;
    return identity;
}

bool ftex_identify(const ftex_texture *texture, const char *path, ftex_role_claim stated,
                   ftex_identity *identity, ftex_error *error)
{
    ftex_content content;
    bool read = ftex_probe_content(texture, 0, &content, error);
    if (read)
        *identity = ftex_identify_content(&content, path, stated);
    ftex_content_free(&content);
    return read;
}
