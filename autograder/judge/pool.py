"""Spreads hand-ins over judges on this machine."""

import itertools
import queue
from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path

from autograder.intake.hand_in import HandIn
from autograder.judge.job import Graded, Job
from autograder.judge.worker import JudgeProcess

type GradedHandIns = Generator[tuple[HandIn, Graded]]


def grade_locally(job: Job, hand_ins: Iterable[HandIn], jobs: int, workspace: Path) -> GradedHandIns:
    judges = [JudgeProcess(job, workspace) for _ in range(jobs)]
    idle: queue.SimpleQueue[JudgeProcess] = queue.SimpleQueue()
    for each in judges:
        idle.put(each)

    def grade(hand_in: HandIn) -> tuple[HandIn, Graded]:
        judge = idle.get()
        try:
            return hand_in, judge.grade(hand_in)
        finally:
            idle.put(judge)

    waiting = iter(hand_ins)
    running: set[Future[tuple[HandIn, Graded]]] = set()
    with ThreadPoolExecutor(jobs) as threads:
        try:
            # Only a few at a time, so that memory does not grow with the class.
            while running := running | {
                threads.submit(grade, h) for h in itertools.islice(waiting, 2 * jobs - len(running))
            }:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        finally:
            for each in judges:
                each.close()
