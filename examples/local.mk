# Installed as sources. tests/examples builds them from there, as a user would.
examplesdir = $(docdir)/examples
dist_examples_DATA = \
    examples/Likelihood.java \
    examples/Sampler.java \
    examples/ancestors.py \
    examples/fit_gtr.py \
    examples/likelihood.c \
    examples/optimise.c
