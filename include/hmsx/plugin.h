/*
 * What libhmsx asks of a back end.
 *
 * A plugin is a module named hmsx-NAME.so that exports one hmsx_plugin, called hmsx_plugin_entry.
 * It does not link to libhmsx, and it is never unloaded. The formulas are those of hmsx.h.
 *
 * The library has checked every argument. A plugin sees only indices in range and finite numbers,
 * and no step reads a buffer, matrix or model slot that has no value. Any buffer, a tip that holds
 * states too, may be the input of any step. Calls on one state never overlap, but may come from any
 * thread, with floating-point traps off and rounding to nearest.
 *
 * A plugin owns its scaling: partials carry a power-of-two exponent per pattern and category, so
 * that no tree underflows. The states of such a row may share that exponent. The library knows when
 * they may lie too far apart for that, and then computes the patterns at risk itself. A plugin
 * never exits, aborts or prints; it returns host->fail(...).
 *
 * Five structs may gain members at their end: those named in hmsx_sizes. No other may, since arrays
 * of it would change their stride, or a plugin may have made one. A library loads the plugins of
 * any earlier plugin.h, and reads the members that their table lacks as 0 or NULL. It skips the
 * plugins of a later one, so a plugin may read every member that it was compiled with.
 */
#ifndef HMSX_PLUGIN_H
#define HMSX_PLUGIN_H

#include <hmsx/hmsx.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * A plugin with a higher number is skipped. With 1, its table ends before `sizes`, and it is given
 * no model that came later. The library answers a query of adjoints for it.
 */
#define HMSX_PLUGIN_ABI 2

/** The library's services. The pointer is good for the life of the process. */
typedef struct hmsx_host {
    size_t size;
    /** Stores the calling thread's error message, and returns `status`. */
    hmsx_status (*fail)(hmsx_status status, const char *format, ...)
        __attribute__((format(printf, 2, 3)));
    /**
     * Takes host memory from the process's budget, before it is allocated. On HMSX_ERROR_MEMORY
     * nothing is taken, and the calling thread's message is set. Any thread may call these two.
     */
    hmsx_status (*reserve_memory)(uint64_t bytes);
    void (*release_memory)(uint64_t bytes);
    /** How many threads the process may run: its affinity, cgroup quota and OMP_NUM_THREADS. */
    int32_t (*thread_budget)(void);
} hmsx_host;

/** As hmsx_device_info. The strings last for the life of the process. */
typedef struct hmsx_plugin_device {
    const char *description;
    const char *kernels;
    const char *problem;
    uint64_t memory_bytes;
    uint32_t features;
} hmsx_plugin_device;

/** hmsx_config with its defaults filled in. Dense buffers and matrices fit in 2^47 bytes. */
typedef struct hmsx_shape {
    int32_t tip_count, state_count, pattern_count, category_count;
    int32_t buffer_count, matrix_count, model_count;
    int32_t thread_limit; /**< From 1 to the thread budget. */
    hmsx_precision precision;
    int32_t device;     /**< Position in the plugin's own list. */
    const char *kernel; /**< One of the device's kernels, never NULL; good during the call. */
} hmsx_shape;

/**
 * Host memory that an instance will need, with the kindest data and with the worst. The library
 * refuses the instance if `least` does not fit. `most` is advice, and never a ground for refusal.
 */
typedef struct hmsx_memory_need {
    uint64_t least, most;
} hmsx_memory_need;

typedef struct hmsx_usage {
    uint64_t memory_bytes;
    int32_t thread_count;
} hmsx_usage;

typedef enum hmsx_buffer_form {
    HMSX_BUFFER_STATES,       /**< int32_t [N], from 0 to S, where S is the unknown state. */
    HMSX_BUFFER_TIP_PARTIALS, /**< double [N][S], for every category. */
    HMSX_BUFFER_PARTIALS      /**< double [C][N][S]. */
} hmsx_buffer_form;

/* ---- Models ----
 *
 * The library holds these. A slot's version changes whenever its values do, so a plugin can keep
 * what it derives from them. Version 0 marks a slot without usable values. */

typedef struct hmsx_vector {
    uint64_t version;
    const double *values;
} hmsx_vector;

/** Of a Q that the client gave directly, only the version is set. Its generator has `jumps`. */
typedef struct hmsx_eigen_system {
    uint64_t version;
    const double *vectors, *inverse; /**< [S][S] */
    const double *real;              /**< [S] */
    const double *imaginary;         /**< NULL if all are 0. A pair is (a, b), then (a, -b). */
} hmsx_eigen_system;

/** What the library has recovered from an eigen system. It shares that system's version. */
typedef struct hmsx_generator {
    /** V W is the identity but for rounding. So exp(Q d) is I + V (exp(values d) - 1) W. */
    int32_t inverts;
    /**
     * Q, [S][S]; NULL if the system is of no rate matrix. No entry off the diagonal is negative,
     * but for the slight ones that hmsx_set_rate_matrix() allows.
     */
    const double *rates;
    /** I + Q / speed, [S][S]; NULL unless some rate is exactly 0, or Q was given directly. */
    const double *jumps;
    double speed;
    /** [S], with `rates`: not 0 where that row of exp(Q d) sums to 1 at every distance. */
    const uint8_t *conserving;
    /** With `jumps`: from any state to any other, the product of some route's is this or more. */
    double least_route;
} hmsx_generator;

