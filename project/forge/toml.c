#include "project/forge/toml.h"

#include <ctype.h>
#include <string.h>
#include <utf8proc.h>

#include "support/base/text.h"

enum { DEEPEST = 64, LONGEST_KEY = 4096 };

#define BARE_KEY "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"

typedef struct walk {
    const char *at;
    ftex_text key; /* of the value that is being read */
    ftex_toml_visitor *visit;
    void *context;
    const char *mistake;
} walk;

static bool fail(walk *in, const char *mistake)
{
    in->mistake = in->mistake ? in->mistake : mistake;
    return false;
}

static bool take(walk *in, const char *text)
{
    const bool is_there = strncmp(in->at, text, strlen(text)) == 0;
    in->at += is_there ? strlen(text) : 0;
    return is_there;
}

static void skip_blanks(walk *in)
{
    in->at += strspn(in->at, " \t");
}

static void skip_comment(walk *in)
{
    skip_blanks(in);
    in->at += *in->at == '#' ? strcspn(in->at, "\r\n") : 0;
}

static void skip_empty_lines(walk *in)
{
    do
        skip_comment(in);
    while (take(in, "\n") || take(in, "\r\n"));
}

static bool read_code_point(walk *in, size_t digits, ftex_text *text)
{
    char number[9] = {0};
    if (strspn(in->at, "0123456789abcdefABCDEF") < digits)
        return fail(in, "an escape that TOML does not have");
    const unsigned long code = strtoul(memcpy(number, in->at, digits), NULL, 16);
    in->at += digits;
    if (!code || code > 0x10FFFF || !utf8proc_codepoint_valid((utf8proc_int32_t)code))
        return fail(in, "an escape that is no character");
    utf8proc_uint8_t bytes[4];
    ftex_text_add_bytes(text, bytes, (size_t)utf8proc_encode_char((utf8proc_int32_t)code, bytes));
    return true;
}

/* After its backslash. */
static bool read_escape(walk *in, bool is_multiline, ftex_text *text)
{
    static const char written[] = "btnfr\"\\", meant[] = "\b\t\n\f\r\"\\";
    const char after_blanks = in->at[strspn(in->at, " \t")];
    if (is_multiline && (after_blanks == '\n' || after_blanks == '\r')) {
        in->at += strspn(in->at, " \t\r\n");
        return true;
    }
    if (take(in, "u"))
        return read_code_point(in, 4, text);
    if (take(in, "U"))
        return read_code_point(in, 8, text);
    const char *known = *in->at ? strchr(written, *in->at) : NULL;
    if (!known)
        return fail(in, "a lone backslash; write paths with /");
    in->at++;
    ftex_text_add_bytes(text, &meant[known - written], 1);
    return true;
}

static bool read_string(walk *in, ftex_text *text)
{
    const bool is_literal = *in->at == '\'';
    const char *const quotes = is_literal ? "'''" : "\"\"\"";
    const bool is_multiline = take(in, quotes);
    const char *const end = is_multiline ? quotes : quotes + 2;
    if (!is_multiline)
        in->at++;
    else if (!take(in, "\n"))
        take(in, "\r\n");
    for (;;) {
        /* Quotes just before the closing three belong to the string. */
        const bool has_spare_quote =
            is_multiline && strncmp(in->at, quotes, 3) == 0 && in->at[3] == quotes[0];
        if (!has_spare_quote && take(in, end))
            return true;
        if (!*in->at || (*in->at == '\n' && !is_multiline))
            return fail(in, "a string has no closing quote");
        if (is_literal || !take(in, "\\"))
            ftex_text_add_bytes(text, in->at++, 1);
        else if (!read_escape(in, is_multiline, text))
            return false;
    }
}

/* Appends its parts to the key. */
static bool read_key(walk *in)
{
    do {
        skip_blanks(in);
        ftex_text_add(&in->key, in->key.length ? "." : "");
        const size_t start = in->key.length, length = strspn(in->at, BARE_KEY);
        ftex_text_add_bytes(&in->key, in->at, length);
        in->at += length;
        if (!length && *in->at != '"' && *in->at != '\'')
            return fail(in, "a key is missing");
        if (!length && !read_string(in, &in->key))
            return false;
        for (char *dot = in->key.data + start; (dot = strchr(dot, '.'));)
            *dot = ' ';
        skip_blanks(in);
    } while (take(in, "."));
    return in->key.length <= LONGEST_KEY || fail(in, "a key is too long");
}

