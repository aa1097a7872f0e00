AC_INIT([hmsx], [0.1.0])
AC_CONFIG_SRCDIR([include/hmsx/hmsx.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.15 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])
AC_CANONICAL_HOST
HMSX_SYSTEM

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static dlopen win32-dll])
HMSX_RELOCATABLE
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing; install pkg-config])])
AC_CHECK_SIZEOF([void *])
AC_SUBST([POINTER_BYTES], [$ac_cv_sizeof_void_p])

HMSX_COMPILER

AC_CHECK_HEADER([ltdl.h], [],
    [AC_MSG_ERROR([libltdl is missing; install libltdl-dev, or libtool from conda or Homebrew])])

HMSX_CPU_PLUGIN
HMSX_CUDA
HMSX_OPENCL
HMSX_TOOLS
HMSX_MPI
HMSX_JAVA
HMSX_JAR
HMSX_TESTS

AC_CONFIG_FILES([libhmsx/hmsx.pc])
AC_CONFIG_FILES([libhmsx/hmsx-config.cmake libhmsx/hmsx-config-version.cmake])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_NOTICE([hmsx $PACKAGE_VERSION will be installed in $prefix
  Tools:        $tools_summary
  Unit tests:   $tests_summary
  Java:         $java_summary
  CUDA:         $cuda_summary
  OpenCL:       $opencl_summary
  MPI:          $mpi_summary
  CPU kernels:  $cpu_kernels
  Threads:      $threads_summary])
