#include "inspect/dump/targets.h"

#include <string.h>
#include <utf8proc.h>

#include "support/base/memory.h"
#include "support/base/path.h"
#include "support/cli/process.h"

void ftex_targets_add(ftex_targets *targets, const ftex_search *search, const char *root)
{
    char *real = root ? ftex_os_real_path(root) : NULL;
    while (targets->count < search->count) {
        const ftex_found *file = &search->files[targets->count];
        const char *folder = real && !file->named ? ftex_path_name(real) : "";
        FTEX_PUSH(targets->names, targets->count, ftex_path_join(folder, file->relative));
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
static bool number_duplicates(ftex_targets *targets)
{
    claim *claims = ftex_alloc_zeroed(targets->count, sizeof *claims);
    for (size_t i = 0; i < targets->count; i++) {
        char *printable = ftex_printable(targets->names[i]);
        claims[i] = (claim){(char *)utf8proc_NFKC_Casefold((const uint8_t *)printable), i};
        free(printable);
        if (!claims[i].key)
            ftex_out_of_memory();
    }
    qsort(claims, targets->count, sizeof *claims, by_key);
    bool any = false;
    for (size_t i = 1, number = 1; i < targets->count; i++) {
        number = strcmp(claims[i].key, claims[i - 1].key) == 0 ? number + 1 : 1;
        if (number == 1)
            continue;
        char **name = &targets->names[claims[i].input],
             *numbered = ftex_sprintf("%s~%zu", *name, number);
        free(*name);
        *name = numbered;
        any = true;
    }
    for (size_t i = 0; i < targets->count; i++)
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

void ftex_targets_settle(ftex_targets *targets, const ftex_search *search)
{
    /* A numbered name may be another input's own. */
    while (number_duplicates(targets))
        continue;
    targets->inputs = ftex_alloc_zeroed(targets->count, sizeof *targets->inputs);
    ftex_error unreadable; /* reported when the file is opened */
    for (size_t i = 0; i < targets->count; i++)
        ftex_os_stat(search->files[i].path, &targets->inputs[i], &unreadable);
    qsort(targets->inputs, targets->count, sizeof *targets->inputs, by_identity);
}

void ftex_targets_free(ftex_targets *targets)
{
    for (size_t i = 0; i < targets->count; i++)
        free(targets->names[i]);
    free(targets->names);
    free(targets->inputs);
}

bool ftex_means_folder(const char *target)
{
    ftex_file_info info;
    ftex_error missing;
    if (ftex_path_ends_with(target, "/"))
        return true;
    if (ftex_os_stat(target, &info, &missing))
        return info.kind == FTEX_FILE_FOLDER;
    return !ftex_path_extension(target)[0];
}

char *ftex_targets_path(const ftex_targets *targets, size_t input, const char *target,
                        const char *tags, const char *part, const char *extension,
                        ftex_error *error)
{
    char *path;
    if (ftex_means_folder(target)) {
        /* The input's extension stays, so wall.ftex cannot replace its source image, wall.png. */
        char *name = ftex_sprintf("%s%s%s%s", targets->names[input], tags, part, extension);
        path = ftex_path_join(target, name);
        free(name);
    } else {
        const char *ending = ftex_path_extension(target);
        path = ftex_sprintf("%.*s%s%s", (int)(ending - target), target, part, ending);
    }
    ftex_file_info info;
    if (!ftex_os_stat(path, &info, error) ||
        !bsearch(&info, targets->inputs, targets->count, sizeof info, by_identity))
        return path;
    ftex_error_set(error, "%s is an input, and will not be overwritten", ftex_path_name(path));
    free(path);
    return NULL;
}
