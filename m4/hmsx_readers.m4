# Finds what the file readers of hmsx-bench need. Expat limits the growth of entities since 2.4.
AC_DEFUN([HMSX_READERS], [
PKG_CHECK_MODULES([READERS], [zlib expat >= 2.4], [],
    [HMSX_TOOLS_LACK([zlib1g-dev libexpat1-dev])])
])
