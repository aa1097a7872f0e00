/* What a plugin's helper program finds, and sends to the plugin as it lies in memory. */
#ifndef HMSX_DRIVER_INVENTORY_H
#define HMSX_DRIVER_INVENTORY_H

#include "library.h"
#include "plugins/gpu/device.h"

enum { CARD_NAME_SIZE = 256, INVENTORY_DESCRIPTOR = 3 };

typedef struct card_facts {
    char name[CARD_NAME_SIZE];
    char problem[PROBLEM_SIZE]; /* Why it cannot be used, with the remedy; else empty. */
    device_limits limits;       /* Without the name. */
    uint32_t platform, number;  /* Its place in the driver's lists. */
    bool maps_host_memory;      /* Kernels may be able to use page-locked host memory directly. */
} card_facts;

typedef struct inventory {
    char stamp[32];
    char problem[PROBLEM_SIZE]; /* Why there is no card. */
    uint32_t count;
    card_facts cards[MOST_CARDS];
} inventory;

/*
 * The compute capabilities with FP64 tensor cores, from NVIDIA's CUDA Programming Guide. The others
 * from 8.0 to 12.x are 64 times slower in double than in single precision.
 */
static inline bool has_fast_tensor_cores(int major, int minor)
{
    return major >= 8 && major <= 10 && minor == 0;
}

#define INVENTORY_STAMP "hmsx " HMSX_VERSION_TEXT

/* Each framework defines these. Its helper program is hmsx-list-NAME. */
extern const char framework_name[], framework_title[];

/* Returns false with the reason and the remedy. It runs in the host, and loads nothing. */
bool driver_is_installed(char problem[PROBLEM_SIZE]);

/* Runs in the helper program, on a zeroed inventory. */
void take_inventory(inventory *found);

/* What to do about a driver that crashes or hangs. */
extern const char broken_driver_remedy[];

#endif
