#include "validate/lint/file_report.h"

ftex_file_report *ftex_file_report_new(const char *path)
{
    ftex_file_report *report = ftex_alloc(sizeof *report);
    *report = (ftex_file_report){.path = ftex_copy(path), .image = FTEX_NO_IMAGE};
    return report;
}

void ftex_file_report_describe(ftex_file_report *report, const ftex_texture *texture,
                               const ftex_context *context)
{
    const ftex_verdict *verdict = &report->verdict;
    report->is_texture = true;
    report->container = texture->container;
    report->format = texture->format ? texture->format->name : NULL;
    report->width = texture->width;
    report->height = texture->height;
    report->mip_count = texture->mip_count;
    report->layer_count = texture->layer_count;
    report->face_count = texture->face_count;
    report->vram =
        texture->traits.is_image || context->is_intermediate ? 0 : ftex_texture_vram(texture);
    if (report->vram)
        report->rgba8_vram = ftex_texture_rgba8_vram(texture);
    if (context->role_file && verdict->identity.role_from >= FTEX_FROM_SIDECAR &&
        verdict->identity.role_from != FTEX_FROM_OPTION)
        report->role_file = ftex_copy(context->role_file);
    report->has_stated_convention = context->has_convention;
    report->is_not_compared =
        context->origin.source.is_known &&
        (context->origin.trouble ||
         (verdict->has_source && verdict->source.verdict > FTEX_SOURCE_DIFFERS));
    if (verdict->has_source && verdict->source.loss.scale > 0)
        report->source_path = ftex_copy(context->origin.path);
}

size_t ftex_fixed_count(const ftex_file_report *report)
{
    size_t count = 0;
    for (size_t i = 0; i < report->mending.count; i++)
        count += !report->mending.outcomes[i].obstacle;
    return count;
}

void ftex_file_report_free(ftex_file_report *report)
{
    for (ftex_file_report *next; report; report = next) {
        next = report->next;
        free(report->path);
        free(report->image_name);
        free(report->trouble);
        free(report->unwritten);
        free(report->absent_masters);
        free(report->role_file);
        free(report->source_path);
        free(report->json);
        ftex_findings_free(&report->verdict.findings);
        ftex_mending_free(&report->mending);
        ftex_strings_free(&report->previews);
        ftex_illustrations_free(&report->illustrations);
        ftex_baseline_free(&report->recorded);
        free(report);
    }
}
