#include <string.h>

#include "lint/command.h"
#include "lint/explain.h"
#include "project/tree.h"
#include "support/base/path.h"
#include "support/cli/overwrite.h"
#include "support/cli/process.h"

enum {
    FIX,
    UNSAFE_FIXES,
    DRY_RUN,
    FORMAT,
    OUTPUT,
    REPORT,
    PREVIEWS,
    RANKINGS,
    FAIL_ON,
    RULE,
    ROLE,
    CONVENTION,
    NO_SOURCES,
    MAX_MEAN,
    MIN_PSNR,
    VRAM_BUDGET,
    CONFIG,
    BASELINE,
    WRITE_BASELINE,
    SHARD,
    ALLOW_EMPTY,
    CACHE_DIR,
    NO_CACHE,
    EXPLAIN,
    LIST_RULES,
};

enum { MOST_SHARDS = 65536 };
#define SMALLEST_LIMIT 0.001

static const ftex_option options[] = {
    [FIX] = {"fix", NULL, "mend what can safely be mended, and report the rest"},
    [UNSAFE_FIXES] = {"unsafe-fixes", NULL, "with --fix: also make repairs that need a look"},
    [DRY_RUN] = {"dry-run", NULL, "with --fix: only say what would change"},
    [FORMAT] = {"format", FTEX_REPORT_CHOICES_WITH_SHELL, "what to print (default: text)"},
    [OUTPUT] = {"output", "FORMAT=FILE", "also write a report to a file; repeatable"},
    [REPORT] = {"report", "DIR", "write a page that shows each finding and every texture"},
    [PREVIEWS] = {"previews", "DIR", "write a picture of each fault in the texels"},
    [RANKINGS] = {"rankings", NULL, "list the largest textures, and those that lost most"},
    [FAIL_ON] = {"fail-on", "warning|error", "the mildest finding that fails (default: error)"},
    [RULE] = {"rule", "ID=SEVERITY", "set a rule to error, warning, note or off"},
    [ROLE] = {"role", FTEX_ROLE_CHOICES, "what every texture is for"},
    [CONVENTION] = {"convention", FTEX_CONVENTION_CHOICES, "where green must point: up in opengl"},
    [NO_SOURCES] = {"no-sources", NULL, "do not compare textures with their images"},
    [MAX_MEAN] = {"max-mean", "DEG", "limit on a normal map's mean angle from its source"},
    [MIN_PSNR] = {"min-psnr", "DB", "limit for colour and data against their sources"},
    [VRAM_BUDGET] = {"vram-budget", "SIZE", "fail above this total, such as 512MiB"},
    [CONFIG] = {"config", "FILE", "use this instead of the nearest " FTEX_CONFIG_NAME},
    [BASELINE] = {"baseline", "FILE", "pass over the findings recorded there"},
    [WRITE_BASELINE] = {"write-baseline", "FILE", "record today's findings, and pass"},
    [SHARD] = {"shard", "K/N", "check the Kth of N parts, from 1"},
    [ALLOW_EMPTY] = {"allow-empty", NULL, "pass when there is no texture to check"},
    [CACHE_DIR] = {"cache-dir", "DIR", "keep results there, not in your cache folder"},
    [NO_CACHE] = {"no-cache", NULL, "neither use nor keep earlier results"},
    [EXPLAIN] = {"explain", "RULE", "say what a rule finds, and how"},
    [LIST_RULES] = {"list-rules", NULL, "list the rules; in full with --format markdown"},
};

typedef struct request {
    ftex_lint_options options;
    const ftex_rule *explain;
    bool list_rules;
} request;

static const ftex_rule *parse_rule(const char *id)
{
    char *complaint = NULL;
    const ftex_rule *rule = ftex_find_rule(id, &complaint);
    if (!rule)
        ftex_usage_error("%s", complaint);
    return rule;
}

