/* Methods on whole trees. */
#include "method.h"

METHOD(jdouble, treeLogLikelihood, jlong instance, jint model, jintArray parents,
       jdoubleArray lengths)
{
    BEGIN_CALL();
    size_t nodes = LENGTH(parents);
    const jint *parent = INTS(parents, nodes);
    const double *length = DOUBLES(lengths, nodes);
    double value = 0;
    END_CALL(hmsx_tree_log_likelihood(instance, model, parent, length, nodes, &value));
    return value;
}

METHOD(jdouble, treeGradient, jlong instance, jint model, jintArray parents, jdoubleArray lengths,
       jdoubleArray gradient)
{
    BEGIN_CALL();
    size_t nodes = LENGTH(parents);
    const jint *parent = INTS(parents, nodes);
    const double *length = DOUBLES(lengths, nodes);
    double *derivatives = RESULTS(gradient, nodes);
    double value = 0;
    END_CALL(hmsx_tree_gradient(instance, model, parent, length, nodes, &value, derivatives));
    return value;
}

METHOD(jdouble, treeModelGradient, jlong instance, jint model, jintArray parents,
       jdoubleArray lengths, jdoubleArray by_length, jdoubleArray by_rate_matrix,
       jdoubleArray by_frequency, jdoubleArray by_rate, jdoubleArray by_weight)
{
    BEGIN_CALL();
    size_t nodes = LENGTH(parents);
    const jint *parent = INTS(parents, nodes);
    const double *length = DOUBLES(lengths, nodes);
    hmsx_gradients gradients = {
        .size = sizeof gradients,
        .length_count = LENGTH(by_length),
        .rate_matrix_count = LENGTH(by_rate_matrix),
        .frequency_count = LENGTH(by_frequency),
        .category_rate_count = LENGTH(by_rate),
        .category_weight_count = LENGTH(by_weight),
    };
    gradients.lengths = RESULTS(by_length, gradients.length_count);
    gradients.rate_matrix = RESULTS(by_rate_matrix, gradients.rate_matrix_count);
    gradients.frequencies = RESULTS(by_frequency, gradients.frequency_count);
    gradients.category_rates = RESULTS(by_rate, gradients.category_rate_count);
    gradients.category_weights = RESULTS(by_weight, gradients.category_weight_count);
    double value = 0;
    END_CALL(hmsx_tree_model_gradient(instance, model, parent, length, nodes, &value, &gradients));
    return value;
}

METHOD(void, treeCategoryPosteriors, jlong instance, jint model, jintArray parents,
       jdoubleArray lengths, jdoubleArray posteriors)
{
    BEGIN_CALL();
    size_t nodes = LENGTH(parents), count = LENGTH(posteriors);
    const jint *parent = INTS(parents, nodes);
    const double *length = DOUBLES(lengths, nodes);
    double *room = RESULTS(posteriors, count);
    END_CALL(hmsx_tree_category_posteriors(instance, model, parent, length, nodes, room, count));
}

METHOD(void, treeStatePosteriors, jlong instance, jint model, jintArray parents,
       jdoubleArray lengths, jintArray chosen, jdoubleArray posteriors)
{
    BEGIN_CALL();
    size_t nodes = LENGTH(parents), chosen_count = LENGTH(chosen), count = LENGTH(posteriors);
    const jint *parent = INTS(parents, nodes);
    const double *length = DOUBLES(lengths, nodes);
    const jint *asked = INTS(chosen, chosen_count);
    double *room = RESULTS(posteriors, count);
    END_CALL(hmsx_tree_state_posteriors(instance, model, parent, length, nodes, asked, chosen_count,
                                        room, count));
}
