/* Each allocation of the GPU plugins fails in turn, on the mock drivers. */
#include "robustness.h"
#include "tests/gpu/rig.h"

#include <dlfcn.h>

/* ---- An analysis ---- */

static script *analysis;
static backend card = {.precision = HMSX_DOUBLE, .name = "the mock card"};

/* A mock runs no kernel, so there are no numbers to judge. Returns the calls that were refused. */
static int play(const player *subject)
{
    int refused = 0;
    for (size_t k = 0; k < analysis->call_count; k++) {
        answer given = player_call(subject, &analysis->calls[k]);
        free(given.values);
        if (given.status == HMSX_ERROR_MEMORY)
            assert_blames_memory(hmsx_last_error());
        else if (given.status != HMSX_OK)
            ck_abort_msg("call %zu gave %d: %s", k, (int)given.status, hmsx_last_error());
        refused += given.status != HMSX_OK;
    }
    return refused;
}

static bool analyse(long granted, bool lasting)
{
    player subject;
    shortage_begin(SHORT_IN_HMSX, granted, lasting);
    hmsx_status status = player_open(&subject, analysis, &card, false);
    if (status == HMSX_OK)
        play(&subject);
    bool ran_short = shortage_end();

    if (status != HMSX_OK) {
        ck_assert_int_eq(status, HMSX_ERROR_MEMORY);
        assert_blames_memory(hmsx_last_error());
        assert_nothing_is_held(open_ledger());
        assert_ok(player_open(&subject, analysis, &card, false));
    }
    long launches = open_ledger()->launches[0];
    ck_assert_int_eq(play(&subject), 0);
    ck_assert_int_gt(open_ledger()->launches[0], launches);

    shortage_begin(SHORT_IN_HMSX, 0, true);
    status = player_close(&subject);
    shortage_end();
    assert_ok(status);
    assert_nothing_is_held(open_ledger());
    return ran_short;
}

START_TEST(each_allocation_of_an_analysis_can_fail)
{
    prepare_for_shortage();
    use_mock(_i % FRAMEWORK_COUNT, "good", "");
    card.device = mock_device(0).name;
    open_ledger();
    int32_t states = _i < FRAMEWORK_COUNT ? 4 : 20;
    analysis = script_of_analysis((script_shape){4, states, 9, 2}, false);
    sweep_in_children(analyse);
    script_free(analysis);
}
END_TEST

/* ---- Listing ---- */

static hmsx_status list_all(void)
{
    size_t count = 0;
    hmsx_status status = hmsx_get_device_count(&count);
    for (size_t index = 0; status == HMSX_OK && index < count; index++)
        status = hmsx_get_device_info(index, &(hmsx_device_info){.size = sizeof(hmsx_device_info)});
    return status;
}

/* A plugin is asked for its devices only once, so it may have to give the cause in their place. */
static bool list(long granted, bool lasting)
{
    shortage_begin(SHORT_EVERYWHERE, granted, lasting);
    hmsx_status status = list_all();
    bool ran_short = shortage_end();
    if (status != HMSX_OK) {
        ck_assert_int_eq(status, HMSX_ERROR_MEMORY);
        assert_blames_memory(hmsx_last_error());
    }

    assert_ok(list_all());
    const char *problem = mock_plugin_problem();
    if (problem != NULL) {
        ck_assert_msg(ran_short, "%s", problem);
        assert_blames_memory(problem);
        assert_cpu_serves();
        shortage_excuse(1); /* The table of the devices, which was never made. */
    } else {
        ck_assert_str_eq(mock_device(1).description, "Mock good card 1");
        hmsx_config config = small_config("cpu");
        hmsx_instance instance;
        assert_ok(hmsx_create(&config, &instance));
        assert_ok(hmsx_destroy(instance));
    }
    return ran_short;
}

START_TEST(each_allocation_of_a_listing_can_fail)
{
    prepare_for_shortage();
    use_mock(_i, "good good", "");
    preload_plugin("cpu");
    preload_plugin(mock_plugin());
    /* So that the plugin has to search for it. One of these references is use_mock()'s. */
    void *loader = _i == OPENCL ? dlopen("libOpenCL.so.1", RTLD_NOW) : NULL;
    for (int references = 2; loader != NULL && references > 0; references--)
        dlclose(loader);
    sweep_in_children(list);
}
END_TEST

TCase *driver_tests(void)
{
    TCase *tests = tcase_create("drivers");
    tcase_add_loop_test(tests, each_allocation_of_an_analysis_can_fail, 0, 2 * FRAMEWORK_COUNT);
    tcase_add_loop_test(tests, each_allocation_of_a_listing_can_fail, 0, FRAMEWORK_COUNT);
    return tests;
}
