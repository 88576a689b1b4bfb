#include "inspect/image/stream.h"

#include <string.h>

#include "inspect/image/reader.h"

/* A picture of up to 512x512 is held whole from the start. One of up to 2048x2048 is held once it
 * has been wanted twice, if the budget allows: fresh pages cost a fifth as much as decoding. */
enum { ALWAYS_HELD_BYTES = 1 << 20, HELD_IF_REREAD_BYTES = 16 << 20 };

typedef struct row_span {
    uint8_t *bytes;
    uint32_t top, count, capacity;
} row_span;

struct ftex_stream {
    ftex_texture shape;
    ftex_surface surface;
    size_t pitch;
    ftex_budget *budget;
    uint64_t budget_taken;
    bool holds_all;
    row_span recent, kept; /* the next row to be made is the one after the recent ones */
    /* The rows come from a decoder, */
    ftex_image *image;
    unsigned reduction;
    ftex_decoding *decoding;
    /* or else from a larger stream. */
    ftex_stream *larger;
    ftex_resampling how;
    ftex_resampler *resampler;
};

static ftex_stream *make_stream(const ftex_format *format, uint32_t width, uint32_t height,
                                ftex_budget *budget)
{
    ftex_stream *stream = ftex_alloc(sizeof *stream);
    *stream = (ftex_stream){
        .shape = {.format = format, .width = width, .height = height, .surfaces = &stream->surface},
        .surface = {.width = width, .height = height},
        .pitch = ftex_row_pitch(format, width),
        .budget = budget,
        .holds_all = ftex_surface_bytes(format, width, height) <= ALWAYS_HELD_BYTES};
    return stream;
}

ftex_stream *ftex_stream_open(ftex_image *image, unsigned reduction, ftex_budget *budget)
{
    ftex_stream *stream =
        make_stream(image->format, (uint32_t)ftex_divide_up(image->width, reduction),
                    (uint32_t)ftex_divide_up(image->height, reduction), budget);
    stream->image = image;
    stream->reduction = reduction;
    return stream;
}

ftex_stream *ftex_stream_resized(ftex_stream *larger, const ftex_resampling *how)
{
    ftex_stream *stream =
        make_stream(larger->shape.format, how->width, how->height, larger->budget);
    stream->larger = larger;
    stream->how = *how;
    return stream;
}

static void stop_making_rows(ftex_stream *stream)
{
    ftex_decoding_finish(stream->decoding);
    ftex_resampler_free(stream->resampler);
    stream->decoding = NULL;
    stream->resampler = NULL;
}

void ftex_stream_close(ftex_stream *stream)
{
    if (!stream)
        return;
    stop_making_rows(stream);
    free(stream->recent.bytes);
    free(stream->kept.bytes);
    ftex_budget_return(stream->budget, stream->budget_taken);
    free(stream);
}

const ftex_texture *ftex_stream_shape(const ftex_stream *stream)
{
    return &stream->shape;
}

static const uint8_t *row_of_larger(void *larger, uint32_t y, ftex_error *error)
{
    return ftex_stream_rows(larger, y, 1, error);
}

static bool make_rows(ftex_stream *stream, uint8_t *rows, uint32_t count, ftex_error *error)
{
    if (stream->image) {
        if (!stream->decoding)
            stream->decoding = ftex_decoding_start(stream->image, stream->reduction, error);
        return stream->decoding && ftex_decoding_read(stream->decoding, rows, count, error);
    }
    if (!stream->resampler)
        stream->resampler = ftex_resampler_make(&stream->larger->shape, &stream->how, row_of_larger,
                                                stream->larger, error);
    return stream->resampler && ftex_resampler_read(stream->resampler, rows, count, error);
}

static void start_again(ftex_stream *stream)
{
    stop_making_rows(stream);
    stream->recent.top = stream->recent.count = 0;
    uint64_t whole = (uint64_t)stream->pitch * stream->shape.height;
    stream->holds_all =
        whole <= HELD_IF_REREAD_BYTES && ftex_budget_try_take(stream->budget, whole);
    if (stream->holds_all)
        stream->budget_taken = whole;
}

static bool make_room(const ftex_stream *stream, row_span *span, uint32_t count, ftex_error *error)
{
    if (span->bytes && count <= span->capacity)
        return true;
    uint8_t *bytes = ftex_try_realloc(span->bytes, count * stream->pitch, error);
    if (bytes)
        *span = (row_span){bytes, span->top, span->count, count};
    return bytes;
}

/* NULL unless the span has all of these rows. */
static uint8_t *find_rows(const ftex_stream *stream, const row_span *span, uint32_t top,
                          uint32_t count)
{
    bool inside = top >= span->top && top + count <= span->top + span->count;
    return inside ? span->bytes + (top - span->top) * stream->pitch : NULL;
}

/* Makes `top` the first of the recent rows. */
static bool drop_rows_above(ftex_stream *stream, uint32_t top, ftex_error *error)
{
    row_span *recent = &stream->recent;
    uint32_t next = recent->top + recent->count;
    for (; next < top; next++)
        if (!make_rows(stream, recent->bytes, 1, error))
            return false;
    if (next > top)
        memmove(recent->bytes, recent->bytes + (top - recent->top) * stream->pitch,
                (next - top) * stream->pitch);
    recent->top = top;
    recent->count = next - top;
    return true;
}

const uint8_t *ftex_stream_rows(ftex_stream *stream, uint32_t top, uint32_t count,
                                ftex_error *error)
{
    row_span *recent = &stream->recent;
    const uint8_t *rows = find_rows(stream, recent, top, count);
    if (rows || (rows = find_rows(stream, &stream->kept, top, count)))
        return rows;
    if (top < recent->top)
        start_again(stream);
    if (!make_room(stream, recent, stream->holds_all ? stream->shape.height : count, error) ||
        (!stream->holds_all && !drop_rows_above(stream, top, error)))
        return NULL;
    uint32_t missing = top + count - (recent->top + recent->count);
    if (!make_rows(stream, recent->bytes + recent->count * stream->pitch, missing, error))
        return NULL;
    recent->count += missing;
    return find_rows(stream, recent, top, count);
}

bool ftex_stream_keep(ftex_stream *stream, uint32_t top, uint32_t count, ftex_error *error)
{
    row_span *kept = &stream->kept;
    if (stream->holds_all || find_rows(stream, kept, top, count))
        return true;
    const uint8_t *rows = ftex_stream_rows(stream, top, count, error);
    if (!rows || !make_room(stream, kept, count, error))
        return false;
    memcpy(kept->bytes, rows, count * stream->pitch);
    kept->top = top;
    kept->count = count;
    return true;
}
