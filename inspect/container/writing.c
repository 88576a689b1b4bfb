#include "inspect/container/writing.h"

bool ftex_require_top_left(const ftex_traits *traits, const char *container, ftex_error *error)
{
    return (!traits->bottom_up && !traits->right_to_left) ||
           FTEX_FAIL(error, "a %s file cannot say that the texels are stored %s", container,
                     traits->bottom_up ? "bottom row first" : "from right to left");
}

bool ftex_require_plain_texels(const ftex_traits *traits, const char *container, ftex_error *error)
{
    if (ftex_needed_swizzle(traits))
        return FTEX_FAIL(error, "a %s file cannot hold the swizzle %s", container,
                         ftex_needed_swizzle(traits));
    return !traits->premultiplied ||
           FTEX_FAIL(error, "a %s file cannot say that alpha is premultiplied", container);
}

bool ftex_require_one_chain(const ftex_texture *texture, const char *container, ftex_error *error)
{
    return ftex_chain_count(texture) == 1 ||
           FTEX_FAIL(error, "a %s file cannot hold %s", container,
                     texture->face_count > 1 ? "a cube map" : "an array");
}

bool ftex_require_color_space(const ftex_texture *texture, const char *container, ftex_error *error)
{
    const ftex_format *format = texture->format, *srgb = ftex_format_retagged(format, true, false);
    return texture->traits.states_color_space || !srgb || format->is_signed ||
           format->channels < 3 ||
           FTEX_FAIL(error,
                     "a %s file must state a colour space, and the input has none: add --as %s or "
                     "--as %s",
                     container, srgb->name, format->name);
}

bool ftex_refuse_format(const ftex_format *format, const char *container, ftex_error *error)
{
    for (size_t i = 0; i < ftex_format_count; i++) {
        const ftex_format *other = &ftex_formats[i];
        if (other->codec == format->codec && other->channels == 4 && other->srgb == format->srgb &&
            other->is_signed == format->is_signed && other->dxgi && other != format)
            return FTEX_FAIL(error,
                             "a %s file cannot hold %s; --as %s keeps its bytes, but gives them an "
                             "alpha channel",
                             container, format->name, other->name);
    }
    return FTEX_FAIL(error, "a %s file cannot hold %s", container, format->name);
}

const ftex_format *ftex_modern_form(const ftex_format *format)
{
    return format->codec == FTEX_ETC1 ? ftex_format_named("etc2_rgb_unorm") : format;
}

const char *ftex_layout_swizzle(ftex_layout layout)
{
    return layout == FTEX_LAYOUT_DXT5NM ? "ag01" : layout == FTEX_LAYOUT_RXGB ? "agb1" : NULL;
}

const char *ftex_needed_swizzle(const ftex_traits *traits)
{
    return traits->swizzle[0] ? traits->swizzle : ftex_layout_swizzle(traits->layout);
}

bool ftex_append_surface(const ftex_texture *texture, const ftex_surface *surface,
                         ftex_draft *draft, ftex_error *error)
{
    return ftex_draft_copy(draft, surface->input, surface->start,
                           ftex_surface_bytes(texture->format, surface->width, surface->height),
                           error);
}

bool ftex_append_rows(const ftex_texture *to, const ftex_texture *blocks, uint32_t surface,
                      size_t pitch, ftex_row_change *change, ftex_draft *draft, ftex_error *error)
{
    const ftex_surface *from = &blocks->surfaces[surface];
    const size_t size = ftex_row_pitch(blocks->format, from->width);
    uint8_t *row = ftex_try_alloc_zeroed(pitch, 1, error);
    bool copied = row;
    for (uint64_t y = 0; copied && y < ftex_blocks_down(blocks->format, from->height); y++) {
        copied = ftex_input_read(from->input, from->start + y * size, row, size, error);
        if (copied)
            change(to, blocks->format, row, size);
        copied = copied && ftex_draft_add(draft, row, pitch, error);
    }
    free(row);
    return copied;
}
