/* Files that appear whole or not at all: written beside their path, then renamed over it. The
 * first output in a folder also clears the temporary files that killed runs left there. */
#ifndef FTEX_SUPPORT_OUTPUT_H
#define FTEX_SUPPORT_OUTPUT_H

#include "support/os/os.h"

typedef struct ftex_output {
    FILE *stream; /* write here; errors are picked up by ftex_output_commit */
    char *path;
    char *temporary; /* NULL for a device or pipe, such as /dev/stdout, which is written directly */
    int hold;        /* on the temporary file */
    size_t slot;
    bool is_precious;       /* opened by ftex_output_replace */
    bool must_be_new;       /* opened by ftex_output_create */
    ftex_file_info as_read; /* what must still be at `path`, unless its kind is FTEX_FILE_MISSING */
} ftex_output;

/* For what can be made again, such as a report. A link at the path is replaced, not followed, so a
 * planted one cannot redirect the output. A read-only file is refused. Makes missing parent
 * folders. After success, call exactly one of commit, abandon and finish. */
bool ftex_output_open(ftex_output *output, const char *path, ftex_error *error);

/* The same, but neither this nor the commit succeeds if anything is at the path. */
bool ftex_output_create(ftex_output *output, const char *path, ftex_error *error);

/* The same for a file that the user keeps, such as a texture, golden or baseline. It need not exist
 * yet. It keeps its owner, mode and extended attributes, and is on the disk once committed. A link
 * stays a link and its target is replaced, but this fails if any link leads out of `within`: the
 * file or folder that the user named. With `as_read`, the commit fails if the file has changed
 * since that was taken. */
bool ftex_output_replace(ftex_output *output, const char *path, const char *within,
                         const ftex_file_info *as_read, ftex_error *error);

/* Why ftex_output_replace would refuse the file, as a static clause ("it is read-only"), or NULL.
 * It writes nothing, and takes a few system calls. */
const char *ftex_obstacle_to_replacing(const char *path);

bool ftex_output_commit(ftex_output *output, ftex_error *error);
void ftex_output_abandon(ftex_output *output);

/* Commits if `complete`. Else abandons and fails, leaving `error` as the writer set it. */
bool ftex_output_finish(ftex_output *output, bool complete, ftex_error *error);

/* Removes every unfinished output, for a process about to end. Safe in a signal handler. */
void ftex_output_abandon_all(void);

/* Makes a folder and its missing parents. */
bool ftex_make_folders(const char *folder, ftex_error *error);

/* Whether a file's name is of the kind that unfinished outputs have. */
bool ftex_is_temporary_name(const char *name);

#endif
