host_test_cppflags = $(AM_CPPFLAGS) -I$(srcdir) -I$(srcdir)/libhmsx/beagle
built_hosts = $(abs_top_builddir)/tests/hosts
client_libs = tests/hosts/libclient.la libhmsx/beagle/libhmsbeagle.la

check_LTLIBRARIES += tests/hosts/libclient.la tests/hosts/libprocess.la
tests_hosts_libclient_la_SOURCES = tests/hosts/client.c tests/hosts/client.h \
	tests/hosts/client_front.c tests/hosts/client_native.c
tests_hosts_libclient_la_CPPFLAGS = $(host_test_cppflags)
tests_hosts_libprocess_la_SOURCES = tests/hosts/process.c tests/hosts/process.h

unit_tests += tests/hosts/hosts
tests_hosts_hosts_SOURCES = tests/hosts/hosts.c tests/hosts/hosts.h tests/hosts/forks_and_exits.c \
	tests/hosts/modes.c tests/hosts/threads.c
tests_hosts_hosts_CPPFLAGS = $(host_test_cppflags) -DBUILT_LOCALES='"$(built_hosts)"'
tests_hosts_hosts_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
tests_hosts_hosts_LDADD = $(client_libs) tests/hosts/libprocess.la $(test_libs)
EXTRA_tests_hosts_hosts_DEPENDENCIES = tests/hosts/comma/LC_NUMERIC

# localedef complains of the missing categories. Where it makes nothing, the test is skipped.
tests/hosts/comma/LC_NUMERIC: tests/hosts/comma.locale
	$(AM_V_GEN)$(MKDIR_P) tests/hosts && \
	    { localedef --quiet --force -i $(srcdir)/tests/hosts/comma.locale tests/hosts/comma || :; }
EXTRA_DIST += tests/hosts/comma.locale

.PHONY: clean-comma
clean-local: clean-comma
clean-comma:
	rm -rf tests/hosts/comma

check_LTLIBRARIES += tests/hosts/extension.la
tests_hosts_extension_la_SOURCES = tests/hosts/extension.c tests/hosts/extension.h
tests_hosts_extension_la_CPPFLAGS = $(host_test_cppflags)
tests_hosts_extension_la_LDFLAGS = -module -avoid-version -rpath /nowhere
tests_hosts_extension_la_LIBADD = $(client_libs) tests/support/libgenerators.la libhmsx/libhmsx.la -lm

unit_tests += tests/hosts/unloading
tests_hosts_unloading_CPPFLAGS = $(host_test_cppflags) \
	-DBUILT_EXTENSION='"$(built_hosts)/$(LIBTOOL_OBJDIR)/extension.so"'
tests_hosts_unloading_LDADD = tests/support/libsuite.la tests/hosts/libprocess.la -lltdl -ldl
