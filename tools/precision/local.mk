bin_PROGRAMS += tools/hmsx-precision
tools_hmsx_precision_SOURCES = \
	tools/precision/basta/genealogy.c tools/precision/basta/genealogy.h \
	tools/precision/basta/session.c tools/precision/basta/session.h \
	tools/precision/basta/trial.c tools/precision/basta/trial.h \
	tools/precision/cases/alignments.c tools/precision/cases/alignments.h \
	tools/precision/cases/case_spec.h \
	tools/precision/cases/cases.c tools/precision/cases/cases.h \
	tools/precision/cases/catalogue.c tools/precision/cases/catalogue.h \
	tools/precision/cases/given.c tools/precision/cases/given.h \
	tools/precision/cases/inputs.c tools/precision/cases/inputs.h \
	tools/precision/cases/processes.c tools/precision/cases/processes.h \
	tools/precision/comparison.c tools/precision/comparison.h \
	tools/precision/evaluation.c tools/precision/evaluation.h \
	tools/precision/flags.c tools/precision/flags.h \
	tools/precision/front.c tools/precision/front.h \
	tools/precision/judge.c tools/precision/judge.h \
	tools/precision/main.c \
	tools/precision/options.c tools/precision/options.h \
	tools/precision/report.h \
	tools/precision/report_json.c \
	tools/precision/report_text.c \
	tools/precision/results.c tools/precision/results.h \
	tools/precision/targets.c tools/precision/targets.h \
	tools/precision/trees/exponential.c tools/precision/trees/exponential.h \
	tools/precision/trees/study.c tools/precision/trees/study.h \
	tools/precision/trees/trial.c tools/precision/trees/trial.h \
	tools/precision/trees/truth.c tools/precision/trees/truth.h \
	tools/precision/trial.c tools/precision/trial.h \
	tools/precision/truth/bounds.c tools/precision/truth/bounds.h \
	tools/precision/truth/expectations.c tools/precision/truth/expectations.h \
	tools/precision/truth/oracle.c tools/precision/truth/oracle.h \
	tools/precision/truth/transitions.c tools/precision/truth/transitions.h
tools_hmsx_precision_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS)
tools_hmsx_precision_LDFLAGS = $(program_link_flags)
tools_hmsx_precision_LDADD = \
	phylo/libproblem.la phylo/libphylo.la tools/common/libtools.la libhmsx/beagle/libfront.la \
	libhmsx/libhmsx.la $(PRECISION_JANSSON_LIBS) -lm
dist_man1_MANS += tools/precision/hmsx-precision.1
