/* The values in a file of import settings, as Godot and Unity both write them. */
#ifndef FTEX_PROJECT_SETTINGS_H
#define FTEX_PROJECT_SETTINGS_H

#include "project/lines.h"
#include "support/base/text.h"

/* A setting that is on or off, and where its value stands in the file. */
typedef struct ftex_switch {
    bool is_on;
    uint64_t offset;
    size_t length; /* 0 if the file has no such setting */
} ftex_switch;

/* These read a `value` that lies in the current line: true, false or a whole number. Anything else
 * refuses the file and reads as 0. */
int64_t ftex_read_setting(ftex_lines *lines, const char *key, const char *value);
ftex_switch ftex_read_switch(ftex_lines *lines, const char *key, const char *value);

/* Gives the file's bytes with `value` in place of the switch's. Fails if there is no switch. */
bool ftex_rewrite_switch(const ftex_input *settings, ftex_switch old, const char *value,
                         ftex_text *edited, ftex_error *error);

/* Sets the source of one of an ftex_import's `channels` to the letter of `sources` at `code`.
 * Refuses the file if there is none. */
void ftex_remap_channel(ftex_lines *lines, char channels[5], unsigned channel, const char *sources,
                        int64_t code);

#endif
