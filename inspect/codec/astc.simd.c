/* ASTC. Neighbouring blocks seldom have the same grid, ranges or colour modes, so a branch on any
 * of those would be mispredicted. Instead tables steer one routine, and a run of blocks goes
 * through it a stage at a time, which also lets each stage's stores settle before the next loads
 * them. */
#include "inspect/codec/astc_tables.h"
#include "inspect/codec/kernel.h"

enum {
    RUN_BLOCKS = 32, /* or fewer, to keep within the next */
    RUN_TEXELS = 2048,
    VEC_WORDS = VEC_BYTES / 2,
    /* One for each partition of a run. Those past the last are worked on too, and mean nothing. */
    LINES = FTEX_ASTC_MOST_PARTITIONS * RUN_BLOCKS + VEC_MOST_BYTES,
    SEQUENCE_ROOM = 2 * FTEX_ASTC_MOST_WEIGHTS,
};

/* A block's weights or colour values on their way from bits to bytes. */
typedef struct sequence {
    _Alignas(64) uint8_t numbers[SEQUENCE_ROOM]; /* only the low bits, at first */
    uint8_t digits[SEQUENCE_ROOM];
    uint8_t pieces[SEQUENCE_ROOM - 16];
    const ftex_astc_sequence_plan *plan;
    size_t count;
} sequence;

/* A block that is legal, LDR and not constant. */
typedef struct job {
    sequence weights, colors; /* a second plane's weights end up in place of the digits */
    const ftex_astc_infill *infill;
    unsigned column, grid_width, first_line;
    unsigned partitions, pattern, color_modes;
    unsigned second_channel; /* FTEX_CHANNELS if it has one plane */
} job;

/* The numbers of those jobs that need a stage. */
typedef struct job_list {
    uint8_t items[RUN_BLOCKS];
    size_t count;
} job_list;

typedef struct run {
    job jobs[RUN_BLOCKS];
    _Alignas(64) uint8_t values[8][LINES];
    uint8_t color_modes[LINES];
    uint16_t ends[FTEX_CHANNELS][LINES]; /* the first in the low byte */
    /* A job has `stride` of each of these. */
    uint16_t shares[2][RUN_TEXELS]; /* by plane: a byte for each end, out of 64 */
    uint16_t lines[RUN_TEXELS];     /* lookup indices for each texel's ends among its block's */
    uint8_t texels[FTEX_CHANNELS][RUN_TEXELS + 2 * VEC_MOST_BYTES]; /* block after block */
    size_t job_count, line_count;
    job_list with_two_planes, with_partitions;
} run;

typedef struct block_size {
    const ftex_format *format;
    const ftex_astc_tables *tables;
    size_t width, height, texels;
    size_t stride; /* its texels, rounded up to whole vectors of words */
} block_size;

FTEX_INLINE void list_if(job_list *list, size_t item, bool belongs)
{
    list->items[list->count] = (uint8_t)item;
    list->count += belongs;
}

FTEX_INLINE vec pick(vec bits, const ftex_astc_picker *picker, size_t at)
{
    vec words[2];
#pragma GCC unroll 2
    for (unsigned odd = 0; odd < 2; odd++)
        words[odd] = vec_mul16(vec_lookup(bits, vec_load(picker->bytes[odd] + at / 2)),
                               vec_load(picker->raise[odd] + at / 2));
    return vec_and(vec_or(vec_shift_right16(words[0], 8), vec_and(words[1], vec_set16(0xFF00))),
                   vec_load(picker->mask + at));
}

FTEX_INLINE void start_sequence(sequence *it, vec bits, const ftex_astc_sequence_plan *plan,
                                size_t count)
{
    size_t at = 0;
    do {
        vec_store(it->numbers + at, pick(bits, &plan->low_bits, at));
        vec_store(it->pieces + at, pick(bits, &plan->pieces, at));
    } while ((at += VEC_BYTES) < count);
    memset(it->pieces + count, 0, 4); /* those that the last group lacks */
    it->plan = plan;
    it->count = count;
}

