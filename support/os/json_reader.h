/* Reading JSON that other people wrote, within limits, and saying what is wrong with it. */
#ifndef FTEX_SUPPORT_JSON_READER_H
#define FTEX_SUPPORT_JSON_READER_H

#include <cJSON.h>

#include "support/os/input.h"

enum {
    FTEX_JSON_MAX_BYTES = 256 << 20, /* a glTF file may hold its meshes as text */
    FTEX_JSON_MAX_VALUES = 4000000,
    FTEX_JSON_MAX_DEPTH = 64,
    FTEX_JSON_KEPT_TEXT = 8192,
};

typedef enum ftex_refusal_kind {
    FTEX_NOT_REFUSED,
    FTEX_REFUSED_INVALID,
    FTEX_REFUSED_PAST_LIMIT, /* it may be valid, but is over a limit */
    FTEX_REFUSED_LFS_POINTER,
    FTEX_REFUSED_UNREADABLE,
} ftex_refusal_kind;

/* Why a document was refused. */
typedef struct ftex_refusal {
    ftex_refusal_kind kind;
    uint32_t line; /* 0 if no one line is at fault */
    ftex_error error;
} ftex_refusal;

/* Sets the fault and is false. */
#define FTEX_REFUSE(refusal, why, ...)                                                             \
    ((refusal)->kind = (why), FTEX_FAIL(&(refusal)->error, __VA_ARGS__))

/* Parses a range of an input as one JSON value, for the caller to delete. A BOM is skipped. */
cJSON *ftex_json_read(const ftex_input *input, uint64_t offset, uint64_t size,
                      ftex_refusal *refusal);

/* The same for an object of which only some members are wanted, written as "a|b|c". It is much
 * faster, and holds little in memory: of the others only the brackets and quotes are checked, and
 * any string is cut after FTEX_JSON_KEPT_TEXT bytes or a few more. */
cJSON *ftex_json_read_members(const ftex_input *input, uint64_t offset, uint64_t size,
                              const char *keys, ftex_refusal *refusal);

/* Parses the first value of an input, and ignores any text after it. */
cJSON *ftex_json_read_first(const ftex_input *input, ftex_refusal *refusal);

/* Fills in `result` from a whole input. */
typedef bool ftex_parser(const ftex_input *input, void *result, ftex_refusal *refusal);
bool ftex_parse_file(const char *path, ftex_parser *parse, void *result, ftex_refusal *refusal);

/* For what users store: an object whose "schema", if it has one, is no newer than `schema`. */
cJSON *ftex_json_read_stored(const ftex_input *input, int schema, ftex_refusal *refusal);

/* These accept NULL, or a value that is no object, and give NULL for what is absent. */
static inline const cJSON *ftex_json_get(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

static inline const char *ftex_json_get_text(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(ftex_json_get(object, key));
}

/* Whether the member is a whole number from 0 to `most`; if so, stores it. */
bool ftex_json_get_count(const cJSON *object, const char *key, uint32_t most, uint32_t *count);

#endif
