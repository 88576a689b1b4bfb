/* A block of any codec, taken apart into JSON. docs/ftex-dump.schema.json names the fields. */
#ifndef FTEX_DUMP_BLOCK_FIELDS_H
#define FTEX_DUMP_BLOCK_FIELDS_H

#include <cJSON.h>

#include "inspect/texture/format.h"

/* Adds its bytes, its codec's own fields and its texels. */
void ftex_add_block_fields(cJSON *block, const ftex_format *format, const uint8_t *bytes);

cJSON *ftex_json_codes(const uint8_t *codes, size_t count);

#endif
