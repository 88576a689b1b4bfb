#include "support/archive/archive.h"

#include <libdeflate.h>
#include <string.h>

#include "support/base/path.h"
#include "support/base/text.h"

const ftex_archive_format *ftex_archive_format_of(const ftex_input *file)
{
    char magic[4];
    ftex_error ignored;
    if (!ftex_input_read(file, 0, magic, sizeof magic, &ignored))
        return NULL;
    if (memcmp(magic, "FPAK", 4) == 0)
        return &ftex_forgepak_format;
    return !memcmp(magic, "PK\3\4", 4) || !memcmp(magic, "PK\5\6", 4) ? &ftex_zip_format : NULL;
}

/* Takes over the path. */
static ftex_entry *new_entry(ftex_archive *archive, char *path, ftex_entry *folder)
{
    ftex_entry *entry = ftex_alloc(sizeof *entry);
    *entry = (ftex_entry){.path = path, .is_folder = true};
    if (folder) {
        entry->next = folder->first_child;
        folder->first_child = entry;
    }
    FTEX_PUSH(archive->entries, archive->count, entry);
    ftex_table_put(&archive->by_path, path, entry);
    return entry;
}

bool ftex_archive_read(ftex_archive *archive, const ftex_input *file, ftex_refusal *refusal)
{
    *archive = (ftex_archive){.size = file->size, .format = ftex_archive_format_of(file)};
    new_entry(archive, ftex_copy(""), NULL);
    if (archive->format)
        return archive->format->read(archive, file, refusal);
    if (ftex_is_lfs_pointer(file))
        return FTEX_REFUSE(refusal, FTEX_REFUSED_LFS_POINTER, "it is a Git LFS pointer");
    archive->is_cut_short = file->size < 4;
    return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "%s",
                       file->size ? "it does not start as a bundle or a zip file does"
                                  : "it is empty");
}

void ftex_archive_free(ftex_archive *archive)
{
    if (archive->state)
        archive->format->release(archive->state);
    for (size_t i = 0; i < archive->count; i++) {
        free(archive->entries[i]->path);
        free(archive->entries[i]);
    }
    free(archive->entries);
    ftex_table_free(&archive->by_path);
}

/* With single forward slashes and no "." part. NULL if it has a ".." part. */
static char *plain_path(const char *path, size_t *depth)
{
    ftex_text plain = {0};
    *depth = 0;
    for (size_t length; *(path += strspn(path, "/\\")); path += length) {
        length = strcspn(path, "/\\");
        if (length == 2 && path[0] == '.' && path[1] == '.') {
            free(plain.data);
            return NULL;
        }
        if (length == 1 && path[0] == '.')
            continue;
        ftex_text_add(&plain, (*depth)++ ? "/" : "");
        ftex_text_add_bytes(&plain, path, length);
    }
    return ftex_text_take(&plain);
}

/* Makes it, and the folders above it, as folders. NULL if one of those is a file. */
static ftex_entry *entry_at(ftex_archive *archive, const char *path)
{
    ftex_entry *entry = ftex_table_get(&archive->by_path, path);
    if (entry)
        return entry;
    char *above = ftex_path_folder(path);
    ftex_entry *folder = entry_at(archive, above);
    free(above);
    return folder && folder->is_folder ? new_entry(archive, ftex_copy(path), folder) : NULL;
}

static bool is_within_limits(ftex_archive *archive, const char *path, size_t depth,
                             const ftex_entry *entry, ftex_refusal *refusal)
{
    if (strlen(path) > FTEX_ARCHIVE_MAX_PATH || depth > FTEX_ARCHIVE_MAX_DEPTH)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_PAST_LIMIT,
                           "the path \"%.60s...\" is past the limit of %d bytes or %d folders",
                           path, FTEX_ARCHIVE_MAX_PATH, FTEX_ARCHIVE_MAX_DEPTH);
    if (archive->count > FTEX_ARCHIVE_MAX_ENTRIES)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_PAST_LIMIT,
                           "it has more entries than the limit of %s",
                           ftex_grouped(FTEX_ARCHIVE_MAX_ENTRIES).text);
    /* Entries that share their bytes would let a small file cause any amount of work. */
    if (entry->packed_size > archive->size - archive->packed_total)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                           "its entries take more bytes than the file has");
    archive->packed_total += entry->packed_size;
    return true;
}

