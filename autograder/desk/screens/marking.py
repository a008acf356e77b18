"""Marking, a question at a time. The page's script asks for answers and saves each key."""

from typing import Any

import msgspec
from msgspec import Struct

from autograder.desk.screens.cycle import exported, in_outbox
from autograder.desk.visit import Reply, Visit, done
from autograder.desk.wording import counted
from autograder.model.errors import UserError
from autograder.model.rubric import read_rubrics
from autograder.model.scheme import Part
from autograder.record.standing import Standings
from autograder.term import decisions, marking_guide, marking_sheet
from autograder.term.marking import Answer, Entry, give, in_any_attempt
from autograder.term.marking_queue import Queue, differences, questions


class _Opening(Struct):
    seat: str
    answer: str = ""
    move: str = "stay"
    """From that answer: "stay", "open" for the next unmarked one, "forward" or "back"."""
    names: bool = False


class _Holding(Struct):
    seat: str
    answers: list[str] = []
    leaving: bool = False


def _sent[T](visit: Visit, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(visit.body, type=kind)
    except msgspec.DecodeError as error:
        raise UserError(f"The request cannot be read: {error}.") from None


def chosen_question(visit: Visit, standings: Standings) -> Part:
    """The one that the address names, or else the first with an unmarked answer."""
    parts = questions(standings)
    if not parts:
        raise UserError(f"{visit.assignment} has no written questions.")
    if not visit.text("question"):
        return next((part for part in parts if Queue(standings, part).open), parts[0])
    for part in parts:
        if visit.text("question") in (part.name, part.key):
            return part
    raise UserError(f"{visit.assignment} has no written question {visit.text('question')!r}.")


def _question_page(visit: Visit, template: str) -> Reply:
    standings = visit.standings()
    if not questions(standings):
        return visit.page("no_questions.html")
    question = chosen_question(visit, standings)
    queues = {part: Queue(standings, part) for part in questions(standings)}
    return visit.page(
        template,
        question=question,
        queues=queues,
        text=marking_guide.question_text(queues[question].answers),
        guide=marking_guide.guide_to(visit.course, visit.assignment, question),
        model=marking_guide.master_cell(standings.scheme, question) if visit.frame.is_teacher else None,
    )


def screen(visit: Visit) -> Reply:
    """The question and its guide. The script then opens an answer."""
    return _question_page(visit, "marking.html")


def all_answers(visit: Visit) -> Reply:
    """Every answer to one question with its mark, to look over."""
    return _question_page(visit, "answers.html")


def open_answer(visit: Visit) -> Reply:
    """Shows an answer with those like it, and keeps other markers from getting them."""
    asked, standings = _sent(visit, _Opening), visit.standings()
    question = chosen_question(visit, standings)
    queue, taken = Queue(standings, question), visit.leases.taken(asked.seat)
    lead = in_any_attempt(standings, question).get(asked.answer)
    if lead is None or asked.move == "open":
        lead = queue.next_open(lead, taken)
    elif asked.move != "stay":
        lead = queue.neighbour(lead, -1 if asked.move == "back" else 1)

    pile = queue.pile(lead, taken) if lead else None
    visit.leases.hold(asked.seat, visit.frame.name, [each.id for each in pile.answers] if pile else [])
    reply = {"lead": lead.id if lead else "", "open": queue.open, "total": len(queue.answers)}
    if pile is None:
        waiting = [part for part in questions(standings) if part != question and Queue(standings, part).open]
        html = visit.fragment(
            "marking_done.html", question=question, queue=queue, waiting=waiting, class_name=visit.class_name()
        )
        return reply | {"html": html, "marks": {}}
    html = visit.fragment(
        "marking_answer.html",
        pile=pile,
        question=question,
        items=read_rubrics(visit.course, visit.assignment).get(question.name, []),
        code=marking_guide.relevant_code(pile.lead),
        is_code=marking_guide.master_cell(standings.scheme, question).cell_type == "code",
        differences=differences,
        names=asked.names,
        class_name=visit.class_name(),
        holder=taken.get(pile.lead.id),
    )
    return reply | {"html": html, "marks": {answer.id: _mark_of(answer) for answer in pile.answers}}


def _mark_of(answer: Answer) -> dict[str, Any]:
    line, mark = answer.line, answer.line.mark
    has_ticks = mark is not None and mark.ticks is not None and line.manual is not None
    return {
        "version": answer.version,
        "score": line.score,
        "points": line.manual if mark and mark.share is not None else None,
        "ticks": [item.id for item in line.ticked] if has_ticks else None,
        "comment": line.comment,
        "by": mark.by if mark and answer.version else "",
    }


def hold(visit: Visit) -> Reply:
    """Renews a seat's lease, or gives it up."""
    asked = _sent(visit, _Holding)
    if asked.leaving:
        visit.leases.leave(asked.seat)
    else:
        visit.leases.hold(asked.seat, visit.frame.name, asked.answers)
    return {}


def save(visit: Visit) -> Reply:
    """Replies when the marks are on record, with how to undo them."""
    entries = _sent(visit, list[Entry])
    question = chosen_question(visit, visit.record.standings(visit.assignment))
    if any(entry.part != question.key for entry in entries):
        raise UserError(f"These marks are not for {question.name}.")
    undo = give(visit.record, visit.assignment, entries, visit.frame.name)
    standings = visit.standings()
    saved = {entry.answer for entry in entries}
    answers = in_any_attempt(standings, question).values()
    queue = Queue(standings, question)
    return {
        "marks": {answer.id: _mark_of(answer) for answer in answers if answer.id in saved},
        "undo": msgspec.to_builtins(undo),
        "open": queue.open,
        "total": len(queue.answers),
    }


def sheet_out(visit: Visit) -> Reply:
    """All written answers as a spreadsheet."""
    path = in_outbox(visit, f"{visit.assignment}-answers.csv")
    count = marking_sheet.write_marks(visit.record, visit.assignment, path)
    return exported(visit, path, f"{counted(count, 'answer')}. Fill in 'points' and 'comment', and save it as CSV.")


def sheet_in(visit: Visit) -> Reply:
    """The marks in such a spreadsheet."""
    with visit.saved("sheet") as path:
        if path is None:
            raise UserError("Choose the spreadsheet, saved as CSV.")
        taken = marking_sheet.read_marks(visit.record, visit.assignment, path, visit.frame.name)
    decisions.apply(visit.gradebook, visit.assignment)
    summary = f"{counted(taken.saved, 'mark')} saved; {counted(len(taken.refused), 'row')} refused."
    return done(summary, *taken.refused)
