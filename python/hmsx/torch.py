"""The log-likelihood as a function that PyTorch can differentiate, once."""

from __future__ import annotations

from typing import Any

import torch
from numpy.typing import ArrayLike

from ._likelihood import Likelihood

__all__ = ["log_likelihood"]

_NAMES = ("lengths", "q", "frequencies", "rates", "weights")


def _by_name(inputs: tuple[torch.Tensor | None, ...]) -> dict[str, Any]:
    return {
        name: each.detach().to("cpu", torch.float64).numpy()
        for name, each in zip(_NAMES, inputs)
        if each is not None
    }


def _like(lengths: torch.Tensor, value: float) -> torch.Tensor:
    dtype = lengths.dtype if lengths.is_floating_point() else torch.float64
    return torch.tensor(value, dtype=dtype, device=lengths.device)


class _LogLikelihood(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, like: Likelihood, parents: ArrayLike, *inputs: Any) -> torch.Tensor:
        wanted = ctx.needs_input_grad[2:]
        if any(wanted[1:]):
            gradient = like.gradient(parents, **_by_name(inputs))
            value, slopes = gradient.log_likelihood, vars(gradient)
        else:
            value, by_lengths = like.length_gradient(parents, **_by_name(inputs))
            slopes = {"lengths": by_lengths}
        ctx.slopes = [
            torch.from_numpy(slopes[name]).to(each) if is_wanted else None
            for name, each, is_wanted in zip(_NAMES, inputs, wanted)
        ]
        return _like(inputs[0], value)

    @staticmethod
    def backward(ctx: Any, scale: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        # The slopes would pass for constants, and second derivatives would be wrong.
        if torch.is_grad_enabled():
            raise RuntimeError("hmsx gives no second derivatives, so create_graph must be False")
        return None, None, *(None if each is None else scale.to(each) * each for each in ctx.slopes)


def _as_tensor(values: Any) -> Any:
    if values is None or torch.is_tensor(values):
        return values
    return torch.tensor(values, dtype=torch.float64)


def log_likelihood(
    like: Likelihood,
    parents: ArrayLike | torch.Tensor,
    lengths: ArrayLike | torch.Tensor,
    q: ArrayLike | torch.Tensor,
    frequencies: ArrayLike | torch.Tensor,
    *,
    rates: ArrayLike | torch.Tensor | None = None,
    weights: ArrayLike | torch.Tensor | None = None,
) -> torch.Tensor:
    """As :meth:`hmsx.Likelihood.log_likelihood`, with the type and device of ``lengths``."""
    if isinstance(parents, torch.Tensor):
        parents = parents.cpu().numpy()
    inputs = tuple(map(_as_tensor, (lengths, q, frequencies, rates, weights)))
    if torch.is_grad_enabled() and any(each is not None and each.requires_grad for each in inputs):
        return _LogLikelihood.apply(like, parents, *inputs)
    return _like(inputs[0], like.log_likelihood(parents, **_by_name(inputs)))
