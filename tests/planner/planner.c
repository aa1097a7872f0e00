/* The CPU plugin's choices, with no rows and no arithmetic. The tree is a ladder. */
#include "plugins/cpu/planner/planner.h"
#include "plugins/cpu/planner/effort.h"
#include "tests/support/suite.h"

#include <string.h>

/* Inner node n joins n - 1 and a tip. Node n has matrix n, and its pre-order buffer is NODES + n.
 */
enum { TIPS = 8, NODES = 2 * TIPS - 1, ROOT = NODES - 1, BUFFERS = 2 * NODES, PATTERNS = 1000 };

/* The first whose child has more than half of the tips below it. */
enum { LOWEST_ON_TRUNK = TIPS + TIPS / 2 };

static const hmsx_shape shape = {.tip_count = TIPS,
                                 .state_count = 4,
                                 .pattern_count = PATTERNS,
                                 .category_count = 4,
                                 .buffer_count = BUFFERS};
static const struct engine engine = {.geometry = {4, 4, 4, 4}, .row_bytes = 128};

static bool memory_is_short;

static hmsx_status reserve(uint64_t bytes)
{
    (void)bytes;
    return memory_is_short ? HMSX_ERROR_MEMORY : HMSX_OK;
}

static void release(uint64_t bytes)
{
    (void)bytes;
}

static const hmsx_host host = {.reserve_memory = reserve, .release_memory = release};
static struct account account = {.host = &host};
static struct matrix matrices[NODES];
static struct matrix_store store = {.engine = &engine, .matrices = matrices};
static struct pattern_order order;
static struct planner planner;
static struct program program;

static const double even[4] = {0.25, 0.25, 0.25, 0.25};
static hmsx_vector frequencies = {1, even};
static const size_t frequency_steps[1];
static const hmsx_models models = {.frequencies = &frequencies, .frequency_steps = frequency_steps};

static int32_t inner_child(int32_t node)
{
    return node == TIPS ? 0 : node - 1;
}

static int32_t tip_child(int32_t node)
{
    return node - TIPS + 1;
}

static void change_matrix(int32_t node)
{
    matrices[node] = (struct matrix){.version = ++store.version, .mixes = true};
}

static void set_up(void)
{
    planner = (struct planner){
        .account = &account, .order = &order, .matrices = &store, .tip_count = TIPS};
    ck_assert(order_init(&order, &account, PATTERNS, block_patterns(&engine),
                         (struct partitioning){1, NULL}));
    ck_assert(planner_init(&planner, &shape));
    for (int32_t tip = 0; tip < TIPS; tip++)
        outlines_note_data(&planner.outlines, tip);
    for (int32_t node = 0; node < NODES; node++)
        change_matrix(node);
}

static void tear_down(void)
{
    planner_free(&planner);
    order_free(&order, &account);
    ck_assert_uint_eq(account.held, 0);
}

/* The nodes from one up to the root, and the likelihood there. */
static bool try_to_plan_from(int32_t lowest, bool trunk_has_room)
{
    static const hmsx_component root = {.buffer = ROOT, .child = HMSX_NONE};
    static const hmsx_likelihood_query query = {.components = &root, .component_count = 1};
    hmsx_partials_step steps[TIPS];
    size_t count = 0;
    for (int32_t node = lowest; node <= ROOT; node++)
        steps[count++] = (hmsx_partials_step){
            HMSX_STEP_POSTORDER, 0, node, tip_child(node), tip_child(node), inner_child(node),
            inner_child(node)};
    const hmsx_plan plan = {.models = &models,
                            .partials = steps,
                            .partials_count = count,
                            .likelihoods = &query,
                            .likelihood_count = 1};
    return make_program(&planner, &plan, trunk_has_room, &program);
}

static void plan_from(int32_t lowest)
{
    ck_assert(try_to_plan_from(lowest, true));
}

/* The derivative by the branch of the root's tip, whose sibling is the rest of the tree. */
static void plan_gradient(double *squares)
{
    const int32_t tip = tip_child(ROOT), rest = inner_child(ROOT);
    const hmsx_partials_step steps[] = {
        {.kind = HMSX_STEP_ROOT_PREORDER, .destination = NODES + ROOT},
        {HMSX_STEP_PREORDER, 0, NODES + tip, NODES + ROOT, tip, rest, rest},
    };
    const hmsx_derivative_edge edge = {tip, NODES + tip, ROOT};
    const hmsx_derivative_query query = {.edges = &edge, .edge_count = 1, .squares = squares};
    const hmsx_plan plan = {
        .models = &models, .partials = steps, .partials_count = 2, .derivatives = &query};
    ck_assert(make_program(&planner, &plan, true, &program));
}

