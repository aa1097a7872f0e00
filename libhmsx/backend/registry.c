#include "registry.h"

#include "common/system/system.h"
#include "libhmsx/process/budget.h"
#include "libhmsx/process/errors.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FILE_PREFIX "hmsx-"
#define PLUGIN_FOLDER "/" LIBRARY_TO_PRIVATE_FOLDER "/plugins"

static const hmsx_host host = {sizeof host, fail_for_plugin, reserve_memory, release_memory,
                               thread_budget};

static char own_folder[PATH_MAX + sizeof PLUGIN_FOLDER];

static pthread_mutex_t search_lock = PTHREAD_MUTEX_INITIALIZER;
static bool searched;
static plugin *plugins;

static void reset_locks_in_child(void)
{
    pthread_mutex_init(&search_lock, NULL);
    for (plugin *each = plugins; each; each = each->next)
        pthread_mutex_init(&each->lock, NULL);
}

/* At load time, since the library's path may be relative to a folder that the host then leaves. */
__attribute__((constructor)) static void find_own_folder(void)
{
    pthread_atfork(NULL, NULL, reset_locks_in_child);
    Dl_info library;
    char path[PATH_MAX];
    if (!dladdr(&host, &library) || !library.dli_fname || !realpath(library.dli_fname, path))
        return;
    *strrchr(path, '/') = '\0';
    snprintf(own_folder, sizeof own_folder, "%s" PLUGIN_FOLDER, path);
}

const char *registry_folder(void)
{
    return own_folder;
}

static hmsx_status no_memory(void)
{
    return FAIL(HMSX_ERROR_MEMORY, "there is no memory for the list of plugins");
}

/* ---- Finding files ---- */

/* Takes NAME from hmsx-NAME.so, unless it could not be written in a list of devices. */
static bool name_from_file(const char *file, char name[PLUGIN_NAME_SIZE])
{
    size_t prefix = strlen(FILE_PREFIX), suffix = strlen(PLUGIN_SUFFIX), length = strlen(file);
    if (length <= prefix + suffix || length - prefix - suffix >= PLUGIN_NAME_SIZE ||
        strncmp(file, FILE_PREFIX, prefix) != 0 ||
        strcmp(file + length - suffix, PLUGIN_SUFFIX) != 0 || strpbrk(file, ":, "))
        return false;
    snprintf(name, PLUGIN_NAME_SIZE, "%.*s", (int)(length - prefix - suffix), file + prefix);
    return true;
}

static int rank(const char *name)
{
    if (strcmp(name, "cpu") == 0)
        return -1;
    return strcmp(name, "reference") == 0 ? 1 : 0;
}

static int compare_names(const char *a, const char *b)
{
    return rank(a) != rank(b) ? rank(a) - rank(b) : strcmp(a, b);
}

static hmsx_status add_file(plugin **list, const char *folder, const char *file)
{
    char name[PLUGIN_NAME_SIZE];
    if (!name_from_file(file, name))
        return HMSX_OK;
    size_t path_size = strlen(folder) + strlen(file) + sizeof "/";
    plugin *added = calloc(1, sizeof *added + path_size);
    if (!added)
        return no_memory();
    memcpy(added->name, name, strlen(name) + 1);
    snprintf(added->path, path_size, "%s/%s", folder, file);
    added->file_name = added->path + strlen(folder) + 1;

    for (; *list && compare_names((*list)->name, name) <= 0; list = &(*list)->next) {
        if (strcmp((*list)->path, added->path) == 0) {
            free(added);
            return HMSX_OK;
        }
        if (!added->awake && strcmp((*list)->name, name) == 0) {
            snprintf(added->problem, PROBLEM_SIZE, "it is hidden by %s", (*list)->path);
            added->awake = true;
        }
    }
    pthread_mutex_init(&added->lock, NULL);
    added->next = *list;
    *list = added;
    return HMSX_OK;
}

