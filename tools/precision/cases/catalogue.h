/* The tables of cases that are there for a reason of their own. */
#ifndef HMSX_PRECISION_CATALOGUE_H
#define HMSX_PRECISION_CATALOGUE_H

#include "case_spec.h"

typedef struct sizes {
    int32_t states, categories, tips, patterns;
} sizes;

/** The fields are those of case_spec. */
typedef struct special_case {
    const char *family;
    sizes size;
    tree_shape shape;
    data_kind data;
    length_kind lengths;
    unsigned traits;
    int32_t partitions;
    process_kind process;
    double tiny;
    int32_t factors;
} special_case;

typedef struct study_case {
    const char *family;
    study_spec spec;
} study_case;

/* Each ends with an entry that has no family. */
extern const special_case hard_cases[]; /**< For DNA; they are also run with other shapes. */
extern const special_case large_cases[];
extern const special_case tiny_cases[]; /**< Their results hang on a zero or a tiny number. */
extern const special_case thorough_cases[];
extern const study_case study_cases[];
extern const special_case basta_cases[];

#endif
