#include "tests/helpers/testing.h"

#include <string.h>

#include "inspect/measure/tally.h"
#include "inspect/texture/normal.h"

/* Random to the last byte of padding, which the kernels must ignore. */
static ftex_planes random_planes(ftex_buffer *buffer, uint32_t width, uint32_t height,
                                 uint64_t *seed)
{
    ftex_planes planes = ftex_planes_reserve(buffer, width, height);
    bool extremes = next_random(seed) % 3 == 0;
    for (size_t i = 0; i < buffer->capacity; i++)
        buffer->data[i] = (uint8_t)(extremes ? next_random(seed) % 2 * 255 : next_random(seed));
    return planes;
}

static int at(const ftex_planes *planes, unsigned channel, uint32_t x, uint32_t y)
{
    return ftex_planes_row(planes, channel, y)[x];
}

static int box_error(const ftex_planes *parent, const ftex_planes *child, uint32_t x, uint32_t y)
{
    int box = 0;
    for (uint32_t i = 0; i < 4; i++)
        box += at(parent, 0, 2 * x + i % 2, 2 * y + i / 2);
    return box - 4 * at(child, 0, x, y);
}

static uint32_t spot_error(const ftex_planes *parent, const ftex_planes *child, uint32_t x,
                           uint32_t y)
{
    uint32_t sum = 0;
    for (uint32_t i = 0; i < 4; i++)
        sum += (uint32_t)abs(box_error(parent, child, x + i % 2, y + i / 2));
    return sum / 16;
}

static void check_fit(uint32_t width, uint32_t height, uint64_t *seed)
{
    ftex_buffer above = {0}, below = {0};
    ftex_planes parent = random_planes(&above, 2 * width, 2 * height, seed);
    ftex_planes child = random_planes(&below, width, height, seed);
    ftex_fit_tally want = {.count = width * height};
    ftex_edge_tally want_edges[FTEX_EDGES] = {{0}};
    uint32_t worst = 0;
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++) {
            int code = at(&child, 0, x, y), error = box_error(&parent, &child, x, y);
            want.parent_sum += error + 4 * code;
            want.sum += code;
            want.squares += code * code;
            want.error_squares += error * error;
            const bool on_edge[FTEX_EDGES] = {x == width - 1, y == height - 1, x == 0, y == 0};
            for (ftex_edge edge = 0; edge < FTEX_EDGES; edge++)
                if (on_edge[edge])
                    ftex_add_sums(&want_edges[edge],
                                  &(ftex_edge_tally){1, error + 4 * code, code, abs(error)},
                                  sizeof *want_edges);
            if (x % 2 && y % 2)
                worst = FTEX_MAX(worst, spot_error(&parent, &child, x - 1, y - 1));
        }
    for (size_t isa = 0; use_next_isa(&isa);) {
        ftex_fit_tally got = {0};
        ftex_edge_tally edges[FTEX_EDGES] = {{0}};
        ftex_spot spot =
            ftex_tally()->fit(&parent, &child, 0, &got,
                              (ftex_edge_tally *[]){edges, edges + 1, edges + 2, edges + 3});
        assert_memory_equal(edges, want_edges, sizeof edges);
        assert_memory_equal(&got, &want, sizeof want);
        assert_int_equal(spot.error, worst);
        assert_true(worst == 0 || spot_error(&parent, &child, spot.x, spot.y) == worst);
    }
    free(above.data);
    free(below.data);
}

static void fit_equals_plain_sums(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (uint32_t width = 1; width <= 70; width++)
        check_fit(width, 1 + next_random(&seed) % 8, &seed);
    for (int i = 0; i < 6; i++)
        check_fit(FTEX_TILE_WIDTH / 2, FTEX_TILE_HEIGHT / 2, &seed);
}

static int clamp_to_byte(int value)
{
    return FTEX_MAX(FTEX_MIN(value, 127), -128);
}

/* As the kernel's two tables round it. */
static int misfit(int v)
{
    int fine = FTEX_MIN(v, 15), coarse = FTEX_MIN(v / 8 * 8 + 4, 124);
    double beyond = 6 * log((4 + coarse * coarse) / 229.0);
    return (int)lround(6 * log(1 + fine * fine / 4.0)) + (int)lround(fmax(beyond, 0));
}

static void vote(ftex_votes *votes, int evidence)
{
    votes->lead += evidence;
    votes->weight += abs(evidence);
}

static int weigh(ftex_pair_tally *pair, int a, int b)
{
    int greater = misfit(abs(a) + abs(b));
    int lesser = FTEX_MAX(misfit(abs(abs(a) - abs(b))), greater - 27);
    int evidence = a * b < 0 ? greater - lesser : lesser - greater;
    pair->misfit += lesser;
    vote(&pair->cells, evidence);
    return evidence;
}

