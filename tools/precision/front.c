#include "front.h"

#include "common/system/programs.h"
#include "options.h"
#include "tools/common/allocate.h"
#include "tools/common/installation.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

/* ---- The library ---- */

static void choose_file(const char *given, char file[PATH_MAX])
{
    if (given != NULL) /* Without a folder, dlopen() would search the system's. */
        snprintf(file, PATH_MAX, "%s%s", base_name(given) != given ? "" : "./", given);
    else if (!find_front_file(FRONT_FILE, file))
        give_up(
            "cannot load the BEAGLE front: there is no %s; install hmsx, or name it with --front",
            file);
}

front front_open(const char *path)
{
    front self = {.captured = system_nameless_file(), .real_stderr = dup(STDERR_FILENO)};
    if (self.captured < 0 || self.real_stderr < 0)
        give_up("cannot redirect stderr: %s", strerror(errno));

    char file[PATH_MAX];
    choose_file(path, file);
    if (!beagle_library_open(&self.calls, file))
        give_up("cannot load the BEAGLE front: %s; install hmsx, or name it with --front",
                self.calls.problem);
    return self;
}

void front_close(const front *self)
{
    close(self->captured);
    close(self->real_stderr);
}

void front_listen(const front *self)
{
    dup2(self->captured, STDERR_FILENO);
    /* The front never writes one line twice in a row, so it is made to write another first. */
    self->calls.FinalizeInstance(-1);
    fflush(stderr);
    if (ftruncate(self->captured, 0) == 0)
        lseek(self->captured, 0, SEEK_SET);
}

void front_stop_listening(const front *self, char said[FRONT_TEXT_SIZE])
{
    fflush(stderr);
    dup2(self->real_stderr, STDERR_FILENO);
    lseek(self->captured, 0, SEEK_SET);
    ssize_t length = read(self->captured, said, FRONT_TEXT_SIZE - 1);
    said[length > 0 ? length : 0] = '\0';
    said[strcspn(said, "\r\n")] = '\0';
}

/* ---- A client's calls ---- */

#define TRY_FRONT(call)                                                                            \
    do {                                                                                           \
        int code = (call);                                                                         \
        if (code != BEAGLE_SUCCESS)                                                                \
            return code;                                                                           \
    } while (0)

int front_create(const front *self, const inputs *data, flag_request request,
                 BeagleInstanceDetails *details)
{
    const problem_spec *size = &data->spec.problem;
    bool named = request.resource != ANY_RESOURCE;
    return self->calls.CreateInstance(
        size->tips, size->tips - 1, size->tips, size->states, size->patterns, 1,
        data->problem.tree.node_count, size->categories, size->tips,
        named ? &request.resource : NULL, named, request.preferred, request.required, details);
}

static int set_eigen_system(const front *self, int instance, long flags,
                            const struct model *process)
{
    size_t states = process->states;
    double *values = NEW_ARRAY(double, 2 * states);
    memcpy(values, process->real, states * sizeof *values);
    if (process->imaginary != NULL)
        memcpy(values + states, process->imaginary, states * sizeof *values);

    double *inverse = NEW_ARRAY(double, states *states);
    for (size_t i = 0; i < states; i++) {
        for (size_t j = 0; j < states; j++) {
            size_t to = flags & BEAGLE_FLAG_INVEVEC_TRANSPOSED ? j * states + i : i * states + j;
            inverse[to] = process->inverse[i * states + j];
        }
    }
    int code = self->calls.SetEigenDecomposition(instance, 0, process->vectors, inverse, values);
    free(values);
    free(inverse);
    return code;
}

/* Each inner node has a scale buffer, and the last is the cumulative one. */
static int prune(const front *self, int instance, const struct tree *phylogeny, int cumulative)
{
    for (int node = 0; node < phylogeny->root; node++)
        TRY_FRONT(self->calls.UpdateTransitionMatrices(instance, 0, &node, NULL, NULL,
                                                       &phylogeny->lengths[node], 1));
    if (cumulative != BEAGLE_OP_NONE)
        TRY_FRONT(self->calls.ResetScaleFactors(instance, cumulative));
    for (int node = phylogeny->tip_count; node <= phylogeny->root; node++) {
        int left = phylogeny->left[node], right = phylogeny->right[node];
        int scale = cumulative != BEAGLE_OP_NONE ? node - phylogeny->tip_count : BEAGLE_OP_NONE;
        BeagleOperation operation = {node, scale, BEAGLE_OP_NONE, left, left, right, right};
        TRY_FRONT(self->calls.UpdatePartials(instance, &operation, 1, cumulative));
    }
    return BEAGLE_SUCCESS;
}

int front_evaluate(const front *self, int instance, long flags, const inputs *data,
                   const double *weights, double *log_likelihood, double *sites)
{
    const struct tree *phylogeny = &data->problem.tree;
    const struct model *process = &data->problem.models[0];
    for (int t = 0; t < phylogeny->tip_count; t++)
        TRY_FRONT(self->calls.SetTipStates(instance, t, data->problem.tips[t].states));
    TRY_FRONT(self->calls.SetPatternWeights(instance, weights));
    TRY_FRONT(set_eigen_system(self, instance, flags, process));
    TRY_FRONT(self->calls.SetStateFrequencies(instance, 0, process->frequencies));
    TRY_FRONT(self->calls.SetCategoryWeights(instance, 0, process->weights));
    TRY_FRONT(self->calls.SetCategoryRates(instance, process->rates));

    bool client_scales = flags & (BEAGLE_FLAG_SCALING_MANUAL | BEAGLE_FLAG_SCALING_DYNAMIC);
    int cumulative = client_scales ? phylogeny->tip_count - 1 : BEAGLE_OP_NONE, slot = 0;
    TRY_FRONT(prune(self, instance, phylogeny, cumulative));
    TRY_FRONT(self->calls.CalculateRootLogLikelihoods(instance, &phylogeny->root, &slot, &slot,
                                                      &cumulative, 1, log_likelihood));
    return self->calls.GetSiteLogLikelihoods(instance, sites);
}
