import numpy as np
import pytest
from problem import PARENTS, STATES, draw_inputs, draw_tips

import hmsx

TIPS = draw_tips()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"tips": ["ACGT", "ACGT"]}, "must hold numbers"),
        ({"tips": TIPS / 2}, "must be integers"),
        ({"tips": TIPS[0]}, "has the shape"),
        ({"tips": TIPS[:, :0]}, "not empty"),
        ({"tips": TIPS - 1}, "has the state -2"),
        ({"tips": np.ones((5, 2, 4))}, r"must be \(5, 2, 3\)"),
        ({"tips": np.zeros((5, 2, STATES), bool)}, "tip 0 has no possible state at site 0"),
        ({"states": 1}, "from 2 to 4096"),
        ({"states": 2**32 + 3}, "out of range"),
        ({"threads": -1}, "out of range"),
        ({"precision": "half"}, '"double" or "single"'),
        ({"device": "cpu\0"}, "not the name of a device"),
        ({"site_weights": [1]}, "has the shape"),
        ({"site_weights": -np.ones(TIPS.shape[1])}, "not negative"),
    ],
)
def test_a_bad_alignment_is_refused(arguments, words):
    with pytest.raises(hmsx.ArgumentError, match=words):
        hmsx.Likelihood(**{"tips": TIPS, "states": STATES, **arguments})


@pytest.mark.parametrize(
    ("arguments", "kind", "words"),
    [
        ({"parents": [5, 5, 5, 6, 6, 9, -1]}, ValueError, r"parents\[5\]"),
        ({"parents": np.add(PARENTS, 2**32)}, ValueError, "32 bits"),
        ({"parents": np.add(PARENTS, 0.5)}, ValueError, "must hold integers"),
        ({"lengths": [1, 2]}, ValueError, "lengths has the shape"),
        ({"q": np.ones((4, 4))}, ValueError, "q has the shape"),
        ({"q": np.ones((3, 3), complex)}, ValueError, "must hold real numbers"),
        ({"frequencies": np.ones((3, 3))}, ValueError, "frequencies has the shape"),
        ({"rates": [], "weights": []}, ValueError, "rates has the shape"),
        ({"rates": np.ones(5000), "weights": None}, ValueError, "category_count"),
        ({"weights": [1, 2, 3]}, ValueError, "weights has the shape"),
        ({"lengths": [-1, 1, 1, 1, 1, 1, 0]}, ArithmeticError, "length"),
        ({"q": -np.ones((3, 3))}, ArithmeticError, "rate matrix"),
        ({"frequencies": [1, np.nan, 1]}, ArithmeticError, "frequencies"),
    ],
)
def test_a_bad_evaluation_is_refused_and_leaves_no_trace(arguments, kind, words):
    like = hmsx.Likelihood(TIPS, STATES)
    good = {"parents": PARENTS, **draw_inputs()}
    before = like.log_likelihood(**good)
    for method in (like.log_likelihood, like.gradient, like.state_posteriors):
        with pytest.raises(kind, match=words) as raised:
            method(**{**good, **arguments})
        assert isinstance(raised.value, hmsx.Error)
    assert like.log_likelihood(**good) == before


def test_a_missing_device_is_explained():
    with pytest.raises(hmsx.DeviceError, match="abacus"):
        hmsx.Likelihood(TIPS, STATES, device="abacus")


def test_impossible_data_are_no_error():
    like = hmsx.Likelihood([[0], [1]], 2)
    gradient = like.gradient([2, 2, -1], [1, 1, 0], np.zeros((2, 2)), [0.5, 0.5])
    assert gradient.log_likelihood == -np.inf
    assert np.isnan(gradient.q).all()
