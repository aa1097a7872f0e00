#!/bin/bash
set -euo pipefail

# The threads are plain ones, since an environment may hold either of two OpenMP runtimes.
./configure --prefix="$PREFIX" --enable-tools --with-java --without-cuda --without-mpi \
    --disable-openmp
make --jobs="$CPU_COUNT"
make install-strip
