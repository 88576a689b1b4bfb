#include "support/os/store.h"

#include <pthread.h>
#include <string.h>

#include "support/archive/archive.h"
#include "support/base/path.h"

typedef struct known_archive {
    ftex_file_info file;
    ftex_archive archive;
    ftex_refusal refusal;
} known_archive;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static known_archive **known;
static size_t known_count;

bool ftex_is_bundle_name(const char *name)
{
    return ftex_path_ends_with(name, ".forgepak");
}

bool ftex_is_zip_name(const char *name)
{
    static const char *const extensions[] = {".zip", ".pk3", ".pk4", ".apk", ".obb"};
    for (size_t i = 0; i < FTEX_COUNT(extensions); i++)
        if (ftex_path_ends_with(name, extensions[i]))
            return true;
    return false;
}

static const ftex_refusal nested_bundle = {
    .kind = FTEX_REFUSED_PAST_LIMIT,
    .error = {"it is a bundle inside an archive, and is not entered; check it before it is packed, "
              "and exclude it here"}};

static known_archive *read_archive(const char *path, const ftex_file_info *info)
{
    ftex_input file;
    ftex_error error;
    const bool opened = ftex_input_open_unread(&file, path, &error);
    known_archive *found = NULL;
    if (ftex_is_bundle_name(path) || (opened && ftex_archive_format_of(&file))) {
        found = ftex_alloc(sizeof *found);
        *found = (known_archive){.file = *info};
        if (opened)
            ftex_archive_read(&found->archive, &file, &found->refusal);
        else
            found->refusal = (ftex_refusal){.kind = FTEX_REFUSED_UNREADABLE, .error = error};
        FTEX_PUSH(known, known_count, found);
    }
    ftex_input_close(&file);
    return found;
}

/* For a file on the disk. NULL if it is no archive. */
static const known_archive *archive_at(const char *path, const ftex_file_info *info)
{
    if (info->kind != FTEX_FILE_REGULAR)
        return NULL;
    const known_archive *found = NULL;
    pthread_mutex_lock(&lock);
    for (size_t i = known_count; i-- > 0 && !found;)
        found = ftex_is_unchanged(info, &known[i]->file) ? known[i] : NULL;
    found = found ? found : read_archive(path, info);
    pthread_mutex_unlock(&lock);
    return found;
}

/* Where a path leads. Zeroed, it is into no archive. */
typedef struct place {
    const known_archive *in;
    size_t length;           /* of the archive's own path */
    const ftex_entry *entry; /* NULL if the archive lacks it, or was refused */
} place;

/* Looks at the longest start of the path, up to this length, that is on the disk. */
static place find(const char *path, size_t length)
{
    char *start = ftex_copy_part(path, length);
    ftex_file_info info = {0};
    ftex_error ignored;
    while (length && !ftex_os_stat(start, &info, &ignored) && strcmp(start, "/") != 0) {
        length = ftex_path_folder_length(start);
        start[length] = '\0';
    }
    const known_archive *in = archive_at(start, &info);
    free(start);
    return in ? (place){in, length,
                        in->refusal.kind ? NULL : ftex_archive_find(&in->archive, path + length)}
              : (place){0};
}

/* For a path that is not on the disk. Leaves the error alone unless it leads into an archive. */
static place find_entry(const char *path, ftex_error *error)
{
    const place found = find(path, ftex_path_folder_length(path));
    if (found.in && found.in->refusal.kind)
        ftex_error_set(error, "its archive cannot be read: %s", found.in->refusal.error.message);
    else if (found.in && !found.entry)
        ftex_error_set(error, "the archive has no such file");
    return found;
}

static bool open_entry(ftex_input *input, const char *path, ftex_error *error)
{
    const place found = find_entry(path, error);
    char *archive = found.entry ? ftex_copy_part(path, found.length) : NULL;
    const bool opened = archive && ftex_input_open_unread(input, archive, error) &&
                        ftex_archive_open(&found.in->archive, found.entry, input, error);
    free(archive);
    return opened;
}

void ftex_store_start(void)
{
    ftex_input_set_fallback(open_entry);
}

bool ftex_store_stat(const char *path, ftex_file_info *info, ftex_error *error)
{
    if (ftex_os_stat(path, info, error))
        return true;
    const ftex_entry *entry = find_entry(path, error).entry;
    if (entry)
        *info = (ftex_file_info){.kind = entry->is_folder ? FTEX_FILE_FOLDER : FTEX_FILE_REGULAR,
                                 .size = entry->size};
    return entry;
}

static bool is_nested_bundle(const ftex_entry *entry)
{
    return entry && !entry->is_folder && ftex_is_bundle_name(entry->path);
}

static const known_archive *archive_named(const char *path)
{
    ftex_file_info info;
    ftex_error ignored;
    return ftex_os_stat(path, &info, &ignored) ? archive_at(path, &info) : NULL;
}

bool ftex_is_archive(const char *path)
{
    return archive_named(path);
}

size_t ftex_archive_path_length(const char *path)
{
    return find(path, ftex_path_folder_length(path)).length;
}

const ftex_refusal *ftex_archive_refusal(const char *path, bool *is_cut_short)
{
    const known_archive *found = archive_named(path);
    *is_cut_short = found && found->archive.is_cut_short;
    if (!found)
        return is_nested_bundle(find(path, strlen(path)).entry) ? &nested_bundle : NULL;
    return found->refusal.kind ? &found->refusal : NULL;
}

/* An entry of a listing is these two bytes, then its name and a NUL. */
enum { KIND, IS_LINK, NAME };

static void keep_entry(void *entries, const char *name, ftex_file_kind kind, bool is_link)
{
    const uint8_t facts[NAME] = {[KIND] = (uint8_t)kind, [IS_LINK] = is_link};
    ftex_text_add_bytes(entries, facts, sizeof facts);
    ftex_text_add_bytes(entries, name, strlen(name) + 1);
}

ftex_listing ftex_list_folder(const char *folder)
{
    ftex_listing listing = {0};
    listing.is_complete = ftex_os_list(folder, keep_entry, &listing.entries, &listing.error);
    const place found = listing.is_complete ? (place){0} : find(folder, strlen(folder));
    if (!found.in)
        return listing;
    listing.is_in_archive = true;
    listing.is_complete = found.entry && found.entry->is_folder;
    if (found.in->refusal.kind)
        listing.error = found.in->refusal.error;
    else if (is_nested_bundle(found.entry))
        listing.error = nested_bundle.error;
    for (const ftex_entry *entry = found.entry ? found.entry->first_child : NULL; entry;
         entry = entry->next)
        keep_entry(&listing.entries, ftex_path_name(entry->path),
                   entry->is_folder ? FTEX_FILE_FOLDER : FTEX_FILE_REGULAR, false);
    return listing;
}

void ftex_listing_visit(const ftex_listing *listing, ftex_entry_visitor *visit, void *context)
{
    for (size_t at = 0; at < listing->entries.length;) {
        const char *entry = listing->entries.data + at;
        visit(context, entry + NAME, (ftex_file_kind)entry[KIND], entry[IS_LINK]);
        at += NAME + strlen(entry + NAME) + 1;
    }
}
