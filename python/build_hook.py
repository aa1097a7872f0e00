"""Builds the library, its plugins and the tools, and puts them into the wheel."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# A wheel cannot hold links, so a library goes in once, under the name that programs ask for.
OTHER_LIBRARY_NAMES = re.compile(r"lib(hmsx|hmsbeagle)\.so(\.\d+\.\d+\.\d+)?")
ONLY_FOR_COMPILERS = {"cmake", "include", "pkgconfig"}


def debian_packages(source: Path) -> str:
    section = (source / "scripts/packages").read_text().split("[build]\n")[-1].split("\n[")[0]
    return " ".join(line.split()[0] for line in section.splitlines() if line[:1].isalnum())


def install(source: Path, work: Path) -> Path:
    """Builds in a copy, since Autotools write beside the sources and cannot bear spaces."""
    copy, prefix = work / "source", work / "prefix"
    leave_out = shutil.ignore_patterns(".*", "build", "dist", "venv", "*.o", "*.lo", "*.la")
    shutil.copytree(source, copy, ignore=leave_out)
    jobs = os.environ.get("HMSX_JOBS", os.cpu_count() or 1)
    for command in (
        ["autoreconf", "--install"],
        ["./configure", f"--prefix={prefix}", "--enable-tools", "--without-mpi"],
        ["make", f"--jobs={jobs}", "install-strip"],
    ):
        try:
            subprocess.run(command, cwd=copy, check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise SystemExit(
                f"Building hmsx failed: {error}\n"
                f"On Debian and Ubuntu it needs: apt-get install {debian_packages(source)}"
            ) from None
    return prefix


def is_wanted(path: Path) -> bool:
    return (
        path.parts[0] in ("bin", "lib") or path.parts[:3] == ("share", "hmsx", "licences")
    ) and not (ONLY_FOR_COMPILERS & set(path.parts) or OTHER_LIBRARY_NAMES.fullmatch(path.name))


class NativeBuild(BuildHookInterface):  # type: ignore[type-arg]
    """HMSX_WHEEL_PREFIX names an installation to pack, in place of building one."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.work = Path(tempfile.mkdtemp(prefix="hmsx-wheel-"))
        given = os.environ.get("HMSX_WHEEL_PREFIX")
        prefix = Path(given) if given else install(Path(self.root), self.work)

        native = self.work / "native"
        for path in prefix.rglob("*"):
            relative = path.relative_to(prefix)
            if path.is_file() and is_wanted(relative):
                (native / relative).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, native / relative)

        platform = os.environ.get("HMSX_WHEEL_PLATFORM", sysconfig.get_platform())
        build_data["force_include"][str(native)] = "hmsx/_native"
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + re.sub(r"[-.]", "_", platform)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self.work)
