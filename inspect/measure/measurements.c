#include "inspect/measure/measurements.h"

#include "inspect/reader.h"

/* A texture may hold vectors whatever its role, and then its mips may be renormalised. */
static ftex_layout layout_to_measure(const ftex_content *content, const ftex_identity *identity)
{
    unsigned channels = ftex_live_channels(content->sample.texture);
    if (identity->role != FTEX_ROLE_NORMAL || channels < 2)
        return content->plain_layout == FTEX_LAYOUT_RGB ? FTEX_LAYOUT_RGB : FTEX_LAYOUT_UNKNOWN;
    if (channels == 2 || (channels == 3 && identity->layout != FTEX_LAYOUT_BGR))
        return channels == 2 ? FTEX_LAYOUT_RG : FTEX_LAYOUT_RGB;
    return identity->layout > FTEX_LAYOUT_RGB ? identity->layout : FTEX_LAYOUT_RGB;
}

bool ftex_measure_chain(const ftex_content *content, uint32_t chain, const ftex_identity *identity,
                        ftex_measurements *measured, ftex_error *error)
{
    *measured = (ftex_measurements){.other_codec = ftex_find_other_codec(content),
                                    .top_level = content->sample.level};
    if (measured->other_codec.format)
        return true;
    ftex_layout layout = layout_to_measure(content, identity);
    const ftex_layout_info *vectors = layout ? ftex_layout_of(layout) : NULL;
    if (!ftex_survey_chain(content->sample.texture, chain, vectors, &measured->survey, error))
        return false;
    if (vectors) {
        measured->cloud =
            layout <= FTEX_LAYOUT_RGB ? content->rgb : ftex_cloud_of(&content->reading, vectors);
        measured->survey.has_background |= measured->cloud.background > 0.02;
        measured->slopes = ftex_judge_slopes(&measured->survey);
        measured->other_sign = ftex_find_other_sign(content, vectors, &measured->cloud);
    }
    return ftex_audit_mips(&measured->survey, &measured->mip_fault, error);
}
