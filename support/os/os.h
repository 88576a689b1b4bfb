/* Every call to the operating system, threads aside. Paths are UTF-8 with '/' separators. */
#ifndef FTEX_SUPPORT_OS_H
#define FTEX_SUPPORT_OS_H

#include <stdio.h>

#include "support/base/error.h"

/* Prepares the arguments and standard streams. `on_interrupt` runs, as a signal handler, before
 * Ctrl-C or a termination request ends the process. */
void ftex_os_start(int *argc, char ***argv, void (*on_interrupt)(void));

/* Puts back what ftex_os_start changed in the console. */
void ftex_os_finish(void);

/* Rewrites a path as a user wrote it, in place, with '/' separators. The arguments already are. */
void ftex_os_use_slashes(char *path);

unsigned ftex_os_processor_count(void); /* that this process may run on */
unsigned ftex_os_process_id(void);
double ftex_os_seconds(void); /* since an arbitrary moment */

bool ftex_os_is_terminal(FILE *stream);

/* The width in columns of the terminal behind a stream, or 0 if it is no terminal. */
unsigned ftex_os_terminal_width(FILE *stream);

typedef enum ftex_file_kind {
    FTEX_FILE_MISSING, /* or out of reach: a dangling link, a folder that cannot be entered */
    FTEX_FILE_REGULAR,
    FTEX_FILE_FOLDER,
    FTEX_FILE_SPECIAL, /* a device, FIFO or socket */
} ftex_file_kind;

typedef struct ftex_file_info {
    ftex_file_kind kind;
    uint64_t size;
    uint64_t device, inode; /* together they identify the file */
    uint64_t modified;      /* when, in the system's own units */
    uint64_t name_count;    /* over 1 if it has hard links */
} ftex_file_info;

/* Follows links. On failure the kind is FTEX_FILE_MISSING. */
bool ftex_os_stat(const char *path, ftex_file_info *info, ftex_error *error);

static inline bool ftex_same_file(const ftex_file_info *a, const ftex_file_info *b)
{
    return a->kind != FTEX_FILE_MISSING && a->kind == b->kind && a->device == b->device &&
           a->inode == b->inode;
}

static inline bool ftex_is_unchanged(const ftex_file_info *now, const ftex_file_info *before)
{
    return ftex_same_file(now, before) && now->size == before->size &&
           now->modified == before->modified;
}

/* Whether the last part of the path is a link, wherever that leads. */
bool ftex_os_is_link(const char *path);

/* Whether `path` can be replaced by renaming: it is missing, a regular file or a link, and no name
 * for an open stream, such as /dev/stdout. */
bool ftex_os_is_replaceable(const char *path);

/* Whether the file is marked so, even for a user whom no mark stops, or this user may not write it.
 * False for a missing file. */
bool ftex_os_is_read_only(const char *path);

/* Whether this user may make files in a folder that exists. */
bool ftex_os_may_write_in(const char *folder);

/* The absolute path with links resolved, for the caller to free; NULL if there is no such file. */
char *ftex_os_real_path(const char *path);

/* Calls `visit` for each entry but "." and "..", in no order. `kind` is that of a link's target. */
typedef void ftex_entry_visitor(void *context, const char *name, ftex_file_kind kind, bool is_link);
bool ftex_os_list(const char *folder, ftex_entry_visitor *visit, void *context, ftex_error *error);

/* Succeeds if the folder exists already. */
bool ftex_os_make_folder(const char *path, ftex_error *error);

bool ftex_os_remove_empty_folder(const char *path);

/* Replaces `to` atomically. */
bool ftex_os_rename(const char *from, const char *to, ftex_error *error);

/* Fails if anything is at `to`. */
bool ftex_os_rename_to_new(const char *from, const char *to, ftex_error *error);

/* Creates a file to write, and fails with errno EEXIST if the name is taken. Until `*hold` is given
 * to ftex_os_close, even after the stream is closed, other processes see that the file is in use.
 */
FILE *ftex_os_create_held(const char *path, int *hold, ftex_error *error);

/* Removes a regular file unless a living process holds it so. */
void ftex_os_remove_unless_held(const char *path);

/* Gives a held file the owner, mode and extended attributes of another, or fails. */
bool ftex_os_copy_attributes(const char *from, int hold, ftex_error *error);

/* These wait until a held file's bytes, or a folder's names, are on the disk. */
bool ftex_os_sync(int hold, ftex_error *error);
void ftex_os_sync_folder(const char *path);

/* Removes a file. Safe in a signal handler; errno holds the cause of a failure. */
bool ftex_os_remove(const char *path);

/* Opens a regular file for reading. Anything else is refused without blocking. */
bool ftex_os_open(const char *path, int *descriptor, uint64_t *size, ftex_error *error);

/* When an open file was last changed, in the units of ftex_file_info; 0 on failure. */
uint64_t ftex_os_modified(int descriptor);

/* Reads exactly `size` bytes. Threads may share a descriptor. */
bool ftex_os_read_at(int descriptor, uint64_t offset, void *bytes, size_t size, ftex_error *error);

/* Opens an empty temporary file to write and read, which vanishes with the descriptor. */
bool ftex_os_open_scratch(int *descriptor, ftex_error *error);
bool ftex_os_write_at(int descriptor, uint64_t offset, const void *bytes, size_t size,
                      ftex_error *error);

void ftex_os_close(int descriptor);

/* fopen for a UTF-8 path. The mode is "rb" or "ab". */
FILE *ftex_os_open_stream(const char *path, const char *mode, ftex_error *error);

#endif
