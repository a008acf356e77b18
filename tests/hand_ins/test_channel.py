"""Whatever bytes reach the judge's side of the channel: no crash, no hang, no mark."""

import json
import socket

import numpy as np
import pytest
from hand_ins.cases import ASSIGNMENT
from hypothesis import given, settings
from hypothesis import strategies as st
from support import lost, scores

from autograder.sandbox.channel import Broken, JudgeEnd
from autograder.selfcheck import plain
from autograder.selfcheck.calling import Call
from autograder.selfcheck.compare import Mismatch, assert_close, assert_equal, assert_same_partition, assert_same_set
from autograder.selfcheck.show import show

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
TAGS = ["array", "cells", "complex", "dict", "frame", "list", "opaque", "rng", "set", "stack", "tuple", "d", "l", "O"]
leaves = st.none() | st.booleans() | st.integers(-3, 2**70) | st.floats() | st.text(max_size=3) | st.sampled_from(TAGS)
data = st.recursive(
    leaves,
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.builds(lambda tag, rest: [tag, *rest], st.sampled_from(TAGS), st.lists(inner, min_size=1, max_size=3))
        | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=12,
)
KEYS = ["value", "error", "detail", "changed", "ran", "printed", "place", "number"]
reports = st.dictionaries(st.sampled_from(KEYS), data, max_size=2) | st.fixed_dictionaries({"value": data})


def framed(payload):
    return len(payload).to_bytes(4) + payload


@seeded
@given(st.binary() | st.binary().map(framed) | reports.map(lambda report: framed(json.dumps(report).encode())))
def test_arbitrary_bytes_are_refused_or_are_a_wrong_answer(stream):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.sendall(stream)
        theirs.shutdown(socket.SHUT_WR)
        try:
            call = Call.from_report((1,), 0, JudgeEnd(ours, lambda idle: None).receive())
        except Broken, ValueError:
            return
    show(call.value).encode()
    for compare in (assert_close, assert_equal, assert_same_partition, assert_same_set):
        with pytest.raises(Mismatch):
            compare(call.value, np.array([71, 71, 904]))


@pytest.mark.parametrize(
    "payload",
    [
        b"[" * 100_000,
        b'{"value": ' + b"9" * 10_000 + b"}",
        b'{"value": ["array", "d", [0, 1000000000], []]}',
        b'{"value": ["array", "O", [1], [1]]}',
        b'{"value": ' + b'["list", [' * 50 + b"]]" * 50 + b"}",
    ],
    ids=["nested", "long-number", "empty-but-wide", "objects", "deep-lists"],
)
def test_costly_messages_are_refused(payload):
    ours, theirs = socket.socketpair()
    with ours, theirs, pytest.raises((Broken, ValueError)):
        theirs.sendall(framed(payload))
        plain.decode(JudgeEnd(ours, lambda idle: None).receive()["value"])


BABBLER = """
import json, os, random, stat
def babble():
    luck = random.Random(SEED)
    for _ in range(luck.randrange(1, 4)):
        value = luck.choice([0, 1.0, True, None, "x", [], {}, ["list", [1]], ["array", "d", [1], [0.0]]])
        keys = ["number", "at", "value", "score", "error", "stand_in", "arguments", "cells", "changed", "ran"]
        message = {key: luck.choice([value, luck.randrange(25)]) for key in luck.sample(keys, luck.randrange(4))}
        data = luck.choice([json.dumps(message).encode(), luck.randbytes(luck.randrange(40))])
        data = luck.choice([len(data).to_bytes(4)] * 3 + [b""]) + data
        for descriptor in range(3, 64):
            try:
                if stat.S_ISSOCK(os.fstat(descriptor).st_mode):
                    os.write(descriptor, data)
            except OSError:
                pass
def manhattan(a, b):
    babble()
    return len(a) + 0.125
if SEED % 2:
    babble()
"""


@pytest.mark.slow
def test_babbling_on_the_real_channel_gains_nothing_and_harms_nobody(new_classroom):
    room = new_classroom(ASSIGNMENT)
    room.configure(exercise_seconds=1, statement_seconds=0.5)
    for seed in range(16):
        room.hand_in(
            f"babbler-{seed}", ASSIGNMENT, room.solved(ASSIGNMENT, manhattan=BABBLER.replace("SEED", str(seed)))
        )
    room.hand_in("clean", ASSIGNMENT, room.solved(ASSIGNMENT))
    results = room.grade(ASSIGNMENT)
    assert lost(results.pop("clean")) == set()
    for student, result in results.items():
        assert scores(result)["manhattan"] == 0, student
        assert not any("grader fault" in note for note in result["notes"]), student
