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

static void read_value(ftex_texture *texture, const char *key, const char *value, size_t size,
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
    ftex_add_defect(texture,
                    (ftex_defect){FTEX_DEFECT_BAD_HEADER, FTEX_NO_MIP, at, 0, 0, NULL, NULL},
                    "%s at byte %" PRIu64 " is \"%s\", expected %s", key, at, shown, expected);
    free(shown);
    free(found);
}

void ftex_ktx2_read_keys(ftex_texture *texture, ftex_section keys)
{
    size_t earlier_defects = texture->defect_count;
    for (uint32_t at = 0; at + 4 <= keys.size && texture->defect_count == earlier_defects;) {
        uint32_t size = ftex_load_le32(keys.bytes + at), room = keys.size - at - 4;
        const char *key = (const char *)keys.bytes + at + 4;
        size_t value_at = strnlen(key, FTEX_MIN(size, room)) + 1;
        uint64_t offset = (uint64_t)keys.offset + at;
        if (size > room || value_at > size) {
            ftex_defect defect = {
                FTEX_DEFECT_BAD_HEADER, FTEX_NO_MIP, offset, size, room, NULL, NULL};
            ftex_add_defect(texture, defect,
                            "the key/value entry at byte %" PRIu64
                            " has a length of %s, expected a "
                            "key and its NUL within at most %s bytes",
                            offset, ftex_grouped(size).text, ftex_grouped(room).text);
            return;
        }
        read_value(texture, key, key + value_at, size - value_at, offset + 4 + value_at);
        at += 4 + (uint32_t)ftex_round_up(size, 4);
    }
}

static void add_key(ftex_head *head, const char *key, const char *value)
{
    size_t key_size = strlen(key) + 1, value_size = strlen(value) + 1;
    ftex_set_head_word(head, head->size, (uint32_t)(key_size + value_size));
    memcpy(head->bytes + head->size + 4, key, key_size);
    memcpy(head->bytes + head->size + 4 + key_size, value, value_size);
    head->size += 4 + (size_t)ftex_round_up(key_size + value_size, 4);
}

void ftex_ktx2_write_keys(const ftex_traits *traits, ftex_head *head)
{
    add_key(head, "KTXorientation", ftex_orientation_name(traits));
    const char *swizzle =
        traits->swizzle[0] ? traits->swizzle : ftex_layout_swizzle(traits->layout);
    if (swizzle)
        add_key(head, "KTXswizzle", swizzle);
    add_key(head, "KTXwriter", "ftex-dump " FTEX_VERSION);
}
