#include "handover.h"

#include <string.h>

static bool copy_matrices(struct store *from, struct store *to)
{
    const struct geometry *geometry = &from->engine.geometry;
    double *values = account_allocate_sparse(
        from->account, geometry->categories * geometry->states * geometry->states * sizeof *values);
    for (int32_t m = 0; values && m < from->shape.matrix_count; m++) {
        const struct matrix *matrix = &from->matrices.matrices[m];
        if (matrix->version == 0)
            continue;
        matrix_get(&from->matrices, m, values, from->workspaces);
        store_set_matrix(to, m, values, matrix->row_sum);
    }
    account_free(from->account, values);
    return values != NULL;
}

static bool copy_states(struct store *from, struct store *to, bool *is_pending)
{
    int32_t *states =
        account_allocate_sparse(from->account, from->order.pattern_count * sizeof *states);
    bool done = states != NULL;
    for (int32_t b = 0; done && b < from->shape.buffer_count; b++) {
        const enum holding holding = from->methods->get_holding(from, b, states);
        is_pending[b] = holding == HOLDS_ROWS;
        if (holding == HOLDS_STATES)
            done = to->methods->set_buffer(to, b,
                                           (struct given_rows){HMSX_BUFFER_STATES, states, NULL});
    }
    account_free(from->account, states);
    return done;
}

bool handover_begin(struct handover *handover, struct store *from, struct store *to)
{
    bool *is_pending = account_allocate_sparse(from->account, (size_t)from->shape.buffer_count);
    if (!is_pending || !copy_matrices(from, to) || !copy_states(from, to, is_pending)) {
        account_free(from->account, is_pending);
        return false;
    }
    *handover = (struct handover){from, is_pending};
    if (!memchr(is_pending, true, (size_t)from->shape.buffer_count))
        handover_close(handover);
    return true;
}

/* A plan reads nothing that it later writes, so what it writes in every partition is not needed. */
static bool forgo_overwritten(struct handover *handover, const struct store *to,
                              const hmsx_plan *plan)
{
    size_t *written =
        account_allocate_zeroed(to->account, (size_t)to->shape.buffer_count * sizeof *written);
    if (!written)
        return false;
    for (size_t i = 0; i < plan->partials_count; i++) {
        const hmsx_partials_step *step = &plan->partials[i];
        written[step->destination] += to->order.partitions[step->partition].pattern_count;
        if (written[step->destination] == to->order.pattern_count)
            handover->is_pending[step->destination] = false;
    }
    account_free(to->account, written);
    return true;
}

static bool copy_rows(struct handover *handover, struct store *to)
{
    struct store *from = handover->from;
    const size_t bytes = store_row_count(from) * from->engine.geometry.states * sizeof(double);
    const struct client_rows room = {
        account_allocate_sparse(from->account, bytes),
        account_allocate_sparse(from->account, store_row_count(from) * sizeof(int32_t))};
    const struct given_rows given = {HMSX_BUFFER_PARTIALS, room.values, room.exponents};

    bool done = room.values && room.exponents;
    for (int32_t b = 0; done && b < from->shape.buffer_count; b++) {
        if (!handover->is_pending[b])
            continue;
        memset(room.values, 0, bytes); /* Some partitions may have no value. */
        done = store_get_buffer(from, b, room) && to->methods->set_buffer(to, b, given);
        handover->is_pending[b] = !done;
    }
    account_free(from->account, room.values);
    account_free(from->account, room.exponents);
    return done;
}

bool handover_finish(struct handover *handover, struct store *to, const hmsx_plan *plan)
{
    if (!handover->from)
        return true;
    if ((plan && !forgo_overwritten(handover, to, plan)) || !copy_rows(handover, to))
        return false;
    handover_close(handover);
    system_return_freed_pages();
    return true;
}

void handover_close(struct handover *handover)
{
    if (!handover->from)
        return;
    account_free(handover->from->account, handover->is_pending);
    handover->from->methods->close(handover->from);
    *handover = (struct handover){0};
}