/* Enough groups are done at once that most sequences need no second round. */
FTEX_INLINE void unpack_digits(sequence *it, unsigned groups_at_once)
{
    const uint64_t adder = it->plan->adder, *digits = it->plan->digits;
    const size_t group_size = it->plan->group_size, count = it->count;
    size_t at = 0;
    do {
#pragma GCC unroll 6
        for (unsigned group = 0; group < groups_at_once; group++, at += group_size)
            memcpy(it->digits + at, &digits[ftex_load_le64(it->pieces + at) * adder >> 56], 8);
    } while (at < count);
}

FTEX_INLINE vec whole_numbers(const sequence *it, size_t at)
{
    return vec_or(vec_load(it->numbers + at),
                  vec_mul16(vec_load(it->digits + at), vec_set16(it->plan->digit_scale)));
}

FTEX_INLINE void finish_sequences(job *it)
{
    const uint8_t *meanings = it->weights.plan->meanings;
    size_t at = 0;
    do {
        const vec numbers = whole_numbers(&it->weights, at);
        vec_store(
            it->weights.numbers + at,
            vec_or(vec_lookup(vec_load_each_lane(meanings), vec_add8(numbers, vec_set8(112))),
                   vec_lookup(vec_load_each_lane(meanings + 16), vec_sub8(numbers, vec_set8(16)))));
    } while ((at += VEC_BYTES) < it->weights.count);
    for (at = 0; at < FTEX_ASTC_MOST_VALUES; at += VEC_BYTES)
        vec_store(it->colors.numbers + at, whole_numbers(&it->colors, at));
}

FTEX_INLINE vec reverse_bits(vec block)
{
    const vec nibbles = WORDS(0x0800, 0x0C04, 0x0A02, 0x0E06, 0x0901, 0x0D05, 0x0B03, 0x0F07);
    const vec bytes =
        vec_lookup(block, WORDS(0x0E0F, 0x0C0D, 0x0A0B, 0x0809, 0x0607, 0x0405, 0x0203, 0x0001));
    return vec_or(vec_lookup(vec_shift_left16(nibbles, 4), vec_and(bytes, vec_set8(15))),
                  vec_lookup(nibbles, vec_and(vec_shift_right16(bytes, 4), vec_set8(15))));
}

/* Starts a job for each block that needs one, and lists the others. */
FTEX_INLINE void start_jobs(run *work, block_size size, const uint8_t *blocks, size_t count,
                            job_list *others)
{
    const ftex_astc_sequence_plans *plans = size.tables->sequences;
    size_t job_count = 0, line_count = 0;
    work->with_two_planes.count = work->with_partitions.count = others->count = 0;
    for (size_t column = 0; column < count; column++, blocks += FTEX_ASTC_BYTES) {
        const ftex_astc_grid grid =
            size.tables->grids[ftex_load_le16(blocks) % FTEX_ASTC_GRID_CODES];
        if (grid.count == 0) {
            list_if(others, column, true);
            continue;
        }
        const ftex_astc_header header = ftex_astc_header_of(blocks, grid);
        if (header.is_hdr || !ftex_astc_header_is_legal(&header, grid)) {
            list_if(others, column, true);
            continue;
        }
        list_if(&work->with_two_planes, job_count, grid.planes == 2);
        list_if(&work->with_partitions, job_count, header.partitions > 1);
        job *it = &work->jobs[job_count++];
        it->infill = &size.tables->infills[grid.height - 2][grid.width - 2];
        it->column = column;
        it->grid_width = grid.width;
        it->first_line = line_count;
        it->partitions = header.partitions;
        it->pattern = header.pattern;
        it->color_modes = header.color_modes;
        it->second_channel = header.second_channel | FTEX_CHANNELS * (2 - grid.planes);
        line_count += header.partitions;

        const vec bits = vec_load_each_lane(blocks);
        const unsigned range = plans->color_ranges[header.value_count / 2][header.value_bits];
        start_sequence(&it->weights, reverse_bits(bits), &plans->weights[grid.range], grid.count);
        start_sequence(&it->colors, bits, &plans->colors[header.partitions > 1][range],
                       header.value_count);
    }
    work->job_count = job_count;
    work->line_count = line_count;
}

