plugin_LTLIBRARIES += plugins/hmsx-cpu.la
plugins_hmsx_cpu_la_SOURCES = \
	plugins/cpu/dense/dense.c plugins/cpu/dense/dense.h \
	plugins/cpu/dense/executor.c plugins/cpu/dense/executor.h \
	plugins/cpu/dense/pruning.c plugins/cpu/dense/pruning.h \
	plugins/cpu/dense/queries.c plugins/cpu/dense/queries.h \
	plugins/cpu/dense/spares.c plugins/cpu/dense/spares.h \
	plugins/cpu/dense/state.h \
	plugins/cpu/dense/steps.c plugins/cpu/dense/steps.h \
	plugins/cpu/kernels/cube.h \
	plugins/cpu/kernels/dense.h \
	plugins/cpu/kernels/dispatch.c plugins/cpu/kernels/dispatch.h \
	plugins/cpu/kernels/exp.h \
	plugins/cpu/kernels/exponents.c \
	plugins/cpu/kernels/factored.h \
	plugins/cpu/kernels/family.h \
	plugins/cpu/kernels/four_pulls.h \
	plugins/cpu/kernels/four_states.h \
	plugins/cpu/kernels/general.h \
	plugins/cpu/kernels/kernels.h \
	plugins/cpu/kernels/log.h \
	plugins/cpu/kernels/multiply.h \
	plugins/cpu/kernels/sine.h \
	plugins/cpu/kernels/tables.h \
	plugins/cpu/kernels/vector.h \
	plugins/cpu/matrices/columns.h \
	plugins/cpu/matrices/eigen.c plugins/cpu/matrices/eigen.h \
	plugins/cpu/matrices/exponential.c plugins/cpu/matrices/exponential.h \
	plugins/cpu/matrices/matrices.c plugins/cpu/matrices/matrices.h \
	plugins/cpu/matrices/middle.c plugins/cpu/matrices/middle.h \
	plugins/cpu/matrices/mixing.c plugins/cpu/matrices/mixing.h \
	plugins/cpu/matrices/preparation.c plugins/cpu/matrices/preparation.h \
	plugins/cpu/matrices/series.c plugins/cpu/matrices/series.h \
	plugins/cpu/memory/account.c plugins/cpu/memory/account.h \
	plugins/cpu/memory/pool.c plugins/cpu/memory/pool.h \
	plugins/cpu/memory/workspace.c plugins/cpu/memory/workspace.h \
	plugins/cpu/planner/chaining.c plugins/cpu/planner/chaining.h \
	plugins/cpu/planner/cut.c plugins/cpu/planner/cut.h \
	plugins/cpu/planner/direction.c plugins/cpu/planner/direction.h \
	plugins/cpu/planner/effort.c plugins/cpu/planner/effort.h \
	plugins/cpu/planner/outline.c plugins/cpu/planner/outline.h \
	plugins/cpu/planner/pacing.c plugins/cpu/planner/pacing.h \
	plugins/cpu/planner/planner.c plugins/cpu/planner/planner.h \
	plugins/cpu/planner/program.h \
	plugins/cpu/plugin.c \
	plugins/cpu/repeats/buffers.c plugins/cpu/repeats/buffers.h \
	plugins/cpu/repeats/executor.c plugins/cpu/repeats/executor.h \
	plugins/cpu/repeats/layout/diversity.c plugins/cpu/repeats/layout/diversity.h \
	plugins/cpu/repeats/layout/image.c plugins/cpu/repeats/layout/image.h \
	plugins/cpu/repeats/layout/layout.c plugins/cpu/repeats/layout/layout.h \
	plugins/cpu/repeats/layout/migration.c plugins/cpu/repeats/layout/migration.h \
	plugins/cpu/repeats/layout/similarity.c plugins/cpu/repeats/layout/similarity.h \
	plugins/cpu/repeats/look_ahead.h \
	plugins/cpu/repeats/queries/gradient.c plugins/cpu/repeats/queries/gradient.h \
	plugins/cpu/repeats/queries/likelihood.c plugins/cpu/repeats/queries/likelihood.h \
	plugins/cpu/repeats/queries/site_slopes.c plugins/cpu/repeats/queries/site_slopes.h \
	plugins/cpu/repeats/queries/sweep.c plugins/cpu/repeats/queries/sweep.h \
	plugins/cpu/repeats/queries/sweep_tree.c plugins/cpu/repeats/queries/sweep_tree.h \
	plugins/cpu/repeats/repeats.c plugins/cpu/repeats/repeats.h \
	plugins/cpu/repeats/rows/buffer.c plugins/cpu/repeats/rows/buffer.h \
	plugins/cpu/repeats/rows/chain.c plugins/cpu/repeats/rows/chain.h \
	plugins/cpu/repeats/rows/classes.c plugins/cpu/repeats/rows/classes.h \
	plugins/cpu/repeats/rows/deferred.c plugins/cpu/repeats/rows/deferred.h \
	plugins/cpu/repeats/rows/descent.c plugins/cpu/repeats/rows/descent.h \
	plugins/cpu/repeats/rows/edges.c plugins/cpu/repeats/rows/edges.h \
	plugins/cpu/repeats/rows/partials.c plugins/cpu/repeats/rows/partials.h \
	plugins/cpu/repeats/rows/preorder.c plugins/cpu/repeats/rows/preorder.h \
	plugins/cpu/repeats/rows/resolve.h \
	plugins/cpu/repeats/rows/segment.c plugins/cpu/repeats/rows/segment.h \
	plugins/cpu/repeats/rows/splitting.c plugins/cpu/repeats/rows/splitting.h \
	plugins/cpu/repeats/rows/trunk.c plugins/cpu/repeats/rows/trunk.h \
	plugins/cpu/repeats/state.h \
	plugins/cpu/sites/gradients.c plugins/cpu/sites/gradients.h \
	plugins/cpu/sites/order.c plugins/cpu/sites/order.h \
	plugins/cpu/sites/sums.c plugins/cpu/sites/sums.h \
	plugins/cpu/sites/transfer.c plugins/cpu/sites/transfer.h \
	plugins/cpu/store/handover.c plugins/cpu/store/handover.h \
	plugins/cpu/store/store.c plugins/cpu/store/store.h
