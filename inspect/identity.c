#include "inspect/identity.h"

bool ftex_identify(const ftex_texture *texture, const char *path, ftex_role_claim stated,
                   ftex_identity *identity, ftex_error *error)
{
    (void)error;
    ftex_role_claim claim = stated;
    if (!claim.role)
        claim = (ftex_role_claim){texture->traits.role, FTEX_FROM_FORMAT};
    if (!claim.role)
        claim = (ftex_role_claim){ftex_role_from_name(path), FTEX_FROM_NAME};
    *identity = (ftex_identity){.role = claim.role,
                                .role_from = claim.role ? claim.from : FTEX_FROM_NOWHERE,
                                .layout = texture->traits.layout};
    return true;
}
