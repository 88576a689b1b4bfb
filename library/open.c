/* Opening and describing a texture. */
#include <string.h>

#include "inspect/image/image.h"
#include "inspect/image/load.h"
#include "library/internal.h"
#include "support/base/text.h"

const char *ftex_getVersion(void)
{
    return FTEX_VERSION;
}

/* Takes over `opened`, which is NULL after a failure. */
static ftex_Status hand_over(ftex_Texture **texture, ftex_texture *opened, const char *name,
                             const ftex_error *cause, ftex_Error *error)
{
    if (opened) {
        *texture = ftex_alloc(sizeof **texture);
        **texture = (ftex_Texture){opened, ftex_copy(name ? name : ""), false,
                                   ftex_alloc(sizeof(atomic_uint))};
        atomic_init((*texture)->layout, FTEX_LAYOUT_UNKNOWN);
    }
    return ftex_api_result(opened, cause, error);
}

ftex_Status ftex_openBytes(ftex_Texture **texture, const void *bytes, size_t size, const char *name,
                           ftex_Error *error)
{
    *texture = NULL;
    if (!bytes && size)
        return ftex_api_fail(error, ftex_InvalidArgument, "the bytes are NULL");
    ftex_error cause;
    ftex_texture *opened = ftex_load(ftex_input_borrow(bytes, size), name ? name : "", &cause);
    return hand_over(texture, opened, name, &cause, error);
}

ftex_Status ftex_openPath(ftex_Texture **texture, const char *path, ftex_Error *error)
{
    *texture = NULL;
    if (!path)
        return ftex_api_fail(error, ftex_InvalidArgument, "the path is NULL");
    ftex_error cause;
    ftex_input input;
    ftex_texture *opened =
        ftex_input_open(&input, path, &cause) ? ftex_load(input, path, &cause) : NULL;
    return hand_over(texture, opened, path, &cause, error);
}

/* As with a PNG, a picture with no transparency is taken to have no alpha. */
static const ftex_format *format_for(const uint8_t *rgba, size_t size)
{
    uint8_t alpha = 255;
    for (size_t i = 3; i < size; i += 4)
        alpha &= rgba[i];
    return ftex_format_named(alpha == 255 ? "rgbx8_unorm" : "rgba8_unorm");
}

ftex_Status ftex_openPixels(ftex_Texture **texture, const void *rgba, uint32_t width,
                            uint32_t height, size_t stride, const char *name, ftex_Error *error)
{
    *texture = NULL;
    const size_t row = (size_t)4 * width;
    if (!rgba || !width || !height || FTEX_MAX(width, height) > FTEX_MAX_SIDE ||
        (stride && stride < row))
        return ftex_api_fail(error, ftex_InvalidArgument,
                             "expected pixels, sides of 1 to %d, and a stride of at least a row",
                             FTEX_MAX_SIDE);
    ftex_error cause;
    uint8_t *copy = ftex_try_alloc(row * height, &cause);
    if (!copy)
        return ftex_api_result(false, &cause, error);
    for (size_t y = 0; y < height; y++)
        memcpy(copy + y * row, (const uint8_t *)rgba + y * (stride ? stride : row), row);
    ftex_texture *image =
        ftex_texture_of_texels(copy, format_for(copy, row * height), width, height);
    image->traits.is_image = true;
    return hand_over(texture, image, name, &cause, error);
}

void ftex_closeTexture(ftex_Texture *texture)
{
    if (!texture)
        return;
    ftex_texture_close(texture->texture);
    free(texture->name);
    free(texture->layout);
    free(texture);
}

void ftex_describeTexture(const ftex_Texture *texture, ftex_Description *description)
{
    const ftex_texture *facts = texture->texture;
    const ftex_format *format = facts->format;
    *description = (ftex_Description){
        .container = facts->container,
        .unsupported = facts->undecodable,
        .width = facts->width,
        .height = facts->height,
        .vramBytes = ftex_texture_vram(facts),
        .isBottomUp = facts->traits.bottom_up,
        .isDamaged = ftex_texture_is_damaged(facts),
    };
    if (!format)
        return;
    description->format = format->name;
    description->mipCount = facts->mip_count;
    description->layerCount = facts->layer_count;
    description->faceCount = facts->face_count;
    description->channelCount = format->channels;
    description->isSrgb = format->srgb;
    description->isSigned = format->is_signed;
}

uint32_t ftex_mipSide(uint32_t side, uint32_t mip)
{
    return ftex_mip_side(side, mip);
}