plugins_hmsx_cpu_la_CFLAGS = $(AM_CFLAGS) -ftree-vectorize
plugins_hmsx_cpu_la_LDFLAGS = $(plugin_link_flags) $(OPENMP_CFLAGS)
plugins_hmsx_cpu_la_LIBADD = $(cpu_kernel_libraries) plugins/cpu/libteam.la -lm
noinst_LTLIBRARIES += $(cpu_kernel_libraries)

# The kernels, once for each instruction set. Only these libraries get its flags.
kernel_cflags = $(AM_CFLAGS) -ffp-contract=fast -Wno-psabi

cpu_kernel_libraries = plugins/cpu/libscalar.la
plugins_cpu_libscalar_la_CFLAGS = $(kernel_cflags) -DKERNEL_SET=scalar -DWIDEST_DOUBLE_LANES=1 \
	-fno-tree-vectorize
plugins_cpu_libscalar_la_SOURCES = plugins/cpu/kernels/sites.c \
	plugins/cpu/kernels/widths/double1.c plugins/cpu/kernels/widths/float1.c

if X86_64
cpu_kernel_libraries += plugins/cpu/libsse2.la
plugins_cpu_libsse2_la_CFLAGS = $(kernel_cflags) -DKERNEL_SET=sse2 -DWIDEST_DOUBLE_LANES=2
plugins_cpu_libsse2_la_SOURCES = plugins/cpu/kernels/sites.c \
	plugins/cpu/kernels/widths/double2.c plugins/cpu/kernels/widths/float4.c

cpu_kernel_libraries += plugins/cpu/libavx2.la
plugins_cpu_libavx2_la_CFLAGS = $(kernel_cflags) -DKERNEL_SET=avx2 -DWIDEST_DOUBLE_LANES=4 \
	-mavx2 -mfma
plugins_cpu_libavx2_la_SOURCES = plugins/cpu/kernels/sites.c \
	plugins/cpu/kernels/widths/double2.c plugins/cpu/kernels/widths/float4.c \
	plugins/cpu/kernels/widths/double4.c plugins/cpu/kernels/widths/float8.c

cpu_kernel_libraries += plugins/cpu/libavx512.la
plugins_cpu_libavx512_la_CFLAGS = $(kernel_cflags) -DKERNEL_SET=avx512 -DWIDEST_DOUBLE_LANES=8 \
	-mavx2 -mfma -mavx512f -mavx512vl -mavx512dq -mavx512bw
plugins_cpu_libavx512_la_SOURCES = plugins/cpu/kernels/sites.c \
	plugins/cpu/kernels/widths/double2.c plugins/cpu/kernels/widths/float4.c \
	plugins/cpu/kernels/widths/double4.c plugins/cpu/kernels/widths/float8.c \
	plugins/cpu/kernels/widths/double8.c plugins/cpu/kernels/widths/float16.c
endif

if AARCH64
cpu_kernel_libraries += plugins/cpu/libneon.la
plugins_cpu_libneon_la_CFLAGS = $(kernel_cflags) -DKERNEL_SET=neon -DWIDEST_DOUBLE_LANES=2
plugins_cpu_libneon_la_SOURCES = plugins/cpu/kernels/sites.c \
	plugins/cpu/kernels/widths/double2.c plugins/cpu/kernels/widths/float4.c
endif

EXTRA_PROGRAMS += plugins/cpu/kernels/roofline
CLEANFILES += plugins/cpu/kernels/roofline
plugins_cpu_kernels_roofline_SOURCES = plugins/cpu/kernels/roofline.c \
	plugins/cpu/memory/account.c plugins/cpu/kernels/dispatch.c \
	plugins/cpu/kernels/exponents.c plugins/cpu/memory/workspace.c
plugins_cpu_kernels_roofline_CFLAGS = $(AM_CFLAGS) -march=native
plugins_cpu_kernels_roofline_LDADD = $(cpu_kernel_libraries) common/libsystem.la -lm

.PHONY: roofline
roofline: plugins/cpu/kernels/roofline
	plugins/cpu/kernels/roofline
