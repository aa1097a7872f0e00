"""The likelihood of one alignment, under any tree and model."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_double
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _library
from ._errors import ArgumentError, DeviceError, OutOfMemoryError
from ._instance import Instance
from ._library import Floats, Indices
from ._model import SLOT, Model, Tree
from ._patterns import Patterns


@dataclass(frozen=True, eq=False)
class Gradient:
    """A log-likelihood and its derivatives, each in the shape of its argument.

    Every entry is varied alone, those on the diagonal of ``q`` too.
    """

    log_likelihood: float
    lengths: Floats
    q: Floats
    frequencies: Floats
    rates: Floats
    weights: Floats


class Likelihood:
    """An alignment on a device. Threads that share one take turns.

    Args:
        tips: integer states, [tips][sites], where -1 and anything from ``states`` on is unknown.
            Or [tips][sites][states]: booleans for the possible states, or their likelihoods.
        states: how many states there are, such as 4 for DNA.
        device: "cpu", "auto" for the fastest, a name from :func:`devices`, or a list such as
            "cuda,cpu".
        precision: how partial likelihoods are held.
        threads: the most that it may use; by default, the process's share.
        site_weights: how often each site counts; by default, once.

    Every method takes a tree and a model, with S states and C categories:

    - ``parents``: each node's parent, and -1 at the root. The tips come first.
    - ``lengths``: the branch above each node; ignored at the root.
    - ``q``: the rate matrix, [S][S], or one for each category. It is not normalised.
    - ``frequencies``: those at the root, [S], or [C][S].
    - ``rates``, ``weights``: of the categories, [C]. The defaults are 1 and 1 / C.
    """

    def __init__(
        self,
        tips: ArrayLike,
        states: int = 4,
        *,
        device: str = "cpu",
        precision: Literal["double", "single"] = "double",
        threads: int | None = None,
        site_weights: ArrayLike | None = None,
    ) -> None:
        if precision not in _library.PRECISIONS:
            raise ArgumentError(f'precision is {precision!r}; it must be "double" or "single"')
        if "\0" in device:
            raise ArgumentError(f"{device!r} is not the name of a device")
        self._patterns = Patterns(tips, _arrays.count("states", states), site_weights)
        self._config = _library.Config(
            tip_count=self._patterns.tip_count,
            state_count=states,
            pattern_count=self._patterns.count,
            category_count=1,
            model_count=1,
            thread_limit=0 if threads is None else _arrays.count("threads", threads),
            precision=_library.PRECISIONS.index(precision),
            device=device.encode(),
        )
        self._lock = threading.RLock()
        self._instance: Instance | None = Instance(self._config, self._patterns)

    @property
    def states(self) -> int:
        return int(self._config.state_count)

    @property
    def pattern_count(self) -> int:
        """How many distinct columns the alignment has."""
        return self._patterns.count

    @property
    def device(self) -> str:
        """The one in use, such as "cpu:0". It may change with the number of categories."""
        with self._lock:
            return _library.text(self._open().details().device)

    def close(self) -> None:
        """Frees the device's memory now. A later call takes it again."""
        with self._lock:
            if self._instance is not None:
                self._instance.close()
            self._instance = None

    def __enter__(self) -> Likelihood:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def log_likelihood(
        self,
        parents: ArrayLike,
        lengths: ArrayLike,
        q: ArrayLike,
        frequencies: ArrayLike,
        *,
        rates: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> float:
        """Gives minus infinity if the data are impossible."""
        tree, model = Tree(parents, lengths), Model(self.states, q, frequencies, rates, weights)
        value = c_double()
        with self._evaluating(tree, model) as call:
            _library.tree_log_likelihood(*call, value)
        return value.value

    def site_log_likelihoods(
        self,
        parents: ArrayLike,
        lengths: ArrayLike,
        q: ArrayLike,
        frequencies: ArrayLike,
        *,
        rates: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> Floats:
        """Gives each site's, without its weight."""
        tree, model = Tree(parents, lengths), Model(self.states, q, frequencies, rates, weights)
        values = np.empty(self.pattern_count)
        with self._evaluating(tree, model) as call:
            _library.tree_log_likelihood(*call, c_double())
            _library.get_site_values(call[0], 0, values, values.size)
        return values[self._patterns.of_site]

    def gradient(
        self,
        parents: ArrayLike,
        lengths: ArrayLike,
        q: ArrayLike,
        frequencies: ArrayLike,
        *,
        rates: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> Gradient:
        """Gives the log-likelihood and all its derivatives. At minus infinity those are NaN."""
        tree, model = Tree(parents, lengths), Model(self.states, q, frequencies, rates, weights)
        inputs = (tree.lengths, model.q, model.frequencies, model.rates, model.weights)
        by_lengths, by_q, by_frequencies, by_rates, by_weights = map(np.empty_like, inputs)
        outputs = _library.Gradients(
            lengths=by_lengths.ctypes.data,
            length_count=by_lengths.size,
            rate_matrix=by_q.ctypes.data,
            rate_matrix_count=by_q.size,
            frequencies=by_frequencies.ctypes.data,
            frequency_count=by_frequencies.size,
            category_rates=by_rates.ctypes.data,
            category_rate_count=by_rates.size,
            category_weights=by_weights.ctypes.data,
            category_weight_count=by_weights.size,
        )
        value = c_double()
        with self._evaluating(tree, model) as call:
            _library.tree_model_gradient(*call, value, outputs)
        return Gradient(value.value, by_lengths, by_q, by_frequencies, by_rates, by_weights)

    def length_gradient(
        self,
        parents: ArrayLike,
        lengths: ArrayLike,
        q: ArrayLike,
        frequencies: ArrayLike,
        *,
        rates: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> tuple[float, Floats]:
        """Gives the log-likelihood, and only its derivatives by ``lengths``."""
        tree, model = Tree(parents, lengths), Model(self.states, q, frequencies, rates, weights)
        value, by_lengths = c_double(), np.empty_like(tree.lengths)
        with self._evaluating(tree, model) as call:
            _library.tree_gradient(*call, value, by_lengths)
        return value.value, by_lengths

    def category_posteriors(
        self,
        parents: ArrayLike,
        lengths: ArrayLike,
        q: ArrayLike,
        frequencies: ArrayLike,
        *,
        rates: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> Floats:
        """Gives the probability of each category at each site, as [sites][C]."""
        tree, model = Tree(parents, lengths), Model(self.states, q, frequencies, rates, weights)
        posteriors = np.empty((self.pattern_count, model.categories))
        with self._evaluating(tree, model) as call:
            _library.tree_category_posteriors(*call, posteriors, posteriors.size)
        return posteriors[self._patterns.of_site]

    def state_posteriors(
        self,
        parents: ArrayLike,
        lengths: ArrayLike,
        q: ArrayLike,
        frequencies: ArrayLike,
        *,
        rates: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        nodes: ArrayLike | None = None,
    ) -> Floats:
        """Gives the probability of each state, as [nodes][sites][S]; by default for all nodes."""
        tree, model = Tree(parents, lengths), Model(self.states, q, frequencies, rates, weights)
        chosen = _arrays.indices("nodes", range(len(tree.parents)) if nodes is None else nodes)
        posteriors = np.empty((len(chosen), self.pattern_count, self.states))
        with self._evaluating(tree, model) as call:
            _library.tree_state_posteriors(*call, chosen, len(chosen), posteriors, posteriors.size)
        return posteriors[:, self._patterns.of_site]

    def _open(self) -> Instance:
        if self._instance is None:
            self._instance = Instance(self._config, self._patterns)
        return self._instance

    @contextmanager
    def _evaluating(
        self, tree: Tree, model: Model
    ) -> Iterator[tuple[int, int, Indices, Floats, int]]:
        """Gives the first arguments of a whole-tree call."""
        with self._lock:
            sizes = (model.categories, model.slot_count)
            if self._instance is None or self._instance.sizes != sizes:
                self.close()
                self._config.category_count, self._config.model_count = sizes
            handle = self._open().handle
            try:
                model.load(handle)
                yield handle, SLOT, tree.parents, tree.lengths, len(tree.parents)
            except (DeviceError, OutOfMemoryError):
                self.close()  # It may have lost its tips.
                raise
