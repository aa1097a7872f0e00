bin_SCRIPTS += tools/hmsx-run
CLEANFILES += tools/hmsx-run
EXTRA_DIST += tools/hmsx-run.in
dist_man1_MANS += tools/hmsx-run.1

tools/hmsx-run: tools/hmsx-run.in Makefile
	$(AM_V_GEN)$(MKDIR_P) tools && \
	    sed -e 's|[@]VERSION@|$(VERSION)|' \
	        -e 's|[@]BINDIR_TO_FRONT@|$(BINDIR_TO_LIBDIR)/$(PACKAGE)/beagle|' \
	        $(srcdir)/tools/hmsx-run.in >$@.tmp && chmod +x $@.tmp && mv $@.tmp $@