/* Takes eight values whatever the mode, and returns how many it has. */
FTEX_INLINE unsigned list_line(run *work, const job *it, unsigned partition, unsigned first_value)
{
    const size_t line = it->first_line + partition;
    const uint8_t *meanings = it->colors.plan->meanings,
                  *numbers = it->colors.numbers + first_value;
    const unsigned mode = it->color_modes >> 4 * partition & 15;
    work->color_modes[line] = mode;
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; i++)
        work->values[i][line] = meanings[numbers[i]];
    return ftex_astc_values_in(mode);
}

typedef struct line_ends {
    vec first, second;
} line_ends;

FTEX_INLINE line_ends choose_ends(vec mask, line_ends if_set, line_ends if_clear)
{
    return (line_ends){vec_select(mask, if_set.first, if_clear.first),
                       vec_select(mask, if_set.second, if_clear.second)};
}

FTEX_INLINE line_ends apply_offset_if(vec mask, line_ends pair)
{
    const vec base = vec_or(vec_shift_right16(pair.first, 1), vec_and(pair.second, vec_set16(128)));
    const vec offset = vec_shift_right_s16(vec_shift_left16(pair.second, 9), 10);
    return choose_ends(mask, (line_ends){base, vec_add16(base, offset)}, pair);
}

FTEX_INLINE vec is_below(vec words, int limit)
{
    return vec_greater16(vec_set16(limit), words);
}

/* Each word works for one line. These are the ends before blue contraction and clamping. */
FTEX_INLINE void find_ends(const vec v[8], vec mode, line_ends ends[FTEX_CHANNELS])
{
    const vec kind = vec_and(mode, vec_set16(3));
    const vec has_offset = vec_equal16(kind, vec_set16(1)),
              is_scaled = vec_equal16(kind, vec_set16(2));
    line_ends pairs[4];
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        pairs[i] = apply_offset_if(has_offset, (line_ends){v[2 * i], v[2 * i + 1]});
    const vec dim = vec_or(vec_shift_right16(v[0], 2), vec_and(v[1], vec_set16(0xC0)));
    const line_ends grey =
        choose_ends(vec_equal16(mode, vec_set16(1)),
                    (line_ends){dim, vec_add16(dim, vec_and(v[1], vec_set16(63)))}, pairs[0]);
#pragma GCC unroll 3
    for (unsigned c = 0; c < FTEX_ALPHA; c++)
        ends[c] =
            choose_ends(is_scaled, (line_ends){vec_shift_right16(vec_mul16(v[c], v[3]), 8), v[c]},
                        choose_ends(is_below(mode, 6), grey, pairs[c]));
    line_ends alpha = {vec_set16(255), vec_set16(255)};
    alpha = choose_ends(vec_equal16(vec_or(mode, vec_set16(1)), vec_set16(5)), pairs[1], alpha);
    alpha = choose_ends(vec_equal16(mode, vec_set16(10)), pairs[2], alpha);
    ends[FTEX_ALPHA] = choose_ends(is_below(mode, 12), alpha, pairs[3]);
}

static void make_ends(run *work, size_t line)
{
    const vec mode = vec_load_widened(work->color_modes + line);
    vec v[8], rise = vec_zero();
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; i++)
        v[i] = vec_load_widened(work->values[i] + line);
    line_ends ends[FTEX_CHANNELS];
    find_ends(v, mode, ends);
#pragma GCC unroll 3
    for (unsigned c = 0; c < FTEX_ALPHA; c++)
        rise = vec_add16(rise, vec_sub16(ends[c].second, ends[c].first));
    /* A scaled line never falls. */
    const vec is_contracted = vec_unless(is_below(mode, 8), is_below(rise, 0));
