#include "support/cli/options.h"

#include <getopt.h>
#include <math.h>
#include <string.h>

#include "support/base/cpu.h"
#include "support/base/memory.h"
#include "support/cli/completion.h"
#include "support/cli/help.h"
#include "support/cli/process.h"
#include "support/cli/standard_input.h"
#include "support/os/os.h"
#include "support/os/parallel.h"

enum { FILES_FROM, EXCLUDE, JOBS, COLOR, QUIET, HELP, GENERATE, VERSION, SHARED_COUNT };
enum { COLOR_AUTO, COLOR_ALWAYS };
enum { FIRST_CODE = 256, MAX_LIST_LENGTH = 4 };

static const ftex_option shared_options[SHARED_COUNT] = {
    [FILES_FROM] = {"files-from", "FILE", "read a list of more paths; - is standard input"},
    [EXCLUDE] = {"exclude", "GLOB", "leave out matching files and folders; repeatable"},
    [JOBS] = {"jobs", "N", "threads to use (default: one per processor)"},
    [COLOR] = {"color", "auto|always|never", "colour the output (auto honours NO_COLOR)"},
    [QUIET] = {"quiet", NULL, "print only what is wrong"},
    [HELP] = {"help", NULL, "show this help"},
    [GENERATE] = {"generate", "man|bash|zsh|fish",
                  "print the manual page, or completions for a shell"},
    [VERSION] = {"version", NULL, "show the version"},
};

/* The command with the shared options after its own, in `all`, which the caller frees. */
static ftex_command with_shared_options(const ftex_command *command, ftex_option **all)
{
    ftex_command whole = *command;
    whole.option_count += SHARED_COUNT;
    whole.options = *all = ftex_alloc_zeroed(whole.option_count, sizeof **all);
    memcpy(*all, command->options, command->option_count * sizeof **all);
    memcpy(*all + command->option_count, shared_options, sizeof shared_options);
    return whole;
}

/* Lines end in LF, CRLF or NUL, so `git diff --name-only -z` works too. */
static void read_path_list(const char *list, ftex_strings *paths)
{
    ftex_error error;
    FILE *stream = ftex_is_standard_input(list) ? stdin : ftex_os_open_stream(list, "rb", &error);
    if (!stream)
        ftex_usage_error("--files-from %s: %s", list, error.message);
    ftex_text text = {0};
    char chunk[4096];
    for (size_t got; (got = fread(chunk, 1, sizeof chunk, stream)) > 0;)
        ftex_text_add_bytes(&text, chunk, got);
    if (ferror(stream))
        ftex_usage_error("--files-from %s: cannot be read", list);
    if (stream != stdin)
        fclose(stream);
    if (!text.data)
        return;
    if (strncmp(text.data, "\xFF\xFE", 2) == 0 || strncmp(text.data, "\xFE\xFF", 2) == 0)
        ftex_usage_error("--files-from %s: the list is UTF-16; save it as UTF-8", list);

    const char *separators = memchr(text.data, '\0', text.length) ? "" : "\r\n";
    for (size_t at = strncmp(text.data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; at < text.length; at++) {
        size_t length = strcspn(text.data + at, separators);
        if (length) {
            char *path = ftex_copy_part(text.data + at, length);
            ftex_os_use_slashes(path);
            ftex_strings_adopt(paths, path);
        }
        at += length;
    }
    free(text.data);
}

static bool color_by_default(void)
{
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(no_color && no_color[0]) && !(terminal && strcmp(terminal, "dumb") == 0) &&
           ftex_os_terminal_width(stdout) > 0;
}

static void apply_shared(const ftex_command *command, size_t index, ftex_arguments *arguments,
                         uint32_t *jobs)
{
    const ftex_option *option = &shared_options[index];
    switch (index) {
    case FILES_FROM:
        read_path_list(optarg, &arguments->paths);
        arguments->has_list = true;
        break;
    case EXCLUDE:
        ftex_strings_adopt(&arguments->excludes, ftex_copy(optarg));
        break;
    case JOBS:
        ftex_parse_integers(option, optarg, 1, FTEX_MAX_JOBS, jobs, 1);
        break;
    case COLOR: {
        int choice = ftex_parse_choice(option, optarg);
        arguments->color = choice == COLOR_AUTO ? color_by_default() : choice == COLOR_ALWAYS;
        break;
    }
    case QUIET:
        arguments->quiet = true;
        break;
    case HELP:
        ftex_print_help(command);
        _Exit(ftex_process_finish(FTEX_EXIT_PASSED));
    case GENERATE: {
        static void (*const printers[])(const ftex_command *) = {
            ftex_print_manual_page, ftex_print_bash_completion, ftex_print_zsh_completion,
            ftex_print_fish_completion};
        printers[ftex_parse_choice(option, optarg)](command);
        _Exit(ftex_process_finish(FTEX_EXIT_PASSED));
    }
    default:
        printf("%s %s\n", command->name, FTEX_VERSION);
        _Exit(ftex_process_finish(FTEX_EXIT_PASSED));
    }
}

ftex_arguments ftex_parse_arguments(const ftex_command *command, int argc, char **argv,
                                    void *settings)
{
    size_t own = command->option_count;
    ftex_option *options;
    const ftex_command whole = with_shared_options(command, &options);
    struct option *table = ftex_alloc_zeroed(own + SHARED_COUNT + 1, sizeof *table);
    for (size_t i = 0; i < own + SHARED_COUNT; i++) {
        const ftex_option *option = &options[i];
        table[i] = (struct option){option->name, option->value ? required_argument : no_argument,
                                   NULL, FIRST_CODE + (int)i};
    }

    ftex_arguments arguments = {.color = color_by_default()};
    uint32_t jobs = 0;
    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, ":hj:q", table, NULL)) != -1;) {
        if (code == ':')
            ftex_usage_error("%s needs a value", argv[optind - 1]);
        if (code == '?' && optopt > 0 && optopt < FIRST_CODE)
            ftex_usage_error("unknown option -%c", optopt);
        if (code == '?')
            ftex_usage_error("unknown option %s", argv[optind - 1]);
        size_t index = code == 'h'   ? own + HELP
                       : code == 'j' ? own + JOBS
                       : code == 'q' ? own + QUIET
                                     : (size_t)(code - FIRST_CODE);
        if (index < own)
            command->apply(settings, index, optarg);
        else
            apply_shared(&whole, index - own, &arguments, &jobs);
    }
    free(table);
    free(options);
    for (int i = optind; i < argc; i++)
        ftex_strings_adopt(&arguments.paths, ftex_copy(argv[i]));
    size_t readers = feof(stdin) != 0; /* --files-from has read it */
    for (size_t i = 0; i < arguments.paths.count; i++)
        readers += ftex_is_standard_input(arguments.paths.items[i]);
    if (readers > 1)
        ftex_usage_error("standard input can be read only once; write a file named - as ./-");

    ftex_set_jobs(jobs ? jobs : ftex_os_processor_count());
    const char *isa = getenv("FTEX_ISA");
    ftex_error error;
    if (isa && isa[0] && !ftex_use_isa(isa, &error))
        ftex_usage_error("FTEX_ISA: %s", error.message);
    return arguments;
}

