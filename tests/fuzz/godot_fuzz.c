#include "project/godot/binary.h"
#include "project/godot/import.h"
#include "project/godot/resource.h"
#include "tests/fuzz/fuzzing.h"

/* If green can be set at all, the edited file must still be read, and have it set. */
static void check_edit(const uint8_t *bytes, size_t size, bool inverts)
{
    const ftex_input settings = ftex_input_borrow(bytes, size);
    ftex_text edited = {0};
    ftex_refusal refusal = {0};
    ftex_godot_import import = {0};
    if (ftex_godot_set_green(&settings, inverts, &edited, &refusal.error)) {
        const ftex_input again = ftex_input_borrow(edited.data, edited.length);
        if (!ftex_godot_parse_import(&again, &import, &refusal) || import.invert_y.is_on != inverts)
            abort();
    }
    ftex_godot_import_free(&import);
    free(edited.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    ftex_godot_resource resource = {0};
    ftex_godot_import import = {0}, defaults = {0};
    ftex_godot_shader shader = {0};
    fuzz_parser(ftex_godot_parse_resource, &resource, bytes, size);
    fuzz_parser(ftex_godot_parse_import, &import, bytes, size);
    fuzz_parser(ftex_godot_parse_defaults, &defaults, bytes, size);
    fuzz_parser(ftex_godot_parse_shader, &shader, bytes, size);
    fuzz_parser(ftex_godot_parse_binary, &(ftex_godot_binary){0}, bytes, size);
    check_edit(bytes, size, !import.invert_y.is_on);
    ftex_godot_resource_free(&resource);
    ftex_godot_import_free(&import);
    ftex_godot_import_free(&defaults);
    ftex_godot_shader_free(&shader);
    return 0;
}
