/* One file while it is dumped, and the steps that each add to what is said about it. */
#ifndef FTEX_DUMP_JOB_H
#define FTEX_DUMP_JOB_H

#include <cJSON.h>

#include "dump/output_names.h"
#include "dump/request.h"
#include "dump/statistics.h"
#include "support/cli/overwrite.h"

/* What is measured of one face of one layer. */
typedef struct ftex_chain_figures {
    ftex_statistics *mips; /* owned; by level, of the rows that can be read */
    ftex_convention convention;
} ftex_chain_figures;

typedef struct ftex_dump_job {
    const ftex_dump_request *request;
    const ftex_output_names *names;
    const ftex_overwrite_guard *guard;
    size_t index; /* in the search */
    const char *path;
    bool named; /* given by the user, not found in a folder */

    ftex_texture *texture;
    bool is_in_damaged_model; /* which is why it could not be opened */
    char *image_name;         /* owned; what a model calls it, or NULL */
    uint64_t image_bytes;     /* taken from the run's budget while it is open */
    ftex_identity identity;
    unsigned tolerated; /* a bit for each kind of defect that is an error, but not to its loader */
    ftex_convention wanted_green; /* by a use of it or by the user; else none */
    char *wanted_by;              /* owned; who wants that, in words */
    uint32_t chain;
    ftex_chain_figures figures; /* of that chain; zeroed if nothing needs them */

    ftex_text text;
    cJSON *json;
    ftex_strings outputs;  /* files written */
    ftex_strings skipped;  /* what was asked for and does not apply to this file */
    ftex_strings troubles; /* "PATH: cause"; any makes the exit status 2 */
} ftex_dump_job;

static inline const ftex_surface *ftex_job_mip(const ftex_dump_job *job, uint32_t level)
{
    return &ftex_chain(job->texture, job->chain)[level];
}

static inline bool ftex_job_is_error(const ftex_dump_job *job, const ftex_defect *defect)
{
    return ftex_defect_is_error(defect->kind) && !(job->tolerated >> defect->kind & 1);
}

/* Whether any defect is. */
bool ftex_job_is_damaged(const ftex_dump_job *job);

/* Records that a file could not be read or written. Returns false. */
bool ftex_job_fail(ftex_dump_job *job, const char *path, const ftex_error *error);

/* Records that a part of the request does not apply. That is trouble if the user named the file
 * and it is not damaged, since then the request is at fault. Returns false. */
FTEX_PRINTF(2, 3) bool ftex_job_refuse(ftex_dump_job *job, const char *format, ...);

bool ftex_job_measure(const ftex_dump_job *job, uint32_t chain, bool histograms,
                      ftex_chain_figures *figures, ftex_error *error);

/* The level that --mip names; else the first whole one; else the first with a row that survives.
 * Refuses one that is missing or lost. */
bool ftex_job_choose_mip(ftex_dump_job *job, uint32_t *level);

/* The same, and refuses a view or a crop that does not fit the texture. */
bool ftex_job_can_draw(ftex_dump_job *job, uint32_t *level);

/* After that: a mip as the request wants it drawn, --max-size aside. */
ftex_preview ftex_job_preview(const ftex_dump_job *job, uint32_t chain, uint32_t level);

/* ftex_output_path, with the image, layer and face among the tags. */
char *ftex_job_output_name(const ftex_dump_job *job, const char *destination, const char *tags,
                           const char *part, const char *extension);

/* The same; but NULL, with the trouble recorded, if an input or somebody's image is there. */
char *ftex_job_output_path(ftex_dump_job *job, const char *destination, const char *tags,
                           const char *part, const char *extension);

/* Takes over `path`. `error` counts only if the file was not written. */
void ftex_job_record_output(ftex_dump_job *job, char *path, bool written, const ftex_error *error);

/* summary.c: into `text`. */
void ftex_dump_heading(ftex_dump_job *job); /* the header's facts, and the defects */
void ftex_dump_tables(ftex_dump_job *job);  /* needs the figures */

/* json.c: all of that, and histograms, as a new object. */
cJSON *ftex_dump_json(const ftex_dump_job *job);
void ftex_dump_add_chain(cJSON *object, const ftex_dump_job *job, uint32_t chain,
                         const ftex_chain_figures *figures);

/* probe.c and upload.c: into `json` if there is one, else into `text`. */
void ftex_dump_block(ftex_dump_job *job);
void ftex_dump_texel(ftex_dump_job *job);
void ftex_dump_upload(ftex_dump_job *job);

/* pictures.c: --out and --show. */
void ftex_dump_pictures(ftex_dump_job *job);

/* invert.c: --invert-green. */
void ftex_dump_inverted_copy(ftex_dump_job *job);

/* html.c: needs the figures. */
void ftex_dump_page(ftex_dump_job *job);
void ftex_dump_page_of_failure(ftex_dump_job *job, const ftex_error *failure); /* needs nothing */

#endif
