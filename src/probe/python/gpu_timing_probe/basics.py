"""Small things that most modules need: PyTorch itself, the error for users, messages and the clock."""

from __future__ import annotations

import sys
import time
from typing import Any, Callable, TypeVar

SEED = 0
MAX_NAME_LENGTH = 120
WINDOWS = sys.platform == "win32"

T = TypeVar("T")


class LazyTorch:
    """Imports PyTorch on first use, so that --help and mistakes in the options do not wait for it."""

    def __getattr__(self, name: str) -> Any:
        return getattr(__import__("torch"), name)


torch: Any = LazyTorch()


class ProbeError(Exception):
    """A failure that the user can mend. The Node runner adds advice by its `cause`, such as "no-gpu"."""

    def __init__(self, message: str, cause: str = "other") -> None:
        super().__init__(message)
        self.cause = cause


def say(text: str) -> None:
    """Prints a message for the user. Standard output is kept for results."""
    print(text, file=sys.stderr, flush=True)


def now_ms() -> float:
    return time.perf_counter() * 1000


def drop_unknown_fields(facts: T) -> T:
    """Copies facts for saving: without the fields that are None or empty dicts, and with six decimals."""

    def clean(value: Any) -> Any:
        if isinstance(value, dict):
            fields = {key: clean(item) for key, item in value.items()}
            return {key: item for key, item in fields.items() if item is not None} or None
        if isinstance(value, list):
            return [clean(item) for item in value]
        return round(value, 6) if isinstance(value, float) else value

    return clean(facts)


def say_part_failed(title: str, error: Exception) -> None:
    say(f"{title} failed, so that part stays unknown: {error}")


def run_optional_part(title: str, part: Callable[..., T], *arguments: Any) -> T | None:
    """If the part fails, the user is told, and the measurement goes on without its result."""
    try:
        return part(*arguments)
    except Exception as error:
        say_part_failed(title, error)
        return None
