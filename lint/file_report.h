/* What is said of one file, or of one image inside a model. */
#ifndef FTEX_LINT_FILE_REPORT_H
#define FTEX_LINT_FILE_REPORT_H

#include "lint/baseline.h"
#include "lint/page/report.h"
#include "support/base/text.h"
#include "validate/repair/mend.h"

/* What is shown of a texture once it is closed. */
typedef struct ftex_texture_entry {
    const char *container, *format; /* either may be NULL */
    uint32_t width, height, mip_count, layer_count, face_count;
    bool is_not_compared; /* with a known source that exists */
    char *role_file;      /* the project file or config that gave the role, or NULL */
    char *import_file;    /* that holds its import settings, or NULL */
    char *source_path;    /* the image against which a loss was measured, or NULL */
} ftex_texture_entry;

/* Bytes of video memory: as it is, and as RGBA8 with all mips. */
typedef struct ftex_weight {
    uint64_t vram, rgba8_vram;
} ftex_weight;

/* What --fix did, or would do, for earlier or present findings. */
typedef struct ftex_fix_record {
    ftex_repairs repairs;
    ftex_illustrations illustrations; /* of their outcomes, for --report */
    bool is_dry_run;
    bool has_failed;     /* for want of memory, or of a file that can be read or written */
    const char *unfixed; /* why, if a finding remains because of that; else NULL */
    bool is_outdated;    /* a file may have been written since it was linted */
} ftex_fix_record;

/* The strings are owned, unless they are const. */
typedef struct ftex_file_report {
    char *path;
    char *baseline_path; /* NULL unless a baseline is being written */
    int image;           /* within a model, or FTEX_NO_IMAGE */
    char *image_name;    /* or NULL */
    char *trouble;       /* why it could not be read, or NULL */
    bool is_skipped;     /* it was named, but is nothing that is linted */
    ftex_verdict verdict;
    ftex_texture_entry *texture; /* NULL if it is none */
    ftex_weight weight;          /* also of an image that is not listed */
    ftex_fix_record fix;

    ftex_strings previews; /* empty, or a path or NULL for each finding */
    char *unwritten;       /* why a preview or an illustration could not be made, or NULL */
    ftex_illustrations illustrations;   /* for --report */
    char *json;                         /* made by the thread that linted it; may be NULL */
    struct ftex_report_entry **entries; /* the same for the CI formats, in a file's first report */
    struct ftex_file_report *next;      /* of the same file */
} ftex_file_report;

ftex_file_report *ftex_file_report_new(const char *path);

/* Frees those that follow it too. Accepts NULL. */
void ftex_file_report_free(ftex_file_report *report);

/* Copies what is shown of a texture, whose verdict the report has. */
void ftex_file_report_describe(ftex_file_report *report, const ftex_texture *texture,
                               const ftex_context *context);

static inline const char *ftex_preview_path(const ftex_file_report *report, size_t finding)
{
    return finding < report->previews.count ? report->previews.items[finding] : NULL;
}

/* How many findings --fix mended, or would. */
static inline size_t ftex_fixed_count(const ftex_file_report *report)
{
    return ftex_mended_count(&report->fix.repairs);
}

/* A project file is shown only if something is wrong with it, or was. */
static inline bool ftex_is_shown(const ftex_file_report *report)
{
    return report->texture || report->trouble || report->verdict.findings.count ||
           ftex_fixed_count(report);
}

static inline bool ftex_has_nothing_to_say(const ftex_file_report *report)
{
    const ftex_resolution *resolution = &report->verdict.resolution;
    return !ftex_is_shown(report) && !report->next && !report->is_skipped && !report->weight.vram &&
           !resolution->waived.count && !resolution->stale_waivers;
}

#endif
