# Mock drivers; see driver.h. The -rpath makes libtool build them as shared libraries.
mock_cuda = $(abs_top_builddir)/tests/mocks/cuda/$(LIBTOOL_OBJDIR)
mock_opencl = $(abs_top_builddir)/tests/mocks/opencl/$(LIBTOOL_OBJDIR)

if HAVE_CUDA
check_LTLIBRARIES += tests/mocks/cuda/libcuda.la
tests_mocks_cuda_libcuda_la_SOURCES = \
	tests/mocks/cuda/libcuda.c tests/mocks/driver.c tests/mocks/driver.h
tests_mocks_cuda_libcuda_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS) -Iplugins/cuda
tests_mocks_cuda_libcuda_la_LDFLAGS = -version-info 1 -rpath /nowhere -Wl,-Bsymbolic
endif

if HAVE_OPENCL
check_LTLIBRARIES += tests/mocks/opencl/driver.la
tests_mocks_opencl_driver_la_SOURCES = \
	tests/mocks/driver.c tests/mocks/driver.h \
	tests/mocks/opencl/objects.h tests/mocks/opencl/platform.c tests/mocks/opencl/work.c
tests_mocks_opencl_driver_la_CPPFLAGS = $(AM_CPPFLAGS)
tests_mocks_opencl_driver_la_LDFLAGS = -module -avoid-version -rpath /nowhere -Wl,-Bsymbolic
endif
