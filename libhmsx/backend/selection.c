#include "selection.h"

#include "common/system/system.h"
#include "libhmsx/plan/lifetime.h"
#include "libhmsx/process/numbers.h"
#include "measure.h"
#include "shape.h"

#include <stdio.h>
#include <string.h>

/* No card answers sooner, and to time one takes a context that costs a good part of a second. */
#define LEAST_CARD_SECONDS 12e-6

typedef struct selection {
    plugin *plugins;
    hmsx_shape wanted;
    device_task *task;
    void *output;
    char *reasons;
    bool short_of_memory;
} selection;

/* The wanted shape, with one device's number and kernel. */
typedef struct offer {
    hmsx_shape shape;
    char kernel[KERNEL_NAME_SIZE];
} offer;

typedef struct candidate {
    const device *device;
    double seconds;
} candidate;

/* Returns whether the status is HMSX_OK; if not, the thread's message becomes one more reason. */
static bool accept(selection *choice, const char *name, hmsx_status status)
{
    if (status == HMSX_OK)
        return true;
    size_t used = strlen(choice->reasons);
    snprintf(choice->reasons + used, MESSAGE_SIZE - used, "%s%s: %s", used ? "; " : "", name,
             hmsx_last_error());
    choice->short_of_memory |= status == HMSX_ERROR_MEMORY;
    return false;
}

static hmsx_status choose_kernel(const char *kernels, const char *wanted, char *kernel)
{
    for (const char *rest = kernels; *(rest += strspn(rest, " "));) {
        size_t length = strcspn(rest, " ");
        snprintf(kernel, KERNEL_NAME_SIZE, "%.*s", (int)length, rest);
        if (!wanted || strcmp(kernel, wanted) == 0)
            return HMSX_OK;
        rest += length;
    }
    if (!wanted)
        return FAIL(HMSX_ERROR_NO_DEVICE, "it has no kernel");
    return FAIL(HMSX_ERROR_NO_DEVICE, "it has no kernel \"%.64s\", only: %s", wanted, kernels);
}

static hmsx_status ask_device(const selection *choice, const device *asked, offer *made)
{
    const hmsx_plugin_device *facts = &asked->facts;
    bool single = choice->wanted.precision == HMSX_SINGLE;
    if (facts->problem)
        return FAIL(HMSX_ERROR_NO_DEVICE, "%s", facts->problem);
    if (!(facts->features & (single ? HMSX_DEVICE_SINGLE : HMSX_DEVICE_DOUBLE)))
        return FAIL(HMSX_ERROR_NO_DEVICE,
                    "it does not compute in %s precision (ask for %s, or another device)",
                    single ? "single" : "double", single ? "double" : "single");
    TRY(choose_kernel(facts->kernels, choice->wanted.kernel, made->kernel));
    made->shape = choice->wanted;
    made->shape.device = asked->number;
    made->shape.kernel = made->kernel;

    hmsx_memory_need need = {0};
    TRY(asked->owner->entry->check(&made->shape, &need));
    uint64_t least = size_sum(need.least, instance_table_bytes(&made->shape));
    TRY(reserve_memory(least));
    release_memory(least);
    return HMSX_OK;
}

static bool try_task(selection *choice, const device *tried, device_task *task, void *output)
{
    offer made;
    return accept(choice, tried->name, ask_device(choice, tried, &made)) &&
           accept(choice, tried->name, task(tried, &made.shape, output));
}

static bool try_device(selection *choice, const device *tried)
{
    return try_task(choice, tried, choice->task, choice->output);
}

static hmsx_status find_plugin(const selection *choice, const char *request, plugin **found)
{
    size_t length = strcspn(request, ":");
    for (plugin *each = choice->plugins; each; each = each->next) {
        if (strlen(each->name) != length || strncmp(each->name, request, length) != 0)
            continue;
        TRY(plugin_wake(each));
        *found = each;
        if (each->device_count > 0)
            return HMSX_OK;
        if (each->entry)
            return FAIL(HMSX_ERROR_NO_DEVICE, "%s", each->problem);
        return FAIL(HMSX_ERROR_NO_DEVICE, "%s was skipped: %s", each->path, each->problem);
    }
    return FAIL(HMSX_ERROR_NO_DEVICE,
                "there is no hmsx-%.*s" PLUGIN_SUFFIX " in %s or on HMSX_PLUGIN_PATH", (int)length,
                request, registry_folder());
}

