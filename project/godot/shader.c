#include "project/godot/shader.h"

#include <ctype.h>
#include <string.h>

/* A word, or any one other character. It is empty at the end. */
typedef struct token {
    const char *text;
    size_t length;
} token;

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

static token next_token(token last)
{
    const char *at = last.text + last.length;
    for (;;) {
        at += strspn(at, " \t\r\n");
        if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            break;
        }
    }
    token next = {at, *at != '\0'};
    while (is_in_word(at[0]) && is_in_word(at[next.length]))
        next.length++;
    return next;
}

static bool is(token word, const char *text)
{
    return strncmp(word.text, text, word.length) == 0 && text[word.length] == '\0';
}

/* uniform PRECISION TYPE NAME[COUNT] : HINT, HINT; */
void ftex_godot_scan_shader(const char *code, ftex_godot_shader *shader)
{
    enum { OUTSIDE, DECLARATION, HINTS } place = OUTSIDE;
    token name = {"", 0};
    for (token word = next_token((token){code, 0}); word.length; word = next_token(word)) {
        if (is(word, "uniform")) {
            name = word;
            place = DECLARATION;
        } else if (is(word, ";")) {
            place = OUTSIDE;
        } else if (place == DECLARATION) {
            place = is(word, ":") || is(word, "[") ? HINTS : DECLARATION;
            name = place == DECLARATION ? word : name;
        } else if (place == HINTS &&
                   (is(word, "hint_normal") || is(word, "hint_roughness_normal"))) {
            char *uniform = ftex_copy_part(name.text, name.length);
            ftex_strings_adopt(&shader->normal_uniforms, uniform);
            ftex_table_put(&shader->by_name, uniform, uniform);
            place = OUTSIDE;
        }
    }
}

bool ftex_godot_parse_shader(const ftex_input *input, void *result, ftex_refusal *refusal)
{
    ftex_lines lines = ftex_lines_open(input, FTEX_LARGEST_SETTINGS, refusal);
    ftex_text code = {0};
    while (ftex_next_line(&lines)) {
        ftex_text_add_bytes(&code, lines.text, lines.length);
        ftex_text_add(&code, lines.is_cut ? "" : "\n");
    }
    if (code.data)
        ftex_godot_scan_shader(code.data, result);
    free(code.data);
    return ftex_lines_close(&lines);
}

void ftex_godot_shader_free(void *shader)
{
    ftex_godot_shader *scanned = shader;
    ftex_strings_free(&scanned->normal_uniforms);
    ftex_table_free(&scanned->by_name);
}
