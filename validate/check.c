/* Takes a texture through measurement and classification to the rules. */
#include "validate/rules/evidence.h"

static bool compare_with_source(ftex_evidence *evidence, ftex_verdict *verdict, ftex_error *error)
{
    ftex_source source = evidence->context->origin.source;
    if (!source.image)
        return true;
    source.may_be_height_map = evidence->target->encodes_height_maps;
    verdict->has_source = true;
    evidence->source = &verdict->source;
    return ftex_compare_with_source(evidence->texture, &evidence->identity, &source,
                                    &verdict->source, error);
}

static bool check_chain(ftex_evidence *evidence, const ftex_content *content, ftex_verdict *verdict,
                        ftex_error *error)
{
    if (content->reading.count == 0)
        return true;
    ftex_measurements measured;
    if (!ftex_measure_chain(content, evidence->chain, &evidence->identity, &measured, error) ||
        (evidence->chain == 0 && !measured.other_codec.format &&
         !compare_with_source(evidence, verdict, error)))
        return false;
    evidence->measured = &measured;
    ftex_apply_rules(FTEX_EACH_CHAIN, evidence, &verdict->findings);
    evidence->measured = NULL;
    if (!verdict->convention)
        verdict->convention = measured.slopes.convention;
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
        ftex_content content;
        read = ftex_probe_content(texture, evidence.chain, &content, error);
        if (read && evidence.chain == 0) {
            read = ftex_identify_content(&content, context->name, context->role, &verdict->identity,
                                         error);
            evidence.identity = verdict->identity;
        }
        read = read && check_chain(&evidence, &content, verdict, error);
        ftex_content_free(&content);
    }
    evidence.chain = 0;
    evidence.convention = verdict->convention;
    if (read)
        ftex_apply_rules(FTEX_EACH_TEXTURE, &evidence, &verdict->findings);
    else
        ftex_findings_free(&verdict->findings);
    return read;
}
