#include "inspect/texture/role.h"

#include <ctype.h>
#include <string.h>

#include "support/base/path.h"

const ftex_layout_info *ftex_layout_of(ftex_layout layout)
{
    static const ftex_layout_info layouts[] = {
        [FTEX_LAYOUT_UNKNOWN] = {"rg", 0, 1, -1}, [FTEX_LAYOUT_RG] = {"rg", 0, 1, -1},
        [FTEX_LAYOUT_RGB] = {"rgb", 0, 1, 2},     [FTEX_LAYOUT_DXT5NM] = {"dxt5nm", 3, 1, -1},
        [FTEX_LAYOUT_RXGB] = {"rxgb", 3, 1, 2},   [FTEX_LAYOUT_XXXY] = {"xxxy", 0, 3, -1},
        [FTEX_LAYOUT_BGR] = {"bgr", 2, 1, 0},
    };
    return &layouts[layout];
}

const char *ftex_role_name(ftex_role role)
{
    static const char *const names[] = {"unknown", "normal", "color", "data"};
    return names[role];
}

const char *ftex_role_source_name(ftex_role_source source)
{
    static const char *const names[] = {NULL,      "content",  "name",   "format",
                                        "sidecar", "material", "config", "option"};
    return names[source];
}

const char *ftex_convention_name(ftex_convention convention)
{
    static const char *const names[] = {"undecided", "opengl", "directx"};
    return names[convention];
}

/* Left out on purpose: words that also name things, such as metal, rough, mask and glow. */
static const char *const role_words[] = {
    [FTEX_ROLE_NORMAL] = " normal normals normalmap normalgl normaldx nrm nrml norm nor nml ddn "
                         "nm nmap nrmmap normap bump bumpmap ",
    [FTEX_ROLE_COLOR] = " color colour col basecolor basecolour albedo diffuse diff emissive"
                        " emission ",
    [FTEX_ROLE_DATA] = " orm arm rma mra roughness metallic metalness metallicroughness"
                       " roughnessmetallic occlusion ambientocclusion ao height displacement disp"
                       " glossiness smoothness ",
};

/* A word is a run of letters, split where CamelCase splits it: "ORMMap" is ORM and Map. */
static size_t word_length(const unsigned char *word)
{
    size_t length = 1;
    while (isalpha(word[length]) &&
           !(isupper(word[length]) && (islower(word[length - 1]) || islower(word[length + 1]))))
        length++;
    return length;
}

/* A colour mask is no colour, though "mask" alone may be a thing that is worn. */
static const char not_color_words[] =
    " mask masks id ids lut grading noise variation strength intensity"
    " transmission ";

/* Everyday words, which speak only at the end of a name: metallic_silver, col_3_row_2. */
static const char everyday_words[] = " arm metallic height col diff nm bump ";
static const char trailing_words[] = " map tex texture lod mip udim srgb linear unorm bc px ";

static const char packed_words[] = " orm arm rma mra metallicroughness roughnessmetallic ";
/* These speak only as a suffix: wall_n, and wall_ng with gloss or wall_nh with height in alpha. */
static const char normal_suffixes[] = " n ng nh ";
static const char tentative_words[] = " bump bumpmap ";

static bool is_among(const char *words, const unsigned char *word, size_t length)
{
    char padded[32] = " ";
    if (length + 3 > sizeof padded)
        return false;
    for (size_t i = 0; i < length; i++)
        padded[i + 1] = (char)tolower(word[i]);
    padded[length + 1] = ' ';
    return strstr(words, padded);
}

static ftex_role role_of_word(const unsigned char *word, size_t length)
{
    for (ftex_role role = FTEX_ROLE_NORMAL; role <= FTEX_ROLE_DATA; role++)
        if (is_among(role_words[role], word, length))
            return role;
    return FTEX_ROLE_UNKNOWN;
}

ftex_name_hint ftex_hint_of_name(const char *path)
{
    const unsigned char *name = (const unsigned char *)ftex_path_name(path);
    const unsigned char *end = (const unsigned char *)ftex_path_extension(path);
    ftex_name_hint hint = {0}, firm = {0}; /* the last word that spoke, and the last sure one */
    bool is_table = false;
    size_t length;
    for (const unsigned char *at = name; at < end; at += length) {
        length = isalpha(*at) ? word_length(at) : 1;
        ftex_role spoken = role_of_word(at, length);
        const bool is_suffix = at > name && at + length == end && at[-1] == '_' &&
                               is_among(normal_suffixes, at, length);
        spoken = is_suffix ? FTEX_ROLE_NORMAL : spoken;
        if (spoken) {
            hint = (ftex_name_hint){.role = spoken,
                                    .last_channel = is_among(packed_words, at, length) ? 2 : 0,
                                    .is_everyday = is_among(" arm ", at, length),
                                    .is_tentative = is_among(tentative_words, at, length),
                                    .is_abbreviated = is_suffix};
            firm = is_among(everyday_words, at, length) ? firm : hint;
        } else if (hint.role == FTEX_ROLE_COLOR && is_among(not_color_words, at, length)) {
            hint = firm = (ftex_name_hint){0};
        } else if (length > 2 && !is_among(trailing_words, at, length)) {
            hint = firm;
        }
        is_table |= is_among(" lut ", at, length);
    }
    return is_table && hint.role == FTEX_ROLE_COLOR ? (ftex_name_hint){0} : hint;
}
