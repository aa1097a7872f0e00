/* Control groups, read from made-up folders. */
#include "common/system/linux/cgroup.h"
#include "fixture.h"

static void assert_limits(uint64_t free_memory, uint64_t processors)
{
    ck_assert_uint_eq(cgroup_free_memory(temporary_folder()), free_memory);
    ck_assert_uint_eq(cgroup_processors(temporary_folder()), processors);
}

START_TEST(version_2_with_limits_above_the_group)
{
    write_text("proc/self/cgroup", "0::/job/step\n");
    write_text("proc/self/mountinfo",
               "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
               "30 20 0:26 / /my\\040groups rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
    write_text("my groups/job/step/memory.max", "max\n");
    write_text("my groups/job/step/cpu.max", "max 100000\n");
    assert_limits(UINT64_MAX, UINT64_MAX);

    write_text("my groups/job/memory.max", "10000\n");
    write_text("my groups/job/memory.current", "7000\n");
    write_text("my groups/job/memory.stat", "anon 4000\ninactive_file 2000\nactive_file 500\n");
    write_text("my groups/job/cpu.max", "250000 100000\n");
    assert_limits(5500, 3);

    write_text("my groups/job/step/memory.max", "3000\n");
    write_text("my groups/job/step/memory.current", "3100\n");
    write_text("my groups/job/step/cpu.max", "5000 100000\n");
    assert_limits(0, 1);
}

START_TEST(version_1_beside_version_2)
{
    write_text("proc/self/cgroup", "5:cpuset:/other\n4:memory:/a:b\n3:cpuacct,cpu:/job\n0::/\n");
    write_text("proc/self/mountinfo", "31 30 0:27 / /cg/set rw - cgroup cgroup rw,cpuset\n"
                                      "32 30 0:28 / /cg/cpu rw - cgroup cgroup rw,cpuacct,cpu\n"
                                      "33 30 0:29 / /cg/memory rw - cgroup cgroup rw,memory\n"
                                      "34 30 0:30 / /cg/unified rw - cgroup2 cgroup2 rw\n");
    write_text("cg/memory/memory.limit_in_bytes", "9223372036854771712\n");
    write_text("cg/cpu/cpu.cfs_quota_us", "-1\n");
    write_text("cg/cpu/cpu.cfs_period_us", "100000\n");
    assert_limits(UINT64_MAX, UINT64_MAX);

    write_text("cg/memory/a:b/memory.limit_in_bytes", "8000\n");
    write_text("cg/memory/a:b/memory.usage_in_bytes", "3000\n");
    write_text("cg/memory/a:b/memory.stat", "inactive_file 1\ntotal_inactive_file 1000\n");
    write_text("cg/cpu/job/cpu.cfs_quota_us", "200000\n");
    write_text("cg/cpu/job/cpu.cfs_period_us", "100000\n");
    assert_limits(6000, 2);
}

START_TEST(a_container_mounts_its_own_group)
{
    write_text("proc/self/mountinfo", "33 30 0:29 /docker/abc /cg rw - cgroup cgroup rw,memory\n");
    write_text("cg/memory.limit_in_bytes", "4000\n");
    write_text("cg/inner/memory.limit_in_bytes", "3000\n");
    write_text("proc/self/cgroup", "4:memory:/docker/abc\n");
    assert_limits(4000, UINT64_MAX);
    write_text("proc/self/cgroup", "4:memory:/docker/abc/inner\n");
    assert_limits(3000, UINT64_MAX);
}

START_TEST(missing_and_malformed_files_set_no_limit)
{
    assert_limits(UINT64_MAX, UINT64_MAX);
    write_text("proc/self/cgroup", "\nnonsense\n0::/");
    write_text("proc/self/mountinfo", "\n - \n1 - cgroup2 a b\n1 2 3 / /cg - cgroup2 cgroup2 rw");
    write_text("cg/memory.max", "");
    write_text("cg/cpu.max", "100000");
    assert_limits(UINT64_MAX, UINT64_MAX);
}

TCase *cgroup_tests(void)
{
    TCase *tests = tcase_create("cgroups");
    tcase_add_test(tests, version_2_with_limits_above_the_group);
    tcase_add_test(tests, version_1_beside_version_2);
    tcase_add_test(tests, a_container_mounts_its_own_group);
    tcase_add_test(tests, missing_and_malformed_files_set_no_limit);
    return tests;
}
