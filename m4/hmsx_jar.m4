# How to build hmsx.jar with the JDK that HMSX_JAVA found. Call after it.
AC_DEFUN([HMSX_JAR], [
AS_IF([test -n "$jdk"], [
    # JDK 8 has no --release, and newer ones warn that release 8 is old.
    AC_MSG_CHECKING([whether javac takes --release 8])
    AS_IF(["$jdk/bin/javac" --release 8 -version >&AS_MESSAGE_LOG_FD 2>&1],
        [JAVA_RELEASE_FLAGS="--release 8"; AC_MSG_RESULT([yes])],
        [JAVA_RELEASE_FLAGS="-source 8"; AC_MSG_RESULT([no])])
])
AC_SUBST([JAVA_RELEASE_FLAGS])

JAVA_WARNING_FLAGS="-Xlint:all,-options"
AS_IF([test "$enable_werror" = yes], [JAVA_WARNING_FLAGS="$JAVA_WARNING_FLAGS -Werror"])
AC_SUBST([JAVA_WARNING_FLAGS])

AC_CONFIG_FILES([java-jni/hmsx/hmsx.pom])
])
