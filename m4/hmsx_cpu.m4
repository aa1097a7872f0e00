# Chooses the instruction sets and the threading of the CPU plugin.
AC_DEFUN([HMSX_CPU_PLUGIN], [
AS_CASE([$host_cpu],
    [x86_64], [cpu_kernels="avx512 avx2 sse2 scalar"],
    [aarch64], [cpu_kernels="neon scalar"],
    [cpu_kernels="scalar"])
AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])
AM_CONDITIONAL([AARCH64], [test "$host_cpu" = aarch64])

# Only on Linux does the plugin know how to keep OpenMP's runtime from ending the process.
AC_OPENMP
AS_IF([test "$SYSTEM" != linux], [OPENMP_CFLAGS=])
AS_IF([test -n "$OPENMP_CFLAGS"], [threads_summary=OpenMP], [threads_summary="the system's own"])
AM_CONDITIONAL([HAVE_OPENMP], [test -n "$OPENMP_CFLAGS"])
])
