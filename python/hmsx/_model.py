"""The arguments of one evaluation: a tree, and a model of substitution."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _library

SLOT = 0


class Tree:
    def __init__(self, parents: ArrayLike, lengths: ArrayLike) -> None:
        self.parents = _arrays.indices("parents", parents)
        self.lengths = _arrays.floats("lengths", lengths)
        _arrays.require_shape("lengths", self.lengths, self.parents.shape)


class Model:
    def __init__(
        self,
        states: int,
        q: ArrayLike,
        frequencies: ArrayLike,
        rates: ArrayLike | None,
        weights: ArrayLike | None,
    ) -> None:
        self.q = _arrays.floats("q", q)
        self.frequencies = _arrays.floats("frequencies", frequencies)
        given_rates = None if rates is None else _arrays.floats("rates", rates)
        given_weights = None if weights is None else _arrays.floats("weights", weights)

        by_category = ((given_rates, 1), (given_weights, 1), (self.q, 3), (self.frequencies, 2))
        counts = [len(each) for each, rank in by_category if each is not None and each.ndim == rank]
        count = self.categories = max(1, counts[0]) if counts else 1
        self.rates = np.ones(count) if given_rates is None else given_rates
        self.weights = np.full(count, 1 / count) if given_weights is None else given_weights

        _arrays.require_shape("rates", self.rates, (count,))
        _arrays.require_shape("weights", self.weights, (count,))
        _arrays.require_shape("q", self.q, (states, states), (count, states, states))
        _arrays.require_shape("frequencies", self.frequencies, (states,), (count, states))

    @property
    def slot_count(self) -> int:
        return self.categories if self.q.ndim == 3 else 1

    def load(self, instance: int) -> None:
        self._load_rate_matrices(instance)
        is_shared = self.frequencies.ndim == 1
        send = _library.set_frequencies if is_shared else _library.set_category_frequencies
        send(instance, SLOT, self.frequencies, self.frequencies.size)
        _library.set_category_rates(instance, SLOT, self.rates, self.categories)
        _library.set_category_weights(instance, SLOT, self.weights, self.categories)

    def _load_rate_matrices(self, instance: int) -> None:
        if self.q.ndim == 2:
            _library.set_rate_matrix(instance, SLOT, self.q, self.q.size)
            return
        # Neighbours with the same matrix, as a profile's rates are, share the work on it.
        slots = np.arange(self.categories, dtype=np.int32)
        for category, matrix in enumerate(self.q):
            if category > 0 and np.array_equal(matrix, self.q[category - 1]):
                slots[category] = slots[category - 1]
            else:
                _library.set_rate_matrix(instance, category, matrix, matrix.size)
        _library.set_category_models(instance, SLOT, slots, self.categories)
