# Lets an installed prefix move: every run path in it starts at $ORIGIN. Call after LT_INIT.
AC_DEFUN([HMSX_RELOCATABLE], [
# libtool evaluates this for each folder that it would make a run path. Only the build's own are
# kept, which uninstalled programs need.
hardcode_libdir_flag_spec='`case $libdir in (*/$objdir) echo $wl-rpath $wl$libdir;; esac`'
# On macOS a library names its own place, unless that starts with @rpath.
archive_cmds=$(printf '%s\n' "$archive_cmds" | sed 's/-install_name $rpath/-install_name @rpath/')
AC_SUBST([LIBTOOL_OBJDIR], [$objdir])

AS_IF([test "$SYSTEM" = windows], [jnidir='${bindir}'], [jnidir='${libdir}/hmsx/java'])
AC_SUBST([jnidir])
AC_SUBST([jardir], ['${datadir}/java'])

_HMSX_RELATIVE_PATH([JARDIR_TO_JNIDIR], [jardir], [jnidir])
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
    from=$$2 to=$$3
    for _ in 1 2 3; do eval "from=\"$from\" to=\"$to\""; done
    # GNU's realpath would do this, but macOS lacks it.
    from=$from to=$to $AWK '
        function parts(path, into,    all, count, i, kept) {
            count = split(path, all, "/")
            for (i = 1; i <= count; i++)
                if (all[[i]] == "..") kept -= kept > 0
                else if (all[[i]] != "" && all[[i]] != ".") into[[++kept]] = all[[i]]
            return kept
        }
        BEGIN {
            starts = parts(ENVIRON[["from"]], start); ends = parts(ENVIRON[["to"]], end)
            while (shared < starts && shared < ends && start[[shared + 1]] == end[[shared + 1]]) shared++
            for (i = shared + 1; i <= starts; i++) way = way "/.."
            for (i = shared + 1; i <= ends; i++) way = way "/" end[[i]]
            print way == "" ? "." : substr(way, 2)
        }'
)
AC_SUBST([$1])
])
