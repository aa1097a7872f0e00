# Each folder adds its own targets, in its local.mk.
ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include \
    -I$(srcdir)/common/system/$(SYSTEM) $(SYSTEM_CPPFLAGS)
AM_CFLAGS = -std=gnu11 -pthread -fvisibility=hidden $(WARNING_CFLAGS) $(SYSTEM_CFLAGS)

plugindir = $(pkglibdir)/plugins
plugin_link_flags = -module -avoid-version -no-undefined $(STAY_LOADED)
if WINDOWS
plugin_link_flags += -Wl,--version-script=$(srcdir)/plugins/exports.map
endif

pkginclude_HEADERS = include/hmsx/hmsx.h include/hmsx/plugin.h

bin_PROGRAMS =
dist_man1_MANS =
lib_LTLIBRARIES =
plugin_LTLIBRARIES =
noinst_LTLIBRARIES =
EXTRA_PROGRAMS =
check_PROGRAMS =
check_LTLIBRARIES =
TESTS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = CITATION.cff LICENSE .ci .clang-format .clang-tidy debian docs scripts \
    packaging plugins/exports.map pyproject.toml python

# This tells scripts/common.sh that configure came with the sources.
dist-hook:
if !BUILD_TOOLS
	@echo 'A release needs a build with the tools; see the summary of configure.' >&2; exit 1
endif
	echo '$(VERSION)' >'$(distdir)/.tarball-version'

include m4/relocatable.mk
include common/local.mk
include common/system/local.mk
include libhmsx/local.mk
include plugins/reference/local.mk
include plugins/cpu/team/local.mk
include plugins/cpu/local.mk
if LINUX
include plugins/driver/local.mk
include plugins/gpu/local.mk
include plugins/cuda/local.mk
include plugins/opencl/local.mk
endif
include libhmsx/beagle/local.mk
include java-jni/local.mk
include java-jni/hmsx/local.mk
include examples/local.mk
include phylo/local.mk
include tools/run/local.mk
if BUILD_CHECKERS
include tools/common/local.mk
include tools/info/local.mk
include tools/precision/local.mk
endif
if BUILD_TOOLS
include benchmarks/local.mk
endif
include tests/local.mk
