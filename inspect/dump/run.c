#include "inspect/dump/run.h"

#include <inttypes.h>
#include <string.h>

#include "inspect/container/export.h"
#include "inspect/dump/subject.h"
#include "inspect/project/project.h"
#include "support/base/json.h"
#include "support/cli/process.h"
#include "support/cli/progress.h"
#include "support/os/parallel.h"

enum { SCHEMA_VERSION = 1 };

/* What is left of a subject while it waits for its turn to be printed. */
typedef struct result {
    char *printed;
    ftex_strings troubles;
    bool damaged, served; /* the second: some of what was asked for applied */
} result;

typedef struct run {
    const ftex_dump_request *request;
    FILE *stream; /* for the report */
    ftex_search search;
    ftex_tree tree;
    ftex_assets assets; /* one for each file, unless --role decides */
    ftex_targets targets;
    result *results;
    ftex_progress progress;
    size_t printed, damaged, served, troubled;
} run;

static bool wants_tables(const ftex_dump_request *request)
{
    return !(request->arguments.quiet || request->out || request->html || request->export_path ||
             request->show || request->block.given || request->texel.given || request->upload);
}

static bool choose_chain(ftex_subject *subject)
{
    const ftex_dump_request *request = subject->request;
    const ftex_texture *texture = subject->texture;
    if (!texture->mip_count)
        return true;
    if (request->layer >= texture->layer_count)
        return ftex_subject_refuse(subject, "there is no layer %" PRIu32 "; the last is %" PRIu32,
                                   request->layer, texture->layer_count - 1);
    if (request->face >= texture->face_count)
        return ftex_subject_refuse(subject, "there is no face %s; it is not a cube map",
                                   ftex_face_name(request->face));
    subject->chain = request->layer * texture->face_count + request->face;
    return true;
}

static bool measure(ftex_subject *subject, bool histograms, ftex_error *error)
{
    const ftex_texture *texture = subject->texture;
    subject->statistics = ftex_alloc_zeroed(texture->mip_count, sizeof *subject->statistics);
    for (uint32_t level = 0; level < texture->mip_count; level++) {
        const ftex_surface *mip = ftex_subject_mip(subject, level);
        if (mip->sound && !ftex_gather_statistics(texture, mip, &subject->identity, histograms,
                                                  &subject->statistics[level], error))
            return false;
    }
    return true;
}

static void export_texture(ftex_subject *subject)
{
    const ftex_dump_request *request = subject->request;
    ftex_error error;
    bool written = ftex_export(subject->texture, subject->path, request->export_path,
                               request->export_format, &error);
    ftex_subject_record_output(subject, ftex_copy(request->export_path), written, &error);
}

static void serve_options(ftex_subject *subject)
{
    const ftex_dump_request *request = subject->request;
    if (request->block.given)
        ftex_dump_block(subject);
    if (request->texel.given)
        ftex_dump_texel(subject);
    if (request->upload)
        ftex_dump_upload(subject);
    if (request->out || request->show)
        ftex_dump_pictures(subject);
    if (request->html)
        ftex_dump_page(subject);
    if (request->export_path)
        export_texture(subject);
}

/* As an array in the JSON, or as labelled lines of text. */
static void add_list(ftex_subject *subject, const char *key, const char *label,
                     const ftex_strings *list)
{
    cJSON *array = subject->json ? cJSON_AddArrayToObject(subject->json, key) : NULL;
    for (size_t i = 0; i < list->count; i++) {
        char *printable = ftex_printable(list->items[i]);
        if (array)
            cJSON_AddItemToArray(array, cJSON_CreateString(printable));
        else if (!subject->request->arguments.quiet)
            ftex_text_printf(&subject->text, "  %-8s%s\n", label, printable);
        free(printable);
    }
}

