#include "validate/import.h"

#include <string.h>

#include "inspect/classify/identity.h"
#include "inspect/image/image.h"
#include "inspect/texture/reader.h"

static uint8_t remapped(const ftex_planes *stored, char source, uint32_t x, uint32_t y)
{
    static const char sources[] = "rgbaRGBA";
    const char *at = strchr(sources, source);
    if (!at)
        return source == '1' ? 255 : 0;
    const unsigned index = (unsigned)(at - sources);
    const uint8_t code = ftex_planes_row(stored, index % FTEX_CHANNELS, y)[x];
    return index < FTEX_CHANNELS ? code : 255 - code;
}

static uint8_t *convert_rows(const ftex_planes *stored, const ftex_import *import, uint8_t *texel)
{
    const char *sources = import->channels[0] ? import->channels : "rgba";
    for (uint32_t y = 0; y < stored->height; y++)
        for (uint32_t x = 0; x < stored->width; x++, texel += FTEX_CHANNELS) {
            for (unsigned channel = 0; channel < FTEX_CHANNELS; channel++)
                texel[channel] = remapped(stored, sources[channel], x, y);
            for (unsigned channel = 0; import->premultiplies && channel < FTEX_ALPHA; channel++)
                texel[channel] = (uint8_t)((texel[channel] * texel[FTEX_ALPHA] + 127) / 255);
        }
    return texel;
}

static ftex_texture *convert(const ftex_texture *image, const ftex_import *import,
                             ftex_error *error)
{
    enum { ROWS_PER_READ = 32 };
    uint8_t *texels = ftex_try_alloc((size_t)image->width * image->height * FTEX_CHANNELS, error);
    uint8_t *next = texels;
    ftex_reader reader = {0};
    for (uint32_t y = 0; next && y < image->height; y += ROWS_PER_READ) {
        const ftex_rect rows = {0, y, image->width, FTEX_MIN(image->height - y, ROWS_PER_READ)};
        ftex_planes stored;
        next = ftex_read_texels(&reader, image, image->surfaces, rows, &stored, error)
                   ? convert_rows(&stored, import, next)
                   : NULL;
    }
    ftex_reader_free(&reader);
    if (!next) {
        free(texels);
        return NULL;
    }
    ftex_texture *converted = ftex_texture_of_texels(texels, ftex_format_named("rgba8_unorm"),
                                                     image->width, image->height);
    converted->container = image->container;
    return converted;
}

static const ftex_texture *view_as_normal_map(const ftex_texture *stored,
                                              const ftex_context *context, ftex_texture *view,
                                              ftex_error *error)
{
    const ftex_demands demands = ftex_demands_of(context, stored->format);
    ftex_identity identity;
    if (!ftex_identify(stored, demands.name, demands.role, &identity, error))
        return NULL;
    if (identity.role != FTEX_ROLE_NORMAL)
        return stored;
    *view = *stored;
    if (context->import.ignores_srgb_tag && stored->format->srgb)
        view->format = ftex_format_retagged(stored->format, false, false);
    if (context->import.takes_y_from_alpha) {
        strcpy(view->traits.swizzle, "ra01");
        view->traits.layout = FTEX_LAYOUT_RG;
        view->traits.role = FTEX_ROLE_NORMAL;
    }
    return view;
}

const ftex_texture *ftex_as_imported(const ftex_texture *stored, const ftex_context *context,
                                     ftex_imported *imported, ftex_error *error)
{
    const ftex_import *import = &context->import;
    if (!stored->format)
        return stored;
    if (import->takes_y_from_alpha || import->ignores_srgb_tag)
        return view_as_normal_map(stored, context, &imported->view, error);
    const bool moves_channels = import->channels[0] && strcmp(import->channels, "rgba") != 0;
    const bool darkens =
        import->premultiplies && (moves_channels || ftex_live_channels(stored) > FTEX_ALPHA);
    if (!stored->traits.is_image || !(moves_channels || darkens))
        return stored;
    return imported->converted = convert(stored, import, error);
}

void ftex_imported_free(ftex_imported *imported)
{
    ftex_texture_close(imported->converted);
}
