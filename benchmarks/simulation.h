/* Made-up models, trees and alignments. */
#ifndef HMSX_BENCH_SIMULATION_H
#define HMSX_BENCH_SIMULATION_H

#include "alignment.h"
#include "model.h"
#include "random.h"
#include "tree.h"

/* GTR with random parameters, and four gamma categories. */
struct model simulate_model(int state_count, struct random *random);

/* Joins random pairs, on branches of random length. */
struct tree simulate_tree(int tip_count, struct random *random);

struct alignment simulate_alignment(const struct model *model, const struct tree *tree,
                                    int site_count, struct random *random);

#endif
