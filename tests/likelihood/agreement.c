/* Each device, kernel and precision against the reference plugin, on random problems. */
#include "scenarios.h"

/* Around the widths of vectors and of register blocks. */
static const int32_t state_counts[] = {2,  3,  4,  5,  6,  7,  8,  9,  12, 15, 16, 17,
                                       20, 21, 24, 31, 32, 33, 47, 60, 61, 64, 65};
static const int32_t pattern_counts[] = {1,  2,  3,  4,  5,  7,   8,   9,   15,  16,  17,  31,
                                         32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 513};

/* Enough patterns to be cut into segments and shared between threads. */
static const problem_spec long_alignments[] = {
    {4, 4, 40001, 1, TREE_RANDOM, MODEL_REVERSIBLE, DATA_SIMULATED, TIPS_AS_STATES},
    {6, 4, 4099, 4, TREE_BALANCED, MODEL_COMPLEX, DATA_RANDOM, TIPS_MIXED},
    {4, 20, 1031, 1, TREE_LADDER, MODEL_REVERSIBLE, DATA_SIMULATED, TIPS_MIXED},
};

static const problem_spec many_states[] = {
    {4, 100, 9, 2, TREE_RANDOM, MODEL_IRREVERSIBLE, DATA_SIMULATED, TIPS_MIXED},
    {3, 129, 33, 1, TREE_RANDOM, MODEL_COMPLEX, DATA_RANDOM, TIPS_AS_TIP_PARTIALS},
    {3, 257, 17, 1, TREE_RANDOM, MODEL_REVERSIBLE, DATA_RANDOM, TIPS_AS_STATES},
    {3, 512, 5, 1, TREE_RANDOM, MODEL_COMPLEX, DATA_SIMULATED, TIPS_AS_STATES},
};

enum { MOST_CATEGORIES = 9, FORM_COUNT = TIPS_MIXED + 1 };

static scenario *const scenarios[] = {
    play_root,
    play_edges,
    play_mixtures,
    play_partitions,
    play_tree_gradient,
    play_preorder,
    play_preorder_by_partition,
    play_gradient_sums,
};

static problem_spec random_spec(uint64_t seed)
{
    rng random = {seed};
    problem_spec spec = {.states = 4};
    spec.tips = 2 + rng_below(&random, 9);
    spec.patterns = 1 + rng_below(&random, 60);
    spec.categories = 1 + rng_below(&random, 4);
    spec.shape = (tree_shape)rng_below(&random, TREE_LADDER + 1);
    spec.kind = (model_kind)rng_below(&random, MODEL_COMPLEX + 1);
    spec.data = (data_kind)rng_below(&random, DATA_RANDOM + 1);
    spec.form = (tip_form)rng_below(&random, FORM_COUNT);
    return spec;
}

static void compare_all_scenarios(problem_spec spec, uint64_t seed)
{
    problem task = problem_create(spec, seed);
    for (size_t i = 0; i < COUNT_OF(scenarios); i++)
        assert_all_match_reference(scenarios[i], &task);
    problem_free(&task);
}

START_TEST(any_state_count)
{
    problem_spec spec = random_spec(100 + _i);
    spec.states = state_counts[_i];
    if (spec.states > 24) {
        spec.tips = 3 + spec.tips % 3;
        spec.categories = 1 + spec.categories % 2;
    }
    compare_all_scenarios(spec, 100 + _i);
}
END_TEST

START_TEST(any_pattern_count)
{
    problem_spec spec = random_spec(200 + _i);
    spec.patterns = pattern_counts[_i];
    compare_all_scenarios(spec, 200 + _i);
    spec.states = 10;
    spec.tips = 4;
    spec.categories = 1 + _i % 2;
    compare_all_scenarios(spec, 250 + _i);
}
END_TEST

START_TEST(any_category_count)
{
    static const int32_t states[] = {2, 4, 20};
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        problem_spec spec = random_spec(300 + 10 * (uint64_t)_i + i);
        spec.categories = _i;
        spec.states = states[i];
        if (spec.states > 4)
            spec.tips = 4;
        compare_all_scenarios(spec, 300 + _i);
    }
}
END_TEST

/* The commonest shape, on a tree deep enough for single precision to rescale. */
START_TEST(any_form_of_tips)
{
    problem_spec spec = {60, 4, 40, 4, TREE_RANDOM, MODEL_REVERSIBLE, DATA_SIMULATED, _i};
    compare_all_scenarios(spec, 400 + _i);
}
END_TEST

START_TEST(long_alignment)
{
    problem task = problem_create(long_alignments[_i / COUNT_OF(scenarios)], 500 + _i);
    assert_all_match_reference(scenarios[_i % COUNT_OF(scenarios)], &task);
    problem_free(&task);
}
END_TEST

START_TEST(hundreds_of_states)
{
    problem task = problem_create(many_states[_i], 600 + _i);
    assert_all_match_reference(play_root, &task);
    if (task.spec.states < 200) {
        assert_all_match_reference(play_mixtures, &task);
        assert_all_match_reference(play_preorder, &task);
        assert_all_match_reference(play_gradient_sums, &task);
    }
    problem_free(&task);
}
END_TEST

Suite *test_suite(void)
{
    TCase *small = tcase_create("small");
    tcase_add_loop_test(small, any_state_count, 0, COUNT_OF(state_counts));
    tcase_add_loop_test(small, any_pattern_count, 0, COUNT_OF(pattern_counts));
    tcase_add_loop_test(small, any_category_count, 1, MOST_CATEGORIES + 1);
    tcase_add_loop_test(small, any_form_of_tips, 0, FORM_COUNT);

    TCase *large = tcase_create("large");
    tcase_add_loop_test(large, long_alignment, 0, COUNT_OF(long_alignments) * COUNT_OF(scenarios));
    tcase_add_loop_test(large, hundreds_of_states, 0, COUNT_OF(many_states));

    Suite *suite = suite_create("agreement");
    suite_add_tcase(suite, small);
    suite_add_tcase(suite, large);
    return suite;
}
