/* Each mistake is refused with a message that names it, and changes nothing. */
#include "fixture.h"

static double out[64];

/* Each test starts with a tree in the queue, which a refused call must neither run nor spoil. */
static void assert_nothing_changed(void)
{
    ck_assert_int_eq(spy->plans, 0);
    assert_root_is_right();
    ck_assert_uint_eq(spy->matrix_steps, ROOT);
    ck_assert_uint_eq(spy->partials_steps, 3);
    record_tree();
    assert_root_is_right();
}

#define assert_config_fails(status, words, ...)                                                    \
    do {                                                                                           \
        hmsx_config config = small_config();                                                       \
        hmsx_instance made = 1;                                                                    \
        __VA_ARGS__;                                                                               \
        assert_fails(hmsx_create(&config, &made), status, words);                                  \
        ck_assert_uint_eq(made, 0);                                                                \
    } while (0)

#define assert_config_refused(...) assert_config_fails(HMSX_ERROR_ARGUMENT, __VA_ARGS__)

START_TEST(configurations)
{
    assert_config_refused("config.size is 0", config.size = 0);
    assert_config_refused("config.size is 100000", config.size = 100000);
    assert_config_refused("config.tip_count is -1", config.tip_count = -1);
    assert_config_refused("config.tip_count is 2147483647", config.tip_count = INT32_MAX);
    assert_config_refused("state_count is 1; it must be from 2 to 4096", config.state_count = 1);
    assert_config_refused("config.state_count is 4097", config.state_count = 4097);
    assert_config_refused("config.pattern_count is 0", config.pattern_count = 0);
    assert_config_refused("config.category_count is 4097", config.category_count = 4097);
    assert_config_refused("buffer_count is 3; it must be from 4", config.buffer_count = 3);
    assert_config_refused("config.matrix_count is -1", config.matrix_count = -1);
    assert_config_refused("config.model_count is -1", config.model_count = -1);
    assert_config_refused("config.thread_limit is -1", config.thread_limit = -1);
    assert_config_refused("config.precision is 2", config.precision = 2);
    assert_config_refused("config.device is \",\"", config.device = ",");
    assert_config_fails(HMSX_ERROR_MEMORY, "but the most is 140737488355328",
                        config.matrix_count = 1 << 30, config.state_count = 256);
    assert_config_fails(HMSX_ERROR_MEMORY, "over 18446744073709551615 bytes",
                        config.buffer_count = config.pattern_count = INT32_MAX);

    hmsx_instance made;
    assert_refused(hmsx_create(NULL, &made), "config is NULL");
    assert_refused(hmsx_create(ONE(hmsx_config, 0), NULL), "instance is NULL");
    assert_refused(hmsx_measure(ONE(hmsx_config, 0), NULL), "seconds is NULL");
}

START_TEST(newer_configurations)
{
    struct {
        hmsx_config known;
        int64_t added;
    } newer = {small_config(), 0};
    newer.known.size = sizeof newer;
    hmsx_instance made;
    assert_ok(hmsx_create(&newer.known, &made));
    assert_ok(hmsx_destroy(made));
    newer.added = 1;
    assert_refused(hmsx_create(&newer.known, &made), "does not know");
}

START_TEST(descriptions)
{
    struct {
        hmsx_details known;
        int64_t added;
    } newer = {{.size = sizeof newer}, 7};
    assert_ok(hmsx_get_details(subject, &newer.known));
    ck_assert(newer.known.size == sizeof newer && newer.known.kernel && newer.added == 7);

    assert_refused(hmsx_get_details(subject, NULL), "details is NULL");
    assert_refused(hmsx_get_details(subject, &(hmsx_details){0}), "details.size is 0");
    assert_refused(hmsx_set_thread_limit(subject, -1), "thread_limit is -1");
    assert_refused(hmsx_get_plugin_count(NULL), "count is NULL");
    assert_refused(hmsx_get_device_count(NULL), "count is NULL");
    assert_refused(hmsx_get_plugin_info(99, &(hmsx_plugin_info){.size = sizeof(hmsx_plugin_info)}),
                   "index is 99");
    assert_refused(hmsx_get_device_info(4, &(hmsx_device_info){.size = sizeof(hmsx_device_info)}),
                   "it must be below 4");
    for (int status = HMSX_OK; status >= HMSX_ERROR_DEVICE; status--)
        ck_assert_str_ne(hmsx_status_text(status), hmsx_status_text(status - 1));
}

