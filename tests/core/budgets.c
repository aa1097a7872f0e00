/* The process's budgets of memory and threads. */
#include "common/system/linux/cgroup.h"
#include "fixture.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>

#define MIB (UINT64_C(1) << 20)

static const hmsx_host *wake_host(void)
{
    size_t count;
    assert_ok(hmsx_get_device_count(&count));
    return spy->host;
}

static const char *const limits[] = {"104857600", "102400k", "100M"};

START_TEST(the_users_limit_is_exact)
{
    setenv("HMSX_MEMORY_LIMIT", limits[_i], 1);
    const hmsx_host *host = wake_host();
    for (int round = 0; round < 3; round++) {
        for (int piece = 0; piece < 99; piece++)
            assert_ok(host->reserve_memory(MIB));
        assert_fails(host->reserve_memory(MIB + 1), HMSX_ERROR_MEMORY,
                     "1048577 more bytes are needed, but only 1048576 are available under "
                     "HMSX_MEMORY_LIMIT");
        assert_ok(host->reserve_memory(MIB));
        host->release_memory(100 * MIB);
    }
    ck_assert_int_eq(host->reserve_memory(UINT64_MAX), HMSX_ERROR_MEMORY);
}

START_TEST(a_malformed_limit_is_named)
{
    const char *const malformed[] = {"lots", "-1", "1.5G", "4GB", "G"};
    const hmsx_host *host = wake_host();
    for (size_t i = 0; i < sizeof malformed / sizeof malformed[0]; i++) {
        setenv("HMSX_MEMORY_LIMIT", malformed[i], 1);
        assert_fails(host->reserve_memory(1), HMSX_ERROR_MEMORY, "HMSX_MEMORY_LIMIT is \"");
    }
}

START_TEST(tables_count_and_are_given_back)
{
    setenv("HMSX_MEMORY_LIMIT", "8M", 1);
    hmsx_config config = small_config();
    config.model_count = 1000000;
    assert_fails(hmsx_create(&config, &subject), HMSX_ERROR_MEMORY, "HMSX_MEMORY_LIMIT");

    double value, gradient[NODES];
    subject = create_with(WITH_ALL);
    assert_fails(hmsx_set_pattern_partitions(subject, INT32_MAX, INTS(0, 0, 1, 1), PATTERNS),
                 HMSX_ERROR_MEMORY, "bytes are needed");
    split_patterns();
    assert_ok(hmsx_tree_gradient(subject, 0, parents, lengths, NODES, &value, gradient));
    assert_ok(hmsx_destroy(subject));
    assert_ok(spy->host->reserve_memory(8 * MIB));
}

/* With ever more room, each allocation in turn is the one that fails. */
START_TEST(any_shortage_gives_an_error_or_the_right_value)
{
    enum { LIMIT = 65536 };
    setenv("HMSX_MEMORY_LIMIT", "64K", 1);
    const hmsx_host *host = wake_host();
    hmsx_config config = small_config();
    hmsx_status status = HMSX_ERROR_MEMORY;
    for (uint64_t room = 0; status != HMSX_OK; room += 16) {
        ck_assert_int_eq(status, HMSX_ERROR_MEMORY);
        assert_ok(host->reserve_memory(LIMIT - room));
        double value = NAN, gradient[NODES];
        status = hmsx_create(&config, &subject);
        if (status == HMSX_OK) {
            /* Like most clients, this one reads only the last status. */
            for (int tip = 0; tip < TIPS; tip++)
                hmsx_set_tip_states(subject, tip, INTS(0, 0, 0, 0), PATTERNS);
            hmsx_set_pattern_partitions(subject, 2, INTS(0, 1, 0, 1), PATTERNS);
            hmsx_set_eigen_system(subject, 0, vectors, inverse, 4, REALS(0, -2), NULL, 2);
            hmsx_set_frequencies(subject, 0, halves, STATES);
            hmsx_set_category_weights(subject, 0, halves, CATEGORIES);
            hmsx_set_category_rates(subject, 0, REALS(1e4, 1e4), CATEGORIES);
            status = hmsx_tree_gradient(subject, 0, parents, lengths, NODES, &value, gradient);
            assert_ok(hmsx_destroy(subject));
        }
        if (status == HMSX_OK || !isnan(value))
            ck_assert_double_eq_tol(value, PATTERNS * TIPS * log(0.5), 1e-12);
        assert_ok(host->reserve_memory(room));
        host->release_memory(LIMIT);
    }
}

START_TEST(the_systems_limits_count)
{
    const hmsx_host *host = wake_host();
    uint64_t total_kib, size_kib;
    ck_assert(read_number("/proc", "meminfo", "MemTotal:", &total_kib));
    ck_assert_int_eq(host->reserve_memory(total_kib * 1024), HMSX_ERROR_MEMORY);

    /* Memory that is reserved but never touched must not be granted twice. */
    int granted = 0;
    while (granted < 16 && host->reserve_memory(total_kib * 1024 / 8) == HMSX_OK)
        granted++;
    ck_assert_int_le(granted, 8);
    host->release_memory(granted * (total_kib * 1024 / 8));

    struct rlimit usual;
    getrlimit(RLIMIT_AS, &usual);
    ck_assert(read_number("/proc", "self/status", "VmSize:", &size_kib));
    setrlimit(RLIMIT_AS, &(struct rlimit){size_kib * 1024 + 80 * MIB, usual.rlim_max});
    assert_fails(host->reserve_memory(90 * MIB), HMSX_ERROR_MEMORY, "under ulimit -v");
    assert_ok(host->reserve_memory(40 * MIB));
    setrlimit(RLIMIT_AS, &usual);
}

START_TEST(threads_follow_the_environment_and_affinity)
{
    unsetenv("OMP_NUM_THREADS");
    int32_t all = wake_host()->thread_budget();
    subject = create_with(0);
    ck_assert_int_eq(spy->thread_limit, all);
    assert_ok(hmsx_set_thread_limit(subject, 1));
    ck_assert_int_eq(spy->thread_limit, 1);
    assert_ok(hmsx_set_thread_limit(subject, INT32_MAX));
    ck_assert_int_eq(spy->thread_limit, all);

    setenv("OMP_NUM_THREADS", "1,8", 1);
    ck_assert_int_eq(spy->host->thread_budget(), 1);
    setenv("OMP_NUM_THREADS", "none", 1);
    ck_assert_int_eq(spy->host->thread_budget(), all);

    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    ck_assert_int_eq(spy->host->thread_budget(), 1);
}

TCase *budget_tests(void)
{
    TCase *tests = tcase_create("budgets");
    tcase_add_checked_fixture(tests, use_mocks, NULL);
    tcase_add_loop_test(tests, the_users_limit_is_exact, 0, sizeof limits / sizeof limits[0]);
    tcase_add_test(tests, a_malformed_limit_is_named);
    tcase_add_test(tests, tables_count_and_are_given_back);
    tcase_add_test(tests, any_shortage_gives_an_error_or_the_right_value);
    tcase_add_test(tests, the_systems_limits_count);
    tcase_add_test(tests, threads_follow_the_environment_and_affinity);
    return tests;
}
