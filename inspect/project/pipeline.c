/* The two keys are plain strings in a plain table, so an INI parser can read them. Lines that it
 * cannot parse belong to other keys, and are passed over. */
#include "inspect/project/pipeline.h"

#include <ini.h>
#include <string.h>

#include "support/base/text.h"

enum { LARGEST_FILE = 1 << 20 };

typedef struct reading {
    const char *rest; /* of the text */
    uint32_t line;
    ftex_mapping *mapping;
    ftex_fault *fault;
} reading;

/* In INI an indented line continues the one before, which in TOML it does not. */
static char *next_line(char *line, int room, void *context)
{
    reading *state = context;
    if (!*state->rest)
        return NULL;
    const char *start = state->rest + strspn(state->rest, " \t");
    size_t length = strcspn(start, "\r\n");
    snprintf(line, (size_t)room, "%.*s\n", (int)FTEX_MIN(length, (size_t)room - 2), start);
    state->rest = start + length + (start[length] == '\r');
    state->rest += *state->rest == '\n';
    state->line++;
    return line;
}

static int take_key(void *context, const char *section, const char *name, const char *value)
{
    reading *state = context;
    char *key = ftex_sprintf("%s%s%s", section, section[0] ? "." : "", name), *end = key;
    for (const char *at = key; *at; at++)
        if (!strchr("\"' \t", *at))
            *end++ = *at;
    *end = '\0';
    char **folder = !strcmp(key, "pipeline.source_dir")   ? &state->mapping->source_dir
                    : !strcmp(key, "pipeline.output_dir") ? &state->mapping->output_dir
                                                          : NULL;
    const char *close = value[0] == '"' || value[0] == '\'' ? strchr(value + 1, value[0]) : NULL;
    bool is_inline = !strcmp(key, "pipeline") && strstr(value, "_dir");
    if (is_inline || (folder && (!close || close[1] == value[0] || strstr(value, "\\u")))) {
        state->fault->kind = FTEX_FAULT_BEYOND_US;
        state->fault->line = state->line;
        ftex_error_set(&state->fault->error,
                       "line %u: source_dir and output_dir are read only as plain quoted paths, "
                       "each on a line of its own under [pipeline]",
                       (unsigned)state->line);
    } else if (folder) {
        free(*folder);
        *folder = ftex_copy_part(value + 1, (size_t)(close - value - 1));
        for (char *at = *folder; (at = strchr(at, '\\'));)
            *at = '/';
    }
    free(key);
    return true;
}

bool ftex_parse_pipeline(const ftex_input *input, void *result, ftex_fault *fault)
{
    if (input->size > LARGEST_FILE)
        return FTEX_REFUSE(fault, FTEX_FAULT_BEYOND_US, "it is larger than the limit of %s",
                           ftex_byte_size(LARGEST_FILE).text);
    size_t size = (size_t)input->size;
    char *text = ftex_alloc_zeroed(size + 1, 1);
    ftex_mapping *mapping = result;
    reading state = {text, 0, mapping, fault};
    if (size && !ftex_input_read(input, 0, text, size, &fault->error))
        fault->kind = FTEX_FAULT_UNREADABLE;
    else if (strlen(text) < size)
        (void)FTEX_REFUSE(fault, FTEX_FAULT_INVALID, "it is not UTF-8 text; save it as UTF-8");
    else
        ini_parse_stream(next_line, &state, take_key, &state);
    free(text);
    mapping->source_dir = mapping->source_dir ? mapping->source_dir : ftex_copy("assets/raw");
    mapping->output_dir = mapping->output_dir ? mapping->output_dir : ftex_copy("assets/processed");
    return !fault->kind;
}

void ftex_mapping_free(ftex_mapping *mapping)
{
    free(mapping->source_dir);
    free(mapping->output_dir);
}
