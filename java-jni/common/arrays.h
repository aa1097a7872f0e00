/*
 * Copies of Java arrays for one native call: only the elements that the call uses, after a check of
 * the array's length. Nothing is pinned, so a long computation never holds up the collector.
 *
 * A null array gives NULL, and a negative count counts as 0: the callee judges both. After the
 * first problem every function gives NULL, so a method copies all its arrays and then tests once.
 */
#ifndef HMSX_JNI_ARRAYS_H
#define HMSX_JNI_ARRAYS_H

#include <jni.h>
#include <stddef.h>
#include <stdint.h>

typedef enum jni_problem { JNI_CALL_FINE, JNI_CALL_SHORT_ARRAY, JNI_CALL_NO_MEMORY } jni_problem;

enum { JNI_CALL_STACK_BYTES = 4096, JNI_CALL_MOST_OUTPUTS = 6, JNI_CALL_MESSAGE_SIZE = 160 };

typedef struct jni_output {
    jdoubleArray array;
    const double *values;
    jsize count;
} jni_output;

typedef struct jni_call {
    JNIEnv *env;
    jni_problem problem;
    char message[JNI_CALL_MESSAGE_SIZE]; /**< Explains the problem, if there is one. */
    jni_output outputs[JNI_CALL_MOST_OUTPUTS];
    int output_count;
    char *room;
    size_t room_left, bytes_taken;
    struct jni_block *blocks;
    _Alignas(max_align_t) char stack[JNI_CALL_STACK_BYTES];
} jni_call;

void jni_begin(jni_call *call, JNIEnv *env);

/** Releases all that the functions below gave. */
void jni_end(jni_call *call);

/** Memory from the stack, or else from a block that the thread keeps between calls. */
void *jni_scratch(jni_call *call, size_t bytes);

/** Whether a non-null array has `count` elements. If it is short, that is the call's problem. */
jboolean jni_has_length(jni_call *call, const char *name, jarray array, int64_t count);

jint *jni_ints(jni_call *call, const char *name, jintArray array, int64_t count);
double *jni_doubles(jni_call *call, const char *name, jdoubleArray array, int64_t count);

/** Room for `count` results, which the callee must fill. */
double *jni_results(jni_call *call, const char *name, jdoubleArray array, int64_t count);

/** The same, starting from the array's values, for a callee that adds to them or may leave them. */
double *jni_updated_results(jni_call *call, const char *name, jdoubleArray array, int64_t count);

/** Copies the results into their arrays. */
void jni_deliver(jni_call *call);

#endif