void ftex_arguments_free(ftex_arguments *arguments)
{
    ftex_strings_free(&arguments->paths);
    ftex_strings_free(&arguments->excludes);
}

int ftex_parse_choice(const ftex_option *option, const char *value)
{
    int position = ftex_find_choice(option->value, value);
    if (position < 0)
        ftex_usage_error("--%s takes %s, not '%s'", option->name, option->value, value);
    return position;
}

void ftex_parse_numbers(const ftex_option *option, const char *value, double least, double most,
                        double *numbers, size_t count)
{
    const char *at = value;
    for (size_t i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(at, &end);
        bool in_range = numbers[i] >= least && numbers[i] <= most;
        if (end == at || *end != (i + 1 < count ? ',' : '\0') || !in_range)
            ftex_usage_error("--%s takes %s from %.10g to %.10g, not '%s'", option->name,
                             option->value, least, most, value);
        at = end + 1;
    }
}

void ftex_parse_integers(const ftex_option *option, const char *value, uint32_t least,
                         uint32_t most, uint32_t *integers, size_t count)
{
    double numbers[MAX_LIST_LENGTH];
    count = FTEX_MIN(count, MAX_LIST_LENGTH);
    ftex_parse_numbers(option, value, least, most, numbers, count);
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] != floor(numbers[i]))
            ftex_usage_error("--%s takes whole numbers, not '%s'", option->name, value);
        integers[i] = (uint32_t)numbers[i];
    }
}

uint64_t ftex_parse_size(const ftex_option *option, const char *value)
{
    char *end;
    double size = strtod(value, &end);
    end += *end == ' ';
    char *unit = ftex_fold_case(end, strlen(end));
    int position = ftex_find_choice("|b|bytes|k|kb|kib|m|mb|mib|g|gb|gib|t|tb|tib", unit);
    free(unit);
    size = ldexp(size, position / 3 * 10);
    if (position < 0 || !(size >= 1 && size < 0x1p60))
        ftex_usage_error("--%s takes a size such as 512MiB or 1.5G, not '%s'", option->name, value);
    return (uint64_t)size;
}
