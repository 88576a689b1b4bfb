/* What a rule's check is given. */
#ifndef FTEX_VALIDATE_RULES_EVIDENCE_H
#define FTEX_VALIDATE_RULES_EVIDENCE_H

#include "inspect/classify/analysis.h"
#include "validate/judge.h"

typedef struct ftex_evidence {
    const ftex_context *context;
    const ftex_demands *demands;
    const ftex_target *target;   /* the demands' */
    ftex_convention wanted;      /* their green */
    const ftex_verdict *verdict; /* so far */

    /* For a texture, or one of its chains. */
    const ftex_texture *texture; /* as imported */
    ftex_identity identity;
    const ftex_source_match *source; /* NULL unless it was held against its image */
    ftex_convention convention;      /* as measured; not for a chain */

    /* For a chain. */
    uint32_t chain;
    const ftex_analysis *analysis;
} ftex_evidence;

/* Runs the checks of this scope: of all the judge's rules, or of one group. */
void ftex_apply_rules(ftex_scope scope, const ftex_evidence *evidence, ftex_findings *findings);
void ftex_apply_rule_group(const ftex_rule_group *group, ftex_scope scope,
                           const ftex_evidence *evidence, ftex_findings *findings);

/* Whether it is held to be a normal map. Two channels that merely look like one may be a flow map,
 * unless they make a surface and a convention is wanted. */
bool ftex_is_judged_as_normals(const ftex_evidence *evidence);

/* What its vectors are; sound if it is not judged as a normal map. */
ftex_vector_kind ftex_kind_of_vectors(const ftex_evidence *evidence);

/* Whether it was compared with its image, and shows the same. */
bool ftex_matches_source(const ftex_evidence *evidence);

/* The target's words for a mistake, or else these, which may be NULL. */
const char *ftex_cause_of_mistake(const ftex_evidence *evidence, ftex_encoder_mistake mistake,
                                  const char *otherwise);

/* Makes `finding` one about the texels of a mip, with a copy of the cause, which may be NULL. */
ftex_finding *ftex_blame_texels(const ftex_evidence *evidence, uint32_t level, const char *cause,
                                ftex_finding *finding);

/* The same for what the top mip holds, which it may have from its image. */
ftex_finding *ftex_blame_vectors(const ftex_evidence *evidence, const char *cause,
                                 ftex_finding *finding);

#endif
