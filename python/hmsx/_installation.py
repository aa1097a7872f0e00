"""Where the package keeps the library, its plugins and the tools."""

from importlib.metadata import distribution
from pathlib import Path

PREFIX = Path(__file__).with_name("_native")
if not PREFIX.is_dir():  # An editable installation leaves the Python files in the sources.
    PREFIX = Path(str(distribution("hmsx").locate_file("hmsx/_native")))
