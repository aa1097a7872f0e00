#include "objects.h"

#include <stdarg.h>
#include <stdio.h>

#include "libhmsx/beagle/report.h"

void object_set(JNIEnv *env, jobject object, const char *setter, const char *descriptor, ...)
{
    if ((*env)->ExceptionCheck(env))
        return;
    jclass type = (*env)->GetObjectClass(env, object);
    jmethodID method = (*env)->GetMethodID(env, type, setter, descriptor);
    (*env)->DeleteLocalRef(env, type);
    if (!method)
        return;
    va_list argument;
    va_start(argument, descriptor);
    (*env)->CallVoidMethodV(env, object, method, argument);
    va_end(argument);
}

void object_set_text(JNIEnv *env, jobject object, const char *setter, const char *text)
{
    if ((*env)->ExceptionCheck(env))
        return;
    /* A driver may name its device with any bytes, and JNI takes only its own form of UTF-8. */
    char ascii[FRONT_MESSAGE_SIZE];
    snprintf(ascii, sizeof ascii, "%s", text);
    for (char *c = ascii; *c; c++) {
        if (*c & 0x80)
            *c = '?';
    }
    jstring string = (*env)->NewStringUTF(env, ascii);
    object_set(env, object, setter, "(Ljava/lang/String;)V", string);
    (*env)->DeleteLocalRef(env, string);
}

jobjectArray object_array(JNIEnv *env, const char *class_name, int count, object_filler *fill,
                          const void *source)
{
    jclass type = (*env)->FindClass(env, class_name);
    jmethodID constructor = type ? (*env)->GetMethodID(env, type, "<init>", "(I)V") : NULL;
    jobjectArray array = constructor ? (*env)->NewObjectArray(env, count, type, NULL) : NULL;
    for (int i = 0; array && i < count; i++) {
        jobject object = (*env)->NewObject(env, type, constructor, i);
        if (!object)
            return NULL;
        fill(env, object, source, i);
        if ((*env)->ExceptionCheck(env))
            return NULL;
        (*env)->SetObjectArrayElement(env, array, i, object);
        (*env)->DeleteLocalRef(env, object);
    }
    return array;
}