START_TEST(data)
{
    assert_refused(hmsx_set_tip_states(subject, TIPS, INTS(1, 1, 1, 1), 4),
                   "tip is 4; it must be from 0 to 3");
    assert_refused(hmsx_set_tip_states(subject, 0, INTS(1, 1, 1, -2), 4), "states[3] is -2");
    assert_refused(hmsx_set_tip_states(subject, 0, INTS(1, 1, 1), 3),
                   "states has 3 elements; it must have 4 (patterns)");
    assert_refused(hmsx_set_tip_states(subject, 0, NULL, 4), "states is NULL");
    assert_refused(hmsx_set_tip_partials(subject, -1, halves, 8), "tip is -1");
    assert_refused(hmsx_set_tip_partials(subject, 0, halves, 16), "it must have 8");
    assert_refused(hmsx_set_partials(subject, BUFFERS, halves, 16), "buffer is 16");
    assert_refused(hmsx_set_partials(subject, ROOT, halves, 8), "it must have 16");
    assert_refused(hmsx_get_partials(subject, ROOT, NULL, 16, NULL, 0), "partials is NULL");
    assert_refused(hmsx_get_partials(subject, ROOT, out, 16, (int32_t[8]){0}, 7),
                   "exponents has 7");
    assert_refused(hmsx_set_pattern_weights(subject, halves, 5), "weights has 5");
    assert_refused(hmsx_set_pattern_partitions(subject, 0, INTS(0, 0, 0, 0), 4),
                   "partition_count is 0");
    assert_refused(hmsx_set_pattern_partitions(subject, 2, INTS(0, 0, 1, 2), 4),
                   "partitions[3] is 2; it must be from 0 to 1");
    assert_refused(hmsx_set_pattern_partitions(subject, 2, INTS(0, 1), 2), "partitions has 2");
}

START_TEST(models)
{
    const double *any = halves;
    assert_refused(hmsx_set_eigen_system(subject, 2, any, any, 4, any, NULL, 2), "model is 2");
    assert_refused(hmsx_set_eigen_system(subject, 0, any, any, 2, any, NULL, 2), "vectors has 2");
    assert_refused(hmsx_set_eigen_system(subject, 0, any, NULL, 4, any, NULL, 2),
                   "inverse is NULL");
    assert_refused(hmsx_set_eigen_system(subject, 0, any, any, 4, any, NULL, 4), "real has 4");
    assert_refused(hmsx_set_eigen_system(subject, 0, any, any, 4, any, REALS(0, 1.5), 2),
                   "imaginary[1] is 1.5");
    assert_refused(hmsx_set_frequencies(subject, -1, any, 2), "model is -1");
    assert_refused(hmsx_set_frequencies(subject, 0, any, 3), "frequencies has 3");
    assert_refused(hmsx_set_category_weights(subject, 0, NULL, 2), "weights is NULL");
    assert_refused(hmsx_set_category_rates(subject, MODELS, any, 2), "model is 2");
}

/* Each list starts with a good entry that would change the result. */
#define UPDATES(...) ((const hmsx_matrix_update[]){{0, 0, 0, 0, 9}, {__VA_ARGS__}}), 2
#define COMBINATIONS(...) ((const hmsx_matrix_combination[]){{0, 0, 1, 2}, {__VA_ARGS__}}), 2
#define OPERATIONS(...) ((const hmsx_operation[]){{ROOT, 0, 0, 1, 1}, {__VA_ARGS__}})
#define PREORDERS(...) ((const hmsx_preorder_operation[]){{ROOT, 0, 0, 1, 1}, {__VA_ARGS__}})

