#include "inspect/container/etc1s_streams.h"

#include <string.h>

#include "inspect/codec/etc1s.h"

enum { PREDICTIONS, ENDPOINT_STEPS, SELECTOR_SYMBOLS, SELECTOR_RUNS }; /* the slices' tables */
enum { FROM_LEFT, FROM_ABOVE, FROM_ABOVE_LEFT, FROM_STEP };
enum { NO_ENDPOINT = 0xFFFF }; /* beyond any codebook: that of a block outside the slice */
enum { REPEAT_PREDICTION = 256, LONG_SELECTOR_RUN = 63, SHORTEST_RUN = 3 };

/* Damage seldom breaks a Huffman code, but it leaves the decoder away from the stream's end, where
 * encoders put only zeros. This many would let a writer align its slices; more are a wiped slice.
 */
enum { MOST_PADDING_BITS = 64 };

static const char no_code[] = "it has bits that are no Huffman code";
static const char holds_more[] = "it holds more";
static const char ends_early[] = "it ends too early";

static const char *read_tables(ftex_codebooks *books, ftex_bit_stream *stream, size_t count)
{
    const char *fault = NULL;
    for (size_t i = 0; !fault && i < count; i++)
        fault = ftex_read_huffman(stream, books->rooms[i], &books->tables[i]);
    ftex_refill(stream);
    return fault;
}

static const char *check_end(ftex_bit_stream stream)
{
    if (ftex_bits_left(&stream) < 0)
        return ends_early;
    while (ftex_bits_left(&stream) > 0) {
        ftex_refill(&stream);
        if (ftex_take_raw(&stream, 32))
            return holds_more;
    }
    return NULL;
}

/* Each value is a step from the last, in a table that depends on how bright that was. */
const char *ftex_read_endpoints(ftex_codebooks *books, ftex_bit_stream stream)
{
    const char *fault = read_tables(books, &stream, 4);
    if (fault)
        return fault;
    ftex_huffman table_after[32], intensities = books->tables[3];
    for (unsigned value = 0; value < 32; value++)
        table_after[value] = books->tables[(value > 9) + (value > 21)];
    bool grey = ftex_take_raw(&stream, 1);
    uint32_t color[3] = {16, 16, 16}, intensity = 0, seen = 0;
    for (uint32_t i = 0; i < books->endpoint_count; i++) {
        ftex_refill(&stream);
        uint32_t step = ftex_take_symbol(&stream, intensities);
        intensity = (intensity + step) & 7;
        seen |= step;
        ftex_refill(&stream);
#pragma GCC unroll 3
        for (unsigned c = 0; c < 3; c++) {
            if (c == 0 || !grey)
                step = ftex_take_symbol(&stream, table_after[color[c]]);
            color[c] = (color[c] + step) & 31;
            seen |= step;
        }
        books->endpoints[i] =
            color[0] | color[1] << 8 | color[2] << 16 | intensity << 8 * FTEX_ETC1S_INTENSITY_AT;
    }
    return seen == FTEX_NO_SYMBOL ? no_code : check_end(stream);
}

/* Selectors are stored as they are, or after the first as each row's difference from the last. */
const char *ftex_read_selectors(ftex_codebooks *books, ftex_bit_stream stream)
{
    ftex_refill(&stream);
    if (ftex_take_raw(&stream, 2))
        return "its reserved bits are set";
    bool plain = ftex_take_raw(&stream, 1);
    const char *fault = read_tables(books, &stream, plain ? 0 : 1);
    if (fault)
        return fault;
    const ftex_huffman table = books->tables[0];
    uint32_t selector = 0, seen = 0;
    for (uint32_t i = 0; i < books->selector_count; i++) {
        if (i == 0 || plain) {
            ftex_refill(&stream);
            selector = ftex_take_raw(&stream, 32);
        } else {
#pragma GCC unroll 4
            for (unsigned row = 0; row < 4; row++) {
                if (row % 2 == 0)
                    ftex_refill(&stream);
                uint32_t change = ftex_take_symbol(&stream, table);
                selector ^= (change & 255) << 8 * row;
                seen |= change;
            }
        }
        books->selectors[i] = selector;
    }
    return seen == FTEX_NO_SYMBOL ? no_code : check_end(stream);
}

