/* Reads the two keys, which are plain strings in a plain table, and passes over every other line.
 */
#include "inspect/project/pipeline.h"

#include <string.h>

#include "support/base/text.h"

enum { LARGEST_FILE = 1 << 20 };

/* A dotted name, with no quotes or blanks left in it. Owned. */
static char *join_name(const char *table, const char *name, size_t length)
{
    ftex_text joined = {0};
    ftex_text_printf(&joined, "%.100s%s", table, table[0] ? "." : "");
    for (size_t i = 0; i < length; i++)
        if (!strchr("\"' \t", name[i]))
            ftex_text_add_bytes(&joined, name + i, 1);
    return joined.data;
}

static bool take_path(const char *value, char **path)
{
    value += strspn(value, " \t");
    const char *end = value[0] == '"' || value[0] == '\'' ? strchr(value + 1, value[0]) : NULL;
    if (!end || end[1] == value[0])
        return false;
    ftex_text text = {0};
    for (const char *at = value + 1; at < end; at++) {
        if (*at == '\\' && value[0] == '"' && *++at != '\\') {
            free(text.data);
            return false;
        }
        ftex_text_add_bytes(&text, *at == '\\' ? "/" : at, 1);
    }
    free(*path);
    *path = ftex_text_take(&text);
    return true;
}

/* False if the line sets one of the two keys in a way that is not read. */
static bool read_line(const char *line, char **table, ftex_mapping *mapping)
{
    line += strspn(line, " \t");
    const char *value = strchr(line, '=');
    if (line[0] == '[') {
        free(*table);
        *table = join_name("", line + 1, strcspn(line + 1, "]"));
    }
    if (line[0] == '[' || line[0] == '#' || !value)
        return true;
    char *key = join_name(*table, line, (size_t)(value++ - line));
    bool is_read = !strcmp(key, "pipeline.source_dir") ? take_path(value, &mapping->source_dir)
                   : !strcmp(key, "pipeline.output_dir")
                       ? take_path(value, &mapping->output_dir)
                       : strcmp(key, "pipeline") != 0 || !strstr(value, "_dir");
    free(key);
    return is_read;
}

static void read_lines(char *text, ftex_mapping *mapping, ftex_refusal *refusal)
{
    char *table = ftex_copy("");
    text += strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    for (uint32_t number = 1; *text && !refusal->kind; number++) {
        char *line = text, *end = line + strcspn(line, "\r\n");
        text = end + (*end == '\r');
        text += *text == '\n';
        *end = '\0';
        if (!read_line(line, &table, mapping))
            (void)FTEX_REFUSE(refusal, FTEX_REFUSED_PAST_LIMIT,
                              "line %u: source_dir and output_dir are read only as plain quoted "
                              "paths, each on a line of its own",
                              (unsigned)number);
    }
    free(table);
}

bool ftex_parse_pipeline(const ftex_input *input, void *result, ftex_refusal *refusal)
{
    if (input->size > LARGEST_FILE)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_PAST_LIMIT, "it is larger than the limit of %s",
                           ftex_byte_size(LARGEST_FILE).text);
    size_t size = (size_t)input->size;
    char *text = ftex_alloc_zeroed(size + 1, 1);
    ftex_mapping *mapping = result;
    if (size && !ftex_input_read(input, 0, text, size, &refusal->error))
        refusal->kind = FTEX_REFUSED_UNREADABLE;
    else if (strlen(text) < size)
        (void)FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "it is not UTF-8 text; save it as UTF-8");
    else
        read_lines(text, mapping, refusal);
    free(text);
    mapping->source_dir = mapping->source_dir ? mapping->source_dir : ftex_copy("assets/raw");
    mapping->output_dir = mapping->output_dir ? mapping->output_dir : ftex_copy("assets/processed");
    return !refusal->kind;
}

void ftex_mapping_free(ftex_mapping *mapping)
{
    free(mapping->source_dir);
    free(mapping->output_dir);
}