#pragma GCC unroll 4
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        const line_ends toward = ends[c < FTEX_BLUE ? FTEX_BLUE : c];
        const line_ends result = choose_ends(
            is_contracted,
            (line_ends){vec_shift_right_s16(vec_add16(ends[c].second, toward.second), 1),
                        vec_shift_right_s16(vec_add16(ends[c].first, toward.first), 1)},
            ends[c]);
        vec_store(work->ends[c] + line, vec_lookup(vec_pack_u8(result.first, result.second),
                                                   WORDS(0x0800, 0x0901, 0x0A02, 0x0B03, 0x0C04,
                                                         0x0D05, 0x0E06, 0x0F07)));
    }
}

static void separate_planes(sequence *weights)
{
    for (size_t at = 0; at < FTEX_ASTC_MOST_WEIGHTS; at += 2 * VEC_BYTES) {
        const vec a = vec_load(weights->numbers + at),
                  b = vec_load(weights->numbers + at + VEC_BYTES);
        vec_store(weights->numbers + at / 2,
                  vec_order64(vec_pack_u8(vec_and(a, vec_set16(255)), vec_and(b, vec_set16(255)))));
        vec_store(weights->digits + at / 2,
                  vec_order64(vec_pack_u8(vec_shift_right16(a, 8), vec_shift_right16(b, 8))));
    }
}

FTEX_INLINE void stretch_grid(const job *it, const uint8_t *weights, size_t stride,
                              uint16_t *shares)
{
    const ftex_astc_infill *infill = it->infill;
    const size_t grid_width = it->grid_width;
    for (size_t at = 0; at < stride; at += VEC_WORDS) {
        vec sums[2];
#pragma GCC unroll 2
        for (unsigned row = 0; row < 2; row++) {
            const uint8_t *windows[VEC_LANES];
            for (unsigned lane = 0; lane < VEC_LANES; lane++)
                windows[lane] = weights + row * grid_width + infill->windows[at / 8 + lane];
            sums[row] = vec_dot_u8_s8(vec_lookup(vec_gather(windows), vec_load(infill->taps[at])),
                                      vec_load(infill->shares[row][at]));
        }
        const vec weight = vec_mul_round16(vec_add16(sums[0], sums[1]), vec_set16(32768 / 16));
        /* That in the high byte, and 64 less it in the low. */
        vec_store(shares + at, vec_add16(vec_mul16(weight, vec_set16(255)), vec_set16(64)));
    }
}

FTEX_INLINE void draw_partitions(const job *it, block_size size, uint16_t *lines)
{
    ftex_astc_ramp ramps[FTEX_ASTC_MOST_PARTITIONS];
    ftex_astc_ramps_of(size.texels, it->partitions, it->pattern, ramps);
    for (size_t at = 0; at < size.stride; at += VEC_WORDS) {
        /* A ramp's height is at the top of a word. Below that, the first partition has the most. */
        vec highest = vec_zero();
#pragma GCC unroll 4
        for (unsigned p = 0; p < FTEX_ASTC_MOST_PARTITIONS; p++) {
            const vec rise = vec_dot_u8_s8(vec_load(size.tables->places[at]),
                                           vec_set16(ramps[p].per_x | ramps[p].per_y << 8));
            highest = vec_max_u16(highest, vec_add16(vec_shift_left16(rise, 10),
                                                     vec_set16(ramps[p].start << 10 | (3 - p))));
        }
        vec_store(lines + at,
                  vec_add16(vec_mul16(vec_unless(highest, vec_set16(3)), vec_set16(0x0202)),
                            vec_set16(0x0100)));
    }
}

/* A store runs on into the next block's texels, so blocks are painted in order. */
FTEX_INLINE void paint(run *work, size_t number, block_size size)
{
    const job *it = &work->jobs[number];
    const size_t stride = size.stride;
    const size_t first_line = it->first_line, from = number * stride, to = it->column * size.texels;
    const unsigned second_channel = it->second_channel;
#pragma GCC unroll 4
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        const vec ends = vec_load_each_lane(work->ends[c] + first_line);
        const uint16_t *shares = work->shares[c == second_channel] + from;
        for (size_t at = 0; at < stride; at += VEC_WORDS) {
            const vec codes = astc_top_byte(vec_dot_u8_s8(
                vec_lookup(ends, vec_load(work->lines + from + at)), vec_load(shares + at)));
            vec_store(work->texels[c] + to + at, vec_order64(vec_pack_u8(codes, codes)));
        }
    }
}

