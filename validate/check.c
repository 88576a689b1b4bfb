#include "validate/check.h"

#include "support/text.h"
#include "validate/recipe.h"

bool ftex_check_texture(const char *path, const ftex_texture *texture,
                        const ftex_expectations *expected, ftex_verdict *verdict,
                        ftex_findings *findings, ftex_error *error)
{
    *verdict = (ftex_verdict){.checked = !texture->undecodable};
    if (!ftex_identify(texture, path, expected->role, &verdict->identity, error))
        return false;
    for (size_t i = 0; i < texture->defect_count; i++) {
        const ftex_defect *defect = &texture->defects[i];
        ftex_finding *finding =
            ftex_add_finding(findings, ftex_defect_name(defect->kind), "%s", defect->message);
        finding->cause = defect->cause ? ftex_copy(defect->cause) : NULL;
        finding->fix = ftex_encode_command(expected->image, path, verdict->identity.role);
        finding->mip = defect->mip;
        finding->in_bytes = true;
        finding->offset = defect->offset;
        finding->found = defect->found;
        finding->expected = defect->expected;
    }
    return true;
}
