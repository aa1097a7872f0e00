/*
 * hmsx: phylogenetic likelihoods and gradients.
 *
 * An instance holds one alignment, numbered buffers of partial likelihoods, numbered transition
 * matrices and numbered models. Updates are only checked and recorded; they run when a result is
 * wanted. Each call uses its inputs as they were when it was made. Rescaling is automatic and
 * exact.
 *
 * Rules for every function:
 *  - It returns HMSX_OK or an error that hmsx_last_error() explains. A call refused with
 *    HMSX_ERROR_ARGUMENT changes nothing.
 *  - Arrays come with their length in elements, and are copied. An empty array may be NULL.
 *  - Setters and updates accept values that are not finite, since samplers propose them. A result
 *    that depends on one, or on an input that was never set, is NaN, with an error that names it.
 *  - Any thread may call it. Threads that share an instance take turns.
 *
 * Below, S is the number of states, N of site patterns and C of rate categories. Arrays are
 * row-major.
 */
#ifndef HMSX_HMSX_H
#define HMSX_HMSX_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef _WIN32
#define HMSX_API
#else
#define HMSX_API __attribute__((visibility("default")))
#endif

/* Define HMSX_WARN_UNUSED_STATUS before this header, and the compiler warns of an ignored status.
 */
#ifdef HMSX_WARN_UNUSED_STATUS
#define HMSX_CHECKED __attribute__((warn_unused_result))
#else
#define HMSX_CHECKED
#endif

/* ---- Status ---- */

typedef enum hmsx_status {
    HMSX_OK = 0,
    HMSX_ERROR_ARGUMENT = -1,   /**< A NULL pointer, or an index, length or size out of range. */
    HMSX_ERROR_HANDLE = -2,     /**< The instance was destroyed, or never existed. */
    HMSX_ERROR_MEMORY = -3,     /**< The work does not fit; the message gives the bytes needed. */
    HMSX_ERROR_NO_DEVICE = -4,  /**< No device that was asked for can serve the configuration. */
    HMSX_ERROR_UNSET = -5,      /**< The result depends on an input that was never set. */
    HMSX_ERROR_NOT_FINITE = -6, /**< The result depends on NaN, infinity or a negative length. */
    HMSX_ERROR_DEVICE = -7      /**< The device failed. The instance can only be destroyed. */
} hmsx_status;

/** The library's version, as "major.minor.patch". */
HMSX_API const char *hmsx_version(void);

/** A few fixed words for a status, such as "out of memory". Never NULL. */
HMSX_API const char *hmsx_status_text(hmsx_status status);

/** A sentence on the calling thread's latest error; valid until its next call. Never NULL. */
HMSX_API const char *hmsx_last_error(void);

/* ---- Plugins and devices ----
 *
 * A struct that starts with `size` may grow in later versions. Zero it and set `size` to its
 * sizeof before passing it, also for output. The library reads and writes nothing past `size`. Of
 * the fields that it does not know, inputs must be zero, and outputs are left as they are. Strings
 * in these structs belong to the library. */

typedef struct hmsx_plugin_info {
    size_t size;
    const char *name;    /**< Such as "cpu"; the file's name if it did not load. */
    const char *path;    /**< The file. */
    const char *problem; /**< Why it was skipped or has no device, with the remedy; else NULL. */
    int32_t loaded;      /**< 0 if it was skipped. */
} hmsx_plugin_info;

/** Bits of hmsx_device_info.features. */
enum {
    HMSX_DEVICE_DOUBLE = 1 << 0,    /**< Computes in double precision. */
    HMSX_DEVICE_SINGLE = 1 << 1,    /**< Computes in single precision. */
    HMSX_DEVICE_THREADS = 1 << 2,   /**< Uses the host's threads, under the thread limit. */
    HMSX_DEVICE_GPU = 1 << 3,       /**< A graphics card or other accelerator, not a CPU. */
    HMSX_DEVICE_ON_REQUEST = 1 << 4 /**< Used only when named, never by "auto". */
};

typedef struct hmsx_device_info {
    size_t size;
    const char *name;        /**< For hmsx_config.device: "PLUGIN:NUMBER", such as "cuda:0". */
    const char *plugin;      /**< The plugin's name. */
    const char *description; /**< The hardware's own name. */
    const char *kernels;     /**< Choices for hmsx_config.kernel, best first, between spaces. */
    const char *problem;     /**< Why it cannot be used, with the remedy; else NULL. */
    uint64_t memory_bytes;   /**< Its whole memory; 0 if it uses the host's. */
    uint32_t features;       /**< HMSX_DEVICE_ bits. */
} hmsx_device_info;

