#include "project/godot/syntax.h"

#include <string.h>

static char *skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    return (char *)at;
}

/* From inside a string: its closing quote, or the end of the line. */
static char *string_end(const char *at)
{
    while (*at && *at != '"')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return (char *)at;
}

/* Notes whether the current line, from here on, leaves a string open. This is all that is done to
 * most of a large scene. */
static void follow_strings(ftex_godot_text *text, const char *at)
{
    const char *const end = text->lines.text + text->lines.length;
    at += text->is_escaped && at < end;
    text->is_escaped = false;
    for (;;) {
        const char *quote = memchr(at, '"', (size_t)(end - at));
        const char *const stop = quote ? quote : end;
        const char *backslashes = stop;
        while (backslashes > at && backslashes[-1] == '\\')
            backslashes--;
        const bool is_escaped = text->string_line && (stop - backslashes) % 2;
        if (!quote) {
            text->is_escaped = is_escaped && text->lines.is_cut;
            return;
        }
        if (!is_escaped)
            text->string_line = text->string_line ? 0 : text->lines.number;
        at = quote + 1;
    }
}

/* An array may start a line too, but with a number, a string or a type's name. */
static bool split_section(ftex_godot_text *text, char *name)
{
    char *end = name;
    while ((*end >= 'a' && *end <= 'z') || *end == '_')
        end++;
    if (end == name || (*end && *end != ' ' && *end != ']'))
        return false;
    /* Godot 3 gives each of a node's groups a line of its own. */
    const bool goes_on = text->string_line || text->lines.is_cut;
    if (!goes_on && !strpbrk(end, "[]"))
        return ftex_refuse_line(&text->lines, "the section's heading has no closing bracket");
    text->key = name;
    text->value = *end == ' ' ? end + 1 : "";
    *end = '\0';
    return true;
}

static bool split_entry(ftex_godot_text *text, char *key)
{
    char *end = string_end(key + 1);
    if (!end[0] || end[1] != ':')
        return false;
    end[1] = '\0';
    char *plain = ftex_godot_word(key);
    memcpy(key, plain, FTEX_MIN(strlen(plain), (size_t)(end - key)) + 1);
    free(plain);
    text->key = key;
    text->value = skip_blanks(end + 2);
    return true;
}

static bool split_property(ftex_godot_text *text, char *key)
{
    char *end = key;
    while ((unsigned char)*end > ' ' && *end != '=' && *end != '"')
        end++;
    const char *sign = skip_blanks(end);
    if (*sign != '=' || end == key)
        return false;
    text->key = key;
    text->value = skip_blanks(sign + 1);
    *end = '\0';
    return true;
}

ftex_godot_statement ftex_godot_next(ftex_godot_text *text)
{
    while (ftex_next_line(&text->lines)) {
        const bool goes_on = text->string_line || text->lines.is_rest;
        char *start = goes_on ? text->lines.text : skip_blanks(text->lines.text);
        if (!goes_on && (!*start || *start == ';' || *start == '#'))
            continue;
        follow_strings(text, start);
        if (goes_on)
            continue;
        if (*start == '}')
            return FTEX_GODOT_CLOSING;
        if (*start == '[' && split_section(text, start + 1))
            return FTEX_GODOT_SECTION;
        if (*start == '"' && split_entry(text, start))
            return FTEX_GODOT_ENTRY;
        if (split_property(text, start))
            return FTEX_GODOT_PROPERTY;
    }
    if (text->string_line) {
        text->lines.number = text->string_line;
        ftex_refuse_line(&text->lines, "a string has no closing quote");
    }
    return FTEX_GODOT_END;
}

char *ftex_godot_string_value(ftex_godot_text *text)
{
    ftex_text quoted = {0};
    ftex_text_add(&quoted, text->value[0] == '"' ? text->value : "");
    while (quoted.length && text->string_line && ftex_next_line(&text->lines)) {
        follow_strings(text, text->lines.text);
        if (quoted.length > FTEX_LARGEST_SETTINGS)
            ftex_refuse_line(&text->lines, "a string is longer than the limit of %s",
                             ftex_byte_size(FTEX_LARGEST_SETTINGS).text);
        ftex_text_add(&quoted, text->lines.is_rest ? "" : "\n");
        ftex_text_add_bytes(&quoted, text->lines.text, text->lines.length);
    }
    char *string = ftex_godot_word(quoted.data ? quoted.data : "");
    free(quoted.data);
    return string;
}

char *ftex_godot_word(const char *value)
{
    value = skip_blanks(value);
    if (*value != '"')
        return ftex_copy_part(value, strcspn(value, " \t,)];"));
    char *word = ftex_copy_part(value + 1, (size_t)(string_end(value + 1) - value - 1));
    char *to = word;
    for (const char *from = word; *from; from++) {
        const bool is_escape = from[0] == '\\' && from[1];
        from += is_escape;
        *to++ = is_escape && *from == 'n' ? '\n' : is_escape && *from == 't' ? '\t' : *from;
    }
    *to = '\0';
    return word;
}

char *ftex_godot_attribute(const ftex_godot_text *text, const char *name)
{
    const size_t length = strlen(name);
    for (const char *at = text->value; *at; at++) {
        if (*at == '"') {
            at = string_end(at + 1);
            if (!*at)
                break;
        } else if (*at == *name && (at == text->value || at[-1] == ' ') &&
                   strncmp(at, name, length) == 0 && *skip_blanks(at + length) == '=') {
            return ftex_godot_word(skip_blanks(at + length) + 1);
        }
    }
    return NULL;
}
