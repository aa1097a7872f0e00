if HAVE_CHECK
check_LTLIBRARIES += tests/likelihood/libscenarios.la
tests_likelihood_libscenarios_la_SOURCES = \
	tests/likelihood/compare.c tests/likelihood/compare.h \
	tests/likelihood/gradient_scenarios.c \
	tests/likelihood/scenarios.c tests/likelihood/scenarios.h \
	tests/likelihood/series.c tests/likelihood/series.h
endif
likelihood_libs = tests/likelihood/libscenarios.la $(test_libs)

unit_tests += tests/likelihood/agreement
tests_likelihood_agreement_LDADD = $(likelihood_libs)
unit_tests += tests/likelihood/chains
tests_likelihood_chains_LDADD = $(likelihood_libs)
unit_tests += tests/likelihood/closed_forms
tests_likelihood_closed_forms_LDADD = $(likelihood_libs)
unit_tests += tests/likelihood/far_apart
tests_likelihood_far_apart_LDADD = $(likelihood_libs)
unit_tests += tests/likelihood/generators
tests_likelihood_generators_LDADD = $(likelihood_libs)
unit_tests += tests/likelihood/gpu_ways
tests_likelihood_gpu_ways_LDADD = $(likelihood_libs)
unit_tests += tests/likelihood/identities
tests_likelihood_identities_LDADD = $(likelihood_libs)
unit_tests += tests/likelihood/large_plans
tests_likelihood_large_plans_LDADD = $(likelihood_libs)
unit_tests += tests/likelihood/layouts
tests_likelihood_layouts_LDADD = $(likelihood_libs)
unit_tests += tests/likelihood/magnitudes
tests_likelihood_magnitudes_LDADD = $(likelihood_libs)
unit_tests += tests/likelihood/matrices
tests_likelihood_matrices_LDADD = $(likelihood_libs)
unit_tests += tests/likelihood/promotion
tests_likelihood_promotion_LDADD = $(likelihood_libs)
unit_tests += tests/likelihood/random_walk
tests_likelihood_random_walk_LDADD = $(likelihood_libs)
unit_tests += tests/likelihood/scaling
tests_likelihood_scaling_LDADD = $(likelihood_libs)
unit_tests += tests/likelihood/series_matrices
tests_likelihood_series_matrices_LDADD = $(likelihood_libs)
unit_tests += tests/likelihood/sine
tests_likelihood_sine_LDADD = $(test_libs)
unit_tests += tests/likelihood/threads
tests_likelihood_threads_LDADD = $(likelihood_libs)
unit_tests += tests/likelihood/traits
tests_likelihood_traits_LDADD = $(likelihood_libs)
unit_tests += tests/likelihood/trunks
tests_likelihood_trunks_LDADD = $(likelihood_libs)
unit_tests += tests/likelihood/unmixed
tests_likelihood_unmixed_LDADD = $(likelihood_libs)
