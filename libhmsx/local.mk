lib_LTLIBRARIES += libhmsx/libhmsx.la
libhmsx_libhmsx_la_SOURCES = \
	libhmsx/backend/loader.c libhmsx/backend/loader.h \
	libhmsx/backend/measure.c libhmsx/backend/measure.h \
	libhmsx/backend/registry.c libhmsx/backend/registry.h \
	libhmsx/backend/selection.c libhmsx/backend/selection.h \
	libhmsx/backend/shape.c libhmsx/backend/shape.h \
	libhmsx/backend/sized.h \
	libhmsx/backend/trial.c libhmsx/backend/trial.h \
	libhmsx/calls/buffers.c libhmsx/calls/buffers.h \
	libhmsx/calls/gradients.c \
	libhmsx/calls/handles.c libhmsx/calls/handles.h \
	libhmsx/calls/lifecycle.c \
	libhmsx/calls/likelihoods.c \
	libhmsx/calls/listing.c \
	libhmsx/calls/matrices.c \
	libhmsx/calls/models.c \
	libhmsx/calls/operations.c \
	libhmsx/calls/partitions.c libhmsx/calls/partitions.h \
	libhmsx/calls/queries.h \
	libhmsx/calls/tips.c libhmsx/calls/tips.h \
	libhmsx/model/adjoint.c libhmsx/model/adjoint.h \
	libhmsx/model/analysis.c libhmsx/model/analysis.h \
	libhmsx/model/generator.c libhmsx/model/generator.h \
	libhmsx/model/product.c libhmsx/model/product.h \
	libhmsx/model/rates.c libhmsx/model/rates.h \
	libhmsx/model/routes.c libhmsx/model/routes.h \
	libhmsx/model/series.c libhmsx/model/series.h \
	libhmsx/plan/instance.c libhmsx/plan/instance.h \
	libhmsx/plan/lifetime.c libhmsx/plan/lifetime.h \
	libhmsx/plan/model_tables.c libhmsx/plan/model_tables.h \
	libhmsx/plan/partition_tables.c libhmsx/plan/partition_tables.h \
	libhmsx/plan/queue.c libhmsx/plan/queue.h \
	libhmsx/plan/steps.h \
	libhmsx/plan/taint.c libhmsx/plan/taint.h \
	libhmsx/process/budget.h \
	libhmsx/process/errors.c libhmsx/process/errors.h \
	libhmsx/process/memory_budget.c \
	libhmsx/process/numbers.h \
	libhmsx/process/thread_budget.c \
	libhmsx/trees/likelihood.c \
	libhmsx/trees/model_gradient.c \
	libhmsx/trees/posteriors.c \
	libhmsx/trees/tree.c libhmsx/trees/tree.h \
	libhmsx/range/mending/adjoints.c libhmsx/range/mending/adjoints.h \
	libhmsx/range/assess.c libhmsx/range/assess.h \
	libhmsx/range/exponential.c libhmsx/range/exponential.h \
	libhmsx/range/mending/gradients.c libhmsx/range/mending/gradients.h \
	libhmsx/range/guard.c libhmsx/range/guard.h \
	libhmsx/range/mending/likelihoods.c libhmsx/range/mending/likelihoods.h \
	libhmsx/range/partitions.c libhmsx/range/partitions.h \
	libhmsx/range/promotion.c libhmsx/range/promotion.h \
	libhmsx/range/retrace.c libhmsx/range/retrace.h \
	libhmsx/range/spread.c libhmsx/range/spread.h \
	libhmsx/range/state.h \
	libhmsx/range/trace.c libhmsx/range/trace.h \
	libhmsx/range/tracing.c libhmsx/range/tracing.h \
	libhmsx/range/wide.c libhmsx/range/wide.h

# Never unloaded: plugins keep pointers into it, and threads keep its messages.
libhmsx_libhmsx_la_LDFLAGS = -version-info 1:0:0 -no-undefined $(STAY_LOADED)
if !MACOS
libhmsx_libhmsx_la_LDFLAGS += -Wl,--version-script=$(srcdir)/libhmsx/libhmsx.map
endif
libhmsx_libhmsx_la_LIBADD = common/libsystem.la -lltdl -lm
EXTRA_libhmsx_libhmsx_la_DEPENDENCIES = libhmsx/libhmsx.map
EXTRA_DIST += libhmsx/libhmsx.map

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = libhmsx/hmsx.pc

cmakedir = $(libdir)/cmake/hmsx
cmake_DATA = libhmsx/hmsx-config.cmake libhmsx/hmsx-config-version.cmake
