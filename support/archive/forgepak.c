/* The forge pipeline's bundle: a header, the entries, and a table of contents in JSON. */
#include <string.h>
#include <zstd.h>

#include "support/archive/archive.h"
#include "support/base/text.h"

enum { VERSION_AT = 4, COUNT_AT = 8, TABLE_OFFSET_AT = 12, TABLE_SIZE_AT = 20, HEADER_SIZE = 24 };

/* Whole numbers up to 2^53. */
static bool read_size(const cJSON *item, const char *key, uint64_t *size)
{
    const double number = cJSON_GetNumberValue(ftex_json_get(item, key));
    *size = number >= 0 && number < 0x1p53 ? (uint64_t)number : 0;
    return (double)*size == number;
}

static bool add_entry(ftex_archive *archive, const cJSON *item, uint64_t end, ftex_refusal *refusal)
{
    const char *path = ftex_json_get_text(item, "path");
    const char *compression = ftex_json_get_text(item, "compression");
    ftex_entry entry = {0};
    if (!path || !compression || !read_size(item, "offset", &entry.place) ||
        !read_size(item, "size", &entry.packed_size) ||
        !read_size(item, "original_size", &entry.size))
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                           "an entry of its table of contents lacks a path, place or size");
    if (entry.place < HEADER_SIZE || entry.place + entry.packed_size > end)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                           "the bytes of \"%.100s\" lie outside the bundle's data", path);
    if (strcmp(compression, "zstd") == 0)
        entry.packing = FTEX_PACKED_BY_ZSTANDARD;
    else if (strcmp(compression, "none") != 0)
        entry.obstacle = "the bundle compresses it with something other than Zstandard";
    return ftex_archive_add(archive, path, entry, refusal);
}

static cJSON *read_table(const ftex_input *stored, ftex_refusal *refusal)
{
    uint8_t head[18] = {0}; /* the longest header of a frame */
    const size_t length = (size_t)FTEX_MIN(stored->size, sizeof head);
    ftex_error why;
    const bool is_packed =
        ftex_input_read(stored, 0, head, length, &why) && ftex_load_le32(head) == ZSTD_MAGICNUMBER;
    const uint64_t most = FTEX_MIN(ZSTD_getFrameContentSize(head, length), FTEX_JSON_MAX_BYTES);
    ftex_input table;
    cJSON *json = NULL;
    if (!ftex_unpack(stored, is_packed ? FTEX_PACKED_BY_ZSTANDARD : FTEX_PACKED_AS_IS, most, &table,
                     &why))
        (void)FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                          "its table of contents is damaged, or past the limit of %s",
                          ftex_byte_size(FTEX_JSON_MAX_BYTES).text);
    else if (!(json = ftex_json_read(&table, 0, table.size, refusal))) {
        why = refusal->error;
        ftex_error_set(&refusal->error, "in its table of contents, %s", why.message);
    }
    refusal->line = 0;
    ftex_input_close(&table);
    return json;
}

static bool read_bundle(ftex_archive *archive, const ftex_input *file, ftex_refusal *refusal)
{
    uint8_t header[HEADER_SIZE];
    ftex_input stored = ftex_input_alias(file);
    archive->is_cut_short = stored.size < sizeof header;
    if (!ftex_input_read(&stored, 0, header, sizeof header, &refusal->error)) {
        refusal->kind = archive->is_cut_short ? FTEX_REFUSED_INVALID : FTEX_REFUSED_UNREADABLE;
        return false;
    }
    if (ftex_load_le32(header + VERSION_AT) != 1)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "its version is %u, and not 1",
                           (unsigned)ftex_load_le32(header + VERSION_AT));
    const uint64_t end = ftex_load_le64(header + TABLE_OFFSET_AT);
    /* The writer fills in the header last. */
    archive->is_cut_short =
        end < sizeof header ||
        !ftex_input_narrow(&stored, end, ftex_load_le32(header + TABLE_SIZE_AT), &refusal->error);
    if (archive->is_cut_short)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                           "the bundle ends, after %s bytes, without its whole table of contents",
                           ftex_grouped(file->size).text);
    cJSON *table = read_table(&stored, refusal);
    bool read = table && ((cJSON_IsArray(table) && (uint32_t)cJSON_GetArraySize(table) ==
                                                       ftex_load_le32(header + COUNT_AT)) ||
                          FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                                      "its table of contents does not list the header's %u entries",
                                      (unsigned)ftex_load_le32(header + COUNT_AT)));
    for (const cJSON *item = read ? table->child : NULL; read && item; item = item->next)
        read = add_entry(archive, item, end, refusal);
    cJSON_Delete(table);
    return read;
}

const ftex_archive_format ftex_forgepak_format = {.read = read_bundle};
