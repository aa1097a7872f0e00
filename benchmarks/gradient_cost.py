"""Times the gradient by the whole model beside that by branch lengths alone.

python3 gradient_cost.py [DEVICE]
"""

from __future__ import annotations

import sys
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import hmsx

RATES = np.array([0.03, 0.25, 0.82, 2.9])
SHAPES = [(4, 100, 1000), (4, 100, 10000), (4, 1000, 1000), (20, 50, 300), (20, 100, 2000)]

random = np.random.default_rng(1)


def draw_parents(tips: int) -> NDArray[np.int64]:
    parents, loose = np.full(2 * tips - 1, -1), list(range(tips))
    for node in range(tips, 2 * tips - 1):
        for _ in range(2):
            parents[loose.pop(random.integers(len(loose)))] = node
        loose.append(node)
    return parents


def simulate(parents: Any, lengths: Any, states: int, sites: int) -> NDArray[np.int64]:
    rates = random.choice(RATES, sites)
    sequences = random.integers(states, size=(len(parents), sites))
    for node in reversed(range(len(parents) - 1)):
        kept = random.random(sites) < np.exp(-lengths[node] * rates)
        sequences[node, kept] = sequences[parents[node], kept]
    return sequences[: len(parents) // 2 + 1]


def time_shape(device: str, states: int, tips: int, sites: int) -> list[float]:
    parents = draw_parents(tips)
    lengths = random.exponential(0.05, len(parents))
    q = random.uniform(0.5, 1.5, (states, states)) / states
    q -= np.diag(q.sum(axis=1))
    frequencies = np.full(states, 1 / states)
    like = hmsx.Likelihood(
        simulate(parents, lengths, states, sites), states, device=device, threads=1
    )

    def microseconds(method: Callable[..., object]) -> float:
        def step() -> None:  # With a new model each time, as in a fit.
            method(parents, lengths, q * random.uniform(0.9, 1.1), frequencies, rates=RATES)

        return min(timeit.repeat(step, number=2, repeat=12)) / 2 * 1e6

    return [
        microseconds(each) for each in (like.log_likelihood, like.length_gradient, like.gradient)
    ]


def main(device: str = "cpu") -> None:
    print("states  taxa  sites  likelihood, us  by lengths, us  by all, us  ratio")
    for shape in SHAPES:
        plain, by_lengths, by_all = time_shape(device, *shape)
        print(
            "{:6}{:6}{:7}".format(*shape),
            f"{plain:15.0f}{by_lengths:16.0f}{by_all:12.0f}{by_all / by_lengths:7.2f}",
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
