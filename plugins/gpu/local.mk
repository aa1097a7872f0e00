# What the CUDA and OpenCL plugins share. Each compiles the kernels in its own way.
noinst_LTLIBRARIES += plugins/gpu/libhmsx-gpu.la
plugins_gpu_libhmsx_gpu_la_SOURCES = \
	plugins/gpu/areas.c plugins/gpu/areas.h \
	plugins/gpu/buffers.c \
	plugins/gpu/choice.c plugins/gpu/choice.h \
	plugins/gpu/device.h \
	plugins/gpu/matrices/eigens.c plugins/gpu/matrices/eigens.h \
	plugins/gpu/gradients.c plugins/gpu/gradients.h \
	plugins/gpu/host.c \
	plugins/gpu/matrices/host_matrices.c plugins/gpu/matrices/host_matrices.h \
	plugins/gpu/instance.c \
	plugins/gpu/layout.h \
	plugins/gpu/lean/lean.c plugins/gpu/lean/lean.h \
	plugins/gpu/lean/values.c plugins/gpu/lean/values.h \
	plugins/gpu/matrices/matrices.c plugins/gpu/matrices/matrices.h \
	plugins/gpu/message.c plugins/gpu/message.h \
	plugins/gpu/partitions.c plugins/gpu/partitions.h \
	plugins/gpu/run.c \
	plugins/gpu/walk/schedule.c plugins/gpu/walk/schedule.h \
	plugins/gpu/matrices/series.c plugins/gpu/matrices/series.h \
	plugins/gpu/walk/sites.c plugins/gpu/walk/sites.h \
	plugins/gpu/state.h \
	plugins/gpu/walk/stay.c plugins/gpu/walk/stay.h \
	plugins/gpu/transfers.c plugins/gpu/transfers.h \
	plugins/gpu/walk/walk.c plugins/gpu/walk/walk.h

# A program is these files, joined in this order.
gpu_kernel_sources = \
	plugins/gpu/kernels/protocol.h \
	plugins/gpu/kernels/dialect.cl \
	plugins/gpu/kernels/scaling.cl \
	plugins/gpu/kernels/context.cl \
	plugins/gpu/kernels/eigens.cl \
	plugins/gpu/kernels/series.cl \
	plugins/gpu/kernels/matrices.cl \
	plugins/gpu/kernels/squarings.cl \
	plugins/gpu/kernels/matrices_four.cl \
	plugins/gpu/kernels/sites.cl \
	plugins/gpu/kernels/rows.cl \
	plugins/gpu/kernels/rows_four.cl \
	plugins/gpu/kernels/rows_tensor.cl \
	plugins/gpu/kernels/rounds_held.cl \
	plugins/gpu/kernels/operands.cl \
	plugins/gpu/kernels/rounds_general.cl \
	plugins/gpu/kernels/walk.cl \
	plugins/gpu/kernels/stay.cl \
	plugins/gpu/kernels/gradients.cl \
	plugins/gpu/kernels/adjoints.cl
EXTRA_DIST += $(gpu_kernel_sources)

# The FAMILY_ numbers of kernels/protocol.h.
gpu_kernel_families = 0 1 2 3
