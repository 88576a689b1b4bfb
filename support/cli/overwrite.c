#include "support/cli/overwrite.h"

#include <inttypes.h>

#include "support/cli/process.h"
#include "support/os/links.h"
#include "support/os/os.h"

/* The same for every name of a file. NULL for a device, which loses nothing by being written. */
static char *key_of(const char *path)
{
    ftex_file_info info;
    ftex_error ignored;
    if (!ftex_os_stat(path, &info, &ignored))
        return ftex_follow_links(path, &ignored);
    return info.kind == FTEX_FILE_REGULAR && ftex_os_is_replaceable(path)
               ? ftex_sprintf("%" PRIx64 " %" PRIx64, info.device, info.inode)
               : NULL;
}

void ftex_guard_protect(ftex_overwrite_guard *guard, const char *path)
{
    char *key = path ? key_of(path) : NULL;
    if (!key)
        return;
    ftex_strings_adopt(&guard->keys, key);
    ftex_table_put(&guard->protected_files, key, key);
}

bool ftex_guard_allows(const ftex_overwrite_guard *guard, const char *path, ftex_error *error)
{
    if (guard->is_named_like_input && guard->is_named_like_input(path))
        return FTEX_FAIL(error, "will not write over %s, which is named like an input", path);
    char *key = key_of(path);
    bool is_protected = key && ftex_table_get(&guard->protected_files, key);
    free(key);
    return !is_protected ||
           FTEX_FAIL(error, "will not write over %s, which is an input or another output", path);
}

void ftex_guard_claim(ftex_overwrite_guard *guard, const char *path)
{
    ftex_error error;
    if (path && !ftex_guard_allows(guard, path, &error))
        ftex_usage_error("%s", error.message);
    ftex_guard_protect(guard, path);
}

void ftex_guard_free(ftex_overwrite_guard *guard)
{
    ftex_table_free(&guard->protected_files);
    ftex_strings_free(&guard->keys);
}