static hmsx_status add_folder(plugin **list, const char *folder, size_t length)
{
    char given[PATH_MAX], real[PATH_MAX];
    if (!is_absolute(folder) || length >= sizeof given)
        return HMSX_OK;
    snprintf(given, sizeof given, "%.*s", (int)length, folder);
    DIR *listing = realpath(given, real) ? opendir(real) : NULL;
    if (!listing)
        return errno == ENOMEM ? no_memory() : HMSX_OK;
    hmsx_status status = HMSX_OK;
    for (const struct dirent *file; status == HMSX_OK && (file = readdir(listing));)
        status = add_file(list, real, file->d_name);
    closedir(listing);
    return status;
}

static hmsx_status add_all_folders(plugin **list)
{
    TRY(add_folder(list, own_folder, strlen(own_folder)));
    for (const char *path = secure_getenv("HMSX_PLUGIN_PATH"); path && *path;) {
        size_t length = strcspn(path, LIST_SEPARATOR);
        TRY(add_folder(list, path, length));
        path += length + (path[length] != '\0');
    }
    return HMSX_OK;
}

static hmsx_status search(void)
{
    plugin *found = NULL;
    hmsx_status status = add_all_folders(&found);
    while (status != HMSX_OK && found) {
        plugin *next = found->next;
        free(found);
        found = next;
    }
    plugins = found;
    searched = status == HMSX_OK;
    return status;
}

hmsx_status registry_plugins(plugin **first)
{
    pthread_mutex_lock(&search_lock);
    hmsx_status status = searched ? HMSX_OK : search();
    *first = plugins;
    pthread_mutex_unlock(&search_lock);
    return status;
}

/* ---- Waking a plugin ---- */

static void ask_for_devices(plugin *self)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(self->file_name - 1 - self->path), self->path);
    set_message("it lists no device");
    if (self->entry->list_devices(&host, folder, &self->listing, &self->listing_count) != HMSX_OK ||
        !self->listing)
        self->listing_count = 0;
    if (self->listing_count == 0)
        snprintf(self->problem, PROBLEM_SIZE, "%s", hmsx_last_error());
    self->listed = true;
}

static hmsx_status name_devices(plugin *self)
{
    device *devices = calloc(self->listing_count, sizeof *devices);
    if (!devices)
        return no_memory();
    for (size_t number = 0; number < self->listing_count; number++) {
        device *each = &devices[number];
        *each = (device){.owner = self, .number = (int32_t)number, .facts = self->listing[number]};
        snprintf(each->name, sizeof each->name, "%s:%d", self->name, (int)number);
        if (!each->facts.description)
            each->facts.description = "";
        if (!each->facts.kernels)
            each->facts.kernels = "";
    }
    self->devices = devices;
    self->device_count = self->listing_count;
    return HMSX_OK;
}

/* If memory runs out, a later call takes up where this one stopped. */
static hmsx_status wake(plugin *self)
{
    if (!self->entry) {
        TRY(check_room_to_load(self->path));
        if (load_plugin(self->path, self->name, &self->table, self->problem))
            self->entry = &self->table;
    }
    if (!self->entry && !self->problem[0])
        return FAIL(HMSX_ERROR_MEMORY, "there is no memory to load %s", self->path);
    if (self->entry && !self->listed)
        ask_for_devices(self);
    if (self->listing_count > 0)
        TRY(name_devices(self));
    self->awake = true;
    return HMSX_OK;
}

hmsx_status plugin_wake(plugin *self)
{
    hmsx_status status = HMSX_OK;
    pthread_mutex_lock(&self->lock);
    if (!self->awake) {
        /* Always restored: a library built with -ffast-math flushes denormals as it loads. */
        fenv_t callers;
        fegetenv(&callers);
        fesetenv(FE_DFL_ENV);
        status = wake(self);
        fesetenv(&callers);
    }
    pthread_mutex_unlock(&self->lock);
    return status;
}
