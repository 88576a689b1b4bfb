#include "support/report/destination.h"

#include <string.h>

#include "support/base/memory.h"
#include "support/base/path.h"
#include "support/cli/options.h"
#include "support/cli/process.h"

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
    int format = ftex_parse_choice(&(ftex_option){"output", FTEX_REPORT_CHOICES, NULL}, name);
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
        if (to->path && !ftex_output_open(&to->output, to->path, &error))
            ftex_usage_error("cannot write %s: %s", to->path, error.message);
        to->stream = to->path ? to->output.stream : stdout;
        if (to->format > FTEX_REPORT_JSON)
            to->report = ftex_report_begin(to->format, to->stream, tool);
    }
}

void ftex_destinations_record(const ftex_destinations *destinations, const ftex_record *record)
{
    for (size_t i = 0; i < destinations->count; i++)
        if (destinations->items[i].report)
            ftex_report_add(destinations->items[i].report, record);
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
