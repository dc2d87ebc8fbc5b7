"""The function to time, with what is known about it."""

from __future__ import annotations

import contextlib
import math
from dataclasses import dataclass, field
from typing import Any, Callable

from .basics import torch
from .fingerprints import input_fingerprint


@dataclass
class Workload:
    call: Callable[[], Any]
    name: str
    # Entered around the whole measurement, so that entering it is not timed. A user's code sets its own.
    grad_mode: Callable[[], Any] = contextlib.nullcontext
    size: int | None = None
    flops: float | None = None
    items: float | None = None
    fingerprint: str | None = None
    input_fingerprint: str | None = None
    phases: dict[str, float] = field(default_factory=dict)
    # The user's own modules. The other side of a pair may have different ones of the same names.
    modules: dict[str, Any] = field(default_factory=dict)


def wrap_callable(call: Callable[[], Any], name: str, **facts: Any) -> Workload:
    def declared(attribute: str) -> float | None:
        value = getattr(call, attribute, None)
        return value if isinstance(value, (int, float)) and 0 < value < math.inf else None

    torch.cuda.synchronize()
    flops, items = declared("flops"), declared("items")
    return Workload(call, name, flops=flops, items=items, input_fingerprint=input_fingerprint(call), **facts)


def run_before_each_run_hook(call: Callable[[], Any]) -> None:
    """Runs the user's untimed `call.before_each_run`, if there is one."""
    getattr(call, "before_each_run", lambda: None)()
