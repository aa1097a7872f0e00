/* Methods that create and destroy instances. */
#include "method.h"

enum { TIPS, STATES, PATTERNS, CATEGORIES, BUFFERS, MATRICES, MODELS, THREADS, PRECISION, FIELDS };

static const char *copy_text(jni_call *call, jbyteArray bytes)
{
    JNIEnv *env = call->env;
    size_t length = LENGTH(bytes);
    char *text = bytes ? jni_scratch(call, length + 1) : NULL;
    if (text) {
        (*env)->GetByteArrayRegion(env, bytes, 0, (jsize)length, (jbyte *)text);
        text[length] = '\0';
    }
    return text;
}

static hmsx_config read_config(jni_call *call, jintArray numbers, jbyteArray device,
                               jbyteArray kernel)
{
    const jint *fields = jni_ints(call, "numbers", numbers, FIELDS);
    if (!fields)
        return (hmsx_config){0};
    return (hmsx_config){.size = sizeof(hmsx_config),
                         .tip_count = fields[TIPS],
                         .state_count = fields[STATES],
                         .pattern_count = fields[PATTERNS],
                         .category_count = fields[CATEGORIES],
                         .buffer_count = fields[BUFFERS],
                         .matrix_count = fields[MATRICES],
                         .model_count = fields[MODELS],
                         .thread_limit = fields[THREADS],
                         .precision = (hmsx_precision)fields[PRECISION],
                         .device = copy_text(call, device),
                         .kernel = copy_text(call, kernel)};
}

METHOD(jlong, create, jintArray numbers, jbyteArray device, jbyteArray kernel)
{
    BEGIN_CALL();
    hmsx_config config = read_config(&call, numbers, device, kernel);
    hmsx_instance instance = 0;
    END_CALL(hmsx_create(&config, &instance));
    return (jlong)instance;
}

METHOD(jdouble, measure, jintArray numbers, jbyteArray device, jbyteArray kernel)
{
    BEGIN_CALL();
    hmsx_config config = read_config(&call, numbers, device, kernel);
    double seconds = 0;
    END_CALL(hmsx_measure(&config, &seconds));
    return seconds;
}

METHOD(void, destroy, jlong instance)
{
    CHECK(hmsx_destroy(instance));
}

METHOD(void, setThreadLimit, jlong instance, jint limit)
{
    CHECK(hmsx_set_thread_limit(instance, limit));
}
