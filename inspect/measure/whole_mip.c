#include "inspect/measure/whole_mip.h"

#include "inspect/measure/tally.h"
#include "inspect/texture/reader.h"

enum { ROWS_AT_ONCE = 16 };

typedef void row_visitor(const ftex_planes *rows, uint32_t top, void *context);

static bool visit_rows(const ftex_texture *texture, const ftex_surface *mip, row_visitor *visit,
                       void *context, ftex_error *error)
{
    ftex_reader reader = {0};
    bool read = true;
    for (uint32_t top = 0; read && top < mip->height; top += ROWS_AT_ONCE) {
        ftex_rect rect = {0, top, mip->width, FTEX_MIN(mip->height - top, ROWS_AT_ONCE)};
        ftex_planes rows;
        read = ftex_read_texels(&reader, texture, mip, rect, &rows, error);
        if (read)
            visit(&rows, top, context);
    }
    ftex_reader_free(&reader);
    return read;
}

typedef struct shrinking {
    const ftex_surface *mip;
    ftex_thumbnail *thumbnail;
} shrinking;

/* The first texel of a cell, along a side. */
static uint32_t start_of(uint32_t cell, uint32_t cells, uint32_t side)
{
    return (uint32_t)ftex_divide_up(cell * side, cells);
}

static void add_to_cells(const ftex_planes *rows, uint32_t top, void *context)
{
    const ftex_surface *mip = ((shrinking *)context)->mip;
    ftex_thumbnail *thumbnail = ((shrinking *)context)->thumbnail;
    for (uint32_t y = 0; y < rows->height; y++) {
        uint32_t row = (top + y) * thumbnail->height / mip->height;
        uint32_t height = start_of(row + 1, thumbnail->height, mip->height) -
                          start_of(row, thumbnail->height, mip->height);
        for (uint32_t column = 0; column < thumbnail->width; column++) {
            uint32_t left = start_of(column, thumbnail->width, mip->width);
            uint32_t right = start_of(column + 1, thumbnail->width, mip->width);
            for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
                const uint8_t *codes = ftex_planes_row(rows, c, y);
                uint32_t sum = 0;
                for (uint32_t x = left; x < right; x++)
                    sum += codes[x];
                thumbnail->cells[c][row][column] += sum / ((double)(right - left) * height);
            }
        }
    }
}

bool ftex_take_thumbnail(const ftex_texture *texture, const ftex_surface *mip,
                         ftex_thumbnail *thumbnail, ftex_error *error)
{
    *thumbnail = (ftex_thumbnail){.width = thumbnail->width, .height = thumbnail->height};
    return visit_rows(texture, mip, add_to_cells, &(shrinking){mip, thumbnail}, error);
}

typedef struct alpha_test {
    uint8_t least;
    uint64_t kept;
} alpha_test;

static void count_kept(const ftex_planes *rows, uint32_t top, void *context)
{
    (void)top;
    alpha_test *test = context;
    test->kept += ftex_tally()->count_at_least(rows, FTEX_ALPHA, test->least);
}

bool ftex_measure_coverage(const ftex_texture *texture, const ftex_surface *mip, double cutoff,
                           double *coverage, ftex_error *error)
{
    alpha_test test = {.least = (uint8_t)fmin(fmax(ceil(255 * cutoff), 0), 255)};
    bool read = visit_rows(texture, mip, count_kept, &test, error);
    *coverage = (double)test.kept / mip->width / mip->height;
    return read;
}
