/* Eigen systems of symmetric matrices, against closed forms. */
#include "phylo/model/symmetric.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdlib.h>

enum { MOST = 200 };

static double matrix[MOST * MOST], basis[MOST * MOST], values[MOST];

/* A walk on a ring, whose eigenvalues come in equal pairs. */
static double ring_entry(int size, int i, int j)
{
    return (j == (i + 1) % size) + (i == (j + 1) % size) - 2 * (i == j);
}

static double ring_value(int size, int k)
{
    return 2 * cos(2 * M_PI * k / size) - 2;
}

/* Jukes and Cantor's model, with all eigenvalues but one equal. */
static double even_entry(int size, int i, int j)
{
    return 1.0 / size - (i == j);
}

static double even_value(int size, int k)
{
    (void)size;
    return k == 0 ? 0 : -1;
}

static int ascending(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static void check_family(int size, double (*entry)(int, int, int), double (*value)(int, int))
{
    for (int i = 0; i < size * size; i++)
        matrix[i] = entry(size, i / size, i % size);
    struct phylo_error error;
    ck_assert(decompose_symmetric(size, matrix, values, basis, &error));

    double total_error = 0;
    for (int i = 0; i < size; i++) {
        for (int j = 0; j < size; j++) {
            double rebuilt = 0, product = 0;
            for (int k = 0; k < size; k++) {
                rebuilt += basis[k * size + i] * values[k] * basis[k * size + j];
                product += basis[i * size + k] * basis[j * size + k];
            }
            total_error += fabs(rebuilt - entry(size, i, j)) + fabs(product - (i == j));
        }
    }
    ck_assert_double_lt(total_error, 1e-14 * size * size);

    double expected[MOST];
    for (int k = 0; k < size; k++)
        expected[k] = value(size, k);
    qsort(expected, size, sizeof *expected, ascending);
    qsort(values, size, sizeof *values, ascending);
    for (int k = 0; k < size; k++)
        ck_assert_double_eq_tol(values[k], expected[k], 1e-13);
}

START_TEST(repeated_eigenvalues_are_found)
{
    for (int size = 1; size <= MOST; size += size < 64 ? 1 : 68) {
        check_family(size, ring_entry, ring_value);
        check_family(size, even_entry, even_value);
    }
}
END_TEST

Suite *test_suite(void)
{
    TCase *cases = tcase_create("symmetric");
    tcase_add_test(cases, repeated_eigenvalues_are_found);
    Suite *suite = suite_create("symmetric");
    suite_add_tcase(suite, cases);
    return suite;
}
