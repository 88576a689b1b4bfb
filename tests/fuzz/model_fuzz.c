/* Finding a model's images: buffer views, the binary chunk and data URIs. */
#include "inspect/project/model.h"
#include "tests/fuzz/fuzzing.h"

#define PATH "model.glb"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    FILE *file = fopen(PATH, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
    ftex_model model;
    ftex_fault fault = {0};
    ftex_model_open(&model, PATH, &fault);
    for (size_t i = 0; i < model.image_count; i++) {
        ftex_input input;
        fault = (ftex_fault){0};
        if (ftex_model_find_image(&model, i, &input, &fault))
            ftex_input_close(&input);
        else if (!fault.kind)
            abort();
    }
    ftex_model_free(&model);
    return 0;
}
