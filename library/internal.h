/* What the public functions share. Public names have a capital after "ftex_", and the project's own
 * have none, so the two never clash. */
#ifndef FTEX_LIBRARY_INTERNAL_H
#define FTEX_LIBRARY_INTERNAL_H

#include <stdatomic.h>

#pragma GCC visibility push(default)
#include "library/ftex.h"
#pragma GCC visibility pop

#include "inspect/texture/texture.h"

struct ftex_Texture {
    ftex_texture *texture;
    char *name; /* "" if it has none */
    bool is_declared_source;
    atomic_uint *layout; /* an ftex_layout, once normals have been decoded */
};

/* Each fills `error`, which may be NULL, and returns its status. */
ftex_Status ftex_api_succeed(ftex_Error *error);
FTEX_PRINTF(3, 4)
ftex_Status ftex_api_fail(ftex_Error *error, ftex_Status status, const char *format, ...);

/* For a call into the core, which fails only if there is no memory or the file cannot be read. */
ftex_Status ftex_api_result(bool succeeded, const ftex_error *cause, ftex_Error *error);

/* Why a texture's texels cannot be had: it is unsupported, or else damaged. */
ftex_Status ftex_api_refuse(const ftex_texture *texture, ftex_Error *error);

/* A role that the caller states. Fails if it is none of ftex_Role's. */
bool ftex_api_role(ftex_Role role, ftex_role_claim *claim);

#endif
