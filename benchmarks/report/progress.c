#include "progress.h"

#include "benchmarks/cluster/cluster.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void show_progress(const char *format, ...)
{
    if (cluster_rank() != 0 || !isatty(STDERR_FILENO))
        return;
    char line[72];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\r\033[K%s", line);
}

void clear_progress(void)
{
    show_progress("%s", "");
}
