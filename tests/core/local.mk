unit_tests += tests/core/core
tests_core_core_SOURCES = \
	common/system/linux/cgroup.c \
	tests/core/arguments.c \
	tests/core/budgets.c \
	tests/core/cgroups.c \
	tests/core/core.c \
	tests/core/devices.c \
	tests/core/failures.c \
	tests/core/fixture.c tests/core/fixture.h \
	tests/core/hosts.c \
	tests/core/plans.c \
	tests/core/rare_errors.c \
	tests/core/taint.c \
	tests/core/trees.c
tests_core_core_CPPFLAGS = $(AM_CPPFLAGS) -DBUILT_MOCKS='"$(built_mocks)"' \
	-DBUILT_PLUGINS='"$(built_plugins)"'
tests_core_core_LDADD = $(test_libs) -lltdl -ldl

unit_tests += tests/core/full_table
tests_core_full_table_SOURCES = tests/core/full_table.c tests/core/fixture.c
tests_core_full_table_CPPFLAGS = $(tests_core_core_CPPFLAGS) -I$(srcdir)
tests_core_full_table_LDADD = tests/support/libsuite.la \
	$(libhmsx_libhmsx_la_OBJECTS) $(libhmsx_libhmsx_la_LIBADD)
tests_core_full_table_DEPENDENCIES = tests/support/libsuite.la libhmsx/libhmsx.la

script_tests += tests/core/exports.sh
check_PROGRAMS += tests/core/plugin_paths
tests_core_plugin_paths_LDADD = -ldl
