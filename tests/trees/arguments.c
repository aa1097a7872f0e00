/* What the calls for rate matrices, mixtures, sets and posteriors refuse, and what taints them. */
#include "trees.h"

#include <math.h>
#include <string.h>

enum { TIPS = 4, STATES = 3, PATTERNS = 5, CATEGORIES = 2, NODES = 7 };

static const backend cpu = {"cpu", .name = "cpu"};
static study task;
static hmsx_instance instance;
static double before;

static void set_up(void)
{
    task = study_draw((study_spec){TIPS, STATES, PATTERNS, CATEGORIES, .is_mixture = true}, 1);
    instance = study_open(&task, &cpu);
    before = study_log_likelihood(&task, instance);
}

static void tear_down(void)
{
    assert_ok(hmsx_destroy(instance));
    study_free(&task);
}

#define assert_fails(call, status, words)                                                          \
    do {                                                                                           \
        ck_assert_int_eq(call, status);                                                            \
        ck_assert_msg(strstr(hmsx_last_error(), words), "the message is: %s", hmsx_last_error());  \
    } while (0)

#define assert_refused(call, words) assert_fails(call, HMSX_ERROR_ARGUMENT, words)

#define THE_TREE instance, 0, task.parents, task.lengths, NODES

START_TEST(bad_arguments_are_refused_and_change_nothing)
{
    double out[64] = {0}, value = 0;
    assert_refused(hmsx_set_rate_matrix(instance, 2, task.q, 9), "model");
    assert_refused(hmsx_set_rate_matrix(instance, 0, task.q, 8), "states x states");
    assert_refused(hmsx_set_rate_matrix(instance, 0, NULL, 9), "NULL");
    assert_refused(hmsx_set_category_frequencies(instance, 0, out, 3), "categories x states");
    assert_refused(hmsx_set_category_frequencies(instance, -1, out, 6), "model");
    assert_refused(hmsx_set_category_models(instance, 0, (int32_t[]){1, 2}, 2), "models[1]");
    assert_refused(hmsx_set_category_models(instance, 0, (int32_t[]){1}, 1), "categories");
    assert_refused(hmsx_set_tip_sets(instance, 0, (uint64_t[]){1, 2, 0, 1, 1}, 5), "2 is empty");
    assert_refused(hmsx_set_tip_sets(instance, 0, (uint64_t[]){1, 9, 1, 1, 1}, 5), "past the last");
    assert_refused(hmsx_set_tip_sets(instance, 4, task.sets, 5), "tip");
    assert_refused(hmsx_tree_category_posteriors(THE_TREE, out, 9), "patterns x categories");
    assert_refused(hmsx_tree_state_posteriors(THE_TREE, &(int32_t){7}, 1, out, 15), "chosen[0]");
    assert_refused(hmsx_tree_state_posteriors(THE_TREE, &(int32_t){6}, 1, NULL, 15), "NULL");
    assert_refused(hmsx_tree_model_gradient(THE_TREE, &value, NULL), "NULL");
    assert_refused(hmsx_tree_model_gradient(THE_TREE, &value, &(hmsx_gradients){0}), "size");

    const hmsx_gradients wrong = {sizeof wrong, .rate_matrix = out, .rate_matrix_count = 10};
    assert_refused(hmsx_tree_model_gradient(THE_TREE, &value, &wrong), "gradients.rate_matrix");
    const hmsx_gradients absent = {sizeof absent, .length_count = NODES};
    assert_refused(hmsx_tree_model_gradient(THE_TREE, &value, &absent), "gradients.lengths");
    const struct {
        hmsx_gradients known;
        double *more;
    } later = {{.size = sizeof later}, out};
    assert_refused(hmsx_tree_model_gradient(THE_TREE, &value, &later.known), "update the library");

    ck_assert(value == 0 && out[0] == 0);
    ck_assert_double_eq(study_log_likelihood(&task, instance), before);
}
END_TEST

START_TEST(an_inner_node_needs_two_children)
{
    double value;
    assert_refused(hmsx_tree_log_likelihood(instance, 0, (int32_t[]){4, 5, 5, 5, 5, -1},
                                            task.lengths, 6, &value),
                   "node 4 has one child");
    assert_refused(hmsx_tree_log_likelihood(instance, 0, (int32_t[]){5, 5, 5, 5, 5, -1},
                                            task.lengths, 6, &value),
                   "node 4 has no children");
    assert_refused(hmsx_tree_log_likelihood(instance, 0, (int32_t[]){4, 4, 5, 5, 4, -1},
                                            task.lengths, 6, &value),
                   "cycle");
}
END_TEST

static const double bad_rates[] = {NAN, INFINITY, -0.01, 1e308};

