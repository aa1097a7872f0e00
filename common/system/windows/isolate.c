/* There is no fork here. The program starts itself again, and runs the task in place of main(). */
#include "common/system/isolate.h"

#include "common/system/programs.h"
#include "windows_api.h"

#define TASK_VARIABLE "HMSX_ISOLATED_TASK"

typedef struct shared_result {
    intptr_t task_offset; /* From isolate(), since the program may lie elsewhere in the child. */
    atomic_bool returned;
    _Alignas(max_align_t) char data[];
} shared_result;

/* The linker puts this in main()'s place; see isolating_link_flags. */
int __real_main(int count, char **arguments);
int __wrap_main(int count, char **arguments);

int __wrap_main(int count, char **arguments)
{
    const char *name = getenv(TASK_VARIABLE);
    shared_result *result = name ? system_share_open(name, 0) : NULL;
    if (!result)
        return __real_main(count, arguments);
    unsetenv(TASK_VARIABLE);
    ((void (*)(void *))((intptr_t)isolate + result->task_offset))(result->data);
    result->returned = true;
    fflush(NULL);
    return !TerminateProcess(GetCurrentProcess(), 0);
}

static void read_end_of(int printed, isolation *outcome)
{
    const off_t most = sizeof outcome->output - 1, size = lseek(printed, 0, SEEK_END);
    lseek(printed, size > most ? size - most : 0, SEEK_SET);
    const int count = read(printed, outcome->output, (unsigned)most);
    outcome->output[count > 0 ? count : 0] = '\0';
}

static void watch(HANDLE child, double seconds, isolation *outcome)
{
    enum { LEAST_FAULT = 0xC0000000 };
    DWORD status;
    if (WaitForSingleObject(child, (DWORD)(1000 * seconds)) == WAIT_TIMEOUT) {
        outcome->ran_out_of_time = true;
        snprintf(outcome->ending, sizeof outcome->ending, "gave no answer in %g s", seconds);
    } else if (GetExitCodeProcess(child, &status) && status >= LEAST_FAULT) {
        snprintf(outcome->ending, sizeof outcome->ending, "crashed (exception 0x%lx)", status);
    } else {
        outcome->exit_status = (int)status;
        snprintf(outcome->ending, sizeof outcome->ending, "exited with status %lu", status);
    }
}

static bool run_child(const char *shared_name, double seconds, isolation *outcome)
{
    char program[PATH_MAX];
    char *line = system_program_path(program) ? command_line_of(program, (char *[]){NULL}) : NULL;
    const int printed = system_nameless_file();
    HANDLE job = NULL, child = NULL;
    setenv(TASK_VARIABLE, shared_name, 1);
    if (line && printed >= 0)
        child = start_process(line, NULL, (HANDLE)_get_osfhandle(printed), &job);
    unsetenv(TASK_VARIABLE);
    if (child) {
        watch(child, seconds, outcome);
        CloseHandle(job);
        CloseHandle(child);
        read_end_of(printed, outcome);
    }
    free(line);
    close(printed);
    return child != NULL;
}

bool isolate(void (*task)(void *data), void *data, size_t size, double seconds, isolation *outcome)
{
    *outcome = (isolation){.exit_status = -1, .ending = "could not be started"};
    char name[] = "hmsx-task.XXXXXX";
    shared_result *result = system_share_new(name, sizeof *result + size);
    if (!result)
        return false;
    result->task_offset = (intptr_t)task - (intptr_t)isolate;
    memcpy(result->data, data, size);
    const bool returned = run_child(name, seconds, outcome) && result->returned;
    if (returned)
        memcpy(data, result->data, size);
    system_share_close(result, sizeof *result + size);
    isolation_trim_output(outcome);
    return returned;
}
