#include "inspect/classify/analysis.h"

/* A texture may hold vectors whatever its role. Then its mips may be renormalised, and its slopes
 * tell whether a slot names the wrong texture. */
static const ftex_layout_info *layout_to_survey(const ftex_texture *texture,
                                                const ftex_identity *identity)
{
    ftex_layout plain = identity->plain_layout;
    if (identity->role == FTEX_ROLE_NORMAL)
        return ftex_layout_to_read(texture, identity->layout);
    bool in_slot = plain == FTEX_LAYOUT_RG && identity->role_from == FTEX_FROM_MATERIAL;
    return plain == FTEX_LAYOUT_RGB || in_slot ? ftex_layout_of(plain) : NULL;
}

bool ftex_analyse_chain(const ftex_appearance *appearance, const ftex_identity *identity,
                        double alpha_cutoff, ftex_analysis *analysis, ftex_error *error)
{
    const ftex_texture *texture = appearance->sample.texture;
    *analysis = (ftex_analysis){.top_level = appearance->sample.level};
    if (!ftex_find_other_codec(appearance, identity->plain_layout, &analysis->other_codec, error))
        return false;
    if (analysis->other_codec.format)
        return true;

    const ftex_layout_info *layout = layout_to_survey(texture, identity);
    const ftex_survey *survey = &analysis->survey;
    ftex_vectors *vectors = &analysis->vectors;
    if (!ftex_survey_chain(texture, appearance->chain, layout, &analysis->survey, error) ||
        (layout &&
         !ftex_classify_vectors(appearance, survey, identity->plain_layout, vectors, error)))
        return false;
    /* A background bleeds into the lower mips, and moves their means. So does renormalising vectors
     * that point every way. */
    if (!layout ||
        !(ftex_is_atlas(&appearance->foreground) || vectors->kind == FTEX_VECTORS_OBJECT_SPACE))
        analysis->drift = ftex_classify_drift(survey, appearance, identity->role);
    return ftex_find_mip_faults(survey, vectors->has_background, identity->role,
                                &analysis->mip_faults, error) &&
           (alpha_cutoff <= 0 || ftex_find_fading(survey, alpha_cutoff, &analysis->fading, error));
}

bool ftex_measure_convention(const ftex_texture *texture, const ftex_identity *identity,
                             uint32_t chain, ftex_convention *convention, ftex_error *error)
{
    *convention = FTEX_CONVENTION_NONE;
    bool has_texels = texture->format && chain < ftex_chain_count(texture);
    const ftex_layout_info *layout = has_texels ? layout_to_survey(texture, identity) : NULL;
    if (!layout)
        return true;
    ftex_survey survey;
    if (!ftex_survey_chain(texture, chain, layout, &survey, error))
        return false;
    *convention = ftex_classify_relief(&survey).convention;
    return true;
}