START_TEST(a_bad_rate_matrix_taints_every_result_until_it_is_mended)
{
    double q[9], out[PATTERNS * STATES] = {0}, value = 0;
    memcpy(q, task.q + 9, sizeof q);
    q[1] = q[2] = bad_rates[_i];
    assert_ok(hmsx_set_rate_matrix(instance, 1, q, 9));

    const hmsx_gradients wanted = {sizeof wanted, .lengths = out, .length_count = NODES};
    assert_fails(hmsx_tree_model_gradient(THE_TREE, &value, &wanted), HMSX_ERROR_NOT_FINITE,
                 "rate matrix 1");
    ck_assert(isnan(value) && isnan(out[0]));
    assert_fails(hmsx_tree_state_posteriors(THE_TREE, &(int32_t){0}, 1, out, COUNT_OF(out)),
                 HMSX_ERROR_NOT_FINITE, "rate matrix 1");
    ck_assert(isnan(out[COUNT_OF(out) - 1]));

    assert_ok(study_set_models(&task, instance));
    ck_assert_double_eq(study_log_likelihood(&task, instance), before);
}
END_TEST

START_TEST(a_mixture_can_be_undone)
{
    assert_ok(hmsx_set_category_models(instance, 0, NULL, 0));
    assert_ok(hmsx_set_frequencies(instance, 0, task.frequencies, STATES));
    task.spec.is_mixture = false;
    const hmsx_instance plain = study_open(&task, &cpu);
    ck_assert_double_eq(study_log_likelihood(&task, instance), study_log_likelihood(&task, plain));
    assert_ok(hmsx_destroy(plain));
}
END_TEST

START_TEST(an_impossible_pattern_has_no_posteriors)
{
    const double still[9] = {0};
    double out[PATTERNS * CATEGORIES];
    assert_ok(hmsx_set_rate_matrix(instance, 0, still, 9));
    assert_ok(hmsx_set_rate_matrix(instance, 1, still, 9));
    for (int32_t taxon = 0; taxon < TIPS; taxon++)
        assert_ok(
            hmsx_set_tip_states(instance, taxon, (int32_t[]){0, 1, taxon % 2, 2, -1}, PATTERNS));
    assert_fails(hmsx_tree_category_posteriors(THE_TREE, out, COUNT_OF(out)), HMSX_ERROR_NOT_FINITE,
                 "pattern 2");
    ck_assert(isnan(out[4]));
    ck_assert_double_eq_tol(out[6] + out[7], 1, 1e-15);

    assert_ok(hmsx_set_pattern_weights(instance, (double[]){1, 1, 0, 1, 1}, PATTERNS));
    assert_ok(hmsx_tree_category_posteriors(THE_TREE, out, COUNT_OF(out)));
}
END_TEST

START_TEST(an_eigen_system_that_loses_mass_has_no_gradient_by_q)
{
    const double identity[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    double value;
    assert_ok(
        hmsx_set_eigen_system(instance, 1, identity, identity, 9, (double[]){-1, -2, -3}, NULL, 3));
    assert_refused(hmsx_tree_model_gradient(THE_TREE, &value,
                                            &(hmsx_gradients){.size = sizeof(hmsx_gradients)}),
                   "hmsx_set_rate_matrix");
}
END_TEST

START_TEST(a_set_may_take_several_words)
{
    enum { MANY = 70 };
    hmsx_instance wide;
    assert_ok(backend_create(
        &cpu, (hmsx_config){.tip_count = 1, .state_count = MANY, .pattern_count = 2}, &wide));
    double rows[2 * MANY];
    for (uint64_t first = 0; first < 2; first++) {
        assert_ok(hmsx_set_tip_sets(wide, 0, (uint64_t[]){first, 1 << 5, UINT64_MAX, 63}, 4));
        assert_ok(hmsx_get_partials(wide, 0, rows, COUNT_OF(rows), NULL, 0));
        for (int s = 0; s < MANY; s++)
            ck_assert(rows[s] == (s == 69 || (s == 0 && first)) && rows[MANY + s] == 1);
    }
    assert_ok(hmsx_destroy(wide));
}
END_TEST

void add_argument_tests(Suite *suite)
{
    TCase *tests = tcase_create("arguments");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, bad_arguments_are_refused_and_change_nothing);
    tcase_add_test(tests, an_inner_node_needs_two_children);
    tcase_add_loop_test(tests, a_bad_rate_matrix_taints_every_result_until_it_is_mended, 0,
                        COUNT_OF(bad_rates));
    tcase_add_test(tests, a_mixture_can_be_undone);
    tcase_add_test(tests, an_impossible_pattern_has_no_posteriors);
    tcase_add_test(tests, an_eigen_system_that_loses_mass_has_no_gradient_by_q);
    tcase_add_test(tests, a_set_may_take_several_words);
    suite_add_tcase(suite, tests);
}
