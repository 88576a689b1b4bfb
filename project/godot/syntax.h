/* The syntax that Godot's text files share: `[section name="value"]` and `key = value`. A value may
 * go on for many lines, and only its strings are followed to their end. */
#ifndef FTEX_PROJECT_GODOT_SYNTAX_H
#define FTEX_PROJECT_GODOT_SYNTAX_H

#include "project/lines.h"
#include "support/base/text.h"

typedef enum ftex_godot_statement {
    FTEX_GODOT_END,      /* of the file, or it is refused */
    FTEX_GODOT_SECTION,  /* the key is its name, and the value its attributes */
    FTEX_GODOT_PROPERTY, /* the value is its first line */
    FTEX_GODOT_ENTRY,    /* `"key": value` in a dictionary, where each has a line of its own */
    FTEX_GODOT_CLOSING,  /* a line that ends a dictionary */
} ftex_godot_statement;

/* Starts zeroed but for `lines`. The key and value last until the next call. */
typedef struct ftex_godot_text {
    ftex_lines lines;
    const char *key, *value;
    uint32_t string_line; /* where the string that is still open began, or 0 */
    bool is_escaped;      /* a backslash has come, and its character has not */
} ftex_godot_text;

ftex_godot_statement ftex_godot_next(ftex_godot_text *text);

/* The current value as a string, through all of its lines. Owned; empty if it is no string. */
char *ftex_godot_string_value(ftex_godot_text *text);

/* The string or bare word that `value` starts with, with no escapes left. Owned. */
char *ftex_godot_word(const char *value);

/* The same for an attribute of the current section; NULL if it has none. */
char *ftex_godot_attribute(const ftex_godot_text *text, const char *name);

#endif
