#include "inspect/container/export.h"

#include <string.h>

#include "inspect/container/writing.h"
#include "support/os/os.h"
#include "support/os/output.h"

/* Odd sides are no obstacle, and a stated format replaces a header that contradicts itself. */
static bool check_input(const ftex_texture *texture, const ftex_format *as, ftex_error *error)
{
    if (texture->undecodable)
        return FTEX_FAIL(error, "the input holds %s, which cannot be exported",
                         texture->undecodable);
    /* Another container would need it transcoded, and ETC1S needs its codebooks. */
    if (ftex_is_basis(texture))
        return FTEX_FAIL(error, "the input holds %s, which cannot be exported",
                         texture->basis.uastc ? "UASTC" : "ETC1S");
    if (texture->uncounted.value)
        return FTEX_FAIL(error, "the input's header counts too few %s, which ftex-lint --fix mends",
                         texture->uncounted.of_layers ? "layers" : "mips");
    bool mendable = as && ftex_surface_count(texture) > 0;
    for (uint32_t i = 0; i < ftex_surface_count(texture); i++)
        mendable &= texture->surfaces[i].sound;
    for (size_t i = 0; i < texture->defect_count; i++) {
        ftex_defect_kind kind = texture->defects[i].kind;
        if (ftex_defect_is_damage(kind) && !(kind == FTEX_DEFECT_BAD_HEADER && mendable))
            return FTEX_FAIL(error, "the input is damaged: %s", texture->defects[i].message);
    }
    if (as && as->codec != texture->format->codec &&
        as->codec != ftex_modern_form(texture->format)->codec)
        return FTEX_FAIL(error, "%s cannot become %s without encoding it again",
                         texture->format->name, as->name);
    return true;
}

static bool check_paths(const char *input_path, const char *output_path, ftex_error *error)
{
    ftex_file_info input, output;
    bool same = ftex_os_stat(input_path, &input, error) &&
                ftex_os_stat(output_path, &output, error) && ftex_same_file(&input, &output);
    return !same || FTEX_FAIL(error, "this is the input, which is never overwritten");
}

static bool append_in_order(const ftex_texture *texture, const ftex_texture *blocks,
                            ftex_draft *draft, ftex_error *error)
{
    bool copied = true;
    for (uint32_t i = 0; copied && i < ftex_surface_count(texture); i++)
        copied = ftex_append_surface(blocks, &blocks->surfaces[i], draft, error);
    return copied;
}

static bool write_file(const ftex_texture *texture, const ftex_container *container,
                       const ftex_format *as, ftex_draft *draft, ftex_error *error)
{
    ftex_texture planned = {.format = as ? as : texture->format,
                            .width = texture->width,
                            .height = texture->height,
                            .traits = texture->traits};
    planned.traits.states_color_space |= as != NULL;
    if (!ftex_try_make_surfaces(&planned, texture->mip_count, texture->layer_count,
                                texture->face_count, error))
        return false;
    for (uint32_t i = 0; i < ftex_surface_count(texture); i++) {
        ftex_surface *surface = &planned.surfaces[i];
        surface->size = ftex_surface_bytes(planned.format, surface->width, surface->height);
    }
    ftex_head head = {0};
    memcpy(head.bytes, container->magic, container->magic_size);
    const bool written = container->wrap(&planned, &head, error) &&
                         ftex_draft_add(draft, head.bytes, head.size, error) &&
                         (container->append_blocks ? container->append_blocks : append_in_order)(
                             &planned, texture, draft, error);
    free(planned.surfaces);
    return written;
}

/* A texture that is there already is the user's own. A link is replaced, and not followed. */
static bool open_output(ftex_output *output, const char *path, ftex_error *error)
{
    ftex_file_info old;
    return !ftex_os_is_link(path) && ftex_os_stat(path, &old, error)
               ? ftex_output_replace(output, path, path, NULL, error)
               : ftex_output_open(output, path, error);
}

bool ftex_export(const ftex_texture *texture, const char *input_path, const char *output_path,
                 const ftex_format *as, ftex_error *error)
{
    const ftex_container *container = ftex_container_for_name(output_path);
    if (!container)
        return FTEX_FAIL(error, "the extension must be .ftex, .dds, .ktx2, .ktx or .astc");
    ftex_output output;
    if (!check_paths(input_path, output_path, error) || !check_input(texture, as, error) ||
        !open_output(&output, output_path, error))
        return false;
    ftex_draft draft = {.stream = output.stream};
    return ftex_output_finish(&output, write_file(texture, container, as, &draft, error), error);
}

bool ftex_export_to_memory(const ftex_texture *texture, const ftex_container *container,
                           ftex_input *file, ftex_error *error)
{
    ftex_draft draft = {0};
    return ftex_draft_finish(&draft, write_file(texture, container, NULL, &draft, error), file);
}
