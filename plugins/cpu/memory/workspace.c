#include "workspace.h"

static size_t lay_out(struct workspace *workspace, const struct engine *engine, size_t own_bytes)
{
    const struct geometry *geometry = &engine->geometry;
    const size_t categories = geometry->categories, block = block_patterns(engine);
    const size_t padded = round_up(geometry->wide_stride, SITE_PADDING);
    struct carver carver = {workspace->memory, 0};

    workspace->engine = engine;
    workspace->own = carve(&carver, own_bytes);
    workspace->packed_rows =
        carve(&carver, chunk_rows(engine) * geometry->wide_stride * sizeof(double));
    const size_t chunk_lines =
        chunk_rows(engine) * MAX_FACTORS * (engine->row_bytes / CACHE_LINE_BYTES + 1);
    workspace->lines = carve(&carver, (chunk_lines + geometry->states) * sizeof(void *));
    workspace->pieces = carve(&carver, (chunk_rows(engine) * categories + 1) * sizeof(uint32_t));
    workspace->matrix = carve(&carver, engine->matrix_bytes);
    workspace->state_weights = carve(&carver, engine->row_bytes);
    workspace->state_scale = carve(&carver, sizeof *workspace->state_scale);
    workspace->terms = carve(&carver, categories * sizeof *workspace->terms);
    workspace->term_exponents = carve(&carver, categories * sizeof *workspace->term_exponents);
    workspace->row_exponents = carve(&carver, block * categories * sizeof(int32_t));
    workspace->sums = carve(&carver, 3 * sizeof(struct site_sums));
    workspace->site_values = carve(&carver, block * sizeof(double));
    for (int i = 0; i < 2; i++)
        workspace->expanded[i] =
            carve(&carver, block * categories * geometry->wide_stride * sizeof(double));
    for (int i = 0; i < 3; i++) {
        workspace->columns[i] = carve(&carver, geometry->states * padded * sizeof(double));
        workspace->diagonals[i] = carve(&carver, padded * sizeof(double));
    }
    return carver.used;
}

size_t workspace_bytes(const struct engine *engine, size_t own_bytes)
{
    return lay_out(&(struct workspace){0}, engine, own_bytes);
}

bool workspace_init(struct workspace *workspace, struct account *account,
                    const struct engine *engine, size_t own_bytes)
{
    workspace->memory = account_allocate(account, workspace_bytes(engine, own_bytes));
    lay_out(workspace, engine, own_bytes);
    return workspace->memory != NULL;
}
