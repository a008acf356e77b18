"""What a notebook gets from `import selfcheck` at grading. Hidden checks cover the self-check, and nothing is drawn."""

import importlib
import sys
import types
from pathlib import Path
from typing import Any

from autograder.selfcheck.personal import DATA_MODULE, NAME_VARIABLE, make_data


def install() -> None:
    """Makes the stub importable as `selfcheck`."""
    stub = sys.modules["selfcheck"] = types.ModuleType("selfcheck")
    vars(stub).update(check=_nothing, hint=_nothing, explore=_nothing, ready=_ready, mine=_mine, my_data=_my_data)


def _nothing(*_: Any, **__: Any) -> None:
    pass


def _ready(*_: str) -> bool:
    return False


def _mine(name: str, otherwise: Any) -> Any:
    return otherwise


def _my_data(task: str) -> Any:
    generator = getattr(importlib.import_module(DATA_MODULE), task)
    return make_data(generator, sys._getframe(1).f_globals.get(NAME_VARIABLE), Path("data"))
