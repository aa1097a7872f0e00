/* The exported functions on instances. Unless the run is watched, each is a test and a jump. */
#include "instance.h"
#include "watch/watch.h"

#define DECLARED(type, name, extent) , C_TYPE_##type name
#define PASSED(type, name, extent) , name
#define LISTED(type, name, extent) name,

#define ENTRY_POINT(number, name)                                                                  \
    static __attribute__((noinline)) int watched_##name(int instance name##_PARAMETERS(DECLARED))  \
    {                                                                                              \
        beagle_call call;                                                                          \
        call.kind = CALL_##name;                                                                   \
        call.instance = instance;                                                                  \
        call.name = (__typeof__(call.name)){name##_PARAMETERS(LISTED)};                            \
        return watch_call(&call);                                                                  \
    }                                                                                              \
                                                                                                   \
    int beagle##name(int instance name##_PARAMETERS(DECLARED))                                     \
    {                                                                                              \
        if (run_is_watched())                                                                      \
            return watched_##name(instance name##_PARAMETERS(PASSED));                             \
        return plain_beagle##name(instance name##_PARAMETERS(PASSED));                             \
    }

/* The lists name parameters for the recordings, not as beagle.h does. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
BEAGLE_CALLS(ENTRY_POINT)

int front_create_instance(int tipCount, int partialsBufferCount, int compactBufferCount,
                          int stateCount, int patternCount, int eigenCount, int matrixCount,
                          int categoryCount, int scaleBufferCount, int *resources,
                          int resourceCount, int64_t preferred, int64_t required,
                          BeagleInstanceDetails *details)
{
    beagle_call call = {
        .kind = CALL_CreateInstance,
        .CreateInstance = {tipCount, partialsBufferCount, compactBufferCount, stateCount,
                           patternCount, eigenCount, matrixCount, categoryCount, scaleBufferCount,
                           resources, resourceCount, preferred, required, .granted = 0},
    };
    return watch_creation(&call, details);
}

int beagleCreateInstance(int tipCount, int partialsBufferCount, int compactBufferCount,
                         int stateCount, int patternCount, int eigenCount, int matrixCount,
                         int categoryCount, int scaleBufferCount, int *resources, int resourceCount,
                         long preferred, long required, BeagleInstanceDetails *details)
{
    return front_create_instance(tipCount, partialsBufferCount, compactBufferCount, stateCount,
                                 patternCount, eigenCount, matrixCount, categoryCount,
                                 scaleBufferCount, resources, resourceCount, preferred, required,
                                 details);
}

int beagleFinalize(void)
{
    for (int place = 0; place < front_used_places(); place++) {
        const int number = front_number_at(place);
        if (number >= 0)
            beagleFinalizeInstance(number);
    }
    return BEAGLE_SUCCESS;
}
