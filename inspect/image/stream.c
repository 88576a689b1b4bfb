#include "inspect/image/stream.h"

#include <string.h>

#include "inspect/image/reader.h"
#include "support/os/large_pages.h"

/* A picture of up to 512x512 is held whatever the budget, and one of up to 4096x4096 within it. */
enum { ALWAYS_HELD_BYTES = 1 << 20, MOST_HELD_BYTES = 64 << 20 };

typedef struct row_span {
    uint8_t *bytes;
    uint32_t top, count, capacity;
} row_span;

struct ftex_stream {
    ftex_texture shape;
    ftex_surface surface;
    size_t pitch;
    ftex_budget *budget;
    uint64_t taken_for_rows, taken_for_decoder; /* of the budget */
    bool holds_all, borrows_rows, has_begun;
    bool has_failed;
    ftex_error failure;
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
        .budget = budget};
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

ftex_stream *ftex_stream_of(const ftex_texture *decoded)
{
    ftex_stream *stream = make_stream(decoded->format, decoded->width, decoded->height, NULL);
    stream->holds_all = stream->borrows_rows = stream->has_begun = true;
    stream->recent =
        (row_span){(uint8_t *)decoded->file.memory, 0, decoded->height, decoded->height};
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
    ftex_budget_return(stream->budget, stream->taken_for_decoder);
    stream->taken_for_decoder = 0;
}

void ftex_stream_close(ftex_stream *stream)
{
    if (!stream)
        return;
    stop_making_rows(stream);
    if (!stream->borrows_rows)
        free(stream->recent.bytes);
    free(stream->kept.bytes);
    ftex_budget_return(stream->budget, stream->taken_for_rows);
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
        if (!stream->decoding) {
            stream->taken_for_decoder = stream->image->decoder_bytes;
            ftex_budget_take(stream->budget, stream->taken_for_decoder);
            stream->decoding = ftex_decoding_start(stream->image, stream->reduction, error);
        }
        return stream->decoding && ftex_decoding_read(stream->decoding, rows, count, error);
    }
    if (!stream->resampler) {
        stream->resampler = ftex_resampler_make(&stream->larger->shape, &stream->how, row_of_larger,
                                                stream->larger, error);
        if (!stream->resampler)
            return false;
        ftex_resampler_start_at(stream->resampler, stream->recent.top + stream->recent.count);
    }
    return ftex_resampler_read(stream->resampler, rows, count, error);
}

/* Holding is only a saving, so a lack of memory here is no failure. */
static void hold_if_affordable(ftex_stream *stream)
{
    const uint64_t whole = (uint64_t)stream->pitch * stream->shape.height;
    const uint64_t charged = whole > ALWAYS_HELD_BYTES ? whole : 0;
    /* Resized rows are seldom wanted twice. */
    if (whole > MOST_HELD_BYTES || (charged && stream->larger && !stream->has_begun) ||
        (charged && !ftex_budget_try_take(stream->budget, charged)))
        return;
    uint8_t *bytes = ftex_malloc_to_fill((size_t)whole);
    if (!bytes) {
        ftex_budget_return(stream->budget, charged);
        return;
    }
    free(stream->recent.bytes);
    stream->recent = (row_span){bytes, 0, 0, stream->shape.height};
    stream->taken_for_rows = charged;
    stream->holds_all = true;
}

static void start_from_the_top(ftex_stream *stream)
{
    stop_making_rows(stream);
    stream->recent.top = stream->recent.count = 0;
    hold_if_affordable(stream);
    stream->has_begun = true;
}

/* The decoder's own memory becomes the stream's, so the picture is never there twice. */
static bool decode_at_once(ftex_stream *stream, ftex_error *error)
{
    stop_making_rows(stream);
    stream->taken_for_decoder = stream->image->decoder_bytes;
    stream->taken_for_rows = ftex_image_cost(stream->image) - stream->taken_for_decoder;
    ftex_budget_take(stream->budget, ftex_image_cost(stream->image));
    stream->decoding = ftex_decoding_start(stream->image, 1, error);
    uint8_t *rows = stream->decoding ? ftex_decoding_take_all(stream->decoding, error) : NULL;
    stop_making_rows(stream);
    if (!rows)
        return false;
    free(stream->recent.bytes);
    stream->recent = (row_span){rows, 0, stream->shape.height, stream->shape.height};
    return stream->holds_all = stream->has_begun = true;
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
    if (stream->larger && next < top) { /* a new resampler can start at any row */
        stop_making_rows(stream);
        next = top;
    }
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

static bool make_recent(ftex_stream *stream, uint32_t top, uint32_t count, ftex_error *error)
{
    row_span *recent = &stream->recent;
    if (stream->image && stream->image->is_decoded_whole)
        return decode_at_once(stream, error);
    if (!stream->has_begun || top < recent->top)
        start_from_the_top(stream);
    if (!stream->holds_all &&
        (!make_room(stream, recent, count, error) || !drop_rows_above(stream, top, error)))
        return false;
    uint32_t missing = top + count - (recent->top + recent->count);
    if (!make_rows(stream, recent->bytes + recent->count * stream->pitch, missing, error))
        return false;
    recent->count += missing;
    if (top + count == stream->shape.height)
        stop_making_rows(stream);
    return true;
}

const uint8_t *ftex_stream_rows(ftex_stream *stream, uint32_t top, uint32_t count,
                                ftex_error *error)
{
    const uint8_t *rows = find_rows(stream, &stream->recent, top, count);
    if (!stream->has_failed && (rows || (rows = find_rows(stream, &stream->kept, top, count))))
        return rows;
    stream->has_failed = stream->has_failed || !make_recent(stream, top, count, &stream->failure);
    if (!stream->has_failed)
        return find_rows(stream, &stream->recent, top, count);
    *error = stream->failure;
    return NULL;
}

const uint8_t *ftex_stream_hold_all(ftex_stream *stream, ftex_error *error)
{
    if (!stream->holds_all && !stream->has_failed)
        stream->has_failed = !decode_at_once(stream, &stream->failure);
    return ftex_stream_rows(stream, 0, stream->shape.height, error);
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
