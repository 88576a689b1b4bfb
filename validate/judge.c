#include "validate/judge.h"

#include "validate/import.h"
#include "validate/rules/evidence.h"

static bool compare_with_source(ftex_evidence *evidence, ftex_verdict *verdict, ftex_error *error)
{
    const ftex_given_source *given = &evidence->context->source;
    ftex_source source = given->image;
    if (evidence->context->policy.ignores_sources || !ftex_source_is_given(&source))
        return true;
    source.may_be_height_map = evidence->target->encodes_height_maps;
    source.alpha_is_read = verdict->demands.shows_alpha;
    source.alpha_cutoff = verdict->demands.alpha_cutoff;
    verdict->source.was_compared = true;
    evidence->source = &verdict->source.match;
    const bool read = ftex_compare_with_source(evidence->texture, &evidence->identity, &source,
                                               &verdict->source.match, error);
    verdict->source.is_damaged = ftex_source_is_damaged(given);
    return read;
}

static bool check_chain(ftex_evidence *evidence, const ftex_appearance *appearance,
                        ftex_verdict *verdict, ftex_error *error)
{
    if (appearance->reading.count == 0)
        return true;
    ftex_analysis analysis;
    if (!ftex_analyse_chain(appearance, &evidence->identity, verdict->demands.alpha_cutoff,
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

static bool check_texture(ftex_evidence *evidence, ftex_verdict *verdict, ftex_error *error)
{
    const ftex_texture *texture = evidence->texture;
    bool read = true;
    for (; read && evidence->chain < FTEX_MAX(ftex_chain_count(texture), 1); evidence->chain++) {
        ftex_appearance appearance;
        read = ftex_take_appearance(texture, evidence->chain, &appearance, error);
        if (read && evidence->chain == 0) {
            read = ftex_identify_appearance(&appearance, verdict->demands.name,
                                            verdict->demands.role, &verdict->identity, error);
            evidence->identity = verdict->identity;
        }
        read = read && check_chain(evidence, &appearance, verdict, error);
        ftex_appearance_free(&appearance);
    }
    evidence->chain = 0;
    evidence->convention = verdict->convention;
    if (read)
        ftex_apply_rules(FTEX_EACH_TEXTURE, evidence, &verdict->findings);
    return read;
}

/* A texture that does not exist has the role that it is given, or else that of its name. */
static ftex_identity identity_of_missing(const ftex_demands *demands)
{
    if (demands->role.role)
        return (ftex_identity){.role = demands->role.role, .role_from = demands->role.from};
    return (ftex_identity){.role = ftex_hint_of_name(demands->name).role,
                           .role_from = FTEX_FROM_NAME};
}

/* Also sets the verdict's demands. */
static ftex_evidence start_evidence(const ftex_texture *texture, const ftex_context *context,
                                    ftex_verdict *verdict)
{
    verdict->demands = ftex_demands_of(context, texture ? texture->format : NULL);
    return (ftex_evidence){.context = context,
                           .demands = &verdict->demands,
                           .target = verdict->demands.target,
                           .wanted = verdict->demands.green.convention,
                           .verdict = verdict,
                           .texture = texture,
                           .identity = verdict->identity,
                           .source = verdict->source.was_compared ? &verdict->source.match : NULL,
                           .convention = verdict->convention};
}

bool ftex_examine(const ftex_texture *texture, const ftex_context *context, ftex_verdict *verdict,
                  ftex_error *error)
{
    *verdict = (ftex_verdict){.checked = texture && !texture->undecodable};
    ftex_evidence evidence = start_evidence(texture, context, verdict);
    if (!texture) {
        verdict->identity = identity_of_missing(&verdict->demands);
        return true;
    }
    ftex_imported imported = {0};
    evidence.texture = ftex_as_imported(texture, context, &imported, error);
    const bool read = evidence.texture && check_texture(&evidence, verdict, error);
    ftex_imported_free(&imported);
    return read;
}

static bool may_be_encoded_again(const ftex_context *context, const ftex_verdict *verdict)
{
    if (verdict->identity.role != FTEX_ROLE_NORMAL || context->policy.ignores_sources ||
        !ftex_source_is_given(&context->source.image) ||
        ftex_source_is(verdict, FTEX_SOURCE_MATCHES)) /* then it was judged with the texture */
        return false;
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const ftex_finding *finding = &verdict->findings.items[i];
        if (finding->severity > FTEX_NOTE &&
            ftex_remedy_kind_of(finding->remedy.kind)->changes_texels)
            return true;
    }
    return false;
}

/* Judges the image as if it were in the texture's place. */
static bool review_source(const ftex_context *context, ftex_verdict *verdict, ftex_error *error)
{
    const ftex_texture *image = ftex_source_pixels(&context->source, error);
    verdict->source.was_judged = true;
    verdict->source.is_damaged = ftex_source_is_damaged(&context->source);
    if (!image || !image->format)
        return image || verdict->source.is_damaged;
    ftex_context in_its_place = {.name = "",
                                 .target = context->target,
                                 .uses = context->uses,
                                 .use_count = context->use_count,
                                 .import.inverts_green = context->import.inverts_green,
                                 .policy.settings = context->policy.settings};
    in_its_place.policy.settings.role =
        (ftex_role_claim){.role = FTEX_ROLE_NORMAL, .from = FTEX_FROM_OPTION};
    ftex_verdict own;
    const bool read = ftex_examine(image, &in_its_place, &own, error);
    own.resolution = ftex_resolve(&own.findings, own.demands.target, &in_its_place.policy);
    verdict->source.convention = own.convention;
    for (size_t i = 0; i < own.findings.count && !verdict->source.fault; i++)
        if (own.findings.items[i].severity == FTEX_ERROR && own.findings.items[i].is_inherited)
            verdict->source.fault = own.findings.items[i].rule;
    ftex_verdict_free(&own);
    return read;
}

bool ftex_conclude(const ftex_texture *texture, const ftex_context *context, ftex_verdict *verdict,
                   ftex_error *error)
{
    const ftex_evidence evidence = start_evidence(texture, context, verdict);
    if (context->hooks && context->hooks->check)
        context->hooks->check(&evidence, &verdict->findings);
    verdict->resolution = ftex_resolve(&verdict->findings, evidence.target, &context->policy);
    if (may_be_encoded_again(context, verdict))
        return verdict->source.was_judged || review_source(context, verdict, error);
    /* What a cache knows from a run with other waivers must not show. */
    verdict->source.convention = FTEX_CONVENTION_NONE;
    verdict->source.fault = NULL;
    return true;
}

bool ftex_judge_texture(const ftex_texture *texture, const ftex_context *context,
                        ftex_verdict *verdict, ftex_error *error)
{
    return ftex_examine(texture, context, verdict, error) &&
           ftex_conclude(texture, context, verdict, error);
}

void ftex_verdict_free(ftex_verdict *verdict)
{
    ftex_findings_free(&verdict->findings);
    ftex_resolution_free(&verdict->resolution);
}
