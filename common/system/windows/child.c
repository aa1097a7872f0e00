#include "common/system/child.h"

#include "common/clock.h"
#include "common/system/programs.h"
#include "windows_api.h"

#include <errno.h>
#include <signal.h>

static HANDLE group;
static volatile sig_atomic_t latest_signal;

/* ---- Starting ---- */

static HANDLE new_job(void)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    HANDLE job = CreateJobObjectA(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

HANDLE start_process(char *line, const char *folder, HANDLE output, HANDLE *job)
{
    STARTUPINFOA streams = {
        .cb = sizeof streams,
        .dwFlags = STARTF_USESTDHANDLES,
        .hStdInput = job ? NULL : GetStdHandle(STD_INPUT_HANDLE),
        .hStdOutput = job ? output : GetStdHandle(STD_OUTPUT_HANDLE),
        .hStdError = job ? output : GetStdHandle(STD_ERROR_HANDLE),
    };
    if (job)
        SetHandleInformation(output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    fflush(NULL);
    PROCESS_INFORMATION started;
    const DWORD flags = CREATE_SUSPENDED | (job ? CREATE_NEW_PROCESS_GROUP : 0);
    if (!CreateProcessA(NULL, line, NULL, NULL, TRUE, flags, NULL, folder, &streams, &started))
        return NULL;
    if (job)
        AssignProcessToJobObject(*job = new_job(), started.hProcess);
    ResumeThread(started.hThread);
    CloseHandle(started.hThread);
    return started.hProcess;
}

/* A name that starts with "=" is the shell's own. */
static void set_all(const char *block, bool to_empty)
{
    for (const char *entry = block; *entry; entry += strlen(entry) + 1) {
        char *copy = *entry == '=' ? NULL : strdup(entry);
        if (copy && to_empty)
            copy[strcspn(copy, "=") + 1] = '\0';
        if (copy)
            _putenv(copy);
        free(copy);
    }
}

static void restore_environment(char *former)
{
    char *present = GetEnvironmentStringsA();
    set_all(present, true);
    set_all(former, false);
    FreeEnvironmentStringsA(present);
    FreeEnvironmentStringsA(former);
}

static struct child refuse(const char *command, const char *reason, int status)
{
    fprintf(stderr, "%s: %s: %s\n", system_program_name(), command, reason);
    return (struct child){.has_ended = true, .status = status};
}

static struct child start_in_environment(const struct launch *launch)
{
    char program[PATH_MAX], found[PATH_MAX], reason[SYSTEM_MESSAGE_SIZE];
    if (!find_command(launch->command[0], found) || !realpath(found, program))
        return refuse(launch->command[0], "command not found", EXIT_NOT_FOUND);
    char *line = command_line_of(program, launch->command + 1);
    if (!line)
        return refuse(program,
                      errno == EINVAL ? "a batch file cannot be given \", % or a line break"
                                      : strerror(errno),
                      EXIT_CANNOT_EXECUTE);

    struct child child = {.start = clock_seconds()};
    child.id =
        (intptr_t)(launch->folder ? start_process(line, launch->folder,
                                                  (HANDLE)_get_osfhandle(launch->output), &group)
                                  : start_process(line, NULL, NULL, NULL));
    if (!child.id)
        child = refuse(program, last_error_text(reason), EXIT_CANNOT_EXECUTE);
    free(line);
    return child;
}

struct child start_child(const struct launch *launch)
{
    catch_signals();
    char *former = GetEnvironmentStringsA();
    if (launch->set_variables)
        launch->set_variables(launch->context);
    const struct child child = start_in_environment(launch);
    restore_environment(former);
    return child;
}

/* No program can take another's place here. */
_Noreturn void become(char **command)
{
    struct child child = start_child(&(struct launch){.command = command});
    wait_for_child(&child);
    end_like(child.status);
}

/* ---- Waiting and ending ---- */

static bool reap(struct child *child, DWORD milliseconds)
{
    HANDLE process = (HANDLE)child->id;
    if (child->has_ended || WaitForSingleObject(process, milliseconds) == WAIT_TIMEOUT)
        return child->has_ended;
    DWORD status = EXIT_OWN_FAULT;
    PROCESS_MEMORY_COUNTERS counts = {0};
    GetExitCodeProcess(process, &status);
    GetProcessMemoryInfo(process, &counts, sizeof counts);
    CloseHandle(process);
    child->status = (int)status;
    child->seconds = clock_seconds() - child->start;
    child->peak_bytes = counts.PeakWorkingSetSize;
    return child->has_ended = true;
}

bool poll_child(struct child *child)
{
    return reap(child, 0);
}

void wait_for_child(struct child *child)
{
    reap(child, INFINITE);
}

/* Its files cannot be changed or removed until the last of its processes has gone. */
void stop_group(struct child *child)
{
    enum { POLL_MILLISECONDS = 10, MOST_POLLS = 400 };
    TerminateJobObject(group, EXIT_FAILURE);
    wait_for_child(child);
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION count;
    for (int polls = 0; polls < MOST_POLLS; polls++) {
        if (!QueryInformationJobObject(group, JobObjectBasicAccountingInformation, &count,
                                       sizeof count, NULL) ||
            count.ActiveProcesses == 0)
            return;
        Sleep(POLL_MILLISECONDS);
    }
}

/* The job ends the child. The folder stays among the temporary files. */
bool sweep_up_after_exit(const char *folder)
{
    (void)folder;
    return true;
}

/* The console tells a child in this group itself. */
static BOOL WINAPI note_interruption(DWORD kind)
{
    latest_signal = SIGINT;
    return kind == CTRL_C_EVENT || kind == CTRL_BREAK_EVENT;
}

void catch_signals(void)
{
    SetConsoleCtrlHandler(note_interruption, TRUE);
}

int caught_signal(void)
{
    return latest_signal;
}

_Noreturn void end_by_signal(int number)
{
    (void)number;
    exit((int)STATUS_CONTROL_C_EXIT);
}

_Noreturn void end_like(int status)
{
    exit(status);
}