static void add_rule_setting(ftex_settings *settings, const char *value)
{
    const char *equals = strchr(value, '=');
    int severity = equals ? ftex_find_choice(FTEX_SEVERITY_CHOICES, equals + 1) : -1;
    if (severity < 0)
        ftex_usage_error("--rule takes ID=" FTEX_SEVERITY_CHOICES ", not '%s'", value);
    char *id = ftex_copy_part(value, (size_t)(equals - value));
    char *complaint = ftex_settings_add_rule(settings, id, (ftex_severity)severity);
    if (complaint)
        ftex_usage_error("%s", complaint);
    free(id);
}

static void parse_shard(ftex_lint_options *lint, const char *value)
{
    char *end;
    unsigned long part = strtoul(value, &end, 10);
    unsigned long count = *end == '/' ? strtoul(end + 1, &end, 10) : 0;
    if (*end || part < 1 || part > count || count > MOST_SHARDS)
        ftex_usage_error("--shard takes K/N with K from 1 to N, such as 2/4, not '%s'", value);
    lint->shard = (uint32_t)part - 1;
    lint->shard_count = (uint32_t)count;
}

static void apply(void *context, size_t index, const char *value)
{
    request *wanted = context;
    ftex_lint_options *lint = &wanted->options;
    ftex_settings *settings = &lint->settings;
    const ftex_option *option = &options[index];
    switch (index) {
    case FIX:
        lint->fix = true;
        break;
    case UNSAFE_FIXES:
        lint->unsafe_fixes = true;
        break;
    case DRY_RUN:
        lint->dry_run = true;
        break;
    case FORMAT:
        lint->format = (ftex_report_format)ftex_parse_choice(option, value);
        break;
    case OUTPUT:
        ftex_destinations_add(&lint->destinations, value);
        break;
    case REPORT:
        lint->report_folder = value;
        break;
    case PREVIEWS:
        lint->previews = value;
        break;
    case RANKINGS:
        lint->rankings = true;
        break;
    case FAIL_ON:
        lint->fail_on = (ftex_severity)(FTEX_WARNING + ftex_parse_choice(option, value));
        break;
    case RULE:
        add_rule_setting(settings, value);
        break;
    case ROLE:
        settings->role = ftex_chosen_role(ftex_parse_choice(option, value), FTEX_FROM_OPTION);
        break;
    case CONVENTION:
        settings->has_convention = true;
        settings->convention = (ftex_convention)ftex_parse_choice(option, value);
        break;
    case NO_SOURCES:
        lint->no_sources = true;
        break;
    case MAX_MEAN:
        ftex_parse_numbers(option, value, SMALLEST_LIMIT, FTEX_LARGEST_MEAN,
                           &settings->limits.max_mean, 1);
        break;
    case MIN_PSNR:
        ftex_parse_numbers(option, value, SMALLEST_LIMIT, FTEX_LARGEST_PSNR,
                           &settings->limits.min_psnr, 1);
        break;
    case VRAM_BUDGET:
        lint->vram_budget = ftex_parse_size(option, value);
        break;
    case CONFIG:
        lint->config = value;
        break;
    case BASELINE:
        lint->baseline = value;
        break;
    case WRITE_BASELINE:
        lint->new_baseline = value;
        break;
    case SHARD:
        parse_shard(lint, value);
        break;
    case ALLOW_EMPTY:
        lint->allow_empty = true;
        break;
    case CACHE_DIR:
        lint->cache_folder = value;
        break;
    case NO_CACHE:
        lint->no_cache = true;
        break;
    case EXPLAIN:
        wanted->explain = parse_rule(value);
        break;
    default:
        wanted->list_rules = true;
    }
}

