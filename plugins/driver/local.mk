# What the CUDA and OpenCL plugins share in dealing with a driver.
driver_cppflags = $(AM_CPPFLAGS) -I$(srcdir) -DHMSX_VERSION_TEXT='"$(VERSION)"'

# In each plugin.
noinst_LTLIBRARIES += plugins/driver/libhost.la
plugins_driver_libhost_la_SOURCES = \
	plugins/driver/cards.c plugins/driver/cards.h \
	plugins/driver/embed.h plugins/driver/inventory.h \
	plugins/driver/library.c plugins/driver/library.h \
	plugins/driver/listing.c plugins/driver/listing.h \
	plugins/driver/plugin.c \
	plugins/driver/signals.c plugins/driver/signals.h
plugins_driver_libhost_la_CPPFLAGS = $(driver_cppflags)
plugins_driver_libhost_la_LIBADD = common/libchannel.la -ldl

# In each helper program.
noinst_LTLIBRARIES += plugins/driver/libhelper.la
plugins_driver_libhelper_la_SOURCES = plugins/driver/helper.c plugins/driver/library.c
plugins_driver_libhelper_la_CPPFLAGS = $(driver_cppflags)
plugins_driver_libhelper_la_LIBADD = common/libprograms.la -ldl

plugin_PROGRAMS =

# A plugin looks for its helper beside itself, and libtool builds plugins in a folder of its own.
noinst_DATA = plugins/driver/helpers-linked
CLEANFILES += plugins/driver/helpers-linked
plugins/driver/helpers-linked: Makefile
	$(AM_V_at)$(MKDIR_P) plugins/driver plugins/$(LIBTOOL_OBJDIR) && \
	    ln -sf ../hmsx-list-cuda ../hmsx-list-opencl plugins/$(LIBTOOL_OBJDIR)/ && touch $@

# The recipe that makes one program of the kernels' files. Messages then name the right file.
join_kernel_sources = $(MKDIR_P) $(@D) && for file in $(gpu_kernel_sources); do \
	printf '\043line 1 "%s"\n' $$file && cat $(srcdir)/$$file || exit 1; done >$@.tmp && mv $@.tmp $@
