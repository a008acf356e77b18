"""Warm judges, shared fairly among the students. Only the coordinator's thread calls this."""

import queue
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from autograder.intake.hand_in import HandIn
from autograder.judge.job import Graded, Job
from autograder.judge.worker import JudgeProcess
from autograder.model.errors import GraderFault
from autograder.model.notes import Cause

# After this long, a hand-in stops counting as the use of a core, and the next one starts beside it.
SLOW_SECONDS = 0.75
# After this long, its judge is replaced. Starting one costs as much as ten hand-ins.
STUCK_SECONDS = 2.5
IDLE_SECONDS = 300


@dataclass(eq=False)
class Bench:
    """The judges of one job."""

    job: Job
    read_sample: Callable[[], HandIn]
    """A hand-in to warm up on."""
    wanted: int = 0
    """How many stay warm when there is nothing to do."""
    retired: bool = False


@dataclass(eq=False)
class Task:
    bench: Bench
    student: str
    read: Callable[[], HandIn]
    finish: Callable[[Graded], None]
    urgent: bool = False
    """A student is waiting for it."""


@dataclass(eq=False)
class _Judge:
    bench: Bench
    process: JudgeProcess
    since: float = field(default_factory=time.monotonic)
    busy: bool = True
    task: Task | None = None
    """None while it warms up or rests."""


class Judges:
    """Urgent tasks come first, and among them the student who was served longest ago.

    A student has one task running at a time. Those whose last one was slow share one judge for each core.
    """

    def __init__(self, cores: int, workspace: Path, on_fault: Callable[[Bench, GraderFault], None]) -> None:
        self._cores, self._workspace, self._on_fault = cores, workspace, on_fault
        self._most = 2 * cores + 8
        self._threads = ThreadPoolExecutor(self._most)
        self._judges: list[_Judge] = []
        self._done: queue.SimpleQueue[tuple[_Judge, Future[Graded]]] = queue.SimpleQueue()
        self._last_served: dict[str, float] = {}
        self._slow: set[str] = set()

    @property
    def warming_up(self) -> bool:
        return any(judge.busy and judge.task is None for judge in self._judges)

    @property
    def students_waiting(self) -> bool:
        return any(task.urgent for task in self._running())

    def start(self, tasks: Iterable[Task], benches: Iterable[Bench]) -> None:
        """Starts those of the tasks that can start now, and warms up or closes judges to suit the rest."""
        self._close_needless()
        waiting = sorted(tasks, key=lambda task: (not task.urgent, self._last_served.get(task.student, 0)))
        without_judge: list[Task] = []
        for task in waiting:
            if not self._has_free_core(task, without_judge):
                break
            if self._must_wait(task):
                continue
            if judge := next(self._idle(task.bench), None):
                self._last_served[task.student] = time.monotonic()
                self._give(judge, task, task.read)
            else:
                without_judge.append(task)
        for bench in benches:
            own = [judge for judge in self._judges if judge.bench is bench]
            ready_soon = sum(not self._is_slow(judge, STUCK_SECONDS) for judge in own)
            needed = max(bench.wanted, min(self._cores, ready_soon + any(t.bench is bench for t in without_judge)))
            # One at a time, since warming up takes the cores from those who wait.
            if ready_soon < needed and not any(judge.busy and judge.task is None for judge in own):
                self._add_judge(bench)

    def finish(self, seconds: float) -> None:
        """Hands on what the judges have found, and waits this long for the first of it."""
        try:
            finished = [self._done.get(timeout=seconds)]
        except queue.Empty:
            return
        finished += [self._done.get() for _ in range(self._done.qsize())]
        for judge, future in finished:
            task = judge.task
            if task and self._is_slow(judge):
                self._slow.add(task.student)
            elif task:
                self._slow.discard(task.student)
            judge.busy, judge.task, judge.since = False, None, time.monotonic()
            if judge.bench.retired:
                continue
            try:
                graded = future.result()
            except GraderFault as fault:
                self._on_fault(judge.bench, fault)
            else:
                problem = graded.verdict.problem
                if task:
                    task.finish(graded)
                elif problem and problem.cause == Cause.GRADER_FAULT:
                    self._on_fault(judge.bench, GraderFault(problem.details))

    def close(self) -> None:
        for judge in self._judges:
            judge.process.close()
        self._threads.shutdown(cancel_futures=True)

    def _running(self) -> list[Task]:
        return [judge.task for judge in self._judges if judge.task]

    def _is_slow(self, judge: _Judge, seconds: float = SLOW_SECONDS) -> bool:
        return judge.task is not None and time.monotonic() - judge.since > seconds

    def _idle(self, bench: Bench) -> Iterator[_Judge]:
        return (judge for judge in self._judges if judge.bench is bench and not judge.busy)

    def _has_free_core(self, task: Task, without_judge: list[Task]) -> bool:
        if task.urgent:
            quick = [each for each in self._judges if each.task and each.task.urgent and not self._is_slow(each)]
            return len(quick) < self._cores
        # What nobody waits for runs when the rest is done.
        quick = [judge for judge in self._judges if judge.task and not self._is_slow(judge)]
        others = [each for each in self._running() if not each.urgent]
        if any(each.urgent for each in without_judge) or any(each.task and each.task.urgent for each in quick):
            return False
        return len(quick) < self._cores and len(others) <= self._cores

    def _must_wait(self, task: Task) -> bool:
        alike = [each for each in self._running() if each.urgent == task.urgent]
        if any(each.student == task.student for each in alike):
            return True
        return task.student in self._slow and sum(each.student in self._slow for each in alike) >= self._cores

    def _add_judge(self, bench: Bench) -> None:
        if len(self._judges) >= self._most:
            resting = [judge for judge in self._judges if not judge.busy and judge.bench is not bench]
            spare = [judge for judge in resting if self._count(judge.bench) > judge.bench.wanted]
            if not spare:
                return
            self._close(min(spare, key=lambda judge: judge.since))
        judge = _Judge(bench, JudgeProcess(bench.job, self._workspace))
        self._judges.append(judge)
        self._give(judge, None, bench.read_sample)

    def _give(self, judge: _Judge, task: Task | None, read: Callable[[], HandIn]) -> None:
        judge.busy, judge.task, judge.since = True, task, time.monotonic()
        future = self._threads.submit(lambda: judge.process.grade(read()))
        future.add_done_callback(lambda done: self._done.put((judge, done)))

    def _count(self, bench: Bench) -> int:
        return sum(judge.bench is bench for judge in self._judges)

    def _close_needless(self) -> None:
        for judge in [judge for judge in self._judges if not judge.busy]:
            unused = time.monotonic() - judge.since > IDLE_SECONDS and self._count(judge.bench) > judge.bench.wanted
            if judge.bench.retired or unused:
                self._close(judge)

    def _close(self, judge: _Judge) -> None:
        self._judges.remove(judge)
        judge.process.close()