/* Fails only if the file cannot be read. */
static bool dump_subject(ftex_subject *subject, const ftex_asset *asset, ftex_error *error)
{
    const ftex_dump_request *request = subject->request;
    subject->texture = ftex_texture_open(subject->path, error);
    if (!subject->texture)
        return false;
    const ftex_asset *speaker;
    ftex_role_claim role =
        asset ? ftex_project_role(asset, subject->texture->format, &speaker) : request->role;
    if (!ftex_identify(subject->texture, subject->path, role, &subject->identity, error))
        return false;
    bool has_chain = choose_chain(subject), histograms = request->json || request->html;
    bool tables = has_chain && wants_tables(request);
    if ((tables || histograms) && !measure(subject, histograms, error))
        return false;
    if (request->json) {
        subject->json = ftex_dump_report(subject);
    } else {
        ftex_dump_heading(subject);
        if (tables)
            ftex_dump_tables(subject);
    }
    if (has_chain)
        serve_options(subject);
    add_list(subject, "outputs", "wrote", &subject->outputs);
    add_list(subject, "skipped", "skipped", &subject->skipped);
    return true;
}

static void examine(void *context, size_t index)
{
    run *state = context;
    const ftex_found *file = &state->search.files[index];
    ftex_subject subject = {.request = state->request,
                            .targets = &state->targets,
                            .index = index,
                            .path = file->path,
                            .named = file->named};
    ftex_error error;
    if (!dump_subject(&subject, state->assets.count ? state->assets.items[index] : NULL, &error)) {
        ftex_subject_fail(&subject, file->path, &error);
        if (state->request->json) {
            subject.json = cJSON_CreateObject();
            ftex_json_add_text(subject.json, "path", file->path);
            ftex_json_add_text(subject.json, "error", error.message);
        }
    }
    state->results[index] =
        (result){.printed = subject.json ? ftex_json_take_line(subject.json) : subject.text.data,
                 .troubles = subject.troubles,
                 .damaged = subject.texture && ftex_texture_is_damaged(subject.texture),
                 .served = subject.outputs.count || !subject.skipped.count};
    ftex_strings_free(&subject.outputs);
    ftex_strings_free(&subject.skipped);
    free(subject.statistics);
    ftex_texture_close(subject.texture);
}

static void publish(void *context, size_t index)
{
    run *state = context;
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

static void find_files(run *state)
{
    const ftex_arguments *arguments = &state->request->arguments;
    bool writes = state->request->out || state->request->html;
    for (size_t i = 0; i < arguments->paths.count; i++) {
        const char *path = arguments->paths.items[i];
        ftex_search_add(&state->search, path, ftex_is_texture_name, &arguments->excludes);
        if (writes)
            ftex_targets_add(&state->targets, &state->search,
                             arguments->paths.count > 1 ? path : NULL);
    }
    if (writes)
        ftex_targets_settle(&state->targets, &state->search);
    for (size_t i = 0; i < state->search.problems.count; i++)
        ftex_complain("%s", state->search.problems.items[i]);
    state->troubled = state->search.problems.count;
}

/* So that a texture has the role here that its material or sidecar gives it in ftex-lint. */
static void read_project(run *state)
{
    for (size_t i = 0; i < state->search.count; i++)
        ftex_assets_add(&state->assets, ftex_tree_asset(&state->tree, state->search.files[i].path));
    ftex_project_gather(&state->tree, &state->assets);
}

/* Whether an option that takes one file's worth was given no more than that. */
static bool has_room(const char *option, const char *target, bool takes_folder, size_t count)
{
    if (!target || count < 2 || (takes_folder && ftex_means_folder(target)))
        return true;
    ftex_complain("--%s %s is one file, but there are %s textures%s", option, target,
                  ftex_grouped(count).text, takes_folder ? "; name a folder, as DIR/" : "");
    return false;
}

static void print_totals(const run *state)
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

static int dump_files(run *state)
{
    const size_t count = state->search.count;
    if (state->request->json)
        fprintf(state->stream, "{\"schema\":%d,\"files\":[\n", SCHEMA_VERSION);
    state->results = ftex_alloc_zeroed(count, sizeof *state->results);
    state->progress = ftex_progress_start(count, state->request->arguments.quiet);
    ftex_parallel_in_order(count, examine, publish, state);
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

static bool is_standard_output(const char *target)
{
    return target && strcmp(target, "/dev/stdout") == 0;
}

int ftex_dump(const ftex_dump_request *request)
{
    bool piped = is_standard_output(request->out) || is_standard_output(request->html);
    run state = {.request = request, .stream = piped ? stderr : stdout};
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
    ftex_targets_free(&state.targets);
    ftex_search_free(&state.search);
    return status;
}
