/* Options as BEAST 1.10, BEAST X 10.5, BEAST 2.7 and MrBayes 3.2.7 spell them. */
#include "report.h"

#include "benchmarks/failure.h"
#include "benchmarks/setups.h"

static char *mrbayes_settings(const struct result *result, int resource)
{
    char *text = NULL;
    append_text(&text, "set usebeagle=yes beagledevice=%s beagleresource=%d beagleprecision=%s",
                result->setup.is_gpu ? "gpu" : "cpu", resource,
                precision_names[result->setup.precision]);
    if (resource == 0 && result->details.thread_count > 1)
        append_text(&text, " beaglethreads=yes beaglethreadcount=%d", result->details.thread_count);
    else if (resource == 0)
        append_text(&text, " beaglethreads=no");
    append_text(&text, ";");
    return text;
}

static char *beast_settings(enum client client, const struct result *result, int resource)
{
    int threads = result->details.thread_count;
    char *text = NULL;
    append_text(&text, "-beagle_%s -beagle_%s", result->setup.is_gpu ? "GPU" : "CPU",
                precision_names[result->setup.precision]);
    if (resource > 0)
        append_text(&text, " -beagle_order %d", resource);
    else if (client == BEAST_2 && threads > 1) /* It has an instance for each of its threads. */
        append_text(&text, " -threads %d -instances %d", threads, threads);
    else if (client != BEAST_2 && threads > 1)
        append_text(&text, " -beagle_%s %d", client == BEAST_X ? "threads" : "thread_count",
                    threads);
    else if (client != BEAST_2)
        append_text(&text, " -beagle_threading_off");
    return text;
}

char *client_settings(enum client client, const struct result *result)
{
    int resource = client_resource(result->details.device);
    if (resource < 0)
        return NULL;
    return client == MRBAYES ? mrbayes_settings(result, resource)
                             : beast_settings(client, result, resource);
}
