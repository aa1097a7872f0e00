# Finds what hmsx-bench needs beyond libhmsx.
AC_DEFUN([HMSX_BENCH], [
PKG_CHECK_MODULES([LAPACKE], [lapacke], [],
    [AC_MSG_ERROR([LAPACKE is missing; install liblapacke-dev])])
])
