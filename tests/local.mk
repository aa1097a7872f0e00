# Every test speaks TAP, so that each of its cases is counted as passed, failed or skipped.
#
# A Check program (see support/suite.h), from tests/topic/name.c:
#     unit_tests += tests/topic/name
#     tests_topic_name_LDADD = $(test_libs)
# A shell test (see support/tap.sh):
#     script_tests += tests/topic/name.sh
unit_tests =
script_tests =
test_libs = tests/support/libsuite.la tests/support/libgenerators.la libhmsx/libhmsx.la -lm

# What the suites share that needs no Check, for fuzzers and modules too.
check_LTLIBRARIES += tests/support/libgenerators.la
tests_support_libgenerators_la_SOURCES = \
	tests/support/backends.c tests/support/backends.h \
	tests/support/problems.c tests/support/problems.h \
	tests/support/star.c tests/support/star.h
tests_support_libgenerators_la_LIBADD = phylo/libproblem.la phylo/libphylo.la

TESTS += $(script_tests)
EXTRA_DIST += $(script_tests) tests/support/tap.sh tests/support/no_check.sh

if HAVE_CHECK
check_PROGRAMS += $(unit_tests)
TESTS += $(unit_tests)
AM_CFLAGS += $(CHECK_CFLAGS)

check_LTLIBRARIES += tests/support/libsuite.la
tests_support_libsuite_la_SOURCES = tests/support/suite.c tests/support/suite.h
tests_support_libsuite_la_CPPFLAGS = $(AM_CPPFLAGS) -DBUILT_PLUGINS='"$(built_plugins)"'
tests_support_libsuite_la_LIBADD = $(CHECK_LIBS)
else
TESTS += tests/support/no_check.sh
endif

TEST_EXTENSIONS = .sh
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_DRIVER = $(LOG_DRIVER)
SH_LOG_COMPILER = bash

built_plugins = $(abs_top_builddir)/plugins/.libs
stage = $(abs_top_builddir)/stage

AM_TESTS_ENVIRONMENT = \
	export HMSX_SOURCE_DIR='$(abs_top_srcdir)'; \
	export HMSX_BUILD_DIR='$(abs_top_builddir)'; \
	export HMSX_TEST_PREFIX='$(stage)$(prefix)'; \
	export HMSX_TEST_LIB='$(PREFIX_TO_LIBDIR)'; \
	export HMSX_PLUGIN_PATH='$(built_plugins)';

# Shell tests use a real installation. Installing relinks libraries in place, so it waits until
# nothing else is being linked.
check_DATA = stage/installed
stage/installed: Makefile $(LTLIBRARIES) $(PROGRAMS) $(SCRIPTS) $(DATA) $(HEADERS) \
		$(check_PROGRAMS) $(check_LTLIBRARIES)
	$(AM_V_GEN)rm -rf '$(stage)' && mkdir '$(stage)' && \
	    { $(MAKE) $(AM_MAKEFLAGS) install DESTDIR='$(stage)' >'$(stage)/install.log' 2>&1 || \
	      { cat '$(stage)/install.log'; exit 1; }; } && touch $@

.PHONY: clean-stage
clean-local: clean-stage
clean-stage:
	rm -rf '$(stage)'


include tests/team/local.mk
include tests/planner/local.mk
include tests/likelihood/local.mk
include tests/trees/local.mk
include tests/mocks/local.mk
include tests/core/local.mk
include tests/packaging/local.mk
include tests/released/local.mk
include tests/beagle/local.mk
include tests/basta/local.mk
include tests/fuzz/local.mk
include tests/robustness/local.mk
include tests/java/local.mk
include tests/examples/local.mk
include tests/clients/local.mk
include tests/gpu/local.mk

.PHONY: fuzz-readers fuzz-recordings
if BUILD_TOOLS
include tests/phylo/local.mk
include tests/read/local.mk
include tests/bench/local.mk
include tests/precision/local.mk
include tests/recording/local.mk
include tests/run/local.mk
include tests/python/local.mk
endif
include tests/hosts/local.mk
include tests/soak/local.mk
include tests/instrumented/local.mk
