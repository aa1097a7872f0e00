/*
 * Turns a handle into an instance, for one thread at a time.
 *
 * A handle is a slot's number below a generation. Slots are never freed or moved, so any handle,
 * however stale, leads to a lock that can be taken; under it, the slot says if the handle is live.
 */
#ifndef HMSX_HANDLES_H
#define HMSX_HANDLES_H

#include "common/float_mode.h"
#include "common/lock.h"
#include "common/system/system.h"
#include "libhmsx/plan/instance.h"

#include <stdatomic.h>

hmsx_status handle_issue(instance *self, hmsx_instance *handle);

/* Waits for any call under way. *self is NULL if fork() left the instance unfit even to close. */
hmsx_status handle_retire(hmsx_instance handle, instance **self);

/* ---- Every call passes through the rest, so it is inline. ---- */

enum {
    INDEX_BITS = 20,
    MAX_SLOTS = 1 << INDEX_BITS,
    CHUNK_SLOTS = 256,
    CACHE_LINE = 64,
};

typedef struct handle_slot {
    _Alignas(CACHE_LINE) pthread_mutex_t lock;
    hmsx_instance handle; /* 0 while the slot is free. */
    instance *self;       /* NULL if another thread was changing it during a fork(). */
    struct handle_slot *next_free;
    uint32_t index;
} handle_slot;

extern _Atomic(handle_slot *) slot_chunks[MAX_SLOTS / CHUNK_SLOTS] IN_THIS_LIBRARY;

static inline handle_slot *slot_at(uint32_t index)
{
    handle_slot *chunk =
        atomic_load_explicit(&slot_chunks[index / CHUNK_SLOTS], memory_order_acquire);
    return chunk ? &chunk[index % CHUNK_SLOTS] : NULL;
}

COLD hmsx_status refuse_handle(hmsx_instance handle);
COLD void explain_unusable(const instance *self);

typedef struct call {
    handle_slot *slot;
    instance *self;
    bool locked;
} call;

ALWAYS_INLINE void unlock_slot(const call *current)
{
    unlock_if(current->locked, &current->slot->lock);
}

/* False, with nothing locked, unless the handle is live. */
ALWAYS_INLINE bool lock_slot(call *current, hmsx_instance handle)
{
    current->slot = handle ? slot_at(handle % MAX_SLOTS) : NULL;
    if (!current->slot)
        return false;
    current->locked = lock_unless_alone(&current->slot->lock);
    if (current->slot->handle == handle)
        return true;
    unlock_slot(current);
    return false;
}

/* Locks the instance. */
ALWAYS_INLINE hmsx_status call_begin(call *current, hmsx_instance handle)
{
    if (!lock_slot(current, handle)) {
        refuse_handle(handle);
        return HMSX_ERROR_HANDLE;
    }
    current->self = current->slot->self;
    if (current->self && !current->self->device_failed)
        return HMSX_OK;
    explain_unusable(current->self);
    unlock_slot(current);
    return HMSX_ERROR_DEVICE;
}

/* Unlocks it, and returns the call's status. */
ALWAYS_INLINE hmsx_status call_end(const call *current, hmsx_status status)
{
    if (status == HMSX_ERROR_DEVICE)
        note_failure(current->self, status);
    if (current->self->device_failed) {
        explain_unusable(current->self);
        status = HMSX_ERROR_DEVICE;
    }
    unlock_slot(current);
    return status;
}

/* The body of an entry point: returns function(instance, ...), in the default floating-point mode.
 */
#define RETURN_CALL(handle, function, ...)                                                         \
    do {                                                                                           \
        call current;                                                                              \
        TRY(call_begin(&current, handle));                                                         \
        float_mode mode;                                                                           \
        float_mode_enter(&mode);                                                                   \
        hmsx_status outcome = function(current.self, ##__VA_ARGS__);                               \
        float_mode_leave(&mode);                                                                   \
        return call_end(&current, outcome);                                                        \
    } while (0)

/* The same for a function with no arithmetic. Reading the mode would take as long as its work. */
#define RETURN_RECORDING_CALL(handle, function, ...)                                               \
    do {                                                                                           \
        call current;                                                                              \
        TRY(call_begin(&current, handle));                                                         \
        return call_end(&current, function(current.self, ##__VA_ARGS__));                          \
    } while (0)

#endif
