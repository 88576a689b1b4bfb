/* What an examination rests on, as a key: the build, and the content of all that it is given. No
 * folder and no time is part of it. */
#ifndef FTEX_LINT_CACHE_KEY_H
#define FTEX_LINT_CACHE_KEY_H

#include "lint/cache/digest.h"
#include "validate/context.h"

/* `source` is the bytes of the context's source, or NULL. Fails if either cannot be read. */
bool ftex_cache_key(const ftex_input *texture, const ftex_input *source,
                    const ftex_context *context, ftex_digest *key);

/* Of the context's paths, which findings may quote. */
ftex_digest ftex_digest_of_paths(const ftex_context *context);

/* Whether a text, which may be NULL, may quote one of them. */
bool ftex_quotes_a_path(const char *text, const ftex_context *context);

#endif