START_TEST(matrices)
{
    assert_refused(hmsx_update_matrices(subject, UPDATES(16, 0, 0, 0, 1)),
                   "updates[1].matrix is 16; it must be from 0 to 15");
    assert_refused(hmsx_update_matrices(subject, UPDATES(1, -1, 0, 0, 1)), "[1].eigen is -1");
    assert_refused(hmsx_update_matrices(subject, UPDATES(1, 0, 2, 0, 1)), "[1].rates is 2");
    assert_refused(hmsx_update_matrices(subject, UPDATES(1, 0, 0, 3, 1)), "[1].order is 3");
    assert_refused(hmsx_update_matrices(subject, NULL, 1), "updates is NULL");
    assert_refused(hmsx_update_matrices(subject, ONE(hmsx_matrix_update, 0), (size_t)-1),
                   "the most is");
    assert_refused(hmsx_update_matrices_by_category(subject, INTS(0, 2), 2, UPDATES(0)),
                   "eigens[1] is 2");
    assert_refused(hmsx_update_matrices_by_category(subject, INTS(0), 1, UPDATES(0)), "eigens has");
    assert_refused(hmsx_combine_matrices(subject, COMBINATIONS(3, 1, 2, 3)), "[1].kind is 3");
    assert_refused(hmsx_combine_matrices(subject, COMBINATIONS(0, -1, 2, 3)), "[1].result is -1");
    assert_refused(hmsx_combine_matrices(subject, COMBINATIONS(0, 1, 16, 3)), "[1].first is 16");
    assert_refused(hmsx_combine_matrices(subject, COMBINATIONS(1, 1, 2, -1)), "[1].second is -1");
    assert_refused(hmsx_combine_matrices(subject, COMBINATIONS(0, 1, 2, 1)), "one of its operands");
    assert_refused(hmsx_set_matrix(subject, 0, halves, 4, 1), "values has 4");
    assert_refused(hmsx_get_matrix(subject, MATRICES, out, 8), "matrix is 16");
    assert_ok(hmsx_update_matrices(subject, NULL, 0));
}

START_TEST(operations)
{
    assert_refused(hmsx_update_partials(subject, OPERATIONS(16, 0, 0, 1, 1), 2), "destination is");
    assert_refused(hmsx_update_partials(subject, OPERATIONS(9, -1, 0, 1, 1), 2), ".left is -1");
    assert_refused(hmsx_update_partials(subject, OPERATIONS(9, 0, 16, 1, 1), 2), ".left_matrix is");
    assert_refused(hmsx_update_partials(subject, OPERATIONS(9, 0, 0, 16, 1), 2), ".right is 16");
    assert_refused(hmsx_update_partials(subject, OPERATIONS(9, 0, 0, 1, -1), 2), ".right_matrix");
    assert_refused(hmsx_update_partials(subject, OPERATIONS(9, 0, 0, 9, 1), 2),
                   "one of its inputs");
    assert_refused(hmsx_update_partials(subject, OPERATIONS(3, 0, 0, 1, 1), 2), "holds states");
    assert_refused(
        hmsx_update_partials_by_partition(subject, OPERATIONS(9, 0, 0, 1, 1), INTS(0, 1), 2),
        "partitions[1] is 1");
    assert_refused(hmsx_update_partials_by_partition(subject, OPERATIONS(9, 0, 0, 1, 1), NULL, 2),
                   "partitions is NULL");
    assert_refused(hmsx_update_preorder(subject, PREORDERS(9, 16, 0, 1, 1), 2), ".parent is 16");
    assert_refused(hmsx_update_preorder(subject, PREORDERS(9, 8, -1, 1, 1), 2), ".matrix is -1");
    assert_refused(hmsx_update_preorder(subject, PREORDERS(9, 8, 0, -1, 1), 2), ".sibling is -1");
    assert_refused(hmsx_update_preorder(subject, PREORDERS(9, 8, 0, 1, 16), 2), ".sibling_matrix");
    assert_refused(hmsx_update_preorder(subject, PREORDERS(9, 9, 0, 1, 1), 2), "one of its inputs");
    assert_refused(
        hmsx_update_preorder_by_partition(subject, PREORDERS(9, 8, 0, 1, 1), INTS(0, -1), 2),
        "partitions[1] is -1");
    assert_refused(hmsx_set_root_preorder(subject, 0, 0), "holds states");
    assert_refused(hmsx_set_root_preorder(subject, ROOT, 2), "model is 2");
    assert_ok(hmsx_update_partials_by_partition(subject, NULL, NULL, 0));
}

#define COMPONENTS(...) ((const hmsx_component[]){{ROOT, -1, 0, 0, 0, 0, 0}, {__VA_ARGS__}}), 2

