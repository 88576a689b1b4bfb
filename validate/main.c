#include <string.h>

#include "inspect/project/tree.h"
#include "support/base/path.h"
#include "support/cli/process.h"
#include "validate/explain.h"
#include "validate/run.h"

enum {
    FORMAT,
    OUTPUT,
    PREVIEWS,
    FAIL_ON,
    RULE,
    ROLE,
    CONVENTION,
    NO_SOURCES,
    VRAM_BUDGET,
    CONFIG,
    BASELINE,
    WRITE_BASELINE,
    SHARD,
    ALLOW_EMPTY,
    EXPLAIN,
    LIST_RULES,
};

enum { MOST_SHARDS = 65536 };

static const ftex_option options[] = {
    [FORMAT] = {"format", FTEX_REPORT_CHOICES, "what to print (default: text)"},
    [OUTPUT] = {"output", "FORMAT=FILE", "also write a report to a file; repeatable"},
    [PREVIEWS] = {"previews", "DIR", "write a picture of each fault in the texels"},
    [FAIL_ON] = {"fail-on", "warning|error", "the mildest finding that fails (default: error)"},
    [RULE] = {"rule", "ID=SEVERITY", "set a rule to error, warning, note or off"},
    [ROLE] = {"role", FTEX_ROLE_CHOICES, "what every texture is for"},
    [CONVENTION] = {"convention", FTEX_CONVENTION_CHOICES, "where green must point: up in opengl"},
    [NO_SOURCES] = {"no-sources", NULL, "do not compare textures with their images"},
    [VRAM_BUDGET] = {"vram-budget", "SIZE", "fail above this total, such as 512MiB"},
    [CONFIG] = {"config", "FILE", "use this instead of the nearest " FTEX_CONFIG_NAME},
    [BASELINE] = {"baseline", "FILE", "pass over the findings recorded there"},
    [WRITE_BASELINE] = {"write-baseline", "FILE", "record today's findings, and pass"},
    [SHARD] = {"shard", "K/N", "check the Kth of N parts, from 1"},
    [ALLOW_EMPTY] = {"allow-empty", NULL, "pass when there is no texture to check"},
    [EXPLAIN] = {"explain", "RULE", "say what a rule finds, and how"},
    [LIST_RULES] = {"list-rules", NULL, "list the rules; in full with --format markdown"},
};

