# A private library for the tools and the tests. It comes in parts, since only hmsx-bench may need
# zlib and Expat. Link a part before libphylo.la.
noinst_LTLIBRARIES += phylo/libphylo.la
phylo_libphylo_la_SOURCES = \
	phylo/data/alignment.c phylo/data/alignment.h \
	phylo/data/codons.c phylo/data/codons.h \
	phylo/data/patterns.c phylo/data/patterns.h \
	phylo/data/quick_tree.c phylo/data/quick_tree.h \
	phylo/data/tree.c phylo/data/tree.h \
	phylo/data/zero_lengths.c phylo/data/zero_lengths.h \
	phylo/error.c phylo/error.h \
	phylo/memory.c phylo/memory.h \
	phylo/model/gamma.c phylo/model/gamma.h \
	phylo/model/load.c phylo/model/load.h \
	phylo/model/model.c phylo/model/model.h \
	phylo/precision.h \
	phylo/random.c phylo/random.h \
	phylo/simulate/models.c phylo/simulate/models.h \
	phylo/simulate/sites.c phylo/simulate/sites.h \
	phylo/simulate/trees.c phylo/simulate/trees.h \
	phylo/tolerances.h
phylo_libphylo_la_LIBADD = -lm

# Whole problems, for hmsx-precision and the tests.
noinst_LTLIBRARIES += phylo/libproblem.la
phylo_libproblem_la_SOURCES = \
	phylo/problem/backends.c phylo/problem/backends.h \
	phylo/problem/problems.c phylo/problem/problems.h \
	phylo/problem/tips.c phylo/problem/tips.h

if BUILD_TOOLS
include phylo/read/local.mk

# What needs the readers.
noinst_LTLIBRARIES += phylo/libanalysis.la
phylo_libanalysis_la_SOURCES = \
	phylo/data/encoding.c phylo/data/encoding.h \
	phylo/model/families.c phylo/model/families.h \
	phylo/model/paml.c \
	phylo/model/profiles.c phylo/model/profiles.h \
	phylo/model/protein.h \
	phylo/model/protein_tables.c \
	phylo/model/reversible.c phylo/model/reversible.h \
	phylo/model/spec.c phylo/model/spec.h \
	phylo/model/spec_model.c phylo/model/spec_model.h \
	phylo/model/symmetric.c phylo/model/symmetric.h \
	phylo/simulate/gtr.c phylo/simulate/gtr.h
phylo_libanalysis_la_LIBADD = phylo/libread.la
endif
