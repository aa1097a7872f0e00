# bioconda has its own choice of these.
c_compiler_version:
  - "14"
c_stdlib:
  - sysroot
c_stdlib_version:
  - "2.17"
