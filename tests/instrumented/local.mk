# The Check programs in instrumented builds, each in its own folder under instrumented/. The shell
# tests are left out, since they start Java and other programs that are not instrumented.
EXTRA_DIST += tests/instrumented/run.sh tests/instrumented/tsan.supp

# "make check-asan UNITS=tests/core/core" picks some of the programs.
UNITS = $(unit_tests)

.PHONY: check-asan check-tsan coverage
check-asan check-tsan coverage:
	+MAKE='$(MAKE)' bash $(srcdir)/tests/instrumented/run.sh $(@:check-%=%)

.PHONY: check-units
check-units: $(BUILT_SOURCES)
	$(MAKE) $(AM_MAKEFLAGS) $(plugin_LTLIBRARIES) $(plugin_PROGRAMS) $(noinst_DATA)
	$(MAKE) $(AM_MAKEFLAGS) check-TESTS TESTS='$(UNITS)' check_PROGRAMS='$(UNITS)' check_DATA=

# Oclgrind is an OpenCL driver, so it needs no build of its own.
OCLGRIND_DRIVER = /usr/lib/oclgrind/liboclgrind-rt-icd.so

if HAVE_CHECK
check_PROGRAMS += tests/instrumented/oclgrind
tests_instrumented_oclgrind_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)
tests_instrumented_oclgrind_LDADD = $(likelihood_libs)
endif

.PHONY: check-oclgrind
check-oclgrind: all
	$(MAKE) $(AM_MAKEFLAGS) tests/instrumented/oclgrind
	HMSX_SKIP_DRIVERS=cuda OCL_ICD_VENDORS='$(OCLGRIND_DRIVER)' tests/instrumented/oclgrind

.PHONY: clean-instrumented
clean-local: clean-instrumented
clean-instrumented:
	rm -rf instrumented
