/* The system's headers, and what this folder's files share. No other file sees them. */
#ifndef HMSX_SYSTEM_WINDOWS_API_H
#define HMSX_SYSTEM_WINDOWS_API_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <psapi.h>
#include <stdbool.h>

enum { SYSTEM_MESSAGE_SIZE = 256 };

/* The system's sentence for GetLastError(). */
const char *last_error_text(char text[SYSTEM_MESSAGE_SIZE]);

/* Replaces the last six letters, by others each time. */
void fill_template(char *name_template);

void turn_separators(char *path, char from, char to);

/* For free(): the line from which a program gets these words back. NULL, with errno, on failure. */
char *command_line_of(const char *program, char *const *arguments);

/*
 * Starts a command line. With a `job`, it writes to `output` out of sight, and ends with all that
 * it started when that handle is closed. Returns the process, or NULL.
 */
HANDLE start_process(char *line, const char *folder, HANDLE output, HANDLE *job);

#endif
