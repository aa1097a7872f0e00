# Finds a JDK: the one in JAVA_HOME, or else the one whose javac is on the PATH.
AC_DEFUN([HMSX_JAVA], [
AC_ARG_WITH([java], [AS_HELP_STRING([--without-java], [leave out the JNI library that BEAST needs])])
AC_ARG_VAR([JAVA_HOME], [the JDK to build the JNI library with])

AC_ARG_VAR([JNI_CPPFLAGS], [where jni.h and jni_md.h are, if the JDK is for another system])

jdk=
java_summary="no (disabled)"
AS_IF([test "$with_java" != no], [
    AC_PATH_PROG([path_javac], [javac])
    AS_IF([test -n "$path_javac"], [path_jdk=$(dirname "$(dirname "$(realpath "$path_javac")")")])
    # The javac of macOS is a stub, which this program sees behind.
    AS_IF([test -x /usr/libexec/java_home], [apples_jdk=$(/usr/libexec/java_home 2>/dev/null)])
    AC_MSG_CHECKING([for a JDK with jni.h])
    for candidate in "$JAVA_HOME" "$path_jdk" "$apples_jdk"; do
        AS_IF([test -n "$candidate" && test -f "$candidate/include/jni.h"], [jdk=$candidate; break])
    done
    AC_MSG_RESULT([${jdk:-no}])
    java_summary=${jdk:-"no (BEAST needs it: install default-jdk-headless, or set JAVA_HOME)"}
])
AS_IF([test "$with_java" = yes && test -z "$jdk"],
    [AC_MSG_ERROR([no JDK was found; install default-jdk-headless, or set JAVA_HOME])])

AS_IF([test -n "$jdk" && test -z "$JNI_CPPFLAGS"], [
    JNI_CPPFLAGS="-isystem '$jdk/include'"
    for header in "$jdk"/include/*/jni_md.h; do
        AS_IF([test -f "$header"], [JNI_CPPFLAGS="$JNI_CPPFLAGS -isystem '$(dirname "$header")'"])
    done
])
AC_SUBST([JDK], [$jdk])
AM_CONDITIONAL([HAVE_JNI], [test -n "$jdk"])
])