typedef struct hmsx_models {
    const hmsx_eigen_system *eigens;
    const hmsx_vector *frequencies, *category_weights;
    const hmsx_vector *category_rates; /**< One more slot, at model_count, holds rates of 1. */
    hmsx_vector pattern_weights;
    const hmsx_generator *generators; /**< One for each of the eigens. */
    /** For each slot of frequencies: how far apart two categories' lie. It is S, or 0 if shared. */
    const size_t *frequency_steps;
} hmsx_models;

/* ---- Plans ----
 *
 * A plan is all that was recorded since the last one, and at most one kind of query. No step writes
 * a matrix, or a partition of a buffer, that an earlier step read or wrote. So any order that
 * computes a value before it is read will do; the order of the plan's fields is one. */

typedef struct hmsx_matrix_step {
    int32_t matrix, eigen, rates, order; /**< The row sum is 1 for order 0, else 0. */
    double length;                       /**< Not negative. */
    const int32_t *category_eigens;      /**< C slots that replace `eigen`, or NULL. */
} hmsx_matrix_step;

enum { HMSX_MOST_TERMS = 48 };

/**
 * How to build one category of a matrix whose generator has `jumps`, so that each entry is right
 * relative to itself. No term is negative until the last stage. In double:
 *
 *  1. Add up exp(-mean) mean^k / k! jumps^k, for k from 0 to terms - 1.
 *  2. Square that, `squarings` times. After each, divide every conserving row by its sum.
 *  3. Multiply by the category's rate times Q, `order` times.
 */
typedef struct hmsx_series {
    double mean;
    int32_t terms; /**< Up to HMSX_MOST_TERMS; 0 if the generator has no jumps. */
    int32_t squarings;
} hmsx_series;

typedef struct hmsx_combination_step {
    hmsx_combination_kind kind;
    int32_t result, first, second;
    double row_sum; /**< Of the result. */
} hmsx_combination_step;

typedef enum hmsx_step_kind {
    HMSX_STEP_POSTORDER,    /**< hmsx_operation: first is left, second is right. */
    HMSX_STEP_PREORDER,     /**< hmsx_preorder_operation: first is parent, second is sibling. */
    HMSX_STEP_ROOT_PREORDER /**< first is a slot of frequencies; the other inputs are unused. */
} hmsx_step_kind;

/** Writes the patterns of one partition of one buffer. */
typedef struct hmsx_partials_step {
    hmsx_step_kind kind;
    int32_t partition, destination;
    int32_t first, first_matrix;
    int32_t second, second_matrix;
} hmsx_partials_step;

/** Also stores the partition's site values, up to `order`, for get_sites. */
typedef struct hmsx_likelihood_query {
    int32_t partition; /**< No two queries of a plan share one. It may have no patterns. */
    int32_t order;     /**< The highest derivative wanted; above 0, every component is an edge. */
    const hmsx_component *components;
    size_t component_count;
    hmsx_result *result;
} hmsx_likelihood_query;

/** Over all partitions that have patterns; in an empty one, a buffer may have no value. */
typedef struct hmsx_derivative_query {
    int32_t weights;
    const hmsx_derivative_edge *edges;
    size_t edge_count;
    double *sums, *squares, *by_pattern; /**< Each may be NULL. */
} hmsx_derivative_query;

/** Over all partitions that have patterns; in an empty one, a buffer may have no value. */
typedef struct hmsx_cross_product_query {
    int32_t rates, weights;
    const hmsx_cross_product_edge *edges;
    size_t edge_count;
    double *table; /**< [S][S], overwritten. */
} hmsx_cross_product_query;

/** A node's post-order buffer, and the operation that has computed its pre-order one. */
typedef struct hmsx_adjoint_edge {
    int32_t postorder;
    hmsx_preorder_operation above;
} hmsx_adjoint_edge;

/**
 * The log-likelihood's derivatives by the entries of each edge's matrix, and by the frequencies,
 * but for each category's weight as a factor. A pattern's share is its weight over its likelihood,
 * which is sum_c w[c] (pre . post) at the root, and the same at any of the edges' nodes.
 *
 *     tables[edge][c][j][i] = sum of share * parent[i] * (sibling_matrix x sibling)[i] * post[j]
 *     root[c][j]            = sum of share * post[j], at the root
 *
 * An unknown state is all ones. The sums go over all partitions that have patterns. The library
 * computes a table again if it is not finite.
 */
typedef struct hmsx_adjoint_query {
    int32_t weights, root_postorder, root_preorder;
    const hmsx_adjoint_edge *edges;
    size_t edge_count;
    double *tables, *root; /**< Overwritten. */
} hmsx_adjoint_query;

