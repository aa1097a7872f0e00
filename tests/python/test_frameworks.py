"""These are skipped unless PyTorch or JAX is installed."""

from importlib import import_module

import numpy as np
import pytest
from numpy.testing import assert_allclose
from problem import PARENTS, STATES, draw_inputs, draw_tips

import hmsx

LIKE = hmsx.Likelihood(draw_tips(), STATES)


def function_of(framework):
    log_likelihood = import_module(f"hmsx.{framework}").log_likelihood

    def function(lengths, q, frequencies, rates=None, weights=None):
        return log_likelihood(LIKE, PARENTS, lengths, q, frequencies, rates=rates, weights=weights)

    return function


@pytest.mark.parametrize("mixture", [False, True])
def test_torch_passes_its_gradient_check(mixture):
    torch = pytest.importorskip("torch")
    function, inputs = function_of("torch"), draw_inputs(mixture)
    tensors = [torch.tensor(each, requires_grad=True) for each in inputs.values()]
    assert function(*inputs.values()).item() == LIKE.log_likelihood(PARENTS, **inputs)
    assert torch.autograd.gradcheck(function, tensors)
    assert torch.autograd.gradcheck(function, [tensors[0], inputs["q"], inputs["frequencies"]])
    with pytest.raises(RuntimeError, match="no second derivatives"):
        torch.autograd.grad(function(*tensors), tensors, create_graph=True)


@pytest.mark.parametrize("mixture", [False, True])
def test_jax_passes_its_gradient_check(mixture):
    jax = pytest.importorskip("jax")
    jax.config.update("jax_enable_x64", True)
    function, inputs = function_of("jax"), draw_inputs(mixture)
    arrays = tuple(inputs.values())
    # Its default step of 1e-4 is too coarse for its own tolerance.
    import_module("jax.test_util").check_grads(jax.jit(function), arrays, order=1, eps=1e-6)

    batch = np.stack([arrays[0], 2 * arrays[0]])
    slopes = jax.vmap(jax.grad(lambda lengths: function(lengths, *arrays[1:])))(batch)
    assert_allclose(slopes[0], LIKE.gradient(PARENTS, **inputs).lengths)
    with pytest.raises(ValueError, match="JVP"):
        jax.hessian(function)(*arrays)