/* `request` is PLUGIN or PLUGIN:NUMBER. */
static bool try_named(selection *choice, const char *request)
{
    plugin *owner = NULL;
    if (!accept(choice, request, find_plugin(choice, request, &owner)))
        return false;
    bool any = !strchr(request, ':');
    for (size_t number = 0; number < owner->device_count; number++) {
        const device *each = &owner->devices[number];
        if (strcmp(each->name, request) == 0)
            return try_device(choice, each);
        if (any && try_device(choice, each))
            return true;
    }
    if (!any)
        accept(choice, request,
               FAIL(HMSX_ERROR_NO_DEVICE, "there is no such device; the last is %s",
                    owner->devices[owner->device_count - 1].name));
    return false;
}

static size_t list_candidates(selection *choice, candidate *candidates)
{
    size_t count = 0;
    for (const plugin *owner = choice->plugins; owner; owner = owner->next) {
        for (size_t number = 0; number < owner->device_count; number++) {
            const device *each = &owner->devices[number];
            offer made;
            if (!(each->facts.features & HMSX_DEVICE_ON_REQUEST) &&
                accept(choice, each->name, ask_device(choice, each, &made)))
                candidates[count++] = (candidate){each, 0};
        }
    }
    return count;
}

static bool is_card(const candidate *asked)
{
    return asked->device->facts.features & HMSX_DEVICE_GPU;
}

/* Sorts the candidates, fastest first, and drops those that cannot be measured. */
static size_t rank_candidates(selection *choice, candidate *candidates, size_t count)
{
    size_t ranked = 0;
    for (size_t k = 0; k < count; k++) {
        candidate timed = candidates[k];
        if (is_card(&timed) && ranked > 0 && !is_card(&candidates[0]) &&
            candidates[0].seconds < LEAST_CARD_SECONDS)
            timed.seconds = LEAST_CARD_SECONDS;
        else if (!try_task(choice, timed.device, measure_chain, &timed.seconds))
            continue;
        size_t place = ranked++;
        for (; place > 0 && candidates[place - 1].seconds > timed.seconds; place--)
            candidates[place] = candidates[place - 1];
        candidates[place] = timed;
    }
    return ranked;
}

static bool try_fastest(selection *choice)
{
    size_t count;
    if (!accept(choice, "auto", hmsx_get_device_count(&count))) /* That wakes every plugin. */
        return false;
    candidate *candidates = budget_allocate(count, sizeof *candidates);
    if (!candidates)
        return accept(choice, "auto", HMSX_ERROR_MEMORY);

    count = list_candidates(choice, candidates);
    if (count > 1)
        count = rank_candidates(choice, candidates, count);
    bool served = false;
    for (size_t k = 0; k < count && !served; k++)
        served = try_device(choice, candidates[k].device);
    budget_free(candidates);
    return served || accept(choice, "auto",
                            FAIL(HMSX_ERROR_NO_DEVICE, "no device that it may choose can serve"));
}

hmsx_status select_device(const hmsx_config *given, device_task *task, void *output,
                          char reasons[MESSAGE_SIZE])
{
    static const char separators[] = ", \t";
    selection choice = {.task = task, .output = output, .reasons = reasons};
    reasons[0] = '\0';
    hmsx_config config;
    TRY(read_config(given, &config));
    TRY(shape_from_config(&config, &choice.wanted));
    const char *list = config.device && *config.device ? config.device : "cpu";
    if (list[strspn(list, separators)] == '\0')
        return REFUSE("config.device is \"%.64s\"; it must name a device, such as \"cpu\"", list);
    TRY(registry_plugins(&choice.plugins));

    while (*(list += strspn(list, separators))) {
        char request[2 * PLUGIN_NAME_SIZE];
        size_t length = strcspn(list, separators);
        snprintf(request, sizeof request, "%.*s", (int)smaller(length, sizeof request), list);
        if (strcmp(request, "auto") == 0 ? try_fastest(&choice) : try_named(&choice, request))
            return HMSX_OK;
        list += length;
    }
    return FAIL(choice.short_of_memory ? HMSX_ERROR_MEMORY : HMSX_ERROR_NO_DEVICE, "%s", reasons);
}
