/* Finding a model's images: buffer views, the binary chunk and data URIs. */
#include "project/gltf/model.h"
#include "tests/fuzz/fuzzing.h"

#define PATH "model.glb"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    FILE *file = fopen(PATH, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
    ftex_model model;
    ftex_refusal refusal = {0};
    ftex_model_open(&model, PATH, &refusal);
    for (size_t i = 0; i < model.image_count; i++) {
        ftex_input input;
        refusal = (ftex_refusal){0};
        if (ftex_model_find_image(&model, i, &input, &refusal))
            ftex_input_close(&input);
        else if (!refusal.kind)
            abort();
    }
    ftex_model_free(&model);
    return 0;
}
