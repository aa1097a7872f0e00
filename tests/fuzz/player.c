#include "player.h"

#include <math.h>
#include <string.h>

hmsx_status player_open(player *self, const script *played, const backend *target,
                        bool through_front)
{
    *self = (player){played, through_front, target->precision, 0, -1};
    return through_front ? front_open(self, target)
                         : backend_create(target, played->config, &self->handle);
}

hmsx_status player_close(player *self)
{
    return self->through_front ? front_close(self) : hmsx_destroy(self->handle);
}

static size_t answer_size(const hmsx_config *config, const call *made)
{
    size_t states = config->state_count, patterns = config->pattern_count;
    switch (made->kind) {
    case CALL_GET_MATRIX:
        return config->category_count * states * states;
    case CALL_GET_PARTIALS: /* Their logarithms. */
        return config->category_count * patterns * states;
    case CALL_GET_SITE_VALUES:
        return patterns;
    case CALL_EVALUATE: /* An hmsx_result for each partition, or for all. */
        return 3 * (made->indices ? made->index_count : 1);
    case CALL_EDGE_DERIVATIVES: /* The sums, the squares, and the values by pattern. */
        return made->count * (made->in_full ? 2 + patterns : 1);
    case CALL_CROSS_PRODUCTS:
        return states * states;
    case CALL_TREE_LOG_LIKELIHOOD:
        return 1;
    case CALL_TREE_GRADIENT: /* The log-likelihood comes first. */
        return 1 + made->count;
    default:
        return 0;
    }
}

answer player_call(const player *self, const call *made)
{
    answer given = {.count = answer_size(&self->script->config, made)};
    given.values = NEW_ARRAY(double, given.count);
    for (size_t i = 0; i < given.count; i++)
        given.values[i] = NAN;
    given.status = (self->through_front ? front_call : native_call)(self, made, given.values);
    return given;
}

const char *play_and_judge(const player *self, const verdict *verdicts)
{
    const char *fault = NULL;
    for (size_t k = 0; k < self->script->call_count && fault == NULL; k++) {
        answer given = player_call(self, &self->script->calls[k]);
        fault = find_fault(self, &self->script->calls[k], &given, &verdicts[k]);
        free(given.values);
    }
    return fault;
}

/* Asks for the first device alone, so that no driver is loaded. */
static backend cpu_backend(uint8_t choice)
{
    hmsx_device_info cpu = {.size = sizeof cpu, .kernels = ""};
    hmsx_get_device_info(0, &cpu);
    const char *kernel = cpu.kernels;
    for (int skipped = 0; skipped < choice / 2 % 4 && strchr(kernel, ' '); skipped++)
        kernel = strchr(kernel, ' ') + 1;
    backend chosen = {.device = "cpu:0", .precision = choice % 2 ? HMSX_SINGLE : HMSX_DOUBLE};
    snprintf(chosen.kernel, sizeof chosen.kernel, "%.*s", (int)strcspn(kernel, " "), kernel);
    return chosen;
}

const char *play_bytes(const uint8_t *bytes, size_t size)
{
    if (size == 0)
        return NULL;
    backend target = cpu_backend(bytes[0]);
    script *played = script_from_bytes(bytes + 1, size - 1);
    verdict *verdicts = verdicts_of(played);

    player subject;
    const char *fault = "the instance could not be created";
    if (player_open(&subject, played, &target, played->through_front) == HMSX_OK) {
        fault = play_and_judge(&subject, verdicts);
        player_close(&subject);
        answer late = player_call(&subject, &(call){.kind = CALL_GET_MATRIX});
        if (fault == NULL && late.status != HMSX_ERROR_HANDLE)
            fault = "a destroyed instance still answers";
        free(late.values);
    }
    verdicts_free(verdicts, played);
    script_free(played);
    return fault;
}
