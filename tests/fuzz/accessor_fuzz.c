/* Reading a model's meshes. The input is its JSON, a NUL, and the bytes of m.bin. */
#include <string.h>

#include "project/gltf/meshes.h"
#include "tests/fuzz/fuzzing.h"

static void write_file(const char *path, const uint8_t *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const size_t length = strnlen((const char *)bytes, size), start = FTEX_MIN(length + 1, size);
    write_file("m.gltf", bytes, length);
    write_file("m.bin", bytes + start, size - start);
    ftex_gltf gltf;
    ftex_refusal refusal = {0};
    if (ftex_gltf_open(&gltf, "m.gltf", &refusal)) {
        ftex_gltf_slots slots = ftex_gltf_find_slots(&gltf);
        ftex_gltf_meshes meshes = ftex_gltf_read_meshes(&gltf, &slots);
        ftex_gltf_meshes_free(&meshes);
        ftex_gltf_slots_free(&slots);
    }
    ftex_gltf_free(&gltf);
    return 0;
}
