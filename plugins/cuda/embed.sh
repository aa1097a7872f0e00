#!/bin/sh
# Writes the C source that holds the given files, each named .../FAMILY-BITS.fatbin.
set -eu

echo '#include "plugins/cuda/images.h"'
echo '#include "plugins/driver/embed.h"'
entries=
for file; do
    name=$(basename "$file" .fatbin)
    family=${name%-*} bits=${name#*-}
    echo "EMBED(cuda_image_${family}_$bits, \"$file\");"
    entries="$entries{$family, $bits, cuda_image_${family}_$bits}, "
done
echo "const cuda_image cuda_images[] = {$entries};"
echo "const size_t cuda_image_count = $#;"
