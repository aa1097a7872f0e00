# Finds what hmsx-precision needs beyond libhmsx.
AC_DEFUN([HMSX_PRECISION], [
PKG_CHECK_MODULES([JANSSON], [jansson], [],
    [HMSX_TOOLS_LACK([libjansson-dev])])

# The tool is run on compute nodes, which may lack Jansson, so it takes a copy where it can.
AC_MSG_CHECKING([whether Jansson can be linked statically])
hmsx_saved_libs=$LIBS
LIBS=$(echo "$JANSSON_LIBS" | sed 's/-ljansson/-l:libjansson.a/')
AC_LINK_IFELSE([AC_LANG_CALL([], [json_pack])],
    [PRECISION_JANSSON_LIBS=$LIBS; AC_MSG_RESULT([yes])],
    [PRECISION_JANSSON_LIBS=$JANSSON_LIBS; AC_MSG_RESULT([no])])
LIBS=$hmsx_saved_libs
AC_SUBST([PRECISION_JANSSON_LIBS])
])
