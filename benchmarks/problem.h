/* All that a likelihood depends on. */
#ifndef HMSX_BENCH_PROBLEM_H
#define HMSX_BENCH_PROBLEM_H

#include "model.h"
#include "options.h"
#include "patterns.h"
#include "tree.h"

/* Taxon i of the alignment is tip i of the tree. */
struct problem {
    struct model model;
    struct tree tree;
    struct alignment alignment;
    struct patterns patterns;
};

struct problem problem_create(const struct options *options);
void problem_free(struct problem *problem);

#endif
