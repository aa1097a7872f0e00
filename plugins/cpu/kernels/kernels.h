/*
 * The arithmetic of the CPU plugin. It is written once, and compiled for each instruction set,
 * precision and vector width; these tables are all that the rest of the plugin sees of it.
 *
 * A "row" holds one site pattern's partials as [category][stride] reals, with zeros past the last
 * state. A row's result never depends on the rows beside it, so that no cut of the patterns can
 * change a bit.
 */
#ifndef HMSX_CPU_KERNELS_H
#define HMSX_CPU_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_FACTORS = 3,  /* More would leave the range of a real; see vector.h. */
    MAX_BLOCK = 128,  /* Patterns that the site kernels take at once. */
    SITE_PADDING = 8, /* Arrays by pattern can be read up to the next multiple of this. */
    MAX_FACTORED_ROWS = 8,
    SUMS_AT_ONCE = 4, /* Of series, which then share each read of the powers. */
    MAX_CUBE_STATES = 8,
    CUBE_BATCH = 64, /* Categories of matrices that are built from a cube at once. */
    VECTOR_ALIGNMENT = 64,
    CACHE_LINE_BYTES = 64
};

/* Up to this product of eigenvalue and distance, exp - 1 is taken from its series. */
#define SHORT_DISTANCE 0.125

typedef uint16_t row_index;

struct geometry {
    size_t states, categories;
    size_t stride;      /* States, rounded up to whole vectors. */
    size_t wide_stride; /* The same for work in double; never less than stride. */
};

/* Where four_states.h keeps an entry of one category of a matrix. */
struct diagonal_place {
    size_t diagonal, lane;
};

static inline struct diagonal_place place_on_diagonals(size_t parent, size_t child)
{
    return (struct diagonal_place){parent ^ child, (child & 2) | (parent & 1)};
}

/* Item k is row rows[k] of the values, times 2^exponents[rows[k]][category]. */
struct factor {
    const void *values;
    const int32_t *exponents; /* NULL if all are 0. */
    const row_index *rows;
};

/* Rows that are never stored: the product of the factors, state by state. */
struct product {
    struct factor factors[MAX_FACTORS];
    int count;
};

static inline bool product_is_scaled(const struct product *product)
{
    for (int f = 0; f < product->count; f++) {
        if (product->factors[f].exponents)
            return true;
    }
    return false;
}

/* out[k][category] = the exponent of item first + k. */
void product_exponents(const struct product *product, size_t categories, size_t first, size_t count,
                       int32_t *out);

/* A run of a product's items that is propagated at once. */
struct chunk {
    size_t first, count;
    size_t following; /* How many of the next items to fetch into the cache meanwhile. */
    const struct product *used_next; /* If not NULL, these items of that are fetched instead. */
    void *out;
    int32_t *exponents; /* Of `out`; NULL unless a factor has them. */
    uint32_t *pieces;   /* Room for one more than count * categories; NULL to list none. */
    void *packed;       /* Scratch for count * stride reals. */
    const void **lines; /* Scratch for the cache lines of the following items, and `states` more. */
};

/*
 * Probabilities V x middle x W that are not multiplied out, where V W is the identity; see
 * eigen.h for the arrays. Each category's middle factor follows.
 */
struct factored_matrix {
    _Alignas(VECTOR_ALIGNMENT) const double *inverse;
    const double *vectors;
    const int32_t *partners; /* NULL if all eigenvalues are real. */
    size_t padded_states;
};

struct factored_category {
    double *real, *imaginary;
    bool *from_start;
};

/* The bytes of the header and of so many categories. */
static inline size_t factored_bytes(size_t padded_states, size_t categories)
{
    return sizeof(struct factored_matrix) +
           categories * (2 * padded_states + SITE_PADDING) * sizeof(double);
}

static inline struct factored_category factored_category(const struct factored_matrix *matrix,
                                                         size_t category)
{
    const size_t padded = matrix->padded_states;
    double *real = (double *)((char *)matrix + factored_bytes(padded, category));
    return (struct factored_category){real, real + padded, (bool *)(real + 2 * padded)};
}

/*
 * With few states, a matrix is a weighted sum of S + 1 slices, the "cube". Slice m is V's column m
 * times W's row m, and the last one is their sum. Each is laid out as a matrix of one category.
 */
struct cube {
    const double *slices;
    const double *eigenvalues; /* Real, and padded. */
    double fastest;            /* None has a larger magnitude. */
};

/* Matrices to build from one cube and one set of rates. count x categories <= CUBE_BATCH. */
struct cube_batch {
    const double *rates;
    size_t count;
    struct {
        double length;
        void *matrix;
    } items[CUBE_BATCH];
};