typedef struct hmsx_plan {
    const hmsx_models *models;
    const hmsx_matrix_step *matrices; /**< Independent of each other. */
    size_t matrix_count;
    const hmsx_combination_step *combinations;
    size_t combination_count;
    const hmsx_partials_step *partials;
    size_t partials_count;
    const hmsx_likelihood_query *likelihoods;
    size_t likelihood_count;
    const hmsx_derivative_query *derivatives;       /**< Or NULL. */
    const hmsx_cross_product_query *cross_products; /**< Or NULL. */
    const hmsx_series *series;          /**< [matrix_count][C]; NULL if all would have 0 terms. */
    const hmsx_adjoint_query *adjoints; /**< Or NULL. */
} hmsx_plan;

/* ---- The plugin ---- */

/** A plugin's own record of an instance. */
typedef struct hmsx_state hmsx_state;

/** The sizes of the structs that grow. They tell which plugin.h a plugin was compiled with. */
typedef struct hmsx_sizes {
    size_t host, shape, models, plan, plugin;
} hmsx_sizes;

#define HMSX_SIZES                                                                                 \
    {                                                                                              \
        sizeof(hmsx_host), sizeof(hmsx_shape), sizeof(hmsx_models), sizeof(hmsx_plan),             \
            sizeof(hmsx_plugin)                                                                    \
    }

/**
 * After HMSX_ERROR_DEVICE, only destroy is called. After any other error, a setter has changed
 * nothing, and run has spoiled only what its plan writes.
 */
typedef struct hmsx_plugin {
    uint32_t abi; /**< HMSX_PLUGIN_ABI */
    const char *name;

    /**
     * Called once, before all else, and only when the plugin's devices are wanted. `folder` holds
     * the plugin's file. With no device to list, it fails with the reason and the remedy.
     */
    hmsx_status (*list_devices)(const hmsx_host *host, const char *folder,
                                const hmsx_plugin_device **devices, size_t *count);

    /**
     * Says whether a device can serve a shape, whose precision and kernel it has listed. Allocates
     * nothing. A "no" is HMSX_ERROR_MEMORY or HMSX_ERROR_NO_DEVICE, with the reason.
     */
    hmsx_status (*check)(const hmsx_shape *shape, hmsx_memory_need *need);

    hmsx_status (*create)(const hmsx_shape *shape, hmsx_state **state);
    void (*destroy)(hmsx_state *state);
    void (*get_usage)(const hmsx_state *state, hmsx_usage *usage);

    /** NULL unless a device has HMSX_DEVICE_THREADS. */
    hmsx_status (*set_thread_limit)(hmsx_state *state, int32_t thread_limit);

    /** Takes the partition of each of the N patterns. Buffers keep the values that they have. */
    hmsx_status (*set_partitions)(hmsx_state *state, int32_t partition_count,
                                  const int32_t *partitions);

    /** Only tips are given states or tip partials. */
    hmsx_status (*set_buffer)(hmsx_state *state, int32_t buffer, hmsx_buffer_form form,
                              const void *data);

    /**
     * Writes [C][N][S] values and [C][N] exponents, split in any way. For patterns that have no
     * value, it may write anything.
     */
    hmsx_status (*get_buffer)(hmsx_state *state, int32_t buffer, double *values,
                              int32_t *exponents);

    hmsx_status (*set_matrix)(hmsx_state *state, int32_t matrix, const double *values,
                              double row_sum);
    hmsx_status (*get_matrix)(hmsx_state *state, int32_t matrix, double *values);

    /** A result that overflows, or a negative likelihood, is left as NaN or infinity. */
    hmsx_status (*run)(hmsx_state *state, const hmsx_plan *plan);

    /** Writes N site values. For patterns that have none, it may write anything. */
    hmsx_status (*get_sites)(hmsx_state *state, int32_t order, double *values);

    /** HMSX_SIZES. A plugin that leaves it out may use nothing that came after plugin ABI 1. */
    hmsx_sizes sizes;

    /**
     * May be NULL. Called after a device was timed, which it may have been for nothing. Unless an
     * instance is on the device, it frees what was kept for later ones, such as a driver's context.
     * Other threads may be creating instances. It leaves the error message alone.
     */
    void (*release_device)(int32_t device);

    /**
     * Optional. Sets any buffer from what get_buffer wrote, for the same device in either
     * precision. With it, the library can move an instance from single precision to double. What
     * had overflowed then comes here, and to set_matrix, as it was read.
     */
    hmsx_status (*set_scaled_buffer)(hmsx_state *state, int32_t buffer, const double *values,
                                     const int32_t *exponents);

    /** Not 0 if every number has an exponent of its own. The library then recomputes nothing. */
    int32_t has_full_range;
} hmsx_plugin;

HMSX_API extern const hmsx_plugin hmsx_plugin_entry;

#ifdef __cplusplus
}
#endif

#endif
