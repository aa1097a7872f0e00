/* Replaces the names of the working folder by that of its copy, in text and in files. */
#ifndef HMSX_RUN_RENAMING_H
#define HMSX_RUN_RENAMING_H

#include <stdbool.h>
#include <sys/types.h>

enum { MOST_NAMES = 8 };

struct renaming {
    char *names[MOST_NAMES]; /* The first is the real one. */
    int name_count;
    char *copy;
};

/* For free(). The path is a whole one, and a drive becomes a folder. */
char *path_below(const char *root, const char *path);

/* The copy has the folder's whole path below `root`. */
struct renaming renaming_create(const char *root);

/* For free(). */
char *redirected(const struct renaming *renaming, const char *text);

/* Such as PWD, and the folder from which a cluster's job was submitted. */
void redirect_variables(const struct renaming *renaming);

/* `renaming` may be NULL, and `to` must not exist. Returns false, with errno, on failure. */
bool copy_file(const struct renaming *renaming, const char *from, const char *to, mode_t mode);

#endif
