"""The pytest plugin for hidden checks. Left to itself it tests the reference; the judge seats students in it."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from autograder.checks.functions import Reference, Student
from autograder.checks.loading import load_module
from autograder.selfcheck.calling import Call, call

__all__ = ["pytest_pycollect_makemodule", "reference", "rng", "student"]


@dataclass
class Seat:
    student: Student
    reference: Reference
    seed: str


SEAT = pytest.StashKey[Seat]()


class ChecksFile(pytest.Module):
    """Imported beside its own `reference`, and without assertion rewriting, so that no failure quotes a check."""

    def collect(self) -> Iterable[pytest.Item | pytest.Collector]:
        self.obj = load_module(self.path.parent, self.path.stem)
        marks = getattr(self.obj, "pytestmark", [])
        for mark in marks if isinstance(marks, list) else [marks]:
            self.add_marker(mark)
        return super().collect()


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> pytest.Module:
    return ChecksFile.from_parent(parent, path=module_path)


def _seat(request: pytest.FixtureRequest) -> Seat:
    if SEAT in request.config.stash:
        return request.config.stash[SEAT]
    module = load_module(request.path.parent, "reference")

    def call_reference(name: str, args: tuple[Any, ...], repeat: int) -> Call:
        made = call(getattr(module, name), args, repeat)
        assert not made.changed, "The reference changes an argument."
        return made

    return Seat(Student(module, call_reference), Reference(module), os.environ.get("CLUSTERLAB_SEED", "0"))


@pytest.fixture
def student(request: pytest.FixtureRequest) -> Student:
    return _seat(request).student


@pytest.fixture
def reference(request: pytest.FixtureRequest) -> Reference:
    return _seat(request).reference


@pytest.fixture
def rng(request: pytest.FixtureRequest) -> np.random.Generator:
    # Hashed, because students' functions receive this generator and can read its state.
    digest = hashlib.sha256(f"{_seat(request).seed}/{request.node.name}".encode()).digest()
    return np.random.default_rng(int.from_bytes(digest[:16]))
