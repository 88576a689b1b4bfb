#include "inspect/container/export.h"

#include <string.h>

#include "inspect/container/container.h"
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
    bool mendable = as && ftex_surface_count(texture) > 0;
    for (uint32_t i = 0; i < ftex_surface_count(texture); i++)
        mendable &= texture->surfaces[i].sound;
    for (size_t i = 0; i < texture->defect_count; i++) {
        ftex_defect_kind kind = texture->defects[i].kind;
        if (ftex_defect_is_error(kind) && kind != FTEX_DEFECT_BLOCK_ALIGNMENT &&
            !(kind == FTEX_DEFECT_BAD_HEADER && mendable))
            return FTEX_FAIL(error, "the input is damaged: %s", texture->defects[i].message);
    }
    if (as && as->codec != texture->format->codec)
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

/* Describes the file to be written, in `planned`, whose surfaces the caller frees. They still point
 * at the input's blocks. */
static bool plan_file(const ftex_texture *texture, const ftex_container *container,
                      const ftex_format *as, ftex_texture *planned, ftex_head *head,
                      ftex_error *error)
{
    *planned = *texture;
    if (as) {
        planned->format = as;
        planned->traits.states_color_space = true;
    }
    planned->surfaces =
        ftex_try_alloc(ftex_surface_count(texture) * sizeof *planned->surfaces, error);
    if (!planned->surfaces)
        return false;
    for (uint32_t i = 0; i < ftex_surface_count(texture); i++) {
        ftex_surface *surface = &planned->surfaces[i];
        *surface = texture->surfaces[i];
        surface->size = ftex_surface_bytes(planned->format, surface->width, surface->height);
    }
    *head = (ftex_head){0};
    memcpy(head->bytes, container->magic, container->magic_size);
    return container->wrap(planned, head, error);
}

static int by_offset(const void *a, const void *b)
{
    const ftex_surface *first = a, *second = b;
    return (first->offset > second->offset) - (first->offset < second->offset);
}

static bool write_file(ftex_texture *planned, const ftex_head *head, const char *path,
                       ftex_error *error)
{
    ftex_output output;
    ftex_file_info old;
    const bool replaces = !ftex_os_is_link(path) && ftex_os_stat(path, &old, error);
    if (!(replaces ? ftex_output_replace(&output, path, path, NULL, error)
                   : ftex_output_open(&output, path, error)))
        return false;
    qsort(planned->surfaces, ftex_surface_count(planned), sizeof *planned->surfaces, by_offset);
    fwrite(head->bytes, 1, head->size, output.stream);
    uint64_t written = head->size;
    ftex_buffer buffer = {0};
    bool copied = true;
    for (uint32_t i = 0; copied && i < ftex_surface_count(planned); i++) {
        const ftex_surface *surface = &planned->surfaces[i];
        for (; written < surface->offset; written++)
            fputc(0, output.stream);
        copied = ftex_input_copy(surface->input, surface->start, surface->size, output.stream,
                                 &buffer, error);
        written += surface->size;
    }
    free(buffer.data);
    return ftex_output_finish(&output, copied, error);
}

bool ftex_export(const ftex_texture *texture, const char *input_path, const char *output_path,
                 const ftex_format *as, ftex_error *error)
{
    const ftex_container *container = ftex_container_for_name(output_path);
    if (!container)
        return FTEX_FAIL(error, "the extension must be .ftex, .dds or .ktx2");
    if (!check_paths(input_path, output_path, error) || !check_input(texture, as, error))
        return false;
    ftex_texture planned;
    ftex_head head;
    bool written = plan_file(texture, container, as, &planned, &head, error) &&
                   write_file(&planned, &head, output_path, error);
    free(planned.surfaces);
    return written;
}

static bool fill_memory(const ftex_texture *planned, const ftex_head *head, ftex_input *file,
                        ftex_error *error)
{
    uint64_t size = head->size;
    for (uint32_t i = 0; i < ftex_surface_count(planned); i++)
        size = FTEX_MAX(size, planned->surfaces[i].offset + planned->surfaces[i].size);
    uint8_t *bytes = ftex_try_alloc_zeroed((size_t)size, 1, error);
    if (!bytes)
        return false;
    *file = ftex_input_adopt(bytes, (size_t)size);
    memcpy(bytes, head->bytes, head->size);
    bool copied = true;
    for (uint32_t i = 0; copied && i < ftex_surface_count(planned); i++) {
        const ftex_surface *surface = &planned->surfaces[i];
        copied = ftex_input_read(surface->input, surface->start, bytes + surface->offset,
                                 (size_t)surface->size, error);
    }
    if (!copied)
        ftex_input_close(file);
    return copied;
}

bool ftex_export_to_memory(const ftex_texture *texture, const char *extension, ftex_input *file,
                           ftex_error *error)
{
    ftex_texture planned;
    ftex_head head;
    bool made =
        plan_file(texture, ftex_container_for_name(extension), NULL, &planned, &head, error) &&
        fill_memory(&planned, &head, file, error);
    free(planned.surfaces);
    return made;
}
