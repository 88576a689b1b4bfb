#include "support/os/output.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "support/base/memory.h"
#include "support/base/path.h"
#include "support/base/table.h"
#include "support/base/text.h"
#include "support/os/links.h"

#define TEMPORARY_PREFIX ".ftex-"
#define TEMPORARY_SUFFIX ".tmp"
enum { MAX_OPEN_OUTPUTS = 1024, MAX_NAMES_TRIED = 1000 };

/* Whoever takes a name out of its slot owns it, so a signal handler never reads freed memory. */
static _Atomic(char *) unfinished[MAX_OPEN_OUTPUTS];
static atomic_bool ending;

static bool remember(ftex_output *output)
{
    for (output->slot = 0; output->slot < MAX_OPEN_OUTPUTS; output->slot++) {
        char *vacant = NULL;
        if (atomic_compare_exchange_strong(&unfinished[output->slot], &vacant, output->temporary))
            return true;
    }
    return false;
}

static void forget(ftex_output *output)
{
    char *name = output->temporary;
    if (name && atomic_compare_exchange_strong(&unfinished[output->slot], &name, NULL))
        free(output->temporary);
    output->temporary = NULL;
}

static void release(ftex_output *output)
{
    if (output->temporary)
        ftex_os_close(output->hold);
    forget(output);
    free(output->path);
    *output = (ftex_output){0};
}

bool ftex_is_temporary_name(const char *name)
{
    const size_t prefix = strlen(TEMPORARY_PREFIX);
    return strncmp(name, TEMPORARY_PREFIX, prefix) == 0 &&
           strcmp(name + prefix + strspn(name + prefix, "0123456789-"), TEMPORARY_SUFFIX) == 0;
}

static void remove_if_abandoned(void *folder, const char *name, ftex_file_kind kind, bool is_link)
{
    if (kind != FTEX_FILE_REGULAR || is_link || !ftex_is_temporary_name(name))
        return;
    char *path = ftex_path_join(folder, name);
    ftex_os_remove_unless_held(path);
    free(path);
}

/* Once for each folder, or writing all of its files would take quadratic time. */
static void remove_abandoned(const char *folder)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static ftex_table cleared;
    pthread_mutex_lock(&lock);
    char *first_visit = ftex_table_get(&cleared, folder) ? NULL : ftex_copy(folder);
    if (first_visit)
        ftex_table_put(&cleared, first_visit, first_visit);
    pthread_mutex_unlock(&lock);
    ftex_error ignored;
    if (first_visit)
        ftex_os_list(folder[0] ? folder : ".", remove_if_abandoned, first_visit, &ignored);
}

bool ftex_make_folders(const char *folder, ftex_error *error)
{
    ftex_file_info info;
    if (!folder[0] || ftex_os_stat(folder, &info, error))
        return true;
    char *parent = ftex_path_folder(folder);
    bool made = strcmp(parent, folder) != 0 && ftex_make_folders(parent, error) &&
                ftex_os_make_folder(folder, error);
    free(parent);
    return made;
}

/* Processes in separate containers may have the same id, so a name can be taken. */
static bool create_temporary(ftex_output *output, const char *folder, ftex_error *error)
{
    static atomic_uint serial;
    for (int tried = 0; tried < MAX_NAMES_TRIED; tried++) {
        char name[48];
        snprintf(name, sizeof name, TEMPORARY_PREFIX "%u-%u" TEMPORARY_SUFFIX, ftex_os_process_id(),
                 serial++);
        output->temporary = ftex_path_join(folder, name);
        if (!remember(output)) {
            free(output->temporary);
            output->temporary = NULL;
            return FTEX_FAIL(error, "too many outputs are open");
        }
        output->stream = ftex_os_create_held(output->temporary, &output->hold, error);
        if (output->stream) {
            if (ending)
                ftex_os_remove(output->temporary);
            return true;
        }
        bool is_taken = errno == EEXIST;
        forget(output);
        if (!is_taken)
            break;
    }
    return false;
}

static bool open_stream(ftex_output *output, ftex_error *error)
{
    if (!ftex_os_is_replaceable(output->path)) {
        output->stream = ftex_os_open_stream(output->path, "ab", error);
    } else {
        char *folder = ftex_path_folder(output->path);
        if (ftex_make_folders(folder, error)) {
            remove_abandoned(folder);
            create_temporary(output, folder, error);
        }
        free(folder);
    }
    if (output->stream)
        return true;
    release(output);
    return false;
}

static const char read_only[] = "it is read-only; check it out, or make it writable";

