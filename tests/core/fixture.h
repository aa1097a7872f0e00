/* A small instance on the spy plugin: ((0,1)LEFT,(2,3)RIGHT)ROOT, with two states. */
#ifndef HMSX_TESTS_CORE_FIXTURE_H
#define HMSX_TESTS_CORE_FIXTURE_H

#include "../mocks/spy.h"
#include "../support/suite.h"

#include <math.h>
#include <string.h>

enum { TIPS = 4, STATES = 2, PATTERNS = 4, CATEGORIES = 2, MODELS = 2 };
enum {
    LEFT = TIPS,
    RIGHT,
    ROOT,
    NODES,
    SPARE = 2 * NODES,
    BUFFERS = SPARE + 2,
    MATRICES = BUFFERS
};
enum { PARTIALS_SIZE = CATEGORIES * PATTERNS * STATES, MATRIX_SIZE = CATEGORIES * STATES * STATES };

#define INTS(...) ((const int32_t[]){__VA_ARGS__})
#define REALS(...) ((const double[]){__VA_ARGS__})
#define ONE(type, ...) (&(const type){__VA_ARGS__})

extern const int32_t parents[NODES];
extern const double lengths[NODES], vectors[STATES * STATES], inverse[STATES * STATES];
extern const double halves[PARTIALS_SIZE]; /* Valid as any input of reals. */

extern spy_log *spy;
extern hmsx_instance subject;

/* Puts only the mock plugins on the path, and sets `spy`. */
void use_mocks(void);

hmsx_config small_config(void);

enum { WITH_TIPS = 1, WITH_EIGEN = 2, WITH_FREQUENCIES = 4, WITH_WEIGHTS = 8, WITH_ALL = 15 };

/* A new instance with these inputs set, in slot 0. */
hmsx_instance create_with(unsigned inputs);
void load_inputs(hmsx_instance instance, unsigned inputs);

/* The usual fixture: `subject` has all its inputs, and nothing computed. */
TCase *case_with_subject(const char *name);

/* These record the tree's work in `subject`, with matrix i above node i. */
void record_matrices(void);
void record_partials(void);
void record_tree(void);

/* Puts the first two patterns in partition 0, and the others in 1. */
void split_patterns(void);

/* By summing over the inner nodes' states. */
double true_site(int pattern);
double true_log_likelihood(void);
void assert_root_is_right(void);

/* An empty folder, which is removed when the test ends. */
const char *temporary_folder(void);

/* Writes a file there, with any folders that it needs. */
void write_file(const char *name, const void *bytes, size_t size);
void write_text(const char *name, const char *text);

#define assert_contains(text, words)                                                               \
    ck_assert_msg(strstr(text, words), "\"%s\" lacks \"%s\"", text, words)

#define assert_fails(call, status, words)                                                          \
    do {                                                                                           \
        ck_assert_int_eq(call, status);                                                            \
        assert_contains(hmsx_last_error(), words);                                                 \
    } while (0)

#define assert_refused(call, words) assert_fails(call, HMSX_ERROR_ARGUMENT, words)

#define assert_root_fails(status, words)                                                           \
    do {                                                                                           \
        double root_value = 0;                                                                     \
        assert_fails(hmsx_root_log_likelihood(subject, 0, ROOT, &root_value), status, words);      \
        ck_assert_double_nan(root_value);                                                          \
    } while (0)

TCase *argument_tests(void);
TCase *plan_tests(void);
TCase *taint_tests(void);
TCase *failure_tests(void);
TCase *rare_error_tests(void);
TCase *tree_tests(void);
TCase *host_tests(void);
TCase *device_tests(void);
TCase *budget_tests(void);
TCase *cgroup_tests(void);

#endif
