/* The frame around each native method of beagle.BeagleJNIWrapper. */
#ifndef HMSX_JNI_BEAGLE_METHOD_H
#define HMSX_JNI_BEAGLE_METHOD_H

#include "java-jni/common/arrays.h"
#include "libhmsx/beagle/instance.h"

/* Methods are exported by name, since each beagle.jar declares a different subset of them. */
#define METHOD_RETURNING(type, name, ...)                                                          \
    JNIEXPORT type JNICALL Java_beagle_BeagleJNIWrapper_##name(JNIEnv *, jobject, ##__VA_ARGS__);  \
    JNIEXPORT type JNICALL Java_beagle_BeagleJNIWrapper_##name(                                    \
        __attribute__((unused)) JNIEnv *env, __attribute__((unused)) jobject wrapper,              \
        ##__VA_ARGS__)
#define METHOD(name, ...) METHOD_RETURNING(jint, name, __VA_ARGS__)
#define METHOD_NAME (&__func__[sizeof "Java_beagle_BeagleJNIWrapper_" - 1])

/** Declares `call`, which END_CALL() closes. */
#define BEGIN_CALL()                                                                               \
    jni_call call;                                                                                 \
    jni_begin(&call, env)

/** Also declares `shape`, for a method whose arrays have sizes that the instance sets. */
#define BEGIN_CALL_WITH_SHAPE(instance)                                                            \
    front_shape shape;                                                                             \
    if (!get_shape(instance, METHOD_NAME, &shape))                                                 \
        return BEAGLE_ERROR_UNINITIALIZED_INSTANCE;                                                \
    BEGIN_CALL()

#define INTS(array, count) jni_ints(&call, #array, array, (int64_t)(count))
#define DOUBLES(array, count) jni_doubles(&call, #array, array, (int64_t)(count))
#define RESULTS(array, count) jni_results(&call, #array, array, (int64_t)(count))
#define UPDATED_RESULTS(array, count) jni_updated_results(&call, #array, array, (int64_t)(count))

/** Evaluates the expression only if every array was long enough, and gives the method's code. */
#define END_CALL(expression)                                                                       \
    end_call(&call, call.problem ? report_problem(&call, METHOD_NAME) : (expression))

static inline bool get_shape(int instance, const char *method, front_shape *shape)
{
    front_instance *locked = front_lock(instance, method);
    if (!locked)
        return false;
    *shape = locked->shape;
    front_unlock(&locked);
    return true;
}

static inline int report_problem(const jni_call *call, const char *method)
{
    int code = call->problem == JNI_CALL_NO_MEMORY ? BEAGLE_ERROR_OUT_OF_MEMORY
                                                   : BEAGLE_ERROR_OUT_OF_RANGE;
    return front_report(code, method, "%s", call->message);
}

static inline jint end_call(jni_call *call, int code)
{
    /* BEAST goes on after a floating-point error, and judges by the NaN. */
    if (code == BEAGLE_SUCCESS || code == BEAGLE_ERROR_FLOATING_POINT)
        jni_deliver(call);
    jni_end(call);
    return code;
}

#endif
