/* The fuzzer's quick form: scripts from seeded bytes. HMSX_TEST_SCRIPTS sets how many. */
#include "../support/suite.h"
#include "player.h"

enum { BATCHES = 4, DEFAULT_SCRIPTS = 400, SCRIPT_BYTES = 700 };

START_TEST(scripts_match_the_reference)
{
    /* The front explains each call that it refuses. */
    ck_assert_ptr_nonnull(freopen("/dev/null", "w", stderr));
    const char *wanted = getenv("HMSX_TEST_SCRIPTS");
    long count = wanted ? strtol(wanted, NULL, 10) : DEFAULT_SCRIPTS;
    for (long seed = _i; seed < count; seed += BATCHES) {
        rng random = {seed};
        uint8_t bytes[SCRIPT_BYTES];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)rng_bits(&random);
        const char *fault = play_bytes(bytes, sizeof bytes);
        ck_assert_msg(fault == NULL, "seed %ld: %s", seed, fault);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("calls");
    TCase *scripts = tcase_create("scripts");
    tcase_add_loop_test(scripts, scripts_match_the_reference, 0, BATCHES);
    suite_add_tcase(suite, scripts);
    return suite;
}
