#include "session.h"

#include "common/try.h"

static hmsx_status status_of(int code)
{
    return code == 0 ? HMSX_OK : HMSX_ERROR_DEVICE;
}

static void write_operations(session *self, const genealogy *dated)
{
    int rows[MOST_TIPS] = {0}, lineages = 1, next_row = dated->tips, count = 0;
    for (int k = 0; k < dated->event_count; k++) {
        const event *next = &dated->events[k];
        const bool coalesces = next->sampled < 0;
        self->starts[k] = count;
        self->lengths[k] = next->length;
        for (int at = 0; at < lineages; at++) {
            if (coalesces && at == next->second)
                continue;
            basta_operation *added = &self->operations[count++];
            *added = (basta_operation){next_row, rows[at], k, -1, -1, next_row, -1, k};
            rows[at] = next_row++;
            if (coalesces && at == next->first) {
                added->second = rows[next->second];
                added->second_matrix = k;
                added->first_end = next_row++;
                added->second_end = next_row++;
            }
        }
        if (coalesces)
            rows[next->second] = rows[--lineages];
        else
            rows[lineages++] = next->sampled;
    }
    self->starts[dated->event_count] = count;
    self->pass = (basta_pass){"a test",     self->operations,       count,
                              self->starts, dated->event_count + 1, .lengths = self->lengths};
}

static hmsx_status send_transposed(hmsx_instance instance, const struct model *migration)
{
    const size_t demes = (size_t)migration->states;
    double vectors[MOST_DEMES * MOST_DEMES], inverse[MOST_DEMES * MOST_DEMES],
        imaginary[MOST_DEMES];
    for (size_t i = 0; i < demes; i++) {
        imaginary[i] = migration->imaginary ? -migration->imaginary[i] : 0;
        for (size_t j = 0; j < demes; j++) {
            vectors[i * demes + j] = migration->inverse[j * demes + i];
            inverse[i * demes + j] = migration->vectors[j * demes + i];
        }
    }
    return hmsx_set_eigen_system(instance, 0, vectors, inverse, demes * demes, migration->real,
                                 imaginary, demes);
}

hmsx_status session_open(session *self, const genealogy *dated, const struct model *migration,
                         const char *kernel)
{
    const hmsx_config config = {.size = sizeof config,
                                .state_count = dated->demes,
                                .pattern_count = 1,
                                .buffer_count = 1,
                                .matrix_count = MOST_INTERVALS,
                                .model_count = 2,
                                .kernel = kernel};
    self->state = NULL;
    TRY(hmsx_create(&config, &self->instance));
    self->state = basta_create(self->instance, dated->demes, MOST_INTERVALS, config.model_count);
    if (self->state == NULL)
        return HMSX_ERROR_MEMORY;

    /* The tips outlast the growth, as in BEAST X's later releases. */
    TRY(status_of(basta_allocate(self->state, "a test", 1, 1, dated->tips)));
    for (int leaf = 0; leaf < dated->tips; leaf++) {
        double row[MOST_DEMES] = {0};
        row[dated->tip_demes[leaf]] = 1;
        TRY(status_of(basta_set_row(self->state, "a test", leaf, row)));
    }
    TRY(status_of(basta_allocate(self->state, "a test", 2, MOST_INTERVALS, MOST_ROWS)));

    double sizes[MOST_DEMES];
    for (int k = 0; k < dated->demes; k++)
        sizes[k] = (double)(1 / dated->inverse_sizes[k]);
    basta_note_sizes(self->state, 0, sizes);
    TRY(send_transposed(self->instance, migration));
    for (int k = 0; k < dated->event_count; k++) {
        const hmsx_matrix_update update = {.matrix = k,
                                           .length = dated->events[k].length * dated->clock};
        TRY(hmsx_update_matrices(self->instance, &update, 1));
        basta_note_matrices(self->state, 0, &k, &update.length, 1);
    }
    write_operations(self, dated);
    return HMSX_OK;
}

void session_close(session *self)
{
    basta_free(self->state);
    hmsx_destroy(self->instance);
}

hmsx_status session_evaluate(session *self, double *log_density)
{
    TRY(status_of(basta_update(self->state, &self->pass)));
    return status_of(basta_log_density(self->state, &self->pass, log_density));
}
