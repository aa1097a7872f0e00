#define FAMILY double1
#define REAL_BYTES 8
#define LANES 1
#include "family.h"
