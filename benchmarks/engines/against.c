#include "against.h"

#include "benchmarks/failure.h"

#include <stdlib.h>
#include <string.h>

struct beagle_library beagle;

void against_load(const char *path)
{
    if (!beagle_library_open(&beagle, path))
        fail(EXIT_USAGE, "--against: %s", beagle.problem);
}

int against_resource(const char *device)
{
    if (strncmp(device, "cpu:", 4) == 0)
        return 0;
    long framework = strncmp(device, "cuda:", 5) == 0     ? BEAGLE_FLAG_FRAMEWORK_CUDA
                     : strncmp(device, "opencl:", 7) == 0 ? BEAGLE_FLAG_FRAMEWORK_OPENCL
                                                          : 0;
    if (framework == 0)
        return -1;
    long earlier = strtol(strchr(device, ':') + 1, NULL, 10);
    const BeagleResourceList *resources = beagle.GetResourceList();
    for (int number = 0; resources != NULL && number < resources->length; number++)
        if (resources->list[number].supportFlags & framework && earlier-- == 0)
            return number;
    return -1;
}
