#include "inspect/dump/batch.h"

#include <inttypes.h>
#include <string.h>

#include "inspect/container/export.h"
#include "inspect/dump/job.h"
#include "inspect/project/project.h"
#include "support/base/json.h"
#include "support/cli/process.h"
#include "support/cli/progress.h"
#include "support/os/parallel.h"

enum { SCHEMA_VERSION = 1 };

/* What is left of a job while it waits for its turn to be printed. */
typedef struct result {
    char *printed;
    ftex_strings troubles;
    bool damaged, served; /* the second: some of what was asked for applied */
} result;

typedef struct batch {
    const ftex_dump_request *request;
    FILE *stream; /* for the report */
    ftex_search search;
    ftex_tree tree;
    ftex_assets assets; /* one for each file, unless --role decides */
    ftex_output_names names;
    result *results;
    ftex_progress progress;
    size_t printed, damaged, served, troubled;
} batch;

static bool wants_tables(const ftex_dump_request *request)
{
    return !(request->arguments.quiet || request->out || request->html || request->export_path ||
             request->show || request->block.given || request->texel.given || request->upload);
}

static bool choose_chain(ftex_dump_job *job)
{
    const ftex_dump_request *request = job->request;
    const ftex_texture *texture = job->texture;
    if (!texture->mip_count)
        return true;
    if (request->layer >= texture->layer_count)
        return ftex_job_refuse(job, "there is no layer %" PRIu32 "; the last is %" PRIu32,
                               request->layer, texture->layer_count - 1);
    if (request->face >= texture->face_count)
        return ftex_job_refuse(job, "there is no face %s; it is not a cube map",
                               ftex_face_name(request->face));
    job->chain = request->layer * texture->face_count + request->face;
    return true;
}

static bool measure(ftex_dump_job *job, bool histograms, ftex_error *error)
{
    const ftex_texture *texture = job->texture;
    job->statistics = ftex_alloc_zeroed(texture->mip_count, sizeof *job->statistics);
    for (uint32_t level = 0; level < texture->mip_count; level++) {
        const ftex_surface *mip = ftex_job_mip(job, level);
        if (mip->sound && !ftex_gather_statistics(texture, mip, &job->identity, histograms,
                                                  &job->statistics[level], error))
            return false;
    }
    return true;
}

static void export_texture(ftex_dump_job *job)
{
    const ftex_dump_request *request = job->request;
    ftex_error error;
    bool written =
        ftex_export(job->texture, job->path, request->export_path, request->export_format, &error);
    ftex_job_record_output(job, ftex_copy(request->export_path), written, &error);
}

static void serve_options(ftex_dump_job *job)
{
    const ftex_dump_request *request = job->request;
    if (request->block.given)
        ftex_dump_block(job);
    if (request->texel.given)
        ftex_dump_texel(job);
    if (request->upload)
        ftex_dump_upload(job);
    if (request->out || request->show)
        ftex_dump_pictures(job);
    if (request->html)
        ftex_dump_page(job);
    if (request->export_path)
        export_texture(job);
}

/* As an array in the JSON, or as labelled lines of text. */
static void add_list(ftex_dump_job *job, const char *key, const char *label,
                     const ftex_strings *list)
{
    cJSON *array = job->json ? cJSON_AddArrayToObject(job->json, key) : NULL;
    for (size_t i = 0; i < list->count; i++) {
        char *printable = ftex_printable(list->items[i]);
        if (array)
            cJSON_AddItemToArray(array, cJSON_CreateString(printable));
        else if (!job->request->arguments.quiet)
            ftex_text_printf(&job->text, "  %-8s%s\n", label, printable);
        free(printable);
    }
}

/* Fails only if the file cannot be read. */
static bool do_job(ftex_dump_job *job, const ftex_asset *asset, ftex_error *error)
{
    const ftex_dump_request *request = job->request;
    job->texture = ftex_texture_open(job->path, error);
    if (!job->texture)
        return false;
    const ftex_asset *informant;
    ftex_role_claim role =
        asset ? ftex_project_role(asset, job->texture->format, &informant) : request->role;
    if (!ftex_identify(job->texture, job->path, role, &job->identity, error))
        return false;
    bool has_chain = choose_chain(job), histograms = request->json || request->html;
    bool tables = has_chain && wants_tables(request);
    if ((tables || histograms) && !measure(job, histograms, error))
        return false;
    if (request->json) {
        job->json = ftex_dump_json(job);
    } else {
        ftex_dump_heading(job);
        if (tables)
            ftex_dump_tables(job);
    }
    if (has_chain)
        serve_options(job);
    add_list(job, "outputs", "wrote", &job->outputs);
    add_list(job, "skipped", "skipped", &job->skipped);
    return true;
}

static void dump_file(void *context, size_t index)
{
    batch *state = context;
    const ftex_found *file = &state->search.files[index];
    ftex_dump_job job = {.request = state->request,
                         .names = &state->names,
                         .index = index,
                         .path = file->path,
                         .named = file->named};
    ftex_error error;
    if (!do_job(&job, state->assets.count ? state->assets.items[index] : NULL, &error)) {
        ftex_job_fail(&job, file->path, &error);
        if (state->request->json) {
            job.json = cJSON_CreateObject();
            ftex_json_add_text(job.json, "path", file->path);
            ftex_json_add_text(job.json, "error", error.message);
        }
    }
    state->results[index] =
        (result){.printed = job.json ? ftex_json_take_line(job.json) : job.text.data,
                 .troubles = job.troubles,
                 .damaged = job.texture && ftex_texture_is_damaged(job.texture),
                 .served = job.outputs.count || !job.skipped.count};
    ftex_strings_free(&job.outputs);
    ftex_strings_free(&job.skipped);
    free(job.statistics);
    ftex_texture_close(job.texture);
}

