#include "support/process.h"
#include "validate/explain.h"
#include "validate/run.h"

enum { FORMAT, OUTPUT, FAIL_ON, ROLE, CONVENTION, EXPLAIN, LIST_RULES };

static const ftex_option options[] = {
    [FORMAT] = {"format", FTEX_REPORT_CHOICES, "what to print (default: text)"},
    [OUTPUT] = {"output", "FORMAT=FILE", "also write a report to a file; repeatable"},
    [FAIL_ON] = {"fail-on", "warning|error", "the mildest finding that fails (default: error)"},
    [ROLE] = {"role", "normal|color|data", "what every texture is for"},
    [CONVENTION] = {"convention", FTEX_CONVENTION_CHOICES, "where green must point: up in opengl"},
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

static void apply(void *context, size_t index, const char *value)
{
    request *wanted = context;
    ftex_settings *settings = &wanted->settings;
    const ftex_option *option = &options[index];
    switch (index) {
    case FORMAT:
        settings->format = (ftex_report_format)ftex_parse_choice(option, value);
        break;
    case OUTPUT:
        ftex_destinations_add(&settings->destinations, value);
        break;
    case FAIL_ON:
        settings->fail_on = (ftex_severity)(FTEX_WARNING + ftex_parse_choice(option, value));
        break;
    case ROLE:
        settings->expected.role = (ftex_role_claim){
            (ftex_role)(FTEX_ROLE_NORMAL + ftex_parse_choice(option, value)), FTEX_FROM_OPTION};
        break;
    case CONVENTION:
        settings->expected.has_convention = true;
        settings->expected.convention = (ftex_convention)ftex_parse_choice(option, value);
        break;
    case EXPLAIN:
        wanted->explain = parse_rule(value);
        break;
    default:
        wanted->list_rules = true;
    }
}

static const ftex_command command = {
    .name = "ftex-lint",
    .operands = "PATH...",
    .summary = "Checks compressed textures.",
    .options = options,
    .option_count = FTEX_COUNT(options),
    .epilogue = "Exit status: 0 passed, 1 findings, 2 could not do the job or found no texture.\n",
    .apply = apply,
};

int main(int argc, char **argv)
{
    ftex_process_start(command.name, &argc, &argv);
    request wanted = {.settings.fail_on = FTEX_ERROR};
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
        status = ftex_lint(settings);
    ftex_arguments_free(&settings->arguments);
    return ftex_process_finish(status);
}
