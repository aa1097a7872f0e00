/* What the library knows of an instance. The plugin holds the partials and the matrices. */
#ifndef HMSX_INSTANCE_H
#define HMSX_INSTANCE_H

#include "libhmsx/backend/registry.h"
#include "libhmsx/model/generator.h"
#include "libhmsx/process/budget.h"
#include "taint.h"

/* The state of anything that a step reads or writes. No step uses what is tainted, so one word
 * serves. */
typedef struct record {
    uint64_t mark; /* A taint; else the latest plan with a step that uses it, or 0. */
} record;

static inline taint cause_of(const record *item)
{
    return is_taint(item->mark) ? item->mark : 0;
}

typedef struct matrix_record {
    record use;
    double row_sum;
} matrix_record;

typedef struct model_record {
    record use;
    scratch storage; /* Of a vector. */
} model_record;

typedef struct vector_table {
    model_record *records;
    hmsx_vector *slots;
} vector_table;

typedef struct model_tables {
    hmsx_models view; /* For the plugin. */
    model_record *eigen_records;
    generator **generators; /* NULL until a slot is first set. */
    hmsx_eigen_system *eigens;
    hmsx_generator *generator_views;
    bool has_had_jumps;        /* Until then, no plan needs a series. */
    int32_t **category_models; /* For each slot: C slots of Q, or NULL. */
    vector_table frequencies, weights, rates;
    size_t *frequency_steps;
    double *unit_rates;
    double *pattern_weights;   /* With 0 in place of any that is not finite, ... */
    bool *bad_pattern_weights; /* ... which this marks. */
    uint64_t latest_version;
} model_tables;

typedef struct partition_record {
    int32_t pattern_count;
    int32_t site_order; /* The highest derivative among its site values. */
    taint site_cause;
    taint weight_cause; /* Of its pattern weights. */
    size_t listed_at;   /* Working space, to find a partition that a call lists twice. */
} partition_record;

typedef struct step_list {
    void *steps;
    size_t count, capacity;
} step_list;

typedef struct step_queue {
    uint64_t plan; /* The number of the plan being recorded, from 1. */
    step_list matrices, combinations, partials;
    step_list eigen_lists; /* Of C slots each. Steps point into it, so it never grows. */
} step_queue;

typedef struct instance {
    const hmsx_plugin *plugin; /* The device's own, or the guard before it. */
    hmsx_state *state;
    hmsx_shape shape;
    step_queue queue;

    int32_t partition_count;
    partition_record *partitions;
    int32_t *pattern_partitions; /* [N] */
    record *buffers;             /* [buffer][partition] */
    bool *holds_states;          /* [tip] */
    bool spells_out_unknowns;    /* Since a Q whose rows do not sum to 0; see calls/tips.h. */
    matrix_record *matrices;
    model_tables models;

    scratch call_space, tree_space, series_space, table_space;

    const device *device;
    char kernel[KERNEL_NAME_SIZE];
    char *note;
    bool device_failed;
    char failure[512]; /* The message of the latest failure. */
} instance;

/* Keeps the thread's message, and gives the taint for what the failed work should have written. */
COLD taint note_failure(instance *self, hmsx_status status);

static inline hmsx_status report_taint(const instance *self, taint cause)
{
    return cause ? explain_taint(cause, self->failure) : HMSX_OK;
}

static inline record *buffer_record(const instance *self, int32_t buffer, int32_t partition)
{
    return &self->buffers[(size_t)buffer * (size_t)self->partition_count + (size_t)partition];
}

/* The worst cause among a buffer's partitions, leaving out those with no patterns. */
static inline taint buffer_taint(const instance *self, int32_t buffer)
{
    taint cause = 0;
    for (int32_t partition = 0; partition < self->partition_count; partition++)
        if (self->partitions[partition].pattern_count > 0)
            cause = worse(cause, cause_of(buffer_record(self, buffer, partition)));
    return cause;
}

#endif
