"""An instance of the library that holds an alignment."""

from __future__ import annotations

import weakref
from ctypes import c_uint64

from . import _library
from ._patterns import Patterns


class Instance:
    def __init__(self, config: _library.Config, patterns: Patterns) -> None:
        handle = c_uint64()
        _library.create(config, handle)
        self.handle = handle.value
        self.sizes = (config.category_count, config.model_count)
        self.close = weakref.finalize(self, _library.destroy, self.handle)
        self.close.atexit = False  # A daemon thread may still be computing.
        patterns.load(self.handle)

    def details(self) -> _library.Details:
        details = _library.Details()
        _library.get_details(self.handle, details)
        return details
