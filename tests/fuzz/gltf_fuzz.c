/* Finding a model's slots, as for every model of a project. */
#include "project/gltf/model.h"
#include "tests/fuzz/fuzzing.h"

static bool skim(const ftex_input *input, void *result, ftex_refusal *refusal)
{
    ftex_model *model = result;
    if (!ftex_gltf_skim(&model->gltf, input, refusal))
        return false;
    ftex_model_list_images(model);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    ftex_model model = {0};
    fuzz_parser(skim, &model, bytes, size);
    ftex_model_free(&model);
    return 0;
}
