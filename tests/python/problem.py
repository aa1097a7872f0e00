"""A small problem, and its likelihood by a sum over all states of all inner nodes."""

import itertools

import numpy as np
from scipy.linalg import expm

STATES = 3
PARENTS = [5, 5, 5, 6, 6, 6, -1]


def draw_tips(seed=1):
    tips = np.random.default_rng(seed).integers(-1, STATES + 1, (5, 8))
    return np.hstack([tips, tips[:, :3]])


def draw_inputs(mixture=False, seed=2):
    random = np.random.default_rng(seed)
    each = (2,) if mixture else ()
    q = random.uniform(0.2, 1, (*each, STATES, STATES))
    q -= np.eye(STATES) * q.sum(axis=-1, keepdims=True)
    return {
        "lengths": random.uniform(0.05, 0.6, len(PARENTS)),
        "q": q,
        "frequencies": random.uniform(0.1, 0.5, (*each, STATES)),
        "rates": np.array([0.4, 1.7]),
        "weights": np.array([0.3, 0.7]),
    }


def as_partials(tips):
    unknown = (tips < 0) | (tips >= STATES)
    return ((tips[..., None] == np.arange(STATES)) | unknown[..., None]).astype(float)


def joint(partials, lengths, q, frequencies, rates, weights):
    """[category][state of node 5][state of the root][site]"""
    q = np.broadcast_to(q, (len(rates), STATES, STATES))
    frequencies = np.broadcast_to(frequencies, (len(rates), STATES))
    table = np.empty((len(rates), STATES, STATES, partials.shape[1]))
    for c, rate in enumerate(rates):
        p = [expm(q[c] * rate * length) for length in lengths]
        for inner, root in itertools.product(range(STATES), repeat=2):
            above = [inner, inner, inner, root, root]
            tips = np.prod([partials[tip] @ p[tip][above[tip]] for tip in range(5)], axis=0)
            table[c, inner, root] = weights[c] * frequencies[c, root] * p[5][root, inner] * tips
    return table


def site_values(partials, **inputs):
    return np.log(joint(partials, **inputs).sum(axis=(0, 1, 2)))
