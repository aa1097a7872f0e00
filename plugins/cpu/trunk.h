/*
 * The trunk of a tree is the path of nodes that have more than half of its tips below them. They
 * have few repeats, and nearly every update passes through them, so they are most of the work.
 *
 * Above the trunk's lowest node, its foot, a step therefore only notes its inputs. A likelihood
 * comes down the trunk from the root instead (descent.h), and meets the data at the foot. The
 * values themselves are computed only if something else reads them.
 *
 * These functions fail only for lack of memory.
 */
#ifndef HMSX_CPU_TRUNK_H
#define HMSX_CPU_TRUNK_H

#include "partials.h"

/* For walk.trunk_tips. It depends on the shape alone, since it decides the order of rounding. */
uint32_t trunk_tips(const hmsx_shape *shape);

static inline bool extends_trunk(const struct walk *walk, const hmsx_partials_step *step)
{
    const struct buffer *buffers = walk->segment->buffers;
    return buffers[step->first].tips >= walk->trunk_tips ||
           buffers[step->second].tips >= walk->trunk_tips;
}

bool trunk_extend(const struct walk *walk, const hmsx_partials_step *step);

/* Gives a buffer on the trunk its factors. */
bool trunk_multiply_out(const struct walk *walk, struct buffer *buffer);

#endif
