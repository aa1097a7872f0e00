# Models, trees and alignments, apart from the program so that tests can link them.
noinst_LTLIBRARIES += benchmarks/libdata.la
benchmarks_libdata_la_SOURCES = \
	benchmarks/alignment.c benchmarks/alignment.h \
	benchmarks/failure.c benchmarks/failure.h \
	benchmarks/gamma.c benchmarks/gamma.h \
	benchmarks/model.c benchmarks/model.h \
	benchmarks/patterns.c benchmarks/patterns.h \
	benchmarks/random.h \
	benchmarks/simulation.c benchmarks/simulation.h \
	benchmarks/tree.c benchmarks/tree.h
benchmarks_libdata_la_CPPFLAGS = $(AM_CPPFLAGS) $(LAPACKE_CFLAGS)
benchmarks_libdata_la_LIBADD = $(LAPACKE_LIBS) -lm

bin_PROGRAMS += benchmarks/hmsx-bench
benchmarks_hmsx_bench_SOURCES = \
	benchmarks/main.c \
	benchmarks/likelihood.c benchmarks/likelihood.h \
	benchmarks/options.c benchmarks/options.h \
	benchmarks/problem.c benchmarks/problem.h \
	benchmarks/report.c benchmarks/report.h \
	benchmarks/timing.c benchmarks/timing.h
benchmarks_hmsx_bench_LDFLAGS = $(program_link_flags)
benchmarks_hmsx_bench_LDADD = benchmarks/libdata.la libhmsx/libhmsx.la
