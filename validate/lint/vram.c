#include "validate/lint/vram.h"

#include "inspect/image/image.h"
#include "inspect/image/load.h"
#include "support/os/parallel.h"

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

static weight weigh_embedded_images(const ftex_asset *file)
{
    const ftex_embedding *embedding = file->reader->embedding;
    weight total = {0};
    ftex_refusal refusal = {0};
    size_t count = 0;
    void *opened = embedding && !file->refusal ? embedding->open(file, &count, &refusal) : NULL;
    for (size_t i = 0; opened && i < count; i++) {
        const ftex_embedded_image image = embedding->image(opened, i);
        ftex_input bytes;
        const char *name = image.is_linted ? embedding->find(opened, i, &bytes, &refusal) : NULL;
        if (name && ftex_holds_image(&bytes)) {
            total.is_checkable = true;
            ftex_input_close(&bytes);
        } else if (name) {
            add_texture(&total, ftex_load(bytes, name, &refusal.error));
        }
    }
    if (opened)
        embedding->close(opened);
    return total;
}

static weight weigh_job(const ftex_job *job)
{
    weight total = {0};
    if (job->kind == FTEX_JOB_PROJECT_FILE)
        total = weigh_embedded_images(job->asset);
    else if (job->kind == FTEX_JOB_TEXTURE && job->asset->kind == FTEX_ASSET_IMAGE)
        total.is_checkable = ftex_is_image_name(job->asset->name);
    else if (job->kind == FTEX_JOB_TEXTURE)
        add_texture(&total, ftex_asset_header(job->asset));
    total.vram = job->asset->is_build_step || job->is_second_copy ? 0 : total.vram;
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
