# What hmsx-info, hmsx-bench and hmsx-precision share. Each links Jansson in its own way.
noinst_LTLIBRARIES += tools/common/libtools.la
tools_common_libtools_la_SOURCES = \
	tools/common/allocate.h \
	tools/common/beagle_library.c tools/common/beagle_library.h \
	tools/common/installation.c tools/common/installation.h \
	tools/common/json_values.c tools/common/json_values.h
tools_common_libtools_la_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS) \
	-DBINDIR_TO_PKGLIBDIR='"$(BINDIR_TO_LIBDIR)/$(PACKAGE)"'
tools_common_libtools_la_LIBADD = common/libprograms.la
