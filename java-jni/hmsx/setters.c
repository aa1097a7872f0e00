/* Methods that give an instance its inputs. The library judges each array's length. */
#include "method.h"

METHOD(void, setTipStates, jlong instance, jint tip, jintArray states)
{
    BEGIN_CALL();
    size_t count = LENGTH(states);
    const jint *copy = INTS(states, count);
    END_CALL(hmsx_set_tip_states(instance, tip, copy, count));
}

METHOD(void, setTipPartials, jlong instance, jint tip, jdoubleArray partials)
{
    BEGIN_CALL();
    size_t count = LENGTH(partials);
    const double *copy = DOUBLES(partials, count);
    END_CALL(hmsx_set_tip_partials(instance, tip, copy, count));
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

METHOD(void, setFrequencies, jlong instance, jint model, jdoubleArray frequencies)
{
    BEGIN_CALL();
    size_t count = LENGTH(frequencies);
    const double *copy = DOUBLES(frequencies, count);
    END_CALL(hmsx_set_frequencies(instance, model, copy, count));
}

METHOD(void, setCategoryWeights, jlong instance, jint model, jdoubleArray weights)
{
    BEGIN_CALL();
    size_t count = LENGTH(weights);
    const double *copy = DOUBLES(weights, count);
    END_CALL(hmsx_set_category_weights(instance, model, copy, count));
}

METHOD(void, setCategoryRates, jlong instance, jint model, jdoubleArray rates)
{
    BEGIN_CALL();
    size_t count = LENGTH(rates);
    const double *copy = DOUBLES(rates, count);
    END_CALL(hmsx_set_category_rates(instance, model, copy, count));
}

METHOD(void, setMatrix, jlong instance, jint matrix, jdoubleArray values, jdouble row_sum)
{
    BEGIN_CALL();
    size_t count = LENGTH(values);
    const double *copy = DOUBLES(values, count);
    END_CALL(hmsx_set_matrix(instance, matrix, copy, count, row_sum));
}

METHOD(void, setPartials, jlong instance, jint buffer, jdoubleArray partials)
{
    BEGIN_CALL();
    size_t count = LENGTH(partials);
    const double *copy = DOUBLES(partials, count);
    END_CALL(hmsx_set_partials(instance, buffer, copy, count));
}
