# The compiled tools need libraries that BEAST and MrBayes do not. A user without root may lack them.

# HMSX_TOOLS_LACK(PACKAGES)
AC_DEFUN([HMSX_TOOLS_LACK], [tools_lack="$tools_lack $1"])

# Call after the tools' own checks.
AC_DEFUN([HMSX_TOOLS], [
AC_ARG_ENABLE([tools],
    [AS_HELP_STRING([--disable-tools], [leave out hmsx-bench, hmsx-info and hmsx-precision])])
AS_IF([test "$enable_tools" = no], [tools_summary="no (disabled)"],
    [test -z "$tools_lack"], [tools_summary=yes],
    [test "$enable_tools" = yes], [AC_MSG_ERROR([the tools need$tools_lack; see config.log])],
    [tools_summary="no (hmsx-bench, hmsx-info and hmsx-precision need$tools_lack)"])
AS_IF([test "$tools_summary" != yes], [mpi_summary="no (only hmsx-bench uses it)"])
AM_CONDITIONAL([BUILD_TOOLS], [test "$tools_summary" = yes])
])
