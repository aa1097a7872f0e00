unit_tests += tests/bench/data
tests_bench_data_SOURCES = tests/bench/data.c tests/bench/work.c tests/bench/work.h
tests_bench_data_LDADD = benchmarks/libsampler.la phylo/libanalysis.la $(test_libs)

check_LTLIBRARIES += tests/bench/faulty.la
tests_bench_faulty_la_SOURCES = tests/bench/faulty.c
tests_bench_faulty_la_LDFLAGS = -module -avoid-version -rpath /nowhere
tests_bench_faulty_la_LIBADD = -ldl

script_tests += \
    tests/bench/checks.sh \
    tests/bench/cluster.sh \
    tests/bench/command.sh \
    tests/bench/files.sh tests/bench/profiles.sh \
    tests/bench/iqtree.sh \
    tests/bench/mrbayes_mpi.sh
EXTRA_DIST += tests/bench/common.sh tests/bench/launcher.sh
