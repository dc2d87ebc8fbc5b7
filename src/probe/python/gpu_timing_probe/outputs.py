"""Copies a call's result to the host, and compares it with another."""

from __future__ import annotations

import contextlib
import hashlib
import math
from typing import Any, Callable

from .basics import now_ms, torch
from .contents import contents, walk
from .differences import apart, as_real
from .fingerprints import bytes_of, on_host

# A file keeps six decimals, so a smaller error would read as an equal output.
LEAST_ERROR = 1e-6


def is_number_table(value: Any) -> bool:
    """Whether this is what tolist() makes of a tensor."""
    if not (isinstance(value, (list, tuple)) and value):
        return False
    if all(map(is_number_table, value)):
        return all(shape_of(row) == shape_of(value[0]) for row in value)
    return any(all(isinstance(each, kind) for each in value) for kind in (int, float))


def shape_of(table: Any) -> list[int]:
    return [len(table), *shape_of(table[0])] if isinstance(table, (list, tuple)) else []


class Snapshot:
    """What a call returned, copied to the host. Each number that stands alone is a tensor of its own."""

    def __init__(self, output: Any) -> None:
        values = list(walk(output, lambda it: [] if is_number_table(it) else contents(it)))
        numbers = [it for it in values if isinstance(it, (int, float)) or is_number_table(it)]
        # Integers and text must be equal, since class 998 is not close to class 999.
        self.labels = [each for each in walk(output, contents) if isinstance(each, (int, str, bytes))]
        started = now_ms()
        try:
            arrays = [torch.as_tensor(each) for each in values if hasattr(each, "__array_interface__")]
            self.tensors = [on_host(each) for each in values + arrays if torch.is_tensor(each)]
            self.tensors += [torch.tensor(each, dtype=torch.float64, device="cpu") for each in numbers]
        except Exception:  # A tensor subclass may raise anything.
            self.tensors = []
        self.readback_ms = now_ms() - started
        digest = hashlib.sha256()
        for each in self.tensors:
            digest.update(bytes_of(each))
        self.sha256 = digest.hexdigest()

    def is_close_to(self, other: Snapshot) -> bool:
        if self.sha256 == other.sha256:
            return True
        return len(self.tensors) == len(other.tensors) and all(map(are_close, self.tensors, other.tensors))

    def not_finite(self) -> str | None:
        found = None
        for each in self.tensors:
            with contextlib.suppress(RuntimeError, TypeError):  # fp4 has no arithmetic.
                values = as_real(each)
                # max() gives NaN if there is one, and unlike isnan() it makes no copy of a large result.
                extremes = (values.max().item(), values.min().item())
                if any(map(math.isnan, extremes)):
                    return "nan"
                found = "infinity" if any(map(math.isinf, extremes)) else found
        return found

    def difference_from(self, other: Snapshot) -> dict[str, Any] | None:
        """None where either side returned nothing that can be compared."""
        if not all(it.tensors or it.labels for it in (self, other)):
            return None
        if [each.numel() for each in self.tensors] != [each.numel() for each in other.tensors]:
            return {"sameShape": False}
        differences = [(0.0, 0.0)] if self.sha256 == other.sha256 else map(apart, self.tensors, other.tensors)
        absolute, relative = map(max, zip(*differences))
        relative = (relative and max(relative, LEAST_ERROR)) if self.labels == other.labels else 1.0
        return {"sameShape": True, "absolute": absolute, "relative": relative, "scale": "own"}


def are_close(one: Any, other: Any) -> bool:
    """Whether they differ by no more than another order of additions could cause."""
    if one.shape != other.shape or one.dtype != other.dtype:
        return False
    if memoryview(bytes_of(one)).cast("B") == memoryview(bytes_of(other)).cast("B"):
        return True
    return apart(one, other)[1] <= (1e-3 if one.element_size() >= 4 else 2e-2)


def check_output(timed: Snapshot, first: Snapshot, reference: Callable[[], Snapshot]) -> str:
    """The timed output counts as wrong only if synchronous calls before and after it agree."""
    if not timed.tensors:
        return "none"
    if timed.sha256 == first.sha256:
        return "matches"
    later = reference()
    if timed.sha256 == later.sha256:
        return "matches"
    if not first.is_close_to(later):
        return "unstable"
    if timed.is_close_to(later):
        return "close"
    return "differs" if later.is_close_to(reference()) else "unstable"
