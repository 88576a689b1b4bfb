#include "inspect/dump/open.h"

#include <inttypes.h>

#include "inspect/image/load.h"
#include "project/gltf/model.h"
#include "support/cli/standard_input.h"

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

static bool open_model_image(ftex_dump_job *job, const ftex_model *model, ftex_role_claim *role,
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
    if (!role->role)
        *role = ftex_model_image_role(image, job->texture->format);
    return true;
}

static bool open_from_model(ftex_dump_job *job, ftex_error *error)
{
    ftex_model model;
    ftex_refusal refusal = {0};
    ftex_role_claim role = job->request->role;
    bool opened = ftex_model_open(&model, job->path, &refusal)
                      ? open_model_image(job, &model, &role, error)
                      : pass_on(job, &refusal, "", error);
    ftex_model_free(&model);
    return opened && ftex_identify(job->texture, job->image_name ? job->image_name : "", role,
                                   &job->identity, error);
}

bool ftex_job_open(ftex_dump_job *job, const ftex_asset *asset, ftex_budget *budget,
                   ftex_error *error)
{
    if (ftex_is_model_name(job->path))
        return open_from_model(job, error);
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
    ftex_role_claim role = job->request->role;
    if (asset) {
        ftex_description description = {0};
        ftex_describe(asset, &description);
        role = ftex_described_role(&description, job->texture->format);
        ftex_description_free(&description);
    }
    return ftex_identify(job->texture, job->path, role, &job->identity, error);
}

void ftex_job_close(ftex_dump_job *job, ftex_budget *budget)
{
    ftex_texture_close(job->texture);
    ftex_budget_return(budget, job->image_bytes);
    ftex_strings_free(&job->outputs);
    ftex_strings_free(&job->skipped);
    free(job->image_name);
    free(job->figures.mips);
}