/* The weights of a cube of four states, for a batch of distances. */
struct cube_weights {
    _Alignas(VECTOR_ALIGNMENT) double of_slice[5][CUBE_BATCH];
};

/*
 * out[k] = matrix x diag(beside[k]) x table[k]. A table is a factor whose rows are matrices. This
 * one may have NULL for `rows`, and then has one matrix for all.
 */
struct composition {
    const void *matrix;
    struct factor beside, table;
    size_t count;
    void *out;
    int32_t *exponents; /* Of `out`. */
};

/*
 * For rows a, and the one or two factors of x: adds a times the other factor to each factor's row
 * in below[f], unless that is NULL. Adds the sum of a[i] x[j] to entry [i][j] of the matrix
 * `outer`.
 */
struct pull {
    struct product x;
    void *below[2];
    bool replaces_first; /* The rows of below[0] are replaced, not added to. */
    void *outer;
    const void *above; /* If not NULL, these rows of the chunk stand for a in `outer`. */
};

/* Item items[k] of a product goes to pattern patterns[items[k]]. */
struct scattering {
    const row_index *items;
    size_t count;
    const int32_t *patterns;
    double *out; /* [category][pattern_count][states] */
    size_t pattern_count;
};

/*
 * The layout of a matrix is the kernels' own. It is exchanged one category at a time, as "columns":
 * double [child state][wide_stride], indexed by the parent's state, with zero padding.
 */
struct row_kernels {
    size_t lanes, real_bytes;

    /*
     * out[k] = matrix x product[first + k]. Lists the pieces of these rows that hold an entry too
     * far from 1, and returns how many.
     */
    size_t (*propagate)(const struct geometry *geometry, const struct product *product,
                        const void *matrix, const struct chunk *chunk);

    /* The same for tips: out[k] is column states[first + k]. NULL where propagate is as fast. */
    size_t (*select_columns)(const struct geometry *geometry, const int32_t *states,
                             const void *matrix, const struct chunk *chunk);

    /* Either of those two, as `states` is set or not. For doubles of the general layout, or NULL.
     */
    size_t (*propagate_factored)(const struct geometry *geometry, const struct product *product,
                                 const int32_t *states, const struct factored_matrix *matrix,
                                 const struct chunk *chunk);

    /* For doubles with four states, or NULL. Returns whether any exponent is not 0. */
    bool (*compose_tables)(const struct geometry *geometry, const struct composition *job);

    /* With that: as propagate, but item k goes through the table's matrix k. */
    size_t (*propagate_by_table)(const struct geometry *geometry, const struct product *product,
                                 const struct factor *table, const struct chunk *chunk);

    /* Moves a power of two from each category of the listed pieces into its exponent. */
    void (*rescale)(const struct geometry *geometry, void *rows, int32_t *exponents,
                    const uint32_t *pieces, size_t count);

    /* For the chunk's `out` rows a. In double only. */
    void (*pull_back)(const struct geometry *geometry, const struct pull *job,
                      const struct chunk *chunk);

    /* The same for two factors, where a is the matrix times those rows. May be NULL. */
    void (*pull_back_through)(const struct geometry *geometry, const struct pull *job,
                              const void *matrix, const struct chunk *chunk);

    /*
     * terms[category][k] = weights . product[first + k], without exponents. The weights are a row
     * if `by_category`, and else one category of a row.
     */
    void (*dot)(const struct geometry *geometry, const struct product *product, const void *weights,
                bool by_category, size_t first, size_t count, double (*terms)[MAX_BLOCK]);

    /* out[k] = weights . product[first + k], where the weights are one more row. In double only. */
    void (*weigh)(const struct geometry *geometry, const struct product *product,
                  const void *weights, size_t first, size_t count, void *out);

    /* out[k] = product[first + k], as double [category][wide_stride], without exponents. */
    void (*expand)(const struct geometry *geometry, const struct product *product, size_t first,
                   size_t count, double *out);

    /* The same, for a client. */
    void (*scatter)(const struct geometry *geometry, const struct product *product,
                    const struct scattering *job);

    /* Multiplies `stride` doubles, in each of `count` rows, by that row's factor. */
    void (*scale_category)(void *values, size_t stride, size_t row_length, const double *factors,
                           size_t count);

    void (*store_columns)(const struct geometry *geometry, const double *columns, size_t category,
                          void *matrix);
    void (*load_columns)(const struct geometry *geometry, const void *matrix, size_t category,
                         double *columns);
    void (*transpose)(const struct geometry *geometry, const void *matrix, void *out);

    /* NULL for the general layout in single precision. */
    void (*build_from_cube)(const struct geometry *geometry, const struct cube *cube,
                            const struct cube_batch *batch);
};

