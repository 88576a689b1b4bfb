/* What a rule's check is given: one mip chain's measurements, and the facts around it. */
#ifndef FTEX_VALIDATE_RULES_SUBJECT_H
#define FTEX_VALIDATE_RULES_SUBJECT_H

#include "inspect/compare/source.h"
#include "inspect/measure/measurements.h"
#include "validate/check.h"

typedef struct ftex_rule_subject {
    const char *path;
    const char *image;     /* may be NULL */
    const char *role_file; /* as in ftex_expectations */
    const ftex_texture *texture;
    ftex_identity identity;
    ftex_convention wanted;
    uint32_t chain;
    const ftex_measurements *measured;
    const ftex_source_match *source; /* NULL unless it was compared with its image */
    const ftex_rule *root_cause;     /* the earlier rule that found one, or NULL */
} ftex_rule_subject;

/* Whether it is held to be a normal map. Two channels that merely look like one may be a flow map.
 */
bool ftex_is_judged_as_normals(const ftex_rule_subject *subject);

/* Whether it was compared with its image, and shows the same. */
bool ftex_matches_source(const ftex_rule_subject *subject);

/* The commands that make the texture again from its image, properly for a role. */
char *ftex_remake_command(const ftex_rule_subject *subject, ftex_role role);

/* The same, after applying ImageMagick options to the image. */
char *ftex_edit_and_remake(const ftex_rule_subject *subject, const char *options);

/* The commands that give the texture's blocks another tag. */
char *ftex_retag_command(const ftex_rule_subject *subject, const ftex_format *format);

/* Makes `finding` one about the texels of a mip, with a copy of the cause, which may be NULL, and
 * with remaking as its fix. */
ftex_finding *ftex_blame_texels(const ftex_rule_subject *subject, uint32_t level, const char *cause,
                                ftex_finding *finding);

/* The same for what the top mip of a normal map holds. Remaking cannot mend what its image has too.
 */
ftex_finding *ftex_blame_vectors(const ftex_rule_subject *subject, const char *cause,
                                 ftex_finding *finding);

#endif