static bool may_write_in(const char *folder)
{
    ftex_file_info info;
    ftex_error missing;
    return !ftex_os_stat(folder, &info, &missing) || ftex_os_may_write_in(folder);
}

const char *ftex_obstacle_to_replacing(const char *path)
{
    ftex_file_info info;
    ftex_error ignored;
    if (ftex_os_stat(path, &info, &ignored) && info.kind != FTEX_FILE_REGULAR)
        return "it is not a regular file";
    if (ftex_os_is_read_only(path))
        return read_only;
    if (info.name_count > 1)
        return "it has other hard links, which would keep the old bytes";
    char *real = ftex_follow_links(path, &ignored);
    char *folder = ftex_path_folder(real ? real : path);
    const bool is_writable = may_write_in(folder);
    free(folder);
    free(real);
    return is_writable ? NULL : "its folder is read-only";
}

static bool may_replace(const char *path, ftex_error *error)
{
    const char *obstacle = ftex_obstacle_to_replacing(path);
    return !obstacle || FTEX_FAIL(error, "%s", obstacle);
}

bool ftex_output_open(ftex_output *output, const char *path, ftex_error *error)
{
    if (ftex_os_is_replaceable(path) && !ftex_os_is_link(path) && ftex_os_is_read_only(path))
        return FTEX_FAIL(error, "%s", read_only);
    *output = (ftex_output){.path = ftex_copy(path)};
    return open_stream(output, error);
}

bool ftex_output_create(ftex_output *output, const char *path, ftex_error *error)
{
    ftex_file_info info;
    if (ftex_os_is_link(path) || ftex_os_stat(path, &info, error))
        return FTEX_FAIL(error, "%s", strerror(EEXIST));
    *output = (ftex_output){.path = ftex_copy(path), .must_be_new = true};
    return open_stream(output, error);
}

bool ftex_output_replace(ftex_output *output, const char *path, const char *within,
                         const ftex_file_info *as_read, ftex_error *error)
{
    if (!ftex_os_is_replaceable(path) && strcmp(path, within) == 0)
        return ftex_output_open(output, path, error);
    *output = (ftex_output){.path = ftex_follow_links_within(path, within, error),
                            .is_precious = true,
                            .as_read = as_read ? *as_read : (ftex_file_info){0}};
    if (!output->path || !may_replace(output->path, error)) {
        release(output);
        return false;
    }
    if (!open_stream(output, error))
        return false;
    ftex_file_info old;
    ftex_error missing;
    if (!ftex_os_stat(output->path, &old, &missing) ||
        ftex_os_copy_attributes(output->path, output->hold, error))
        return true;
    ftex_output_abandon(output);
    return false;
}

static bool is_as_read(const ftex_output *output, ftex_error *error)
{
    ftex_file_info now;
    return output->as_read.kind == FTEX_FILE_MISSING ||
           (ftex_os_stat(output->path, &now, error) && ftex_is_unchanged(&now, &output->as_read)) ||
           FTEX_FAIL(error, "something else changed the file meanwhile");
}

static bool put_in_place(const ftex_output *output, ftex_error *error)
{
    if (output->must_be_new)
        return ftex_os_rename_to_new(output->temporary, output->path, error);
    if (!output->is_precious)
        return ftex_os_rename(output->temporary, output->path, error);
    if (!ftex_os_sync(output->hold, error) || !is_as_read(output, error) ||
        !may_replace(output->path, error) ||
        !ftex_os_rename(output->temporary, output->path, error))
        return false;
    char *folder = ftex_path_folder(output->path);
    ftex_os_sync_folder(folder);
    free(folder);
    return true;
}

bool ftex_output_commit(ftex_output *output, ftex_error *error)
{
    bool written = !ferror(output->stream);
    if (fclose(output->stream) != 0 || !written)
        written = FTEX_FAIL(error, "%s", strerror(errno ? errno : EIO));
    if (output->temporary) {
        written = written && put_in_place(output, error);
        if (!written)
            ftex_os_remove(output->temporary);
    }
    release(output);
    return written;
}

void ftex_output_abandon(ftex_output *output)
{
    fclose(output->stream);
    if (output->temporary)
        ftex_os_remove(output->temporary);
    release(output);
}

bool ftex_output_finish(ftex_output *output, bool complete, ftex_error *error)
{
    if (complete)
        return ftex_output_commit(output, error);
    ftex_output_abandon(output);
    return false;
}

void ftex_output_abandon_all(void)
{
    ending = true;
    for (size_t i = 0; i < MAX_OPEN_OUTPUTS; i++) {
        const char *name = atomic_exchange(&unfinished[i], NULL);
        if (name)
            ftex_os_remove(name);
    }
}