static bool put_file(ftex_archive *archive, const char *path, ftex_entry entry,
                     ftex_refusal *refusal)
{
    ftex_entry *file = entry_at(archive, path);
    if (!file || file->first_child || !path[0])
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                           "the path \"%.100s\" names both a file and a folder", path);
    entry.path = file->path;
    entry.next = file->next;
    *file = entry;
    return true;
}

bool ftex_archive_add(ftex_archive *archive, const char *path, ftex_entry entry,
                      ftex_refusal *refusal)
{
    size_t depth;
    char *plain = plain_path(path, &depth);
    if (!plain)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                           "the path \"%.100s\" leads out of the archive", path);
    const bool added = is_within_limits(archive, plain, depth, &entry, refusal) &&
                       put_file(archive, plain, entry, refusal);
    free(plain);
    return added;
}

const ftex_entry *ftex_archive_find(const ftex_archive *archive, const char *path)
{
    char *rooted = ftex_path_resolve("/", path + strspn(path, "/"));
    const ftex_entry *entry = ftex_table_get(&archive->by_path, rooted + strspn(rooted, "/"));
    free(rooted);
    return entry;
}

static bool matches_crc(const ftex_input *input, uint32_t wanted, ftex_error *error)
{
    enum { PIECE = 256 << 10 };
    ftex_buffer buffer = {0};
    uint32_t crc = 0;
    bool read = true;
    for (uint64_t at = 0; read && at < input->size; at += PIECE) {
        const size_t size = (size_t)FTEX_MIN(input->size - at, PIECE);
        const uint8_t *bytes = ftex_input_view(input, at, size, &buffer, error);
        read = bytes;
        crc = read ? libdeflate_crc32(crc, bytes, size) : 0;
    }
    free(buffer.data);
    return read && (crc == wanted ||
                    FTEX_FAIL(error, "it is damaged in the archive: its checksum is wrong"));
}

static bool unpack(const ftex_entry *entry, ftex_input *input, ftex_error *error)
{
    if (entry->packing == FTEX_PACKED_AS_IS)
        return true;
    ftex_input packed = *input;
    const bool is_whole = ftex_unpack(&packed, entry->packing, entry->size, input, error);
    ftex_input_close(&packed);
    return is_whole;
}

static bool open_entry(const ftex_archive *archive, const ftex_entry *entry, ftex_input *input,
                       ftex_error *error)
{
    if (entry->is_folder || entry->obstacle)
        return FTEX_FAIL(error, "%s", entry->is_folder ? "not a regular file" : entry->obstacle);
    if (entry->size > (uint64_t)FTEX_ARCHIVE_MAX_ENTRY_GIBIBYTES << 30)
        return FTEX_FAIL(error, "it is larger than the limit of %d GiB for a file in an archive",
                         FTEX_ARCHIVE_MAX_ENTRY_GIBIBYTES);
    uint64_t offset = entry->place;
    return (!archive->format->locate ||
            archive->format->locate(archive, input, entry, &offset, error)) &&
           ftex_input_narrow(input, offset, entry->packed_size, error) &&
           unpack(entry, input, error) &&
           (input->size == entry->size ||
            FTEX_FAIL(error, "it is damaged in the archive: it has not the stated size")) &&
           (!entry->has_crc || matches_crc(input, entry->crc, error));
}

bool ftex_archive_open(const ftex_archive *archive, const ftex_entry *entry, ftex_input *input,
                       ftex_error *error)
{
    if (open_entry(archive, entry, input, error))
        return true;
    ftex_input_close(input);
    return false;
}
