/* Where a path leads once its links are followed. `char *` results are owned. */
#ifndef FTEX_SUPPORT_LINKS_H
#define FTEX_SUPPORT_LINKS_H

#include "support/base/error.h"

/* The absolute path at which a file is, or would be made. Fails at a link that leads nowhere. */
char *ftex_follow_links(const char *path, ftex_error *error);

/* The same, but fails too if that is neither `within` nor below it. */
char *ftex_follow_links_within(const char *path, const char *within, ftex_error *error);

/* The way from a folder down to another, with a final slash. It is empty if they are the same, and
 * NULL if `inner` lies elsewhere or either is missing. */
char *ftex_real_path_below(const char *outer, const char *inner);

#endif
