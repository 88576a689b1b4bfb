/* What all the uses of a texture, its import and the user ask of it together. */
#ifndef FTEX_VALIDATE_DEMANDS_H
#define FTEX_VALIDATE_DEMANDS_H

#include "validate/context.h"
#include "validate/target.h"

/* The green that the stored file must have. Any pointer may be NULL. */
typedef struct ftex_wanted_green {
    ftex_convention convention; /* none if either will do, or if the uses disagree */
    ftex_confidence confidence;
    const ftex_use *use;     /* the surest that wants one */
    const ftex_use *opposed; /* one that wants the other or may, or reads green as something else */
    bool has_custom_use; /* a shader that we cannot read uses it, and may count on it as it is */
    bool is_turned;      /* the mesh or the import inverts it on its way to the shader */
    bool is_stated;      /* by the user */
} ftex_wanted_green;

/* It points into the context. */
typedef struct ftex_demands {
    const ftex_target *target;
    ftex_role_claim role;
    const char *role_file; /* the material, settings file or config that gave the role, or NULL */
    const char *name;      /* whose words may hint at a role; "" if a slot outranks them */
    double alpha_cutoff;   /* the highest */
    bool shows_alpha;
    bool is_unconfirmed; /* the engine has custom shaders, and no stock one is known to read it */
    ftex_wanted_green green;
} ftex_demands;

/* Of several roles, the one that best suits `format` counts. That may be NULL. */
ftex_demands ftex_demands_of(const ftex_context *context, const ftex_format *format);

/* The first slot with this role, among the certain ones if there are any; or NULL. */
const ftex_use *ftex_slot_with_role(const ftex_context *context, ftex_role role);

/* Up for down and down for up, if `is_turned`. */
ftex_convention ftex_turn_green(ftex_convention convention, bool is_turned);

#endif
