#include "dump/batch.h"

#include <inttypes.h>
#include <string.h>

#include "dump/open.h"
#include "inspect/container/export.h"
#include "support/base/json.h"
#include "support/base/path.h"
#include "support/cli/batch.h"
#include "support/cli/process.h"
#include "support/cli/progress.h"
#include "support/cli/standard_input.h"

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
    ftex_tree *tree;
    ftex_assets assets; /* one for each file */
    ftex_output_names names;
    ftex_overwrite_guard guard;
    ftex_budget budget;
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

static bool may_export_to(const ftex_dump_job *job, const char *path, ftex_error *error)
{
    ftex_file_info info;
    if (!ftex_os_stat(path, &info, error))
        return true;
    /* The image may lie in a file of its own, which is then an input too. */
    if (job->request->has_image)
        return FTEX_FAIL(error, "it exists, and with --image only a new file is exported");
    if (ftex_is_standard_input(job->path))
        return FTEX_FAIL(error, "it exists, and from standard input only a new file is exported");
    /* `--export *.ftex` names the first of them. Such a copy has a point only with a new tag. */
    return job->request->export_format ||
           !ftex_path_ends_with(job->path, ftex_path_extension(path)) ||
           FTEX_FAIL(error, "it is another texture of the input's kind; delete it first if you "
                            "mean to replace it");
}

static void export_texture(ftex_dump_job *job)
{
    const ftex_dump_request *request = job->request;
    ftex_error error;
    bool written =
        may_export_to(job, request->export_path, &error) &&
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
    if (request->invert_green)
        ftex_dump_inverted_copy(job);
    else if (request->out || request->show)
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
static bool do_job(ftex_dump_job *job, ftex_error *error)
{
    const ftex_dump_request *request = job->request;
    bool has_chain = choose_chain(job), histograms = request->json || request->html;
    bool tables = has_chain && wants_tables(request);
    if ((tables || histograms) &&
        !ftex_job_measure(job, job->chain, histograms, &job->figures, error))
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

static void *dump_file(void *context, size_t index)
{
    batch *state = context;
    const ftex_found *file = &state->search.files[index];
    ftex_dump_job job = {.request = state->request,
                         .names = &state->names,
                         .guard = &state->guard,
                         .index = index,
                         .path = file->path,
                         .named = file->named};
    ftex_error error;
    const ftex_asset *asset = state->assets.items[index];
    if (!ftex_job_open(&job, asset, &state->budget, &error) || !do_job(&job, &error)) {
        ftex_job_fail(&job, file->path, &error);
        if (job.is_in_damaged_model && state->request->html)
            ftex_dump_page_of_failure(&job, &error);
        if (state->request->json) {
            job.json = cJSON_CreateObject();
            ftex_json_add_text(job.json, "path", file->path);
            ftex_json_add_text(job.json, "error", error.message);
        }
    }
    result *done = ftex_alloc(sizeof *done);
    *done = (result){.printed = job.json ? ftex_json_take_line(job.json) : job.text.data,
                     .troubles = job.troubles,
                     .damaged = ftex_job_is_damaged(&job),
                     .served = job.outputs.count || !job.skipped.count};
    ftex_job_close(&job, &state->budget);
    return done;
}

static void print_result(void *context, size_t index, void *finished)
{
    (void)index;
    batch *state = context;
    result *done = finished;
    if (done->printed) {
        ftex_progress_clear();
        if (state->printed++)
            fputs(state->request->json ? ",\n" : "\n", state->stream);
        fputs(done->printed, state->stream);
    }
    state->troubled += ftex_complain_of_each(&done->troubles) > 0;
    state->damaged += done->damaged;
    state->served += done->served;
    free(done->printed);
    ftex_strings_free(&done->troubles);
    free(done);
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
    ftex_output_names_settle(&state->names);
    for (size_t i = 0; writes && i < state->search.count; i++)
        ftex_guard_protect(&state->guard, state->search.files[i].path);
    state->troubled = ftex_complain_of_each(&state->search.problems);
}

/* So that a texture has the role, and is lit by the green, that its project gives it in ftex-lint.
 */
static void read_project(batch *state)
{
    state->tree = ftex_project_new();
    for (size_t i = 0; i < state->search.count; i++)
        ftex_assets_add(&state->assets, ftex_tree_asset(state->tree, state->search.files[i].path));
    ftex_project_gather(state->tree, &state->assets);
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
    ftex_run_batch(count, dump_file, print_result, state, state->request->arguments.quiet);
    print_totals(state);

    if (state->troubled)
        return FTEX_EXIT_TROUBLE;
    if (state->damaged)
        return FTEX_EXIT_FINDINGS;
    if (state->served)
        return FTEX_EXIT_PASSED;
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
    batch state = {.request = request,
                   .stream = piped ? stderr : stdout,
                   .search = {.takes_standard_input = true, .enters_bundles = true},
                   .budget = FTEX_BUDGET_INIT};
    find_files(&state);
    read_project(&state);
    const size_t count = state.search.count;
    bool fits = has_room("out", request->out, true, count) &&
                has_room("html", request->html, true, count) &&
                has_room("export", request->export_path, false, count);
    int status = fits ? dump_files(&state) : FTEX_EXIT_TROUBLE;
    ftex_project_free(state.tree);
    free(state.assets.items);
    ftex_strings_free(&state.names);
    ftex_guard_free(&state.guard);
    ftex_search_free(&state.search);
    return status;
}
