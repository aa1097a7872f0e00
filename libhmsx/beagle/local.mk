# The front with BEAGLE's ABI. It has a private folder, so that a system BEAGLE is never overwritten.
if WINDOWS
beagledir = $(bindir)
else
beagledir = $(pkglibdir)/beagle
endif
beagleincludedir = $(pkglibdir)/beagle/include/libhmsbeagle
beaglepkgconfigdir = $(pkglibdir)/beagle/pkgconfig

beagleinclude_HEADERS = \
    libhmsx/beagle/libhmsbeagle/beagle.h \
    libhmsx/beagle/libhmsbeagle/platform.h
dist_beaglepkgconfig_DATA = libhmsx/beagle/hmsbeagle-1.pc

# These two serve the tools too.
noinst_LTLIBRARIES += libhmsx/beagle/librecording.la
libhmsx_beagle_librecording_la_SOURCES = \
    libhmsx/beagle/recording/call.c \
    libhmsx/beagle/recording/call.h \
    libhmsx/beagle/recording/encoding.c \
    libhmsx/beagle/recording/encoding.h \
    libhmsx/beagle/recording/format.h \
    libhmsx/beagle/recording/signatures.h

noinst_LTLIBRARIES += libhmsx/beagle/libsummary.la
libhmsx_beagle_libsummary_la_SOURCES = \
    libhmsx/beagle/summary/json.c \
    libhmsx/beagle/summary/ledger.c \
    libhmsx/beagle/summary/ledger.h \
    libhmsx/beagle/summary/summary.c \
    libhmsx/beagle/summary/summary.h \
    libhmsx/beagle/summary/text.c

# The JNI front holds a copy too.
noinst_LTLIBRARIES += libhmsx/beagle/libfront.la
libhmsx_beagle_libfront_la_SOURCES = \
    libhmsx/beagle/arguments.h \
    libhmsx/beagle/basta/basta.h \
    libhmsx/beagle/basta/checks.c \
    libhmsx/beagle/basta/checks.h \
    libhmsx/beagle/basta/exponential.c \
    libhmsx/beagle/basta/exponential.h \
    libhmsx/beagle/basta/gradient.c \
    libhmsx/beagle/basta/kernels.c \
    libhmsx/beagle/basta/kernels.h \
    libhmsx/beagle/basta/state.c \
    libhmsx/beagle/basta/state.h \
    libhmsx/beagle/basta/update.c \
    libhmsx/beagle/basta/wide_update.c \
    libhmsx/beagle/basta/wide_update.h \
    libhmsx/beagle/devices/benchmark.c \
    libhmsx/beagle/devices/choice.c \
    libhmsx/beagle/devices/choice.h \
    libhmsx/beagle/devices/create.c \
    libhmsx/beagle/clients.h \
    libhmsx/beagle/entry.c \
    libhmsx/beagle/devices/flags.c \
    libhmsx/beagle/devices/flags.h \
    libhmsx/beagle/gradients.c \
    libhmsx/beagle/instance.c \
    libhmsx/beagle/instance.h \
    libhmsx/beagle/likelihoods.c \
    libhmsx/beagle/matrices.c \
    libhmsx/beagle/operations.c \
    libhmsx/beagle/devices/overrides.c \
    libhmsx/beagle/devices/overrides.h \
    libhmsx/beagle/partials.c \
    libhmsx/beagle/plain.h \
    libhmsx/beagle/report.c \
    libhmsx/beagle/report.h \
    libhmsx/beagle/devices/resources.c \
    libhmsx/beagle/devices/resources.h \
    libhmsx/beagle/scales.c \
    libhmsx/beagle/setters.c \
    libhmsx/beagle/underflow.c \
    libhmsx/beagle/underflow.h \
    libhmsx/beagle/variables.h \
    libhmsx/beagle/verify/check.c \
    libhmsx/beagle/verify/check.h \
    libhmsx/beagle/verify/mirror.c \
    libhmsx/beagle/verify/mirror.h \
    libhmsx/beagle/verify/oracle.c \
    libhmsx/beagle/verify/oracle.h \
    libhmsx/beagle/verify/recipe.c \
    libhmsx/beagle/verify/recipe.h \
    libhmsx/beagle/verify/verifier.c \
    libhmsx/beagle/verify/verifier.h \
    libhmsx/beagle/watch/counting.c \
    libhmsx/beagle/watch/counting.h \
    libhmsx/beagle/watch/recorder.c \
    libhmsx/beagle/watch/recorder.h \
    libhmsx/beagle/watch/run.c \
    libhmsx/beagle/watch/run.h \
    libhmsx/beagle/watch/stopwatch.c \
    libhmsx/beagle/watch/stopwatch.h \
    libhmsx/beagle/watch/watch.c \
    libhmsx/beagle/watch/watch.h
libhmsx_beagle_libfront_la_LIBADD = libhmsx/beagle/librecording.la libhmsx/beagle/libsummary.la \
    common/libsystem.la -lm

front_link_flags = -no-undefined $(STAY_LOADED) $(EXPORT_ALL) $(link_libhmsx) \
    -Wl,-rpath,'$(ORIGIN)/../..'

# For Windows, see java-jni/windows.mk.
beagle_LTLIBRARIES =
if !WINDOWS
beagle_LTLIBRARIES += libhmsx/beagle/libhmsbeagle.la
endif
libhmsx_beagle_libhmsbeagle_la_SOURCES =
libhmsx_beagle_libhmsbeagle_la_LIBADD = libhmsx/beagle/libfront.la
libhmsx_beagle_libhmsbeagle_la_LDFLAGS = $(front_link_flags) -version-info 1:0:0
if LINUX
libhmsx_beagle_libhmsbeagle_la_LDFLAGS += \
    -Wl,--version-script=$(srcdir)/libhmsx/beagle/libhmsbeagle.map
endif
EXTRA_libhmsx_beagle_libhmsbeagle_la_DEPENDENCIES = \
    libhmsx/libhmsx.la libhmsx/beagle/libhmsbeagle.map
EXTRA_DIST += libhmsx/beagle/libhmsbeagle.map
