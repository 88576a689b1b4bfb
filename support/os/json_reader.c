#include "support/os/json_reader.h"

#include <string.h>

#include "support/base/text.h"

#define BLANKS " \t\r\n"

/* What one pass over the text shows, before any memory is spent on it. */
typedef struct text_scan {
    size_t values, depth, deepest;
    const char *mistake; /* the first that people commonly make, or NULL */
    const char *mistake_at;
} text_scan;

static void note_mistake(text_scan *found, const char *at, const char *mistake)
{
    if (found->mistake)
        return;
    found->mistake = mistake;
    found->mistake_at = at;
}

/* Returns the closing quote, or the end of the text. */
static const char *skip_string(const char *at, text_scan *found)
{
    for (at++; *(at += strcspn(at, "\"\\")) == '\\' && at[1]; at += 2)
        if (!strchr("\"\\/bfnrtu", at[1]))
            note_mistake(found, at, "a lone backslash; write paths with /");
    return at;
}

static const char *mistake_at(const char *at)
{
    if (*at == '/' || *at == '#')
        return "a comment, which JSON does not allow";
    if (*at == '<' || *at == '=' || *at == '`')
        return "a merge conflict marker or other markup";
    if (*at == 'N' || *at == 'I' || *at == 'T' || *at == 'F')
        return "a bare word such as NaN or True; JSON has only true, false and null";
    if (*at == '\'' || *at & 0x80)
        return "a quote or other character that JSON does not have; use plain \" and spaces";
    if (*at != ',')
        return NULL;
    char next = at[1 + strspn(at + 1, BLANKS)];
    return next == '}' || next == ']' ? "a comma with nothing after it" : NULL;
}

static text_scan scan_text(const char *text)
{
    text_scan found = {0};
    for (const char *at = text; *at; at += *at != '\0') {
        if (*at == '"') {
            at = skip_string(at, &found);
        } else if (*at == '{' || *at == '[') {
            found.values++;
            found.depth++;
            found.deepest = FTEX_MAX(found.deepest, found.depth);
        } else if (*at == '}' || *at == ']') {
            found.depth -= found.depth > 0;
        } else if (*at != ' ') {
            found.values += *at == ',';
            const char *mistake = mistake_at(at);
            if (mistake)
                note_mistake(&found, at, mistake);
        }
    }
    return found;
}

static void explain(const char *text, const char *stop, const text_scan *found,
                    ftex_refusal *refusal)
{
    const char *cause = "a comma, colon, quote or bracket is missing or out of place";
    /* cJSON stops at the start of a string that holds a mistake. */
    if (found->mistake &&
        (found->mistake_at <= stop || !memchr(stop, '\n', (size_t)(found->mistake_at - stop)))) {
        cause = found->mistake;
        stop = found->mistake_at;
    } else if (found->depth && !stop[strspn(stop, BLANKS)]) {
        cause = "the file ends too early";
    }
    refusal->line = 1;
    for (const char *at = text; at < stop; at++)
        refusal->line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    refusal->kind = FTEX_REFUSED_INVALID;
    ftex_error_set(&refusal->error, "line %u is not valid JSON: %s", (unsigned)refusal->line,
                   cause);
}

static bool is_plain_text(const char *text, size_t size, ftex_refusal *refusal)
{
    ftex_input bytes = ftex_input_borrow(text, size);
    if (ftex_is_lfs_pointer(&bytes))
        return FTEX_REFUSE(refusal, FTEX_REFUSED_LFS_POINTER, "it is a Git LFS pointer");
    if (size >= 2 && ((uint8_t)text[0] >= 0xFE || !text[0] != !text[1]))
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                           "it is UTF-16 or UTF-32; save it as UTF-8");
    if (!text[strspn(text, BLANKS)])
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "it is empty");
    return true;
}

static bool is_within_limits(const text_scan *found, ftex_refusal *refusal)
{
    if (found->deepest > FTEX_JSON_MAX_DEPTH)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_PAST_LIMIT, "it nests deeper than the limit of %d",
                           FTEX_JSON_MAX_DEPTH);
    if (found->values > FTEX_JSON_MAX_VALUES)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_PAST_LIMIT,
                           "it has more values than the limit of %s",
                           ftex_grouped(FTEX_JSON_MAX_VALUES).text);
    return true;
}

/* The text ends in a NUL, after `size` bytes. */
static cJSON *parse_text(const char *text, size_t size, bool whole, ftex_refusal *refusal)
{
    if (!is_plain_text(text, size, refusal))
        return NULL;
    text += strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    text_scan found = scan_text(text);
    if (!is_within_limits(&found, refusal))
        return NULL;
    const char *stop = text;
    cJSON *json = cJSON_ParseWithOpts(text, &stop, whole);
    if (!json)
        explain(text, stop, &found, refusal);
    return json;
}

static cJSON *read_range(const ftex_input *input, uint64_t offset, uint64_t size, bool whole,
                         ftex_refusal *refusal)
{
    if (size > FTEX_JSON_MAX_BYTES) {
        refusal->kind = FTEX_REFUSED_PAST_LIMIT;
        ftex_error_set(&refusal->error, "it is larger than the limit of %s",
                       ftex_byte_size(FTEX_JSON_MAX_BYTES).text);
        return NULL;
    }
    char *text = ftex_alloc((size_t)size + 1);
    text[size] = '\0';
    cJSON *json = NULL;
    if (!size || ftex_input_read(input, offset, text, (size_t)size, &refusal->error))
        json = parse_text(text, (size_t)size, whole, refusal);
    else
        refusal->kind = FTEX_REFUSED_UNREADABLE;
    free(text);
    return json;
}

cJSON *ftex_json_read(const ftex_input *input, uint64_t offset, uint64_t size,
                      ftex_refusal *refusal)
{
    return read_range(input, offset, size, true, refusal);
}

cJSON *ftex_json_read_first(const ftex_input *input, ftex_refusal *refusal)
{
    return read_range(input, 0, input->size, false, refusal);
}

bool ftex_parse_file(const char *path, ftex_parser *parse, void *result, ftex_refusal *refusal)
{
    ftex_input input;
    if (!ftex_input_open_unread(&input, path, &refusal->error)) {
        refusal->kind = FTEX_REFUSED_UNREADABLE;
        return false;
    }
    bool parsed = parse(&input, result, refusal);
    ftex_input_close(&input);
    return parsed;
}

static bool has_known_schema(const cJSON *json, int schema, ftex_refusal *refusal)
{
    uint32_t stated;
    if (!cJSON_IsObject(json))
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "it must hold an object");
    if (ftex_json_get(json, "schema") &&
        !ftex_json_get_count(json, "schema", (uint32_t)schema, &stated))
        return FTEX_REFUSE(refusal, FTEX_REFUSED_PAST_LIMIT,
                           "\"schema\" must be %d; a later one needs a later release", schema);
    return true;
}

cJSON *ftex_json_read_stored(const ftex_input *input, int schema, ftex_refusal *refusal)
{
    cJSON *json = ftex_json_read(input, 0, input->size, refusal);
    if (!json || has_known_schema(json, schema, refusal))
        return json;
    cJSON_Delete(json);
    return NULL;
}

bool ftex_json_get_count(const cJSON *object, const char *key, uint32_t most, uint32_t *count)
{
    double number = cJSON_GetNumberValue(ftex_json_get(object, key));
    if (!(number >= 0 && number <= most) || number != (uint32_t)number)
        return false;
    *count = (uint32_t)number;
    return true;
}
