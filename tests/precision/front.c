#include "front.h"

#include "options.h"
#include "support/allocate.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* ---- The library ---- */

static void find_installed(char path[PATH_MAX])
{
    char program[PATH_MAX] = "";
    const char *slash = NULL;
    if (readlink("/proc/self/exe", program, sizeof program - 1) > 0)
        slash = strrchr(program, '/');
    if (slash == NULL)
        give_up("cannot find this program's own file; name libhmsbeagle.so.1 with --front");
    snprintf(path, PATH_MAX, "%.*s/%s/libhmsbeagle.so.1", (int)(slash - program), program,
             BINDIR_TO_FRONT);
}

static void *find_function(void *library, const char *name)
{
    void *function = dlsym(library, name);
    if (function == NULL)
        give_up("cannot use the BEAGLE front: %s", dlerror());
    return function;
}

front front_open(const char *path)
{
    char file[PATH_MAX];
    if (path == NULL)
        find_installed(file);
    else /* Without a slash, dlopen() would search the system's folders. */
        snprintf(file, sizeof file, "%s%s", strchr(path, '/') != NULL ? "" : "./", path);
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (library == NULL)
        give_up("cannot load the BEAGLE front: %s; install hmsx, or name it with --front",
                dlerror());

    front self = {.captured = memfd_create("stderr", MFD_CLOEXEC),
                  .real_stderr = dup(STDERR_FILENO)};
    if (self.captured < 0 || self.real_stderr < 0)
        give_up("cannot redirect stderr: %s", strerror(errno));
#define FIND_FUNCTION(name) self.name = find_function(library, "beagle" #name);
    FOR_EACH_FRONT_FUNCTION(FIND_FUNCTION)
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
    self->FinalizeInstance(-1);
    if (ftruncate(self->captured, 0) == 0)
        lseek(self->captured, 0, SEEK_SET);
}

void front_stop_listening(const front *self, char said[FRONT_TEXT_SIZE])
{
    dup2(self->real_stderr, STDERR_FILENO);
    ssize_t length = pread(self->captured, said, FRONT_TEXT_SIZE - 1, 0);
    said[length > 0 ? length : 0] = '\0';
    said[strcspn(said, "\n")] = '\0';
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
    return self->CreateInstance(size->tips, size->tips - 1, size->tips, size->states,
                                size->patterns, 1, data->problem.tree.node_count, size->categories,
                                size->tips, named ? &request.resource : NULL, named,
                                request.preferred, request.required, details);
}

static int set_eigen_system(const front *self, int instance, long flags, const model *process)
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
    int code = self->SetEigenDecomposition(instance, 0, process->vectors, inverse, values);
    free(values);
    free(inverse);
    return code;
}

/* Each inner node has a scale buffer, and the last is the cumulative one. */
static int prune(const front *self, int instance, const tree *phylogeny, int cumulative)
{
    for (int node = 0; node < phylogeny->root; node++)
        TRY_FRONT(self->UpdateTransitionMatrices(instance, 0, &node, NULL, NULL,
                                                 &phylogeny->lengths[node], 1));
    if (cumulative != BEAGLE_OP_NONE)
        TRY_FRONT(self->ResetScaleFactors(instance, cumulative));
    for (int node = phylogeny->tip_count; node <= phylogeny->root; node++) {
        int left = phylogeny->left[node], right = phylogeny->right[node];
        int scale = cumulative != BEAGLE_OP_NONE ? node - phylogeny->tip_count : BEAGLE_OP_NONE;
        BeagleOperation operation = {node, scale, BEAGLE_OP_NONE, left, left, right, right};
        TRY_FRONT(self->UpdatePartials(instance, &operation, 1, cumulative));
    }
    return BEAGLE_SUCCESS;
}

int front_evaluate(const front *self, int instance, long flags, const inputs *data,
                   const double *weights, double *log_likelihood, double *sites)
{
    const tree *phylogeny = &data->problem.tree;
    const model *process = &data->problem.models[0];
    for (int t = 0; t < phylogeny->tip_count; t++)
        TRY_FRONT(self->SetTipStates(instance, t, data->problem.tips[t].states));
    TRY_FRONT(self->SetPatternWeights(instance, weights));
    TRY_FRONT(set_eigen_system(self, instance, flags, process));
    TRY_FRONT(self->SetStateFrequencies(instance, 0, process->frequencies));
    TRY_FRONT(self->SetCategoryWeights(instance, 0, process->weights));
    TRY_FRONT(self->SetCategoryRates(instance, process->rates));

    bool client_scales = flags & (BEAGLE_FLAG_SCALING_MANUAL | BEAGLE_FLAG_SCALING_DYNAMIC);
    int cumulative = client_scales ? phylogeny->tip_count - 1 : BEAGLE_OP_NONE, slot = 0;
    TRY_FRONT(prune(self, instance, phylogeny, cumulative));
    TRY_FRONT(self->CalculateRootLogLikelihoods(instance, &phylogeny->root, &slot, &slot,
                                                &cumulative, 1, log_likelihood));
    return self->GetSiteLogLikelihoods(instance, sites);
}
