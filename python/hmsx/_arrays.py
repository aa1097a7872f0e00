"""Callers' values as the arrays that C takes. No conversion here may change a value silently."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import ArgumentError
from ._library import Floats, Indices

_INT32 = np.iinfo(np.int32)


def as_array(name: str, values: ArrayLike, kinds: str, meaning: str) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ArgumentError(f"{name} is not a rectangular array: {error}") from None
    if array.dtype.kind not in kinds and array.size > 0:
        raise ArgumentError(f"{name} must hold {meaning}, not {array.dtype}")
    return array


def floats(name: str, values: ArrayLike) -> Floats:
    return np.require(
        as_array(name, values, "iuf", "real numbers"), np.float64, ("CONTIGUOUS", "ALIGNED")
    )


def indices(name: str, values: ArrayLike) -> Indices:
    array = as_array(name, values, "iu", "integers")
    if array.ndim != 1:
        raise ArgumentError(f"{name} must have one dimension, not the shape {array.shape}")
    if array.size > 0 and not _INT32.min <= int(array.min()) <= int(array.max()) <= _INT32.max:
        raise ArgumentError(f"{name} has a value that does not fit 32 bits")
    return np.require(array, np.int32, ("CONTIGUOUS", "ALIGNED"))


def count(name: str, value: int) -> int:
    if not 0 <= operator.index(value) <= _INT32.max:
        raise ArgumentError(f"{name} is {value}, which is out of range")
    return int(value)


def require_shape(name: str, array: NDArray[Any], *shapes: tuple[int, ...]) -> None:
    if array.shape not in shapes:
        wanted = " or ".join(map(str, shapes))
        raise ArgumentError(f"{name} has the shape {array.shape}; it must be {wanted}")
