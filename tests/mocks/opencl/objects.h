/* An OpenCL driver for the real ICD loader; see ../driver.h. OCL_ICD_VENDORS names its file. */
#ifndef HMSX_TESTS_MOCKS_OPENCL_OBJECTS_H
#define HMSX_TESTS_MOCKS_OPENCL_OBJECTS_H

#include "../driver.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>

enum { LOCAL_BYTES = 48 << 10, MOST_ITEMS = 256, PARAMETER_BYTES = 4352 };

/* The loader finds a driver's functions at the start of each of its objects. */
typedef struct mock_object {
    const cl_icd_dispatch *functions;
    int card;
} mock_object;

extern cl_icd_dispatch mock_functions;
void add_work_functions(void);

cl_mem mock_create_nvidia_buffer(cl_context context, cl_mem_flags flags, cl_bitfield nvidia_flags,
                                 size_t bytes, void *host, cl_int *result);

/* Answers a clGet...Info() call. */
cl_int mock_answer(const void *value, size_t size, size_t room, void *answer, size_t *answer_size);

#endif
