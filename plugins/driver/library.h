/* Opening a driver's shared library at run time. */
#ifndef HMSX_DRIVER_LIBRARY_H
#define HMSX_DRIVER_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>

enum { PROBLEM_SIZE = 768 };

typedef struct driver_symbol {
    const char *name;
    size_t offset; /* Of its pointer in the table. */
} driver_symbol;

/* The name goes through the header's macros first, which turn cuMemAlloc into cuMemAlloc_v2. */
#define SYMBOL_TEXT(name) #name
#define DRIVER_SYMBOL(table_type, name) {SYMBOL_TEXT(name), offsetof(table_type, name)},
#define DRIVER_POINTER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */

/* Whether the dynamic linker would find the file. Nothing is loaded. */
bool library_is_installed(const char *file);

/* Loads the file for good. NULL comes with the linker's words in `problem`. */
void *library_open(const char *file, char problem[PROBLEM_SIZE]);

/* Fills the table with the symbols that exist. Returns the name of the first missing, or NULL. */
const char *library_bind(void *library, const driver_symbol *symbols, size_t count, void *table);

/* Writes a reason, and returns false. */
bool explain(char problem[PROBLEM_SIZE], const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
