/* Methods that record work on matrices and partials. */
#include "method.h"

/* As MatrixUpdates packs it. The lengths have an array of their own. */
typedef struct packed_update {
    int32_t matrix, eigen, rates, order;
} packed_update;

METHOD(void, updateMatrices, jlong instance, jintArray eigens, jintArray fields,
       jdoubleArray lengths, jint count)
{
    BEGIN_CALL();
    size_t category_count = LENGTH(eigens);
    const jint *slots = INTS(eigens, category_count);
    const packed_update *packed = STRUCTS(packed_update, fields, count);
    const double *length = DOUBLES(lengths, count);
    hmsx_matrix_update *updates = jni_scratch(&call, count * sizeof *updates);
    for (jint k = 0; updates && k < count; k++)
        updates[k] = (hmsx_matrix_update){packed[k].matrix, packed[k].eigen, packed[k].rates,
                                          packed[k].order, length[k]};
    if (eigens)
        END_CALL(hmsx_update_matrices_by_category(instance, slots, category_count, updates, count));
    else
        END_CALL(hmsx_update_matrices(instance, updates, count));
}

METHOD(void, combineMatrices, jlong instance, jint kind, jint result, jint first, jint second)
{
    hmsx_matrix_combination combination = {(hmsx_combination_kind)kind, result, first, second};
    CHECK(hmsx_combine_matrices(instance, &combination, 1));
}

static const int32_t *repeated(jni_call *call, int32_t value, jint count)
{
    int32_t *values = jni_scratch(call, count * sizeof *values);
    for (jint k = 0; values && k < count; k++)
        values[k] = value;
    return values;
}

METHOD(void, updatePartials, jlong instance, jintArray fields, jint count)
{
    BEGIN_CALL();
    const hmsx_operation *operations = STRUCTS(hmsx_operation, fields, count);
    END_CALL(hmsx_update_partials(instance, operations, count));
}

METHOD(void, updatePartialsIn, jlong instance, jint partition, jintArray fields, jint count)
{
    BEGIN_CALL();
    const hmsx_operation *operations = STRUCTS(hmsx_operation, fields, count);
    const int32_t *partitions = repeated(&call, partition, count);
    END_CALL(hmsx_update_partials_by_partition(instance, operations, partitions, count));
}

METHOD(void, setRootPreorder, jlong instance, jint buffer, jint model)
{
    CHECK(hmsx_set_root_preorder(instance, buffer, model));
}

METHOD(void, updatePreorder, jlong instance, jintArray fields, jint count)
{
    BEGIN_CALL();
    const hmsx_preorder_operation *operations = STRUCTS(hmsx_preorder_operation, fields, count);
    END_CALL(hmsx_update_preorder(instance, operations, count));
}

METHOD(void, updatePreorderIn, jlong instance, jint partition, jintArray fields, jint count)
{
    BEGIN_CALL();
    const hmsx_preorder_operation *operations = STRUCTS(hmsx_preorder_operation, fields, count);
    const int32_t *partitions = repeated(&call, partition, count);
    END_CALL(hmsx_update_preorder_by_partition(instance, operations, partitions, count));
}

METHOD(void, flush, jlong instance)
{
    CHECK(hmsx_flush(instance));
}
