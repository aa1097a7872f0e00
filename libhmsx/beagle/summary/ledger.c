#include "ledger.h"

#include "common/system/system.h"

ledger *ledger_create(char *path_template, bool wants_times)
{
    ledger *counts = system_share_new(path_template, sizeof *counts);
    if (!counts)
        return NULL;
    counts->size = sizeof *counts;
    counts->wants_counts = true;
    counts->wants_times = wants_times;
    return counts;
}

ledger *ledger_open(const char *path)
{
    ledger *counts = system_share_open(path, sizeof *counts);
    if (!counts || counts->size == sizeof *counts)
        return counts;
    ledger_close(counts);
    return NULL;
}

void ledger_close(ledger *counts)
{
    system_share_close(counts, sizeof *counts);
}

/* It takes no lock, since a process may die at any point. Two that race may list a kind twice. */
kind_account *ledger_account(ledger *counts, const instance_kind *kind)
{
    for (int k = 0; k < ledger_kind_count(counts); k++) {
        if (counts->kinds[k].is_ready && memcmp(&counts->kinds[k].kind, kind, sizeof *kind) == 0)
            return &counts->kinds[k];
    }
    const uint64_t place = counts->kind_count++;
    if (place >= LEDGER_KINDS)
        return &counts->others;
    counts->kinds[place].kind = *kind;
    counts->kinds[place].is_ready = true;
    return &counts->kinds[place];
}

uint64_t ledger_evaluations(const ledger *counts)
{
    uint64_t sum = counts->others.evaluations;
    for (int k = 0; k < ledger_kind_count(counts); k++)
        sum += counts->kinds[k].evaluations;
    return sum;
}

void tally_raise(tally *most, uint64_t value)
{
    uint64_t known = *most;
    while (known < value && !atomic_compare_exchange_weak(most, &known, value))
        continue;
}

void tally_lower(tally *least, uint64_t value)
{
    uint64_t known = *least;
    while ((known == 0 || known > value) && !atomic_compare_exchange_weak(least, &known, value))
        continue;
}