static void add_cell(const ftex_planes *tile, uint32_t x, uint32_t y, ftex_slope_tally *want)
{
    int across[2], down[2];
    for (unsigned c = 0; c < 2; c++) {
        int rising = at(tile, c, x + 1, y) - at(tile, c, x, y + 1);
        int falling = at(tile, c, x + 1, y + 1) - at(tile, c, x, y);
        across[c] = clamp_to_byte(falling + rising);
        down[c] = clamp_to_byte(falling - rising);
        want->across[c] += abs(across[c]);
        want->down[c] += abs(down[c]);
    }
    want->cells++;
    weigh(&want->pairs[FTEX_BEND], across[FTEX_X], down[FTEX_Y]);
    int twist = weigh(&want->pairs[FTEX_TWIST], down[FTEX_X], across[FTEX_Y]);
    if (across[FTEX_X])
        vote(&want->diagonal_twist[across[FTEX_X] * down[FTEX_X] > 0], twist);
}

static void add_patch(const ftex_planes *tile, uint32_t left, uint32_t top, ftex_slope_tally *want)
{
    const ftex_slope_tally before = *want;
    for (uint32_t y = top; y < FTEX_MIN(top + FTEX_PATCH_SIDE, tile->height / 4 * 4); y += 2)
        for (uint32_t x = left; x + 1 < FTEX_MIN(left + FTEX_PATCH_SIDE, tile->width); x += 2)
            add_cell(tile, x, y, want);
    for (unsigned i = 0; i < 2; i++) {
        double lead = (double)(want->pairs[i].cells.lead - before.pairs[i].cells.lead);
        want->pairs[i].patch_weight += (uint64_t)fabs(lead);
        want->pairs[i].patch_roots += lround(copysign(FTEX_ROOT_SCALE * sqrt(fabs(lead)), lead));
    }
}

static void add_region(const ftex_planes *tile, uint32_t left, uint32_t top, ftex_slope_tally *want)
{
    const ftex_slope_tally before = *want;
    for (uint32_t y = top; y < top + FTEX_REGION_SIDE; y += FTEX_PATCH_SIDE)
        for (uint32_t x = left; x < left + FTEX_REGION_SIDE; x += FTEX_PATCH_SIDE)
            add_patch(tile, x, y, want);
    for (int way = 0; way < 2; way++) {
        bool is_plain = true;
        for (unsigned i = 0; i < 2; i++)
            is_plain &= ftex_lead_is_plain(
                (1 - 2 * way) * (want->diagonal_twist[i].lead - before.diagonal_twist[i].lead),
                (int64_t)(want->diagonal_twist[i].weight - before.diagonal_twist[i].weight));
        want->plain_regions[way] += is_plain;
    }
}

static void check_vectors(uint32_t width, uint32_t height, uint64_t *seed)
{
    ftex_buffer buffer = {0};
    ftex_planes tile = random_planes(&buffer, width, height, seed);
    ftex_vector_tally want = {.count = width * height, .least = {255, 255}};
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++) {
            bool corner = true;
            for (unsigned c = 0; c < 2; c++) {
                uint8_t code = (uint8_t)at(&tile, c, x, y);
                want.sum[c] += code;
                want.squares[c] += ftex_component(code) * ftex_component(code);
                want.least[c] = FTEX_MIN(want.least[c], code);
                want.most[c] = FTEX_MAX(want.most[c], code);
                corner &= FTEX_MIN(code, 255 - code) <= FTEX_CORNER_MARGIN;
            }
            want.corners += corner;
            want.outside += ftex_radius_squared((uint8_t)at(&tile, 0, x, y),
                                                (uint8_t)at(&tile, 1, x, y)) > FTEX_OUTSIDE_DISC;
            const bool is_spared = width * height == FTEX_TILE_WIDTH * FTEX_TILE_HEIGHT && y > 0;
            if (x % FTEX_REGION_SIDE == 0 && y % FTEX_REGION_SIDE == 0 && !is_spared)
                add_region(&tile, x, y, &want.slopes);
        }
    for (size_t isa = 0; use_next_isa(&isa);) {
        ftex_vector_tally got = {.least = {255, 255}};
        ftex_tally()->vectors(&tile, 0, 1, &got);
        assert_memory_equal(&got, &want, offsetof(ftex_vector_tally, most) + sizeof want.most);
    }
    free(buffer.data);
}

static void vectors_equal_plain_sums(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (uint32_t width = 1; width <= 140; width++)
        check_vectors(width, 1 + next_random(&seed) % 12, &seed);
    for (int i = 0; i < 6; i++)
        check_vectors(FTEX_TILE_WIDTH, FTEX_TILE_HEIGHT, &seed);
}

/* Gives X and Y one twist, which is opposite on the left and equal on the right. */
static void twist_in_two_ways(const ftex_planes *tile)
{
    for (uint32_t y = 0; y < tile->height; y++)
        for (uint32_t x = 0; x < tile->width; x++) {
            const double across = 100 * cos(x / 3.0) * sin(y / 4.0) / 3;
            const double down = 100 * sin(x / 3.0) * cos(y / 4.0) / 4;
            ftex_planes_row(tile, 0, y)[x] = (uint8_t)(128 - across);
            ftex_planes_row(tile, 1, y)[x] = (uint8_t)(128 + (x < 128 ? down : -down));
        }
}