FTEX_INLINE void do_jobs(run *work, block_size size)
{
    job *const jobs = work->jobs;
    const size_t count = work->job_count, stride = size.stride;
    for (size_t i = 0; i < count; i++) {
        unpack_digits(&jobs[i].weights, 6);
        unpack_digits(&jobs[i].colors, 3);
    }
    for (size_t i = 0; i < count; i++)
        finish_sequences(&jobs[i]);
    for (size_t i = 0; i < work->with_two_planes.count; i++)
        separate_planes(&jobs[work->with_two_planes.items[i]].weights);

    for (size_t i = 0; i < count; i++)
        list_line(work, &jobs[i], 0, 0);
    for (size_t at = 0; at < count * stride; at += VEC_WORDS)
        vec_store(work->lines + at, vec_set16(0x0100));
    for (size_t i = 0; i < work->with_partitions.count; i++) {
        const size_t number = work->with_partitions.items[i];
        const job *it = &jobs[number];
        for (unsigned p = 1, first = ftex_astc_values_in(it->color_modes & 15); p < it->partitions;
             p++)
            first += list_line(work, it, p, first);
        draw_partitions(it, size, work->lines + number * stride);
    }

    for (size_t i = 0; i < count; i++)
        stretch_grid(&jobs[i], jobs[i].weights.numbers, stride, work->shares[0] + i * stride);
    for (size_t i = 0; i < work->with_two_planes.count; i++) {
        const size_t number = work->with_two_planes.items[i];
        stretch_grid(&jobs[number], jobs[number].weights.digits, stride,
                     work->shares[1] + number * stride);
    }
    for (size_t line = 0; line < work->line_count; line += VEC_WORDS)
        make_ends(work, line);
    for (size_t i = 0; i < count; i++)
        paint(work, i, size);
}

/* Paints a block that has no job, and returns whether it is invalid. */
FTEX_INLINE bool paint_other(run *work, block_size size, const uint8_t *block, size_t column)
{
    const ftex_astc_profile profile = ftex_astc_profile_of(
        block, size.tables->grids[ftex_load_le16(block) % FTEX_ASTC_GRID_CODES]);
    const size_t to = column * size.texels;
    if (profile == FTEX_ASTC_HDR) { /* some of its partitions may be LDR */
        uint8_t texels[FTEX_MOST_BLOCK_TEXELS][FTEX_CHANNELS];
        ftex_decode_astc(size.format, block, texels);
        for (size_t i = 0; i < size.texels; i++)
            for (unsigned c = 0; c < FTEX_CHANNELS; c++)
                work->texels[c][to + i] = texels[i][c];
        return true;
    }
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        memset(work->texels[c] + to,
               profile == FTEX_ASTC_LDR ? block[9 + 2 * c] : ftex_astc_error_color[c], size.texels);
    return profile != FTEX_ASTC_LDR;
}

/* Each row of a block is copied with what follows it, which the next block then covers. */
FTEX_INLINE void copy_rows(const run *work, block_size size, size_t count, const ftex_planes *out,
                           size_t bytes)
{
    const ftex_planes planes = *out;
    for (size_t y = 0; y < size.height; y++)
        for (size_t i = 0, from = y * size.width, to = y * planes.stride; i < count;
             i++, from += size.texels, to += size.width)
#pragma GCC unroll 4
            for (unsigned c = 0; c < FTEX_CHANNELS; c++)
                memcpy(planes.channel[c] + to, work->texels[c] + from, bytes);
}