typedef struct request {
    ftex_settings settings;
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

static void add_rule_setting(ftex_policy *policy, const char *value)
{
    const char *equals = strchr(value, '=');
    int severity = equals ? ftex_find_choice(FTEX_SEVERITY_CHOICES, equals + 1) : -1;
    if (severity < 0)
        ftex_usage_error("--rule takes ID=" FTEX_SEVERITY_CHOICES ", not '%s'", value);
    char *id = ftex_copy_part(value, (size_t)(equals - value));
    FTEX_PUSH(policy->rules, policy->rule_count,
              (ftex_rule_setting){parse_rule(id), (ftex_severity)severity});
    free(id);
}

static void parse_shard(ftex_settings *settings, const char *value)
{
    char *end;
    unsigned long part = strtoul(value, &end, 10);
    unsigned long count = *end == '/' ? strtoul(end + 1, &end, 10) : 0;
    if (*end || part < 1 || part > count || count > MOST_SHARDS)
        ftex_usage_error("--shard takes K/N with K from 1 to N, such as 2/4, not '%s'", value);
    settings->shard = (uint32_t)part - 1;
    settings->shard_count = (uint32_t)count;
}

static void apply(void *context, size_t index, const char *value)
{
    request *wanted = context;
    ftex_settings *settings = &wanted->settings;
    ftex_policy *policy = &settings->policy;
    const ftex_option *option = &options[index];
    switch (index) {
    case FORMAT:
        settings->format = (ftex_report_format)ftex_parse_choice(option, value);
        break;
    case OUTPUT:
        ftex_destinations_add(&settings->destinations, value);
        break;
    case PREVIEWS:
        settings->previews = value;
        break;
    case FAIL_ON:
        settings->fail_on = (ftex_severity)(FTEX_WARNING + ftex_parse_choice(option, value));
        break;
    case RULE:
        add_rule_setting(policy, value);
        break;
    case ROLE:
        policy->role = ftex_chosen_role(ftex_parse_choice(option, value), FTEX_FROM_OPTION);
        break;
    case CONVENTION:
        policy->has_convention = true;
        policy->convention = (ftex_convention)ftex_parse_choice(option, value);
        break;
    case NO_SOURCES:
        settings->no_sources = true;
        break;
    case VRAM_BUDGET:
        settings->vram_budget = ftex_parse_size(option, value);
        break;
    case CONFIG:
        settings->config = value;
        break;
    case BASELINE:
        settings->baseline = value;
        break;
    case WRITE_BASELINE:
        settings->new_baseline = value;
        break;
    case SHARD:
        parse_shard(settings, value);
        break;
    case ALLOW_EMPTY:
        settings->allow_empty = true;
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
    .summary = "Checks compressed textures (.ftex, .dds, .ktx2) and the project around them.",
    .options = options,
    .option_count = FTEX_COUNT(options),
    .epilogue = "Paths:\n"
                "  A folder is searched. A sidecar, material or image stands for the textures\n"
                "  that it leads to.\n\n"
                "Examples:\n"
                "  ftex-lint assets\n"
                "  ftex-lint --format github --output sarif=lint.sarif --previews pictures assets\n"
                "  ftex-lint --write-baseline baseline.json assets\n"
                "  ftex-lint --explain normal-y-constant\n\n"
                "Exit status:\n"
                "  0  passed\n"
                "  1  findings\n"
                "  2  could not do the job, or found no texture to check\n",
    .apply = apply,
};

/* Catches a slip such as `--write-baseline *.ftex` before it destroys anything. */
static void refuse_to_overwrite(const char *path, const char *kept)
{
    if (path && (ftex_asset_kind_of(path) || ftex_path_ends_with(path, FTEX_CONFIG_NAME) ||
                 (kept && strcmp(ftex_path_without_dot(path), ftex_path_without_dot(kept)) == 0)))
        ftex_usage_error("will not write over %s, which is named like an input", path);
}

static int lint(ftex_settings *settings)
{
    if (!settings->arguments.paths.count && !settings->arguments.has_list)
        ftex_usage_error("name a texture or a folder");
    if (settings->new_baseline && settings->shard_count > 1)
        ftex_usage_error("--write-baseline needs the whole run, not a --shard");
    refuse_to_overwrite(settings->new_baseline, settings->config);
    for (size_t i = 0; i < settings->destinations.count; i++) {
        const char *path = settings->destinations.items[i].path;
        refuse_to_overwrite(path, settings->config);
        refuse_to_overwrite(path, settings->baseline);
        refuse_to_overwrite(path, settings->new_baseline);
    }
    return ftex_lint(settings);
}

int main(int argc, char **argv)
{
    ftex_process_start(command.name, &argc, &argv);
    request wanted = {.settings = {.fail_on = FTEX_ERROR, .shard_count = 1}};
    ftex_settings *settings = &wanted.settings;
    settings->arguments = ftex_parse_arguments(&command, argc, argv, &wanted);
    int status = FTEX_EXIT_PASSED;
    if (wanted.explain)
        ftex_explain_rule(wanted.explain);
    else if (wanted.list_rules && settings->format == FTEX_REPORT_MARKDOWN)
        ftex_print_rules_page();
    else if (wanted.list_rules)
        ftex_list_rules();
    else
        status = lint(settings);
    ftex_arguments_free(&settings->arguments);
    free(settings->policy.rules);
    free(settings->destinations.items);
    return ftex_process_finish(status);
}
