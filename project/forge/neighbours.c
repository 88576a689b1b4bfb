#include "project/forge/neighbours.h"

#include "inspect/project/masters.h"
#include "project/forge/forge.h"

const ftex_link *ftex_next_link(const ftex_asset *material, const ftex_link *previous)
{
    const ftex_facts *facts = ftex_facts_of(material);
    for (size_t i = previous ? (size_t)(previous - facts->links) + 1 : 0;
         i < facts->material.slot_count; i++)
        if (facts->links[i].slot->path && !facts->links[i].is_repeat)
            return &facts->links[i];
    return NULL;
}

/* The size comes from a texture's header if there is one, else from the sidecar. */
char *ftex_sidecar_fallback(const ftex_asset *sidecar)
{
    const ftex_facts *facts = ftex_facts_of(sidecar);
    const ftex_asset *witness = facts->texture ? facts->texture : facts->encoded;
    ftex_texture *texture =
        ftex_asset_header(witness ? witness : ftex_asset_sibling(sidecar, ".ftex"));
    bool has_size = texture && texture->mip_count;
    char *text =
        ftex_if_missing(&ftex_forge_target, has_size ? texture->width : facts->sidecar.width,
                        has_size ? texture->height : facts->sidecar.height);
    ftex_texture_close(texture);
    return text;
}

/* Trouble with the texture is reported on the texture. */
bool ftex_shows_other_picture(const ftex_context *context, const ftex_asset *texture,
                              const ftex_asset *image)
{
    if (context->policy.ignores_sources || !texture || !image ||
        image == ftex_lineage_beside(texture).source)
        return false;
    char *texture_path = ftex_asset_path(texture), *image_path = ftex_asset_path(image);
    ftex_error ignored;
    ftex_texture *opened = ftex_texture_open(texture_path, &ignored);
    ftex_input input = {0};
    ftex_source source = {.image = &input,
                          .is_known = true,
                          .name = image->name,
                          .budget = context->source.image.budget};
    const ftex_asset *role_file;
    ftex_identity identity;
    ftex_source_match match;
    bool differs =
        opened && ftex_input_open(&input, image_path, &ignored) &&
        ftex_identify(opened, texture->name, ftex_project_role(texture, opened->format, &role_file),
                      &identity, &ignored) &&
        ftex_compare_with_source(opened, &identity, &source, &match, &ignored) &&
        match.verdict == FTEX_SOURCE_DIFFERS;
    ftex_input_close(&input);
    ftex_texture_close(opened);
    free(texture_path);
    free(image_path);
    return differs;
}
