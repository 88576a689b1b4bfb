#include "validate/symptoms.h"

#include <string.h>

static bool has_detail(const ftex_finding *finding, const char *detail)
{
    return finding->detail && strcmp(finding->detail, detail) == 0;
}

/* A wrong mip matches neither its parent nor its child. A black one is a fault of its own. */
static bool is_beside(const ftex_finding *cause, const ftex_finding *symptom)
{
    return (symptom->mip == cause->mip || symptom->mip == cause->mip + 1) &&
           !has_detail(symptom, "black");
}

/* A mip of zeros is invalid blocks too, but "black" says more. */
static bool is_same_black_mip(const ftex_finding *cause, const ftex_finding *symptom)
{
    return has_detail(cause, "black") && cause->mip == symptom->mip;
}

/* In mip 0's texels, with a block to spare for what a filter spreads. */
static bool overlap(uint32_t a, uint32_t a_length, int a_mip, uint32_t b, uint32_t b_length,
                    int b_mip)
{
    return a << a_mip < (b + b_length + 4) << b_mip && b << b_mip < (a + a_length + 4) << a_mip;
}

/* A wrong mip explains the later ones, but one wrong place only the same place in another mip. */
static bool comes_first(const ftex_finding *cause, const ftex_finding *symptom)
{
    const ftex_rect a = cause->region, b = symptom->region;
    if (cause >= symptom || !has_detail(cause, "spot") || !has_detail(symptom, "spot"))
        return cause < symptom;
    return cause->mip != symptom->mip &&
           overlap(a.x, a.width, cause->mip, b.x, b.width, symptom->mip) &&
           overlap(a.y, a.height, cause->mip, b.y, b.height, symptom->mip);
}

static bool is_in_wrong_slot(const ftex_finding *cause, const ftex_finding *symptom)
{
    (void)symptom;
    return !cause->detail;
}

/* A format that lacks the image's channels cannot show it. */
static bool needs_other_format(const ftex_finding *cause, const ftex_finding *symptom)
{
    (void)symptom;
    return cause->remedy.kind == FTEX_REMEDY_ENCODE && cause->remedy.format;
}

/* The rules of CHANNELS exclude one another, but for normal-y-foreign, which an image can prove. */
#define RULE FTEX_RULE_BIT
#define VECTORS                                                                                    \
    (RULE(NORMAL_LEAN) | RULE(NORMAL_XY_SWAPPED) | RULE(NORMAL_GREEN_FLIPPED) |                    \
     RULE(NORMAL_PARTLY_FLIPPED) | RULE(NORMAL_LENGTH) | RULE(PREFER_BC5) | RULE(MIP_DRIFT))
#define PICTURE                                                                                    \
    (VECTORS | RULE(SOURCE_MISMATCH) | RULE(SOURCE_NOT_COMPARED) | RULE(COMPRESSION_LOSS))
#define CHANNELS                                                                                   \
    (RULE(NORMAL_SWIZZLED) | RULE(NORMAL_SIGNED) | RULE(NORMAL_PREMULTIPLIED) |                    \
     RULE(NORMAL_Y_CONSTANT) | RULE(NORMAL_X_CONSTANT) | RULE(NORMAL_GAMMA) |                      \
     RULE(NOT_A_NORMAL_MAP))
#define TEXELS (PICTURE | CHANNELS | RULE(NORMAL_Y_FOREIGN) | RULE(NORMAL_OBJECT_SPACE))

static const struct {
    ftex_rule_set causes, symptoms;
    bool (*holds)(const ftex_finding *cause, const ftex_finding *symptom); /* NULL for always */
} table[] = {
    {RULE(FORMAT_MISMATCH),
     TEXELS | RULE(INVALID_BLOCK) | RULE(MIP_MISMATCH) | RULE(MISSING_CHANNEL) |
         RULE(SRGB_LINEAR_DATA) | RULE(LINEAR_COLOR),
     NULL},
    {RULE(INVALID_BLOCK), TEXELS, NULL},
    {RULE(MISSING_CHANNEL), TEXELS, NULL},
    {CHANNELS, PICTURE | RULE(NORMAL_Y_FOREIGN), NULL},
    {RULE(NORMAL_SIGNED), RULE(MIP_MISMATCH), NULL},
    {RULE(NORMAL_Y_FOREIGN), PICTURE, NULL},
    {RULE(SOURCE_MISMATCH), VECTORS | RULE(COMPRESSION_LOSS), NULL},
    {CHANNELS | RULE(INVALID_BLOCK) | RULE(MISSING_CHANNEL) | RULE(NORMAL_Y_FOREIGN) |
         RULE(SOURCE_MISMATCH),
     RULE(MIP_MISMATCH), is_beside},
    {RULE(MIP_MISMATCH), RULE(MIP_MISMATCH), comes_first},
    {RULE(MIP_MISMATCH), RULE(MIP_DRIFT) | RULE(ALPHA_COVERAGE) | RULE(NORMAL_PARTLY_FLIPPED),
     NULL},
    {RULE(MIP_MISMATCH), RULE(INVALID_BLOCK), is_same_black_mip},
    {RULE(ROLE_CONFLICT), RULE(LINEAR_COLOR) | RULE(SRGB_LINEAR_DATA) | RULE(MISSING_CHANNEL),
     is_in_wrong_slot},
    {RULE(LINEAR_COLOR) | RULE(MISSING_CHANNEL), RULE(SOURCE_MISMATCH) | RULE(COMPRESSION_LOSS),
     needs_other_format},
    {RULE(UNSUPPORTED_FORMAT), RULE(NOT_CHECKED), NULL},
};

bool ftex_has_symptoms(const ftex_rule *rule)
{
    return rule->number != FTEX_PROJECT_RULE || rule->explains;
}

bool ftex_explains(const ftex_finding *cause, const ftex_finding *symptom)
{
    if (cause->in_texels && symptom->in_texels && cause->chain != symptom->chain)
        return false;
    for (size_t i = 0; i < FTEX_COUNT(table); i++)
        if (ftex_is_among(table[i].causes, cause->rule) &&
            ftex_is_among(table[i].symptoms, symptom->rule) &&
            (!table[i].holds || table[i].holds(cause, symptom)))
            return true;
    return (cause->rule->explains && cause->rule->explains(cause, symptom)) ||
           (symptom->rule->explains && symptom->rule->explains(cause, symptom));
}
