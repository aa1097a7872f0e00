# Finds Check, which only "make check" needs.
AC_DEFUN([HMSX_TESTS], [
AC_REQUIRE_AUX_FILE([tap-driver.sh])
PKG_CHECK_MODULES([CHECK], [check >= 0.13],
    [tests_summary=yes],
    [tests_summary="no (install the package check)"])
AM_CONDITIONAL([HAVE_CHECK], [test "$tests_summary" = yes])
])
