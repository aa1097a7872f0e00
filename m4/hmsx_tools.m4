# The compiled tools need libraries that BEAST and MrBayes do not. A user without root may lack them.

# _HMSX_LIBRARY(VARIABLE, MODULE, LIBRARY, HEADER, CALL, PACKAGE)
# pkg-config may know a library that this compiler cannot use, or miss one that it can, as in a conda
# environment. So a program is built either way. A failure adds the package to tools_lack.
AC_DEFUN([_HMSX_LIBRARY], [
PKG_CHECK_MODULES([$1], [$2], [], [$1_CFLAGS= $1_LIBS=-l$3])
AC_MSG_CHECKING([whether a program builds with $2])
hmsx_saved_cppflags=$CPPFLAGS hmsx_saved_libs=$LIBS
CPPFLAGS="$CPPFLAGS $$1_CFLAGS" LIBS="$$1_LIBS $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <$4>]], [[$5;]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     tools_lack="$tools_lack $6"])
CPPFLAGS=$hmsx_saved_cppflags LIBS=$hmsx_saved_libs
])

# The tools are run on compute nodes, which may lack Jansson, so they take a copy where they can.
AC_DEFUN([_HMSX_STATIC_JANSSON], [
AC_MSG_CHECKING([whether Jansson can be linked statically])
hmsx_saved_libs=$LIBS
LIBS=$(echo "$JANSSON_LIBS" | sed 's/-ljansson/-l:libjansson.a/')
AC_LINK_IFELSE([AC_LANG_CALL([], [json_pack])],
    [PRECISION_JANSSON_LIBS=$LIBS; AC_MSG_RESULT([yes])],
    [PRECISION_JANSSON_LIBS=$JANSSON_LIBS; AC_MSG_RESULT([no])])
LIBS=$hmsx_saved_libs
AC_SUBST([PRECISION_JANSSON_LIBS])
])

# glibc has iconv; macOS has it in a library. For Windows it is in common/system.
AC_DEFUN([_HMSX_ICONV], [
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <iconv.h>]], [[iconv_open("", "");]])],
    [ICONV_CFLAGS= ICONV_LIBS=],
    [_HMSX_LIBRARY([ICONV], [iconv], [iconv], [iconv.h], [iconv_open("", "")], [libiconv])])
])

AC_DEFUN([HMSX_TOOLS], [
AC_ARG_ENABLE([tools],
    [AS_HELP_STRING([--disable-tools], [leave out hmsx-bench, hmsx-info and hmsx-precision])])
tools_lack=
_HMSX_LIBRARY([JANSSON], [jansson], [jansson], [jansson.h], [json_null()], [libjansson-dev])
_HMSX_STATIC_JANSSON
checkers_lack=$tools_lack

# For the file readers of hmsx-bench. Expat limits the growth of entities since 2.4.
_HMSX_LIBRARY([ZLIB], [zlib], [z], [zlib.h], [zlibVersion()], [zlib1g-dev])
_HMSX_LIBRARY([EXPAT], [expat], [expat], [expat.h],
    [_Static_assert(XML_MAJOR_VERSION * 100 + XML_MINOR_VERSION >= 204, ""); XML_ExpatVersion()],
    [libexpat1-dev>=2.4])
AS_IF([test "$SYSTEM" != windows], [_HMSX_ICONV])
AC_SUBST([READERS_CFLAGS], ["$ZLIB_CFLAGS $EXPAT_CFLAGS $ICONV_CFLAGS"])
AC_SUBST([READERS_LIBS], ["$ZLIB_LIBS $EXPAT_LIBS $ICONV_LIBS"])

AS_IF([test "$enable_tools" = no], [tools_summary="only hmsx-run (the others are disabled)"],
    [test -z "$tools_lack"], [tools_summary=yes],
    [test "$enable_tools" = yes], [AC_MSG_ERROR([the tools need$tools_lack; see config.log])],
    [test -z "$checkers_lack"], [tools_summary="all but hmsx-bench (it needs$tools_lack)"],
    [tools_summary="only hmsx-run (the others need$tools_lack)"])
AM_CONDITIONAL([BUILD_CHECKERS], [test "$enable_tools" != no && test -z "$checkers_lack"])
AM_CONDITIONAL([BUILD_TOOLS], [test "$tools_summary" = yes])
])
