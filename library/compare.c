/* Comparing two textures, as ftex-diff compares a pair. */
#include <math.h>

#include "golden/describe.h"
#include "library/internal.h"

static double limit_or_none(double limit)
{
    return limit > 0 ? limit : NAN;
}

static ftex_tolerance tolerance_of(const ftex_CompareOptions *options)
{
    static const ftex_preset presets[] = {[ftex_ToleranceDefault] = FTEX_PRESET_UNSET,
                                          [ftex_ToleranceExact] = FTEX_EXACT,
                                          [ftex_ToleranceEncode] = FTEX_ENCODE};
    return (ftex_tolerance){presets[options->tolerance], limit_or_none(options->maxMeanDegrees),
                            limit_or_none(options->maxP99Degrees),
                            limit_or_none(options->maxDegrees), limit_or_none(options->minPsnr)};
}

static void add_measures(ftex_Comparison *comparison, const ftex_pair *pair)
{
    const ftex_mip_result *mip = ftex_telling_mip(pair);
    if (!mip)
        return;
    const ftex_difference *difference = &mip->difference;
    const ftex_rect box = difference->changed_box;
    const uint32_t faces = pair->side[FTEX_GOLDEN].texture->face_count;
    comparison->changed = (ftex_Region){mip->level[FTEX_GOLDEN],
                                        mip->chain / faces,
                                        mip->chain % faces,
                                        box.x,
                                        box.y,
                                        box.width,
                                        box.height};
    comparison->changedTexels = difference->changed_texels;
    comparison->psnr = ftex_psnr(difference, 0, pair->comparison.channels);
    if (!pair->comparison.normals)
        return;
    comparison->meanDegrees = difference->mean_degrees;
    comparison->p99Degrees = difference->p99_degrees;
    comparison->maxDegrees = difference->max_degrees;
}

static ftex_Status conclude(ftex_Comparison *comparison, const ftex_pair *pair, ftex_Error *error)
{
    if (pair->status == FTEX_UNREADABLE) {
        for (unsigned s = FTEX_SIDES; s-- > 0;)
            if (pair->side[s].condition != FTEX_USABLE)
                return ftex_api_fail(error,
                                     pair->side[s].condition == FTEX_UNDECODABLE ? ftex_Unsupported
                                                                                 : ftex_Damaged,
                                     "%s", pair->problem);
        ftex_error cause;
        ftex_error_set(&cause, "%s", pair->problem);
        return ftex_api_result(false, &cause, error);
    }
    *comparison = (ftex_Comparison){.outcome = pair->status == FTEX_SAME     ? ftex_OutcomeSame
                                               : pair->status == FTEX_WITHIN ? ftex_OutcomeWithin
                                                                             : ftex_OutcomeChanged,
                                    .cause = ftex_cause_name(pair->cause),
                                    .psnr = INFINITY};
    char *evidence = pair->status == FTEX_SAME ? NULL : ftex_pair_evidence(pair);
    ftex_copy_printable(comparison->summary, sizeof comparison->summary,
                        evidence ? evidence : "no texel changed");
    free(evidence);
    add_measures(comparison, pair);
    return ftex_api_succeed(error);
}

ftex_Status ftex_compareTextures(const ftex_Texture *golden, const ftex_Texture *other,
                                 const ftex_CompareOptions *options, ftex_Comparison *comparison,
                                 ftex_Error *error)
{
    const ftex_CompareOptions given = options ? *options : (ftex_CompareOptions){0};
    /* So that a caller who ignores the status does not read a pass. */
    *comparison = (ftex_Comparison){.outcome = ftex_OutcomeChanged};
    ftex_role_claim role;
    if (!ftex_api_role(given.role, &role) || (unsigned)given.tolerance > ftex_ToleranceEncode)
        return ftex_api_fail(error, ftex_InvalidArgument, "unknown role or tolerance");
    ftex_pair pair = {.side = {ftex_pair_file_of(golden->texture, golden->name),
                               ftex_pair_file_of(other->texture, other->name)},
                      .tolerance = tolerance_of(&given)};
    ftex_compare_pair(&pair, role);
    ftex_Status status = conclude(comparison, &pair, error);
    ftex_pair_free(&pair);
    return status;
}
