#ifndef HMSX_BUFFERS_H
#define HMSX_BUFFERS_H

#include "libhmsx/plan/instance.h"

/*
 * Hands data to the plugin; NULL data means that there was no memory to prepare it. A failure
 * taints the buffer, or a caller that ignores the status would compute with the old values.
 */
hmsx_status store_buffer(instance *self, int32_t buffer, hmsx_buffer_form form, const void *data);

#endif
