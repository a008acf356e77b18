"""Simulated classes whose answers were written without sight of the checks.

The course's own catalogue would flatter the grader: it knows each of those mistakes, and needs no search for a hint.
"""

import random
import tomllib
from pathlib import Path

from autograder.authoring.simulate import AnswerPool, simulate_class
from autograder.model.course import Course

BLIND_SETS = Path(__file__).parent / "blind"


def simulate_blind_class(course: Course, assignment: str, size: int, seed: int) -> None:
    answers = []
    for file in sorted(BLIND_SETS.glob(f"*/{assignment}.toml")):
        answers += tomllib.loads(file.read_text(encoding="utf-8"))["answer"]
    # The seed also decides which mistakes are the common ones.
    random.Random(seed).shuffle(answers)
    pool = AnswerPool()
    for answer in answers:
        (pool.right if answer["right"] else pool.wrong)[answer["exercise"]].append(answer["code"])
    simulate_class(course, assignment, size, seed, pool)
