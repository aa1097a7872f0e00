# Apart from the program, so that tests can link it.
noinst_LTLIBRARIES += benchmarks/libsampler.la
benchmarks_libsampler_la_SOURCES = \
	benchmarks/failure.c benchmarks/failure.h \
	benchmarks/sampler.c benchmarks/sampler.h

noinst_LTLIBRARIES += benchmarks/libreader.la
benchmarks_libreader_la_SOURCES = benchmarks/replay/reader.c benchmarks/replay/reader.h
benchmarks_libreader_la_LIBADD = libhmsx/beagle/librecording.la

bin_PROGRAMS += benchmarks/hmsx-bench
benchmarks_hmsx_bench_SOURCES = \
	benchmarks/main.c \
	benchmarks/check.c benchmarks/check.h \
	benchmarks/cluster/cluster.c benchmarks/cluster/cluster.h benchmarks/cluster/module.h \
	benchmarks/cluster/placement.c benchmarks/cluster/placement.h \
	benchmarks/cluster/survey.c benchmarks/cluster/survey.h \
	benchmarks/engines/against.c benchmarks/engines/against.h \
	benchmarks/engines/beagle.c \
	benchmarks/engines/engine.h \
	benchmarks/engines/hmsx.c \
	benchmarks/engines/split.c \
	benchmarks/engines/tips.c \
	benchmarks/options.c benchmarks/options.h \
	benchmarks/problem.c benchmarks/problem.h \
	benchmarks/reference.c benchmarks/reference.h \
	benchmarks/replay/agreement.c benchmarks/replay/agreement.h \
	benchmarks/replay/attempt.c benchmarks/replay/attempt.h \
	benchmarks/replay/forecast.c benchmarks/replay/forecast.h \
	benchmarks/replay/json.c \
	benchmarks/replay/player.c benchmarks/replay/player.h \
	benchmarks/replay/recording.c benchmarks/replay/recording.h \
	benchmarks/replay/replay.c benchmarks/replay/replay.h \
	benchmarks/replay/text.c \
	benchmarks/replay/verdict.c benchmarks/replay/verdict.h \
	benchmarks/report/json.c \
	benchmarks/report/json_parts.c benchmarks/report/json_parts.h \
	benchmarks/report/progress.c benchmarks/report/progress.h \
	benchmarks/report/ranking.c \
	benchmarks/report/report.h \
	benchmarks/report/settings.c \
	benchmarks/report/text.c \
	benchmarks/setups.c benchmarks/setups.h \
	benchmarks/timing.c benchmarks/timing.h \
	benchmarks/trial.c benchmarks/trial.h
benchmarks_hmsx_bench_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS)
benchmarks_hmsx_bench_LDFLAGS = $(program_link_flags) $(isolating_link_flags)
benchmarks_hmsx_bench_LDADD = \
	benchmarks/libsampler.la phylo/libanalysis.la phylo/libphylo.la tools/common/libtools.la \
	benchmarks/libreader.la libhmsx/beagle/libsummary.la \
	libhmsx/libhmsx.la $(PRECISION_JANSSON_LIBS)

benchmoduledir = $(pkglibdir)
benchmodule_LTLIBRARIES =
if HAVE_MPI
benchmodule_LTLIBRARIES += benchmarks/hmsx-bench-mpi.la
benchmarks_hmsx_bench_mpi_la_SOURCES = benchmarks/cluster/module.c
benchmarks_hmsx_bench_mpi_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
benchmarks_hmsx_bench_mpi_la_LDFLAGS = $(plugin_link_flags)
benchmarks_hmsx_bench_mpi_la_LIBADD = $(MPI_LIBS)
endif

dist_man1_MANS += benchmarks/hmsx-bench.1
slurmscriptdir = $(pkgdatadir)
dist_slurmscript_DATA = benchmarks/hmsx-bench.sbatch
EXTRA_DIST += benchmarks/gradient_cost.py