/* out[r][0 .. width) = addend + the sum over d of a[r * a_row + d * a_depth] * b[d][0 .. width). */
struct matrix_product {
    const void *a, *b;
    void *out;
    size_t rows, depth, width;
    size_t a_row, a_depth, b_stride, out_stride;
    const void *addend; /* Laid out as `out`, which it may be; or NULL. */
    bool clamp;         /* Negative results become 0. */

    /* Cache lines to fetch meanwhile, one for each step of the arithmetic; `depth` more can be
     * read. */
    const void *const *wanted;
    size_t wanted_count;
};

/* How a child enters a step of the dense layout. Its rows lie in order, and are doubles. */
enum child_kind {
    AS_IT_IS,  /* Rows, with no matrix. */
    BY_STATES, /* A uint16_t for each row, through a matrix in the general layout. */
    BY_ROWS,   /* Rows, through such a matrix. */
    CHILD_KINDS
};

/* It is passed in registers. */
struct dense_child {
    const double *matrix;
    const void *items;
};

/*
 * out[k] = the product of both children's item k. A row sum is what that child's matrix gives for
 * the unknown state. Returns whether any entry may be too far from 1.
 */
typedef bool dense_pruner(struct dense_child first, struct dense_child second, double *out,
                          size_t count, double first_row_sum, double second_row_sum,
                          const struct geometry *geometry);

/* By the kinds of the two children, of which the first is not the later one. */
struct dense_pruners {
    dense_pruner *for_kinds[CHILD_KINDS][CHILD_KINDS];
};

struct dense_kernels {
    const struct dense_pruners *(*pruners_for)(size_t states);

    /* Moves a power of two from each category with such an entry into its exponent. */
    void (*rescale)(const struct geometry *geometry, double *rows, int32_t *exponents,
                    size_t count);

    /* out[k] = weights . rows[k], where the weights are one more row. `out` is padded. */
    void (*dot)(const struct geometry *geometry, const double *rows, const double *weights,
                size_t count, double *out);
};

/* One precision and vector width of an instruction set. */
struct kernel_family {
    struct row_kernels general;
    struct row_kernels four_states; /* Its functions are NULL below four lanes. */
    struct dense_kernels dense;     /* In double only. */
    void (*multiply)(const struct matrix_product *job);
};

/* A block of numbers of any magnitude: value * 2^exponent, or plain values until `scaled`. */
struct site_sums {
    _Alignas(VECTOR_ALIGNMENT) double value[MAX_BLOCK];
    int64_t exponent[MAX_BLOCK];
    bool scaled;
};

/* Work in double on aligned arrays, whose counts are multiples of SITE_PADDING. */
struct site_kernels {
    /* exp(x), or exp(x) - 1 for magnitudes up to SHORT_DISTANCE. */
    void (*exp)(double *values, size_t count, bool less_one);

    /* This count need not be padded. */
    void (*weigh_slices)(const struct cube *cube, const double *distances, size_t count,
                         struct cube_weights *weights);

    void (*sin_cos)(const double *angles, double *sines, double *cosines, size_t count);

    /* sums += weights[c] * terms[c] * 2^exponents[c], for each category. Exponents may be NULL. */
    void (*add_terms)(struct site_sums *sums, const double (*terms)[MAX_BLOCK],
                      const int32_t (*exponents)[MAX_BLOCK], const double *weights,
                      size_t categories, size_t count);
    void (*log)(const struct site_sums *sums, double *out, size_t count);
    void (*divide)(const struct site_sums *above, const struct site_sums *below, double *out,
                   size_t count);

    /* The sum of weights * values, in a fixed order. A weight of 0 hides any value. */
    double (*weighted_sum)(const double *weights, const double *values, size_t count);

    /* Adds that sum, and the one of the values' squares. */
    void (*add_moments)(const double *weights, const double *values, size_t count,
                        double moments[2]);

    /* Replaces values by their logarithms, and returns weighted_sum. This count is not padded. */
    double (*sum_logs)(const double *weights, double *values, size_t count);

    /* out[k] = weights[k] * rows[k] + other_weights[k] * other_rows[k], down each of the rows. */
    void (*scale_columns)(const double *rows, const double *weights, const double *other_rows,
                          const double *other_weights, size_t row_count, size_t stride,
                          double *out);

    /*
     * out[i] = the sum of weights[k][i] * rows[k], for `count` sums: 1 or SUMS_AT_ONCE. The rows
     * may have any length, and are not padded.
     */
    void (*combine_rows)(const double *rows, const double (*weights)[SUMS_AT_ONCE],
                         size_t row_count, size_t length, double *const *out, size_t count);
};

#endif
