"""Returns the feedback pages by the way that each hand-in came."""

import hashlib
import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from autograder.model.course import Course
from autograder.model.people import Route
from autograder.pages.states import out_of_date
from autograder.record.attempts import Attempt
from autograder.record.facts import HandedBack
from autograder.record.gradebook import Gradebook
from autograder.record.history import read_kept
from autograder.record.standing import Standing, Standings
from autograder.term.exchange import Exchange
from autograder.term.inbound import claimed_time
from autograder.term.outbox import write_feedback
from autograder.term.publish import feedback_path, for_class, publish
from autograder.term.standings import read_standings
from autograder.term.students import find_class


@dataclass
class HandBack:
    standings: Standings
    students: list[str]
    fetchable: int
    """How many of them find it in the exchange."""
    archives: list[Path]


def hand_back(course: Course, assignment: str, class_name: str = "", only: Collection[str] | None = None) -> HandBack:
    """A page whose mark is out of date stays behind."""
    with course.locked(), Gradebook(course) as gradebook:
        standings = read_standings(gradebook, assignment, class_name)
        ready = [
            each for each in standings.handed_in.values() if each.counted and each.counted.judged and not each.stale
        ]
        ready = [each for each in ready if only is None or each.student.id in only]
        if not ready:
            raise out_of_date(standings)
        publish(gradebook, gradebook.record(assignment))

        notebooks = [notebook.name for notebook in standings.scheme.notebooks]
        pages = [(each, _pages(course, assignment, each, notebooks)) for each in ready]
        fetchable = sum(_put_in_exchange(course, assignment, standing, own) for standing, own in pages)
        name = for_class(assignment, find_class(gradebook, class_name))
        archives = write_feedback(course, name, pages) if only is None else []
        students = [each.student.id for each in ready]
        gradebook.store.add(HandedBack(assignment=assignment, student=student) for student in students)
        return HandBack(standings, students, fetchable, archives)


def _pages(course: Course, assignment: str, standing: Standing, notebooks: list[str]) -> dict[str, bytes]:
    paths = [feedback_path(course, assignment, standing.student.id, notebook) for notebook in notebooks]
    return {path.name: path.read_bytes() for path in paths}


def _put_in_exchange(course: Course, assignment: str, standing: Standing, pages: dict[str, bytes]) -> bool:
    """Under the attempt that counts and under the newest, which is where the student looks."""
    exchange, notebooks = Exchange(course), [name.removesuffix(".html") for name in pages]
    keys: dict[str, str] = {}
    for marked in filter(None, [standing.counted, standing.attempts[-1]]):
        keys |= feedback_keys(course, assignment, marked.attempt, notebooks)
    if not exchange.inbound.parent.is_dir():
        return False
    for key, notebook in keys.items():
        exchange.publish_feedback(key, pages[f"{notebook}.html"])
    return bool(keys)


def feedback_keys(course: Course, assignment: str, attempt: Attempt, notebooks: list[str]) -> dict[str, str]:
    """The names under which a student's nbgrader looks for feedback, each with the notebook whose page it gets."""
    delivery = attempt.delivery
    if not notebooks or (delivery.route != Route.EXCHANGE and not delivery.secret):
        return {}
    files = read_kept(course, delivery.files).files
    # It asks under the names of the files that she handed in.
    own = {PurePosixPath(name).stem: content for name, content in files.items() if name.endswith(".ipynb")}
    keys = {}
    for name in dict.fromkeys([*own, *notebooks]):
        if delivery.secret:
            hashed = delivery.secret + os.fsencode(name)
        elif name in own and delivery.reply_to:
            # Before version 0.9.3, nbgrader had no secret, and hashed the notebook.
            login, time = delivery.reply_to.partition("+")[0], claimed_time(delivery.reply_to)
            hashed = own[name] + os.fsencode("+".join([course.id, assignment, name, login, time]))
        else:
            continue
        keys[hashlib.md5(hashed, usedforsecurity=False).hexdigest()] = name if name in notebooks else notebooks[0]
    return keys
