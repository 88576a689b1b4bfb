/* HTML pages that need no network. Each has this folder's styles and scripts, and then its own
 * parts. scripts/embed.mk turns the files into strings. */
#ifndef FTEX_INSPECT_PREVIEW_PAGE_H
#define FTEX_INSPECT_PREVIEW_PAGE_H

#include "inspect/preview/embed.h"
#include "support/os/output.h"

typedef struct ftex_page_parts {
    const char *body, *style;
    const char *script;     /* a module */
    const char *helpers[5]; /* scripts that add to `ftex` before it runs; ends with NULL */
} ftex_page_parts;

typedef struct ftex_page {
    ftex_output output;
    const ftex_page_parts *parts;
    ftex_picture_store pictures; /* become the page's elements of class "picture" */
} ftex_page;

/* After success, end with ftex_page_finish, or with ftex_output_abandon on `output`. */
bool ftex_page_start(ftex_page *page, const char *path, const ftex_page_parts *parts,
                     ftex_error *error);

/* Embeds `data`, which scripts see as ftex.data, and deletes it. The script sets the title. */
bool ftex_page_finish(ftex_page *page, cJSON *data, ftex_error *error);

/* Both of those, for the index.html of a report, whose pictures are in bundles. */
bool ftex_write_report_index(const char *folder, const ftex_page_parts *parts, cJSON *data,
                             ftex_error *error);

#endif
