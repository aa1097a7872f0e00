# Chooses the folder of common/system, and how that system links. Call before LT_INIT.
AC_DEFUN([HMSX_SYSTEM], [
AS_CASE([$host_os],
    [linux*], [
        SYSTEM=linux
        SYSTEM_LIBS=-ldl
        STAY_LOADED=-Wl,-z,nodelete
        ORIGIN='$$ORIGIN'
        LINKED_SUFFIX=.so
        LOADED_SUFFIX=.so],
    [darwin*], [
        SYSTEM=macos
        SYSTEM_CPPFLAGS='-include $(srcdir)/common/system/macos/missing.h'
        ORIGIN=@loader_path
        LINKED_SUFFIX=.dylib
        LOADED_SUFFIX=.dylib],
    [mingw*], [
        SYSTEM=windows
        SYSTEM_CPPFLAGS='-D_WIN32_WINNT=0x0602 -D_FILE_OFFSET_BITS=64'
        SYSTEM_CPPFLAGS="$SYSTEM_CPPFLAGS "'-include $(srcdir)/common/system/windows/missing.h'
        # GCC does not align AVX registers on the stack here, and checks formats as Microsoft's.
        SYSTEM_CFLAGS='-Wa,-muse-unaligned-vector-move -Wno-format'
        SYSTEM_LIBS='-lsynchronization -lpsapi'
        # Otherwise a library with JNI methods would export nothing else.
        EXPORT_ALL=-Wl,--export-all-symbols
        ORIGIN=.
        LINKED_SUFFIX=.dll.a
        LOADED_SUFFIX=.dll
        # So that libtool puts static libraries into DLLs.
        lt_cv_deplibs_check_method=pass_all],
    [AC_MSG_ERROR([hmsx runs on Linux, macOS and Windows (MinGW-w64), and not on $host_os])])
m4_foreach_w([hmsx_name],
    [SYSTEM SYSTEM_CPPFLAGS SYSTEM_CFLAGS SYSTEM_LIBS STAY_LOADED EXPORT_ALL ORIGIN LINKED_SUFFIX
     LOADED_SUFFIX],
    [AC_SUBST(hmsx_name)])
AM_CONDITIONAL([LINUX], [test "$SYSTEM" = linux])
AM_CONDITIONAL([MACOS], [test "$SYSTEM" = macos])
AM_CONDITIONAL([WINDOWS], [test "$SYSTEM" = windows])
])
