#include "api.h"

#include "plugins/driver/inventory.h"

#define DRIVER_FILE "libcuda.so.1"
#define CUDA_SYMBOL(name) DRIVER_SYMBOL(cuda_api, name)

/* CUDA 11.0's header lacks it. */
enum { ERROR_STUB_LIBRARY = 34 };

const char framework_name[] = "cuda", framework_title[] = "CUDA";
const char broken_driver_remedy[] = "see whether nvidia-smi works, and if not, restart the machine "
                                    "or install NVIDIA's driver again";

cuda_api cuda;

bool driver_is_installed(char problem[PROBLEM_SIZE])
{
    return library_is_installed(DRIVER_FILE) ||
           explain(problem, "no NVIDIA driver is installed (there is no " DRIVER_FILE
                            "); if this machine has an NVIDIA card, install its driver");
}

bool cuda_succeeded(const char *call, CUresult result, char problem[PROBLEM_SIZE])
{
    if (result == CUDA_SUCCESS)
        return true;
    const char *name = NULL, *words = NULL;
    if (cuda.cuGetErrorName && cuda.cuGetErrorName(result, &name) == CUDA_SUCCESS && name &&
        cuda.cuGetErrorString && cuda.cuGetErrorString(result, &words) == CUDA_SUCCESS && words)
        return explain(problem, "%s failed: %s (%s)", call, words, name);
    return explain(problem, "%s failed with CUDA error %d", call, (int)result);
}

static const char *starting_remedy(CUresult result)
{
    switch ((int)result) {
    case CUDA_ERROR_NO_DEVICE:
        return "check CUDA_VISIBLE_DEVICES, and that the job or container was given a card";
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
        return "the driver's library and kernel module differ, so restart the machine";
    case CUDA_ERROR_SYSTEM_NOT_READY:
        return "start nvidia-fabricmanager";
    case ERROR_STUB_LIBRARY:
        return "this " DRIVER_FILE " is the toolkit's stub, so take its folder off LD_LIBRARY_PATH";
    default:
        return broken_driver_remedy;
    }
}

static bool started(const char *call, CUresult result, char problem[PROBLEM_SIZE])
{
    char words[PROBLEM_SIZE];
    return cuda_succeeded(call, result, words) ||
           explain(problem, "%s; %s", words, starting_remedy(result));
}

static bool load_and_start(int *version, char problem[PROBLEM_SIZE])
{
    static const driver_symbol symbols[] = {CUDA_FUNCTIONS(CUDA_SYMBOL)};
    void *library = library_open(DRIVER_FILE, problem);
    if (!library)
        return false;
    const char *missing = library_bind(library, symbols, sizeof symbols / sizeof *symbols, &cuda);
    if (cuda.cuDriverGetVersion) {
        if (!started("cuDriverGetVersion", cuda.cuDriverGetVersion(version), problem))
            return false;
        /* Machine code runs on every driver of its toolkit's major version. */
        if (*version / 1000 < CUDA_VERSION / 1000)
            return explain(problem,
                           "the NVIDIA driver is for CUDA %d.%d, and this hmsx was built with CUDA "
                           "%d.%d; update the driver, build hmsx with an older CUDA toolkit, or "
                           "use OpenCL",
                           *version / 1000, *version % 1000 / 10, CUDA_VERSION / 1000,
                           CUDA_VERSION % 1000 / 10);
    }
    if (missing)
        return explain(problem, DRIVER_FILE " has no %s; update NVIDIA's driver", missing);
    return started("cuInit", cuda.cuInit(0), problem);
}

bool cuda_start(int *version, char problem[PROBLEM_SIZE])
{
    static bool is_started;
    static int driver_version;
    is_started = is_started || load_and_start(&driver_version, problem);
    *version = driver_version;
    return is_started;
}
