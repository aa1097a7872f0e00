/* Filling in the jar's objects. Once a Java exception is pending, these do nothing. */
#ifndef HMSX_JNI_BEAGLE_OBJECTS_H
#define HMSX_JNI_BEAGLE_OBJECTS_H

#include <jni.h>

/** Calls a method that returns void and takes one argument, which `descriptor` describes. */
void object_set(JNIEnv *env, jobject object, const char *setter, const char *descriptor, ...);
void object_set_text(JNIEnv *env, jobject object, const char *setter, const char *text);

typedef void object_filler(JNIEnv *env, jobject object, const void *source, int position);

/** An array of new objects, each constructed with its position; NULL after an exception. */
jobjectArray object_array(JNIEnv *env, const char *class_name, int count, object_filler *fill,
                          const void *source);

#endif
