/* Aligned sequences, as state numbers. */
#ifndef HMSX_BENCH_ALIGNMENT_H
#define HMSX_BENCH_ALIGNMENT_H

#include <stddef.h>
#include <stdint.h>

struct alignment {
    int taxon_count, site_count;
    uint16_t *states; /* [site][taxon] */
};

struct alignment alignment_create(int taxon_count, int site_count);
void alignment_free(struct alignment *alignment);

static inline uint16_t *alignment_column(const struct alignment *alignment, int site)
{
    return alignment->states + (size_t)site * (size_t)alignment->taxon_count;
}

#endif
