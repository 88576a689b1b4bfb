/* One file while it is dumped, and the steps that each add to what is said about it. */
#ifndef FTEX_INSPECT_DUMP_SUBJECT_H
#define FTEX_INSPECT_DUMP_SUBJECT_H

#include <cJSON.h>

#include "inspect/dump/request.h"
#include "inspect/dump/statistics.h"
#include "inspect/dump/targets.h"

typedef struct ftex_subject {
    const ftex_dump_request *request;
    const ftex_targets *targets;
    size_t index; /* in the search */
    const char *path;
    bool named; /* given by the user, not found in a folder */

    ftex_texture *texture;
    ftex_identity identity;
    uint32_t chain;
    ftex_statistics *statistics; /* by level, for the sound ones; NULL if nothing needs them */

    ftex_text text;
    cJSON *json;
    ftex_strings outputs;  /* files written */
    ftex_strings skipped;  /* what was asked for and does not apply to this file */
    ftex_strings troubles; /* "PATH: cause"; any makes the exit status 2 */
} ftex_subject;

static inline const ftex_surface *ftex_subject_mip(const ftex_subject *subject, uint32_t level)
{
    return &ftex_chain(subject->texture, subject->chain)[level];
}

/* Records that a file could not be read or written. Returns false. */
bool ftex_subject_fail(ftex_subject *subject, const char *path, const ftex_error *error);

/* Records that a part of the request does not apply. That is trouble if the user named the file
 * and it is not damaged, since then the request is at fault. Returns false. */
FTEX_PRINTF(2, 3) bool ftex_subject_refuse(ftex_subject *subject, const char *format, ...);

/* The level that --mip names, else the first sound one. Refuses one that is missing or damaged. */
bool ftex_subject_choose_mip(ftex_subject *subject, uint32_t *level);

/* Chooses a mip, and describes every mip as the request wants it drawn, --max-size aside.
 * Refuses a view or a crop that does not fit the texture. */
bool ftex_subject_previews(ftex_subject *subject, uint32_t *chosen,
                           ftex_preview mips[FTEX_MAX_MIPS]);

/* ftex_targets_path, with the layer and face among the tags. On NULL, the trouble is recorded. */
char *ftex_subject_output_path(ftex_subject *subject, const char *target, const char *tags,
                               const char *part, const char *extension);

/* Takes over `path`. `error` counts only if the file was not written. */
void ftex_subject_record_output(ftex_subject *subject, char *path, bool written,
                                const ftex_error *error);

/* summary.c: into `text`. */
void ftex_dump_heading(ftex_subject *subject); /* the header's facts, and the defects */
void ftex_dump_tables(ftex_subject *subject);  /* needs the statistics */

/* report.c: all of that, and histograms, as a new object. */
cJSON *ftex_dump_report(const ftex_subject *subject);

/* probe.c and upload.c: into `json` if there is one, else into `text`. */
void ftex_dump_block(ftex_subject *subject);
void ftex_dump_texel(ftex_subject *subject);
void ftex_dump_upload(ftex_subject *subject);

/* pictures.c: --out and --show. */
void ftex_dump_pictures(ftex_subject *subject);

/* html.c: needs the statistics. */
void ftex_dump_page(ftex_subject *subject);

#endif
