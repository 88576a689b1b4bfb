#include "validate/rules/evidence.h"

#include "support/base/text.h"

void ftex_apply_rule_group(const ftex_rule_group *group, ftex_scope scope,
                           const ftex_evidence *evidence, ftex_findings *findings)
{
    for (size_t i = 0; i < group->count; i++) {
        findings->rule = &group->rules[i];
        if (findings->rule->check[scope])
            findings->rule->check[scope](evidence, findings);
    }
}

void ftex_apply_rules(ftex_scope scope, const ftex_evidence *evidence, ftex_findings *findings)
{
    for (const ftex_rule_group *const *group = ftex_texture_rules; *group; group++)
        ftex_apply_rule_group(*group, scope, evidence, findings);
}

bool ftex_is_judged_as_normals(const ftex_evidence *evidence)
{
    bool mere_guess = evidence->identity.role_from == FTEX_FROM_CONTENT &&
                      evidence->identity.plain_layout == FTEX_LAYOUT_RG &&
                      !(evidence->wanted && evidence->analysis->vectors.relief.convention);
    return evidence->identity.role == FTEX_ROLE_NORMAL && evidence->analysis->survey.layout &&
           !mere_guess;
}

ftex_vector_kind ftex_kind_of_vectors(const ftex_evidence *evidence)
{
    return ftex_is_judged_as_normals(evidence) ? evidence->analysis->vectors.kind
                                               : FTEX_VECTORS_SOUND;
}

bool ftex_matches_source(const ftex_evidence *evidence)
{
    return evidence->source && evidence->source->verdict == FTEX_SOURCE_MATCHES;
}

const char *ftex_cause_of_mistake(const ftex_evidence *evidence, ftex_encoder_mistake mistake,
                                  const char *otherwise)
{
    return evidence->target->causes[mistake] ? evidence->target->causes[mistake] : otherwise;
}

ftex_finding *ftex_blame_texels(const ftex_evidence *evidence, uint32_t level, const char *cause,
                                ftex_finding *finding)
{
    const ftex_texture *texture = evidence->texture;
    if (texture->face_count > 1)
        ftex_prefix_message(finding, "on face %s, ",
                            ftex_face_name(evidence->chain % texture->face_count));
    if (texture->layer_count > 1)
        ftex_prefix_message(finding, "in layer %u, ",
                            (unsigned)(evidence->chain / texture->face_count));
    finding->cause = cause ? ftex_copy(cause) : NULL;
    finding->mip = (int)level;
    finding->chain = evidence->chain;
    finding->in_texels = true;
    return finding;
}

ftex_finding *ftex_blame_vectors(const ftex_evidence *evidence, const char *cause,
                                 ftex_finding *finding)
{
    finding->is_inherited = true;
    if (evidence->demands->is_unconfirmed)
        ftex_doubt(finding, FTEX_LIKELY);
    return ftex_blame_texels(evidence, evidence->analysis->top_level, cause, finding);
}
