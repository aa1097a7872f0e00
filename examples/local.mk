# Installed as sources. tests/examples builds them from there, as a user would.
examplesdir = $(docdir)/examples
dist_examples_DATA = \
    examples/Likelihood.java \
    examples/Sampler.java \
    examples/likelihood.c \
    examples/optimise.c
