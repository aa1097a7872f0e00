#include "recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "common/byte_count.h"
#include "common/lock.h"
#include "common/sizes.h"
#include "libhmsx/beagle/report.h"
#include "libhmsx/beagle/summary/summary.h"
#include "libhmsx/beagle/variables.h"

enum { BUFFER_BYTES = 1 << 18, END_BYTES = 64, MOST_FILES = 10000 };

/* About as much of the run is lost if the process is killed. */
#define FLUSH_SECONDS 0.1

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_open;
static const call_shape no_shape;

static struct {
    int descriptor;
    char path[PATH_MAX];
    ledger *counts;
    uint64_t limit, written, entries;
    char *buffer;
    uint64_t used, capacity;
    double unflushed_seconds;
} file;

static void shut(void)
{
    close(file.descriptor);
    free(file.buffer);
    file.buffer = NULL;
    is_open = false;
}

static void give_up(int error)
{
    front_report(0, RECORD_VARIABLE, "%s ends here, and the run goes on: %s", file.path,
                 strerror(error));
    shut();
}

static void flush(void)
{
    for (uint64_t done = 0; done < file.used;) {
        const ssize_t count = write(file.descriptor, file.buffer + done, file.used - done);
        if (count < 0 && errno != EINTR) {
            give_up(errno);
            return;
        }
        done += count > 0 ? (uint64_t)count : 0;
    }
    file.written += file.used;
    file.counts->recorded_bytes += file.used;
    file.used = 0;
    file.unflushed_seconds = 0;
}

static void append(const beagle_call *call, const call_shape *shape, call_times times,
                   uint64_t size)
{
    if (file.used + size > file.capacity)
        flush();
    if (is_open && size > file.capacity) {
        free(file.buffer);
        file.capacity = size;
        if (!(file.buffer = malloc(size)))
            give_up(ENOMEM);
    }
    if (!is_open)
        return;
    encode_entry(call, shape, times, file.entries++, file.buffer + file.used);
    file.used += size;
}

static void finish(bool reached_limit, call_times times)
{
    const beagle_call end = {.kind = CALL_End, .End = {reached_limit}};
    append(&end, &no_shape, times, encoded_size(&end, &no_shape));
    if (is_open)
        flush();
    if (is_open)
        shut();
    file.counts->recordings_cut += reached_limit;
}

static void add(const beagle_call *call, const call_shape *shape, call_times times)
{
    const uint64_t size = encoded_size(call, shape);
    if (size > MOST_ENTRY_BYTES || file.written + file.used + size + END_BYTES > file.limit) {
        finish(true, (call_times){0});
        return;
    }
    append(call, shape, times, size);
    file.unflushed_seconds += times.client + times.library;
    /* A client may crash at an error. */
    if (is_open && (file.unflushed_seconds > FLUSH_SECONDS || call->kind <= CALL_Message))
        flush();
}

void recorder_add(const beagle_call *call, const call_shape *shape, call_times times)
{
    const bool is_locked = lock_unless_alone(&lock);
    if (is_open)
        add(call, shape, times);
    unlock_if(is_locked, &lock);
}

void recorder_add_message(const char *text)
{
    recorder_add(&(beagle_call){.kind = CALL_Message, .Message = {text}}, &no_shape,
                 (call_times){0});
}

void recorder_close(call_times since_latest_call)
{
    const bool is_locked = lock_unless_alone(&lock);
    if (is_open)
        finish(false, since_latest_call);
    unlock_if(is_locked, &lock);
}

bool recorder_is_open(void)
{
    return atomic_load_explicit(&is_open, memory_order_relaxed);
}

static bool read_limit(void)
{
    const char *text = variable(RECORD_LIMIT_VARIABLE);
    file.limit = DEFAULT_RECORD_LIMIT;
    if (text && !(parse_byte_count(text, &file.limit) && file.limit >= LEAST_RECORD_LIMIT)) {
        front_report(0, RECORD_LIMIT_VARIABLE, "\"%.64s\" must be " BYTE_COUNT_FORM ", from 1K on",
                     text);
        return false;
    }
    /* To pass this would end the client with a signal. */
    file.limit = smaller(file.limit, system_file_size_limit());
    return true;
}

static bool create_file(const char *path)
{
    errno = file.limit < LEAST_RECORD_LIMIT ? EFBIG : EEXIST;
    for (int tried = 0; tried < MOST_FILES && errno == EEXIST; tried++) {
        errno = ENAMETOOLONG;
        if (!numbered_path(file.path, path, launcher_rank() + tried))
            break;
        file.descriptor = open(file.path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file.descriptor >= 0)
            return true;
    }
    return false;
}

bool recorder_open(const char *path, ledger *counts)
{
    if (!read_limit())
        return false;
    if (!(file.buffer = malloc(BUFFER_BYTES)) || !create_file(path)) {
        front_report(0, RECORD_VARIABLE, "cannot write %s: %s", path, strerror(errno));
        free(file.buffer);
        return false;
    }
    file.capacity = BUFFER_BYTES;
    file.counts = counts;
    if (counts->recordings++ == 0)
        memcpy(counts->first_recording, file.path, sizeof file.path);
    is_open = true;

    recording_header header = {.version = RECORDING_VERSION};
    memcpy(header.magic, RECORDING_MAGIC, sizeof header.magic);
    memcpy(file.buffer, &header, file.used = sizeof header);
    const beagle_call start = {.kind = CALL_Start,
                               .Start = {hmsx_version(), system_program_name()}};
    recorder_add(&start, &no_shape, (call_times){0});
    return true;
}
