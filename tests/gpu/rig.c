#include "rig.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { TIPS = 3, NODES = 5, STATES = 4, PATTERNS = 40 };

static int chosen;

const char *mock_plugin(void)
{
    return chosen == CUDA ? "cuda" : "opencl";
}

const char *mock_file(void)
{
    return chosen == CUDA ? MOCK_CUDA_FOLDER "/libcuda.so.1" : MOCK_OPENCL_FOLDER "/driver.so";
}

driver_ledger *open_ledger(void)
{
    void *driver = dlopen(mock_file(), RTLD_NOW | RTLD_LOCAL);
    ck_assert_msg(driver != NULL, "%s", dlerror());
    return dlsym(driver, "mock_ledger");
}

void use_mock(int framework, const char *cards, const char *habit)
{
    chosen = framework;
    if (access(mock_file(), F_OK) != 0)
        skip_test("hmsx was built without %s", framework == CUDA ? "nvcc" : "the OpenCL headers");
    if (framework == OPENCL && !dlopen("libOpenCL.so.1", RTLD_NOW))
        skip_test("the OpenCL ICD loader is not installed");
    setenv("MOCK_CARDS", cards, 1);
    setenv("MOCK_HABIT", habit, 1);
    setenv("HMSX_SKIP_DRIVERS", framework == CUDA ? "opencl" : "cuda", 1);
    setenv("OCL_ICD_VENDORS", mock_file(), 1);
    unsetenv("OCL_ICD_FILENAMES");
    /* This process has read the variable already, and finds the mock by having it loaded. */
    setenv("LD_LIBRARY_PATH", MOCK_CUDA_FOLDER, 1);
    if (framework == CUDA)
        open_ledger();
}

const char *mock_plugin_problem(void)
{
    for (size_t index = 0;; index++) {
        hmsx_plugin_info plugin = {.size = sizeof plugin};
        assert_ok(hmsx_get_plugin_info(index, &plugin));
        if (strcmp(plugin.name, mock_plugin()) == 0)
            return plugin.problem;
    }
}

const char *mock_device_list(int card, const char *rest)
{
    static _Thread_local char list[64];
    snprintf(list, sizeof list, "%s:%d%s", mock_plugin(), card, rest);
    return list;
}

hmsx_device_info mock_device(int card)
{
    ck_assert_pstr_eq(mock_plugin_problem(), NULL);
    for (size_t index = 0;; index++) {
        hmsx_device_info device = {.size = sizeof device};
        assert_ok(hmsx_get_device_info(index, &device));
        if (strcmp(device.name, mock_device_list(card, "")) == 0)
            return device;
    }
}

hmsx_config small_config(const char *device)
{
    return (hmsx_config){.size = sizeof(hmsx_config),
                         .tip_count = TIPS,
                         .state_count = STATES,
                         .pattern_count = PATTERNS,
                         .device = device};
}

hmsx_status create_on_card(int card, hmsx_instance *instance)
{
    hmsx_config config = small_config(mock_device_list(card, ""));
    return hmsx_create(&config, instance);
}

hmsx_status evaluate(hmsx_instance instance)
{
    /* Jukes and Cantor's model: a Hadamard matrix is its own inverse. */
    static const double vectors[] = {.5, .5, .5,  .5,  .5, -.5, .5,  -.5,
                                     .5, .5, -.5, -.5, .5, -.5, -.5, .5};
    static const double values[] = {0, -1, -1, -1}, frequencies[] = {.25, .25, .25, .25};
    static const double weight = 1, lengths[NODES] = {.1, .2, .3, .4, 0};
    static const int32_t parents[NODES] = {3, 3, 4, 4, HMSX_NONE}, states[PATTERNS] = {1, 2, 3};

    hmsx_status status =
        hmsx_set_eigen_system(instance, 0, vectors, vectors, 16, values, NULL, STATES);
    for (int tip = 0; tip < TIPS && status == HMSX_OK; tip++)
        status = hmsx_set_tip_states(instance, tip, states, PATTERNS);
    if (status == HMSX_OK)
        status = hmsx_set_frequencies(instance, 0, frequencies, STATES);
    if (status == HMSX_OK)
        status = hmsx_set_category_weights(instance, 0, &weight, 1);
    double log_likelihood;
    if (status == HMSX_OK)
        status = hmsx_tree_log_likelihood(instance, 0, parents, lengths, NODES, &log_likelihood);
    return status;
}

void assert_cpu_serves(void)
{
    hmsx_config config = small_config(mock_device_list(0, ",cpu"));
    hmsx_instance instance;
    hmsx_details details = {.size = sizeof details};
    assert_ok(hmsx_create(&config, &instance));
    assert_ok(hmsx_get_details(instance, &details));
    ck_assert_str_eq(details.device, "cpu:0");
    assert_says(details.note, mock_plugin());
    assert_ok(evaluate(instance));
    assert_ok(hmsx_destroy(instance));
}

void assert_nothing_is_held(const driver_ledger *ledger)
{
    ck_assert_pstr_eq(ledger->misuse, NULL);
    ck_assert_int_eq(ledger->objects, 0);
    for (int card = 0; card < MOCK_MOST_CARDS; card++)
        ck_assert_uint_eq(ledger->held_bytes[card], 0);
}
