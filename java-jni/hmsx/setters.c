/* Methods that give an instance its inputs. The library judges each array's length. */
#include "method.h"

typedef hmsx_status numbered_setter(hmsx_instance, int32_t, const double *, size_t);

static void set_doubles(JNIEnv *env, jclass owner, numbered_setter *set, jlong instance,
                        jint number, jdoubleArray values)
{
    BEGIN_CALL();
    size_t count = LENGTH(values);
    const double *copy = DOUBLES(values, count);
    END_CALL(set(instance, number, copy, count));
}

#define SETTER(name, function)                                                                     \
    METHOD(void, name, jlong instance, jint number, jdoubleArray values)                           \
    {                                                                                              \
        set_doubles(env, owner, function, instance, number, values);                               \
    }

SETTER(setTipPartials, hmsx_set_tip_partials)
SETTER(setRateMatrix, hmsx_set_rate_matrix)
SETTER(setFrequencies, hmsx_set_frequencies)
SETTER(setCategoryFrequencies, hmsx_set_category_frequencies)
SETTER(setCategoryWeights, hmsx_set_category_weights)
SETTER(setCategoryRates, hmsx_set_category_rates)
SETTER(setPartials, hmsx_set_partials)

METHOD(void, setTipStates, jlong instance, jint tip, jintArray states)
{
    BEGIN_CALL();
    size_t count = LENGTH(states);
    const jint *copy = INTS(states, count);
    END_CALL(hmsx_set_tip_states(instance, tip, copy, count));
}

METHOD(void, setTipSets, jlong instance, jint tip, jlongArray sets)
{
    BEGIN_CALL();
    size_t count = LENGTH(sets);
    jlong *copy = jni_scratch(&call, count * sizeof *copy);
    if (copy)
        (*env)->GetLongArrayRegion(env, sets, 0, (jsize)count, copy);
    END_CALL(hmsx_set_tip_sets(instance, tip, (const uint64_t *)copy, count));
}

METHOD(void, setPatternWeights, jlong instance, jdoubleArray weights)
{
    BEGIN_CALL();
    size_t count = LENGTH(weights);
    const double *copy = DOUBLES(weights, count);
    END_CALL(hmsx_set_pattern_weights(instance, copy, count));
}

METHOD(void, setPatternPartitions, jlong instance, jint partition_count, jintArray partitions)
{
    BEGIN_CALL();
    size_t count = LENGTH(partitions);
    const jint *copy = INTS(partitions, count);
    END_CALL(hmsx_set_pattern_partitions(instance, partition_count, copy, count));
}

METHOD(void, setEigenSystem, jlong instance, jint model, jdoubleArray vectors, jdoubleArray inverse,
       jdoubleArray real, jdoubleArray imaginary)
{
    BEGIN_CALL();
    size_t matrix_count = LENGTH(vectors), value_count = LENGTH(real);
    const double *vectors_copy = DOUBLES(vectors, matrix_count);
    const double *inverse_copy = DOUBLES(inverse, matrix_count);
    const double *real_copy = DOUBLES(real, value_count);
    const double *imaginary_copy = DOUBLES(imaginary, value_count);
    END_CALL(hmsx_set_eigen_system(instance, model, vectors_copy, inverse_copy, matrix_count,
                                   real_copy, imaginary_copy, value_count));
}

METHOD(void, setCategoryModels, jlong instance, jint model, jintArray models)
{
    BEGIN_CALL();
    size_t count = LENGTH(models);
    const jint *copy = INTS(models, count);
    END_CALL(hmsx_set_category_models(instance, model, copy, count));
}

METHOD(void, setMatrix, jlong instance, jint matrix, jdoubleArray values, jdouble row_sum)
{
    BEGIN_CALL();
    size_t count = LENGTH(values);
    const double *copy = DOUBLES(values, count);
    END_CALL(hmsx_set_matrix(instance, matrix, copy, count, row_sum));
}
