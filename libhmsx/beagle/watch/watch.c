#include "watch.h"

#include <stdlib.h>

#include "common/clock.h"
#include "counting.h"
#include "libhmsx/beagle/instance.h"
#include "libhmsx/beagle/variables.h"
#include "libhmsx/beagle/verify/verifier.h"
#include "recorder.h"
#include "run.h"
#include "stopwatch.h"

/* It has its instance's place in the front's table, and like that place it is never freed. */
typedef struct watched {
    pthread_mutex_t lock; /* Keeps an instance's calls in the order in which they took effect. */
    int number;
    call_shape shape;
    counter counter;
    verifier *verifier;
} watched;

atomic_bool is_watching;

static watched *_Atomic table[FRONT_PLACES];
static ledger *counts;
static bool takes_times, settings_are_valid;

#define PLAIN_FUNCTION(number, name) .name = plain_beagle##name,
static const beagle_functions plain = {BEAGLE_CALLS(PLAIN_FUNCTION)};

/* The child would write into its parent's recording, and may hold locks of threads that it lacks.
 */
static void stop_in_child(void)
{
    is_watching = false;
}

static void start_watching(void)
{
    counts = run_ledger();
    counts->processes++;
    const char *recording = variable(RECORD_VARIABLE);
    settings_are_valid = !recording || recorder_open(recording, counts);
    if (switch_variable(VERIFY_VARIABLE))
        counts->verifies = true;
    takes_times = recording || counts->wants_times;
    if (!takes_times && !counts->verifies && !counts->wants_counts)
        return;
    stopwatch_start(run_seconds());
    pthread_atfork(NULL, NULL, stop_in_child);
    is_watching = true;
}

__attribute__((destructor)) static void end_watching(void)
{
    if (is_watching)
        recorder_close(stopwatch_leave(stopwatch_enter()));
}

static void note_call(const beagle_call *call, watched *self, call_times times)
{
    static const call_shape unknown;
    count_call(counts, self ? &self->counter : NULL, call, times);
    if (recorder_is_open()) {
        recorder_add(call, self ? &self->shape : &unknown, times);
        stopwatch_skip();
    }
}

static void note_error(int code)
{
    if (code == BEAGLE_SUCCESS || code == BEAGLE_ERROR_FLOATING_POINT)
        return;
    count_error(counts, front_latest_report());
    recorder_add_message(front_latest_report());
}

/* The function adds to its output. A recording holds only what was added. */
static void invoke_cross_products(beagle_call *call, watched *self)
{
    double *sums = call->CalculateCrossProductDerivative.sums;
    const size_t size = (size_t)self->shape.states * (size_t)self->shape.states;
    double *added = calloc(size, sizeof *added);
    if (!added) {
        call->code = front_report(BEAGLE_ERROR_OUT_OF_MEMORY,
                                  "beagleCalculateCrossProductDerivative", "out of memory");
        return;
    }
    call->CalculateCrossProductDerivative.sums = added;
    const double start = stopwatch_enter();
    call->code = call_invoke(&plain, call);
    note_call(call, self, stopwatch_leave(start));
    for (size_t i = 0; i < size; i++)
        sums[i] += added[i];
    free(added);
    call->CalculateCrossProductDerivative.sums = sums;
}

static void invoke(beagle_call *call, watched *self)
{
    if (call->kind == CALL_CalculateCrossProductDerivative && self && recorder_is_open() &&
        call->CalculateCrossProductDerivative.sums) {
        invoke_cross_products(call, self);
        return;
    }
    const double start = takes_times ? stopwatch_enter() : 0;
    call->code = call_invoke(&plain, call);
    note_call(call, self, takes_times ? stopwatch_leave(start) : (call_times){0});
}

static int watch_instance_call(beagle_call *call, watched *self)
{
    if (call->kind == CALL_FinalizeInstance) {
        counter_close(counts, &self->counter);
        verifier_free(self->verifier);
        self->verifier = NULL;
        self->number = -1;
    }
    invoke(call, self);
    if (self->verifier) {
        verifier_follow(self->verifier, call);
        if (recorder_is_open())
            stopwatch_skip();
    }
    note_error(call->code);
    return call->code;
}

