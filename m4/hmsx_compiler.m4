# The warnings, and what old compilers need.

# _HMSX_FLAGS_IF(CONDITION OF THE PREPROCESSOR, FLAGS)
AC_DEFUN([_HMSX_FLAGS_IF], [
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#if !($1)
                                     #error another compiler
                                     #endif]])],
    [WARNING_CFLAGS="$WARNING_CFLAGS $2"])
])

AC_DEFUN([HMSX_COMPILER], [
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNING_CFLAGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes"
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])

# Old GCC crashes as it tracks a wide vector for the debugger, and misjudges designated initializers.
_HMSX_FLAGS_IF([!defined __clang__ && __GNUC__ < 11],
    [-fno-var-tracking-assignments -Wno-missing-field-initializers])
# Old Clang knows neither -Wno-psabi nor GCC's pragma for unrolling.
_HMSX_FLAGS_IF([defined __clang__ && __clang_major__ < 14],
    [-Wno-unknown-warning-option -Wno-unknown-pragmas])
AC_SUBST([WARNING_CFLAGS])
])
