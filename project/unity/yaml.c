#include "project/unity/yaml.h"

#include <ctype.h>
#include <string.h>

bool ftex_unity_next(ftex_unity_text *text)
{
    while (ftex_next_line(&text->lines)) {
        char *const line = text->lines.text, *start = line;
        while (start[0] == ' ' || (start[0] == '-' && start[1] == ' '))
            start++;
        if (text->lines.is_rest || !*start || *start == '#')
            continue;
        char *end = start;
        while ((unsigned char)*end > ' ' && *end != ':')
            end++;
        text->indent = (size_t)(start - line);
        text->key = "";
        text->value = start;
        if (end[0] == ':' && (end[1] == ' ' || !end[1])) {
            text->key = start;
            *end++ = '\0';
            while (*end == ' ')
                end++;
            text->value = end;
        }
        return true;
    }
    return false;
}

ftex_unity_guid ftex_unity_guid_at(const char *text)
{
    ftex_unity_guid guid = {0};
    text += *text == '"' || *text == '\'';
    for (size_t i = 0; i + 1 < sizeof guid.text; i++) {
        if (!isxdigit((unsigned char)text[i]))
            return (ftex_unity_guid){0};
        guid.text[i] = (char)tolower((unsigned char)text[i]);
    }
    return guid;
}

ftex_unity_reference ftex_unity_read_reference(ftex_unity_text *text)
{
    enum { MOST_LINES = 3 }; /* one for each member */
    ftex_unity_reference reference = {0};
    const char *part = text->value;
    for (unsigned count = 1; text->value[0] == '{' || count > 1; count++) {
        const char *id = strstr(part, "fileID: "), *guid = strstr(part, "guid: ");
        if (id)
            reference.file_id = strtoll(id + 8, NULL, 10);
        if (guid)
            reference.guid = ftex_unity_guid_at(guid + 6);
        if (strchr(part, '}'))
            return reference;
        text->key = text->value = "";
        if (count == MOST_LINES || !ftex_next_line(&text->lines))
            break;
        part = text->lines.text;
    }
    ftex_refuse_line(&text->lines, "a reference is not of the form {fileID: ...}");
    return (ftex_unity_reference){0};
}

/* Its third field is the version of the form, which is big-endian and small. */
bool ftex_unity_is_binary(const ftex_input *input)
{
    uint8_t version[4];
    ftex_error ignored;
    return input->size >= 20 && ftex_input_read(input, 8, version, sizeof version, &ignored) &&
           !version[0] && !version[1] && !version[2] && version[3];
}
