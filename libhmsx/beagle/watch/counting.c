#include "counting.h"

#include "common/system/system.h"

#include <stdio.h>

/* An instance's memory is looked at after 1, 2, 4 and so on queries, and then this often. */
enum { LOOK_EVERY = 256 };

static bool get_details(const counter *own, hmsx_details *details)
{
    *details = (hmsx_details){.size = sizeof *details};
    return hmsx_get_details(own->handle, details) == HMSX_OK;
}

static bool asked_for_single(const counter *own)
{
    return own->shape.flags & BEAGLE_FLAG_PRECISION_SINGLE;
}

static void look_at(ledger *counts, counter *own)
{
    if (counts->wants_times)
        tally_raise(&counts->process_peak_bytes, system_usage().peak_bytes);
    hmsx_details details;
    if (!get_details(own, &details))
        return;
    const uint64_t growth = details.memory_bytes - own->memory_bytes;
    tally_raise(&counts->peak_memory_bytes,
                atomic_fetch_add(&counts->memory_bytes, growth) + growth);
    own->memory_bytes = details.memory_bytes;
    if (!own->account)
        return;
    tally_raise(&own->account->most_threads, (uint64_t)details.thread_count);
    if (asked_for_single(own) && details.precision == HMSX_DOUBLE && !own->has_moved) {
        own->has_moved = true;
        own->account->moved_to_double++;
    }
}

static kind_account *open_account(ledger *counts, const counter *own)
{
    const front_shape *shape = &own->shape;
    instance_kind kind = {.states = shape->states,
                          .categories = shape->categories,
                          .is_single = asked_for_single(own)};
    hmsx_details details;
    if (get_details(own, &details)) {
        snprintf(kind.device, sizeof kind.device, "%s", details.device);
        snprintf(kind.description, sizeof kind.description, "%s", details.description);
        snprintf(kind.kernel, sizeof kind.kernel, "%s", details.kernel);
    }
    kind_account *account = ledger_account(counts, &kind);
    account->instances++;
    tally_lower(&account->least_tips, (uint64_t)shape->tips);
    tally_raise(&account->most_tips, (uint64_t)shape->tips);
    tally_lower(&account->least_patterns, (uint64_t)shape->patterns);
    tally_raise(&account->most_patterns, (uint64_t)shape->patterns);
    return account;
}

void counter_open(ledger *counts, counter *own, hmsx_instance handle, const front_shape *shape)
{
    *own = (counter){.handle = handle, .shape = *shape};
    counts->instances++;
    look_at(counts, own);
}

void counter_close(ledger *counts, counter *own)
{
    look_at(counts, own);
    counts->memory_bytes -= own->memory_bytes;
}

void count_query(ledger *counts, counter *own, bool is_a_gradient)
{
    if (!own->account)
        own->account = open_account(counts, own);
    if (is_a_gradient)
        own->account->gradients++;
    else
        own->account->evaluations++;
    if (own->nanoseconds > 0)
        own->account->nanoseconds += own->nanoseconds;
    own->nanoseconds = 0;

    const uint64_t queries = ++own->queries;
    if (queries % LOOK_EVERY == 0 || (queries & (queries - 1)) == 0)
        look_at(counts, own);
}

void count_time(ledger *counts, counter *own, call_times times)
{
    if (times.library > 0)
        counts->busy_nanoseconds += (uint64_t)(1e9 * times.library);
    if (own)
        own->nanoseconds += (uint64_t)(1e9 * times.call);
}

void count_call(ledger *counts, counter *own, const beagle_call *call, call_times times)
{
    count_time(counts, own, times);
    if (!own || !(is_likelihood(call->kind) || is_gradient(call->kind)) || !has_answers(call))
        return;
    if (call->code == BEAGLE_ERROR_FLOATING_POINT)
        counts->not_finite++;
    count_query(counts, own, is_gradient(call->kind));
}

void count_error(ledger *counts, const char *message)
{
    if (counts->errors++ == 0)
        snprintf(counts->first_error, sizeof counts->first_error, "%s", message);
}
