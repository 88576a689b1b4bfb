/* Takes a texture through measurement and classification to the rules. */
#include "validate/rules/evidence.h"

static bool compare_with_source(ftex_evidence *evidence, ftex_verdict *verdict, ftex_error *error)
{
    ftex_source source = evidence->context->origin.source;
    if (!ftex_source_is_given(&source))
        return true;
    source.may_be_height_map = evidence->target->encodes_height_maps;
    verdict->has_source = true;
    evidence->source = &verdict->source;
    return ftex_compare_with_source(evidence->texture, &evidence->identity, &source,
                                    &verdict->source, error);
}

static bool check_chain(ftex_evidence *evidence, const ftex_appearance *appearance,
                        ftex_verdict *verdict, ftex_error *error)
{
    if (appearance->reading.count == 0)
        return true;
    ftex_analysis analysis;
    if (!ftex_analyse_chain(appearance, &evidence->identity, evidence->context->alpha_cutoff,
                            &analysis, error) ||
        (evidence->chain == 0 && !analysis.other_codec.format &&
         !compare_with_source(evidence, verdict, error)))
        return false;
    evidence->analysis = &analysis;
    ftex_apply_rules(FTEX_EACH_CHAIN, evidence, &verdict->findings);
    evidence->analysis = NULL;
    if (!verdict->convention)
        verdict->convention = analysis.vectors.relief.convention;
    return true;
}

bool ftex_check_texture(const ftex_texture *texture, const ftex_context *context,
                        ftex_verdict *verdict, ftex_error *error)
{
    const ftex_target *target = ftex_target_of(texture, context);
    *verdict =
        (ftex_verdict){.target = target,
                       .wanted = context->has_convention ? context->convention : target->convention,
                       .checked = !texture->undecodable};
    ftex_evidence evidence = {
        .context = context, .target = target, .texture = texture, .wanted = verdict->wanted};
    bool read = true;
    for (; read && evidence.chain < FTEX_MAX(ftex_chain_count(texture), 1); evidence.chain++) {
        ftex_appearance appearance;
        read = ftex_take_appearance(texture, evidence.chain, &appearance, error);
        if (read && evidence.chain == 0) {
            read = ftex_identify_appearance(&appearance, context->name, context->role,
                                            &verdict->identity, error);
            evidence.identity = verdict->identity;
        }
        read = read && check_chain(&evidence, &appearance, verdict, error);
        ftex_appearance_free(&appearance);
    }
    evidence.chain = 0;
    evidence.convention = verdict->convention;
    if (read)
        ftex_apply_rules(FTEX_EACH_TEXTURE, &evidence, &verdict->findings);
    else
        ftex_findings_free(&verdict->findings);
    return read;
}
