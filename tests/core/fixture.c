#include "fixture.h"

#include <dlfcn.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

const int32_t parents[NODES] = {LEFT, LEFT, RIGHT, RIGHT, ROOT, ROOT, HMSX_NONE};
const double lengths[NODES] = {0.1, 0.25, 0.05, 0.4, 0.15, 0.3, 0};
const double vectors[STATES * STATES] = {1, 1, 1, -1};
const double inverse[STATES * STATES] = {0.5, 0.5, 0.5, -0.5};
const double halves[PARTIALS_SIZE] = {[0 ... PARTIALS_SIZE - 1] = 0.5};

static const double rates[CATEGORIES] = {0.4, 1.6};
static const int32_t tip_states[TIPS][PATTERNS] = {
    {0, 1, 0, HMSX_MISSING}, {0, 1, 1, 0}, {0, 0, 99, 1}, {0, 1, 0, 1}};

spy_log *spy;
hmsx_instance subject;

void use_mocks(void)
{
    setenv("HMSX_PLUGIN_PATH", BUILT_MOCKS, 1);
    void *module = dlopen(BUILT_MOCKS "/hmsx-spy.so", RTLD_NOW);
    ck_assert_msg(module, "%s", dlerror());
    spy = dlsym(module, "hmsx_spy");
    ck_assert_ptr_nonnull(spy);
}

hmsx_config small_config(void)
{
    return (hmsx_config){.size = sizeof(hmsx_config),
                         .tip_count = TIPS,
                         .state_count = STATES,
                         .pattern_count = PATTERNS,
                         .category_count = CATEGORIES,
                         .buffer_count = BUFFERS,
                         .matrix_count = MATRICES,
                         .model_count = MODELS,
                         .device = "spy"};
}

void load_inputs(hmsx_instance instance, unsigned inputs)
{
    for (int tip = 0; tip < TIPS && (inputs & WITH_TIPS); tip++)
        assert_ok(hmsx_set_tip_states(instance, tip, tip_states[tip], PATTERNS));
    if (inputs & WITH_EIGEN)
        assert_ok(hmsx_set_eigen_system(instance, 0, vectors, inverse, 4, REALS(0, -2), NULL, 2));
    if (inputs & WITH_FREQUENCIES)
        assert_ok(hmsx_set_frequencies(instance, 0, halves, STATES));
    if (inputs & WITH_WEIGHTS)
        assert_ok(hmsx_set_category_weights(instance, 0, halves, CATEGORIES));
    assert_ok(hmsx_set_category_rates(instance, 0, rates, CATEGORIES));
}

hmsx_instance create_with(unsigned inputs)
{
    hmsx_config config = small_config();
    hmsx_instance instance;
    assert_ok(hmsx_create(&config, &instance));
    load_inputs(instance, inputs);
    return instance;
}

static void create_subject(void)
{
    use_mocks();
    subject = create_with(WITH_ALL);
}

static void destroy_subject(void)
{
    assert_ok(hmsx_destroy(subject));
    ck_assert_int_eq(spy->live_states, 0);
}

TCase *case_with_subject(const char *name)
{
    TCase *tests = tcase_create(name);
    tcase_add_checked_fixture(tests, create_subject, destroy_subject);
    return tests;
}

void record_matrices(void)
{
    for (int node = 0; node < ROOT; node++)
        assert_ok(hmsx_update_matrices(subject,
                                       ONE(hmsx_matrix_update, node, 0, 0, 0, lengths[node]), 1));
}

void record_partials(void)
{
    static const hmsx_operation operations[] = {
        {LEFT, 0, 0, 1, 1}, {RIGHT, 2, 2, 3, 3}, {ROOT, LEFT, LEFT, RIGHT, RIGHT}};
    assert_ok(hmsx_update_partials(subject, operations, 3));
}

void record_tree(void)
{
    record_matrices();
    record_partials();
}

void split_patterns(void)
{
    assert_ok(hmsx_set_pattern_partitions(subject, 2, INTS(0, 0, 1, 1), PATTERNS));
}

static double transition(int node, int category, int from, int to)
{
    if (to < 0 || to >= STATES)
        return 1;
    return 0.5 + (from == to ? 0.5 : -0.5) * exp(-2 * rates[category] * lengths[node]);
}

double true_site(int pattern)
{
    double likelihood = 0;
    for (int category = 0; category < CATEGORIES; category++) {
        for (int inner = 0; inner < 8; inner++) {
            int states[NODES] = {[LEFT] = inner & 1, [RIGHT] = inner >> 1 & 1, [ROOT] = inner >> 2};
            double term = 0.5 * 0.5;
            for (int node = 0; node < ROOT; node++)
                term *= transition(node, category, states[parents[node]],
                                   node < TIPS ? tip_states[node][pattern] : states[node]);
            likelihood += term;
        }
    }
    return log(likelihood);
}

double true_log_likelihood(void)
{
    return true_site(0) + true_site(1) + true_site(2) + true_site(3);
}

void assert_root_is_right(void)
{
    double value;
    assert_ok(hmsx_root_log_likelihood(subject, 0, ROOT, &value));
    ck_assert_double_eq_tol(value, true_log_likelihood(), 1e-12);
}

static char folder[256];

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *place)
{
    (void)facts, (void)type, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *temporary_folder(void)
{
    if (!folder[0]) {
        snprintf(folder, sizeof folder, "%s/hmsx-core-XXXXXX", P_tmpdir);
        ck_assert_ptr_nonnull(mkdtemp(folder));
        atexit(remove_folder);
    }
    return folder;
}

void write_file(const char *name, const void *bytes, size_t size)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", temporary_folder(), name);
    for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    FILE *file = fopen(path, "we");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
    ck_assert_int_eq(fclose(file), 0);
}

void write_text(const char *name, const char *text)
{
    write_file(name, text, strlen(text));
}
