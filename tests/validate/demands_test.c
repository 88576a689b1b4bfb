#include "validate/demands.h"

#include "tests/helpers/testing.h"

static const ftex_target strict = {.name = "strict", .strictness = 1, .convention = FTEX_OPENGL};
static const ftex_target engine = {
    .name = "engine", .convention = FTEX_OPENGL, .has_custom_shaders = true};

#define NORMAL .target = &strict, .file = "a", .slot = "normal", .role = FTEX_ROLE_NORMAL
#define USES(...)                                                                                  \
    .name = "a_normal.png", .uses = (const ftex_use[]){__VA_ARGS__},                               \
    .use_count = FTEX_COUNT(((const ftex_use[]){__VA_ARGS__}))

static ftex_wanted_green green_of(const ftex_context *context)
{
    return ftex_demands_of(context, NULL).green;
}

static void the_mesh_and_the_import_each_turn_green(void **state)
{
    (void)state;
    for (unsigned turns = 0; turns < 8; turns++) {
        const bool is_reversed = turns & 1, inverts = turns & 2, wants_down = turns & 4;
        const ftex_context context = {
            USES({NORMAL, .tangents = is_reversed ? FTEX_TANGENTS_REVERSED : FTEX_TANGENTS_USUAL}),
            .import.inverts_green = inverts,
            .policy.settings = {.has_convention = wants_down, .convention = FTEX_DIRECTX}};
        assert_int_equal(green_of(&context).convention,
                         is_reversed ^ inverts ^ wants_down ? FTEX_DIRECTX : FTEX_OPENGL);
    }
}

static void uses_that_disagree_want_no_green(void **state)
{
    (void)state;
    const ftex_context context = {USES({NORMAL}, {NORMAL, .tangents = FTEX_TANGENTS_REVERSED})};
    assert_int_equal(green_of(&context).convention, FTEX_CONVENTION_NONE);
    assert_ptr_equal(green_of(&context).opposed, &context.uses[1]);
}

static void a_surer_use_decides_and_the_other_forbids_inverting(void **state)
{
    (void)state;
    const ftex_use others[] = {
        {NORMAL, .tangents = FTEX_TANGENTS_UNKNOWN},
        {NORMAL, .is_uncertain = true, .shader_green = FTEX_DIRECTX},
        {.slot = "roughness", .role = FTEX_ROLE_DATA, .reads = FTEX_READS_GREEN}};
    for (size_t i = 0; i < FTEX_COUNT(others); i++) {
        const ftex_use uses[] = {others[i], {NORMAL}};
        const ftex_wanted_green green = green_of(&(ftex_context){"", .uses = uses, .use_count = 2});
        assert_int_equal(green.convention, FTEX_OPENGL);
        assert_int_equal(green.confidence, FTEX_CERTAIN);
        assert_ptr_equal(green.opposed, &uses[0]);
    }
    assert_null(green_of(&(ftex_context){USES({NORMAL}, {.slot = "gloss"})}).opposed);
    assert_true(
        green_of(&(ftex_context){USES({NORMAL}, {NORMAL, .is_uncertain = true})}).has_custom_use);
}

static void outside_a_stock_slot_an_engine_leaves_doubt(void **state)
{
    (void)state;
    const ftex_demands alone = ftex_demands_of(&(ftex_context){"", .target = &engine}, NULL);
    assert_true(alone.is_unconfirmed);
    assert_int_equal(alone.green.confidence, FTEX_LIKELY);
    assert_false(
        ftex_demands_of(&(ftex_context){USES({NORMAL}), .target = &engine}, NULL).is_unconfirmed);
}

static void the_strictest_target_counts_in_any_order(void **state)
{
    (void)state;
    const ftex_use lax = {.target = &ftex_generic_target, .slot = "s", .role = FTEX_ROLE_NORMAL};
    assert_ptr_equal(ftex_demands_of(&(ftex_context){USES(lax, {NORMAL})}, NULL).target, &strict);
    assert_ptr_equal(ftex_demands_of(&(ftex_context){USES({NORMAL}, lax)}, NULL).target, &strict);
}

static void a_slot_that_reads_only_alpha_outranks_the_name(void **state)
{
    (void)state;
    const ftex_context context = {USES({.slot = "specular", .reads = FTEX_READS_ALPHA})};
    assert_string_equal(ftex_demands_of(&context, NULL).name, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mesh_and_the_import_each_turn_green),
        cmocka_unit_test(uses_that_disagree_want_no_green),
        cmocka_unit_test(a_surer_use_decides_and_the_other_forbids_inverting),
        cmocka_unit_test(outside_a_stock_slot_an_engine_leaves_doubt),
        cmocka_unit_test(the_strictest_target_counts_in_any_order),
        cmocka_unit_test(a_slot_that_reads_only_alpha_outranks_the_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
