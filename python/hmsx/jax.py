"""The log-likelihood as a function that JAX can compile, map and differentiate, once."""

from __future__ import annotations

from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.typing import ArrayLike

from ._likelihood import Likelihood

__all__ = ["log_likelihood"]

_Inputs = dict[str, Any]


def _scalar(inputs: _Inputs) -> jax.ShapeDtypeStruct:
    return jax.ShapeDtypeStruct((), jnp.result_type(*inputs.values()))


@partial(jax.custom_jvp, nondiff_argnums=(0,))
def _log_likelihood(like: Likelihood, parents: jax.Array, inputs: _Inputs) -> jax.Array:
    result = _scalar(inputs)

    def evaluate(parents: Any, inputs: _Inputs) -> Any:
        return np.asarray(like.log_likelihood(parents, **inputs), result.dtype)

    return jax.pure_callback(evaluate, result, parents, inputs, vmap_method="sequential")


@_log_likelihood.defjvp
def _with_tangent(like: Likelihood, primals: Any, tangents: Any) -> tuple[jax.Array, jax.Array]:
    parents, inputs = primals
    result = _scalar(inputs)
    shapes = {name: jax.ShapeDtypeStruct(each.shape, result.dtype) for name, each in inputs.items()}

    def differentiate(parents: Any, inputs: _Inputs) -> Any:
        gradient = like.gradient(parents, **inputs)
        slopes = {name: getattr(gradient, name).astype(result.dtype) for name in inputs}
        return np.asarray(gradient.log_likelihood, result.dtype), slopes

    value, slopes = jax.pure_callback(
        differentiate, (result, shapes), parents, inputs, vmap_method="sequential"
    )
    return value, sum(jnp.vdot(slopes[name], tangents[1][name]) for name in inputs)


def log_likelihood(
    like: Likelihood,
    parents: ArrayLike,
    lengths: ArrayLike,
    q: ArrayLike,
    frequencies: ArrayLike,
    *,
    rates: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> jax.Array:
    """As :meth:`hmsx.Likelihood.log_likelihood`. Turn on ``jax_enable_x64`` for all its digits."""
    given = dict(lengths=lengths, q=q, frequencies=frequencies, rates=rates, weights=weights)
    inputs = {name: jnp.asarray(each, float) for name, each in given.items() if each is not None}
    return _log_likelihood(like, jnp.asarray(parents), inputs)
