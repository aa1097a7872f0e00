EXTRA_DIST += plugins/cuda/embed.sh

if HAVE_CUDA
cuda_cppflags = $(driver_cppflags) $(CUDA_CPPFLAGS)

plugin_LTLIBRARIES += plugins/hmsx-cuda.la
plugins_hmsx_cuda_la_SOURCES = \
	plugins/cuda/api.c plugins/cuda/api.h \
	plugins/cuda/context.c plugins/cuda/context.h \
	plugins/cuda/images.h \
	plugins/cuda/queue.c
nodist_plugins_hmsx_cuda_la_SOURCES = plugins/cuda/images.c
plugins_hmsx_cuda_la_CPPFLAGS = $(cuda_cppflags)
plugins_hmsx_cuda_la_LDFLAGS = $(plugin_link_flags)
plugins_hmsx_cuda_la_LIBADD = plugins/driver/libhost.la plugins/gpu/libhmsx-gpu.la -lm

plugin_PROGRAMS += plugins/hmsx-list-cuda
plugins_hmsx_list_cuda_SOURCES = plugins/cuda/api.c plugins/cuda/inventory.c
plugins_hmsx_list_cuda_CPPFLAGS = $(cuda_cppflags) -Iplugins/cuda
plugins_hmsx_list_cuda_LDADD = plugins/driver/libhelper.la

cuda_fatbins = \
	$(gpu_kernel_families:%=plugins/cuda/%-32.fatbin) \
	$(gpu_kernel_families:%=plugins/cuda/%-64.fatbin)
CLEANFILES += plugins/cuda/kernels.cu plugins/cuda/images.c $(cuda_fatbins)

plugins/cuda/kernels.cu: $(gpu_kernel_sources)
	$(AM_V_GEN)$(join_kernel_sources)

$(cuda_fatbins): plugins/cuda/kernels.cu plugins/cuda/architectures.h
	$(AM_V_GEN)name=$$(basename $@ .fatbin) && \
	    $(NVCC) -fatbin -Xfatbin -compress-all $(CUDA_GENCODE) $(NVCCFLAGS) -DGPU_DOUBLES=1 \
	        -DGPU_FAMILY=$${name%-*} -DGPU_REAL_BITS=$$(echo $$name | cut -d- -f2) \
	        -o $@ plugins/cuda/kernels.cu

plugins/cuda/images.c: $(cuda_fatbins) plugins/cuda/embed.sh
	$(AM_V_GEN)$(SHELL) $(srcdir)/plugins/cuda/embed.sh $(cuda_fatbins) >$@.tmp && mv $@.tmp $@
endif
