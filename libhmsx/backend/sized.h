/* The structs of hmsx.h that start with their size. A caller's may be shorter or longer than ours.
 */
#ifndef HMSX_SIZED_H
#define HMSX_SIZED_H

#include "libhmsx/process/errors.h"

#include <string.h>

/* The size that a struct had when `last` was its last field. */
#define SIZE_THROUGH(type, last)                                                                   \
    ((offsetof(type, last) + sizeof(((type *)0)->last) + sizeof(size_t) - 1) / sizeof(size_t) *    \
     sizeof(size_t))

/* The sizes in each struct's first release. They stay as they are when a struct grows. */
#define FIRST_CONFIG_SIZE SIZE_THROUGH(hmsx_config, kernel)
#define FIRST_DETAILS_SIZE SIZE_THROUGH(hmsx_details, thread_count)
#define FIRST_DEVICE_INFO_SIZE SIZE_THROUGH(hmsx_device_info, features)
#define FIRST_GRADIENTS_SIZE SIZE_THROUGH(hmsx_gradients, category_weight_count)
#define FIRST_PLUGIN_INFO_SIZE SIZE_THROUGH(hmsx_plugin_info, loaded)

static inline size_t size_of_struct(const void *pointer)
{
    return *(const size_t *)pointer;
}

static inline hmsx_status check_struct(const char *name, const void *pointer, size_t first_size)
{
    TRY(check_pointer(name, pointer));
    if (size_of_struct(pointer) < first_size)
        return REFUSE("%s.size is %zu; set it to the struct's sizeof, which is at least %zu", name,
                      size_of_struct(pointer), first_size);
    return HMSX_OK;
}

/* Copies the fields that both structs have. The destination keeps its size, and its other fields.
 */
static inline void copy_struct(void *destination, const void *source)
{
    size_t room = size_of_struct(destination), given = size_of_struct(source);
    memcpy((size_t *)destination + 1, (const size_t *)source + 1,
           (room < given ? room : given) - sizeof(size_t));
}

#endif
