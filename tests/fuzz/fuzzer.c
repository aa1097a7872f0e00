/* libFuzzer's entry points. */
#include "player.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* libFuzzer follows only the modules that are loaded before it starts. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    size_t count;
    return hmsx_get_device_count(&count);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *fault = play_bytes(bytes, size);
    if (fault != NULL) {
        printf("%s\n", fault);
        fflush(stdout);
        abort();
    }
    return 0;
}
