/* Hosts that fork or exit, whatever their other threads are doing. */
#include "hosts.h"

#include <libhmsbeagle/beagle.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FORKS = 20, CHILD_SECONDS = 60, EXIT_CODE = 7 };

static exercise task, tiny_task;
static client idle, busy;
static atomic_int evaluations, creations;
static atomic_bool stopping;

/* A fault ends the process, since the main thread may already be on its way out. */
static void require(bool condition)
{
    if (!condition)
        _exit(EXIT_FAILURE);
}

static void *keep_evaluating(void *unused)
{
    for (; !stopping; evaluations++)
        require(client_repeats(&busy, &task.expected));
    return unused;
}

static void *keep_creating(void *unused)
{
    for (; !stopping; creations++)
        require(exercise_repeats(&tiny_task));
    return unused;
}

static void set_up(interface kind)
{
    task = exercise_create(kind, threaded_problem);
    tiny_task = exercise_create(kind, tiny_problem);
    ck_assert(client_open(&idle, kind, &task.data) && client_repeats(&idle, &task.expected));
    ck_assert(client_open(&busy, kind, &task.data));
}

static void await_progress(void)
{
    int evaluated = evaluations, created = creations;
    while (evaluations == evaluated || creations == created)
        usleep(100);
}

static void assert_child_succeeds(bool (*work)(void))
{
    pid_t child = fork();
    if (child == 0) {
        signal(SIGALRM, SIG_DFL);
        alarm(CHILD_SECONDS);
        _exit(!work());
    }
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(!WIFSIGNALED(status) || WTERMSIG(status) != SIGALRM, "the child hung");
    ck_assert_int_eq(status, 0);
}

static bool use_old_and_new(void)
{
    return client_repeats(&idle, &task.expected) && client_close(&idle) && exercise_repeats(&task);
}

START_TEST(fork_after_use)
{
    set_up(_i);
    assert_child_succeeds(use_old_and_new);
    ck_assert(use_old_and_new());
}

/* The instance that was in use gives the right answer or an error. */
static bool use_all(void)
{
    close(STDERR_FILENO); /* The front would explain that error. */
    answer found = answer_create(&task.data);
    bool refused = !client_evaluate(&busy, &found);
    return (refused || client_repeats(&busy, &task.expected)) && client_close(&busy) &&
           use_old_and_new() && beagleFinalize() == BEAGLE_SUCCESS;
}

START_TEST(fork_while_other_threads_are_in_calls)
{
    set_up(_i);
    pthread_t evaluator = start_thread(keep_evaluating, NULL);
    pthread_t creator = start_thread(keep_creating, NULL);
    for (int round = 0; round < FORKS; round++) {
        await_progress();
        assert_child_succeeds(use_all);
    }
    stopping = true;
    pthread_join(evaluator, NULL);
    pthread_join(creator, NULL);
}

static void use_while_exiting(void)
{
    require(use_old_and_new());
}

/* The handler is older than the plugins, so it runs after any that they or their libraries add. */
START_TEST(exit_with_instances_alive)
{
    atexit(use_while_exiting);
    set_up(_i);
    exit(EXIT_CODE);
}

START_TEST(exit_while_other_threads_are_in_calls)
{
    atexit(await_progress);
    set_up(_i);
    pthread_detach(start_thread(keep_evaluating, NULL));
    pthread_detach(start_thread(keep_creating, NULL));
    await_progress();
    exit(EXIT_CODE);
}

TCase *busy_fork_cases(void)
{
    TCase *cases = tcase_create("busy forks");
    /* GCC 12's AddressSanitizer leaves its own allocator locked in such a child. */
    tcase_set_tags(cases, "busy-forks");
    tcase_add_loop_test(cases, fork_while_other_threads_are_in_calls, 0, INTERFACES);
    return cases;
}

TCase *fork_and_exit_cases(void)
{
    TCase *cases = tcase_create("forks and exits");
    tcase_add_loop_test(cases, fork_after_use, 0, INTERFACES);
    tcase_add_loop_exit_test(cases, exit_with_instances_alive, EXIT_CODE, 0, INTERFACES);
    tcase_add_loop_exit_test(cases, exit_while_other_threads_are_in_calls, EXIT_CODE, 0,
                             INTERFACES);
    return cases;
}
