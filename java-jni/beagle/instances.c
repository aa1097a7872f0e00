/* Methods that describe the library and its resources, and create and end instances. */
#include <math.h>

#include "method.h"
#include "objects.h"

METHOD_RETURNING(jstring, getVersion)
{
    return (*env)->NewStringUTF(env, beagleGetVersion());
}

METHOD_RETURNING(jstring, getCitation)
{
    return (*env)->NewStringUTF(env, beagleGetCitation());
}

/* Where a long has 32 bits, the last flag is its sign. */
static jlong java_flags(long flags)
{
    return (uint32_t)flags;
}

static void fill_resource(JNIEnv *env, jobject object, const void *list, int position)
{
    const BeagleResource *resource = (const BeagleResource *)list + position;
    object_set_text(env, object, "setName", resource->name);
    object_set_text(env, object, "setDescription", resource->description);
    object_set(env, object, "setFlags", "(J)V", java_flags(resource->supportFlags));
}

METHOD_RETURNING(jobjectArray, getResourceList)
{
    const BeagleResourceList *resources = beagleGetResourceList();
    return object_array(env, "beagle/ResourceDetails", resources->length, fill_resource,
                        resources->list);
}

static void fill_benchmarked(JNIEnv *env, jobject object, const void *list, int position)
{
    const BeagleBenchmarkedResource *entry = (const BeagleBenchmarkedResource *)list + position;
    object_set(env, object, "setResourceNumber", "(I)V", entry->number);
    object_set_text(env, object, "setName", entry->name);
    object_set_text(env, object, "setDescription", entry->description);
    object_set(env, object, "setSupportFlags", "(J)V", java_flags(entry->supportFlags));
    object_set(env, object, "setRequiredFlags", "(J)V", java_flags(entry->requiredFlags));
    object_set(env, object, "setReturnCode", "(I)V", entry->returnCode);
    object_set_text(env, object, "setImplName", entry->implName);
    object_set(env, object, "setBenchedFlags", "(J)V", java_flags(entry->benchedFlags));
    object_set(env, object, "setBenchmarkResult", "(D)V", entry->benchmarkResult);
    object_set(env, object, "setPerformanceRatio", "(D)V", entry->performanceRatio);
}

/* BEAST takes entry 0 without looking. Given the CPU, it goes on to creation, which explains. */
static BeagleBenchmarkedResource untimed_cpu(int code)
{
    const BeagleResource *cpu = &beagleGetResourceList()->list[0];
    return (BeagleBenchmarkedResource){
        .number = 0,
        .name = cpu->name,
        .description = cpu->description,
        .supportFlags = cpu->supportFlags,
        .requiredFlags = cpu->requiredFlags,
        .returnCode = code,
        .implName = front_lasting_text("none"),
        .benchmarkResult = NAN,
        .performanceRatio = NAN,
    };
}

METHOD_RETURNING(jobjectArray, getBenchmarkedResourceList, jint tipCount, jint compactBufferCount,
                 jint stateCount, jint patternCount, jint categoryCount, jintArray resources,
                 jint resourceCount, jlong preferred, jlong required, jint eigenCount,
                 jint partitionCount, jint wantDerivatives, jlong benchmarkFlags)
{
    static const char class_name[] = "beagle/BenchmarkedResourceDetails";
    BEGIN_CALL();
    int *numbers = INTS(resources, resourceCount);
    const BeagleBenchmarkedResourceList *timed = NULL;
    int code = BEAGLE_ERROR_NO_RESOURCE;
    if (call.problem)
        code = report_problem(&call, METHOD_NAME);
    else
        timed = beagleGetBenchmarkedResourceList(
            tipCount, compactBufferCount, stateCount, patternCount, categoryCount, numbers,
            resourceCount, (long)preferred, (long)required, eigenCount, partitionCount,
            wantDerivatives, (long)benchmarkFlags);
    jni_end(&call);

    if (timed)
        return object_array(env, class_name, timed->length, fill_benchmarked, timed->list);
    BeagleBenchmarkedResource cpu = untimed_cpu(code);
    return object_array(env, class_name, 1, fill_benchmarked, &cpu);
}

METHOD(createInstance, jint tipCount, jint partialsBufferCount, jint compactBufferCount,
       jint stateCount, jint patternCount, jint eigenCount, jint matrixCount, jint categoryCount,
       jint scaleBufferCount, jintArray resources, jint resourceCount, jlong preferred,
       jlong required, jobject details)
{
    BEGIN_CALL();
    int *numbers = INTS(resources, resourceCount);
    BeagleInstanceDetails made = {0};
    int instance = END_CALL(front_create_instance(tipCount, partialsBufferCount, compactBufferCount,
                                                  stateCount, patternCount, eigenCount, matrixCount,
                                                  categoryCount, scaleBufferCount, numbers,
                                                  resourceCount, preferred, required, &made));
    if (instance < 0 || !details)
        return instance;

    object_set(env, details, "setResourceNumber", "(I)V", made.resourceNumber);
    object_set(env, details, "setFlags", "(J)V", java_flags(made.flags));
    if ((*env)->ExceptionCheck(env)) {
        beagleFinalizeInstance(instance);
        return BEAGLE_ERROR_GENERAL;
    }
    /* BEAGLE never calls these two, so a jar may lack them. */
    object_set_text(env, details, "setResourceName", made.resourceName);
    object_set_text(env, details, "setImplementationName", made.implName);
    (*env)->ExceptionClear(env);
    return instance;
}

METHOD(finalize, jint instance)
{
    return beagleFinalizeInstance(instance);
}

METHOD(setCPUThreadCount, jint instance, jint threadCount)
{
    return beagleSetCPUThreadCount(instance, threadCount);
}
