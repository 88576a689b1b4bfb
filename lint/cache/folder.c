#include "lint/cache/folder.h"

#include <inttypes.h>
#include <string.h>

#include "support/base/path.h"
#include "support/os/input.h"
#include "support/os/os.h"
#include "support/os/output.h"

/* There are 256 shelves, so this is 65,536 entries and 256 MiB at most. */
enum { ENTRIES_PER_SHELF = 256, LARGEST_ENTRY = 4096, NAME_LENGTH = 32 };

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

char *ftex_cache_folder(const char *chosen)
{
    chosen = chosen ? chosen : getenv("FTEX_CACHE_DIR");
    char *folder = NULL;
    if (chosen)
        folder = chosen[0] ? ftex_copy(chosen) : NULL;
    else if (setting("XDG_CACHE_HOME"))
        folder = ftex_path_join(setting("XDG_CACHE_HOME"), "ftex-tools");
    else if (setting("LOCALAPPDATA"))
        folder = ftex_path_join(setting("LOCALAPPDATA"), "ftex-tools/cache");
    else if (setting("HOME"))
        folder = ftex_path_join(setting("HOME"), ".cache/ftex-tools");
    if (folder)
        ftex_os_use_slashes(folder);
    return folder;
}

static char *path_of(const char *folder, ftex_digest key)
{
    return ftex_sprintf("%s/%02x/%016" PRIx64 "%016" PRIx64, folder, (unsigned)(key.high >> 56),
                        key.high, key.low);
}

/* It covers the key too, so an entry under another's name is not believed. */
static ftex_digest seal_of(ftex_digest key, const void *bytes, size_t size)
{
    const ftex_digest both[] = {key, ftex_digest_of(bytes, size)};
    return ftex_digest_of(both, sizeof both);
}

bool ftex_cache_read(const char *folder, ftex_digest key, ftex_text *entry)
{
    char *path = path_of(folder, key);
    uint8_t bytes[LARGEST_ENTRY];
    ftex_digest seal;
    ftex_error ignored;
    int descriptor;
    uint64_t size;
    const bool is_open = ftex_os_open(path, &descriptor, &size, &ignored);
    free(path);
    if (!is_open)
        return false;
    const bool is_read = size > sizeof seal && size <= sizeof bytes &&
                         ftex_os_read_at(descriptor, 0, bytes, (size_t)size, &ignored);
    ftex_os_close(descriptor);
    if (!is_read)
        return false;
    const size_t length = (size_t)size - sizeof seal;
    memcpy(&seal, bytes + length, sizeof seal);
    if (!ftex_same_digest(seal, seal_of(key, bytes, length)))
        return false;
    ftex_text_add_bytes(entry, bytes, length);
    return true;
}

typedef struct shelved {
    char *path;
    uint64_t modified;
} shelved;

typedef struct shelf {
    const char *folder;
    shelved *entries;
    size_t count;
} shelf;

/* The user may have named a folder that holds other things, and those are never removed. */
static void list_entry(void *context, const char *name, ftex_file_kind kind, bool is_link)
{
    shelf *listed = context;
    if (kind == FTEX_FILE_REGULAR && !is_link && strspn(name, "0123456789abcdef") == NAME_LENGTH &&
        !name[NAME_LENGTH] && strncmp(name, ftex_path_name(listed->folder), 2) == 0)
        FTEX_PUSH(listed->entries, listed->count,
                  (shelved){.path = ftex_path_join(listed->folder, name)});
}

static int oldest_first(const void *left, const void *right)
{
    const uint64_t a = ((const shelved *)left)->modified, b = ((const shelved *)right)->modified;
    return (a > b) - (a < b);
}

static void make_room(const char *folder)
{
    shelf listed = {.folder = folder};
    ftex_error ignored;
    if (!ftex_os_list(folder, list_entry, &listed, &ignored))
        ftex_make_folders(folder, &ignored);
    if (listed.count >= ENTRIES_PER_SHELF) {
        for (size_t i = 0; i < listed.count; i++) {
            ftex_file_info info;
            if (ftex_os_stat(listed.entries[i].path, &info, &ignored) && info.size <= LARGEST_ENTRY)
                listed.entries[i].modified = info.modified;
            else
                listed.entries[i].modified = UINT64_MAX;
        }
        qsort(listed.entries, listed.count, sizeof *listed.entries, oldest_first);
        for (size_t i = 0; i < listed.count - ENTRIES_PER_SHELF / 2; i++)
            if (listed.entries[i].modified != UINT64_MAX)
                ftex_os_remove(listed.entries[i].path);
    }
    for (size_t i = 0; i < listed.count; i++)
        free(listed.entries[i].path);
    free(listed.entries);
}

/* It is written in place: a reader that comes too soon finds the seal broken. */
void ftex_cache_write(const char *folder, ftex_digest key, const ftex_text *entry)
{
    const ftex_digest seal = seal_of(key, entry->data, entry->length);
    if (entry->length + sizeof seal > LARGEST_ENTRY)
        return;
    char *path = path_of(folder, key), *shelf_folder = ftex_path_folder(path);
    make_room(shelf_folder);
    ftex_os_remove(path);
    ftex_error ignored;
    int hold;
    FILE *file = ftex_os_create_held(path, &hold, &ignored);
    if (file) {
        fwrite(entry->data, 1, entry->length, file);
        fwrite(&seal, sizeof seal, 1, file);
        fclose(file);
        ftex_os_close(hold);
    }
    free(shelf_folder);
    free(path);
}