/* A letter for each task: Prune, Trunk, Chain, Note pre-order, Set root. */
static const char *actions(void)
{
    static char letters[BUFFERS + 1];
    memset(letters, 0, sizeof letters);
    for (size_t i = 0; i < program.assignments->task_count; i++)
        letters[i] = "PTCNS"[program.assignments->tasks[i].action];
    return letters;
}

static bool imports(int32_t buffer)
{
    for (size_t i = 0; i < program.import_count; i++) {
        if (program.imports[i].buffer == buffer)
            return true;
    }
    return false;
}

START_TEST(the_trunk_starts_above_half_of_the_tips)
{
    plan_from(TIPS);
    ck_assert_int_eq(program.cut, ORDINARY_CUT);
    ck_assert_str_eq(actions(), "PPPPTTT");
    ck_assert_int_eq(program.assignments->tasks[4].destination, LOWEST_ON_TRUNK);
    ck_assert_int_eq(program.assignments->tasks[4].first, LOWEST_ON_TRUNK - 1);
    ck_assert(program.assignments->descends[0]);
}
END_TEST

START_TEST(a_chain_ends_when_enough_tips_are_beside_it)
{
    planner.chaining = (struct chaining){.most_light_tips = {0, 2, 2}};
    plan_from(TIPS);
    ck_assert_str_eq(actions(), "PCCPTTT");

    matrices[TIPS].mixes = false;
    plan_from(TIPS);
    ck_assert_str_eq(actions(), "PPCCTTT");
}
END_TEST

START_TEST(chains_are_long_where_tips_add_few_classes)
{
    const struct diversity outbreak = {{5, 8, 14, 25, 60, 150, 400, 1000, 2500}};
    const struct diversity saturated = {{4, 16, 250, 990, 1000, 1000, 1000, 1000, 1000}};
    struct chaining chaining = chaining_for(&engine, &outbreak, 1);
    ck_assert(chain_pays(&chaining, 700, 32));
    ck_assert(!chain_pays(&chaining, 700, 33));
    ck_assert(!chain_pays(&chaining, 20, 1));

    chaining = chaining_for(&engine, &saturated, 1);
    ck_assert(chain_pays(&chaining, 700, 2));
    ck_assert(!chain_pays(&chaining, 700, 3));
}
END_TEST

START_TEST(the_trunk_leaves_out_an_edge_that_does_not_mix)
{
    matrices[LOWEST_ON_TRUNK].mixes = false;
    plan_from(TIPS);
    ck_assert_str_eq(actions(), "PPPPTPT");

    matrices[ROOT - 1].mixes = false;
    plan_from(ROOT);
    ck_assert_str_eq(actions(), "P");
    ck_assert(!program.assignments->descends[0]);
}
END_TEST

START_TEST(a_full_trunk_does_not_grow)
{
    ck_assert(try_to_plan_from(TIPS, false));
    ck_assert_str_eq(actions(), "PPPPPPP");
}
END_TEST

START_TEST(only_new_questions_run_up_a_debt)
{
    plan_from(TIPS);
    for (int i = 0; i < 100; i++)
        plan_from(NODES);
    ck_assert(program.assignments->descends[0]);

    for (int i = 0; i < 100; i++) {
        frequencies.version++;
        plan_from(NODES);
    }
    ck_assert(!program.assignments->descends[0]);
}
END_TEST

START_TEST(a_gradient_computes_its_tree_again_in_its_own_cut)
{
    plan_from(TIPS);
    plan_gradient(NULL);
    ck_assert_int_eq(program.cut, GRADIENT_CUT);
    ck_assert_str_eq(actions(), "SPPPPPPN");
    ck_assert_uint_eq(program.import_count, TIPS);
    ck_assert(program.tries_sweep);

    double square;
    plan_gradient(&square);
    ck_assert_str_eq(actions(), "SN");
    ck_assert_uint_eq(program.import_count, 0);
    ck_assert(!program.tries_sweep);
}
END_TEST

START_TEST(a_value_whose_inputs_have_changed_is_copied)
{
    plan_from(TIPS);
    if (_i == 0)
        change_matrix(tip_child(ROOT - 2));
    else
        outlines_note_data(&planner.outlines, tip_child(ROOT - 2));
    plan_gradient(NULL);
    ck_assert(imports(ROOT - 2));
    ck_assert(!imports(0));
    ck_assert_str_eq(actions(), "SPN");
}
END_TEST

