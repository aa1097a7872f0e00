# Lets an installed prefix move: every run path in it starts at $ORIGIN. Call after LT_INIT.
AC_DEFUN([HMSX_RELOCATABLE], [
# libtool evaluates this for each folder that it would make a run path. Only the build's own are
# kept, which uninstalled programs need.
hardcode_libdir_flag_spec='`case $libdir in (*/$objdir) echo $wl-rpath $wl$libdir;; esac`'
AC_SUBST([LIBTOOL_OBJDIR], [$objdir])

BINDIR_TO_LIBDIR=$(
    test "$prefix" = NONE && prefix=$ac_default_prefix
    test "$exec_prefix" = NONE && exec_prefix=$prefix
    eval "exec_prefix=\"$exec_prefix\""
    eval "from=\"$bindir\" to=\"$libdir\""
    realpath --canonicalize-missing --no-symlinks --relative-to="$from" "$to"
) || AC_MSG_ERROR([cannot find the way from bindir to libdir; install GNU coreutils])
AC_SUBST([BINDIR_TO_LIBDIR])
])
