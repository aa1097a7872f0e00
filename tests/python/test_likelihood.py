import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose
from problem import PARENTS, STATES, as_partials, draw_inputs, draw_tips, joint, site_values

import hmsx

TIPS = draw_tips()
PARTIALS = as_partials(TIPS)


@pytest.mark.parametrize("mixture", [False, True])
@pytest.mark.parametrize("device", ["cpu", "reference"])
def test_values_match_a_sum_over_all_histories(device, mixture):
    inputs = draw_inputs(mixture)
    like = hmsx.Likelihood(TIPS, STATES, device=device)
    expected = site_values(PARTIALS, **inputs)
    assert like.device == f"{device}:0"
    assert like.pattern_count == 8
    assert_allclose(like.site_log_likelihoods(PARENTS, **inputs), expected, rtol=1e-12)
    assert_allclose(like.log_likelihood(PARENTS, **inputs), expected.sum(), rtol=1e-12)


@pytest.mark.parametrize("mixture", [False, True])
def test_gradients_match_differences_of_that_sum(mixture):
    inputs = draw_inputs(mixture)
    like = hmsx.Likelihood(TIPS, STATES)
    gradient = like.gradient(PARENTS, **inputs)
    assert_allclose(gradient.log_likelihood, site_values(PARTIALS, **inputs).sum(), rtol=1e-12)
    for name, values in inputs.items():
        steps = np.eye(values.size).reshape(-1, *values.shape) * 1e-6
        ends = [
            [site_values(PARTIALS, **{**inputs, name: values + move}).sum() for move in moves]
            for moves in (steps, -steps)
        ]
        expected = (np.subtract(*ends) / 2e-6).reshape(values.shape)
        assert getattr(gradient, name).shape == values.shape
        assert_allclose(getattr(gradient, name), expected, rtol=1e-6, atol=1e-7)
    assert_allclose(like.length_gradient(PARENTS, **inputs)[1], gradient.lengths, rtol=1e-11)


def test_an_unknown_state_is_the_sum_over_states_whatever_the_rows_sum_to():
    inputs = draw_inputs()
    inputs["q"] -= np.diag([0.3, 0, 0.8])
    value = hmsx.Likelihood(TIPS, STATES).log_likelihood(PARENTS, **inputs)
    assert_allclose(value, site_values(PARTIALS, **inputs).sum(), rtol=1e-12)


def test_posteriors_are_shares_of_that_sum():
    inputs = draw_inputs(mixture=True)
    table = joint(PARTIALS, **inputs)
    table /= table.sum(axis=(0, 1, 2))
    like = hmsx.Likelihood(TIPS, STATES)
    assert_allclose(like.category_posteriors(PARENTS, **inputs), table.sum(axis=(1, 2)).T)
    states = like.state_posteriors(PARENTS, **inputs)
    assert_allclose(states[5], table.sum(axis=(0, 2)).T)
    assert_allclose(like.state_posteriors(PARENTS, **inputs, nodes=[6])[0], table.sum((0, 1)).T)


@pytest.mark.parametrize("kind", [bool, float])
def test_tips_can_be_sets_or_partials(kind):
    partials = np.maximum(PARTIALS, np.random.default_rng(3).uniform(-2, 1, PARTIALS.shape))
    partials = np.asfortranarray(partials.astype(kind))
    inputs = draw_inputs()
    values = hmsx.Likelihood(partials, STATES).site_log_likelihoods(PARENTS, **inputs)
    assert_allclose(values, site_values(partials, **inputs), rtol=1e-12)


def test_sets_of_more_than_one_word():
    tips = np.zeros((2, 1, 70), bool)
    tips[0, 0, [1, 69]] = tips[1, 0, [2, 69]] = True
    frequencies = np.arange(70.0)
    like = hmsx.Likelihood(tips, 70)
    value = like.log_likelihood([2, 2, -1], [1, 1, 0], np.zeros((70, 70)), frequencies)
    assert_allclose(value, np.log(69))


@pytest.mark.parametrize("large", [np.uint8(255), np.int64(2**16), np.uint64(2**64 - 1)])
def test_large_states_are_unknown_in_any_type(large):
    tips = np.where(TIPS < 0, STATES, TIPS).astype(large.dtype)
    tips[tips == STATES] = large
    inputs = draw_inputs()
    values = hmsx.Likelihood(tips, STATES).site_log_likelihoods(PARENTS, **inputs)
    assert_allclose(values, site_values(PARTIALS, **inputs), rtol=1e-12)


def test_sites_can_have_weights():
    inputs, counts = draw_inputs(), np.arange(TIPS.shape[1]) / 2
    value = hmsx.Likelihood(TIPS, STATES, site_weights=counts).log_likelihood(PARENTS, **inputs)
    assert_allclose(value, counts @ site_values(PARTIALS, **inputs), rtol=1e-12)


def test_one_object_serves_changing_models():
    mixture = draw_inputs(mixture=True)
    repeated = {**mixture, "q": mixture["q"][[1, 1]]}
    plain = {name: draw_inputs()[name] for name in ("lengths", "q", "frequencies")}
    defaults = {"rates": [1], "weights": [1]}
    with hmsx.Likelihood(TIPS, STATES) as like:
        for inputs in (mixture, repeated, mixture, draw_inputs(), plain, mixture):
            expected = site_values(PARTIALS, **{**defaults, **inputs}).sum()
            assert_allclose(like.log_likelihood(PARENTS, **inputs), expected, rtol=1e-12)
    assert_allclose(like.log_likelihood(PARENTS, **mixture), expected, rtol=1e-12)


def test_weights_are_equal_by_default():
    inputs = {**draw_inputs(), "weights": [0.5, 0.5]}
    value = hmsx.Likelihood(TIPS, STATES).log_likelihood(PARENTS, **{**inputs, "weights": None})
    assert_allclose(value, site_values(PARTIALS, **inputs).sum(), rtol=1e-12)


def test_threads_that_share_an_object_take_turns():
    like = hmsx.Likelihood(TIPS, STATES)
    problems = [draw_inputs(seed % 2 == 0, seed) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda each: like.log_likelihood(PARENTS, **each), problems * 20))
    assert_allclose(found, [site_values(PARTIALS, **each).sum() for each in problems] * 20)


def test_other_threads_run_during_a_call(monkeypatch):
    tips = np.random.default_rng(4).integers(0, STATES, (5, 300))
    like = hmsx.Likelihood(tips, STATES, device="reference")
    inputs = {**draw_inputs(), "rates": np.ones(400), "weights": None}
    call, in_call, seen = hmsx._library.tree_log_likelihood, threading.Event(), []

    def watched(*arguments):
        in_call.set()
        call(*arguments)
        seen.append("returned")

    monkeypatch.setattr(hmsx._library, "tree_log_likelihood", watched)
    other = threading.Thread(target=lambda: (in_call.wait(), seen.append("ran")))
    other.start()
    like.log_likelihood(PARENTS, **inputs)
    other.join()
    assert seen == ["ran", "returned"]


def test_the_cpu_is_the_first_device():
    first = hmsx.devices()[0]
    assert (first.name, first.is_gpu, first.problem) == ("cpu:0", False, None)
