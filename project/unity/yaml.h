/* The YAML that Unity writes, a field at a time. Each field has a line of its own. */
#ifndef FTEX_PROJECT_UNITY_YAML_H
#define FTEX_PROJECT_UNITY_YAML_H

#include "project/lines.h"

/* 32 hexadecimal digits in lower case, or empty for none. */
typedef struct ftex_unity_guid {
    char text[33];
} ftex_unity_guid;

/* Starts zeroed but for `lines`. The key and value last until the next call. */
typedef struct ftex_unity_text {
    ftex_lines lines;
    size_t indent;     /* of the key or value, past any "- " */
    const char *key;   /* "" for an item of a list, or the rest of a long value */
    const char *value; /* "" if its fields follow */
} ftex_unity_text;

bool ftex_unity_next(ftex_unity_text *text);

/* Empty unless `text` starts with one. */
ftex_unity_guid ftex_unity_guid_at(const char *text);

/* {fileID: 2800000, guid: 0123..., type: 3} */
typedef struct ftex_unity_reference {
    int64_t file_id;
    ftex_unity_guid guid;
} ftex_unity_reference;

/* Reads the current value, which Unity may have wrapped onto the next line. */
ftex_unity_reference ftex_unity_read_reference(ftex_unity_text *text);

/* Whether a file is in the binary form that Unity writes unless it is told to write text. */
bool ftex_unity_is_binary(const ftex_input *input);

#endif
