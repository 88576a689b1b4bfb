#include "lint/file_report.h"

ftex_file_report *ftex_file_report_new(const char *path)
{
    ftex_file_report *report = ftex_alloc(sizeof *report);
    *report = (ftex_file_report){.path = ftex_copy(path), .image = FTEX_NO_IMAGE};
    return report;
}

static char *copy_if(bool is_wanted, const char *string)
{
    return is_wanted && string ? ftex_copy(string) : NULL;
}

void ftex_file_report_describe(ftex_file_report *report, const ftex_texture *texture,
                               const ftex_context *context)
{
    const ftex_verdict *verdict = &report->verdict;
    const ftex_given_source *source = &context->source;
    const bool is_compared = ftex_source_is(verdict, FTEX_SOURCE_MATCHES) ||
                             ftex_source_is(verdict, FTEX_SOURCE_DIFFERS);
    report->texture = ftex_alloc(sizeof *report->texture);
    *report->texture = (ftex_texture_entry){
        .container = texture->container,
        .format = texture->format ? texture->format->name : NULL,
        .width = texture->width,
        .height = texture->height,
        .mip_count = texture->mip_count,
        .layer_count = texture->layer_count,
        .face_count = texture->face_count,
        .is_not_compared = source->image.is_known && !context->policy.ignores_sources &&
                           (source->trouble || (verdict->source.was_compared && !is_compared)),
        .role_file = copy_if(verdict->identity.role_from == verdict->demands.role.from,
                             verdict->demands.role_file),
        .import_file = copy_if(true, context->import.file),
        .source_path = copy_if(verdict->source.was_compared && verdict->source.match.loss.scale > 0,
                               source->path)};
}

static void free_entry(ftex_texture_entry *entry)
{
    if (!entry)
        return;
    free(entry->role_file);
    free(entry->import_file);
    free(entry->source_path);
    free(entry);
}

void ftex_file_report_free(ftex_file_report *report)
{
    for (ftex_file_report *next; report; report = next) {
        next = report->next;
        free(report->path);
        free(report->baseline_path);
        free(report->image_name);
        free(report->trouble);
        free(report->unwritten);
        free(report->json);
        free_entry(report->texture);
        ftex_verdict_free(&report->verdict);
        ftex_repairs_free(&report->fix.repairs);
        ftex_illustrations_free(&report->fix.illustrations);
        ftex_strings_free(&report->previews);
        ftex_illustrations_free(&report->illustrations);
        free(report);
    }
}
