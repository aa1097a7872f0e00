# Scripts of calls, their players and their judge.
check_LTLIBRARIES += tests/fuzz/libscripts.la
tests_fuzz_libscripts_la_SOURCES = \
	tests/fuzz/arena.h \
	tests/fuzz/front.c \
	tests/fuzz/judge.c \
	tests/fuzz/loose.c \
	tests/fuzz/native.c \
	tests/fuzz/passes.c \
	tests/fuzz/player.c tests/fuzz/player.h \
	tests/fuzz/script.c tests/fuzz/script.h \
	tests/fuzz/setters.c \
	tests/fuzz/sizes.c tests/fuzz/sizes.h \
	tests/fuzz/sparse.c tests/fuzz/sparse.h \
	tests/fuzz/writer.h
tests_fuzz_libscripts_la_CPPFLAGS = $(beagle_test_cppflags)
script_libs = tests/fuzz/libscripts.la libhmsx/beagle/libhmsbeagle.la

unit_tests += tests/fuzz/seeded
tests_fuzz_seeded_LDADD = $(script_libs) $(test_libs)

# The plugins that need no driver, in a folder of their own.
tests/fuzz/host-plugins: plugins/hmsx-cpu.la plugins/hmsx-reference.la
	$(AM_V_GEN)$(MKDIR_P) $@ && touch $@ && \
	    ln -sf '$(built_plugins)/hmsx-cpu.so' '$(built_plugins)/hmsx-reference.so' $@

# For the CPU plugin's own objects behind another build of pool.c, which the linker meets first.
other_pool_link_flags = $(plugins_hmsx_cpu_la_LDFLAGS) -rpath /nowhere -Wl,-z,muldefs
other_pool_libs = $(plugins_hmsx_cpu_la_OBJECTS) $(plugins_hmsx_cpu_la_LIBADD)

# AddressSanitizer turns the pool off. This turns it on again.
EXTRA_LTLIBRARIES = tests/fuzz/pooled/hmsx-cpu.la
tests_fuzz_pooled_hmsx_cpu_la_SOURCES = plugins/cpu/memory/pool.c
tests_fuzz_pooled_hmsx_cpu_la_CPPFLAGS = $(AM_CPPFLAGS) -DEXPOSE_BLOCKS=0
tests_fuzz_pooled_hmsx_cpu_la_LDFLAGS = $(other_pool_link_flags)
tests_fuzz_pooled_hmsx_cpu_la_LIBADD = $(other_pool_libs)
tests_fuzz_pooled_hmsx_cpu_la_DEPENDENCIES = plugins/hmsx-cpu.la

EXTRA_PROGRAMS += tests/fuzz/fuzzer
tests_fuzz_fuzzer_LDADD = $(script_libs) tests/support/libgenerators.la libhmsx/libhmsx.la -lm
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer
EXTRA_tests_fuzz_fuzzer_DEPENDENCIES = tests/fuzz/host-plugins tests/fuzz/pooled/hmsx-cpu.la

# "make fuzz-calls FUZZ_SECONDS=600" builds hmsx again with Clang, in fuzz-calls.d, and runs for
# that long without the pool, then with it. The corpus, and any input that fails, stay there.
fuzz_calls_dir = $(abs_top_builddir)/fuzz-calls.d
fuzz_calls_cflags = -O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined \
	-fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp
fuzz_calls_plugins = $(fuzz_calls_dir)/build/tests/fuzz/host-plugins
run_call_fuzzer = OMP_NUM_THREADS=1 '$(fuzz_calls_dir)/build/tests/fuzz/fuzzer' -max_total_time=$(FUZZ_SECONDS) \
	-max_len=1024 -len_control=0 -timeout=120 -close_fd_mask=2 \
	-artifact_prefix='$(fuzz_calls_dir)/' '$(fuzz_calls_dir)/corpus'

.PHONY: fuzz-calls clean-fuzz-calls
fuzz-calls:
	$(MKDIR_P) '$(fuzz_calls_dir)/build' '$(fuzz_calls_dir)/corpus'
	cd '$(fuzz_calls_dir)/build' && { test -f Makefile || '$(abs_top_srcdir)/configure' --quiet \
	    --without-cuda --disable-openmp CC='$(FUZZ_CC)' CFLAGS='$(fuzz_calls_cflags)'; } && \
	    $(MAKE) tests/fuzz/fuzzer
	for n in $$(seq 200); do head -c 700 /dev/urandom >'$(fuzz_calls_dir)/corpus/random-'$$n; done
	HMSX_PLUGIN_PATH='$(fuzz_calls_plugins)' $(run_call_fuzzer)
	HMSX_PLUGIN_PATH='$(fuzz_calls_dir)/build/tests/fuzz/pooled/$(LIBTOOL_OBJDIR):$(fuzz_calls_plugins)' \
	    $(run_call_fuzzer)

clean-local: clean-fuzz-calls
clean-fuzz-calls:
	rm -rf tests/fuzz/host-plugins '$(fuzz_calls_dir)/build'