static void a_halved_tile_is_a_box_filter_and_has_its_regions_counted(void **state)
{
    (void)state;
    ftex_buffer whole = {0}, half = {0};
    const ftex_planes want = ftex_planes_reserve(&half, 97, 32);
    for (size_t isa = 0; use_next_isa(&isa);) {
        ftex_planes tile = ftex_planes_reserve(&whole, 195, 64);
        twist_in_two_ways(&tile);
        for (uint32_t i = 0; i < 2 * want.width * want.height; i++) {
            const uint32_t c = i % 2, x = i / 2 % want.width, y = i / 2 / want.width;
            ftex_planes_row(&want, c, y)[x] =
                (uint8_t)((at(&tile, c, 2 * x, 2 * y) + at(&tile, c, 2 * x + 1, 2 * y) + 2 +
                           at(&tile, c, 2 * x, 2 * y + 1) + at(&tile, c, 2 * x + 1, 2 * y + 1)) /
                          4);
        }
        ftex_slope_tally got = {0}, expected = {0};
        for (uint32_t x = 0; x < want.width; x += FTEX_REGION_SIDE)
            add_region(&want, x, 0, &expected);
        ftex_tally()->slopes_of_half(&tile, 0, 1, &got);
        assert_memory_equal(&got, &expected, sizeof got);
        assert_int_equal(got.plain_regions[0], 2);
        assert_int_equal(got.plain_regions[1], 1);
    }
    free(whole.data);
    free(half.data);
}

/* Random tiles have strays in every row, so they would hide a row wrongly taken for clean. */
static void one_stray_among_flat_texels_is_counted(void **state)
{
    (void)state;
    ftex_buffer buffer = {0};
    const ftex_planes tile = ftex_planes_reserve(&buffer, 70, 3);
    memset(buffer.data, 128, buffer.capacity);
    for (size_t isa = 0; use_next_isa(&isa);)
        for (unsigned pair = 0; pair < 256 * 256; pair++) {
            const uint8_t x = (uint8_t)pair, y = (uint8_t)(pair >> 8);
            const size_t place = pair % tile.height * tile.stride + pair % tile.width;
            tile.channel[0][place] = x;
            tile.channel[1][place] = y;
            ftex_vector_tally got = {.least = {255, 255}};
            ftex_tally()->vectors(&tile, 0, 1, &got);
            assert_int_equal(got.outside, ftex_radius_squared(x, y) > FTEX_OUTSIDE_DISC);
            assert_int_equal(got.corners, FTEX_MAX(FTEX_MIN(x, 255 - x), FTEX_MIN(y, 255 - y)) <=
                                              FTEX_CORNER_MARGIN);
            tile.channel[0][place] = tile.channel[1][place] = 128;
        }
    free(buffer.data);
}

static void seams_equal_plain_sums(void **state)
{
    (void)state;
    uint64_t seed = 6;
    for (uint32_t width = 8; width <= 200; width += 8) {
        ftex_buffer buffer = {0};
        const ftex_planes row = random_planes(&buffer, width, 1, &seed);
        int steps = 0;
        for (uint32_t x = 3; x < width; x += 8)
            steps += abs(at(&row, 0, x, 0) - at(&row, 0, x + 1, 0));
        for (size_t isa = 0; use_next_isa(&isa);)
            assert_int_equal(ftex_tally()->sum_seams(row.channel[0], width), steps);
        free(buffer.data);
    }
}

static void one_translucent_texel_is_seen_anywhere(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (uint32_t width = 1; width <= 140; width++) {
        ftex_buffer buffer = {0};
        ftex_planes tile = random_planes(&buffer, width, 3, &seed);
        for (size_t isa = 0; use_next_isa(&isa);) {
            for (uint32_t y = 0; y < tile.height; y++)
                memset(ftex_planes_row(&tile, FTEX_ALPHA, y), 255, width);
            assert_true(ftex_tally()->is_opaque(&tile));
            ftex_planes_row(&tile, FTEX_ALPHA,
                            next_random(&seed) % 3)[next_random(&seed) % width]--;
            assert_false(ftex_tally()->is_opaque(&tile));
            assert_int_equal(ftex_tally()->count_at_least(&tile, FTEX_ALPHA, 255), 3 * width - 1);
        }
        free(buffer.data);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fit_equals_plain_sums),
        cmocka_unit_test(vectors_equal_plain_sums),
        cmocka_unit_test(a_halved_tile_is_a_box_filter_and_has_its_regions_counted),
        cmocka_unit_test(one_stray_among_flat_texels_is_counted),
        cmocka_unit_test(seams_equal_plain_sums),
        cmocka_unit_test(one_translucent_texel_is_seen_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
