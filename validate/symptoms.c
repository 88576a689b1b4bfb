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

static bool comes_first(const ftex_finding *cause, const ftex_finding *symptom)
{
    return cause < symptom;
}

static bool filtered_as_srgb(const ftex_finding *cause, const ftex_finding *symptom)
{
    (void)symptom;
    return has_detail(cause, "srgb");
}

static bool is_in_wrong_slot(const ftex_finding *cause, const ftex_finding *symptom)
{
    (void)symptom;
    return cause->remedy.kind == FTEX_REMEDY_EDIT_PROJECT && !has_detail(cause, "several");
}

static bool is_left_over(const ftex_finding *cause, const ftex_finding *symptom)
{
    (void)symptom;
    return cause->remedy.kind == FTEX_REMEDY_ENCODE;
}

/* Every id has a space on both sides. The rules of CHANNELS exclude one another, but for
 * normal-y-foreign, which an image can prove. */
#define VECTORS                                                                                    \
    " normal-lean normal-xy-swapped normal-green-flipped normal-length prefer-bc5 mip-drift "
#define PICTURE VECTORS "source-mismatch source-not-compared compression-loss "
#define CHANNELS                                                                                   \
    " normal-swizzled normal-signed normal-premultiplied normal-y-constant normal-x-constant "     \
    "normal-gamma not-a-normal-map "
#define TEXELS PICTURE CHANNELS "normal-y-foreign normal-object-space "

static const struct {
    const char *causes, *symptoms;
    bool (*holds)(const ftex_finding *cause, const ftex_finding *symptom); /* NULL for always */
} table[] = {
    {" format-mismatch ",
     TEXELS "invalid-block mip-mismatch missing-channel srgb-linear-data linear-color ", NULL},
    {" invalid-block ", TEXELS, NULL},
    {" missing-channel ", TEXELS, NULL},
    {CHANNELS, PICTURE "normal-y-foreign ", NULL},
    {" normal-signed ", " mip-mismatch ", NULL},
    {" normal-y-foreign ", PICTURE, NULL},
    {" source-mismatch ", VECTORS "compression-loss ", NULL},
    {CHANNELS "invalid-block missing-channel normal-y-foreign source-mismatch ", " mip-mismatch ",
     is_beside},
    {" mip-mismatch ", " mip-mismatch ", comes_first},
    {" mip-mismatch ", " mip-drift alpha-coverage ", NULL},
    {" mip-mismatch ", " invalid-block ", is_same_black_mip},
    {" normal-y-constant normal-y-foreign not-a-normal-map linear-color missing-channel "
     "role-conflict ",
     " encoder-flags ", NULL},
    {" encoder-flags ", " mip-drift ", filtered_as_srgb},
    {" role-conflict ", " linear-color srgb-linear-data missing-channel ", is_in_wrong_slot},
    {" sidecar-mismatch ", " source-mismatch source-not-compared ", is_left_over},
    {" unsupported-format ", " not-checked ", NULL},
};

static bool is_among(const char *ids, const ftex_rule *rule)
{
    size_t length = strlen(rule->id);
    for (const char *at = ids; (at = strstr(at + 1, rule->id));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

bool ftex_has_symptoms(const ftex_rule *rule)
{
    for (size_t i = 0; i < FTEX_COUNT(table); i++)
        if (is_among(table[i].causes, rule))
            return true;
    return false;
}

bool ftex_explains(const ftex_finding *cause, const ftex_finding *symptom)
{
    if (cause->in_texels && symptom->in_texels && cause->chain != symptom->chain)
        return false;
    for (size_t i = 0; i < FTEX_COUNT(table); i++)
        if (is_among(table[i].causes, cause->rule) && is_among(table[i].symptoms, symptom->rule) &&
            (!table[i].holds || table[i].holds(cause, symptom)))
            return true;
    return false;
}
