"""Holds the function to time, with what is known about it before it is called."""

from __future__ import annotations

import contextlib
import math
from dataclasses import dataclass, field
from typing import Any, Callable

from .basics import torch
from .fingerprints import hash_inputs
from .schema import Phases, Script


@dataclass
class Workload:
    call: Callable[[], Any]
    name: str
    # This context is entered outside the timed call. Only built-in workloads have one: users set their own.
    grad_mode: Callable[[], Any] = contextlib.nullcontext
    size: int | None = None
    flops: float | None = None
    items: float | None = None
    fingerprint: str | None = None
    input_fingerprint: str | None = None
    # Only a built-in workload times its own set-up.
    phases: Phases | None = None
    # Only a script has these. It has no function through which its models could be found.
    script: Script | None = None
    named_models: dict[str, Any] = field(default_factory=dict)
    # These are the user's own modules. A pair's other workload may have different ones of the same names.
    modules: dict[str, Any] = field(default_factory=dict)


def wrap_callable(call: Callable[[], Any], name: str, **fields: Any) -> Workload:
    """Makes a workload of the user's function, which may declare `call.flops` and `call.items`."""

    def read_declared(attribute: str) -> float | None:
        value = getattr(call, attribute, None)
        return value if isinstance(value, (int, float)) and 0 < value < math.inf else None

    torch.cuda.synchronize()
    flops, items = read_declared("flops"), read_declared("items")
    return Workload(call, name, flops=flops, items=items, input_fingerprint=hash_inputs(call), **fields)


def run_before_each_run_hook(call: Callable[[], Any]) -> None:
    """Runs the user's untimed `call.before_each_run`, if there is one."""
    getattr(call, "before_each_run", lambda: None)()
