#include <math.h>

#include "golden/diff.h"
#include "support/cli/process.h"

enum {
    TOLERANCE,
    MAX_MEAN,
    MAX_P99,
    MAX_ANGLE,
    MIN_PSNR,
    ROLE,
    FORMAT,
    OUTPUT,
    REPORT,
    VERBOSE,
    UPDATE,
    PRUNE,
    FORCE,
    GIT
};

static const ftex_option options[] = {
    [TOLERANCE] = {"tolerance", FTEX_PRESET_CHOICES,
                   "encode passes a re-encode (default: exact; encode with an image)"},
    [MAX_MEAN] = {"max-mean", "DEG", "limit on a normal map's mean angle, in each mip"},
    [MAX_P99] = {"max-p99", "DEG", "limit on its 99th percentile"},
    [MAX_ANGLE] = {"max-angle", "DEG", "limit on its largest angle"},
    [MIN_PSNR] = {"min-psnr", "DB", "limit for colour and data, in each mip"},
    [ROLE] = {"role", FTEX_ROLE_CHOICES, "what every texture is for"},
    [FORMAT] = {"format", FTEX_REPORT_CHOICES, "what to print (default: text)"},
    [OUTPUT] = {"output", "FORMAT=FILE", "also write a report to a file; repeatable"},
    [REPORT] = {"report", "DIR", "write index.html, heat maps and report.json"},
    [VERBOSE] = {"verbose", NULL, "list every pair and every mip"},
    [UPDATE] = {"update", NULL, "accept added and changed textures into GOLDEN"},
    [PRUNE] = {"prune", NULL, "with --update, delete goldens that NEW lacks"},
    [FORCE] = {"force", NULL, "with --update, also accept what looks like a mistake"},
    [GIT] = {"git", NULL, "act as git's diff driver"},
};

static void apply(void *context, size_t index, const char *value)
{
    ftex_diff_settings *settings = context;
    ftex_tolerance *tolerance = &settings->tolerance;
    const ftex_option *option = &options[index];
    double *const limits[] = {&tolerance->max_mean, &tolerance->max_p99, &tolerance->max_angle,
                              &tolerance->min_psnr};
    bool *const flags[] = {&settings->verbose, &settings->update, &settings->prune,
                           &settings->force, &settings->for_git};
    if (index == TOLERANCE)
        tolerance->preset = (ftex_preset)ftex_parse_choice(option, value);
    else if (index <= MIN_PSNR)
        ftex_parse_numbers(option, value, 0, index == MIN_PSNR ? 1000 : 180,
                           limits[index - MAX_MEAN], 1);
    else if (index == ROLE)
        settings->role = ftex_chosen_role(ftex_parse_choice(option, value), FTEX_FROM_OPTION);
    else if (index == FORMAT)
        settings->format = (ftex_report_format)ftex_parse_choice(option, value);
    else if (index == OUTPUT)
        ftex_destinations_add(&settings->destinations, value);
    else if (index == REPORT)
        settings->report_folder = value;
    else
        *flags[index - VERBOSE] = true;
}

static const ftex_command command = {
    .name = "ftex-diff",
    .operands = "GOLDEN NEW",
    .summary =
        "Says which textures changed, by how much, and why. Takes two folders or archives, two\n"
        "models, or two files, which may be images such as PNG.",
    .options = options,
    .option_count = FTEX_COUNT(options),
    .epilogue =
        "Examples:\n"
        "  ftex-diff golden assets --report out      any changed texel fails; see out/index.html\n"
        "  ftex-diff golden assets --tolerance encode  after upgrading the encoder\n"
        "  ftex-diff golden assets --update --prune  accept the changes\n"
        "  ftex-diff wall.png wall.ftex              what compression cost\n"
        "  ftex-diff assets assets/processed         the same for each source image\n"
        "\n"
        "Exit status: 0 passed, 1 differences, 2 could not do the job or found no texture.\n",
    .apply = apply,
};

static void check_usage(const ftex_diff_settings *settings)
{
    size_t count = settings->arguments.paths.count;
    if (settings->for_git && ((count != 1 && count != 7 && count != 9) || settings->update))
        ftex_usage_error(
            "--git is for git to run: git config diff.ftex.command 'ftex-diff --git --'");
    if (!settings->for_git && count != 2)
        ftex_usage_error("expected two paths, GOLDEN and NEW");
    if ((settings->prune || settings->force) && !settings->update)
        ftex_usage_error("--%s needs --update", settings->prune ? "prune" : "force");
}

int main(int argc, char **argv)
{
    ftex_process_start(command.name, &argc, &argv);
    ftex_diff_settings settings = {.tolerance = {FTEX_PRESET_UNSET, NAN, NAN, NAN, NAN}};
    settings.arguments = ftex_parse_arguments(&command, argc, argv, &settings);
    check_usage(&settings);
    int status = FTEX_EXIT_PASSED;
    if (settings.arguments.paths.count == 1) /* git's word for a conflict */
        ftex_complain("%s: unmerged", settings.arguments.paths.items[0]);
    else
        status = ftex_diff(&settings);
    ftex_arguments_free(&settings.arguments);
    return ftex_process_finish(status);
}
