# Finds the OpenCL headers. The loader and a driver are needed only at run time.
AC_DEFUN([HMSX_OPENCL], [
AC_ARG_WITH([opencl], [AS_HELP_STRING([--without-opencl], [leave out the OpenCL plugin])])
opencl_summary="no (disabled)"
AS_IF([test "$SYSTEM" != linux], [opencl_summary="no (GPUs are served only on Linux)"],
    [test "$with_opencl" != no], [
    AC_CHECK_HEADER([CL/cl_icd.h],
        [opencl_summary=yes],
        [opencl_summary="no (install the package opencl-c-headers)"],
        [#define CL_TARGET_OPENCL_VERSION 120])
])
AS_IF([test "$with_opencl" = yes && test "$opencl_summary" != yes],
    [AC_MSG_ERROR([OpenCL: $opencl_summary])])
AM_CONDITIONAL([HAVE_OPENCL], [test "$opencl_summary" = yes])
])