/** Counts the plugin files found, skipped ones too. The list is fixed for the process. */
HMSX_API HMSX_CHECKED hmsx_status hmsx_get_plugin_count(size_t *count);
HMSX_API HMSX_CHECKED hmsx_status hmsx_get_plugin_info(size_t index, hmsx_plugin_info *info);

/** Counts the devices of all plugins. The list is fixed for the process; "cpu:0" comes first. */
HMSX_API HMSX_CHECKED hmsx_status hmsx_get_device_count(size_t *count);
HMSX_API HMSX_CHECKED hmsx_status hmsx_get_device_info(size_t index, hmsx_device_info *info);

/* ---- Instances ---- */

/** Names an instance. 0 is never valid, and no value is used twice in a process. */
typedef uint64_t hmsx_instance;

/**
 * How partials are held. Matrices are built, and site values summed, in double either way. An
 * instance goes from single to double by itself when its numbers lie too far apart for floats.
 */
typedef enum hmsx_precision { HMSX_DOUBLE = 0, HMSX_SINGLE = 1 } hmsx_precision;

enum {
    HMSX_NONE = -1,    /**< In place of an optional index. */
    HMSX_MISSING = -1, /**< A tip state that is not known. */
    HMSX_MAX_STATES = 4096,
    HMSX_MAX_CATEGORIES = 4096
};

/** Only the first four fields are needed; zero selects the default of the others. */
typedef struct hmsx_config {
    size_t size;
    int32_t tip_count;      /**< 0 or more. Buffers 0 to tip_count - 1 are the tips. */
    int32_t state_count;    /**< S, from 2 to HMSX_MAX_STATES. */
    int32_t pattern_count;  /**< N, 1 or more. */
    int32_t category_count; /**< C, up to HMSX_MAX_CATEGORIES. Default 1. */
    int32_t buffer_count;   /**< Tips included. Default: two per node of a rooted tree. */
    int32_t matrix_count;   /**< Default: two per node of a rooted tree. */
    int32_t model_count;    /**< Slots in each of the four model tables. Default 1. */
    int32_t thread_limit;   /**< At most this many threads. Default: the process's share. */
    hmsx_precision precision;
    /**
     * A device ("cuda:1"), a plugin for the first of its devices that can serve ("cuda"), or "auto"
     * for the fastest on this shape. In a list ("cuda,cpu"), one that cannot serve gives way to the
     * next. Default "cpu".
     */
    const char *device;
    const char *kernel; /**< One of hmsx_device_info.kernels, such as "sse2". Default: the best. */
} hmsx_config;

/** Strings here last until the instance is destroyed. */
typedef struct hmsx_details {
    size_t size;
    const char *device;       /**< As hmsx_device_info.name. */
    const char *description;  /**< As hmsx_device_info.description. */
    const char *kernel;       /**< The kernel in use, such as "avx2". */
    const char *note;         /**< Why devices earlier in the list gave way; "" if none did. */
    uint64_t memory_bytes;    /**< What the instance holds on its device now. */
    hmsx_precision precision; /**< The present one. */
    int32_t thread_count;     /**< The most threads that it will use. */
} hmsx_details;

/**
 * Creates an instance. On failure *instance is 0. The error is HMSX_ERROR_MEMORY if a device was
 * refused only for the size of the work, and otherwise HMSX_ERROR_NO_DEVICE, with each reason.
 */
HMSX_API HMSX_CHECKED hmsx_status hmsx_create(const hmsx_config *config, hmsx_instance *instance);

/** Frees an instance, after any call that another thread has under way in it. */
HMSX_API hmsx_status hmsx_destroy(hmsx_instance instance);

HMSX_API HMSX_CHECKED hmsx_status hmsx_get_details(hmsx_instance instance, hmsx_details *details);

/** Changes hmsx_config.thread_limit. Results have the same bits for any limit. */
HMSX_API HMSX_CHECKED hmsx_status hmsx_set_thread_limit(hmsx_instance instance,
                                                        int32_t thread_limit);

/**
 * Briefly times a full evaluation of synthetic data of the given shape, on the device that
 * hmsx_create() would choose. The answer is remembered for the process.
 */
HMSX_API HMSX_CHECKED hmsx_status hmsx_measure(const hmsx_config *config, double *seconds);

/* ---- The alignment ---- */

