"""Personal tasks: the data that a name gives, and the form that an answer must have."""

from __future__ import annotations

import hashlib
import inspect
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .compare import Mismatch, as_array, as_integers

NAME_VARIABLE = "my_name"
DATA_MODULE = "task_data"


def spelling(name: object) -> str:
    """The name without case, accents, punctuation and word order. Empty if it is no name."""
    if not isinstance(name, str):
        return ""
    decomposed = unicodedata.normalize("NFKD", name.casefold())
    letters = "".join(each for each in decomposed if not unicodedata.combining(each))
    return "".join(sorted(re.findall(r"[^\W_]+", letters)))


def make_data(generator: Callable[..., Any], name: object, folder: Path) -> Any:
    """What a task's generator makes for this name. `folder` holds the course's data files."""
    digest = hashlib.sha256(f"{generator.__name__}/{spelling(name)}".encode()).digest()
    # NumPy promises the same draws in every version for RandomState, and not for Generator.
    rng = np.random.RandomState(np.frombuffer(digest, dtype="<u4"))
    if "folder" in inspect.signature(generator).parameters:
        return generator(rng, folder)
    return generator(rng)


def as_arguments(data: Any) -> tuple[Any, ...]:
    """A tuple is several arguments, and anything else is one."""
    return data if isinstance(data, tuple) else (data,)


@dataclass(frozen=True)
class Form:
    """What an answer looks like. Students get this, so it says nothing about which answer is right."""

    text: str
    """Completes "The answer must be ..."."""
    shape: Sequence[int | None] = ()
    """`None` is any length from 1."""
    whole: bool = False
    choices: Sequence[str] = ()

    def read(self, answer: Any) -> Any:
        """The answer as an array, or as one number or word. Raises `Mismatch` if it has another form."""
        try:
            values = self._values(answer)
        except (Mismatch, ValueError):
            values = None
        if values is not None and not self.shape and values.size == 1:
            return values.item()
        if values is None or not self._fits(values.shape):
            raise Mismatch(f"The answer must be {self.text}.")
        return values

    def _values(self, answer: Any) -> np.ndarray | None:
        if isinstance(answer, set):
            answer = sorted(answer, key=repr)
        if self.choices:
            known = {choice.casefold(): choice for choice in self.choices}
            given = np.asarray(answer, dtype=object)
            words = [known.get(str(word).strip().casefold()) for word in given.flat]
            return None if None in words else np.array(words).reshape(given.shape)
        values = as_integers(answer) if self.whole else as_array(answer)
        return values if np.isfinite(values).all() else None

    def _fits(self, shape: tuple[int, ...]) -> bool:
        if len(shape) != len(self.shape) or 0 in shape:
            return False
        return all(wanted in (None, size) for wanted, size in zip(self.shape, shape, strict=True))
