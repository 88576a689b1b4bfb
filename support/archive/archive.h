/* An archive that is read in place: a zip file, or a .forgepak bundle. Nothing here writes to one,
 * or gives a file on the disk an entry's name. */
#ifndef FTEX_SUPPORT_ARCHIVE_H
#define FTEX_SUPPORT_ARCHIVE_H

#include "support/archive/unpack.h"
#include "support/base/table.h"
#include "support/os/json_reader.h"

enum {
    FTEX_ARCHIVE_MAX_ENTRIES = 1000000, /* with the folders that their paths imply */
    FTEX_ARCHIVE_MAX_PATH = 1024,
    FTEX_ARCHIVE_MAX_DEPTH = 64,
    FTEX_ARCHIVE_MAX_ENTRY_GIBIBYTES = 2,
};

typedef struct ftex_entry {
    char *path; /* from the archive's root, which has "" */
    bool is_folder;
    struct ftex_entry *first_child, *next;
    uint64_t place; /* for the format's `locate` */
    uint64_t packed_size, size;
    ftex_packing packing;
    const char *obstacle; /* static; why it cannot be unpacked, or NULL */
    bool has_crc;
    uint32_t crc;
} ftex_entry;

/* Starts zeroed. Any number of threads may open its entries. */
typedef struct ftex_archive {
    uint64_t size;
    const struct ftex_archive_format *format;
    void *state; /* the format's own */
    ftex_table by_path;
    ftex_entry **entries;
    size_t count;
    uint64_t packed_total;
    bool is_cut_short; /* which is why it was refused */
} ftex_archive;

typedef struct ftex_archive_format {
    /* Calls ftex_archive_add for each file. */
    bool (*read)(ftex_archive *archive, const ftex_input *file, ftex_refusal *refusal);
    /* Where an entry's packed bytes start. NULL if that is its `place`. */
    bool (*locate)(const ftex_archive *archive, const ftex_input *file, const ftex_entry *entry,
                   uint64_t *offset, ftex_error *error);
    void (*release)(void *state);
} ftex_archive_format;

extern const ftex_archive_format ftex_forgepak_format, ftex_zip_format;

/* By its first bytes; NULL if it is no archive. */
const ftex_archive_format *ftex_archive_format_of(const ftex_input *file);

/* Reads the list of entries. Free the archive whatever the result. */
bool ftex_archive_read(ftex_archive *archive, const ftex_input *file, ftex_refusal *refusal);
void ftex_archive_free(ftex_archive *archive);

/* For a format. Of two entries with one path, the later counts. */
bool ftex_archive_add(ftex_archive *archive, const char *path, ftex_entry entry,
                      ftex_refusal *refusal);

/* The file or folder at a path, which may have "." parts and doubled slashes; or NULL. */
const ftex_entry *ftex_archive_find(const ftex_archive *archive, const char *path);

/* Turns an input of the archive's file into one of an entry, or else closes it. The archive keeps
 * no file open, since a run may meet thousands. */
bool ftex_archive_open(const ftex_archive *archive, const ftex_entry *entry, ftex_input *input,
                       ftex_error *error);

#endif
