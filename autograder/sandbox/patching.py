"""Changes a library's function inside the student's process."""

import functools
from collections.abc import Callable
from typing import Any


def around(owner: Any, name: str, replacement: Callable[..., Any]) -> None:
    """From now on `owner.name(...)` calls `replacement(original, ...)`, and keeps its name and signature."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        return replacement(original, *args, **kwargs)

    setattr(owner, name, wrapper)