START_TEST(a_gradient_leaves_ordinary_steps_as_they_were)
{
    plan_from(TIPS);
    plan_gradient(NULL);
    plan_from(ROOT - 3);
    ck_assert_int_eq(program.cut, ORDINARY_CUT);
    ck_assert_str_eq(actions(), "PTTT");
    ck_assert_uint_eq(program.import_count, 0);
    ck_assert(program.assignments->descends[0]);
}
END_TEST

START_TEST(whole_trees_stay_in_the_gradients_cut_while_gradients_follow)
{
    plan_from(TIPS);
    for (int step = 0; step < 3; step++) {
        plan_gradient(NULL);
        plan_from(TIPS);
        ck_assert_int_eq(program.cut, GRADIENT_CUT);
        ck_assert_str_eq(actions(), "PPPPPPP");
    }
    plan_from(TIPS);
    ck_assert_int_eq(program.cut, ORDINARY_CUT);
    ck_assert_str_eq(actions(), "PPPPTTT");
}
END_TEST

START_TEST(a_short_step_after_a_trajectory_brings_the_tree_back)
{
    plan_from(TIPS);
    plan_gradient(NULL);
    plan_from(TIPS);
    plan_from(ROOT);
    ck_assert_int_eq(program.cut, ORDINARY_CUT);
    ck_assert_str_eq(actions(), "PPPPTTT");
    plan_from(ROOT);
    ck_assert_str_eq(actions(), "T");
}
END_TEST

START_TEST(a_failed_program_is_planned_again)
{
    plan_from(TIPS);
    plan_gradient(NULL);
    forget_program(&planner, &program);
    plan_gradient(NULL);
    ck_assert_str_eq(actions(), "SPPPPPPN");
    ck_assert_uint_eq(program.import_count, TIPS);
}
END_TEST

START_TEST(without_memory_nothing_is_noted)
{
    memory_is_short = true;
    ck_assert(!try_to_plan_from(TIPS, true));
    memory_is_short = false;
    ck_assert(!outline_of(&planner.outlines, 0, ROOT)->is_in[ORDINARY_CUT]);
}
END_TEST

START_TEST(short_partitions_are_dense)
{
    ck_assert(!suits_dense(&shape, 1));
    ck_assert(!suits_dense(&shape, 10));
    ck_assert(suits_dense(&shape, 100));
    ck_assert(
        suits_dense(&(hmsx_shape){.state_count = 500, .pattern_count = 1, .category_count = 4}, 1));
}
END_TEST

START_TEST(threads_follow_the_work)
{
    ck_assert_uint_eq(segments_in(&engine, &order, 0, 1), 1);
    ck_assert_uint_eq(segments_in(&engine, &order, 0, 4), 4);
    ck_assert_uint_eq(segments_in(&engine, &order, 0, 64), 5);

    const hmsx_shape threaded = {.thread_limit = 8};
    ck_assert_int_eq(threads_for(&threaded, WORK_PER_THREAD), 1);
    ck_assert_int_eq(threads_for(&threaded, 3 * WORK_PER_THREAD), 3);
    ck_assert_int_eq(threads_for(&threaded, 100 * WORK_PER_THREAD), 8);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("planner");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, the_trunk_starts_above_half_of_the_tips);
    tcase_add_test(tests, the_trunk_leaves_out_an_edge_that_does_not_mix);
    tcase_add_test(tests, a_chain_ends_when_enough_tips_are_beside_it);
    tcase_add_test(tests, chains_are_long_where_tips_add_few_classes);
    tcase_add_test(tests, a_full_trunk_does_not_grow);
    tcase_add_test(tests, only_new_questions_run_up_a_debt);
    tcase_add_test(tests, a_gradient_computes_its_tree_again_in_its_own_cut);
    tcase_add_loop_test(tests, a_value_whose_inputs_have_changed_is_copied, 0, 2);
    tcase_add_test(tests, a_gradient_leaves_ordinary_steps_as_they_were);
    tcase_add_test(tests, whole_trees_stay_in_the_gradients_cut_while_gradients_follow);
    tcase_add_test(tests, a_short_step_after_a_trajectory_brings_the_tree_back);
    tcase_add_test(tests, a_failed_program_is_planned_again);
    tcase_add_test(tests, without_memory_nothing_is_noted);
    tcase_add_test(tests, short_partitions_are_dense);
    tcase_add_test(tests, threads_follow_the_work);
    Suite *suite = suite_create("planner");
    suite_add_tcase(suite, tests);
    return suite;
}
