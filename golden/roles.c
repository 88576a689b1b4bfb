#include "golden/roles.h"

#include "project/project.h"

ftex_role_claim ftex_roles_ask(ftex_roles *roles, const char *path, const ftex_format *format)
{
    if (roles->stated.role)
        return roles->stated;
    pthread_mutex_lock(&roles->lock);
    if (!roles->tree)
        roles->tree = ftex_project_new();
    pthread_mutex_unlock(&roles->lock);
    ftex_description description = {0};
    ftex_describe_path(roles->tree, path, &description);
    const ftex_role_claim claim = ftex_described_role(&description, format);
    ftex_description_free(&description);
    return claim;
}

void ftex_roles_free(ftex_roles *roles)
{
    ftex_project_free(roles->tree);
    pthread_mutex_destroy(&roles->lock);
}
