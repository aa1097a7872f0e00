#include "expectations.h"

#include "bounds.h"
#include "support/allocate.h"

#include <math.h>

/* A site that noise can move by more than this is judged, but would say nothing in the table. */
static const double most_sensitivity_in_table = 1e-7;

static double relative_error(const enclosure *range, double exact, double raised)
{
    double change = sensitivity(exact, raised);
    /* The two logarithms were rounded to double before they were compared. */
    if (range->raised != range->magnitude && isfinite(exact))
        change += 2 * unit_roundoff(HMSX_DOUBLE) * fabs(exact);
    return likelihood_bound(change, range->rounding);
}

static double table_scale(const enclosure *range, double relative, double scale)
{
    return relative - range->rounding <= most_sensitivity_in_table ? scale : INFINITY;
}

static expectation expect_logarithm(const enclosure *range, double exact, double raised)
{
    double relative = relative_error(range, exact, raised);
    double scale = isfinite(exact) ? fmax(1, fabs(exact)) : 1;
    return (expectation){exact, logarithm_bound(exact, relative),
                         table_scale(range, relative, scale)};
}

expectation expect_root_site(const enclosure *range, size_t pattern)
{
    return expect_logarithm(range, range->exact->root.sites[0][pattern],
                            range->raised->root.sites[0][pattern]);
}

/* A site holds L'' / L - (L' / L)^2. This is its first term. */
static double curvature(const likelihoods *edge, size_t pattern)
{
    double slope = edge->sites[1][pattern];
    return fabs(edge->sites[2][pattern] + slope * slope);
}

expectation expect_edge_site(const enclosure *range, int order, size_t pattern)
{
    const likelihoods *exact = &range->exact->edge, *magnitude = &range->magnitude->edge;
    const likelihoods *raised = &range->raised->edge;
    if (order == 0)
        return expect_logarithm(range, exact->sites[0][pattern], raised->sites[0][pattern]);

    double relative = relative_error(range, exact->sites[0][pattern], raised->sites[0][pattern]);
    double size = magnitude->sites[1][pattern];
    double bound = ratio_bound(size, raised->sites[1][pattern], relative);
    if (order == 2 && isfinite(bound)) {
        double second = curvature(magnitude, pattern);
        bound =
            bound * (2 * size + bound) + ratio_bound(second, curvature(raised, pattern), relative);
        size = second + size * size;
    }
    /* On a long branch the derivatives are all but 0, and noise is all that is left of them. */
    return (expectation){exact->sites[order][pattern], bound,
                         table_scale(range, relative, fmax(1, size))};
}

double *expect_relative_errors(const enclosure *range, size_t patterns)
{
    double *errors = NEW_ARRAY(double, patterns);
    for (size_t p = 0; p < patterns; p++)
        errors[p] =
            relative_error(range, range->exact->root.sites[0][p], range->raised->root.sites[0][p]);
    return errors;
}

expectation expect_slope(const enclosure *range, size_t index, double relative)
{
    double size = range->magnitude->slopes[index];
    double bound = ratio_bound(size, range->raised->slopes[index], relative);
    /* A derivative can be sensitive where its likelihood is not. */
    return (expectation){range->exact->slopes[index], bound,
                         table_scale(range, bound / (2 * size) * (1 - relative), size)};
}

expectation expect_square(expectation root)
{
    return (expectation){root.value * root.value, root.bound * (2 * fabs(root.value) + root.bound),
                         root.scale * root.scale};
}

void expected_sum_add(expected_sum *self, double weight, expectation term)
{
    if (weight == 0)
        return;
    self->value += (long double)weight * term.value;
    self->bound += weight * term.bound;
    self->scale += weight * term.scale;
    self->magnitude += weight * fabs(term.value);
    self->terms++;
}

expectation expected_sum_total(const expected_sum *self)
{
    double rounding = rounding_bound((double)self->terms + 2, HMSX_DOUBLE);
    return (expectation){(double)self->value, self->bound + rounding * self->magnitude,
                         self->scale};
}
