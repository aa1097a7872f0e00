# Finds what the file readers of hmsx-bench need. Expat limits the growth of entities since 2.4.
AC_DEFUN([HMSX_READERS], [
PKG_CHECK_MODULES([READERS], [zlib expat >= 2.4], [],
    [AC_MSG_ERROR([zlib or Expat 2.4 is missing; install zlib1g-dev and libexpat1-dev])])
])
