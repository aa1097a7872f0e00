unit_tests += tests/robustness/robustness
tests_robustness_robustness_SOURCES = \
	tests/robustness/allocation.c \
	tests/robustness/children.c \
	tests/robustness/choosing.c \
	tests/robustness/drivers.c \
	tests/robustness/exponents.c \
	tests/robustness/loading.c \
	tests/robustness/robustness.c tests/robustness/robustness.h \
	tests/robustness/shortage.c tests/robustness/shortage.h \
	tests/robustness/sizes.c \
	tests/robustness/tracing.c \
	tests/robustness/tree_calls.c tools/precision/trees/study.c
tests_robustness_robustness_CPPFLAGS = $(beagle_test_cppflags) \
	-DBUILT_PLUGINS='"$(built_plugins)"' \
	-DHOST_PLUGINS='"$(abs_top_builddir)/tests/fuzz/host-plugins"' \
	-DUNPOOLED_PLUGIN='"$(abs_top_builddir)/tests/robustness/unpooled/$(LIBTOOL_OBJDIR)"'
tests_robustness_robustness_LDADD = $(script_libs) tests/hosts/libprocess.la $(gpu_test_libs)
EXTRA_tests_robustness_robustness_DEPENDENCIES = \
	tests/fuzz/host-plugins tests/robustness/unpooled/hmsx-cpu.la

check_LTLIBRARIES += tests/robustness/unpooled/hmsx-cpu.la
tests_robustness_unpooled_hmsx_cpu_la_SOURCES = plugins/cpu/memory/pool.c
tests_robustness_unpooled_hmsx_cpu_la_CPPFLAGS = $(AM_CPPFLAGS) -DEXPOSE_BLOCKS=1
tests_robustness_unpooled_hmsx_cpu_la_LDFLAGS = $(other_pool_link_flags)
tests_robustness_unpooled_hmsx_cpu_la_LIBADD = $(other_pool_libs)
tests_robustness_unpooled_hmsx_cpu_la_DEPENDENCIES = plugins/hmsx-cpu.la

all_plugins = $(plugin_LTLIBRARIES) $(plugin_PROGRAMS) plugins/driver/helpers-linked
run_long_robustness = HMSX_TEST_LONG=1 CK_DEFAULT_TIMEOUT=3600 tests/robustness/robustness

.PHONY: check-allocations check-sizes
check-allocations: tests/robustness/robustness $(all_plugins)
	CK_RUN_CASE=allocation $(run_long_robustness)
check-sizes: tests/robustness/robustness $(all_plugins)
	CK_RUN_CASE=exponents $(run_long_robustness)
	CK_RUN_CASE=sizes $(run_long_robustness)
