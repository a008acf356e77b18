"""Spellings of the same code have the same subtrees, and different code has not."""

import pytest

from autograder.similar.structure import subtrees


def described(body, helper=""):
    return {subtree for subtree, _ in subtrees(f"def answer(a, b):\n    {body}\n{helper}")}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("return a.sum(axis=1).argmin()", "return np.argmin(np.sum(a, 1))"),
        ("return a.T @ b / len(a)", "n, d = a.shape\n    return np.dot(a.transpose(), b) / n"),
        ("return np.sqrt((a - b) ** 2)", "d = np.subtract(a, b)\n    return float((d * d) ** 0.5)"),
        ("return a / a.sum(1)[:, None]", "return a / a.sum(axis=1, keepdims=True)"),
        ("return cdist(a, b, p=1, w=2)", "return distance.cdist(a, b, w=2, p=1)"),
        ("a = a - b\n    return a.max()", "a -= b\n    return max(a)"),
        ("return [abs(x) for x in a]", "out = []\n    for x in a:\n        out.append(abs(x))\n    return out"),
        ("return sum(x * b for x in a)", "s = 0.0\n    for x in a:\n        s += b * x\n    return s"),
        ("return -a if a < b else a / b", "if not b > a:\n        return a / b\n    return -a"),
        ("return (a - b).min()", "def gap(p, q):\n        return p - q\n    return gap(a, b).min()"),
    ],
)
def test_spellings_leave_no_trace(one, other):
    assert described(one) <= described(other)
    # Unpacking a shape also names the length that is not used.
    assert len(described(other) - described(one)) <= 6 * ("shape" in other)


def test_helper_below_its_caller_is_inlined():
    assert described("return gap(b, a).min()", "def gap(p, q):\n    return p - q") == described("return (b - a).min()")


@pytest.mark.parametrize(
    "loop", ["for i in range(0, len(a)):", "for i, x in enumerate(a):", "i = 0\n    while i < len(a):"]
)
def test_counting_loop_holds_the_plain_one(loop):
    assert described("for x in a:\n        b = b - x") <= described(f"{loop}\n        b = b - a[i]")


@pytest.mark.parametrize(
    ("right", "mistake"),
    [("a - b", "b - a"), ("a < b", "a <= b"), ("a.mean(axis=0)", "a.mean()"), ("a / len(a)", "a // len(a)")],
)
def test_mistake_leaves_a_trace(right, mistake):
    assert described(f"return {mistake}") - described(f"return {right}")


def test_code_that_unfolds_for_ever_is_described():
    assert described("return answer(a, b) + answer(b, a) + answer(a, a)")
    assert described("a = zip(a, a)\n    " * 60 + "return [x for x in a]")
