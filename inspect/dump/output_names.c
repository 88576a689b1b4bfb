#include "inspect/dump/output_names.h"

#include <string.h>
#include <utf8proc.h>

#include "support/base/memory.h"
#include "support/base/path.h"
#include "support/cli/process.h"

void ftex_output_names_add(ftex_output_names *names, const ftex_search *search, const char *root)
{
    char *real = root ? ftex_os_real_path(root) : NULL;
    while (names->count < search->count) {
        const ftex_found *file = &search->files[names->count];
        const char *folder = real && !file->named ? ftex_path_name(real) : "";
        FTEX_PUSH(names->relative, names->count, ftex_path_join(folder, file->relative));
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
        char *printable = ftex_printable(names->relative[i]);
        claims[i] = (claim){(char *)utf8proc_NFKC_Casefold((const uint8_t *)printable), i};
        free(printable);
        if (!claims[i].key)
            ftex_out_of_memory();
    }
    qsort(claims, names->count, sizeof *claims, by_key);
    bool any = false;
    for (size_t i = 1, number = 1; i < names->count; i++) {
        number = strcmp(claims[i].key, claims[i - 1].key) == 0 ? number + 1 : 1;
        if (number == 1)
            continue;
        char **name = &names->relative[claims[i].input],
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

static int by_identity(const void *left, const void *right)
{
    const ftex_file_info *a = left, *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

void ftex_output_names_settle(ftex_output_names *names, const ftex_search *search)
{
    /* A numbered name may be another input's own. */
    while (number_duplicates(names))
        continue;
    names->inputs = ftex_alloc_zeroed(names->count, sizeof *names->inputs);
    ftex_error unreadable; /* reported when the file is opened */
    for (size_t i = 0; i < names->count; i++)
        ftex_os_stat(search->files[i].path, &names->inputs[i], &unreadable);
    qsort(names->inputs, names->count, sizeof *names->inputs, by_identity);
}

void ftex_output_names_free(ftex_output_names *names)
{
    for (size_t i = 0; i < names->count; i++)
        free(names->relative[i]);
    free(names->relative);
    free(names->inputs);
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

char *ftex_output_names_path(const ftex_output_names *names, size_t input, const char *destination,
                             const char *tags, const char *part, const char *extension,
                             ftex_error *error)
{
    char *path;
    if (ftex_means_folder(destination)) {
        /* The input's extension stays, so wall.ftex cannot replace its source image, wall.png. */
        char *name = ftex_sprintf("%s%s%s%s", names->relative[input], tags, part, extension);
        path = ftex_path_join(destination, name);
        free(name);
    } else {
        const char *ending = ftex_path_extension(destination);
        path = ftex_sprintf("%.*s%s%s", (int)(ending - destination), destination, part, ending);
    }
    ftex_file_info info;
    if (!ftex_os_stat(path, &info, error) ||
        !bsearch(&info, names->inputs, names->count, sizeof info, by_identity))
        return path;
    ftex_error_set(error, "%s is an input, and will not be overwritten", ftex_path_name(path));
    free(path);
    return NULL;
}
