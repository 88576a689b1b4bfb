/* Changes to JSON that leave the rest of its text as it is. Printing a parsed tree would not: it
 * respells numbers and strings, and loses the layout. */
#ifndef FTEX_PROJECT_GLTF_JSON_EDITS_H
#define FTEX_PROJECT_GLTF_JSON_EDITS_H

#include <cJSON.h>

#include "project/gltf/splice.h"

/* Starts zeroed. A value may be edited once. */
typedef struct ftex_json_edits {
    struct ftex_json_edit *items;
    size_t count;
} ftex_json_edits;

/* These take over the text, which is JSON. */
void ftex_json_replace(ftex_json_edits *edits, const cJSON *value, char *text);
void ftex_json_append(ftex_json_edits *edits, const cJSON *last_item, char *text);

/* Sets a member of an object that has at least one. */
void ftex_json_set_count(ftex_json_edits *edits, const cJSON *object, const char *key,
                         uint64_t count);

/* Moves the edits into splices of the input, a range of which `root` was parsed from. Gives the
 * offset at which the root ends. */
bool ftex_json_edits_splice(ftex_json_edits *edits, const cJSON *root, const ftex_input *input,
                            uint64_t start, uint64_t size, ftex_splices *splices, uint64_t *end,
                            ftex_error *error);

void ftex_json_edits_free(ftex_json_edits *edits);

#endif
