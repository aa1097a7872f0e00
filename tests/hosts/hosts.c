/* The real CPU plugin, through both interfaces, inside hosts that make its life hard. */
#include "hosts.h"

exercise exercise_create(interface kind, problem_spec spec)
{
    exercise self = {.kind = kind, .data = problem_create(spec, 11)};
    self.expected = answer_create(&self.data);
    ck_assert_msg(solve(kind, &self.data, &self.expected), "%s", hmsx_last_error());
    ck_assert(agrees_with_oracle(&self.data, &self.expected));
    return self;
}

void exercise_free(exercise *self)
{
    answer_free(&self->expected);
    problem_free(&self->data);
}

bool exercise_repeats(const exercise *self)
{
    return solves_the_same(self->kind, &self->data, &self->expected);
}

pthread_t start_thread(void *(*work)(void *), void *argument)
{
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, work, argument), 0);
    return thread;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("hosts");
    suite_add_tcase(suite, thread_cases());
    suite_add_tcase(suite, fork_and_exit_cases());
    suite_add_tcase(suite, busy_fork_cases());
    suite_add_tcase(suite, mode_cases());
    return suite;
}
