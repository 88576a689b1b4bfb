/* The folder that ftex-lint --report writes: index.html, and in pictures/ a bundle for each error,
 * warning and repair, which the page loads when it is chosen. */
#ifndef FTEX_LINT_PAGE_REPORT_H
#define FTEX_LINT_PAGE_REPORT_H

#include <cJSON.h>

#include "support/base/text.h"
#include "validate/repair/mend.h"

#define FTEX_LINT_PAGE_SUBFOLDER "pictures"

typedef struct ftex_lint_page ftex_lint_page;

/* The pictures of one texture's findings, in their order. Starts zeroed. */
typedef struct ftex_illustrations {
    struct ftex_held_illustration *items;
    size_t count;
} ftex_illustrations;

/* `problems` are those of the search for files, each "PATH: cause". */
ftex_lint_page *ftex_lint_page_new(const ftex_strings *problems);

/* Any number of threads may call this, each while its texture is open and after ftex_advise. It
 * fails only if the texture cannot be read. */
bool ftex_lint_page_illustrate(const ftex_lint_page *page, const ftex_texture *texture,
                               const ftex_context *context, const ftex_verdict *verdict,
                               ftex_illustrations *illustrations, ftex_error *error);

/* The same for the outcomes of ftex_mend, before its file is freed. `texture` is NULL if it was
 * missing. */
bool ftex_lint_page_illustrate_repairs(const ftex_lint_page *page, const ftex_texture *texture,
                                       const ftex_context *context, const ftex_verdict *verdict,
                                       const ftex_repairs *repairs,
                                       ftex_illustrations *illustrations, ftex_error *error);

void ftex_illustrations_free(ftex_illustrations *illustrations);

/* The rest is for one thread, and for the files in order. */

/* Moves the pictures into the page, whose size is limited. The next two do it if this has not. */
void ftex_lint_page_keep(ftex_lint_page *page, ftex_illustrations *illustrations);

/* Gives the "fixed" of a file's entry their pictures, before it is added. */
void ftex_lint_page_add_repairs(ftex_lint_page *page, cJSON *file, const ftex_repairs *repairs,
                                ftex_illustrations *illustrations);

/* Takes over a file's entry in the JSON report, and empties
 * `illustrations`. */
void ftex_lint_page_add(ftex_lint_page *page, cJSON *file, ftex_illustrations *illustrations);

/* Writes the files. Takes over the JSON report's summary, and frees the page. */
bool ftex_lint_page_finish(ftex_lint_page *page, const char *folder, cJSON *summary,
                           ftex_error *error);

/* Whether a file in the subfolder has a name that this report gives. */
bool ftex_is_lint_page_file(const char *name);

#endif