FTEX_INLINE void lay_out(const run *work, block_size size, size_t count, const ftex_planes *out)
{
    if (size.width == 4)
        for (unsigned c = 0; c < FTEX_CHANNELS; c++)
            lay_out_4x4(work->texels[c], 4 * count, out->channel[c], out->stride);
    else if (size.width <= 8)
        copy_rows(work, size, count, out, 8);
    else
        copy_rows(work, size, count, out, 16);
}

FTEX_INLINE size_t decode_run_of(run *work, block_size size, const uint8_t *blocks, size_t count,
                                 const ftex_planes *out)
{
    job_list others;
    start_jobs(work, size, blocks, count, &others);
    do_jobs(work, size);
    size_t invalid = 0;
    for (size_t i = 0; i < others.count; i++)
        invalid +=
            paint_other(work, size, blocks + FTEX_ASTC_BYTES * others.items[i], others.items[i]);
    lay_out(work, size, count, out);
    return invalid;
}

static uint32_t stride_of(const ftex_format *format)
{
    return (uint32_t)ftex_round_up(ftex_block_texels(format), VEC_WORDS);
}

/* The smallest blocks are the most, and gain the most from loops of known length. */
static size_t decode_run(run *work, const ftex_format *format, const uint8_t *blocks, size_t count,
                         const ftex_planes *out)
{
    const ftex_astc_tables *tables = ftex_astc_tables_of(format);
    if (format->codec == FTEX_ASTC_4X4)
        return decode_run_of(work, (block_size){format, tables, 4, 4, 16, FTEX_MAX(16, VEC_WORDS)},
                             blocks, count, out);
    return decode_run_of(work,
                         (block_size){format, tables, ftex_block_width(format),
                                      ftex_block_height(format), ftex_block_texels(format),
                                      stride_of(format)},
                         blocks, count, out);
}

static size_t decode_run_to_rgba(run *work, const ftex_format *format, const uint8_t *blocks,
                                 size_t count, ftex_rect place, const ftex_planes *out)
{
    uint8_t planes[FTEX_CHANNELS][RUN_TEXELS + FTEX_MOST_BLOCK_SIDE * VEC_BYTES];
    const size_t stride = count * ftex_block_width(format) + VEC_BYTES;
    const size_t invalid =
        decode_run(work, format, blocks, count,
                   &(ftex_planes){{planes[0], planes[1], planes[2], planes[3]}, .stride = stride});
    for (size_t y = 0; y < place.height; y++) {
        uint8_t *restrict to =
            ftex_planes_row(out, 0, place.y + y) + (size_t)FTEX_CHANNELS * place.x;
        for (size_t x = 0; x < place.width; x++)
            for (unsigned c = 0; c < FTEX_CHANNELS; c++)
                to[FTEX_CHANNELS * x + c] = planes[c][y * stride + x];
    }
    return invalid;
}

FTEX_INLINE size_t decode(const ftex_blocks *blocks, const ftex_planes *out, bool interleaved)
{
    const ftex_format *format = blocks->format;
    const uint32_t width = FTEX_MIN(RUN_TEXELS / stride_of(format), RUN_BLOCKS) *
                           ftex_block_width(format),
                   height = ftex_block_height(format);
    /* Numbers past the end of a sequence count for nothing, but they do index tables. */
    run room, *work = &room;
    memset(room.jobs, 0, FTEX_MIN(ftex_block_columns_of(blocks), RUN_BLOCKS) * sizeof(job));
    size_t invalid = 0;
    for (uint32_t y = 0; y < blocks->height; y += height)
        for (uint32_t x = 0; x < blocks->width; x += width) {
            const ftex_rect place = {x, y, FTEX_MIN(blocks->width - x, width),
                                     FTEX_MIN(blocks->height - y, height)};
            const uint8_t *first = ftex_block_at(blocks, x, y);
            const size_t count = ftex_blocks_across(format, place.width);
            if (interleaved) {
                invalid += decode_run_to_rgba(work, format, first, count, place, out);
            } else {
                const ftex_planes part = ftex_planes_crop(out, place);
                invalid += decode_run(work, format, first, count, &part);
            }
        }
    return invalid;
}

DEFINE_DECODER(ftex_astc_decoder, decode);
