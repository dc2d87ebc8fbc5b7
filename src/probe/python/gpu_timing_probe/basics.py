"""What every module needs: the error for users, messages, the clock and PyTorch itself."""

from __future__ import annotations

import sys
import time
from typing import Any, Callable

SEED = 0
MAX_NAME_LENGTH = 120
WINDOWS = sys.platform == "win32"


class LazyTorch:
    """Imports PyTorch on first use, so that --help and mistakes in the options do not wait for it."""

    def __getattr__(self, name: str) -> Any:
        return getattr(__import__("torch"), name)


torch: Any = LazyTorch()


class ProbeError(Exception):
    """A failure that the user can mend. For some causes, the Node runner adds advice of its own."""

    def __init__(self, message: str, cause: str = "other") -> None:
        super().__init__(message)
        self.cause = cause


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def now_ms() -> float:
    return time.perf_counter() * 1000


def drop_unknown_fields(value: Any) -> Any:
    """Drops what is unknown, and rounds times to the nanosecond."""
    if isinstance(value, dict):
        entries = {key: drop_unknown_fields(item) for key, item in value.items()}
        return {key: item for key, item in entries.items() if item is not None} or None
    if isinstance(value, list):
        return [drop_unknown_fields(item) for item in value]
    return round(value, 6) if isinstance(value, float) else value


def run_optional_step(what: str, step: Callable[..., Any], *arguments: Any) -> Any:
    """Runs an optional step. If it fails, the user is told and the measurement goes on without it."""
    try:
        return step(*arguments)
    except Exception as error:
        say(f"{what} failed, so that part stays unknown: {error}")
        return None
