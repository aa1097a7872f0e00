unit_tests += tests/soak/soak
tests_soak_soak_SOURCES = tests/soak/soak.c tests/beagle/twin.c
tests_soak_soak_CPPFLAGS = $(host_test_cppflags)
tests_soak_soak_LDADD = $(client_libs) tests/hosts/libprocess.la $(test_libs)

script_tests += tests/soak/beast.sh

# "make check" runs the same tests briefly.
.PHONY: soak
soak: all
	HMSX_TEST_LONG=1 $(MAKE) $(AM_MAKEFLAGS) check-TESTS TESTS='tests/soak/soak tests/soak/beast.sh'
	@grep -h '^# ' tests/soak/soak.log tests/soak/beast.log
