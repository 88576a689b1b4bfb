#include "inspect/image/picture.h"

#include <string.h>

#include "support/base/memory.h"
#include "support/os/parallel.h"

enum { BAND_ROWS = 32 };

static bool copy_rows(const void *subject, uint32_t top, uint32_t count, uint8_t *pixels,
                      ftex_error *error)
{
    (void)error;
    const ftex_picture *picture = subject;
    memcpy(pixels, ftex_pixel(picture, 0, top), (size_t)count * picture->width * picture->channels);
    return true;
}

ftex_drawing ftex_picture_drawing(const ftex_picture *picture)
{
    return (ftex_drawing){picture->width, picture->height, picture->channels, copy_rows, picture};
}

typedef struct drawing_job {
    ftex_drawing drawing;
    const ftex_picture *picture;
} drawing_job;

static bool draw_band(void *context, size_t index, ftex_error *error)
{
    const drawing_job *work = context;
    uint32_t top = (uint32_t)index * BAND_ROWS;
    return work->drawing.draw(work->drawing.subject, top,
                              FTEX_MIN(work->drawing.height - top, BAND_ROWS),
                              ftex_pixel(work->picture, 0, top), error);
}

bool ftex_picture_draw(ftex_picture *picture, ftex_drawing drawing, ftex_error *error)
{
    *picture = (ftex_picture){
        drawing.width, drawing.height, drawing.channels,
        ftex_try_alloc((size_t)drawing.width * drawing.height * drawing.channels, error)};
    drawing_job work = {drawing, picture};
    if (picture->pixels &&
        ftex_parallel_try(ftex_divide_up(drawing.height, BAND_ROWS), draw_band, &work, error))
        return true;
    free(picture->pixels);
    picture->pixels = NULL;
    return false;
}
