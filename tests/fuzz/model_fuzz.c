/* Finding a model's images in its binary chunk and data URIs, and giving them other bytes. Aborts
 * unless each image then has the bytes that it should. */
#include "project/gltf/model.h"
#include "project/gltf/writer.h"
#include "tests/fuzz/fuzzing.h"

#define PATH "model.glb"

enum { MOST_IMAGES = 8 };

static bool names_a_file(const ftex_gltf *gltf)
{
    for (size_t i = 0; i < gltf->buffers.count; i++)
        if (ftex_gltf_place_of(gltf->buffers.items[i]) == FTEX_GLTF_IN_FILE)
            return true;
    return false;
}

/* One that cannot be found is left empty. */
static void find_images(const ftex_model *model, ftex_input images[MOST_IMAGES])
{
    for (size_t i = 0; i < FTEX_MIN(model->image_count, MOST_IMAGES); i++) {
        ftex_refusal refusal = {0};
        if (model->images[i].is_embedded &&
            !ftex_model_find_image(model, i, &images[i], &refusal) && !refusal.kind)
            abort();
    }
}

static void expect_images(const ftex_input wanted[MOST_IMAGES])
{
    ftex_model model;
    ftex_refusal refusal = {0};
    ftex_input found[MOST_IMAGES] = {0};
    if (!ftex_model_open(&model, PATH, &refusal))
        abort();
    find_images(&model, found);
    for (size_t i = 0; i < MOST_IMAGES; i++) {
        if (wanted[i].size && !ftex_inputs_are_equal(&wanted[i], &found[i]))
            abort();
        ftex_input_close(&found[i]);
    }
    ftex_model_free(&model);
}

/* The file's size chooses the images, and theirs. */
static void replace_some(const ftex_model *model, const uint8_t *bytes, size_t size)
{
    ftex_input images[MOST_IMAGES] = {0};
    ftex_gltf_replacement replacements[MOST_IMAGES];
    size_t count = 0;
    find_images(model, images);
    for (uint32_t i = 0; i < MOST_IMAGES; i++)
        if (images[i].size && size >> i & 1) {
            ftex_input_close(&images[i]);
            images[i] = ftex_input_borrow(bytes, 1 + size / (i / 2 + 2));
            replacements[count++] = (ftex_gltf_replacement){i, &images[i]};
        }
    bool *is_shared = ftex_alloc_zeroed(model->gltf.buffers.count, sizeof *is_shared);
    ftex_error error;
    if (ftex_gltf_replace_images(&model->gltf, replacements, count, is_shared, ".", &error))
        expect_images(images);
    for (size_t i = 0; i < MOST_IMAGES; i++)
        ftex_input_close(&images[i]);
    free(is_shared);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    FILE *file = fopen(PATH, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
    ftex_model model;
    ftex_refusal refusal = {0};
    if (ftex_model_open(&model, PATH, &refusal) && !names_a_file(&model.gltf))
        replace_some(&model, bytes, size);
    ftex_model_free(&model);
    return 0;
}
