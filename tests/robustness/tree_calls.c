/* Each allocation fails in turn while a mixture is set, differentiated and asked for posteriors. */
#include "common/try.h"
#include "robustness.h"
#include "tools/precision/trees/study.h"

#include <math.h>

enum { TIPS = 5, STATES = 5, PATTERNS = 70, CATEGORIES = 3 };

typedef struct answers {
    double by_rates[CATEGORIES * STATES * STATES];
    double categories[PATTERNS * CATEGORIES], states[PATTERNS * STATES];
} answers;

static const study_spec spec = {
    TIPS, STATES, PATTERNS, CATEGORIES, .most_children = 3, .is_mixture = true};

static hmsx_status ask(const study *task, hmsx_instance instance, answers *found)
{
    const hmsx_gradients wanted = {sizeof wanted, .rate_matrix = found->by_rates,
                                   .rate_matrix_count = COUNT_OF(found->by_rates)};
    const int32_t node = TIPS;
    double value;
    TRY(study_set_models(task, instance));
    TRY(hmsx_tree_model_gradient(instance, 0, task->parents, task->lengths, task->node_count,
                                 &value, &wanted));
    TRY(hmsx_tree_category_posteriors(instance, 0, task->parents, task->lengths, task->node_count,
                                      found->categories, COUNT_OF(found->categories)));
    return hmsx_tree_state_posteriors(instance, 0, task->parents, task->lengths, task->node_count,
                                      &node, 1, found->states, COUNT_OF(found->states));
}

static bool are_alike(const double *one, const double *other, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        if (!(fabs(one[k] - other[k]) <= 1e-12 * fabs(other[k])))
            return false;
    }
    return true;
}

static bool is_right(const answers *found, const answers *expected)
{
    return are_alike(found->by_rates, expected->by_rates, COUNT_OF(found->by_rates)) &&
           are_alike(found->categories, expected->categories, COUNT_OF(found->categories)) &&
           are_alike(found->states, expected->states, COUNT_OF(found->states));
}

static bool try_once(const study *task, const answers *expected, long granted, bool lasting)
{
    study before = study_draw(spec, 1);
    hmsx_instance instance;
    assert_ok(study_load(&before, backends_to_test(), &instance));
    study_free(&before);

    answers found;
    shortage_begin(SHORT_IN_HMSX, granted, lasting);
    const hmsx_status status = ask(task, instance, &found);
    const bool ran_short = shortage_end();
    ck_assert_msg(status == HMSX_OK ? is_right(&found, expected) : status == HMSX_ERROR_MEMORY,
                  "after %ld allocations, a wrong result or status %d", granted, status);
    /* A tip that was being spelt out is lost, and results say so until it is set again. */
    for (int32_t taxon = 0; status != HMSX_OK && task->spec.kind == RATES_LEAKING && taxon < TIPS;
         taxon++)
        assert_ok(
            hmsx_set_tip_sets(instance, taxon, task->sets + (size_t)taxon * PATTERNS, PATTERNS));
    assert_ok(ask(task, instance, &found));
    ck_assert_msg(is_right(&found, expected), "a wrong result after a shortage at %ld", granted);
    assert_ok(hmsx_destroy(instance));
    return ran_short;
}

START_TEST(each_allocation_of_a_tree_call_can_fail)
{
    prepare_for_shortage();
    study task = study_draw(spec, 1);
    /* Rows that no longer sum to 0 make the library spell out the unknown states. */
    task.spec.kind = _i > 0 ? RATES_LEAKING : RATES_DENSE;
    for (size_t k = 0; _i > 0 && k < (size_t)CATEGORIES * STATES; k++)
        task.q[k * STATES + k % STATES] -= 0.25;
    hmsx_instance instance;
    answers expected;
    assert_ok(study_load(&task, &reference_backend, &instance));
    assert_ok(ask(&task, instance, &expected));
    assert_ok(hmsx_destroy(instance));
    try_once(&task, &expected, INT32_MAX, false);
    const uint64_t budget = budget_in_use();
    shortage_watch();

    long granted = 0;
    while (try_once(&task, &expected, granted, false) && try_once(&task, &expected, granted, true))
        granted++;
    ck_assert_int_gt(granted, CATEGORIES);
    ck_assert_uint_eq(budget_in_use(), budget);
    study_free(&task);
}
END_TEST

TCase *tree_call_tests(void)
{
    TCase *tests = tcase_create("tree calls");
    tcase_add_loop_test(tests, each_allocation_of_a_tree_call_can_fail, 0, 2);
    return tests;
}
