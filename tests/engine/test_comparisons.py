import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from autograder.selfcheck import compare, plain
from autograder.selfcheck.patterns import find_pattern

ROTATION = np.array([[0.6, -0.8], [0.8, 0.6]])
PLANE = np.eye(3)[:, :2]


def through_the_channel(value):
    return plain.decode(plain.encode(value))


@pytest.mark.parametrize(
    "value",
    [
        [1, 2, 3],
        (1.0, np.float32(2), np.int8(3)),
        range(1, 4),
        pd.Series([1, 2, 3], index=[9, 8, 7]),
        pd.Index([1, 2, 3]),
        np.array([1, 2, 3], dtype=object),
        np.array([1, 2, 3], dtype=complex),
        np.array([1, 2, 3], dtype=np.longdouble),
        np.ma.array([1, 2, 3]),
        {"a": 1, "b": 2, "c": 3}.values(),
    ],
    ids=repr,
)
def test_any_sensible_container_is_right(value):
    compare.assert_close(through_the_channel(value), np.array([1.0, 2.0, 3.0]))
    with pytest.raises(compare.Mismatch):
        compare.assert_close(through_the_channel(value), np.array([1.0, 2.0, 3.001]))


@pytest.mark.parametrize("kind", [pd.DataFrame, scipy.sparse.csr_array, np.ndarray.tolist, list])
def test_any_sensible_matrix_is_right(kind):
    compare.assert_close(through_the_channel(kind(ROTATION)), ROTATION)


@pytest.mark.parametrize(
    ("comparison", "expected", "right", "wrong"),
    [
        (compare.assert_close, [1.0, np.nan], [1.0, np.nan], [1.0, 0.0]),
        (compare.assert_close, 2.0, np.array([2.0]), "2.0"),
        (compare.assert_close, np.inf, np.inf, 1.0),
        (compare.assert_close, np.ones(2), [1, 1], np.ones((2, 1))),
        (compare.assert_equal, ["core", "noise"], np.array(["core", "noise"]), ["core", "nois"]),
        (compare.assert_same_set, [1, 4], {4, 1}, [1, 4, 4]),
        (compare.assert_same_partition, [0, 0, 1], [7.0, 7.0, 2.0], [0, 0, 0]),
        (compare.assert_same_partition, [0, 0, 1], [1, 1, 0], [0, 1, 2]),
        (lambda a, b: compare.assert_same_partition(a, b, noise=True), [0, -1], [5, -1], [-1, 0]),
        (compare.assert_same_up_to_sign, ROTATION, ROTATION * [[1], [-1]], ROTATION * [1, -1]),
        (compare.assert_same_subspace, PLANE, PLANE @ ROTATION, np.eye(3)[:, 1:]),
        (compare.assert_same_subspace, PLANE, -PLANE, 2 * PLANE),
    ],
)
def test_comparisons_know_the_mathematics(comparison, expected, right, wrong):
    comparison(right, expected)
    with pytest.raises(compare.Mismatch):
        comparison(wrong, expected)


@pytest.mark.parametrize(("draws", "probability"), [(50, 0.5), (200, 0.02), (400, 0.3)])
def test_the_exact_false_alarm_rate_is_under_the_stated_one(draws, probability):
    from scipy.stats import binom

    def alarms(count):
        try:
            compare.assert_frequencies([1] * count + [0] * (draws - count), {1: probability, 0: 1 - probability})
        except compare.Mismatch:
            return True
        return False

    assert 0 < sum(binom.pmf(count, draws, probability) for count in range(draws + 1) if alarms(count)) < 1e-9


def test_two_samples_are_told_apart_only_when_they_differ():
    rng = np.random.default_rng(0)
    compare.assert_same_frequencies(rng.integers(3, size=500).tolist(), rng.integers(3, size=400).tolist())
    with pytest.raises(compare.Mismatch):
        compare.assert_same_frequencies(rng.integers(3, size=500).tolist(), rng.integers(2, size=400).tolist())


EXPECTED = np.array([[1.53, 20.27, 3.71], [4.49, 0.51, 6.98]])


@pytest.mark.parametrize(
    ("got", "name"),
    [
        (EXPECTED.T, "transposed"),
        (EXPECTED + 1, "constant-offset"),
        (EXPECTED / 4, "constant-factor"),
        (EXPECTED + 0.5, "constant-offset"),
        (EXPECTED.astype(int), "truncated"),
        (EXPECTED.round(1), "rounded"),
        (EXPECTED**2, "squared"),
        (EXPECTED.sum(), "summed"),
        (EXPECTED[None], "extra-axis"),
        (np.where(EXPECTED > 6, np.nan, EXPECTED), "nan"),
        (np.sin(EXPECTED), None),
    ],
)
def test_general_diagnoses(got, name):
    assert (find_pattern([(got, EXPECTED)]) or [None])[0] == name


def test_a_diagnosis_must_fit_every_wrong_result():
    assert find_pattern([(3.0, 1.5), (5.0, 2.5)])[0] == "constant-factor"
    assert find_pattern([(0.0, -0.6), (0.0, 0.3)]) is None
    assert find_pattern([(3.0, 1.5), (7.7, 2.5)]) is None