const char *ftex_read_slice_tables(ftex_codebooks *books, ftex_bit_stream stream)
{
    const char *fault = read_tables(books, &stream, 4);
    books->history_size = (uint16_t)ftex_take_raw(&stream, 13);
    return fault ? fault : check_end(stream);
}

void ftex_slice_init(ftex_slice *slice, const ftex_codebooks *books)
{
    slice->books = books;
    memcpy(slice->selectors, books->selectors, books->selector_count * sizeof *books->selectors);
}

static uint32_t middle_of_history(const ftex_codebooks *books)
{
    return books->selector_count + books->history_size / 2U;
}

void ftex_slice_start(ftex_slice *slice, ftex_bit_stream stream, uint32_t columns)
{
    const ftex_codebooks *books = slice->books;
    slice->columns = columns;
    slice->row = 0;
    slice->cursor = (ftex_slice_cursor){stream, .next_in_history = middle_of_history(books)};
    for (size_t x = 0; x < columns; x++)
        slice->endpoints_above[x] = NO_ENDPOINT;
    for (size_t i = 0; i <= books->history_size; i++) /* an empty one is still written to */
        slice->selectors[books->selector_count + i] = books->selectors[0];
}

/* A number in pieces of so many bits, each with one more that says whether another follows. One
 * that goes on too long gives a run that no slice holds. */
static inline uint64_t take_run(ftex_bit_stream *stream, unsigned bits)
{
    uint64_t value = 0;
    bool more = true;
    ftex_refill(stream);
    for (unsigned shift = 0; more && shift < 32; shift += bits) {
        value |= (uint64_t)ftex_take_raw(stream, bits) << shift;
        more = ftex_take_raw(stream, 1);
    }
    ftex_refill(stream);
    return more ? UINT32_MAX : value;
}

/* Where the endpoints of the next 2x2 blocks come from: two bits for each. */
static inline uint32_t take_prediction(ftex_slice_cursor *at, const ftex_codebooks *books)
{
    if (at->prediction_run > 0) {
        at->prediction_run--;
        return at->last_prediction;
    }
    uint32_t symbol = ftex_take_symbol(&at->stream, books->tables[PREDICTIONS]);
    if (symbol == REPEAT_PREDICTION)
        at->prediction_run = take_run(&at->stream, 4) + SHORTEST_RUN - 1;
    else
        at->last_prediction = symbol;
    return at->last_prediction;
}

/* A place in the codebook, or past its end one in the history. A run repeats the history's first.
 */
static inline uint32_t take_selector_symbol(ftex_slice_cursor *at, const ftex_codebooks *books)
{
    if (at->selector_run == 0) {
        uint32_t symbol = ftex_take_symbol(&at->stream, books->tables[SELECTOR_SYMBOLS]);
        if (symbol != books->selector_count + books->history_size)
            return symbol;
        ftex_refill(&at->stream);
        uint32_t run = ftex_take_symbol(&at->stream, books->tables[SELECTOR_RUNS]);
        if (run > LONG_SELECTOR_RUN)
            return UINT32_MAX;
        at->selector_run =
            SHORTEST_RUN + (run == LONG_SELECTOR_RUN ? take_run(&at->stream, 7) : run);
    }
    at->selector_run--;
    return books->selector_count;
}

/* The choices below are as good as random, so they are made with masks and not with branches. */
static inline uint32_t choose(bool condition, uint32_t if_true, uint32_t if_false)
{
    return if_false ^ ((if_true ^ if_false) & -(uint32_t)condition);
}

