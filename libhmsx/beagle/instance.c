/*
 * The table of instances. Number n lives in slot n % SLOT_COUNT. Slots are never freed, so finding
 * one needs no lock, and a call that races with finalizing meets only a slot with another number.
 */
#include "instance.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { SLOT_COUNT = 1 << 16, VACANT = -1, CACHE_LINE = 64 };

typedef struct slot {
    _Alignas(CACHE_LINE) front_instance instance; /* First: front_unlock() casts. */
    pthread_mutex_t lock;
    atomic_int number;
} slot;

static slot *_Atomic slots[SLOT_COUNT];
static pthread_mutex_t numbering_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int next_number;

static slot *new_slot(void)
{
    slot *made = aligned_alloc(CACHE_LINE, sizeof *made);
    if (made) {
        pthread_mutex_init(&made->lock, NULL);
        atomic_init(&made->number, VACANT);
    }
    return made;
}

static int occupy_next_slot(const front_instance *instance)
{
    static const char call[] = "beagleCreateInstance";
    int number = next_number;
    for (int tried = 0; tried < SLOT_COUNT && number < INT_MAX; tried++, number++) {
        if (!slots[number % SLOT_COUNT])
            slots[number % SLOT_COUNT] = new_slot();
        slot *place = slots[number % SLOT_COUNT];
        if (!place)
            return front_report(BEAGLE_ERROR_OUT_OF_MEMORY, call, "out of memory");
        if (place->number != VACANT)
            continue;
        pthread_mutex_lock(&place->lock);
        place->instance = *instance;
        place->number = number;
        pthread_mutex_unlock(&place->lock);
        next_number = number + 1;
        return number;
    }
    return front_report(BEAGLE_ERROR_OUT_OF_MEMORY, call,
                        "a process can have %d instances at once, and %d in all", SLOT_COUNT,
                        INT_MAX);
}

int front_register(hmsx_instance handle, const front_shape *shape)
{
    pthread_mutex_lock(&numbering_lock);
    int number = occupy_next_slot(&(front_instance){.handle = handle, .shape = *shape});
    pthread_mutex_unlock(&numbering_lock);
    if (number < 0)
        hmsx_destroy(handle);
    return number;
}

static slot *lock_slot(int number)
{
    slot *place = number >= 0 ? slots[number % SLOT_COUNT] : NULL;
    if (!place)
        return NULL;
    pthread_mutex_lock(&place->lock);
    if (place->number == number)
        return place;
    pthread_mutex_unlock(&place->lock);
    return NULL;
}

static bool was_issued(int number)
{
    return number >= 0 && number < next_number;
}

static int report_absent(int number, const char *call)
{
    return front_report(BEAGLE_ERROR_UNINITIALIZED_INSTANCE, call, "instance %d was %s", number,
                        was_issued(number) ? "finalized" : "never created");
}

front_instance *front_lock(int number, const char *call)
{
    slot *place = lock_slot(number);
    if (!place) {
        report_absent(number, call);
        return NULL;
    }
    place->instance.call = call;
    return &place->instance;
}

void front_unlock(front_instance **locked)
{
    if (*locked)
        pthread_mutex_unlock(&((slot *)*locked)->lock);
}

static bool finalize(int number)
{
    slot *place = lock_slot(number);
    if (!place)
        return false;
    hmsx_destroy(place->instance.handle);
    free(place->instance.scratch);
    place->number = VACANT;
    pthread_mutex_unlock(&place->lock);
    return true;
}

int beagleFinalizeInstance(int instance)
{
    if (finalize(instance))
        return BEAGLE_SUCCESS;
    /* Java's collector finalizes again what BEAST has finalized by hand: not worth a message. */
    return was_issued(instance) ? BEAGLE_ERROR_UNINITIALIZED_INSTANCE
                                : report_absent(instance, __func__);
}

int beagleFinalize(void)
{
    for (int i = 0; i < SLOT_COUNT && slots[i]; i++)
        finalize(slots[i]->number);
    return BEAGLE_SUCCESS;
}

void *front_scratch(front_instance *self, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        bytes = SIZE_MAX;
    if (self->scratch && bytes <= self->scratch_size)
        return self->scratch;

    enum { LEAST_BYTES = 4096 };
    free(self->scratch);
    self->scratch_size = bytes < LEAST_BYTES ? LEAST_BYTES : bytes;
    self->scratch = malloc(self->scratch_size);
    if (!self->scratch)
        front_report(BEAGLE_ERROR_OUT_OF_MEMORY, self->call, "no memory for %zu bytes", bytes);
    return self->scratch;
}

int front_failure(front_instance *self, hmsx_status status)
{
    /* Samplers propose NaN as a matter of course. An unset input spoils every later evaluation. */
    bool quiet =
        status == HMSX_ERROR_NOT_FINITE || (status == HMSX_ERROR_UNSET && self->unset_reported);
    self->unset_reported |= status == HMSX_ERROR_UNSET;
    int code = front_code(status);
    return quiet ? code : front_report(code, self->call, "%s", hmsx_last_error());
}