/** Sets a tip from N states. HMSX_MISSING, and any value of S or more, is an unknown state. */
HMSX_API HMSX_CHECKED hmsx_status hmsx_set_tip_states(hmsx_instance instance, int32_t tip,
                                                      const int32_t *states, size_t count);

/**
 * Sets a tip from N sets of states, none empty. A set is (S + 63) / 64 words, and has state s if
 * bit s % 64 of its word s / 64 is 1.
 */
HMSX_API HMSX_CHECKED hmsx_status hmsx_set_tip_sets(hmsx_instance instance, int32_t tip,
                                                    const uint64_t *sets, size_t count);

/** Sets a tip from [N][S] partial likelihoods, which serve every category. */
HMSX_API HMSX_CHECKED hmsx_status hmsx_set_tip_partials(hmsx_instance instance, int32_t tip,
                                                        const double *partials, size_t count);

/** Sets how many sites each of the N patterns stands for. Default 1; 0 leaves a pattern out. */
HMSX_API HMSX_CHECKED hmsx_status hmsx_set_pattern_weights(hmsx_instance instance,
                                                           const double *weights, size_t count);

/**
 * Puts each of the N patterns, in any order, in a partition from 0 to partition_count - 1. Buffers
 * keep their values. Until this is called, all patterns are in partition 0.
 */
HMSX_API HMSX_CHECKED hmsx_status hmsx_set_pattern_partitions(hmsx_instance instance,
                                                              int32_t partition_count,
                                                              const int32_t *partitions,
                                                              size_t count);

/* ---- Models: four separate tables of model_count slots ---- */

/**
 * Sets a rate matrix Q from its [S][S] entries, in the same table as hmsx_set_eigen_system(). It
 * need not be reversible, or have an eigen system. Its rows need not sum to 0: an unknown state at
 * a tip is the sum over all states in any case.
 *
 * A negative rate off the diagonal counts as not finite. But one down to -1e-4 times the largest
 * magnitude in Q is taken as it is, so that finite differences work at a rate of 0.
 */
HMSX_API HMSX_CHECKED hmsx_status hmsx_set_rate_matrix(hmsx_instance instance, int32_t model,
                                                       const double *rates, size_t count);

/**
 * Sets a rate matrix Q = V diag(values) W, from V and W, each [S][S] (matrix_count elements), and
 * its S eigenvalues (value_count).
 *
 * `imaginary` is NULL for real eigenvalues. A non-zero imaginary part b at i, with real part a,
 * pairs i with i + 1, whose own entries are ignored: their block of the middle factor is
 * [[a, b], [-b, a]], and V and W stay real.
 */
HMSX_API HMSX_CHECKED hmsx_status hmsx_set_eigen_system(hmsx_instance instance, int32_t model,
                                                        const double *vectors,
                                                        const double *inverse, size_t matrix_count,
                                                        const double *real, const double *imaginary,
                                                        size_t value_count);

/** Sets the S state frequencies at the root. They need not sum to 1. */
HMSX_API HMSX_CHECKED hmsx_status hmsx_set_frequencies(hmsx_instance instance, int32_t model,
                                                       const double *frequencies, size_t count);

/** The same, from [C][S] frequencies: each category has its own. */
HMSX_API HMSX_CHECKED hmsx_status hmsx_set_category_frequencies(hmsx_instance instance,
                                                                int32_t model,
                                                                const double *frequencies,
                                                                size_t count);

/** Sets the C category weights. They need not sum to 1. */
HMSX_API HMSX_CHECKED hmsx_status hmsx_set_category_weights(hmsx_instance instance, int32_t model,
                                                            const double *weights, size_t count);

/** Sets the C category rates. Default 1. A negative rate counts as not finite. */
HMSX_API HMSX_CHECKED hmsx_status hmsx_set_category_rates(hmsx_instance instance, int32_t model,
                                                          const double *rates, size_t count);

/* ---- Whole trees ----
 *
 * A tree has node_count nodes, tips first, the others in any order. parents[i] is the parent of
 * node i, or HMSX_NONE at the root, and lengths[i] the branch above it (ignored at the root). An
 * inner node has two children or more, so an unrooted tree is given with three at its root.
 *
 * `model` is the slot used in all four tables. Node i is computed into buffer i with matrix i. Any
 * tree takes B = 2 * tip_count - 1 of each, as a binary one does. */

/**
 * Makes a mixture: in whole-tree calls with slot `model`, category c takes its Q from slot
 * models[c]. A count of 0, in place of C, undoes it.
 */
