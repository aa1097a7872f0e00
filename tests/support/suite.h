/*
 * What a Check program needs. It defines test_suite(), and gets a main() that reports in TAP.
 *
 * Each test runs in a process of its own, with two minutes to finish. CK_RUN_CASE=NAME picks one
 * test case, and CK_FORK=no keeps it in one process for a debugger.
 */
#ifndef HMSX_TESTS_SUITE_H
#define HMSX_TESTS_SUITE_H

#include <check.h>
#include <hmsx/hmsx.h>

Suite *test_suite(void);

#define SKIP_MARK "# SKIP "

/** Ends the test, which counts as skipped. Takes a format and its arguments, as printf() does. */
#define skip_test(...) ck_abort_msg(SKIP_MARK __VA_ARGS__)

/** Fails the test, with the library's message, unless the call returns HMSX_OK. */
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        hmsx_status status_ = (call);                                                              \
        if (status_ != HMSX_OK)                                                                    \
            ck_abort_msg("%s gave %d: %s", #call, (int)status_, hmsx_last_error());                \
    } while (0)

#endif
