#include "project/settings.h"

#include <string.h>

/* Up to a blank, a comment, or the next entry of a dictionary. */
static size_t word_length(const char *value)
{
    return strcspn(value, " \t;#,}");
}

int64_t ftex_read_setting(ftex_lines *lines, const char *key, const char *value)
{
    const size_t length = word_length(value);
    if (length == 4 && memcmp(value, "true", 4) == 0)
        return 1;
    if (length == 5 && memcmp(value, "false", 5) == 0)
        return 0;
    char *end;
    const int64_t number = strtoll(value, &end, 10);
    if (length && end == value + length)
        return number;
    ftex_refuse_line(lines, "%.60s is not true, false or a whole number", key);
    return 0;
}

ftex_switch ftex_read_switch(ftex_lines *lines, const char *key, const char *value)
{
    return (ftex_switch){.is_on = ftex_read_setting(lines, key, value) != 0,
                         .offset = lines->offset + (uint64_t)(value - lines->text),
                         .length = word_length(value)};
}

bool ftex_rewrite_switch(const ftex_input *settings, ftex_switch old, const char *value,
                         ftex_text *edited, ftex_error *error)
{
    if (!old.length)
        return FTEX_FAIL(error, "it has no line that inverts green");
    ftex_buffer buffer = {0};
    const size_t size = (size_t)settings->size, rest = (size_t)old.offset + old.length;
    const uint8_t *bytes = ftex_input_view(settings, 0, size, &buffer, error);
    if (bytes) {
        ftex_text_add_bytes(edited, bytes, (size_t)old.offset);
        ftex_text_add(edited, value);
        ftex_text_add_bytes(edited, bytes + rest, size - rest);
    }
    free(buffer.data);
    return bytes != NULL;
}

void ftex_remap_channel(ftex_lines *lines, char channels[5], unsigned channel, const char *sources,
                        int64_t code)
{
    static const char unchanged[] = "rgba";
    if (code < 0 || code >= (int64_t)strlen(sources)) {
        ftex_refuse_line(lines, "%lld stands for no channel", (long long)code);
        return;
    }
    if (!channels[0])
        memcpy(channels, unchanged, sizeof unchanged);
    channels[channel] = sources[code];
    if (strcmp(channels, unchanged) == 0)
        channels[0] = '\0';
}
