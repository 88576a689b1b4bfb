#include "dump/open.h"

#include <inttypes.h>
#include <string.h>

#include "inspect/image/load.h"
#include "project/gltf/model.h"
#include "support/base/path.h"
#include "support/cli/standard_input.h"
#include "validate/judge.h"

enum { LONGEST_LIST = 150 }; /* of a model's images, so that an error has room for it */

static bool ask_for_image(const ftex_model *model, ftex_error *error)
{
    if (!model->image_count)
        return FTEX_FAIL(error, "the model has no images");
    ftex_text list = {0};
    size_t listed = 0;
    for (; listed < model->image_count && list.length < LONGEST_LIST; listed++) {
        const char *name = model->images[listed].name;
        ftex_text_printf(&list, "%s%zu%s%s", listed ? ", " : "", listed, name ? " " : "",
                         name ? name : "");
    }
    ftex_error_set(error, "choose an image with --image N, from 0 to %zu: %s%s",
                   model->image_count - 1, list.data, listed < model->image_count ? ", ..." : "");
    free(list.data);
    return false;
}

static bool pass_on(ftex_dump_job *job, const ftex_refusal *refusal, const char *prefix,
                    ftex_error *error)
{
    job->is_in_damaged_model =
        refusal->kind == FTEX_REFUSED_INVALID || refusal->kind == FTEX_REFUSED_LFS_POINTER;
    return FTEX_FAIL(error, "%s%s", prefix, refusal->error.message);
}

/* Owned. */
static char *who_wants(const ftex_wanted_green *green, const ftex_context *context)
{
    const ftex_use *use = green->use;
    ftex_text text = {0};
    if (use && use->tangents == FTEX_TANGENTS_REVERSED)
        ftex_text_printf(&text, "the reversed tangents of %s in %s", use->mesh, use->file);
    else if (use && !green->is_stated)
        ftex_text_printf(&text, "%s in %s", use->slot, use->file);
    else
        ftex_text_add(&text, green->is_stated ? "--convention" : "its engine");
    if (context->import.inverts_green)
        ftex_text_printf(&text, ", since %s inverts it", context->import.file);
    return ftex_text_take(&text);
}

/* Some loaders take what others refuse, such as a size that is no whole number of blocks. */
static bool ask_what_is_tolerated(ftex_dump_job *job, ftex_context context, ftex_error *error)
{
    context.hooks = NULL;
    context.policy.ignores_sources = true;
    ftex_verdict verdict = {0};
    const bool judged = ftex_judge_texture(job->texture, &context, &verdict, error);
    unsigned errors = 0, lesser = 0;
    for (size_t i = 0; i < verdict.findings.count; i++)
        for (ftex_defect_kind kind = 0; kind < FTEX_DEFECT_KINDS; kind++) {
            const ftex_finding *finding = &verdict.findings.items[i];
            if (strcmp(finding->rule->id, ftex_defect_name(kind)) == 0)
                *(finding->severity == FTEX_ERROR ? &errors : &lesser) |= 1U << kind;
        }
    job->tolerated = lesser & ~errors;
    ftex_verdict_free(&verdict);
    return judged;
}

/* Takes the role and the wanted green from what the project and the user say, and frees that. */
static bool identify(ftex_dump_job *job, ftex_description *description, const char *name,
                     ftex_error *error)
{
    const ftex_dump_request *request = job->request;
    ftex_context *context = &description->context;
    context->name = name;
    context->policy.settings = (ftex_settings){.role = request->role,
                                               .has_convention = request->convention,
                                               .convention = request->convention};
    const ftex_demands demands = ftex_demands_of(context, job->texture->format);
    const ftex_wanted_green *green = &demands.green;
    const bool identified =
        ftex_identify(job->texture, demands.name, demands.role, &job->identity, error) &&
        (!ftex_texture_is_damaged(job->texture) || ask_what_is_tolerated(job, *context, error));
    const bool has_a_say = green->use || green->is_stated || green->is_turned;
    if (identified && job->identity.role == FTEX_ROLE_NORMAL && green->convention && has_a_say &&
        green->confidence != FTEX_POSSIBLE) {
        job->wanted_green = green->convention;
        job->wanted_by = who_wants(green, context);
    }
    ftex_description_free(description);
    return identified;
}

