/* The CPU plugin's vector sine and cosine, against the C library's in long double. */
#define KERNEL_SET test
#define REAL_BYTES 8
#define LANES 2
#include "plugins/cpu/kernels/sine.h"
#include "tests/support/suite.h"

#include <float.h>

static void check_angles(double first, double second)
{
    const vector angles = {first, second};
    const struct turn found = turn_by(angles);
    for (int lane = 0; lane < LANES; lane++) {
        const long double sine = sinl(angles[lane]), cosine = cosl(angles[lane]);
        ck_assert_msg(fabsl(found.sine[lane] - sine) <= 2 * DBL_EPSILON * fabsl(sine) &&
                          fabsl(found.cosine[lane] - cosine) <= 2 * DBL_EPSILON * fabsl(cosine),
                      "at %a", angles[lane]);
    }
}

START_TEST(every_magnitude_is_right)
{
    check_angles(0, 1e300);
    double angle = 1e-30;
    for (int step = 0; step < 10000; step++) {
        check_angles(angle, -1.7 * angle);
        angle *= 1.0111;
    }
}
END_TEST

/* One of the two is then next to 0, and shows any error of the reduction. */
START_TEST(quarter_turns_are_right)
{
    for (int quarters = 1; quarters < 700000; quarters += 1 + quarters / 300)
        check_angles(quarters * M_PI_2, -quarters * M_PI_2 + 1e-9);
}
END_TEST

Suite *test_suite(void)
{
    TCase *cases = tcase_create("sine");
    tcase_add_test(cases, every_magnitude_is_right);
    tcase_add_test(cases, quarter_turns_are_right);
    Suite *suite = suite_create("sine");
    suite_add_tcase(suite, cases);
    return suite;
}
