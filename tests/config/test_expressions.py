import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arpm_bench.config.expressions import evaluate, names_in
from arpm_bench.errors import InputError


def test_backticks_keep_operators_inside_a_name():
    scores = {"SVM+RBF": [80, 50], "R2*SVM": [40, 100]}
    assert names_in("`R2*SVM` / `SVM+RBF` - d") == {"R2*SVM", "SVM+RBF", "d"}
    assert evaluate("`R2*SVM` / `SVM+RBF` - d", scores, {"d": [1, 2]}).tolist() == [-0.5, 0]


def test_a_method_may_share_its_name_with_a_fact():
    assert evaluate("`M` - M", {"M": [90]}, {"M": [3]}).tolist() == [87]


@given(st.integers(1, 500), st.integers(1, 500))
def test_arithmetic_is_pythons(d, M):
    value = evaluate("-d ** 2 + max(d, M) * (d - M) / sqrt(M) + abs(log(1))", {}, {"d": [d], "M": [M]})
    assert value[0] == pytest.approx(-(d**2) + max(d, M) * (d - M) / M**0.5)


@pytest.mark.parametrize("expression", ["1 / (d - d)", "log(-d)", "d ** 9 ** 9 ** 9"])
def test_an_undefined_value_is_not_finite(expression):
    assert not np.isfinite(evaluate(expression, {}, {"d": [2]})).any()


@pytest.mark.parametrize(
    "expression",
    ["", "d +", "d.real", "d[0]", "len(d)", "d if N else M", "d # note", "d < N", "`d", "min(d)", "d ^ 2"],
)
def test_anything_but_arithmetic_is_refused(expression):
    with pytest.raises(InputError, match="cannot read the expression"):
        names_in(expression)


@pytest.mark.parametrize(
    ("expression", "message"), [("1 + 2", "is a constant"), ("d+" * 200 + "d", "Shorten")]
)
def test_useless_expressions_are_refused(expression, message):
    with pytest.raises(InputError, match=message):
        names_in(expression)
