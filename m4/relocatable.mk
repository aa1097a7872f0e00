# With m4/hmsx_relocatable.m4, this keeps absolute paths out of an installed prefix.

# For the LDFLAGS of a program in bindir.
program_link_flags = -Wl,-rpath,'$(ORIGIN)/$(BINDIR_TO_LIBDIR)'

# For the LDFLAGS of an installed library that needs libhmsx. Given libhmsx.la, libtool would link
# it a second time during "make install".
link_libhmsx = -Wl,libhmsx/$(LIBTOOL_OBJDIR)/libhmsx$(LINKED_SUFFIX)

# .la files name the prefix, and nothing reads them. Without them, libtool cannot uninstall.
define_remove_installed = remove_installed() { \
    folder=$$1 suffix=$$2; shift 2; \
    for la; do rm -f "$(DESTDIR)$$folder/$$(basename $$la .la)"$$suffix || exit 1; done; }

install-exec-hook:
	@$(define_remove_installed); \
	remove_installed '$(libdir)' .la $(lib_LTLIBRARIES)

install-data-hook:
	@$(define_remove_installed); \
	remove_installed '$(plugindir)' .la $(plugin_LTLIBRARIES); \
	remove_installed '$(jnidir)' .la $(jni_LTLIBRARIES); \
	remove_installed '$(benchmoduledir)' .la $(benchmodule_LTLIBRARIES); \
	remove_installed '$(beagledir)' .la $(beagle_LTLIBRARIES)

uninstall-hook:
	@$(define_remove_installed); \
	remove_installed '$(libdir)' '.*' $(lib_LTLIBRARIES); \
	remove_installed '$(plugindir)' '.*' $(plugin_LTLIBRARIES); \
	remove_installed '$(jnidir)' '.*' $(jni_LTLIBRARIES); \
	remove_installed '$(benchmoduledir)' '.*' $(benchmodule_LTLIBRARIES); \
	remove_installed '$(beagledir)' '.*' $(beagle_LTLIBRARIES)