static void print_result(void *context, size_t index)
{
    batch *state = context;
    result *done = &state->results[index];
    if (done->printed || done->troubles.count)
        ftex_progress_hide(&state->progress);
    if (done->printed) {
        if (state->printed++)
            fputs(state->request->json ? ",\n" : "\n", state->stream);
        fputs(done->printed, state->stream);
    }
    if (done->troubles.count)
        fflush(state->stream);
    for (size_t i = 0; i < done->troubles.count; i++)
        ftex_complain("%s", done->troubles.items[i]);
    state->troubled += done->troubles.count > 0;
    state->damaged += done->damaged;
    state->served += done->served;
    free(done->printed);
    ftex_strings_free(&done->troubles);
    ftex_progress_step(&state->progress);
}

static void find_files(batch *state)
{
    const ftex_arguments *arguments = &state->request->arguments;
    bool writes = state->request->out || state->request->html;
    for (size_t i = 0; i < arguments->paths.count; i++) {
        const char *path = arguments->paths.items[i];
        ftex_search_add(&state->search, path, ftex_is_texture_name, &arguments->excludes);
        if (writes)
            ftex_output_names_add(&state->names, &state->search,
                                  arguments->paths.count > 1 ? path : NULL);
    }
    if (writes)
        ftex_output_names_settle(&state->names, &state->search);
    for (size_t i = 0; i < state->search.problems.count; i++)
        ftex_complain("%s", state->search.problems.items[i]);
    state->troubled = state->search.problems.count;
}

/* So that a texture has the role here that its material or sidecar gives it in ftex-lint. */
static void read_project(batch *state)
{
    for (size_t i = 0; i < state->search.count; i++)
        ftex_assets_add(&state->assets, ftex_tree_asset(&state->tree, state->search.files[i].path));
    ftex_project_gather(&state->tree, &state->assets);
}

/* Whether an option that takes one file's worth was given no more than that. */
static bool has_room(const char *option, const char *destination, bool takes_folder, size_t count)
{
    if (!destination || count < 2 || (takes_folder && ftex_means_folder(destination)))
        return true;
    ftex_complain("--%s %s is one file, but there are %s textures%s", option, destination,
                  ftex_grouped(count).text, takes_folder ? "; name a folder, as DIR/" : "");
    return false;
}

static void print_totals(const batch *state)
{
    const size_t count = state->search.count, skipped = state->search.skipped;
    if (state->request->json) {
        cJSON *summary = cJSON_CreateObject();
        ftex_json_add_count(summary, "files", count);
        ftex_json_add_count(summary, "damaged", state->damaged);
        ftex_json_add_count(summary, "failed", state->troubled);
        ftex_json_add_count(summary, "left_out", skipped);
        fputs("\n],\"summary\":", state->stream);
        ftex_json_emit(summary, state->stream);
        fputs("}\n", state->stream);
    } else if (!state->request->arguments.quiet && (count > 1 || skipped)) {
        fprintf(state->stream, "\n%s texture%s, %s damaged", ftex_grouped(count).text,
                ftex_plural(count), ftex_grouped(state->damaged).text);
        if (skipped)
            fprintf(state->stream, "; %s path%s left out", ftex_grouped(skipped).text,
                    ftex_plural(skipped));
        fputc('\n', state->stream);
    }
}

static int dump_files(batch *state)
{
    const size_t count = state->search.count;
    if (state->request->json)
        fprintf(state->stream, "{\"schema\":%d,\"files\":[\n", SCHEMA_VERSION);
    state->results = ftex_alloc_zeroed(count, sizeof *state->results);
    state->progress = ftex_progress_start(count, state->request->arguments.quiet);
    ftex_parallel_in_order(count, dump_file, print_result, state);
    ftex_progress_hide(&state->progress);
    free(state->results);
    print_totals(state);

    if (state->troubled)
        return FTEX_EXIT_TROUBLE;
    if (state->damaged)
        return FTEX_EXIT_FINDINGS;
    if (state->served)
        return FTEX_EXIT_PASSED;
    fflush(state->stream);
    ftex_complain(count ? "the options apply to none of the textures" : "no texture found");
    return FTEX_EXIT_TROUBLE;
}

static bool is_standard_output(const char *destination)
{
    return destination && strcmp(destination, "/dev/stdout") == 0;
}

int ftex_dump(const ftex_dump_request *request)
{
    bool piped = is_standard_output(request->out) || is_standard_output(request->html);
    batch state = {.request = request, .stream = piped ? stderr : stdout};
    find_files(&state);
    if (!request->role.role)
        read_project(&state);
    const size_t count = state.search.count;
    bool fits = has_room("out", request->out, true, count) &&
                has_room("html", request->html, true, count) &&
                has_room("export", request->export_path, false, count);
    int status = fits ? dump_files(&state) : FTEX_EXIT_TROUBLE;
    ftex_project_free(&state.tree);
    free(state.assets.items);
    ftex_output_names_free(&state.names);
    ftex_search_free(&state.search);
    return status;
}
