/* Patterns with * and ?. Brackets stand for themselves. */
#ifndef HMSX_SYSTEM_FNMATCH_H
#define HMSX_SYSTEM_FNMATCH_H

/* 0 for a match. */
int fnmatch(const char *pattern, const char *text, int flags);

#endif
