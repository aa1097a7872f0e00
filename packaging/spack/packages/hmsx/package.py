# ruff: noqa: F403, F405
from pathlib import Path

from spack.package import *


class Hmsx(AutotoolsPackage, CudaPackage):
    """Phylogenetic likelihoods and gradients for BEAST and MrBayes, on CPUs and GPUs."""

    # No release is published, so this builds the clone that holds the recipe.
    git = Path(__file__).resolve().parents[4].as_uri()

    license("MIT")

    version("main", branch="main")

    variant("java", default=True, description="Build the libraries that BEAST loads")
    variant("opencl", default=False, description="Build the OpenCL plugin")
    variant("mpi", default=False, description="Let hmsx-bench span nodes")

    depends_on("c", type="build")
    depends_on("autoconf", type="build")
    depends_on("automake", type="build")
    depends_on("m4", type="build")
    depends_on("pkgconfig", type="build")

    depends_on("libtool", type=("build", "link"))
    depends_on("expat@2.4:")
    depends_on("jansson")
    depends_on("zlib-api")
    depends_on("java@8:", type="build", when="+java")
    depends_on("cuda@11:", when="+cuda")
    depends_on("opencl-c-headers", type="build", when="+opencl")
    depends_on("mpi", when="+mpi")

    conflicts("%gcc@:7")
    conflicts("%clang@:9")

    def configure_args(self) -> list:
        arguments = ["--enable-tools"]
        for part in ("java", "cuda", "opencl", "mpi"):
            arguments += self.with_or_without(part)
        if self.spec.satisfies("+cuda") and not self.spec.satisfies("cuda_arch=none"):
            cards = " ".join(self.spec.variants["cuda_arch"].value)
            arguments.append(f"CUDA_ARCHITECTURES={cards}")
        return arguments
