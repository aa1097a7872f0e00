/* Methods that give results. */
#include "method.h"

enum { RESULT_WIDTH = sizeof(hmsx_result) / sizeof(double) };

METHOD(jdouble, rootLogLikelihood, jlong instance, jint model, jint buffer)
{
    double value = 0;
    CHECK(hmsx_root_log_likelihood(instance, model, buffer, &value));
    return value;
}

METHOD(jdouble, edgeLogLikelihood, jlong instance, jint model, jint parent, jint child, jint matrix)
{
    double value = 0;
    CHECK(hmsx_edge_log_likelihood(instance, model, parent, child, matrix, &value));
    return value;
}

METHOD(void, evaluate, jlong instance, jintArray components, jdoubleArray result)
{
    BEGIN_CALL();
    size_t count = LENGTH(components) / WIDTH(hmsx_component);
    const hmsx_component *terms = STRUCTS(hmsx_component, components, count);
    hmsx_result *answer = (hmsx_result *)RESULTS(result, RESULT_WIDTH);
    END_CALL(hmsx_evaluate(instance, terms, count, answer));
}

METHOD(void, evaluateByPartition, jlong instance, jintArray partitions, jintArray components,
       jdoubleArray results)
{
    BEGIN_CALL();
    size_t partition_count = LENGTH(partitions);
    size_t count = LENGTH(components) / WIDTH(hmsx_component);
    const jint *asked = INTS(partitions, partition_count);
    const hmsx_component *terms = STRUCTS(hmsx_component, components, count);
    hmsx_result *answers = (hmsx_result *)RESULTS(results, partition_count * RESULT_WIDTH);
    END_CALL(hmsx_evaluate_by_partition(instance, asked, partition_count, terms, count, answers));
}

METHOD(void, getSiteValues, jlong instance, jint order, jdoubleArray values)
{
    BEGIN_CALL();
    size_t count = LENGTH(values);
    double *room = RESULTS(values, count);
    END_CALL(hmsx_get_site_values(instance, order, room, count));
}

METHOD(void, getMatrix, jlong instance, jint matrix, jdoubleArray values)
{
    BEGIN_CALL();
    size_t count = LENGTH(values);
    double *room = RESULTS(values, count);
    END_CALL(hmsx_get_matrix(instance, matrix, room, count));
}

METHOD(void, getPartials, jlong instance, jint buffer, jdoubleArray partials, jintArray exponents)
{
    BEGIN_CALL();
    size_t count = LENGTH(partials), rows = LENGTH(exponents);
    double *room = RESULTS(partials, count);
    jint *powers = exponents ? jni_scratch(&call, rows * sizeof *powers) : NULL;
    hmsx_status status =
        call.problem ? HMSX_OK : hmsx_get_partials(instance, buffer, room, count, powers, rows);
    if (powers && has_outputs(status))
        (*env)->SetIntArrayRegion(env, exponents, 0, (jsize)rows, powers);
    END_CALL(status);
}

METHOD(void, edgeDerivatives, jlong instance, jint weights, jintArray fields, jint count,
       jdoubleArray sums, jdoubleArray squares, jdoubleArray by_pattern)
{
    BEGIN_CALL();
    size_t by_pattern_count = LENGTH(by_pattern);
    const hmsx_derivative_edge *edges = STRUCTS(hmsx_derivative_edge, fields, count);
    double *sums_room = RESULTS(sums, count);
    double *squares_room = RESULTS(squares, count);
    double *by_pattern_room = RESULTS(by_pattern, by_pattern_count);
    END_CALL(hmsx_edge_derivatives(instance, weights, edges, count, sums_room, squares_room,
                                   by_pattern_room, by_pattern_count));
}

/* As CrossProductEdges packs it. The lengths have an array of their own. */
typedef struct packed_edge {
    int32_t postorder, preorder;
} packed_edge;

METHOD(void, crossProducts, jlong instance, jint rates, jint weights, jintArray fields,
       jdoubleArray lengths, jint count, jdoubleArray table)
{
    BEGIN_CALL();
    size_t table_count = LENGTH(table);
    const packed_edge *packed = STRUCTS(packed_edge, fields, count);
    const double *length = DOUBLES(lengths, count);
    double *room = RESULTS(table, table_count);
    hmsx_cross_product_edge *edges = jni_scratch(&call, count * sizeof *edges);
    for (jint k = 0; edges && k < count; k++)
        edges[k] = (hmsx_cross_product_edge){packed[k].postorder, packed[k].preorder, length[k]};
    END_CALL(hmsx_cross_products(instance, rates, weights, edges, count, room, table_count));
}
