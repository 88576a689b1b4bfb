/* Times the decoder alone: bench-decode TEXTURE... prints, for each, the best time in seconds to
 * decode mip 0 from memory to a whole RGBA8 image, on one thread. */
#include <stdio.h>

#include "inspect/texture/reader.h"
#include "support/os/os.h"

enum { RUNS = 15 };

static double best_time(const ftex_blocks *blocks)
{
    ftex_buffer image = {0};
    size_t stride = (size_t)4 * blocks->width;
    uint8_t *rgba = ftex_buffer_reserve(&image, stride * blocks->height);
    double best = 1e9;
    for (int run = 0; run < RUNS; run++) {
        double start = ftex_os_seconds();
        ftex_decode_rgba(blocks, rgba, stride);
        double elapsed = ftex_os_seconds() - start;
        best = FTEX_MIN(best, elapsed);
    }
    free(image.data);
    return best;
}

static bool time_texture(const char *path, ftex_error *error)
{
    ftex_texture *texture = ftex_texture_open(path, error);
    if (!texture)
        return false;
    ftex_reader reader = {0};
    ftex_blocks blocks;
    ftex_rect whole = {0, 0, texture->width, texture->height};
    bool read = texture->mip_count && texture->surfaces[0].sound
                    ? ftex_read_blocks(&reader, texture, texture->surfaces, whole, &blocks, error)
                    : FTEX_FAIL(error, "mip 0 cannot be decoded");
    if (read)
        printf("%.9f\n", best_time(&blocks));
    ftex_reader_free(&reader);
    ftex_texture_close(texture);
    return read;
}

int main(int argc, char **argv)
{
    const char *isa = getenv("FTEX_ISA");
    ftex_error error;
    bool timed = !isa || ftex_use_isa(isa, &error);
    for (int i = 1; timed && i < argc; i++)
        timed = time_texture(argv[i], &error);
    if (!timed)
        fprintf(stderr, "bench-decode: %s\n", error.message);
    return !timed;
}