START_TEST(queries)
{
    hmsx_result results[2];
    assert_refused(hmsx_root_log_likelihood(subject, 2, ROOT, out), "model is 2");
    assert_refused(hmsx_root_log_likelihood(subject, 0, -1, out), "buffer is -1");
    assert_refused(hmsx_root_log_likelihood(subject, 0, ROOT, NULL), "log_likelihood is NULL");
    assert_refused(hmsx_edge_log_likelihood(subject, 0, LEFT, -1, 0, out), "child is -1");
    assert_refused(hmsx_edge_log_likelihood(subject, 0, LEFT, RIGHT, 16, out), "matrix is 16");
    assert_refused(hmsx_evaluate(subject, NULL, 0, results), "at least 1");
    assert_refused(hmsx_evaluate(subject, COMPONENTS(ROOT, .child = -1), NULL), "result is NULL");
    assert_refused(hmsx_evaluate(subject, COMPONENTS(ROOT, .child = -2), results),
                   "[1].child is -2");
    assert_refused(hmsx_evaluate(subject, COMPONENTS(ROOT, -1, .weights = 2), results), ".weights");
    assert_refused(hmsx_evaluate(subject, COMPONENTS(LEFT, 0, 0, -1, 1, 0, 0), results),
                   "it needs a");
    assert_refused(hmsx_evaluate(subject, COMPONENTS(LEFT, 0, 0, 1, -1, 0, 0), results),
                   "for the same");
    assert_refused(
        hmsx_evaluate_by_partition(subject, INTS(0, 0), 2, COMPONENTS(ROOT, .child = -1), results),
        "they must differ");
    assert_refused(
        hmsx_evaluate_by_partition(subject, NULL, 0, COMPONENTS(ROOT, .child = -1), results),
        "a multiple of");
    assert_refused(hmsx_get_site_values(subject, 3, out, 4), "order is 3");

    const hmsx_derivative_edge *edge = ONE(hmsx_derivative_edge, 0, 16, 0);
    assert_refused(hmsx_edge_derivatives(subject, 2, edge, 1, out, NULL, NULL, 0), "weights is 2");
    assert_refused(hmsx_edge_derivatives(subject, 0, edge, 1, out, NULL, NULL, 0), ".preorder is");
    assert_refused(hmsx_edge_derivatives(subject, 0, edge, 1, NULL, NULL, out, 3),
                   "by_pattern has");
    const hmsx_cross_product_edge *cross = ONE(hmsx_cross_product_edge, -1, 0, 1);
    assert_refused(hmsx_cross_products(subject, -1, 0, cross, 1, out, 4), "rates is -1");
    assert_refused(hmsx_cross_products(subject, 0, 0, cross, 1, out, 2), "table has 2");
    assert_refused(hmsx_cross_products(subject, 0, 0, cross, 1, out, 4), ".postorder is -1");
}

#define assert_tree_refused(words, ...)                                                            \
    assert_refused(hmsx_tree_log_likelihood(subject, 0, INTS(__VA_ARGS__), halves, NODES, out),    \
                   words)

START_TEST(trees)
{
    assert_tree_refused("parents[5] and parents[6] are both -1", 4, 4, 5, 5, 6, -1, -1);
    assert_tree_refused("no element of parents is -1", 4, 4, 5, 5, 6, 6, 4);
    assert_tree_refused("parents[1] is 0, a tip", 4, 0, 5, 5, 6, 6, -1);
    assert_tree_refused("node 5 has one child", 4, 4, 4, 5, 6, 6, -1);
    assert_tree_refused("parents[0] is 7", 7, 4, 5, 5, 6, 6, -1);
    assert_tree_refused("cycle", 4, 5, 6, 6, 5, 4, -1);
    assert_tree_refused("cycle", 4, 5, 5, 6, 4, 6, -1);
    assert_tree_refused("cycle", -1, 4, 5, 6, 5, 6, 4);
    assert_refused(hmsx_tree_log_likelihood(subject, 0, parents, halves, 4, out),
                   "must be from 5 to 7");
    assert_refused(hmsx_tree_log_likelihood(subject, 0, parents, NULL, 7, out), "lengths is NULL");
    assert_refused(hmsx_tree_gradient(subject, 0, parents, halves, 7, out, NULL), "gradient is");

    hmsx_config config = small_config();
    hmsx_instance cramped;
    config.buffer_count = NODES;
    config.matrix_count = 3;
    assert_ok(hmsx_create(&config, &cramped));
    assert_refused(hmsx_tree_gradient(cramped, 0, parents, halves, 7, out, out), "14 buffers");
    assert_refused(hmsx_tree_log_likelihood(cramped, 0, parents, halves, 7, out), "7 matrices");
    assert_ok(hmsx_destroy(cramped));
}

TCase *argument_tests(void)
{
    TCase *tests = case_with_subject("arguments");
    tcase_add_checked_fixture(tests, record_tree, assert_nothing_changed);
    tcase_add_test(tests, configurations);
    tcase_add_test(tests, newer_configurations);
    tcase_add_test(tests, descriptions);
    tcase_add_test(tests, data);
    tcase_add_test(tests, models);
    tcase_add_test(tests, matrices);
    tcase_add_test(tests, operations);
    tcase_add_test(tests, queries);
    tcase_add_test(tests, trees);
    return tests;
}
