#include "lint/job_context.h"

#include "lint/configs.h"
#include "lint/selection.h"
#include "project/rules.h"
#include "project/targets.h"
#include "support/cli/standard_input.h"
#include "validate/rules/evidence.h"

static void start(const ftex_plan *plan, const ftex_job *job, ftex_description *description)
{
    description->budget = plan->image_memory;
    description->context.name = job->path;
    description->context.policy = (ftex_policy){.settings = ftex_job_settings(plan, job),
                                                .config = job->config ? job->config->path : NULL,
                                                .ignores_sources = plan->options->no_sources};
}

static bool can_be_judged(const ftex_refusal *refusal, ftex_error *error)
{
    return !refusal || refusal->kind != FTEX_REFUSED_UNREADABLE ||
           FTEX_FAIL(error, "%s", refusal->error.message);
}

static bool describe_archive(ftex_description *description, ftex_error *error)
{
    bool is_cut_short;
    const ftex_refusal *refusal = ftex_archive_refusal(description->context.name, &is_cut_short);
    description->context.hooks = &ftex_refused_archive_hooks;
    description->context.storage = FTEX_UNWRITABLE;
    return refusal && refusal->kind == FTEX_REFUSED_PAST_LIMIT
               ? FTEX_FAIL(error, "%s", refusal->error.message)
               : can_be_judged(refusal, error);
}

/* A missing texture has the role that the config gives its own name. */
static void add_role_of_missing(const ftex_job *job, ftex_description *description)
{
    ftex_role_claim *role = &description->context.policy.settings.role;
    if (role->role || !job->config)
        return;
    char *path =
        ftex_folder_path_from(job->config->folder, job->listed->folder, description->missing);
    const ftex_settings settings = ftex_config_settings(&job->config->config, path);
    *role = settings.role;
    free(settings.rules);
    free(path);
}

static void add_suspect(const ftex_plan *plan, const ftex_job *job, bool mends,
                        ftex_description *description)
{
    const ftex_asset *suspect = description->suspect;
    description->is_suspect_reported =
        !mends && ftex_has_job(suspect) &&
        suspect->folder->configured == job->listed->folder->configured;
    description->suspect_settings =
        ftex_job_settings(plan, &(ftex_job){.listed = suspect, .config = job->config});
}

bool ftex_describe_job(const ftex_plan *plan, const ftex_job *job, const ftex_texture *texture,
                       bool mends, ftex_description *description, ftex_error *error)
{
    ftex_context *context = &description->context;
    start(plan, job, description);
    if (job->kind == FTEX_JOB_ARCHIVE)
        return describe_archive(description, error);
    description->texture = texture;
    ftex_describe(job->asset, description);
    if (ftex_is_standard_input(job->path))
        context->storage = FTEX_UNWRITABLE;
    if (!context->target && !context->use_count)
        context->target = ftex_target_of_file(texture, job->path);
    /* An image is made from nothing, but it has to show what its fallback does. */
    if (texture && texture->traits.is_image && !description->source_is_fallback)
        ftex_set_source(description, NULL, false, false);
    if (description->missing)
        add_role_of_missing(job, description);
    if (description->suspect)
        add_suspect(plan, job, mends, description);
    return can_be_judged(job->asset->refusal, error) && ftex_open_source(description, error);
}

static void report_refused_image(const ftex_evidence *evidence, ftex_findings *findings)
{
    ftex_report_refusal(evidence->context->facts, "the model cannot be loaded", findings);
}

bool ftex_describe_image_of_job(const ftex_plan *plan, const ftex_job *job, void *opened,
                                size_t index, const ftex_refusal *refusal,
                                ftex_description *description, ftex_error *error)
{
    static const ftex_project_hooks refused_hooks = {.check = report_refused_image};
    start(plan, job, description);
    ftex_describe_embedded(job->asset, opened, index, description);
    if (!refusal)
        return ftex_open_source(description, error);
    description->context.hooks = &refused_hooks;
    description->context.facts = refusal;
    return can_be_judged(refusal, error);
}
