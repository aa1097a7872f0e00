#include "matrices.h"

uint64_t matrix_store_bytes(const struct engine *engine, const hmsx_shape *shape)
{
    return (uint64_t)shape->matrix_count * (engine->matrix_bytes + sizeof(struct matrix)) +
           (uint64_t)shape->model_count * sizeof(struct prepared_eigen);
}

bool matrix_store_init(struct matrix_store *store, struct account *account,
                       const struct engine *engine, const hmsx_shape *shape)
{
    const size_t count = (size_t)shape->matrix_count, models = (size_t)shape->model_count;
    *store = (struct matrix_store){
        .engine = engine,
        .account = account,
        .matrices = account_allocate_zeroed(account, count * sizeof(struct matrix)),
        .values = account_allocate(account, count * engine->matrix_bytes),
        .eigens = account_allocate_zeroed(account, models * sizeof(struct prepared_eigen)),
    };
    store->eigen_count = store->eigens ? models : 0;
    return store->matrices && store->values && store->eigens;
}

void matrix_store_free(struct matrix_store *store)
{
    for (size_t i = 0; i < store->eigen_count; i++)
        account_free(store->account, store->eigens[i].memory);
    account_free(store->account, store->eigens);
    account_free(store->account, store->values);
    account_free(store->account, store->matrices);
}

void *matrix_renew(struct matrix_store *store, int32_t index, double row_sum)
{
    void *values = store->values + (size_t)index * store->engine->matrix_bytes;
    store->matrices[index] = (struct matrix){++store->version, row_sum, values};
    return values;
}

void matrix_set(struct matrix_store *store, int32_t index, const double *values, double row_sum,
                const struct workspace *workspace)
{
    const struct geometry *geometry = &store->engine->geometry;
    const size_t states = geometry->states;
    void *matrix = matrix_renew(store, index, row_sum);
    for (size_t c = 0; c < geometry->categories; c++, values += states * states) {
        double *entry = workspace->columns[0];
        for (size_t j = 0; j < states; j++)
            for (size_t i = 0; i < geometry->wide_stride; i++)
                *entry++ = i < states ? values[i * states + j] : 0;
        store->engine->rows->store_columns(geometry, workspace->columns[0], c, matrix);
    }
}

void matrix_get(const struct matrix_store *store, int32_t index, double *values,
                const struct workspace *workspace)
{
    const struct geometry *geometry = &store->engine->geometry;
    double *columns = workspace->columns[0];
    for (size_t c = 0; c < geometry->categories; c++) {
        store->engine->rows->load_columns(geometry, store->matrices[index].values, c, columns);
        for (size_t i = 0; i < geometry->states; i++)
            for (size_t j = 0; j < geometry->states; j++)
                *values++ = columns[j * geometry->wide_stride + i];
    }
}

void matrix_combine(struct matrix_store *store, const hmsx_combination_step *step,
                    const struct workspace *workspace)
{
    const struct engine *engine = store->engine;
    const struct geometry *geometry = &engine->geometry;
    void *matrix = matrix_renew(store, step->result, step->row_sum);
    if (step->kind == HMSX_MATRIX_TRANSPOSE) {
        engine->rows->transpose(geometry, store->matrices[step->first].values, matrix);
        return;
    }

    const size_t states = geometry->states, stride = geometry->wide_stride;
    double *first = workspace->columns[0], *second = workspace->columns[1];
    double *result = workspace->columns[2];
    for (size_t c = 0; c < geometry->categories; c++) {
        engine->rows->load_columns(geometry, store->matrices[step->first].values, c, first);
        engine->rows->load_columns(geometry, store->matrices[step->second].values, c, second);
        if (step->kind == HMSX_MATRIX_SUM) {
            for (size_t i = 0; i < states * stride; i++)
                result[i] = first[i] + second[i];
        } else {
            /* Columns are transposes, so the operands change places. */
            engine->multiply(&(struct matrix_product){.a = second,
                                                      .b = first,
                                                      .out = result,
                                                      .rows = states,
                                                      .depth = states,
                                                      .width = stride,
                                                      .a_row = stride,
                                                      .a_depth = 1,
                                                      .b_stride = stride,
                                                      .out_stride = stride});
        }
        engine->rows->store_columns(geometry, result, c, matrix);
    }
}
