#include "support/os/output.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

#include "support/base/memory.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

enum { MAX_OPEN_OUTPUTS = 1024 };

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

static void release(ftex_output *output)
{
    char *name = output->temporary;
    if (name && atomic_compare_exchange_strong(&unfinished[output->slot], &name, NULL))
        free(output->temporary);
    free(output->path);
    *output = (ftex_output){0};
}

static bool make_folders(const char *folder, ftex_error *error)
{
    ftex_file_info info;
    if (!folder[0] || ftex_os_stat(folder, &info, error))
        return true;
    char *parent = ftex_path_folder(folder);
    bool made = strcmp(parent, folder) != 0 && make_folders(parent, error) &&
                ftex_os_make_folder(folder, error);
    free(parent);
    return made;
}

static bool open_temporary(ftex_output *output, const char *folder, ftex_error *error)
{
    static atomic_uint serial;
    char name[48];
    snprintf(name, sizeof name, ".ftex-%u-%u.tmp", ftex_os_process_id(), serial++);
    output->temporary = ftex_path_join(folder, name);
    if (!remember(output)) {
        free(output->temporary);
        output->temporary = NULL;
        return FTEX_FAIL(error, "too many outputs are open");
    }
    /* One that a killed process with the same id left behind would block the exclusive open. */
    ftex_os_remove(output->temporary);
    output->stream = ftex_os_open_stream(output->temporary, "wbx", error);
    if (output->stream && ending)
        ftex_os_remove(output->temporary);
    return output->stream;
}

bool ftex_output_open(ftex_output *output, const char *path, ftex_error *error)
{
    *output = (ftex_output){.path = ftex_copy(path)};
    if (!ftex_os_is_replaceable(path)) {
        output->stream = ftex_os_open_stream(path, "ab", error);
    } else {
        char *folder = ftex_path_folder(path);
        if (make_folders(folder, error))
            open_temporary(output, folder, error);
        free(folder);
    }
    if (output->stream)
        return true;
    release(output);
    return false;
}

bool ftex_output_commit(ftex_output *output, ftex_error *error)
{
    bool written = !ferror(output->stream);
    if (fclose(output->stream) != 0 || !written)
        written = FTEX_FAIL(error, "%s", strerror(errno ? errno : EIO));
    if (output->temporary) {
        written = written && ftex_os_rename(output->temporary, output->path, error);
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
