/* The temporary folder of --compare. It goes however hmsx-run ends, and so does the analysis. */
#ifndef HMSX_RUN_SCRATCH_H
#define HMSX_RUN_SCRATCH_H

const char *make_scratch(void);
void remove_scratch(void);

#endif
