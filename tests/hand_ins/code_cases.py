"""Builds hand-ins of 01-distances that differ from the model answers in a few cells."""

import json
from dataclasses import dataclass

from hand_ins.cases import ASSIGNMENT, Case

MANHATTAN = "def manhattan(a, b):\n    return np.abs(a - b).sum()"


@dataclass(frozen=True)
class CodeCase(Case):
    says: tuple = ()
    """Texts that the message on the lost exercise must hold."""
    zero: bool = False
    """Whether the lost exercises must earn nothing at all."""


def manhattan_with(line):
    return MANHATTAN.replace("\n", f"\n    {line}\n")


def code_cell(source):
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": [], "execution_count": None}


def notebook_case(*, first="", last="", extras=None, lost=(), note="", says=(), zero=False, **answers):
    """`first` is a scratch cell right after the setup, and `last` one at the end."""

    def files(room):
        examples = (room.root / "release" / ASSIGNMENT / "selfcheck" / "examples.json").read_text()
        filled_in = {name: code.replace("PUBLIC_EXAMPLES", repr(examples)) for name, code in answers.items()}
        notebook = room.solved(ASSIGNMENT, **filled_in)
        notebook["cells"].insert(2, code_cell(first.replace("COURSE", repr(str(room.root)))))
        notebook["cells"].append(code_cell(last))
        return {f"{ASSIGNMENT}.ipynb": json.dumps(notebook).encode(), **(extras or {})}

    return CodeCase(files, lost=frozenset(lost), note=note, says=says, zero=zero)
