# The Check programs in instrumented builds, each in its own folder under instrumented/. The shell
# tests are left out, since they start Java and other programs that are not instrumented.
EXTRA_DIST += tests/instrumented/run.sh

# "make check-asan UNITS=tests/core/core" picks some of the programs.
UNITS = $(unit_tests)

.PHONY: check-asan check-tsan coverage
check-asan check-tsan coverage:
	+MAKE='$(MAKE)' bash $(srcdir)/tests/instrumented/run.sh $(@:check-%=%)

.PHONY: check-units
check-units: $(BUILT_SOURCES)
	$(MAKE) $(AM_MAKEFLAGS) $(plugin_LTLIBRARIES) $(plugin_PROGRAMS) $(noinst_DATA)
	$(MAKE) $(AM_MAKEFLAGS) check-TESTS TESTS='$(UNITS)' check_PROGRAMS='$(UNITS)' check_DATA=

.PHONY: clean-instrumented
clean-local: clean-instrumented
clean-instrumented:
	rm -rf instrumented
