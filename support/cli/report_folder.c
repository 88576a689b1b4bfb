#include "support/cli/report_folder.h"

#include <string.h>

#include "support/base/path.h"
#include "support/cli/process.h"
#include "support/os/input.h"
#include "support/os/output.h"

typedef struct ftex_leftover {
    char *path;
    ftex_file_info info;
} leftover;

/* What we write near the start of each file. The second is how 0.1.0 began its pages. */
static const char *const marks[] = {"<meta name=\"generator\" content=\"ftex-tools",
                                    "<title>ftex</title>\n<link rel=\"icon\"", "{\"schema\":1,"};

static bool has_mark(const char *path)
{
    for (size_t i = 0; i < FTEX_COUNT(marks); i++)
        if (ftex_file_mentions(path, marks[i]))
            return true;
    return false;
}

static void require_ours(const char *folder, const char *name)
{
    char *path = ftex_path_join(folder, name);
    ftex_file_info info;
    ftex_error ignored;
    if (ftex_os_stat(path, &info, &ignored) && !has_mark(path))
        ftex_usage_error("will not write over %s, which is not from an earlier report; "
                         "give --report another folder",
                         path);
    free(path);
}

static void note_name(void *names, const char *name, ftex_file_kind kind, bool is_link)
{
    (void)kind;
    (void)is_link;
    ftex_strings_adopt(names, ftex_copy(name));
}

/* Takes over the path. */
static void find_leftovers(ftex_report_folder *report, char *path, ftex_name_filter *is_ours)
{
    leftover found = {.path = path};
    ftex_error ignored;
    ftex_os_stat(path, &found.info, &ignored);
    const bool is_folder = found.info.kind == FTEX_FILE_FOLDER;
    if (is_folder && ftex_os_is_link(path))
        ftex_usage_error("will not write a report through the link %s", path);
    ftex_strings names = {0};
    if (is_folder)
        ftex_os_list(path, note_name, &names, &ignored);
    for (size_t i = 0; i < names.count; i++)
        find_leftovers(report, ftex_path_join(path, names.items[i]), is_ours);
    ftex_strings_free(&names);
    const char *name = ftex_path_name(path);
    if (is_folder ||
        (found.info.kind == FTEX_FILE_REGULAR && (is_ours(name) || ftex_is_temporary_name(name))))
        FTEX_PUSH(report->leftovers, report->count, found);
    else
        free(path);
}

ftex_report_folder ftex_report_folder_open(const char *folder, const char *subfolder,
                                           ftex_name_filter *is_ours)
{
    if (!folder[0])
        ftex_usage_error("--report needs a folder");
    require_ours(folder, "index.html");
    require_ours(folder, "report.json");
    ftex_report_folder report = {0};
    find_leftovers(&report, ftex_path_join(folder, subfolder), is_ours);
    return report;
}

/* A file that was written again is a new file under the old name. */
static void remove_leftover(const leftover *old)
{
    ftex_file_info now;
    ftex_error ignored;
    if (old->info.kind == FTEX_FILE_FOLDER)
        ftex_os_remove_empty_folder(old->path);
    else if (ftex_is_temporary_name(ftex_path_name(old->path)))
        ftex_os_remove_unless_held(old->path);
    else if (ftex_os_stat(old->path, &now, &ignored) && ftex_is_unchanged(&now, &old->info))
        ftex_os_remove(old->path);
}

void ftex_report_folder_close(ftex_report_folder *report, bool in_place)
{
    for (size_t i = 0; i < report->count; i++) {
        if (in_place)
            remove_leftover(&report->leftovers[i]);
        free(report->leftovers[i].path);
    }
    free(report->leftovers);
    *report = (ftex_report_folder){0};
}
