/* Hosts that load and unload hmsx. This program must not link it. */
#include "extension.h"
#include "process.h"
#include "tests/support/suite.h"

#include <dlfcn.h>
#include <libhmsbeagle/beagle.h>
#include <limits.h>
#include <link.h>
#include <ltdl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RELOADS = 2 };

static void assert_unloaded(void)
{
    ck_assert_ptr_null(dlopen(BUILT_EXTENSION, RTLD_NOW | RTLD_NOLOAD));
}

static void load_work_unload(int flags, bool leave_instances)
{
    void *module = dlopen(BUILT_EXTENSION, flags);
    ck_assert_msg(module, "%s", dlerror());
    extension_function *work = (extension_function *)dlsym(module, "extension_work");
    ck_assert(work(leave_instances));
    ck_assert_int_eq(dlclose(module), 0);
    assert_unloaded();
}

/* The team's threads are still spinning in the plugin's code when dlclose() comes. */
START_TEST(unload_and_reload)
{
    bool leave_instances = _i;
    ck_assert_ptr_null(dlsym(RTLD_DEFAULT, "hmsx_create"));
    load_work_unload(RTLD_NOW | RTLD_LOCAL, leave_instances);
    long threads = process_threads(), descriptors = process_descriptors();
    for (int round = 0; round < RELOADS; round++)
        load_work_unload(RTLD_LAZY | (round % 2 ? RTLD_GLOBAL : RTLD_LOCAL), leave_instances);
    ck_assert_int_eq(process_threads(), threads);
    ck_assert_int_eq(process_descriptors(), descriptors);
}

static void *visit(void *unused)
{
    load_work_unload(RTLD_NOW, false);
    return unused;
}

/* The end of the thread runs hmsx's destructor of its message, and fork() runs hmsx's handlers. */
START_TEST(callbacks_outlive_unloading)
{
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, visit, NULL), 0);
    pthread_join(thread, NULL);
    pid_t child = fork();
    if (child == 0)
        _exit(EXIT_SUCCESS);
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}

START_TEST(a_host_that_loads_hmsx_with_its_own_libltdl)
{
    for (int round = 0; round < 2; round++) {
        ck_assert_int_eq(lt_dlinit(), 0);
        ck_assert_int_eq(lt_dlsetsearchpath("/nonexistent"), 0);
        lt_dlhandle module = lt_dlopen(BUILT_EXTENSION);
        ck_assert_msg(module, "%s", lt_dlerror());
        extension_function *work = (extension_function *)lt_dlsym(module, "extension_work");
        ck_assert(work(true));
        ck_assert_str_eq(lt_dlgetsearchpath(), "/nonexistent");
        ck_assert_int_eq(lt_dlclose(module), 0);
        ck_assert_int_eq(lt_dlexit(), 0);
        assert_unloaded();
    }
    load_work_unload(RTLD_NOW, false);
}

static int count_libraries(struct dl_phdr_info *library, size_t size, void *count)
{
    (void)size;
    const char *file = strrchr(library->dlpi_name, '/');
    if (file && strstr(file, "hms")) {
        ck_assert_msg(library->dlpi_tls_modid == 0, "%s has thread-local variables", file + 1);
        ++*(int *)count;
    }
    return 0;
}

/* glibc allocates those of a loaded library at their first use, and aborts if it cannot. */
START_TEST(no_library_has_thread_local_variables)
{
    load_work_unload(RTLD_NOW, false);
    int count = 0;
    dl_iterate_phdr(count_libraries, &count);
    ck_assert_int_ge(count, 4); /* The core, the front and two plugins. */
}

/* ---- A host that has taken every key for thread-specific data ---- */

static pthread_key_t keys[PTHREAD_KEYS_MAX];

static int take_all_keys(void)
{
    int count = 0;
    while (count < PTHREAD_KEYS_MAX && pthread_key_create(&keys[count], NULL) == 0)
        count++;
    return count;
}

#define FIND(module, function) ((__typeof__(&(function)))dlsym(module, #function))

/* GCC's OpenMP runtime would exit as it loaded. Messages need a key when the libraries load. */
START_TEST(no_key_is_left)
{
    bool from_the_start = _i;
    setenv("HMSX_SKIP_DRIVERS", "cuda,opencl", 1);
    int key_count = from_the_start ? take_all_keys() : 0;
    void *module = dlopen(BUILT_EXTENSION, RTLD_NOW);
    ck_assert_msg(module, "%s", dlerror());
    if (!from_the_start)
        key_count = take_all_keys();

    hmsx_config config = {sizeof config, .tip_count = 2, .state_count = 4, .pattern_count = 1};
    hmsx_instance instance;
    ck_assert_int_eq(FIND(module, hmsx_create)(&config, &instance), HMSX_ERROR_MEMORY);
    const char *message = FIND(module, hmsx_last_error)();
    ck_assert_msg(strstr(message, "no pthread key left"), "%s", message);

    while (key_count > 0)
        pthread_key_delete(keys[--key_count]);
    ck_assert(FIND(module, extension_work)(false));
    const void *ranking = FIND(module, beagleGetBenchmarkedResourceList)(2, 2, 4, 1, 1, &(int){0},
                                                                         1, 0, 0, 1, 1, 0, 0);
    ck_assert_int_eq(ranking == NULL, from_the_start);
}

Suite *test_suite(void)
{
    TCase *cases = tcase_create("unloading");
    tcase_add_loop_test(cases, unload_and_reload, 0, 2);
    tcase_add_test(cases, callbacks_outlive_unloading);
    tcase_add_test(cases, a_host_that_loads_hmsx_with_its_own_libltdl);
    tcase_add_test(cases, no_library_has_thread_local_variables);
    tcase_add_loop_test(cases, no_key_is_left, 0, 2);
    Suite *suite = suite_create("unloading");
    suite_add_tcase(suite, cases);
    return suite;
}
