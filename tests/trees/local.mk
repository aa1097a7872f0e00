unit_tests += tests/trees/trees
tests_trees_trees_SOURCES = \
	tests/trees/arguments.c \
	tests/trees/enumeration.c \
	tests/trees/gradients.c \
	tests/trees/trees.c tests/trees/trees.h \
	tools/precision/trees/study.c
tests_trees_trees_LDADD = $(likelihood_libs)