static const ftex_command command = {
    .name = FTEX_LINT_NAME,
    .operands = "PATH...",
    .summary = "Checks compressed textures and normal maps as their project uses them: in glTF\n"
               "models, Godot and Unity projects, the forge pipeline, archives or loose files.",
    .options = options,
    .option_count = FTEX_COUNT(options),
    .epilogue = "Paths:\n"
                "  A folder is searched. A model, material, settings file or image stands for the\n"
                "  textures that it leads to. - is one texture on standard input.\n\n"
                "Examples:\n"
                "  ftex-lint assets\n"
                "  ftex-lint --fix assets\n"
                "  ftex-lint --report report assets\n"
                "  ftex-lint --format github --output sarif=lint.sarif --previews pictures assets\n"
                "  ftex-lint --write-baseline baseline.json assets\n"
                "  ftex-lint --explain normal-y-constant\n\n"
                "Exit status:\n"
                "  0  passed\n"
                "  1  findings\n"
                "  2  could not do the job, or found no texture to check\n",
    .apply = apply,
};

/* One that a merge has damaged still starts like one. */
static bool holds_no_baseline(const char *path)
{
    ftex_file_info info;
    ftex_error ignored;
    return ftex_os_stat(path, &info, &ignored) && info.kind == FTEX_FILE_REGULAR && info.size &&
           ftex_os_is_replaceable(path) && !ftex_file_mentions(path, "\"findings\"");
}

/* Catches a slip such as `--write-baseline *.ftex` before it destroys anything. */
static void guard_outputs(const ftex_lint_options *lint)
{
    ftex_overwrite_guard guard = {.is_named_like_input = ftex_is_named_like_input};
    ftex_guard_protect(&guard, lint->config);
    ftex_guard_claim(&guard, lint->new_baseline);
    if (lint->new_baseline && holds_no_baseline(lint->new_baseline))
        ftex_usage_error("will not write over %s, which is not a baseline", lint->new_baseline);
    ftex_guard_protect(&guard, lint->baseline);
    for (size_t i = 0; i < lint->destinations.count; i++)
        ftex_guard_claim(&guard, lint->destinations.items[i].path);
    if (lint->report_folder) {
        char *index = ftex_path_join(lint->report_folder, "index.html");
        ftex_guard_claim(&guard, index);
        free(index);
    }
    ftex_guard_free(&guard);
}

static int check_usage_and_lint(ftex_lint_options *lint)
{
    if (!lint->arguments.paths.count && !lint->arguments.has_list)
        ftex_usage_error("name a texture or a folder");
    if (lint->new_baseline && lint->shard_count > 1)
        ftex_usage_error("--write-baseline needs the whole run, not a --shard");
    if (!lint->fix && (lint->unsafe_fixes || lint->dry_run))
        ftex_usage_error("%s needs --fix", lint->dry_run ? "--dry-run" : "--unsafe-fixes");
    if (lint->fix && lint->new_baseline)
        ftex_usage_error("--write-baseline waives every finding, so run --fix before it");
    if (lint->no_sources &&
        (lint->settings.limits.max_mean > 0 || lint->settings.limits.min_psnr > 0))
        ftex_usage_error(
            "--max-mean and --min-psnr need the sources, which --no-sources leaves out");
    char *json =
        lint->report_folder ? ftex_sprintf("json=%s/report.json", lint->report_folder) : NULL;
    if (json)
        ftex_destinations_add(&lint->destinations, json);
    guard_outputs(lint);
    int status = ftex_lint_command(lint);
    free(json);
    return status;
}

int main(int argc, char **argv)
{
    ftex_process_start(command.name, &argc, &argv);
    request wanted = {
        .options = {.destinations.offers_shell = true, .fail_on = FTEX_ERROR, .shard_count = 1}};
    ftex_lint_options *lint = &wanted.options;
    lint->arguments = ftex_parse_arguments(&command, argc, argv, &wanted);
    int status = FTEX_EXIT_PASSED;
    if (wanted.explain)
        ftex_explain_rule(wanted.explain);
    else if (wanted.list_rules && lint->format == FTEX_REPORT_MARKDOWN)
        ftex_print_rules_page();
    else if (wanted.list_rules)
        ftex_list_rules();
    else
        status = check_usage_and_lint(lint);
    ftex_arguments_free(&lint->arguments);
    free(lint->settings.rules);
    free(lint->destinations.items);
    return ftex_process_finish(status);
}
