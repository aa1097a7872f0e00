# Lets an installed prefix move: every run path in it starts at $ORIGIN. Call after LT_INIT.
AC_DEFUN([HMSX_RELOCATABLE], [
# libtool evaluates this for each folder that it would make a run path. Only the build's own are
# kept, which uninstalled programs need.
hardcode_libdir_flag_spec='`case $libdir in (*/$objdir) echo $wl-rpath $wl$libdir;; esac`'
AC_SUBST([LIBTOOL_OBJDIR], [$objdir])

_HMSX_RELATIVE_PATH([BINDIR_TO_LIBDIR], [bindir], [libdir])
_HMSX_RELATIVE_PATH([LIBDIR_TO_PREFIX], [libdir], [prefix])
_HMSX_RELATIVE_PATH([PREFIX_TO_LIBDIR], [prefix], [libdir])
_HMSX_RELATIVE_PATH([PREFIX_TO_INCLUDEDIR], [prefix], [includedir])

# Outside the system's own folders, a client needs a run path to find libhmsx.
AS_IF([test "$prefix" != /usr], [CLIENT_RUN_PATH='-Wl,-rpath,${libdir}'])
AC_SUBST([CLIENT_RUN_PATH])
])

# _HMSX_RELATIVE_PATH(VARIABLE, FROM, TO), where FROM and TO name variables such as libdir.
AC_DEFUN([_HMSX_RELATIVE_PATH], [
$1=$(
    test "$prefix" = NONE && prefix=$ac_default_prefix
    test "$exec_prefix" = NONE && exec_prefix=$prefix
    eval "exec_prefix=\"$exec_prefix\""
    eval "from=\"$$2/\" to=\"$$3/\""
    realpath --canonicalize-missing --no-symlinks --relative-to="$from" "$to"
) || AC_MSG_ERROR([cannot find the way from $2 to $3; install GNU coreutils])
AC_SUBST([$1])
])