HMSX_API HMSX_CHECKED hmsx_status hmsx_set_category_models(hmsx_instance instance, int32_t model,
                                                           const int32_t *models, size_t count);

HMSX_API HMSX_CHECKED hmsx_status hmsx_tree_log_likelihood(hmsx_instance instance, int32_t model,
                                                           const int32_t *parents,
                                                           const double *lengths, size_t node_count,
                                                           double *log_likelihood);

/**
 * Also gives gradient[i], the derivative of the log-likelihood by lengths[i] (0 at the root), in
 * time linear in the tree. Node i's pre-order partials go into buffer B + i, as they do in the
 * calls that follow.
 */
HMSX_API HMSX_CHECKED hmsx_status hmsx_tree_gradient(hmsx_instance instance, int32_t model,
                                                     const int32_t *parents, const double *lengths,
                                                     size_t node_count, double *log_likelihood,
                                                     double *gradient);

/** Arrays for derivatives of the log-likelihood. Each may be NULL, with a count of 0. */
typedef struct hmsx_gradients {
    size_t size;
    double *lengths; /**< [node_count], with 0 at the root. */
    size_t length_count;
    double *rate_matrix; /**< [C][S][S], by each category's Q; or [S][S], their sum. */
    size_t rate_matrix_count;
    double *frequencies; /**< [C][S], by each category's; or [S], their sum. */
    size_t frequency_count;
    double *category_rates; /**< [C] */
    size_t category_rate_count;
    double *category_weights; /**< [C] */
    size_t category_weight_count;
} hmsx_gradients;

/**
 * Gives the log-likelihood and its exact derivatives. Each entry is varied alone, those on Q's
 * diagonal too. A Q that was set as an eigen system must be a rate matrix whose rows sum to 0. If
 * the log-likelihood is minus infinity, the derivatives are NaN.
 */
HMSX_API HMSX_CHECKED hmsx_status hmsx_tree_model_gradient(hmsx_instance instance, int32_t model,
                                                           const int32_t *parents,
                                                           const double *lengths, size_t node_count,
                                                           double *log_likelihood,
                                                           const hmsx_gradients *gradients);

/**
 * Writes [N][C] probabilities: of each category, given each pattern. The tree needs two tips or
 * more. An impossible pattern gets NaN, and gives HMSX_ERROR_NOT_FINITE unless its weight is 0.
 */
HMSX_API HMSX_CHECKED hmsx_status hmsx_tree_category_posteriors(
    hmsx_instance instance, int32_t model, const int32_t *parents, const double *lengths,
    size_t node_count, double *posteriors, size_t count);

/** The same for the states at some nodes, which may be tips: [chosen_count][N][S]. */
HMSX_API HMSX_CHECKED hmsx_status
hmsx_tree_state_posteriors(hmsx_instance instance, int32_t model, const int32_t *parents,
                           const double *lengths, size_t node_count, const int32_t *chosen,
                           size_t chosen_count, double *posteriors, size_t count);

/* ---- Matrices: [C][S][S], from the parent's state (row) to the child's (column) ---- */

/** matrix = d^order / dt^order of exp(Q r t) at t = length, for each category's rate r. */
typedef struct hmsx_matrix_update {
    int32_t matrix;
    int32_t eigen; /**< Slot of Q. */
    int32_t rates; /**< Slot of the rates, or HMSX_NONE for rates of 1. */
    int32_t order; /**< 0 for probabilities, whose negative rounding errors become 0; 1 or 2. */
    double length; /**< Below -1e-12 it counts as not finite; from there to 0, as 0. */
} hmsx_matrix_update;

HMSX_API HMSX_CHECKED hmsx_status hmsx_update_matrices(hmsx_instance instance,
                                                       const hmsx_matrix_update *updates,
                                                       size_t count);

/** The same, but category c takes its Q from slot eigens[c], and updates[].eigen is ignored. */
HMSX_API HMSX_CHECKED hmsx_status hmsx_update_matrices_by_category(
    hmsx_instance instance, const int32_t *eigens, size_t category_count,
    const hmsx_matrix_update *updates, size_t count);

typedef enum hmsx_combination_kind {
    HMSX_MATRIX_PRODUCT = 0,  /**< first x second: one stretch of a branch, then the next. */
    HMSX_MATRIX_SUM = 1,      /**< first + second. */
    HMSX_MATRIX_TRANSPOSE = 2 /**< first, transposed; second is ignored. */
} hmsx_combination_kind;