int watch_call(beagle_call *call)
{
    FRONT_COMPUTE();
    drop_unused_outputs(call);
    watched *self = call->instance >= 0 ? table[call->instance % FRONT_PLACES] : NULL;
    const bool is_locked = self && lock_unless_alone(&self->lock);
    int code;
    if (self && self->number == call->instance) {
        code = watch_instance_call(call, self);
    } else if (call->kind == CALL_FinalizeInstance) {
        /* Java's collector finalizes again what BEAST has finalized by hand. */
        code = plain_beagleFinalizeInstance(call->instance);
    } else {
        invoke(call, NULL);
        note_error(code = call->code);
    }
    if (self)
        unlock_if(is_locked, &self->lock);
    return code;
}

void watch_basta(int instance, basta_work work, double start, int code)
{
    FRONT_COMPUTE();
    note_error(code);
    watched *self = instance >= 0 ? table[instance % FRONT_PLACES] : NULL;
    if (!self || code != BEAGLE_SUCCESS)
        return;
    const double seconds = takes_times ? clock_seconds() - start : 0;
    const bool is_locked = lock_unless_alone(&self->lock);
    if (self->number == instance) {
        count_time(counts, &self->counter, (call_times){.call = seconds, .library = seconds});
        if (work != BASTA_UPDATE)
            count_query(counts, &self->counter, work == BASTA_GRADIENT);
    }
    unlock_if(is_locked, &self->lock);
}

static watched *take_place(int number)
{
    watched *self = table[number % FRONT_PLACES];
    if (!self && (self = malloc(sizeof *self))) {
        *self = (watched){.lock = PTHREAD_MUTEX_INITIALIZER, .number = -1};
        table[number % FRONT_PLACES] = self;
    }
    return self;
}

static bool begin_instance(const beagle_call *call)
{
    watched *self = take_place(call->instance);
    front_instance *made = self ? front_lock(call->instance, "beagleCreateInstance") : NULL;
    if (!made)
        return false;
    const front_shape shape = made->shape;
    const hmsx_instance handle = made->handle;
    front_unlock(&made);
    verifier *checks = counts->verifies ? verifier_create(handle, &shape, counts) : NULL;
    if (counts->verifies && !checks)
        return false;

    pthread_mutex_lock(&self->lock);
    self->number = call->instance;
    self->shape = shape_of_creation(call);
    self->verifier = checks;
    counter_open(counts, &self->counter, handle, &shape);
    pthread_mutex_unlock(&self->lock);
    return true;
}

static int create(const beagle_call *call, BeagleInstanceDetails *details)
{
    const __auto_type asked = &call->CreateInstance;
    return plain_beagleCreateInstance(
        asked->tips, asked->partials_buffers, asked->compact_buffers, asked->states,
        asked->patterns, asked->eigens, asked->matrices, asked->categories, asked->scales,
        (int *)asked->resources, asked->resource_count, asked->preferred, asked->required, details);
}

static int create_watched(beagle_call *call, BeagleInstanceDetails *details)
{
    BeagleInstanceDetails made = {0};
    const double start = stopwatch_enter();
    call->instance = create(call, &made);
    const call_times times = stopwatch_leave(start);
    call->CreateInstance.granted = made.flags;
    call->CreateInstance.description = made.implDescription;
    if (call->instance >= 0 && !begin_instance(call)) {
        plain_beagleFinalizeInstance(call->instance);
        call->instance =
            front_report(BEAGLE_ERROR_OUT_OF_MEMORY, "beagleCreateInstance", "out of memory");
    }
    call->code = call->instance < 0 ? call->instance : BEAGLE_SUCCESS;
    note_call(call, NULL, times);
    note_error(call->code);
    if (call->instance >= 0 && details)
        *details = made;
    return call->instance;
}

int watch_creation(beagle_call *call, BeagleInstanceDetails *details)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    FRONT_COMPUTE();
    pthread_once(&once, start_watching);
    if (!settings_are_valid)
        return BEAGLE_ERROR_GENERAL;
    if (is_watching)
        return create_watched(call, details);
    const int number = create(call, details);
    if (number >= 0)
        counts->instances++;
    else
        count_error(counts, front_latest_report());
    return number;
}
