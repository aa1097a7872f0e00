#include "dispatch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_WIDTHS = 3 };

struct instruction_set {
    const char *name;
    bool (*present)(void);
    const struct site_kernels *sites;
    const struct kernel_family *families[2][MAX_WIDTHS]; /* By precision; widest first. */
};

static bool always(void)
{
    return true;
}

extern const struct site_kernels cpu_scalar_sites;
extern const struct kernel_family cpu_scalar_double1, cpu_scalar_float1;

#if defined(__x86_64__)
#include <cpuid.h>

extern const struct site_kernels cpu_avx512_sites, cpu_avx2_sites, cpu_sse2_sites;
extern const struct kernel_family cpu_avx512_double8, cpu_avx512_double4, cpu_avx512_double2,
    cpu_avx512_float16, cpu_avx512_float8, cpu_avx512_float4, cpu_avx2_double4, cpu_avx2_double2,
    cpu_avx2_float8, cpu_avx2_float4, cpu_sse2_double2, cpu_sse2_float4;

static bool halves_widest_vectors;

/* Zen 4 runs 512 bits as two halves. Old compilers have no name for its family. */
__attribute__((constructor)) static void learn_family(void)
{
    enum { ZEN_4_FAMILY = 0x19 };
    unsigned version = 0, unused;
    __get_cpuid(1, &version, &unused, &unused, &unused);
    halves_widest_vectors = (version >> 8 & 0xf) + (version >> 20 & 0xff) == ZEN_4_FAMILY;
}

static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

static bool has_avx512(void)
{
    return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
}
#elif defined(__aarch64__)
extern const struct site_kernels cpu_neon_sites;
extern const struct kernel_family cpu_neon_double2, cpu_neon_float4;
#endif

static const struct instruction_set instruction_sets[] = {
#if defined(__x86_64__)
    {"avx512",
     has_avx512,
     &cpu_avx512_sites,
     {{&cpu_avx512_double8, &cpu_avx512_double4, &cpu_avx512_double2},
      {&cpu_avx512_float16, &cpu_avx512_float8, &cpu_avx512_float4}}},
    {"avx2",
     has_avx2,
     &cpu_avx2_sites,
     {{&cpu_avx2_double4, &cpu_avx2_double2}, {&cpu_avx2_float8, &cpu_avx2_float4}}},
    {"sse2", always, &cpu_sse2_sites, {{&cpu_sse2_double2}, {&cpu_sse2_float4}}},
#elif defined(__aarch64__)
    {"neon", always, &cpu_neon_sites, {{&cpu_neon_double2}, {&cpu_neon_float4}}},
#endif
    {"scalar", always, &cpu_scalar_sites, {{&cpu_scalar_double1}, {&cpu_scalar_float1}}},
};

enum { SET_COUNT = sizeof instruction_sets / sizeof *instruction_sets };

static size_t position_of(const char *name)
{
    size_t position = 0;
    while (position < SET_COUNT && strcasecmp(instruction_sets[position].name, name) != 0)
        position++;
    return position;
}

static const struct instruction_set *best_listed;

bool list_kernels(char *names, size_t size)
{
    const char *ceiling = getenv("HMSX_CPU");
    const size_t best = ceiling && *ceiling ? position_of(ceiling) : 0;
    const bool known = best < SET_COUNT;
    size_t used = 0;
    for (size_t i = known ? best : 0; i < SET_COUNT && used < size; i++) {
        if (known && !instruction_sets[i].present())
            continue;
        const char *name = instruction_sets[i].name;
        if (used > 0) {
            used += (size_t)snprintf(names + used, size - used, " %s", name);
        } else {
            best_listed = &instruction_sets[i];
            used = (size_t)snprintf(names, size, known ? "%s " REPEATS_KERNEL : "%s", name);
        }
    }
    return known;
}

const struct instruction_set *instruction_set_named(const char *kernel)
{
    const size_t position = position_of(kernel);
    return position < SET_COUNT ? &instruction_sets[position] : best_listed;
}

/* The time of one vector operation. */
static size_t cost_of_vector(const struct row_kernels *kernels)
{
#if defined(__x86_64__)
    if (kernels->lanes * kernels->real_bytes == 64 && halves_widest_vectors)
        return 2;
#endif
    (void)kernels;
    return 1;
}

/* The width that covers a row soonest, padding included. A narrower one must be strictly better. */
static const struct kernel_family *general_family(const struct kernel_family *const *families,
                                                  size_t states)
{
    const struct kernel_family *best = families[0];
    size_t best_cost = SIZE_MAX;
    for (size_t w = 0; w < MAX_WIDTHS && families[w]; w++) {
        const struct row_kernels *kernels = &families[w]->general;
        const size_t padded = round_up(states, kernels->lanes);
        const size_t cost = padded / kernels->lanes * cost_of_vector(kernels);
        if (cost < best_cost ||
            (cost == best_cost && padded < round_up(states, best->general.lanes))) {
            best = families[w];
            best_cost = cost;
        }
    }
    return best;
}

/* The widest vectors that hold whole rows, or NULL. */
static const struct row_kernels *four_state_kernels(const struct kernel_family *const *families,
                                                    size_t categories)
{
    for (size_t w = 0; w < MAX_WIDTHS && families[w]; w++) {
        const struct row_kernels *kernels = &families[w]->four_states;
        if (kernels->propagate && 4 * categories % kernels->lanes == 0)
            return kernels;
    }
    return NULL;
}

struct engine engine_for_repeats(const struct instruction_set *set, const hmsx_shape *shape)
{
    const struct kernel_family *const *families = set->families[shape->precision];
    const size_t states = (size_t)shape->state_count, categories = (size_t)shape->category_count;

    const struct row_kernels *rows = states == 4 ? four_state_kernels(families, categories) : NULL;
    const bool has_diagonals = rows != NULL;
    size_t stride = 4;
    if (!rows) {
        rows = &general_family(families, states)->general;
        stride = round_up(states, rows->lanes);
    }
    const struct kernel_family *wide = general_family(set->families[HMSX_DOUBLE], stride);
    const struct row_kernels *wide_rows = rows;
    if (shape->precision != HMSX_DOUBLE) {
        wide_rows = states == 4 ? four_state_kernels(set->families[HMSX_DOUBLE], categories) : NULL;
        wide_rows = wide_rows ? wide_rows : &wide->general;
    }
    return (struct engine){
        .geometry = {states, categories, stride, round_up(stride, wide->general.lanes)},
        .rows = rows,
        .wide_rows = wide_rows,
        .sites = set->sites,
        .multiply = wide->multiply,
        .row_bytes = categories * stride * rows->real_bytes,
        .matrix_bytes = categories * states * stride * rows->real_bytes,
        .has_diagonals = has_diagonals,
    };
}

struct engine engine_for_dense(const struct instruction_set *set, const hmsx_shape *shape)
{
    const size_t states = (size_t)shape->state_count, categories = (size_t)shape->category_count;
    const struct kernel_family *family = general_family(set->families[HMSX_DOUBLE], states);
    const size_t stride = round_up(states, family->general.lanes);
    return (struct engine){
        .geometry = {states, categories, stride, stride},
        .rows = &family->general,
        .wide_rows = &family->general,
        .sites = set->sites,
        .multiply = family->multiply,
        .row_bytes = categories * stride * sizeof(double),
        .matrix_bytes = categories * states * stride * sizeof(double),
        .dense = &family->dense,
        .pruners = family->dense.pruners_for(states),
    };
}
