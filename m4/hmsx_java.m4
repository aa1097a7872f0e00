# Finds a JDK: the one in JAVA_HOME, or else the one whose javac is on the PATH.
AC_DEFUN([HMSX_JAVA], [
AC_ARG_WITH([java], [AS_HELP_STRING([--without-java], [leave out the JNI library that BEAST needs])])
AC_ARG_VAR([JAVA_HOME], [the JDK to build the JNI library with])

jdk=
java_summary="no (disabled)"
AS_IF([test "$with_java" != no], [
    AC_PATH_PROG([path_javac], [javac])
    AS_IF([test -n "$path_javac"], [path_jdk=$(dirname "$(dirname "$(realpath "$path_javac")")")])
    AC_MSG_CHECKING([for a JDK with jni.h])
    for candidate in "$JAVA_HOME" "$path_jdk"; do
        AS_IF([test -n "$candidate" && test -f "$candidate/include/jni.h"], [jdk=$candidate; break])
    done
    AC_MSG_RESULT([${jdk:-no}])
    java_summary=${jdk:-"no (BEAST needs it: install default-jdk-headless, or set JAVA_HOME)"}
])
AS_IF([test "$with_java" = yes && test -z "$jdk"],
    [AC_MSG_ERROR([no JDK was found; install default-jdk-headless, or set JAVA_HOME])])

AS_IF([test -n "$jdk"], [
    JNI_CPPFLAGS="-isystem '$jdk/include'"
    for header in "$jdk"/include/*/jni_md.h; do
        AS_IF([test -f "$header"], [JNI_CPPFLAGS="$JNI_CPPFLAGS -isystem '$(dirname "$header")'"])
    done
])
AC_SUBST([JNI_CPPFLAGS])
AC_SUBST([JDK], [$jdk])
AM_CONDITIONAL([HAVE_JNI], [test -n "$jdk"])
])
