/* Pictures for a page's script: numbered PNGs in base64, and JSON that says what they show.
 * texels.js loads them. Rectangles in that JSON are in the texels of the upright mip. */
#ifndef FTEX_INSPECT_PREVIEW_EMBED_H
#define FTEX_INSPECT_PREVIEW_EMBED_H

#include <cJSON.h>

#include "inspect/image/png_writer.h"
#include "inspect/preview/view.h"

/* Where the pictures go: a page (page.h), or a bundle. */
typedef struct ftex_picture_store {
    ftex_byte_sink *sink;
    void *context;
    const char *before, *after; /* each picture */
    unsigned count;
    uint32_t checksum; /* of all that has gone to the sink */
} ftex_picture_store;

/* A sink whose context is a FILE. A failed write shows only in ferror(). */
ftex_byte_sink ftex_stream_sink;

/* A bundle is a script beside a report, which ftex.loadBundle runs when it needs the pictures. */
ftex_picture_store ftex_bundle_start(ftex_byte_sink *sink, void *context);

/* Adds the JSON, and deletes it. Returns the bundle's stamp, which tells it from any other. */
uint32_t ftex_bundle_end(ftex_picture_store *bundle, cJSON *data);

/* Adds under `key` what ftex.loadBundle takes, given a bundle's relative URI and its stamp. */
void ftex_json_add_bundle(cJSON *object, const char *key, const char *uri, uint32_t stamp);

/* Adds under `key`, and returns, a layer that covers a frame and has no part yet. */
cJSON *ftex_embed_layer(cJSON *object, const char *key, ftex_rect frame);

/* Adds a part to a layer: first one for all of it, then any that show a place in more detail. */
bool ftex_embed_part(ftex_picture_store *store, cJSON *layer, ftex_rect region,
                     ftex_drawing drawing, ftex_error *error);

/* Adds a layer with a preview's view. Some row of its region must be readable. */
bool ftex_embed_view(ftex_picture_store *store, cJSON *object, const char *key,
                     ftex_preview preview, ftex_error *error);

/* The same with the codes that a sampler reads, from which the script can paint most views. If the
 * preview is shrunk, the upright `details` are added texel for texel. */
bool ftex_embed_texels(ftex_picture_store *store, cJSON *object, const char *key,
                       ftex_preview preview, const ftex_rect *details, size_t detail_count,
                       ftex_error *error);

#endif
