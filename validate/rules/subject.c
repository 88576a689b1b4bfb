#include "validate/rules/subject.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "validate/recipe.h"

bool ftex_is_judged_as_normals(const ftex_rule_subject *subject)
{
    bool mere_guess = subject->identity.role_from == FTEX_FROM_CONTENT &&
                      subject->identity.plain_layout == FTEX_LAYOUT_RG;
    return subject->identity.role == FTEX_ROLE_NORMAL && subject->measured->survey.layout &&
           !mere_guess;
}

bool ftex_matches_source(const ftex_rule_subject *subject)
{
    return subject->source && subject->source->verdict == FTEX_SOURCE_MATCHES;
}

char *ftex_remake_command(const ftex_rule_subject *subject, ftex_role role)
{
    const ftex_texture *texture = subject->texture;
    bool engine = texture->traits.made_by_pipeline || ftex_path_ends_with(subject->path, ".ftex");
    if (ftex_chain_count(texture) > 1)
        return ftex_copy(
            "make it again from all of its layers and faces, with the tool that made it");
    /* With no role to go by, keep the format that the file has. */
    if (role == FTEX_ROLE_UNKNOWN && texture->format && !texture->format->srgb)
        role = FTEX_ROLE_DATA;
    bool has_room = texture->format && texture->format->channels > subject->identity.last_channel;
    /* Versions of nvcompress differ on whether BC4 takes red or alpha. */
    if (!engine && has_room && texture->format->codec == FTEX_BC4 && role == FTEX_ROLE_DATA)
        return ftex_copy("encode it as BC4 again, with the tool that made it");
    return engine ? ftex_encode_command(subject->image, subject->path, role)
                  : ftex_nvcompress_command(subject->image, subject->path, role,
                                            has_room ? texture->format : NULL);
}

char *ftex_edit_and_remake(const ftex_rule_subject *subject, const char *options)
{
    char *remake = ftex_remake_command(subject, subject->identity.role);
    if (ftex_chain_count(subject->texture) > 1)
        return remake;
    return ftex_edit_command(subject->image, subject->path, options, remake);
}

char *ftex_retag_command(const ftex_rule_subject *subject, const ftex_format *format)
{
    return ftex_rewrap_command(subject->path, format->name);
}

ftex_finding *ftex_blame_texels(const ftex_rule_subject *subject, uint32_t level, const char *cause,
                                ftex_finding *finding)
{
    const ftex_texture *texture = subject->texture;
    if (ftex_chain_count(texture) > 1) {
        ftex_text message = {0};
        if (texture->layer_count > 1)
            ftex_text_printf(&message, "in layer %u, ",
                             (unsigned)(subject->chain / texture->face_count));
        if (texture->face_count > 1)
            ftex_text_printf(&message, "on face %s, ",
                             ftex_face_name(subject->chain % texture->face_count));
        ftex_text_add(&message, finding->message);
        free(finding->message);
        finding->message = message.data;
    }
    finding->cause = cause ? ftex_copy(cause) : NULL;
    finding->fix = ftex_remake_command(subject, subject->identity.role);
    finding->mip = (int)level;
    finding->chain = subject->chain;
    finding->in_texels = true;
    return finding;
}

ftex_finding *ftex_blame_vectors(const ftex_rule_subject *subject, const char *cause,
                                 ftex_finding *finding)
{
    ftex_blame_texels(subject, subject->measured->top_level, cause, finding);
    if (ftex_matches_source(subject))
        ftex_replace_fix(
            finding, ftex_sprintf("%s has the same fault, so export it again first; then run %s",
                                  subject->image, finding->fix));
    return finding;
}
