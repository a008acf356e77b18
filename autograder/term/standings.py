"""Where a class stands, counting the work that has not been collected yet. Nothing here writes."""

from autograder.model.errors import UserError
from autograder.record.gradebook import Gradebook
from autograder.record.standing import Hold, Standings
from autograder.record.totals import TermStanding, term_standings
from autograder.term.inbound import waiting_entries
from autograder.term.students import find_class
from autograder.term.submitted import changed_folders


def read_standings(gradebook: Gradebook, assignment: str, class_name: str = "") -> Standings:
    entries, _ = waiting_entries(gradebook, assignment, gradebook.ledger(assignment))
    unfiled = {entry.student: Hold.IN_EXCHANGE for entry in entries}
    for student, was_known in changed_folders(gradebook, assignment).items():
        unfiled[student] = Hold.HAND_IN_CHANGED if was_known else Hold.NOT_GRADED
    return gradebook.standings(assignment, unfiled=unfiled).of_class(find_class(gradebook, class_name))


def read_term(gradebook: Gradebook, class_name: str = "") -> tuple[list[Standings], list[TermStanding]]:
    """The assignments that anybody has handed in, and each student's term."""
    course = gradebook.course
    if unknown := sorted(course.settings.weights.keys() - set(course.assignments())):
        raise UserError(f"nbgrader_config.py: Clusterlab.weights names {unknown[0]!r}, which is no assignment.")
    everything = (read_standings(gradebook, name, class_name) for name in course.assignments())
    term = [standings for standings in everything if standings.handed_in or standings.held]
    return term, term_standings(term, course.settings)
