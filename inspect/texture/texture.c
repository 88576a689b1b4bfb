#include "inspect/texture/texture.h"

#include <string.h>

#include "inspect/container/astc.h"
#include "inspect/container/foreign.h"
#include "inspect/container/unused.h"

bool ftex_is_texture_name(const char *name)
{
    return ftex_container_for_name(name);
}

/* A file cut off inside the magic number still counts as having it. */
static bool has_magic(const ftex_container *container, const ftex_head *head)
{
    return memcmp(head->bytes, container->magic, FTEX_MIN(head->size, container->magic_size)) == 0;
}

/* The two versions of KTX go by each other's extensions. */
static bool may_stand_for(const ftex_container *container, const ftex_container *expected)
{
    return !expected || strncmp(container->extension, expected->extension, strlen(".ktx")) == 0;
}

/* The extension says what to expect; without a known one, the magic number decides. */
static bool parse_as_expected(ftex_texture *texture, const ftex_head *head, const char *path,
                              ftex_error *error)
{
    const ftex_container *expected = ftex_container_for_name(path);
    for (size_t i = 0; i < ftex_container_count; i++) {
        const ftex_container *container = ftex_containers[i];
        if (has_magic(container, head) && may_stand_for(container, expected)) {
            texture->container = container->extension + 1;
            return container->parse(texture, head, error) &&
                   (texture->header_only || (ftex_check_astc_profile(texture, error) &&
                                             ftex_find_uncounted(texture, head, error)));
        }
    }
    ftex_name_foreign_file(texture, head, expected);
    return true;
}

static ftex_texture *parse(ftex_input input, const char *path, bool header_only, ftex_error *error)
{
    ftex_texture *texture = ftex_alloc_zeroed(1, sizeof *texture);
    texture->file = input;
    texture->header_only = header_only;
    ftex_head head = {.size = (size_t)FTEX_MIN(input.size, sizeof head.bytes)};
    if (ftex_input_read(&texture->file, 0, head.bytes, head.size, error) &&
        parse_as_expected(texture, &head, path, error)) {
        if (ftex_texture_damage(texture))
            texture->undecodable = NULL;
        return texture;
    }
    ftex_texture_close(texture);
    return NULL;
}

ftex_texture *ftex_texture_parse(ftex_input input, const char *path, ftex_error *error)
{
    return parse(input, path, false, error);
}

ftex_texture *ftex_texture_open_header(const char *path, ftex_error *error)
{
    ftex_input input;
    return ftex_input_open_unread(&input, path, error) ? parse(input, path, true, error) : NULL;
}

ftex_texture *ftex_texture_open(const char *path, ftex_error *error)
{
    ftex_input input;
    return ftex_input_open(&input, path, error) ? ftex_texture_parse(input, path, error) : NULL;
}

void ftex_texture_close(ftex_texture *texture)
{
    if (!texture)
        return;
    for (size_t i = 0; i < texture->defect_count; i++)
        free(texture->defects[i].message);
    free(texture->defects);
    free(texture->surfaces);
    ftex_input_close(&texture->file);
    ftex_input_close(&texture->inflated);
    ftex_input_close(&texture->encoded);
    free(texture);
}

static const struct {
    const char *name;
    bool is_error;
} defect_kinds[FTEX_DEFECT_KINDS] = {
    [FTEX_DEFECT_WRONG_FILE_TYPE] = {"wrong-file-type", true},
    [FTEX_DEFECT_LFS_POINTER] = {"lfs-pointer", true},
    [FTEX_DEFECT_TRUNCATED] = {"truncated", true},
    [FTEX_DEFECT_BAD_HEADER] = {"bad-header", true},
    [FTEX_DEFECT_MIP_OFFSET] = {"mip-offset", true},
    [FTEX_DEFECT_MIP_OVERLAP] = {"mip-overlap", true},
    [FTEX_DEFECT_MIP_SIZE] = {"mip-size", true},
    [FTEX_DEFECT_MIP_DIMENSIONS] = {"mip-dimensions", true},
    [FTEX_DEFECT_BLOCK_ALIGNMENT] = {"block-alignment", true},
    [FTEX_DEFECT_TOO_LARGE] = {"too-large", true},
    [FTEX_DEFECT_MIP_LAYOUT] = {"mip-layout", false},
    [FTEX_DEFECT_RESERVED_FIELD] = {"reserved-field", false},
    [FTEX_DEFECT_MIP_CHAIN_INCOMPLETE] = {"mip-chain-incomplete", false},
    [FTEX_DEFECT_HEADER_QUIRK] = {"header-quirk", false},
};

const char *ftex_defect_name(ftex_defect_kind kind)
{
    return defect_kinds[kind].name;
}

bool ftex_defect_is_error(ftex_defect_kind kind)
{
    return defect_kinds[kind].is_error;
}

bool ftex_defect_is_damage(ftex_defect_kind kind)
{
    return ftex_defect_is_error(kind) && kind != FTEX_DEFECT_BLOCK_ALIGNMENT;
}

const ftex_defect *ftex_find_defect(const ftex_texture *texture, ftex_defect_kind kind)
{
    for (size_t i = 0; i < texture->defect_count; i++)
        if (texture->defects[i].kind == kind)
            return &texture->defects[i];
    return NULL;
}

const ftex_defect *ftex_texture_damage(const ftex_texture *texture)
{
    for (size_t i = 0; i < texture->defect_count; i++)
        if (ftex_defect_is_damage(texture->defects[i].kind))
            return &texture->defects[i];
    return NULL;
}

bool ftex_texture_is_damaged(const ftex_texture *texture)
{
    return ftex_texture_damage(texture) || ftex_find_defect(texture, FTEX_DEFECT_BLOCK_ALIGNMENT);
}

uint64_t ftex_texture_vram(const ftex_texture *texture)
{
    if (texture->undecodable)
        return texture->undecodable_vram;
    uint64_t bytes = 0;
    for (uint32_t level = 0; texture->format && level < texture->mip_count; level++)
        bytes += ftex_surface_bytes(texture->format, texture->surfaces[level].width,
                                    texture->surfaces[level].height);
    return bytes * ftex_chain_count(texture);
}

uint64_t ftex_texture_rgba8_vram(const ftex_texture *texture)
{
    return ftex_rgba8_vram(texture->width, texture->height) * ftex_chain_count(texture);
}

uint64_t ftex_rgba8_vram(uint32_t width, uint32_t height)
{
    uint64_t bytes = 0;
    for (uint32_t level = 0; level < ftex_full_mip_count(width, height); level++)
        bytes += (uint64_t)4 * ftex_mip_side(width, level) * ftex_mip_side(height, level);
    return bytes;
}

const char *ftex_orientation_name(const ftex_traits *traits)
{
    static const char *const names[2][2] = {{"rd", "ru"}, {"ld", "lu"}};
    return names[traits->right_to_left][traits->bottom_up];
}

const char *ftex_face_name(uint32_t face)
{
    static const char *const names[] = {"+x", "-x", "+y", "-y", "+z", "-z"};
    return names[face];
}
