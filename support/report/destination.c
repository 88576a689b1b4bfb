#include "support/report/destination.h"

#include <string.h>

#include "support/base/memory.h"
#include "support/base/path.h"
#include "support/cli/options.h"
#include "support/cli/process.h"
#include "support/cli/progress.h"

void ftex_destinations_add(ftex_destinations *destinations, const char *value)
{
    const char *equals = strchr(value, '=');
    if (!equals || !equals[1])
        ftex_usage_error("--output takes FORMAT=FILE, not '%s'", value);
    const char *path = ftex_path_without_dot(equals + 1);
    for (size_t i = 0; i < destinations->count; i++)
        if (strcmp(destinations->items[i].path, path) == 0)
            ftex_usage_error("--output names %s twice", path);
    char *name = ftex_copy_part(value, (size_t)(equals - value));
    const char *choices =
        destinations->offers_shell ? FTEX_REPORT_CHOICES_WITH_SHELL : FTEX_REPORT_CHOICES;
    int format = ftex_parse_choice(&(ftex_option){"output", choices, NULL}, name);
    free(name);
    FTEX_PUSH(destinations->items, destinations->count,
              (ftex_destination){.format = (ftex_report_format)format, .path = path});
}

void ftex_destinations_open(ftex_destinations *destinations, ftex_report_format format,
                            const char *tool)
{
    FTEX_PUSH(destinations->items, destinations->count, (ftex_destination){.format = format});
    for (size_t i = 0; i < destinations->count; i++) {
        ftex_destination *to = &destinations->items[i];
        ftex_error error;
        if (to->path && !ftex_output_open(&to->output, to->path, &error)) {
            /* Windows keeps a removed file until it is closed, which may be after we have ended. */
            while (i > 0)
                ftex_output_abandon(&destinations->items[--i].output);
            ftex_usage_error("cannot write %s: %s", to->path, error.message);
        }
        to->stream = to->path ? to->output.stream : stdout;
        to->report = ftex_report_begin(to->format, to->stream, tool);
    }
}

bool ftex_destinations_want(const ftex_destinations *destinations, ftex_report_format format)
{
    for (size_t i = 0; i < destinations->count; i++)
        if (destinations->items[i].format == format)
            return true;
    return false;
}

bool ftex_destinations_want_records(const ftex_destinations *destinations)
{
    for (size_t i = 0; i < destinations->count; i++)
        if (destinations->items[i].report)
            return true;
    return false;
}

void ftex_destinations_print(const ftex_destinations *destinations, ftex_report_format format,
                             const char *for_files, const char *for_standard_output)
{
    for (size_t i = 0; i < destinations->count; i++) {
        const ftex_destination *to = &destinations->items[i];
        const char *text = to->path ? for_files : for_standard_output;
        if (to->format != format || !text || !text[0])
            continue;
        if (!to->path)
            ftex_progress_clear();
        fputs(text, to->stream);
    }
}

ftex_report_entry **ftex_destinations_render(const ftex_destinations *destinations,
                                             const ftex_record *record)
{
    ftex_report_entry **entries =
        ftex_alloc_zeroed(destinations->count, sizeof(ftex_report_entry *));
    for (size_t i = 0; i < destinations->count; i++)
        if (destinations->items[i].report)
            entries[i] = ftex_report_render(destinations->items[i].report, record);
    return entries;
}

void ftex_destinations_take(const ftex_destinations *destinations, ftex_report_entry **entries)
{
    for (size_t i = 0; entries && i < destinations->count; i++)
        if (entries[i])
            ftex_report_add(destinations->items[i].report, entries[i]);
    free(entries);
}

int ftex_destinations_close(ftex_destinations *destinations, const char *summary, int status)
{
    bool written = true;
    for (size_t i = 0; i < destinations->count; i++) {
        ftex_destination *to = &destinations->items[i];
        if (to->report)
            ftex_report_end(to->report, summary, status);
        ftex_error error;
        if (to->path && !ftex_output_commit(&to->output, &error)) {
            ftex_complain("cannot write %s: %s", to->path, error.message);
            written = false;
        }
    }
    free(destinations->items);
    *destinations = (ftex_destinations){0};
    return written ? status : FTEX_EXIT_TROUBLE;
}
