unit_tests += tests/bench/data
tests_bench_data_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)
tests_bench_data_LDADD = tests/support/libsuite.la benchmarks/libdata.la

script_tests += tests/bench/command.sh
