unit_tests += tests/phylo/failures
tests_phylo_failures_LDFLAGS = -Wl,--wrap=calloc,--wrap=free
tests_phylo_failures_LDADD = phylo/libanalysis.la $(test_libs)
unit_tests += tests/phylo/symmetric
tests_phylo_symmetric_LDADD = phylo/libanalysis.la $(test_libs)

script_tests += tests/phylo/silence.sh
