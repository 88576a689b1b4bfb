#include "lint/copies.h"

#include <inttypes.h>

#include "lint/cache/digest.h"
#include "lint/selection.h"
#include "support/os/parallel.h"

static bool is_packed_from_a_job(ftex_tree *tree, const ftex_asset *entry)
{
    const ftex_asset *loose = entry->loose ? entry->loose : ftex_tree_beside_archive(tree, entry);
    return loose && ftex_has_job(loose);
}

typedef struct namesake {
    ftex_job *job;
    char *identity; /* its content and name; NULL if it cannot be read */
} namesake;

static void identify(void *namesakes, size_t index)
{
    enum { PIECE = 128 << 10 };
    namesake *file = (namesake *)namesakes + index;
    ftex_input input;
    ftex_error ignored;
    if (!ftex_input_open_unread(&input, file->job->path, &ignored))
        return;
    ftex_buffer buffer = {0};
    ftex_digest chain[2] = {{0}};
    bool is_read = true;
    for (uint64_t at = 0; is_read && at < input.size; at += PIECE) {
        const size_t size = (size_t)FTEX_MIN(input.size - at, PIECE);
        const uint8_t *bytes = ftex_input_view(&input, at, size, &buffer, &ignored);
        is_read = bytes;
        chain[1] = ftex_digest_of(bytes, is_read ? size : 0);
        chain[0] = ftex_digest_of(chain, sizeof chain);
    }
    if (is_read)
        file->identity = ftex_sprintf("%" PRIx64 " %" PRIx64 " %s", chain->low, chain->high,
                                      file->job->asset->name);
    free(buffer.data);
    ftex_input_close(&input);
}

static bool is_entry(const ftex_job *job)
{
    return job->asset->folder->archive;
}

/* Only the files whose name is both among the loose ones and among the entries are read. */
static void mark_by_content(ftex_plan *plan)
{
    ftex_table names[2] = {{0}}, loose = {0};
    ftex_job *const end = plan->jobs + plan->job_count;
    for (ftex_job *job = plan->jobs; job < end; job++)
        if (!job->is_second_copy)
            ftex_table_put(&names[is_entry(job)], job->asset->name, job);
    namesake *files = NULL;
    size_t count = 0;
    for (ftex_job *job = plan->jobs; job < end; job++)
        if (!job->is_second_copy && ftex_table_get(&names[!is_entry(job)], job->asset->name))
            FTEX_PUSH(files, count, (namesake){job, NULL});
    ftex_parallel_for(count, identify, files);
    for (size_t i = 0; i < count; i++)
        if (files[i].identity && !is_entry(files[i].job))
            ftex_table_put(&loose, files[i].identity, &files[i]);
    for (size_t i = 0; i < count; i++)
        if (files[i].identity && is_entry(files[i].job))
            files[i].job->is_second_copy = ftex_table_get(&loose, files[i].identity);
    for (size_t i = 0; i < count; i++)
        free(files[i].identity);
    free(files);
    ftex_table_free(&loose);
    ftex_table_free(&names[0]);
    ftex_table_free(&names[1]);
}

void ftex_mark_second_copies(ftex_plan *plan)
{
    bool has_other_entries = false;
    for (size_t i = 0; i < plan->job_count; i++) {
        ftex_job *job = &plan->jobs[i];
        job->is_second_copy = is_entry(job) && is_packed_from_a_job(plan->tree, job->asset);
        has_other_entries |= is_entry(job) && !job->is_second_copy;
    }
    if (has_other_entries)
        mark_by_content(plan);
}