/** Acts on each category. The result may not be one of its own operands. */
typedef struct hmsx_matrix_combination {
    hmsx_combination_kind kind;
    int32_t result, first, second;
} hmsx_matrix_combination;

/** Combines matrices, in the order given. */
HMSX_API HMSX_CHECKED hmsx_status hmsx_combine_matrices(hmsx_instance instance,
                                                        const hmsx_matrix_combination *combinations,
                                                        size_t count);

/**
 * Sets a matrix from [C][S][S] values. `row_sum` is what a tip of unknown state reads in place of a
 * column: 1 for probabilities, 0 for derivatives and rate matrices.
 */
HMSX_API HMSX_CHECKED hmsx_status hmsx_set_matrix(hmsx_instance instance, int32_t matrix,
                                                  const double *values, size_t count,
                                                  double row_sum);

/** Reads [C][S][S] values. With HMSX_ERROR_UNSET or HMSX_ERROR_NOT_FINITE they are NaN. */
HMSX_API HMSX_CHECKED hmsx_status hmsx_get_matrix(hmsx_instance instance, int32_t matrix,
                                                  double *values, size_t count);

/* ---- Partials: [C][N][S] ----
 *
 * The operations of a call act in order. A destination may be neither one of its own inputs nor a
 * tip that holds states. In the _by_partition forms, operations[k] touches only the patterns of
 * partitions[k]. */

/** destination = (left_matrix x left) * (right_matrix x right), state by state. */
typedef struct hmsx_operation {
    int32_t destination;
    int32_t left, left_matrix;
    int32_t right, right_matrix;
} hmsx_operation;

HMSX_API HMSX_CHECKED hmsx_status hmsx_update_partials(hmsx_instance instance,
                                                       const hmsx_operation *operations,
                                                       size_t count);
HMSX_API HMSX_CHECKED hmsx_status
hmsx_update_partials_by_partition(hmsx_instance instance, const hmsx_operation *operations,
                                  const int32_t *partitions, size_t count);

/** Sets any buffer, a tip too, from [C][N][S] values. */
HMSX_API HMSX_CHECKED hmsx_status hmsx_set_partials(hmsx_instance instance, int32_t buffer,
                                                    const double *partials, size_t count);

/**
 * Reads any buffer. The true value is partials[c][p][s] * 2^exponents[c][p], where the largest of
 * the S magnitudes is in [0.5, 1), or all are 0 and so is the exponent. If `exponents` is NULL,
 * true values are written, which may underflow to 0. A tip's states read as 0 and 1, an unknown
 * one as all 1. With HMSX_ERROR_UNSET or HMSX_ERROR_NOT_FINITE, the partitions at fault are NaN and
 * the others are right.
 */
HMSX_API HMSX_CHECKED hmsx_status hmsx_get_partials(hmsx_instance instance, int32_t buffer,
                                                    double *partials, size_t count,
                                                    int32_t *exponents, size_t exponent_count);

/** Runs what has been recorded. No result needs this; it is for timing. */
HMSX_API HMSX_CHECKED hmsx_status hmsx_flush(hmsx_instance instance);

/* ---- Likelihoods ----
 *
 * A likelihood that is truly zero gives minus infinity and HMSX_OK. */

/** The log-likelihood at a root, with the frequencies and category weights in slot `model`. */
HMSX_API HMSX_CHECKED hmsx_status hmsx_root_log_likelihood(hmsx_instance instance, int32_t model,
                                                           int32_t buffer, double *log_likelihood);

/** The same across the edge, with the given matrix, that joins two halves of an unrooted tree. */
HMSX_API HMSX_CHECKED hmsx_status hmsx_edge_log_likelihood(hmsx_instance instance, int32_t model,
                                                           int32_t parent, int32_t child,
                                                           int32_t matrix, double *log_likelihood);

/** One term of a mixture: a root, or an edge. */
typedef struct hmsx_component {
    int32_t buffer;            /**< The root, or the edge's parent. */
    int32_t child;             /**< HMSX_NONE for a root, which ignores the three matrices. */
    int32_t matrix;            /**< The edge's probabilities. */
    int32_t first_derivative;  /**< Their first derivative, or HMSX_NONE. */
    int32_t second_derivative; /**< Their second, or HMSX_NONE. It needs the first. */
    int32_t weights;           /**< Slot of the category weights. */
    int32_t frequencies;       /**< Slot of the frequencies. */
} hmsx_component;

