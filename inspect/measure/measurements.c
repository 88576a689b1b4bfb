#include "inspect/measure/measurements.h"

#include "inspect/texture/reader.h"

/* A texture may hold vectors whatever its role, and then its mips may be renormalised. */
static ftex_layout layout_to_measure(const ftex_content *content, const ftex_identity *identity)
{
    unsigned channels = ftex_live_channels(content->sample.texture);
    ftex_layout plain = content->plain_layout;
    if (identity->role != FTEX_ROLE_NORMAL) {
        /* Its slopes tell whether a slot names the wrong texture. */
        bool in_slot = plain == FTEX_LAYOUT_RG && identity->role_from == FTEX_FROM_MATERIAL;
        return plain == FTEX_LAYOUT_RGB || in_slot ? plain : FTEX_LAYOUT_UNKNOWN;
    }
    if (channels <= 2)
        return channels == 2 ? FTEX_LAYOUT_RG : FTEX_LAYOUT_UNKNOWN;
    bool is_stored = channels == FTEX_CHANNELS || identity->layout == FTEX_LAYOUT_BGR;
    return is_stored && identity->layout > FTEX_LAYOUT_RGB ? identity->layout : FTEX_LAYOUT_RGB;
}

bool ftex_measure_chain(const ftex_content *content, uint32_t chain, const ftex_identity *identity,
                        ftex_measurements *measured, ftex_error *error)
{
    *measured = (ftex_measurements){.other_codec = ftex_find_other_codec(content),
                                    .top_level = content->sample.level,
                                    .may_hold_vectors = ftex_content_may_hold_vectors(content)};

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
    } else {
        ftex_content_spreads(content, measured->spread);
    }
    return ftex_audit_mips(&measured->survey, &measured->mip_fault, error);
}
