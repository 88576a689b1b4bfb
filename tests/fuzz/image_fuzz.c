#include "inspect/image/load.h"
#include "tests/fuzz/fuzzing.h"
#include "validate/source_match.h"

enum { MOST_BYTES = 1 << 20 }; /* larger images only slow the search */
enum { SIDE = 8 };

/* Decodes it again by rows, resized and, if it is a JPEG, at a reduced scale. */
static void compare_with_black(const ftex_input *input, const char *name, ftex_role role)
{
    ftex_texture *black = ftex_texture_of_texels(ftex_alloc_zeroed(SIDE * SIDE, 4),
                                                 ftex_format_named("rgba8_unorm"), SIDE, SIDE);
    ftex_source_match match;
    ftex_error error;
    const ftex_source source = {.picture = ftex_source_image_open(input, name, NULL),
                                .alpha_is_read = true};
    ftex_compare_with_source(black, &(ftex_identity){.role = role}, &source, &match, &error);
    ftex_source_image_texture(source.picture, &error);
    ftex_source_image_close(source.picture);
    ftex_texture_close(black);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *name = "a.tga"; /* the other kinds go by their content */
    ftex_input input = fuzz_input(bytes, size);
    if (ftex_load_cost(&input, name) > MOST_BYTES) {
        ftex_input_close(&input);
        return 0;
    }
    compare_with_black(&input, name, size % 2 ? FTEX_ROLE_NORMAL : FTEX_ROLE_COLOR);
    ftex_error error;
    ftex_image_check(&(ftex_image){0}, &input, name, NULL, &error);
    ftex_texture_close(ftex_load(input, name, &error));
    return 0;
}
