"""The parts of hmsx.h that the package uses. ctypes releases the GIL in every call."""

from __future__ import annotations

import ctypes
from ctypes import POINTER, c_char_p, c_double, c_int32, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import ArgumentError, DeviceError, Error, NotFiniteError, OutOfMemoryError
from ._installation import PREFIX

Floats = NDArray[np.float64]
Indices = NDArray[np.int32]

PRECISIONS = ("double", "single")
DEVICE_GPU = 1 << 3

_EXCEPTIONS: dict[int, type[Error]] = {
    -1: ArgumentError,
    -3: OutOfMemoryError,
    -4: DeviceError,
    -6: NotFiniteError,
    -7: DeviceError,
}


class _Sized(ctypes.Structure):
    def __init__(self, **fields: Any) -> None:
        super().__init__(size=ctypes.sizeof(self), **fields)


class Config(_Sized):
    _fields_ = (
        ("size", c_size_t),
        ("tip_count", c_int32),
        ("state_count", c_int32),
        ("pattern_count", c_int32),
        ("category_count", c_int32),
        ("buffer_count", c_int32),
        ("matrix_count", c_int32),
        ("model_count", c_int32),
        ("thread_limit", c_int32),
        ("precision", ctypes.c_int),
        ("device", c_char_p),
        ("kernel", c_char_p),
    )


class Details(_Sized):
    _fields_ = (
        ("size", c_size_t),
        ("device", c_char_p),
        ("description", c_char_p),
        ("kernel", c_char_p),
        ("note", c_char_p),
        ("memory_bytes", c_uint64),
        ("precision", ctypes.c_int),
        ("thread_count", c_int32),
    )


class DeviceInfo(_Sized):
    _fields_ = (
        ("size", c_size_t),
        ("name", c_char_p),
        ("plugin", c_char_p),
        ("description", c_char_p),
        ("kernels", c_char_p),
        ("problem", c_char_p),
        ("memory_bytes", c_uint64),
        ("features", c_uint32),
    )


class Gradients(_Sized):
    _fields_ = (
        ("size", c_size_t),
        ("lengths", c_void_p),
        ("length_count", c_size_t),
        ("rate_matrix", c_void_p),
        ("rate_matrix_count", c_size_t),
        ("frequencies", c_void_p),
        ("frequency_count", c_size_t),
        ("category_rates", c_void_p),
        ("category_rate_count", c_size_t),
        ("category_weights", c_void_p),
        ("category_weight_count", c_size_t),
    )


_library = ctypes.CDLL(str(PREFIX / "lib" / "libhmsx.so.1"))
_library.hmsx_version.restype = _library.hmsx_last_error.restype = c_char_p


def text(value: bytes) -> str:
    return value.decode(errors="replace")


def version() -> str:
    return text(_library.hmsx_version())


def _raise_for(status: int, *_: Any) -> Any:
    if status != 0:
        raise _EXCEPTIONS.get(status, Error)(text(_library.hmsx_last_error()))


def _declare(name: str, *parameters: Any) -> Any:
    function = getattr(_library, f"hmsx_{name}")
    function.argtypes = parameters
    function.errcheck = _raise_for
    return function


_instance = c_uint64
_doubles = np.ctypeslib.ndpointer(np.float64, flags=("CONTIGUOUS", "ALIGNED"))
_ints = np.ctypeslib.ndpointer(np.int32, flags=("CONTIGUOUS", "ALIGNED"))
_words = np.ctypeslib.ndpointer(np.uint64, flags=("CONTIGUOUS", "ALIGNED"))
_numbered = (_instance, c_int32)
_tree = (*_numbered, _ints, _doubles, c_size_t)

get_device_count = _declare("get_device_count", POINTER(c_size_t))
get_device_info = _declare("get_device_info", c_size_t, POINTER(DeviceInfo))
create = _declare("create", POINTER(Config), POINTER(_instance))
destroy = _declare("destroy", _instance)
get_details = _declare("get_details", _instance, POINTER(Details))

set_tip_states = _declare("set_tip_states", *_numbered, _ints, c_size_t)
set_tip_sets = _declare("set_tip_sets", *_numbered, _words, c_size_t)
set_tip_partials = _declare("set_tip_partials", *_numbered, _doubles, c_size_t)
set_pattern_weights = _declare("set_pattern_weights", _instance, _doubles, c_size_t)

set_rate_matrix = _declare("set_rate_matrix", *_numbered, _doubles, c_size_t)
set_frequencies = _declare("set_frequencies", *_numbered, _doubles, c_size_t)
set_category_frequencies = _declare("set_category_frequencies", *_numbered, _doubles, c_size_t)
set_category_rates = _declare("set_category_rates", *_numbered, _doubles, c_size_t)
set_category_weights = _declare("set_category_weights", *_numbered, _doubles, c_size_t)
set_category_models = _declare("set_category_models", *_numbered, _ints, c_size_t)

tree_log_likelihood = _declare("tree_log_likelihood", *_tree, POINTER(c_double))
tree_gradient = _declare("tree_gradient", *_tree, POINTER(c_double), _doubles)
tree_model_gradient = _declare("tree_model_gradient", *_tree, POINTER(c_double), POINTER(Gradients))
tree_category_posteriors = _declare("tree_category_posteriors", *_tree, _doubles, c_size_t)
tree_state_posteriors = _declare(
    "tree_state_posteriors", *_tree, _ints, c_size_t, _doubles, c_size_t
)
get_site_values = _declare("get_site_values", *_numbered, _doubles, c_size_t)
