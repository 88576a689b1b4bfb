#include "dump/output_names.h"

#include <string.h>
#include <utf8proc.h>

#include "support/base/memory.h"
#include "support/base/path.h"
#include "support/cli/standard_input.h"

void ftex_output_names_add(ftex_output_names *names, const ftex_search *search, const char *root)
{
    char *real = root ? ftex_os_real_path(root) : NULL;
    while (names->count < search->count) {
        const ftex_found *file = &search->files[names->count];
        const char *folder = real && !file->named ? ftex_path_name(real) : "";
        const char *name = ftex_is_standard_input(file->path) ? "stdin" : file->relative;
        ftex_strings_adopt(names, ftex_path_join(folder, name));
    }
    free(real);
}

typedef struct claim {
    char *key; /* equal for names that some file system takes as the same */
    size_t input;
} claim;

static int by_key(const void *left, const void *right)
{
    const claim *a = left, *b = right;
    int order = strcmp(a->key, b->key);
    return order ? order : (a->input > b->input) - (a->input < b->input);
}

/* Numbers all but the first of each group of equal names. Returns whether there were any. */
static bool number_duplicates(ftex_output_names *names)
{
    claim *claims = ftex_alloc_zeroed(names->count, sizeof *claims);
    for (size_t i = 0; i < names->count; i++) {
        char *printable = ftex_printable(names->items[i]);
        claims[i] = (claim){(char *)utf8proc_NFKC_Casefold((const uint8_t *)printable), i};
        free(printable);
        if (!claims[i].key)
            ftex_out_of_memory();
    }
    if (names->count > 1)
        qsort(claims, names->count, sizeof *claims, by_key);
    bool any = false;
    for (size_t i = 1, number = 1; i < names->count; i++) {
        number = strcmp(claims[i].key, claims[i - 1].key) == 0 ? number + 1 : 1;
        if (number == 1)
            continue;
        char **name = &names->items[claims[i].input],
             *numbered = ftex_sprintf("%s~%zu", *name, number);
        free(*name);
        *name = numbered;
        any = true;
    }
    for (size_t i = 0; i < names->count; i++)
        free(claims[i].key);
    free(claims);
    return any;
}

void ftex_output_names_settle(ftex_output_names *names)
{
    /* A numbered name may be another input's own. */
    while (number_duplicates(names))
        continue;
}

bool ftex_means_folder(const char *destination)
{
    ftex_file_info info;
    ftex_error missing;
    if (ftex_path_ends_with(destination, "/"))
        return true;
    if (ftex_os_stat(destination, &info, &missing))
        return info.kind == FTEX_FILE_FOLDER;
    return !ftex_path_extension(destination)[0];
}

char *ftex_output_path(const ftex_output_names *names, size_t input, const char *destination,
                       const char *tags, const char *part, const char *extension)
{
    if (!ftex_means_folder(destination)) {
        const char *ending = ftex_path_extension(destination);
        return ftex_sprintf("%.*s%s%s", (int)(ending - destination), destination, part, ending);
    }
    /* The input's extension stays, so wall.ftex cannot replace its source image, wall.png. */
    char *name = ftex_sprintf("%s%s%s%s", names->items[input], tags, part, extension);
    char *path = ftex_path_join(destination, name);
    free(name);
    return path;
}
