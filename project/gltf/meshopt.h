/* Buffer views that are compressed as EXT_meshopt_compression and KHR_meshopt_compression say. */
#ifndef FTEX_PROJECT_GLTF_MESHOPT_H
#define FTEX_PROJECT_GLTF_MESHOPT_H

#include "support/os/json_reader.h"

enum { FTEX_MESHOPT_MAX_BYTES = 256 << 20 }; /* of one view, before or after */

/* `settings` is the extension's object. The caller closes `plain`, whatever the result. A refusal
 * is FTEX_REFUSED_PAST_LIMIT for a view that is too large, or too new for the library. */
bool ftex_meshopt_decompress(const cJSON *settings, const ftex_input *packed, ftex_input *plain,
                             ftex_refusal *refusal);

#endif
