/* An examination as bytes. Only the build that wrote them reads them, so values are stored as they
 * lie in memory. */
#ifndef FTEX_LINT_CACHE_ENTRY_H
#define FTEX_LINT_CACHE_ENTRY_H

#include "validate/judge.h"

/* The two halves of an entry, in this order: what ftex_examine found, and what is known of the
 * source once ftex_conclude has run. */
void ftex_add_examination(ftex_text *entry, const ftex_verdict *verdict,
                          const ftex_context *context);
void ftex_add_source_review(ftex_text *entry, const ftex_source_review *review);

/* Gives a verdict as ftex_examine does. Fails, leaving nothing to free, if the findings quote paths
 * that this context spells in another way. */
bool ftex_read_examination(const ftex_text *entry, const ftex_context *context,
                           ftex_verdict *verdict);

#endif
