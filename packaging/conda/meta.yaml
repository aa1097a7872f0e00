# "scripts/package conda" gives the three variables. For bioconda, write a published release's in.
{% set version = environ["HMSX_VERSION"] %}

package:
  name: hmsx
  version: {{ version }}

source:
  url: {{ environ["HMSX_SOURCE_URL"] }}
  sha256: {{ environ["HMSX_SOURCE_SHA256"] }}

build:
  number: 0
  run_exports:
    - {{ pin_subpackage("hmsx", max_pin="x") }}

requirements:
  build:
    - {{ compiler("c") }}
    - {{ stdlib("c") }}
    - make
    - openjdk
    - pkg-config
  host:
    - expat
    - jansson
    - libltdl
    - libtool
    - opencl-headers  # [linux]
    - zlib
  run:
    - libltdl

test:
  commands:
    - hmsx-run --version
    - hmsx-info --self-test --device cpu
    - hmsx-precision --device cpu --shapes 1 --case 'small/*'
    - hmsx-bench --device cpu --taxa 16 --sites 500

about:
  license: MIT
  license_family: MIT
  license_file: LICENSE
  summary: Phylogenetic likelihoods and gradients for BEAST and MrBayes, on CPUs and GPUs

extra:
  additional-platforms:
    - linux-aarch64
