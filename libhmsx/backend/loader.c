#include "loader.h"

#include "common/system/system.h"
#include "libhmsx/process/errors.h"

#include <dlfcn.h>
#include <errno.h>
#include <ltdl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

/* libltdl keeps its state in unguarded globals. */
static pthread_mutex_t ltdl_lock = PTHREAD_MUTEX_INITIALIZER;

static void reset_lock_in_child(void)
{
    pthread_mutex_init(&ltdl_lock, NULL);
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, reset_lock_in_child);
}

/* lt_dlinit() counts its callers and is not undone here, so a host's lt_dlexit() is harmless. */
static lt_dlhandle open_with_ltdl(const char *path)
{
    static bool started;
    if (!started && lt_dlinit() != 0) {
        lt_dlexit(); /* Or the next call would take the start as done. */
        return NULL;
    }
    started = true;

    lt_dladvise advice;
    if (lt_dladvise_init(&advice) != 0)
        return NULL;
    lt_dlhandle module = NULL;
    if (lt_dladvise_local(&advice) == 0 && lt_dladvise_resident(&advice) == 0)
        module = lt_dlopenadvise(path, advice);
    lt_dladvise_destroy(&advice);
    return module;
}

/* Under OMP_PROC_BIND, GCC's OpenMP runtime ties the thread that loads it to one processor. */
static void *open_keeping_affinity(const char *path)
{
    processor_set before, after;
    system_get_processors(OF_THIS_THREAD, &before);
    errno = 0;
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (module) {
        system_get_processors(OF_THIS_THREAD, &after);
        if (memcmp(&before, &after, sizeof before) != 0)
            system_set_processors(&before);
    }
    return module;
}

static const hmsx_plugin *find_entry(const char *path, char *problem)
{
    /*
     * libltdl reports most failures as "file not found", and binds lazily, so that a missing symbol
     * would end the process at its first use. Opening the file directly first mends both.
     */
    void *probe = open_keeping_affinity(path);
    if (!probe) {
        /* Only errno tells of a lack of memory: the message may be about a missing file. */
        if (errno != ENOMEM)
            snprintf(problem, PROBLEM_SIZE, "it does not load: %s", dlerror());
        return NULL;
    }
    pthread_mutex_lock(&ltdl_lock);
    errno = 0;
    lt_dlhandle module = open_with_ltdl(path);
    const hmsx_plugin *entry = module ? lt_dlsym(module, "hmsx_plugin_entry") : NULL;
    const char *reason = entry ? NULL : lt_dlerror();
    if (!entry && errno == ENOMEM)
        problem[0] = '\0';
    else if (!module)
        snprintf(problem, PROBLEM_SIZE, "libltdl cannot open it: %s", reason ? reason : "unknown");
    else if (!entry)
        snprintf(problem, PROBLEM_SIZE, "it is not a plugin: it has no hmsx_plugin_entry");
    pthread_mutex_unlock(&ltdl_lock);
    if (module)
        dlclose(probe);
    return entry;
}

static bool has_every_function(const hmsx_plugin *entry)
{
    return entry->list_devices && entry->check && entry->create && entry->destroy &&
           entry->get_usage && entry->set_partitions && entry->set_buffer && entry->get_buffer &&
           entry->set_matrix && entry->get_matrix && entry->run && entry->get_sites;
}

/*
 * GCC's OpenMP runtime, which loads with the CPU plugin, exits if it gets no memory or no key. And
 * dlopen() reports a lack of address space as it does a bad file, which would never be tried again.
 */
hmsx_status check_room_to_load(const char *path)
{
    enum { ROOM_BYTES = 16 << 20 };
    if (!system_has_room(ROOM_BYTES))
        return FAIL(HMSX_ERROR_MEMORY, "loading %s needs %d MiB of free memory", path,
                    ROOM_BYTES >> 20);

    pthread_key_t key;
    if (pthread_key_create(&key, NULL) != 0)
        return FAIL(HMSX_ERROR_MEMORY, "there is no pthread key left to load %s", path);
    pthread_key_delete(key);
    return HMSX_OK;
}

static bool is_of_a_later_header(const hmsx_sizes *sizes)
{
    const hmsx_sizes own = HMSX_SIZES;
    return sizes->host > own.host || sizes->shape > own.shape || sizes->models > own.models ||
           sizes->plan > own.plan || sizes->plugin > own.plugin;
}

/* Reads no further than the plugin's own table goes. */
static bool copy_table(const hmsx_plugin *entry, hmsx_plugin *table, char *problem)
{
    if (entry->abi < 1 || entry->abi > HMSX_PLUGIN_ABI) {
        snprintf(problem, PROBLEM_SIZE,
                 "it has plugin ABI %u, and this library has %d; build it again against this hmsx",
                 (unsigned)entry->abi, HMSX_PLUGIN_ABI);
        return false;
    }
    size_t size = offsetof(hmsx_plugin, sizes);
    if (entry->abi > 1 && entry->sizes.plugin > size) {
        if (is_of_a_later_header(&entry->sizes)) {
            snprintf(problem, PROBLEM_SIZE,
                     "it was built against a later hmsx than %s; build it again against this one",
                     hmsx_version());
            return false;
        }
        size = entry->sizes.plugin;
    }
    memset(table, 0, sizeof *table);
    memcpy(table, entry, size);
    return true;
}

bool load_plugin(const char *path, const char *name, hmsx_plugin *table, char problem[PROBLEM_SIZE])
{
    const char *fault = system_library_fault(path);
    if (fault) {
        snprintf(problem, PROBLEM_SIZE, "%s", fault);
        return false;
    }
    const hmsx_plugin *entry = find_entry(path, problem);
    if (!entry || !copy_table(entry, table, problem))
        return false;
    if (!table->name || strcmp(table->name, name) != 0)
        snprintf(problem, PROBLEM_SIZE, "it calls itself \"%s\", but its file is named for \"%s\"",
                 table->name ? table->name : "", name);
    else if (!has_every_function(table))
        snprintf(problem, PROBLEM_SIZE, "its hmsx_plugin_entry lacks a required function");
    else
        return true;
    return false;
}
