#include "golden/roles.h"

#include "inspect/project/project.h"

ftex_role_claim ftex_roles_ask(ftex_roles *roles, const char *path, const ftex_format *format)
{
    if (roles->stated.role)
        return roles->stated;
    pthread_mutex_lock(&roles->lock);
    ftex_asset *asset = ftex_tree_asset(&roles->tree, path);
    ftex_project_gather(&roles->tree, &(ftex_assets){&asset, 1});
    const ftex_asset *speaker;
    ftex_role_claim claim = ftex_project_role(asset, format, &speaker);
    pthread_mutex_unlock(&roles->lock);
    return claim;
}

void ftex_roles_free(ftex_roles *roles)
{
    ftex_project_free(&roles->tree);
    pthread_mutex_destroy(&roles->lock);
}
