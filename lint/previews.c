#include "lint/previews.h"

#include <ctype.h>

#include "inspect/preview/board.h"
#include "lint/page/scene.h"
#include "support/base/path.h"

enum { LONGEST_STEM = 100 };

/* One flat folder of plain names: no path in an asset chooses where a picture is written, and the
 * hash keeps namesakes apart, across shards too. */
static char *preview_path(const ftex_plan *plan, const ftex_job *job,
                          const ftex_file_report *report, size_t index)
{
    const ftex_findings *findings = &report->verdict.findings;
    size_t length = (size_t)(job->asset->suffix - job->asset->name), earlier = 0;
    char *stem = ftex_copy_part(job->asset->name, FTEX_MIN(length, LONGEST_STEM));
    for (char *at = stem; *at; at++)
        *at = isalnum((uint8_t)*at) ? *at : '_';
    for (size_t i = 0; i < index; i++)
        earlier += findings->items[i].rule == findings->items[index].rule;
    ftex_text name = {0};
    ftex_text_printf(&name, "%s-%08x", stem, (unsigned)ftex_job_hash(plan, job));
    if (report->image != FTEX_NO_IMAGE)
        ftex_text_printf(&name, "-%d", report->image);
    ftex_text_printf(&name, ".%s", findings->items[index].rule->id);
    if (earlier)
        ftex_text_printf(&name, "-%zu", earlier + 1);
    ftex_text_add(&name, ".png");
    char *path = ftex_path_join(plan->options->previews, name.data);
    free(name.data);
    free(stem);
    return path;
}

static char *write_preview(const ftex_plan *plan, const ftex_job *job, const ftex_texture *texture,
                           ftex_file_report *report, size_t index)
{
    const ftex_finding *finding = &report->verdict.findings.items[index];
    uint32_t level = finding->mip == FTEX_NO_MIP ? 0 : (uint32_t)finding->mip;
    if (!finding->in_texels || !ftex_chain(texture, finding->chain)[level].sound)
        return NULL;
    char *path = preview_path(plan, job, report, index);
    char *title = ftex_sprintf("%s: %s", job->asset->name, finding->rule->id);
    ftex_preview mip = ftex_preview_of(texture, &report->verdict.identity, finding->chain, level);
    mip.light = ftex_light_for(mip.light, report->verdict.demands.green.convention);
    ftex_error error;
    if (!ftex_write_marked_png(path, title, mip, level, ftex_stored_region(&mip, finding),
                               &error)) {
        free(report->unwritten);
        report->unwritten = ftex_sprintf("cannot write %s: %s", path, error.message);
        free(path);
        path = NULL;
    }
    free(title);
    return path;
}

void ftex_write_previews(const ftex_plan *plan, const ftex_job *job, const ftex_texture *texture,
                         ftex_file_report *report)
{
    for (size_t i = 0; i < report->verdict.findings.count; i++)
        ftex_strings_adopt(&report->previews, write_preview(plan, job, texture, report, i));
}
