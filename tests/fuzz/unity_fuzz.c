#include "project/unity/material.h"
#include "project/unity/meta.h"
#include "tests/fuzz/fuzzing.h"

/* If green can be set at all, the edited file must still be read, and have it set. */
static void check_edit(const uint8_t *bytes, size_t size, bool inverts)
{
    const ftex_input settings = ftex_input_borrow(bytes, size);
    ftex_text edited = {0};
    ftex_refusal refusal = {0};
    ftex_unity_meta meta = {0};
    if (ftex_unity_set_green(&settings, inverts, &edited, &refusal.error)) {
        const ftex_input again = ftex_input_borrow(edited.data, edited.length);
        if (!ftex_unity_parse_meta(&again, &meta, &refusal) || meta.flip_green.is_on != inverts)
            abort();
    }
    free(edited.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    ftex_unity_material material = {0};
    ftex_unity_meta meta = {0};
    fuzz_parser(ftex_unity_parse_material, &material, bytes, size);
    fuzz_parser(ftex_unity_parse_meta, &meta, bytes, size);
    fuzz_parser(ftex_unity_parse_color_space, &(ftex_unity_color_space){0}, bytes, size);
    check_edit(bytes, size, !meta.flip_green.is_on);
    ftex_unity_material_free(&material);
    return 0;
}
