/* The role that a project's files give a pair, as they do in ftex-lint. */
#ifndef FTEX_GOLDEN_ROLES_H
#define FTEX_GOLDEN_ROLES_H

#include <pthread.h>

#include "project/tree.h"

/* Folders are read when first asked about: small pairs of equal bytes need no role. */
typedef struct ftex_roles {
    ftex_role_claim stated; /* by the user; may be zeroed */
    pthread_mutex_t lock;
    ftex_tree *tree; /* NULL until then */
} ftex_roles;

/* For any thread. The stated role outranks the project's. */
ftex_role_claim ftex_roles_ask(ftex_roles *roles, const char *path, const ftex_format *format);

void ftex_roles_free(ftex_roles *roles);

#endif
