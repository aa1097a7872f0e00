# Readers of alignments and trees. They use nothing else of hmsx.
EXTRA_DIST += benchmarks/read/read.h