/** Derivatives are those of the log-likelihood by the edge's length; 0 if not asked for. */
typedef struct hmsx_result {
    double log_likelihood, first_derivative, second_derivative;
} hmsx_result;

/**
 * Adds the likelihoods of one or more components at each site, before the logarithm. All must ask
 * for the same derivatives.
 */
HMSX_API HMSX_CHECKED hmsx_status hmsx_evaluate(hmsx_instance instance,
                                                const hmsx_component *components, size_t count,
                                                hmsx_result *result);

/**
 * Gives results[k] for partitions[k], which are distinct. Each has M = count / partition_count
 * components, those from k * M on. On HMSX_ERROR_UNSET or HMSX_ERROR_NOT_FINITE, the partitions at
 * fault are NaN and the others are right.
 */
HMSX_API HMSX_CHECKED hmsx_status hmsx_evaluate_by_partition(hmsx_instance instance,
                                                             const int32_t *partitions,
                                                             size_t partition_count,
                                                             const hmsx_component *components,
                                                             size_t count, hmsx_result *results);

/**
 * Reads the N unweighted site log-likelihoods (order 0), or their derivatives (1 or 2), from each
 * partition's latest evaluation. A partition that has none, or whose evaluation gave an error, is
 * NaN, and that error is returned.
 */
HMSX_API HMSX_CHECKED hmsx_status hmsx_get_site_values(hmsx_instance instance, int32_t order,
                                                       double *values, size_t count);

/* ---- Gradients ----
 *
 * A node's pre-order partials hold the likelihood of all that is not below it, so that at every
 * node, sum over c of weight[c] * (pre . post) is the site's likelihood. They use ordinary
 * buffers. Patterns of weight 0 add nothing to the sums here. */

/** Fills a buffer with the frequencies in slot `model`: the root's pre-order partials. */
HMSX_API HMSX_CHECKED hmsx_status hmsx_set_root_preorder(hmsx_instance instance, int32_t buffer,
                                                         int32_t model);

/** destination = transposed matrix x (parent * (sibling_matrix x sibling)). */
typedef struct hmsx_preorder_operation {
    int32_t destination;
    int32_t parent, matrix;          /**< The parent's pre-order buffer; the node's own matrix. */
    int32_t sibling, sibling_matrix; /**< The sibling's ordinary buffer, and its matrix. */
} hmsx_preorder_operation;

HMSX_API HMSX_CHECKED hmsx_status hmsx_update_preorder(hmsx_instance instance,
                                                       const hmsx_preorder_operation *operations,
                                                       size_t count);
HMSX_API HMSX_CHECKED hmsx_status
hmsx_update_preorder_by_partition(hmsx_instance instance, const hmsx_preorder_operation *operations,
                                  const int32_t *partitions, size_t count);

/** A node's two buffers, and a matrix D: for the branch's length, each category's rate times Q. */
typedef struct hmsx_derivative_edge {
    int32_t postorder, preorder, matrix;
} hmsx_derivative_edge;

/**
 * For each edge and pattern, g = sum_c w[c] (pre . D post) / sum_c w[c] (pre . post), with w from
 * slot `weights`. sums[e] and squares[e] are the sums of g and g * g under the pattern weights, and
 * by_pattern, of count * N elements, is g itself. Each of the three may be NULL. With
 * HMSX_ERROR_UNSET or HMSX_ERROR_NOT_FINITE, the edges at fault are NaN and the others are right.
 */
HMSX_API HMSX_CHECKED hmsx_status hmsx_edge_derivatives(hmsx_instance instance, int32_t weights,
                                                        const hmsx_derivative_edge *edges,
                                                        size_t count, double *sums, double *squares,
                                                        double *by_pattern,
                                                        size_t by_pattern_count);

typedef struct hmsx_cross_product_edge {
    int32_t postorder, preorder;
    double length;
} hmsx_cross_product_edge;

/**
 * Writes the [S][S] table from which gradients by the entries of Q are approximated: the sum, over
 * edges and weighted patterns, of sum_c w[c] r[c] length pre[i] post[j] / sum_c w[c] (pre . post).
 */
HMSX_API HMSX_CHECKED hmsx_status hmsx_cross_products(hmsx_instance instance, int32_t rates,
                                                      int32_t weights,
                                                      const hmsx_cross_product_edge *edges,
                                                      size_t count, double *table,
                                                      size_t table_count);

#ifdef __cplusplus
}
#endif

#endif
