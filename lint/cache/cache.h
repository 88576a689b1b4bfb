/* The judge, spared an examination that an earlier run has made. The verdict is the same. */
#ifndef FTEX_LINT_CACHE_CACHE_H
#define FTEX_LINT_CACHE_CACHE_H

#include "lint/cache/digest.h"
#include "validate/judge.h"

/* One texture's place in the cache. */
typedef struct ftex_cache_slot {
    const char *folder; /* NULL if the texture is not cached */
    ftex_digest key;
    const ftex_input *inputs[2]; /* the texture's bytes, and its source's or NULL */
    uint64_t modified[2];        /* before they were read for the key */
} ftex_cache_slot;

/* `folder` and `texture` may be NULL, and an image's header is enough. The slot borrows all. */
ftex_cache_slot ftex_cache_slot_for(const char *folder, const ftex_texture *texture,
                                    const ftex_context *context);

/* If the slot is filled, gives a verdict for ftex_conclude. */
bool ftex_cache_recall(const ftex_cache_slot *slot, const ftex_context *context,
                       ftex_verdict *verdict);

/* ftex_judge_texture, which also fills the slot. */
bool ftex_judge_and_remember(const ftex_cache_slot *slot, const ftex_texture *texture,
                             const ftex_context *context, ftex_verdict *verdict, ftex_error *error);

#endif
