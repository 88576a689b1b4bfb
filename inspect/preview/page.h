/* Self-contained HTML pages. Each has this folder's style and scripts, which give it the views and
 * the zoom-and-pan viewer, and then its own parts. scripts/embed.mk turns the files into strings.
 */
#ifndef FTEX_INSPECT_PREVIEW_PAGE_H
#define FTEX_INSPECT_PREVIEW_PAGE_H

#include <cJSON.h>

#include "inspect/preview/view.h"
#include "support/os/output.h"

typedef struct ftex_page_parts {
    const char *body, *style, *script;
} ftex_page_parts;

typedef struct ftex_page {
    ftex_output output;
    const ftex_page_parts *parts;
    unsigned picture_count;
} ftex_page;

/* After success, end with ftex_page_finish, or with ftex_output_abandon on `output`. */
bool ftex_page_start(ftex_page *page, const char *path, const ftex_page_parts *parts,
                     ftex_error *error);

/* Embeds a PNG, and adds its number to `object` under `key`, for ftex.loadPicture. */
bool ftex_page_add_picture(ftex_page *page, cJSON *object, const char *key, ftex_drawing drawing,
                           ftex_error *error);

/* Embeds a preview's region, at the preview's size, as a sampler sees it; its view is ignored.
 * Adds an object under `key` for ftex.loadTexels, from which the script can paint any view. */
bool ftex_page_add_texels(ftex_page *page, cJSON *object, const char *key, ftex_preview preview,
                          ftex_error *error);

/* Embeds `data`, which scripts see as ftex.data, and deletes it. The script sets the title. */
bool ftex_page_finish(ftex_page *page, cJSON *data, ftex_error *error);

#endif
