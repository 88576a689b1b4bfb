/* What the gathered facts say a file is for. project.h has the contracts. */
#include "inspect/project/project.h"

const ftex_link *ftex_use_as(const ftex_asset *asset, ftex_role role)
{
    const ftex_link *const *uses = ftex_facts_of(asset)->uses;
    for (ftex_role other = FTEX_ROLE_NORMAL; uses[role] && other < (ftex_role)FTEX_ROLES; other++)
        if (uses[other] && uses[other]->material->kind < uses[role]->material->kind)
            return NULL;
    return uses[role];
}

ftex_role ftex_role_that_suits(const ftex_format *format, const bool is_used_as[FTEX_ROLES])
{
    ftex_role suited = !format                 ? FTEX_ROLE_NORMAL
                       : format->srgb          ? FTEX_ROLE_COLOR
                       : format->channels == 2 ? FTEX_ROLE_NORMAL
                                               : FTEX_ROLE_DATA;
    const ftex_role roles[] = {suited, FTEX_ROLE_NORMAL, FTEX_ROLE_DATA, FTEX_ROLE_COLOR};
    for (size_t i = 0; i < FTEX_COUNT(roles); i++)
        if (is_used_as[roles[i]])
            return roles[i];
    return FTEX_ROLE_UNKNOWN;
}

const ftex_asset *ftex_sidecar_of(const ftex_asset *asset)
{
    return asset->kind == FTEX_ASSET_SIDECAR ? asset : ftex_facts_of(asset)->described_by;
}

const ftex_asset *ftex_stand_in(const ftex_asset *asset)
{
    const ftex_facts *facts = ftex_facts_of(asset);
    bool is_on_its_way = facts->described_by && !facts->named_by &&
                         ftex_has_suffix(asset, ".ktx2") && ftex_is_intermediate(asset);
    return is_on_its_way ? facts->described_by : asset;
}

ftex_role_claim ftex_project_role(const ftex_asset *asset, const ftex_format *format,
                                  const ftex_asset **role_file)
{
    const ftex_asset *used = ftex_stand_in(asset), *sidecar = ftex_sidecar_of(asset);
    bool is_used_as[FTEX_ROLES];
    for (ftex_role role = 0; role <= FTEX_ROLE_DATA; role++)
        is_used_as[role] = ftex_use_as(used, role);
    ftex_role role = ftex_role_that_suits(format, is_used_as);
    if (role) {
        *role_file = ftex_use_as(used, role)->material;
        return (ftex_role_claim){role, FTEX_FROM_MATERIAL,
                                 role == FTEX_ROLE_DATA ? used->facts->last_channel : 0};
    }
    *role_file = ftex_facts_of(sidecar)->sidecar.normal_map ? sidecar : NULL;
    return *role_file ? (ftex_role_claim){.role = FTEX_ROLE_NORMAL, .from = FTEX_FROM_SIDECAR}
                      : (ftex_role_claim){0};
}

bool ftex_is_intermediate(const ftex_asset *asset)
{
    const ftex_facts *facts = ftex_facts_of(asset);
    if (!ftex_has_suffix(asset, ".ktx2") || facts->named_by ||
        !(facts->described_by || ftex_asset_sibling(asset, ".ftex") ||
          ftex_asset_sibling(asset, FTEX_SIDECAR_SUFFIX)))
        return false;
    ftex_texture *texture = ftex_asset_header(asset);
    bool intermediate =
        texture && (ftex_is_basis(texture) || (!texture->format && !texture->undecodable));
    ftex_texture_close(texture);
    return intermediate;
}
