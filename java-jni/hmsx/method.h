/* The frame around each native method of org.hmsx.Native. */
#ifndef HMSX_JNI_HMSX_METHOD_H
#define HMSX_JNI_HMSX_METHOD_H

#include "java-jni/common/arrays.h"
#include "org_hmsx_Native.h" /* From javac, so the compiler checks each method's signature. */

#include <hmsx/hmsx.h>
#include <stdbool.h>

#define METHOD(type, name, ...)                                                                    \
    JNIEXPORT type JNICALL Java_org_hmsx_Native_##name(                                            \
        __attribute__((unused)) JNIEnv *env, __attribute__((unused)) jclass owner, ##__VA_ARGS__)

/** Throws the library's error, unless the status is HMSX_OK. For a method that copies no array. */
#define CHECK(status) check_status(env, owner, status)

/** Declares `call`, which END_CALL() closes. */
#define BEGIN_CALL()                                                                               \
    jni_call call;                                                                                 \
    jni_begin(&call, env)

/** Evaluates the expression only if every array was copied. Then delivers results, and throws. */
#define END_CALL(expression) end_call(&call, owner, call.problem ? HMSX_OK : (expression))

#define LENGTH(array) ((array) ? (size_t)(*env)->GetArrayLength(env, array) : 0)
#define INTS(array, count) jni_ints(&call, #array, array, (int64_t)(count))
#define DOUBLES(array, count) jni_doubles(&call, #array, array, (int64_t)(count))
#define RESULTS(array, count) jni_results(&call, #array, array, (int64_t)(count))

/** Structs whose fields are all int32_t are packed in an int[]. */
#define WIDTH(type) (sizeof(type) / sizeof(jint))
#define STRUCTS(type, array, count) ((const type *)INTS(array, WIDTH(type) * (count)))

/** Whether a call that returned this status has filled its outputs. */
static inline bool has_outputs(hmsx_status status)
{
    return status == HMSX_OK || status == HMSX_ERROR_UNSET || status == HMSX_ERROR_NOT_FINITE;
}

/** A byte[] of the text, or NULL with an exception pending. */
jbyteArray new_text(JNIEnv *env, const char *text);

/** Each returns false if it has thrown. */
bool check_status(JNIEnv *env, jclass owner, hmsx_status status);
bool end_call(jni_call *call, jclass owner, hmsx_status status);

#endif
