/* Matrices of a two-state model, against their closed form. */
#include "twin.h"

enum { SQUARE = 4, SIZE = 2 * SQUARE };

/* Q goes from state 0 to 1 at rate 1 and back at rate 2. Slot 1 holds three times Q. */
static const double rates[] = {0.5, 2};

static int create_two_state(void)
{
    const double vectors[] = {1, 1, 1, -2}, inverse[] = {2. / 3, 1. / 3, 1. / 3, -1. / 3};
    int id = beagleCreateInstance(0, 0, 0, 2, 1, 2, 6, 2, 0, NULL, 0, 0, 0, NULL);
    assert_success(beagleSetEigenDecomposition(id, 0, vectors, inverse, REALS(0, -3)));
    assert_success(beagleSetEigenDecomposition(id, 1, vectors, inverse, REALS(0, -9)));
    assert_success(beagleSetCategoryRates(id, rates));
    return id;
}

static void assert_closed_form(int id, int matrix, const double *speeds, double length, int order)
{
    double found[SIZE];
    assert_success(beagleGetTransitionMatrix(id, matrix, found));
    for (size_t c = 0; c < 2; c++) {
        double decay = pow(-3 * speeds[c], order) * exp(-3 * speeds[c] * length) / 3;
        double third = order == 0 ? 1. / 3 : 0;
        double expected[] = {2 * third + decay, third - decay, 2 * third - 2 * decay,
                             third + 2 * decay};
        assert_all_near(found + c * SQUARE, expected, SQUARE);
    }
}

static void assert_matrix(int id, int matrix, const double *expected)
{
    double found[SIZE];
    assert_success(beagleGetTransitionMatrix(id, matrix, found));
    assert_all_near(found, expected, SIZE);
}

START_TEST(probabilities_and_derivatives)
{
    int id = create_two_state();
    assert_success(beagleUpdateTransitionMatrices(id, 0, INTS(0, 3), INTS(1, NONE), INTS(2, 4),
                                                  REALS(0.3, 0.7), 2));
    for (int order = 0; order < 3; order++)
        assert_closed_form(id, order, rates, 0.3, order);
    assert_closed_form(id, 3, rates, 0.7, 0);
    assert_closed_form(id, 4, rates, 0.7, 2);
    assert_matrix(id, 5, (double[SIZE]){0});
}

START_TEST(a_model_for_each_matrix)
{
    int id = create_two_state();
    assert_success(beagleSetCategoryRatesWithIndex(id, 1, REALS(0.1, 0.2)));
    assert_success(beagleUpdateTransitionMatricesWithMultipleModels(
        id, INTS(1, 0), INTS(0, 1), INTS(0, 1), INTS(2, 3), NULL, REALS(0.3, 0.7), 2));
    assert_closed_form(id, 0, REALS(1.5, 6), 0.3, 0);
    assert_closed_form(id, 3, REALS(0.1, 0.2), 0.7, 1);
}

START_TEST(a_model_for_each_category)
{
    int id = create_two_state();
    assert_success(beagleUpdateTransitionMatricesWithModelCategories(id, INTS(1, 0), INTS(0),
                                                                     INTS(1), NULL, REALS(0.3), 1));
    assert_closed_form(id, 0, REALS(3, 1), 0.3, 0);
    assert_closed_form(id, 1, REALS(3, 1), 0.3, 1);
}

START_TEST(combinations)
{
    int id = create_two_state();
    const double two[] = {1, 2, 3, 4, 5, 6, 7, 8, 0, 1, 1, 0, 2, 0, 0, 3};
    assert_success(beagleSetTransitionMatrices(id, INTS(1, 0), two, REALS(1, 1), 2));
    assert_success(beagleConvolveTransitionMatrices(id, INTS(1), INTS(0), INTS(2), 1));
    assert_success(beagleAddTransitionMatrices(id, INTS(1), INTS(0), INTS(3), 1));
    assert_success(beagleTransposeTransitionMatrices(id, INTS(1), INTS(4), 1));
    assert_matrix(id, 2, REALS(2, 1, 4, 3, 10, 18, 14, 24));
    assert_matrix(id, 3, REALS(1, 3, 4, 4, 7, 6, 7, 11));
    assert_matrix(id, 4, REALS(1, 3, 2, 4, 5, 7, 6, 8));
}

START_TEST(an_unknown_state_reads_the_padding)
{
    int id = beagleCreateInstance(2, 1, 2, 2, 1, 1, 2, 1, 0, NULL, 0, 0, 0, NULL);
    double found[2];
    assert_success(beagleSetTipStates(id, 0, INTS(1)));
    assert_success(beagleSetTipStates(id, 1, INTS(17)));
    assert_success(beagleSetTransitionMatrix(id, 0, REALS(0.9, 0.1, 0.3, 0.7), 1));
    assert_success(beagleSetDifferentialMatrix(id, 1, REALS(-1, 1, 2, -2)));
    for (int matrix = 0; matrix < 2; matrix++) {
        assert_success(
            beagleUpdatePartials(id, &(BeagleOperation){2, NONE, NONE, 0, 0, 1, matrix}, 1, NONE));
        assert_success(beagleGetPartials(id, 2, NONE, found));
        assert_all_near(found, matrix == 0 ? REALS(0.1, 0.7) : REALS(0, 0), 2);
    }
}

TCase *matrix_tests(void)
{
    TCase *tests = tcase_create("matrices");
    tcase_add_test(tests, probabilities_and_derivatives);
    tcase_add_test(tests, a_model_for_each_matrix);
    tcase_add_test(tests, a_model_for_each_category);
    tcase_add_test(tests, combinations);
    tcase_add_test(tests, an_unknown_state_reads_the_padding);
    return tests;
}
