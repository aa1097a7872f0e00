#include "trees.h"

hmsx_instance study_open(const study *self, const backend *target)
{
    hmsx_instance instance;
    assert_ok(study_load(self, target, &instance));
    return instance;
}

double study_log_likelihood(const study *self, hmsx_instance instance)
{
    double value;
    assert_ok(hmsx_tree_log_likelihood(instance, 0, self->parents, self->lengths, self->node_count,
                                       &value));
    return value;
}

hmsx_gradients study_gradients(const study *self, hmsx_instance instance, double *log_likelihood)
{
    const hmsx_gradients found = gradients_create(self);
    assert_ok(hmsx_tree_model_gradient(instance, 0, self->parents, self->lengths, self->node_count,
                                       log_likelihood, &found));
    return found;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("trees");
    add_enumeration_tests(suite);
    add_gradient_tests(suite);
    add_argument_tests(suite);
    return suite;
}
