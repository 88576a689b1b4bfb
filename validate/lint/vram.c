#include "validate/lint/vram.h"

#include "project/gltf/model.h"
#include "support/os/parallel.h"
#include "validate/lint/selection.h"

typedef struct weight {
    uint64_t vram;
    bool is_checkable;
} weight;

static void add_texture(weight *total, ftex_texture *texture)
{
    if (texture && !texture->traits.is_image)
        total->vram += ftex_texture_vram(texture);
    total->is_checkable |= texture && texture->container && !texture->undecodable;
    ftex_texture_close(texture);
}

static weight weigh_model(const char *path)
{
    weight total = {0};
    ftex_model model;
    ftex_refusal refusal = {0};
    ftex_model_open(&model, path, &refusal);
    for (size_t i = 0; i < model.image_count; i++)
        if (model.images[i].is_plain)
            total.is_checkable |= ftex_model_image_is_linted(&model.images[i]);
        else if (model.images[i].is_embedded)
            add_texture(&total, ftex_model_open_image(&model, i, &refusal));
    ftex_model_free(&model);
    return total;
}

static weight weigh_job(const ftex_job *job)
{
    weight total = {.is_checkable = job->asset->kind == FTEX_ASSET_IMAGE};
    if (ftex_facts_of(job->asset)->material.embeds_images)
        return weigh_model(job->path);
    if (job->asset->kind <= FTEX_ASSET_TEXTURE && !total.is_checkable &&
        !ftex_job_is_passed_over(job))
        add_texture(&total, ftex_asset_header(job->asset));
    total.vram = ftex_is_intermediate(job->asset) ? 0 : total.vram;
    return total;
}

typedef struct census {
    const ftex_plan *plan;
    uint64_t *vram; /* for each job */
} census;

static void count_job(void *context, size_t index)
{
    census *all = context;
    all->vram[index] = weigh_job(&all->plan->jobs[index]).vram;
}

void ftex_weigh_run(const ftex_plan *plan, ftex_run_totals *totals)
{
    census all = {plan, ftex_alloc_zeroed(plan->job_count, sizeof *all.vram)};
    ftex_parallel_for(plan->job_count, count_job, &all);
    totals->vram_budget = plan->options->vram_budget;
    for (size_t i = 0; i < plan->job_count; i++)
        ftex_count_vram(totals, plan->jobs[i].path, all.vram[i]);
    free(all.vram);
}

bool ftex_has_checkable_texture(const ftex_plan *plan)
{
    for (size_t i = 0; i < plan->job_count; i++)
        if (weigh_job(&plan->jobs[i]).is_checkable)
            return true;
    return false;
}
