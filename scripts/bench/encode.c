/* Times the encoder alone: bench-encode IMAGE... prints, for each, the best time in seconds to make
 * a BC5 .ftex with all its mips, in memory, from the decoded image, on one thread. */
#include <stdio.h>

#include "inspect/image/load.h"
#include "support/os/os.h"
#include "validate/repair/repair.h"

enum { RUNS = 15 };

static bool time_image(const char *path, ftex_error *error)
{
    ftex_input input;
    ftex_texture *image =
        ftex_input_open(&input, path, error) ? ftex_load(input, path, error) : NULL;
    bool encoded = image;
    double best = 1e9;
    for (int run = 0; encoded && run < RUNS; run++) {
        double start = ftex_os_seconds();
        ftex_texture *made =
            ftex_repaired(NULL, &(ftex_remedy){.kind = FTEX_REMEDY_ENCODE}, image, error);
        double elapsed = ftex_os_seconds() - start;
        best = FTEX_MIN(best, elapsed);
        encoded = made;
        ftex_texture_close(made);
    }
    if (encoded)
        printf("%.9f\n", best);
    ftex_texture_close(image);
    return encoded;
}

int main(int argc, char **argv)
{
    ftex_error error;
    for (int i = 1; i < argc; i++)
        if (!time_image(argv[i], &error)) {
            fprintf(stderr, "bench-encode: %s: %s\n", argv[i], error.message);
            return 1;
        }
    return 0;
}
