# It needs nothing but the C library, so it is built without the other tools too.
bin_PROGRAMS += tools/run/hmsx-run
tools_run_hmsx_run_SOURCES = \
	tools/common/installation.c tools/common/installation.h \
	tools/run/main.c \
	tools/run/compare/compare.c tools/run/compare/compare.h \
	tools/run/compare/rehearsal.c tools/run/compare/rehearsal.h \
	tools/run/compare/renaming.c tools/run/compare/renaming.h \
	tools/run/compare/scratch.c tools/run/compare/scratch.h \
	tools/run/compare/stage.c tools/run/compare/stage.h \
	tools/run/devices.c tools/run/devices.h \
	tools/run/environment.c tools/run/environment.h \
	tools/run/failure.c tools/run/failure.h \
	tools/run/options.c tools/run/options.h \
	tools/run/recordings.c tools/run/recordings.h \
	tools/run/watching.c tools/run/watching.h
tools_run_hmsx_run_CPPFLAGS = $(AM_CPPFLAGS) -DPACKAGE_VERSION_TEXT='"$(VERSION)"' \
	-DBINDIR_TO_PKGLIBDIR='"$(BINDIR_TO_LIBDIR)/$(PACKAGE)"'
tools_run_hmsx_run_LDADD = libhmsx/beagle/libsummary.la common/libprograms.la
tools_run_hmsx_run_LDFLAGS = $(isolating_link_flags)

dist_man1_MANS += tools/run/hmsx-run.1
