#include "library/internal.h"

#include <stdarg.h>

#include "support/base/text.h"

ftex_Status ftex_api_succeed(ftex_Error *error)
{
    if (error) {
        error->status = ftex_Ok;
        error->message[0] = '\0';
    }
    return ftex_Ok;
}

ftex_Status ftex_api_fail(ftex_Error *error, ftex_Status status, const char *format, ...)
{
    if (!error)
        return status;
    va_list arguments;
    va_start(arguments, format);
    char *message = ftex_vsprintf(format, arguments);
    va_end(arguments);
    error->status = status;
    ftex_copy_printable(error->message, sizeof error->message, message);
    free(message);
    return status;
}

ftex_Status ftex_api_result(bool succeeded, const ftex_error *cause, ftex_Error *error)
{
    if (succeeded)
        return ftex_api_succeed(error);
    ftex_Status status = ftex_error_is_out_of_memory(cause) ? ftex_OutOfMemory : ftex_Unreadable;
    return ftex_api_fail(error, status, "%s", cause->message);
}

ftex_Status ftex_api_refuse(const ftex_texture *texture, ftex_Error *error)
{
    const ftex_defect *damage = ftex_texture_damage(texture);
    if (damage)
        return ftex_api_fail(error, ftex_Damaged, "%s", damage->message);
    if (texture->undecodable)
        return ftex_api_fail(error, ftex_Unsupported, "%s is not decoded", texture->undecodable);
    return ftex_api_fail(error, ftex_Damaged, "not every mip can be read");
}

_Static_assert((int)ftex_RoleNormal == FTEX_ROLE_NORMAL && (int)ftex_RoleColor == FTEX_ROLE_COLOR &&
                   (int)ftex_RoleData == FTEX_ROLE_DATA,
               "the public roles are the core's");

bool ftex_api_role(ftex_Role role, ftex_role_claim *claim)
{
    *claim = (ftex_role_claim){.role = (ftex_role)role,
                               .from = role ? FTEX_FROM_OPTION : FTEX_FROM_NOWHERE};
    return (unsigned)role <= ftex_RoleData;
}
