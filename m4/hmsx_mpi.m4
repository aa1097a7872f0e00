# Finds MPI, for hmsx-bench on several nodes. Call after HMSX_TOOLS.
AC_DEFUN([HMSX_MPI], [
AC_ARG_WITH([mpi], [AS_HELP_STRING([--without-mpi], [leave out hmsx-bench's module for clusters])])
mpi_summary="no (disabled)"
AS_IF([test "$tools_summary" != yes], [mpi_summary="no (only hmsx-bench uses it)"],
    [test "$with_mpi" != no], [
    mpi_summary="no (install libopenmpi-dev, or set MPI_CFLAGS and MPI_LIBS)"
    for hmsx_mpi in ompi-c mpi-c mpich; do
        PKG_CHECK_EXISTS([$hmsx_mpi], [break])
    done
    PKG_CHECK_MODULES([MPI], [$hmsx_mpi], [
        # As system headers, they are spared the project's warnings.
        MPI_CFLAGS=$(echo " $MPI_CFLAGS" | sed 's/ -I/ -isystem /g')
        hmsx_saved_cppflags=$CPPFLAGS hmsx_saved_libs=$LIBS
        CPPFLAGS="$CPPFLAGS $MPI_CFLAGS" LIBS="$MPI_LIBS $LIBS"
        AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <mpi.h>]], [[MPI_Finalize();]])],
            [mpi_summary=yes], [mpi_summary="no (a test program does not link; see config.log)"])
        CPPFLAGS=$hmsx_saved_cppflags LIBS=$hmsx_saved_libs
    ], [:])
])
AS_IF([test "$with_mpi" = yes && test "$mpi_summary" != yes], [AC_MSG_ERROR([MPI: $mpi_summary])])
AM_CONDITIONAL([HAVE_MPI], [test "$mpi_summary" = yes])
])
