# Finds a CUDA toolkit, and chooses the architectures. No driver or card is needed to build.
AC_DEFUN([HMSX_CUDA], [
AC_ARG_WITH([cuda], [AS_HELP_STRING([--without-cuda], [leave out the CUDA plugin])])
AC_ARG_VAR([NVCC], [the CUDA compiler])
AC_ARG_VAR([NVCCFLAGS], [more flags for it, such as -ccbin gcc-12])
AC_ARG_VAR([CUDA_ARCHITECTURES],
    [compute capabilities to build for, such as "80 90" (default: all that nvcc offers)])

cuda_problem=
AS_IF([test "$with_cuda" = no], [cuda_problem=disabled],
    [test "$SYSTEM" != linux], [cuda_problem="GPUs are served only on Linux"], [
    AC_PATH_PROG([NVCC], [nvcc], [], [$PATH:${CUDA_HOME:-/usr/local/cuda}/bin])
    AS_IF([test -z "$NVCC"],
        [cuda_problem="there is no nvcc; for NVIDIA cards, install the CUDA toolkit or set NVCC"])
])
AS_IF([test -z "$cuda_problem"], [_HMSX_CUDA_HEADER])
AS_IF([test -z "$cuda_problem"], [_HMSX_CUDA_ARCHITECTURES])
AS_IF([test -z "$cuda_problem"], [_HMSX_CUDA_TRIAL])

AS_IF([test -z "$cuda_problem"],
    [cuda_summary="machine code for $cuda_codes; PTX for $cuda_portable"],
    [cuda_summary="no ($cuda_problem)"])
AS_IF([test "$with_cuda" = yes && test -n "$cuda_problem"], [AC_MSG_ERROR([$cuda_problem])])
AC_CONFIG_HEADERS([plugins/cuda/architectures.h])
AC_SUBST([CUDA_CPPFLAGS])
AC_SUBST([CUDA_GENCODE])
AM_CONDITIONAL([HAVE_CUDA], [test -z "$cuda_problem"])
])

AC_DEFUN([_HMSX_CUDA_HEADER], [
cuda_home=$(dirname "$(dirname "$(realpath "$NVCC")")")
# conda's toolkit has its headers only under targets/.
for cuda_include in "$cuda_home/include" "$cuda_home/targets/$host_cpu-linux/include"; do
    AS_IF([test -f "$cuda_include/cuda.h"], [break])
done
AS_IF([test -f "$cuda_include/cuda.h" && test "$cuda_include" != /usr/include],
    [CUDA_CPPFLAGS="-isystem '$cuda_include'"])
AC_MSG_CHECKING([for cuda.h of CUDA 11 or later])
saved_CPPFLAGS=$CPPFLAGS
CPPFLAGS="$CPPFLAGS ${CUDA_CPPFLAGS:+-isystem $cuda_include}"
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <cuda.h>
                                     _Static_assert(CUDA_VERSION >= 11000, "too old");]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     cuda_problem="$NVCC has no cuda.h of CUDA 11 or later; install a newer toolkit"])
CPPFLAGS=$saved_CPPFLAGS
])

# Machine code also runs on later cards of its major version, so the lowest of each is enough.
# Other cards compile the PTX, which is the first with tensor cores for doubles.
AC_DEFUN([_HMSX_CUDA_ARCHITECTURES], [
AS_IF([test -n "$CUDA_ARCHITECTURES"], [
    cuda_codes=$(echo "$CUDA_ARCHITECTURES" | tr -cs 0-9 '\n' | grep . | sort -nu | xargs)
], [
    cuda_codes=$({ "$NVCC" --list-gpu-code || "$NVCC" --help; } 2>/dev/null |
        grep -o 'sm_[[0-9]][[0-9]]*' | cut -d_ -f2 | sort -nu |
        $AWK '{ major = int($(NF) / 10) } major != last; { last = major }' | xargs)
])
CUDA_GENCODE=
cuda_portable=0
for code in $cuda_codes; do
    CUDA_GENCODE="$CUDA_GENCODE -gencode arch=compute_$code,code=sm_$code"
    AS_IF([test "$cuda_portable" -lt 80], [cuda_portable=$code])
done
CUDA_GENCODE="$CUDA_GENCODE -gencode arch=compute_$cuda_portable,code=compute_$cuda_portable"
cuda_code_list=$(echo "$cuda_codes" | tr ' ' ,)
AC_DEFINE_UNQUOTED([CUDA_MACHINE_CODES], [$cuda_code_list],
    [The compute capabilities that the CUDA plugin has machine code for.])
AC_DEFINE_UNQUOTED([CUDA_PORTABLE_CODE], [$cuda_portable], [The compute capability of its PTX.])
])

AC_DEFUN([_HMSX_CUDA_TRIAL], [
AC_MSG_CHECKING([whether nvcc compiles for $cuda_codes])
echo '__global__ void fill(double *x) { *x = 1; }' >conftest.cu
AS_IF(["$NVCC" -fatbin -Xfatbin -compress-all $CUDA_GENCODE $NVCCFLAGS -o conftest.fatbin \
        conftest.cu >conftest.err 2>&1],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     cat conftest.err >&AS_MESSAGE_LOG_FD
     cuda_problem="nvcc says \"$(grep -i -m 1 -E 'error|fatal|no such' conftest.err)\";"
     cuda_problem="$cuda_problem see NVCCFLAGS and CUDA_ARCHITECTURES in configure --help"])
rm -f conftest.cu conftest.fatbin conftest.err
])
