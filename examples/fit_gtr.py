"""Fits GTR with gamma rates, and all branch lengths, to DNA on a fixed tree.

    python3 fit_gtr.py ALIGNMENT FORMAT TREE

FORMAT is one of Biopython's, such as fasta, nexus or phylip-relaxed. The tree is in Newick.
"""

from __future__ import annotations

import sys
import time
from typing import Any

import numpy as np
from Bio import AlignIO, Phylo
from Bio.Data.IUPACData import ambiguous_dna_values
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import gammainc, gammaincinv, softmax

import hmsx

Floats = NDArray[np.float64]

CATEGORIES = 4
PAIRS = np.triu_indices(4, 1)


def read_tree(path: str) -> tuple[list[str], list[int]]:
    """Gives the tips' names and each node's parent."""
    tree = Phylo.read(path, "newick")
    tips = tree.get_terminals()
    nodes = tips + tree.get_nonterminals(order="postorder")
    parent = {id(child): number for number, node in enumerate(nodes) for child in node}
    return [tip.name for tip in tips], [parent.get(id(node), -1) for node in nodes]


def read_tips(path: str, file_format: str, names: list[str]) -> NDArray[np.bool_]:
    """Gives the bases that each letter allows, as [tips][sites][4]."""
    allowed = np.ones((256, 4), bool)
    for letter, bases in {**ambiguous_dna_values, "U": "T"}.items():
        allowed[ord(letter)] = [base in bases for base in "ACGT"]
    rows = {row.id: bytes(row.seq.upper()) for row in AlignIO.read(path, file_format)}
    return np.stack([allowed[np.frombuffer(rows[name], np.uint8)] for name in names])


def gamma_rates(shape: float) -> Floats:
    """The means of equally likely parts of a gamma distribution whose own mean is 1."""
    edges = gammaincinv(shape, np.linspace(0, 1, CATEGORIES + 1))
    return np.asarray(np.diff(gammainc(shape + 1, edges)) * CATEGORIES)


def build_model(x: Floats) -> tuple[Floats, Floats, Floats]:
    """From the logarithms of five exchange rates, three frequency ratios and the gamma shape."""
    exchange = np.zeros((4, 4))
    exchange[PAIRS] = np.exp([*x[:5], 0])
    frequencies = softmax([*x[5:8], 0])
    q = (exchange + exchange.T) * frequencies
    q -= np.diag(q.sum(axis=1))
    return q / -(frequencies @ np.diag(q)), frequencies, gamma_rates(np.exp(x[8]))


def by_model(x: Floats, gradient: hmsx.Gradient) -> Floats:
    """The chain rule. build_model() is tiny, so differences of it cost next to nothing."""
    slopes = (gradient.q, gradient.frequencies, gradient.rates)

    def linear(at: Floats) -> float:
        return float(sum(np.vdot(*pair) for pair in zip(slopes, build_model(at))))

    step = 1e-5
    return np.array(
        [(linear(x + move) - linear(x - move)) / (2 * step) for move in np.eye(9) * step]
    )


def fit(like: hmsx.Likelihood, parents: list[int]) -> Any:
    # In its square root, every length is about equally well known, which suits L-BFGS. The
    # model's logarithms are scaled to match.
    model_scale = 10

    def cost(x: Floats) -> tuple[float, Floats]:
        model, roots = x[:9] * model_scale, x[9:]
        q, frequencies, rates = build_model(model)
        gradient = like.gradient(parents, roots**2, q, frequencies, rates=rates)
        slopes = (by_model(model, gradient) * model_scale, 2 * roots * gradient.lengths)
        return -gradient.log_likelihood, -np.concatenate(slopes)

    start = np.concatenate([np.zeros(9), np.full(len(parents), 0.2)])
    bounds = [(-0.7, 0.7)] * 8 + [(-0.4, 0.7)] + [(1e-3, 3)] * len(parents)
    options = {"maxcor": 30, "ftol": 1e-11}
    result = minimize(cost, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    result.model, result.lengths = result.x[:9] * model_scale, result.x[9:-1] ** 2
    return result


def in_iqtree_notation(x: Floats) -> str:
    def braces(values: Floats) -> str:
        return "{" + ",".join(f"{value:.6f}" for value in values) + "}"

    exchange, frequencies, shape = np.exp(x[:5]), build_model(x)[1], np.exp(x[8:])
    return f"GTR{braces(exchange)}+F{braces(frequencies)}+G{CATEGORIES}{braces(shape)}"


def main(alignment: str, file_format: str, tree: str) -> None:
    names, parents = read_tree(tree)
    tips = read_tips(alignment, file_format, names)
    start = time.perf_counter()
    result = fit(hmsx.Likelihood(tips), parents)
    print(f"log-likelihood: {-result.fun:.4f}")
    print(f"tree length: {result.lengths.sum():.4f}")
    print(f"model: {in_iqtree_notation(result.model)}")
    print(f"evaluations: {result.nfev}")
    print(f"seconds: {time.perf_counter() - start:.2f}")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
