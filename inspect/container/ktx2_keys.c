#include "inspect/container/ktx2_keys.h"

#include <inttypes.h>
#include <string.h>

#include "support/base/text.h"

/* Whether a value is one letter from each set. The NUL after it is optional. */
static bool spells(const char *value, size_t size, const char *const *sets, size_t fewest,
                   size_t most)
{
    size_t length = strnlen(value, size);
    bool fits = length >= fewest && length <= most;
    for (size_t i = 0; fits && i < length; i++)
        fits = strchr(sets[i], value[i]);
    return fits;
}

static void set_swizzle(ftex_texture *texture, const char *letters)
{
    const ftex_format *format = texture->format;
    bool changes = false;
    for (unsigned c = 0; format && c < 4; c++)
        changes |= letters[c] != "rgba"[c] && (c < format->channels || letters[c] != "0001"[c]);
    if (changes)
        memcpy(texture->traits.swizzle, letters, 4);
}

void ftex_ktx2_read_key(ftex_texture *texture, const char *key, const char *value, size_t size,
                        uint64_t at)
{
    static const char *const sources[] = {"rgba01", "rgba01", "rgba01", "rgba01"};
    static const char *const directions[] = {"rl", "du", "oi"};
    const char *expected = NULL;
    if (strcmp(key, "KTXswizzle") == 0) {
        if (spells(value, size, sources, 4, 4))
            set_swizzle(texture, value);
        else
            expected = "four of the letters rgba01";
    } else if (strcmp(key, "KTXorientation") == 0) {
        if (spells(value, size, directions, 1, 3)) {
            texture->traits.right_to_left = value[0] == 'l';
            texture->traits.bottom_up = size > 1 && value[1] == 'u';
        } else {
            expected = "a direction for each axis, such as rd";
        }
    }
    if (!expected)
        return;
    char *found = ftex_copy_part(value, strnlen(value, FTEX_MIN(size, 16)));
    char *shown = ftex_printable(found);
    ftex_add_defect(texture, ftex_defect_at(FTEX_DEFECT_BAD_HEADER, at, 0, 0),
                    "%s at byte %" PRIu64 " is \"%s\", expected %s", key, at, shown, expected);
    free(shown);
    free(found);
}