/* An image that is a file of its own is described as that file is. */
static bool identify_linked(ftex_dump_job *job, const char *relative, const char *name,
                            ftex_error *error)
{
    char *folder = ftex_path_folder(job->path), *path = ftex_path_join(folder, relative);
    ftex_tree *tree = ftex_project_new(); /* other threads are reading the run's */
    ftex_description description = {0};
    ftex_describe_path(tree, path, &description);
    const bool identified = identify(job, &description, name, error);
    ftex_project_free(tree);
    free(folder);
    free(path);
    return identified;
}

static bool identify_embedded(ftex_dump_job *job, const ftex_asset *model, const char *name,
                              ftex_error *error)
{
    const ftex_embedding *embedding = model->reader ? model->reader->embedding : NULL;
    ftex_description description = {0};
    ftex_refusal ignored = {0}; /* then nothing says what it is for */
    size_t count = 0;
    void *opened = embedding ? embedding->open(model, &count, &ignored) : NULL;
    if (opened && job->request->image < count)
        ftex_describe_embedded(model, opened, job->request->image, &description);
    const bool identified = identify(job, &description, name, error);
    if (opened)
        embedding->close(opened);
    return identified;
}

static bool open_model_image(ftex_dump_job *job, const ftex_model *model, const ftex_asset *asset,
                             ftex_error *error)
{
    const ftex_dump_request *request = job->request;
    if (!request->has_image || request->image >= model->image_count)
        return ask_for_image(model, error);
    const ftex_model_image *image = &model->images[request->image];
    ftex_refusal refusal = {0};
    job->texture = ftex_model_open_image(model, request->image, &refusal);
    if (!job->texture) {
        char prefix[32];
        snprintf(prefix, sizeof prefix, "image %" PRIu32 ": ", request->image);
        return pass_on(job, &refusal, prefix, error);
    }
    job->image_name = image->name ? ftex_copy(image->name) : NULL;
    const char *name = image->name ? image->name : "";
    return image->path ? identify_linked(job, image->path, name, error)
                       : identify_embedded(job, asset, name, error);
}

static bool open_from_model(ftex_dump_job *job, const ftex_asset *asset, ftex_error *error)
{
    ftex_model model;
    ftex_refusal refusal = {0};
    bool opened = ftex_model_open(&model, job->path, &refusal)
                      ? open_model_image(job, &model, asset, error)
                      : pass_on(job, &refusal, "", error);
    ftex_model_free(&model);
    return opened;
}

bool ftex_job_open(ftex_dump_job *job, const ftex_asset *asset, ftex_budget *budget,
                   ftex_error *error)
{
    if (ftex_is_model_name(job->path))
        return open_from_model(job, asset, error);
    if (job->request->has_image)
        return FTEX_FAIL(error, "--image is for a .gltf or .glb");
    ftex_input input;
    if (!ftex_open_operand(&input, job->path, error))
        return false;
    job->image_bytes = ftex_load_cost(&input, job->path);
    ftex_budget_take(budget, job->image_bytes);
    job->texture = ftex_load(input, job->path, error);
    if (!job->texture)
        return false;
    ftex_description description = {0};
    ftex_describe(asset, &description);
    return identify(job, &description, job->path, error);
}

void ftex_job_close(ftex_dump_job *job, ftex_budget *budget)
{
    ftex_texture_close(job->texture);
    ftex_budget_return(budget, job->image_bytes);
    ftex_strings_free(&job->outputs);
    ftex_strings_free(&job->skipped);
    free(job->image_name);
    free(job->wanted_by);
    free(job->figures.mips);
}
