#include "arrays.h"

#include "common/sizes.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* Beside a copy of more than this, an allocation costs nothing. */
enum { LARGEST_KEPT_BYTES = 4 << 20 };

typedef struct jni_block {
    struct jni_block *next;
    size_t size;
    _Alignas(max_align_t) char bytes[];
} jni_block;

static pthread_key_t spare_key;
static bool has_spare_key;

__attribute__((constructor)) static void create_spare_key(void)
{
    has_spare_key = pthread_key_create(&spare_key, free) == 0;
}

static jni_block *take_spare(void)
{
    jni_block *spare = has_spare_key ? pthread_getspecific(spare_key) : NULL;
    if (spare)
        pthread_setspecific(spare_key, NULL);
    return spare;
}

static bool keep_as_spare(jni_block *block)
{
    return has_spare_key && block->size <= LARGEST_KEPT_BYTES && !pthread_getspecific(spare_key) &&
           pthread_setspecific(spare_key, block) == 0;
}

void jni_begin(jni_call *call, JNIEnv *env)
{
    call->env = env;
    call->problem = JNI_CALL_FINE;
    call->output_count = 0;
    call->room = call->stack;
    call->room_left = sizeof call->stack;
    call->bytes_taken = 0;
    call->blocks = NULL;
}

void jni_end(jni_call *call)
{
    while (call->blocks) {
        jni_block *block = call->blocks;
        call->blocks = block->next;
        if (!keep_as_spare(block))
            free(block);
    }
}

/* A new block could hold the whole call so far, so the next such call needs no other. */
static bool add_block(jni_call *call, size_t bytes)
{
    jni_block *block = take_spare();
    if (!block || block->size < bytes) {
        free(block);
        size_t size = call->bytes_taken + bytes;
        block = malloc(sizeof *block + size);
        if (!block)
            return false;
        block->size = size;
    }
    block->next = call->blocks;
    call->blocks = block;
    call->room = block->bytes;
    call->room_left = block->size;
    return true;
}

void *jni_scratch(jni_call *call, size_t bytes)
{
    if (call->problem)
        return NULL;
    bytes = round_up(bytes, _Alignof(max_align_t));
    if (bytes > call->room_left && !add_block(call, bytes)) {
        call->problem = JNI_CALL_NO_MEMORY;
        snprintf(call->message, sizeof call->message, "no memory for %zu bytes", bytes);
        return NULL;
    }
    void *taken = call->room;
    call->room += bytes;
    call->room_left -= bytes;
    call->bytes_taken += bytes;
    return taken;
}

jboolean jni_has_length(jni_call *call, const char *name, jarray array, int64_t count)
{
    if (call->problem || !array)
        return JNI_FALSE;
    jsize length = (*call->env)->GetArrayLength(call->env, array);
    if (length >= count)
        return JNI_TRUE;
    call->problem = JNI_CALL_SHORT_ARRAY;
    snprintf(call->message, sizeof call->message, "the array %s has length %d; the call needs %lld",
             name, (int)length, (long long)count);
    return JNI_FALSE;
}

static void *room_for(jni_call *call, const char *name, jarray array, int64_t count, size_t size)
{
    if (!jni_has_length(call, name, array, count))
        return NULL;
    return jni_scratch(call, count > 0 ? (size_t)count * size : 0);
}

jint *jni_ints(jni_call *call, const char *name, jintArray array, int64_t count)
{
    jint *copy = room_for(call, name, array, count, sizeof *copy);
    if (copy && count > 0)
        (*call->env)->GetIntArrayRegion(call->env, array, 0, (jsize)count, copy);
    return copy;
}

double *jni_doubles(jni_call *call, const char *name, jdoubleArray array, int64_t count)
{
    double *copy = room_for(call, name, array, count, sizeof *copy);
    if (copy && count > 0)
        (*call->env)->GetDoubleArrayRegion(call->env, array, 0, (jsize)count, copy);
    return copy;
}

static double *as_output(jni_call *call, jdoubleArray array, double *values, int64_t count)
{
    if (values && count > 0)
        call->outputs[call->output_count++] = (jni_output){array, values, (jsize)count};
    return values;
}

double *jni_results(jni_call *call, const char *name, jdoubleArray array, int64_t count)
{
    return as_output(call, array, room_for(call, name, array, count, sizeof(double)), count);
}

double *jni_updated_results(jni_call *call, const char *name, jdoubleArray array, int64_t count)
{
    return as_output(call, array, jni_doubles(call, name, array, count), count);
}

void jni_deliver(jni_call *call)
{
    for (int i = 0; i < call->output_count; i++) {
        const jni_output *output = &call->outputs[i];
        (*call->env)
            ->SetDoubleArrayRegion(call->env, output->array, 0, output->count, output->values);
    }
}
