"""An alignment's distinct columns."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _library
from ._errors import ArgumentError

_UNKNOWN = -1
_MOST_STATES = 4096


def _encode(tips: ArrayLike, states: int) -> NDArray[Any]:
    """Gives [tips][sites] states, [tips][sites][words] sets or [tips][sites][states] partials."""
    array = _arrays.as_array("tips", tips, "biuf", "numbers")
    if array.ndim not in (2, 3) or array.size == 0:
        raise ArgumentError(
            f"tips has the shape {array.shape}; it must be [tips][sites] or "
            "[tips][sites][states], and not empty"
        )
    if array.ndim == 3:
        _arrays.require_shape("tips", array, (*array.shape[:2], states))
        return _as_sets(array) if array.dtype.kind == "b" else _arrays.floats("tips", array)

    if array.dtype.kind == "f":
        raise ArgumentError(f"tips of the shape [tips][sites] must be integers, not {array.dtype}")
    if int(array.min()) < _UNKNOWN:
        raise ArgumentError(f"tips has the state {array.min()}; an unknown state is -1")
    codes = array.astype(np.int16)
    codes[array >= np.int16(states)] = _UNKNOWN
    return codes


def _as_sets(possible: NDArray[np.bool_]) -> NDArray[np.uint64]:
    empty = np.argwhere(~possible.any(axis=2))
    if len(empty) > 0:
        raise ArgumentError(f"tip {empty[0][0]} has no possible state at site {empty[0][1]}")
    octets = np.packbits(possible, axis=2, bitorder="little")
    padded = np.pad(octets, ((0, 0), (0, 0), (0, -octets.shape[2] % 8)))
    return np.ascontiguousarray(padded).view("<u8").astype(np.uint64)


def _weights_of(site_weights: ArrayLike, sites: int) -> _library.Floats:
    weights = _arrays.floats("site_weights", site_weights)
    _arrays.require_shape("site_weights", weights, (sites,))
    if not np.all(np.isfinite(weights) & (weights >= 0)):
        raise ArgumentError("site_weights must be finite, and not negative")
    return weights


class Patterns:
    def __init__(self, tips: ArrayLike, states: int, site_weights: ArrayLike | None) -> None:
        if not 2 <= states <= _MOST_STATES:
            raise ArgumentError(f"states is {states}; it must be from 2 to {_MOST_STATES}")
        codes = _encode(tips, states)
        self.tip_count, sites = codes.shape[:2]
        weights = None if site_weights is None else _weights_of(site_weights, sites)

        # As bytes, columns of any height sort quickly.
        columns = np.ascontiguousarray(codes.swapaxes(0, 1)).reshape(sites, -1)
        keys = columns.view(np.dtype((np.void, columns[0].nbytes))).ravel()
        _, firsts, self.of_site = np.unique(keys, return_index=True, return_inverse=True)
        self.count = len(firsts)
        self._codes = codes[:, firsts]
        self._weights = np.bincount(self.of_site, weights).astype(np.float64)

    def load(self, instance: int) -> None:
        _library.set_pattern_weights(instance, self._weights, self.count)
        for tip, codes in enumerate(self._codes):
            if codes.ndim == 1:
                _library.set_tip_states(instance, tip, codes.astype(np.int32), codes.size)
            else:
                are_sets = codes.dtype == np.uint64
                send = _library.set_tip_sets if are_sets else _library.set_tip_partials
                send(instance, tip, np.ascontiguousarray(codes), codes.size)
