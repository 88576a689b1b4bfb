#include "project/slots.h"

#include <string.h>

bool ftex_sounds_like_normal(const char *slot)
{
    char *name = ftex_fold_case(slot, strlen(slot));
    const bool is_like = strstr(name, "norm") || strstr(name, "bump") || strstr(name, "nrm");
    free(name);
    return is_like;
}

static bool is_negative(const char *number)
{
    return number[strspn(number, " ")] == '-';
}

bool ftex_is_mirroring(const char *x, const char *y)
{
    return is_negative(x) != is_negative(y);
}

void ftex_mirror_use(ftex_use *use)
{
    use->tangents = FTEX_TANGENTS_UNKNOWN;
    use->mesh = "the material's tiling mirrors it";
}