/* `neighbours` has 16 bits for each source that is one. */
static inline uint32_t take_endpoint(ftex_slice_cursor *at, const ftex_codebooks *books,
                                     unsigned source, uint64_t neighbours)
{
    ftex_huffman_code code = ftex_peek_code(&at->stream, books->tables[ENDPOINT_STEPS]);
    ftex_skip_bits(&at->stream, choose(source == FROM_STEP, code.length, 0));
    uint32_t stepped = at->last_endpoint + code.symbol;
    stepped = FTEX_MIN(stepped, stepped - books->endpoint_count); /* wraps around */
    return choose(source == FROM_STEP, stepped, (uint16_t)(neighbours >> 16 * source));
}

/* One from the codebook joins the history's second half; one from the history moves half way to
 * its front. */
static inline uint32_t use_selector(uint32_t *selectors, ftex_slice_cursor *at,
                                    const ftex_codebooks *books, uint32_t symbol)
{
    const uint32_t count = books->selector_count, selector = selectors[symbol],
                   next = at->next_in_history;
    const bool is_new = symbol < count;
    uint32_t to = choose(is_new, next, (symbol + count) / 2);
    selectors[choose(is_new, next, symbol)] = selectors[to];
    selectors[to] = selector;
    at->next_in_history =
        next + is_new < count + books->history_size ? next + is_new : middle_of_history(books);
    return selector;
}

static inline const char *read_blocks(ftex_slice *restrict slice, ftex_slice_cursor *restrict at,
                                      uint8_t *restrict blocks, size_t step)
{
    const ftex_codebooks *restrict books = slice->books;
    uint32_t prediction = 0;
    uint64_t to_the_left = NO_ENDPOINT << 16 * FROM_LEFT | (uint64_t)NO_ENDPOINT
                                                               << 16 * FROM_ABOVE_LEFT;
    for (uint32_t x = 0; x < slice->columns; x++, blocks += step, prediction >>= 2) {
        ftex_refill(&at->stream);
        if (x % 2 == 0 && slice->row % 2 == 0) {
            prediction = take_prediction(at, books);
            if (prediction > REPEAT_PREDICTION)
                return no_code;
            slice->predictions[x / 2] = (uint8_t)(prediction >> 4);
        } else if (x % 2 == 0) {
            prediction = slice->predictions[x / 2];
        }
        uint64_t above = slice->endpoints_above[x];
        uint32_t endpoint =
            take_endpoint(at, books, prediction & 3, to_the_left | above << 16 * FROM_ABOVE);
        uint32_t symbol = take_selector_symbol(at, books);
        if (endpoint >= books->endpoint_count ||
            symbol >= books->selector_count + books->history_size)
            return "a block names a neighbour or a codebook entry that does not exist";
        slice->endpoints_above[x] = (uint16_t)(at->last_endpoint = endpoint);
        to_the_left = endpoint << 16 * FROM_LEFT | above << 16 * FROM_ABOVE_LEFT;
        const uint32_t halves[2] = {books->endpoints[endpoint],
                                    use_selector(slice->selectors, at, books, symbol)};
        memcpy(blocks, halves, sizeof halves);
    }
    return NULL;
}

const char *ftex_slice_read_row(ftex_slice *slice, uint8_t *blocks, size_t step)
{
    ftex_slice_cursor cursor = slice->cursor; /* a copy stays in registers */
    const char *fault = read_blocks(slice, &cursor, blocks, step);
    slice->cursor = cursor;
    slice->row++;
    return ftex_bits_left(&cursor.stream) < 0 ? ends_early : fault;
}

const char *ftex_slice_check_end(const ftex_slice *slice)
{
    const ftex_slice_cursor *at = &slice->cursor;
    bool more =
        at->prediction_run || at->selector_run || ftex_bits_left(&at->stream) >= MOST_PADDING_BITS;
    return more ? holds_more : check_end(at->stream);
}
