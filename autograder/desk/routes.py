"""Every address of the desk. A route is the teacher's alone unless it says otherwise, and only a POST changes."""

from collections.abc import Callable
from dataclasses import dataclass

from autograder.desk.screens import attention, classroom, copies, cycle, decisions, marking, overview, rubric, students
from autograder.desk.visit import Reply, Visit


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    screen: Callable[[Visit], Reply]
    for_assistants: bool = False
    slow: bool = False
    """It may wait for the course's lock, or write through its gradebook without telling the kept standings."""

    @property
    def pattern(self) -> str:
        return self.path.replace("NAME", "([^/]+)")


def _change(path: str, screen: Callable[[Visit], Reply]) -> Route:
    return Route("POST", path, screen, slow=True)


_IN = "/assignments/NAME"

ROUTES = [
    Route("GET", "", overview.term, for_assistants=True),
    Route("GET", _IN, overview.assignment),
    Route("GET", f"{_IN}/job", cycle.job),
    Route("GET", "/outbox", cycle.outbox),
    _change(f"{_IN}/release", cycle.release),
    _change(f"{_IN}/grade", cycle.grade),
    _change(f"{_IN}/hand-back", cycle.hand_back),
    _change(f"{_IN}/export", cycle.export),
    _change("/export", cycle.export_all),
    _change(f"{_IN}/deadline", decisions.deadline),
    _change(f"{_IN}/extension", decisions.extension),
    _change(f"{_IN}/practice", decisions.practice),
    _change(f"{_IN}/drop", decisions.drop),
    _change(f"{_IN}/excuse", decisions.excuse),
    _change(f"{_IN}/pick", decisions.pick),
    _change(f"{_IN}/name", decisions.signed_name),
    Route("GET", f"{_IN}/marking", marking.screen, for_assistants=True),
    Route("GET", f"{_IN}/answers", marking.all_answers, for_assistants=True),
    Route("POST", f"{_IN}/marking/open", marking.open_answer, for_assistants=True),
    Route("POST", f"{_IN}/marking/hold", marking.hold, for_assistants=True),
    Route("POST", f"{_IN}/marking/save", marking.save, for_assistants=True),
    _change(f"{_IN}/sheet/out", marking.sheet_out),
    _change(f"{_IN}/sheet/in", marking.sheet_in),
    Route("GET", f"{_IN}/rubric", rubric.screen),
    _change(f"{_IN}/rubric/save", rubric.save),
    Route("GET", f"{_IN}/attention", attention.screen),
    _change(f"{_IN}/choose", attention.choose),
    _change(f"{_IN}/upload", attention.upload),
    _change(f"{_IN}/reassign", attention.reassign),
    Route("GET", f"{_IN}/by-hand", attention.by_hand),
    _change(f"{_IN}/by-hand/save", attention.save_by_hand),
    Route("GET", f"{_IN}/class", classroom.screen, for_assistants=True),
    Route("GET", f"{_IN}/class/now", classroom.now, for_assistants=True),
    Route("GET", f"{_IN}/mistake", classroom.mistake),
    Route("GET", f"{_IN}/copies", copies.screen),
    _change(f"{_IN}/compare", copies.compare),
    Route("GET", "/students", students.class_list),
    _change("/students/import", students.import_list),
    Route("GET", "/student", students.student),
    Route("GET", "/student/sheet", students.parents_sheet),
    Route("GET", f"{_IN}/feedback", students.feedback),
    Route("GET", f"{_IN}/notebook", students.notebook),
    Route("GET", f"{_IN}/files", students.files),
]
