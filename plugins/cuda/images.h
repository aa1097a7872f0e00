/* The compiled kernels, which the build puts into the plugin. */
#ifndef HMSX_CUDA_IMAGES_H
#define HMSX_CUDA_IMAGES_H

#include <stddef.h>
#include <stdint.h>

typedef struct cuda_image {
    int32_t family, real_bits;
    const char *fatbin;
} cuda_image;

extern const cuda_image cuda_images[];
extern const size_t cuda_image_count;

#endif
