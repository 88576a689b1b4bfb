#include "lint/vram.h"

#include "inspect/image/image.h"
#include "inspect/image/load.h"
#include "support/os/parallel.h"

static bool is_uploaded_by_a_model(const ftex_asset *image)
{
    for (size_t i = 0; i < image->linked_by.count; i++) {
        const ftex_link *link = image->linked_by.items[i];
        if (link->holder->reader->embedding && !link->is_fallback && !link->texture)
            return !image->folder->engine;
    }
    return false;
}

bool ftex_takes_vram(const ftex_job *job, bool is_image)
{
    return !job->asset->is_build_step && !job->is_second_copy &&
           (!is_image || is_uploaded_by_a_model(job->asset));
}

bool ftex_embedded_takes_vram(const ftex_job *job, ftex_embedded_image image,
                              const ftex_input *bytes)
{
    return image.is_weighed && ftex_takes_vram(job, false) &&
           !(job->asset->folder->engine && ftex_holds_image(bytes));
}

ftex_weight ftex_weigh_image(uint32_t width, uint32_t height)
{
    const bool has_size = width && height && FTEX_MAX(width, height) <= FTEX_MAX_SIDE;
    const uint64_t bytes = has_size ? ftex_rgba8_vram(width, height) : 0;
    return (ftex_weight){bytes, bytes};
}

ftex_weight ftex_weigh_texture(const ftex_texture *texture)
{
    if (texture->traits.is_image)
        return ftex_weigh_image(texture->width, texture->height);
    const uint64_t vram = ftex_texture_vram(texture);
    return (ftex_weight){vram, vram ? ftex_texture_rgba8_vram(texture) : 0};
}

/* What a job's headers say. */
typedef struct glimpse {
    uint64_t vram, largest;
    bool is_checkable;
} glimpse;

static void add_header(glimpse *total, ftex_texture *header, bool is_weighed, bool is_linted)
{
    const uint64_t vram = header && is_weighed ? ftex_weigh_texture(header).vram : 0;
    total->vram += vram;
    total->largest = FTEX_MAX(total->largest, vram);
    total->is_checkable |= header && is_linted && header->container && !header->undecodable;
    ftex_texture_close(header);
}

static void add_embedded_images(glimpse *total, const ftex_job *job)
{
    const ftex_embedding *embedding = job->asset->reader->embedding;
    ftex_refusal refusal = {0};
    size_t count = 0;
    void *opened =
        embedding && !job->asset->refusal ? embedding->open(job->asset, &count, &refusal) : NULL;
    for (size_t i = 0; opened && i < count; i++) {
        const ftex_embedded_image image = embedding->image(opened, i);
        ftex_input bytes;
        const char *name = image.is_linted || image.is_weighed
                               ? embedding->find(opened, i, &bytes, &refusal)
                               : NULL;
        if (!name)
            continue;
        ftex_texture *header = ftex_load_header(&bytes, name);
        add_header(total,
                   header ? header : ftex_load(ftex_input_alias(&bytes), name, &refusal.error),
                   ftex_embedded_takes_vram(job, image, &bytes), image.is_linted);
        ftex_input_close(&bytes);
    }
    if (opened)
        embedding->close(opened);
}

static void add_file(glimpse *total, const ftex_job *job)
{
    ftex_input bytes;
    ftex_error ignored;
    if (!ftex_input_open_unread(&bytes, job->path, &ignored))
        return;
    ftex_texture *image = ftex_load_header(&bytes, job->path);
    add_header(total, image ? image : ftex_asset_header(job->asset), ftex_takes_vram(job, image),
               job->kind == FTEX_JOB_TEXTURE);
    ftex_input_close(&bytes);
}

static glimpse glimpse_of(const ftex_job *job)
{
    glimpse total = {0};
    if (job->kind == FTEX_JOB_PROJECT_FILE)
        add_embedded_images(&total, job);
    else if (job->kind != FTEX_JOB_ARCHIVE)
        add_file(&total, job);
    return total;
}

typedef struct census {
    const ftex_plan *plan;
    glimpse *jobs;
} census;

static void count_job(void *context, size_t index)
{
    census *all = context;
    if (!all->plan->jobs[index].in_shard)
        all->jobs[index] = glimpse_of(&all->plan->jobs[index]);
}

void ftex_weigh_other_shards(const ftex_plan *plan, ftex_run_totals *totals)
{
    census all = {plan, ftex_alloc_zeroed(plan->job_count, sizeof *all.jobs)};
    ftex_parallel_for(plan->job_count, count_job, &all);
    for (size_t i = 0; i < plan->job_count; i++) {
        ftex_count_vram(totals, plan->jobs[i].path, all.jobs[i].largest);
        totals->vram += all.jobs[i].vram - all.jobs[i].largest;
    }
    free(all.jobs);
}

bool ftex_has_checkable_texture(const ftex_plan *plan)
{
    for (size_t i = 0; i < plan->job_count; i++)
        if (glimpse_of(&plan->jobs[i]).is_checkable)
            return true;
    return false;
}
