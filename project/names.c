#include "project/names.h"

#include <string.h>
#include <strings.h>

#include "inspect/image/image.h"
#include "support/base/path.h"

/* The readers' types, in a form that is quick to search: a project may have 100,000 names. */
enum { MOST_TYPES = 64 };
static struct known_type {
    ftex_name_meaning meaning;
    size_t length;
} known_types[MOST_TYPES];
static size_t known_count, compound_count; /* those with a second dot come first */
static pthread_once_t once = PTHREAD_ONCE_INIT;

static void list_types(void)
{
    for (int wants_compound = 1; wants_compound >= 0; wants_compound--) {
        compound_count = known_count;
        for (size_t i = 0; i < ftex_reader_count; i++)
            for (size_t j = 0; j < ftex_readers[i]->type_count; j++) {
                const ftex_file_type *type = &ftex_readers[i]->types[j];
                const bool is_compound = type->name[0] == '.' && strchr(type->name + 1, '.');
                if (known_count == MOST_TYPES)
                    abort();
                if (is_compound == wants_compound)
                    known_types[known_count++] = (struct known_type){
                        {FTEX_ASSET_PROJECT_FILE, ftex_readers[i], type}, strlen(type->name)};
            }
    }
}

static bool is_of_type(const char *name, size_t length, const struct known_type *known)
{
    const char *wanted = known->meaning.type->name;
    if (length < known->length || (name[length - 1] | 32) != (wanted[known->length - 1] | 32))
        return false;
    return wanted[0] == '.' ? strcasecmp(name + length - known->length, wanted) == 0
                            : strcmp(name, wanted) == 0;
}

const char *ftex_suffix_of(const char *name)
{
    pthread_once(&once, list_types);
    const size_t length = strlen(name);
    for (size_t i = 0; i < compound_count; i++)
        if (is_of_type(name, length, &known_types[i]))
            return name + length - known_types[i].length;
    return ftex_path_extension(name);
}

/* An engine may import these, though we may not decode them. */
static bool is_other_image(const char *extension)
{
    static const char *const extensions[] = {".psd", ".exr", ".hdr",  ".svg",
                                             ".gif", ".tif", ".tiff", ".webp"};
    for (size_t i = 0; i < FTEX_COUNT(extensions); i++)
        if ((extension[1] | 32) == extensions[i][1] && strcasecmp(extension, extensions[i]) == 0)
            return true;
    return false;
}

ftex_name_meaning ftex_meaning_of(const char *name)
{
    pthread_once(&once, list_types);
    const char *extension = ftex_path_extension(name);
    if (!extension[0])
        return (ftex_name_meaning){0};
    const size_t length = strlen(name);
    for (size_t i = 0; i < known_count; i++) {
        const ftex_file_type *type = known_types[i].meaning.type;
        if (is_of_type(name, length, &known_types[i]) && (!type->wants || type->wants(name)))
            return known_types[i].meaning;
    }
    return (ftex_name_meaning){.kind = ftex_is_texture_name(extension) ? FTEX_ASSET_TEXTURE
                                       : ftex_is_image_name(extension) || is_other_image(extension)
                                           ? FTEX_ASSET_IMAGE
                                           : FTEX_ASSET_OTHER};
}

ftex_asset_kind ftex_asset_kind_of(const char *name)
{
    return ftex_meaning_of(ftex_path_name(name)).kind;
}

bool ftex_is_named_like_input(const char *path)
{
    return ftex_asset_kind_of(path) || ftex_path_ends_with(path, FTEX_CONFIG_NAME) ||
           ftex_is_bundle_name(path);
}
