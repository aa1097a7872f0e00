unit_tests += tests/planner/planner
tests_planner_planner_SOURCES = \
	plugins/cpu/memory/account.c \
	plugins/cpu/planner/chaining.c \
	plugins/cpu/planner/cut.c \
	plugins/cpu/planner/direction.c \
	plugins/cpu/planner/effort.c \
	plugins/cpu/planner/outline.c \
	plugins/cpu/planner/planner.c \
	plugins/cpu/sites/order.c \
	tests/planner/planner.c
tests_planner_planner_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)
tests_planner_planner_LDADD = tests/support/libsuite.la common/libsystem.la
