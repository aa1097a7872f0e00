#include "preparation.h"

#include "common/magnitude.h"
#include "middle.h"

/* The least probability after a time, in units of the system's fastest change; 0 if it has none. */
static double least_probability(const struct prepared_eigen *prepared,
                                const hmsx_eigen_system *eigen, double time,
                                const struct engine *engine, const struct workspace *workspace)
{
    if (!(prepared->fastest > 0x1p-900))
        return 0;
    const hmsx_matrix_step step = {.length = time / prepared->fastest};
    double *real = workspace->diagonals[0], *imaginary = workspace->diagonals[1];
    double *columns = workspace->columns[1];
    fill_middle(engine, eigen, 1, &step, false, real, imaginary, workspace);
    eigen_multiply_out(prepared, (struct middle_factor){real, imaginary, false}, false, engine,
                       workspace->columns[0], columns);

    const struct geometry *geometry = &engine->geometry;
    double least = 1;
    for (size_t j = 0; j < geometry->states; j++) {
        for (size_t i = 0; i < geometry->states; i++) {
            const double entry = columns[j * geometry->wide_stride + i];
            least = isnan(entry) || entry < least ? entry : least;
        }
    }
    return least;
}

/* Rows go through V and W unscaled. */
static bool has_moderate_vectors(const hmsx_eigen_system *eigen, size_t states)
{
    const double most = 0x1p60;
    return largest_magnitude(eigen->vectors, states * states) <= most &&
           largest_magnitude(eigen->inverse, states * states) <= most;
}

static bool prepare_eigen(struct matrix_store *store, const hmsx_models *models, int32_t index,
                          const struct workspace *workspace)
{
    struct prepared_eigen **slot = &store->eigens[index];
    const hmsx_eigen_system *eigen = &models->eigens[index];
    const hmsx_generator *generator = &models->generators[index];
    if (!eigen_prepare(slot, eigen, generator, store->engine, store->keeps_factors, store->account))
        return false;
    if ((*slot)->decays)
        return true;
    if (!eigen->vectors) {
        (*slot)->is_connected = generator->least_route > 0x1p-40;
        return true;
    }

    /*
     * Where rates drown in rounding noise, clamping each entry does less harm than clamping a sum,
     * so such a system is multiplied out.
     */
    struct prepared_eigen *prepared = *slot;
    if (store->keeps_factors)
        prepared->stays_factored =
            generator->rates && !generator->jumps &&
            has_moderate_vectors(eigen, store->engine->geometry.states) &&
            least_probability(prepared, eigen, 1, store->engine, workspace) > 0x1p-44;
    else if (!store->engine->dense)
        prepared->is_connected =
            least_probability(prepared, eigen, 1024, store->engine, workspace) > 0x1p-30;
    return true;
}

static bool prepare_step(struct matrix_store *store, const hmsx_plan *plan,
                         const hmsx_matrix_step *step, const struct workspace *workspace)
{
    const bool categories_differ = step->category_eigens || plan->series;
    for (size_t c = 0; c < (categories_differ ? store->engine->geometry.categories : 1); c++) {
        const int32_t slot = slot_of_category(step, c);
        if (!is_current(store, plan->models, slot) &&
            !prepare_eigen(store, plan->models, slot, workspace))
            return false;
        if (plan->series && store->eigens[slot]->has_jumps &&
            !powers_extend(&store->eigens[slot]->powers,
                           (size_t)series_of(store, plan, step, c).terms,
                           &plan->models->generators[slot], store->engine, store->account))
            return false;
    }
    return true;
}

/* It counts references to the eigen system, so threads cannot share it. */
static void choose_form(struct matrix_store *store, const hmsx_matrix_step *step)
{
    if (is_plain(step) && store->eigens[step->eigen]->stays_factored)
        matrix_renew_factored(store, step->matrix, store->eigens[step->eigen]);
    else
        matrix_renew(store, step->matrix, step->order == 0 ? 1 : 0);
}

bool prepare_steps(struct matrix_store *store, const hmsx_plan *plan, size_t first, size_t end,
                   const struct workspace *workspace)
{
    for (size_t i = first; i < end; i++) {
        if (!prepare_step(store, plan, &plan->matrices[i], workspace))
            return false;
    }

    /* Only now that nothing can fail, so that no matrix is left factored but unbuilt. */
    for (size_t i = first; store->keeps_factors && i < end; i++)
        choose_form(store, &plan->matrices[i]);
    return true;
}