static void cut_key(walk *in, size_t length)
{
    in->key.data[in->key.length = length] = '\0';
}

/* A number, a date or a boolean. */
static bool read_bare_value(walk *in, ftex_text *text)
{
    size_t length = strspn(in->at, BARE_KEY "+.:");
    if (length == sizeof "1979-05-27" - 1 && in->at[length] == ' ' &&
        isdigit((uint8_t)in->at[length + 1]))
        length += 1 + strspn(in->at + length + 1, BARE_KEY "+.:");
    ftex_text_add_bytes(text, in->at, length);
    in->at += length;
    const char *word = text->data + strspn(text->data, "+-");
    return isdigit((uint8_t)word[0]) || ftex_find_choice("true|false|inf|nan", word) >= 0 ||
           fail(in, length ? "text needs quotes" : "a value is missing");
}

static bool read_value(walk *in, unsigned depth);

static bool read_pair(walk *in, unsigned depth)
{
    const size_t outer = in->key.length;
    if (!read_key(in) || !(take(in, "=") || fail(in, "= is missing after a key")))
        return false;
    skip_blanks(in);
    const bool read = read_value(in, depth);
    cut_key(in, outer);
    return read;
}

/* An array's values or an inline table's pairs, after the opening bracket. */
static bool read_list(walk *in, bool (*read_item)(walk *, unsigned), const char *end,
                      unsigned depth)
{
    if (depth == DEEPEST)
        return fail(in, "it nests too deeply");
    do {
        skip_empty_lines(in);
        if (take(in, end))
            return true;
        if (!read_item(in, depth + 1))
            return false;
        skip_empty_lines(in);
    } while (take(in, ","));
    return take(in, end) || fail(in, "a comma or a closing bracket is missing");
}

static bool read_value(walk *in, unsigned depth)
{
    if (take(in, "{"))
        return read_list(in, read_pair, "}", depth);
    if (take(in, "[")) {
        const size_t outer = in->key.length;
        ftex_text_add(&in->key, "[]");
        const bool read = read_list(in, read_value, "]", depth);
        cut_key(in, outer);
        return read;
    }
    ftex_text text = {0};
    ftex_text_add(&text, "");
    const bool is_string = *in->at == '"' || *in->at == '\'';
    if (is_string ? read_string(in, &text) : read_bare_value(in, &text))
        in->mistake = in->visit(in->context, in->key.data, text.data, is_string);
    free(text.data);
    return !in->mistake;
}

static bool read_heading(walk *in)
{
    const bool is_array = take(in, "[");
    cut_key(in, 0);
    const bool read = read_key(in) && (take(in, is_array ? "]]" : "]") ||
                                       fail(in, "a table's name has no closing bracket"));
    ftex_text_add(&in->key, is_array ? "[]" : "");
    return read;
}

bool ftex_toml_walk(const char *text, ftex_toml_visitor *visit, void *context,
                    ftex_refusal *refusal)
{
    walk in = {.at = text, .visit = visit, .context = context};
    ftex_text_add(&in.key, "");
    take(&in, "\xEF\xBB\xBF");
    for (skip_empty_lines(&in); *in.at; skip_empty_lines(&in)) {
        if (!(take(&in, "[") ? read_heading(&in) : read_pair(&in, 0)))
            break;
        skip_comment(&in);
        if (*in.at && !take(&in, "\n") && !take(&in, "\r\n")) {
            fail(&in, "there is more on the line than one key and its value");
            break;
        }
    }
    free(in.key.data);
    if (!in.mistake)
        return true;
    refusal->line = 1;
    for (const char *at = text; at < in.at; at++)
        refusal->line += *at == '\n';
    return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "line %u cannot be read as TOML: %s",
                       (unsigned)refusal->line, in.mistake);
}
