#include "method.h"

#include <string.h>

#define SAME_IN_JAVA(name) _Static_assert(org_hmsx_Native_##name == HMSX_##name, #name)
SAME_IN_JAVA(ERROR_ARGUMENT);
SAME_IN_JAVA(ERROR_HANDLE);
SAME_IN_JAVA(ERROR_MEMORY);
SAME_IN_JAVA(ERROR_NO_DEVICE);
SAME_IN_JAVA(ERROR_UNSET);
SAME_IN_JAVA(ERROR_NOT_FINITE);
SAME_IN_JAVA(MATRIX_PRODUCT);
SAME_IN_JAVA(MATRIX_SUM);
SAME_IN_JAVA(MATRIX_TRANSPOSE);

jbyteArray new_text(JNIEnv *env, const char *text)
{
    jsize length = (jsize)strlen(text);
    jbyteArray bytes = (*env)->NewByteArray(env, length);
    if (bytes)
        (*env)->SetByteArrayRegion(env, bytes, 0, length, (const jbyte *)text);
    return bytes;
}

/* A step that fails here leaves an exception of its own. */
static void throw_error(JNIEnv *env, jclass owner, hmsx_status status, const char *message)
{
    jbyteArray text = new_text(env, message);
    jmethodID fail = text ? (*env)->GetStaticMethodID(env, owner, "fail", "(I[B)V") : NULL;
    if (fail)
        (*env)->CallStaticVoidMethod(env, owner, fail, (jint)status, text);
    /* It always throws, but Java 8's -Xcheck:jni warns in later calls unless it is asked. */
    (*env)->ExceptionCheck(env);
}

bool check_status(JNIEnv *env, jclass owner, hmsx_status status)
{
    if (status != HMSX_OK)
        throw_error(env, owner, status, hmsx_last_error());
    return status == HMSX_OK;
}

bool end_call(jni_call *call, jclass owner, hmsx_status status)
{
    if (!call->problem && has_outputs(status))
        jni_deliver(call);
    jni_end(call);
    if (!call->problem)
        return check_status(call->env, owner, status);
    status = call->problem == JNI_CALL_NO_MEMORY ? HMSX_ERROR_MEMORY : HMSX_ERROR_ARGUMENT;
    throw_error(call->env, owner, status, call->message);
    return false;
}
