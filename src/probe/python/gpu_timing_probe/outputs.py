"""Copies a call's result to the host, and compares it with another."""

from __future__ import annotations

import contextlib
import hashlib
import math
from typing import Any, Callable, Literal

from .basics import now_ms
from .differences import convert_to_real, measure_difference
from .fingerprints import copy_to_cpu, view_bytes
from .result_parts import ResultParts
from .schema import OutputDifference
from .trial_rules import outputs_differ
from .whole_numbers import swaps_whole_numbers

# A file keeps six decimals, so a smaller error would read as an equal output.
LEAST_ERROR = 1e-6


class OutputSnapshot:
    """What a call returned, copied to the host. Each float that stands alone is a tensor of its own."""

    def __init__(self, output: Any) -> None:
        parts = ResultParts(output)
        self.labels, self.has_data, self.is_complete = parts.labels, parts.has_data, parts.is_complete
        self.tensors: list[Any] = []
        started = now_ms()
        for tensor in parts.numbers:
            try:
                self.tensors.append(copy_to_cpu(tensor))
            except Exception:  # A sparse tensor has no plain bytes, and a subclass may raise anything.
                self.is_complete = False
        self.readback_ms = now_ms() - started
        digest = hashlib.sha256()
        for tensor in self.tensors:
            digest.update(view_bytes(tensor))
        # Tensors alone are hashed by their bytes alone, so that any other program can repeat the hash.
        if parts.has_labels:
            digest.update(ascii(self.labels).encode())
        self.sha256 = digest.hexdigest()

    @property
    def can_be_verified(self) -> bool:
        return self.has_data and self.is_complete

    def is_close_to(self, other: OutputSnapshot) -> bool:
        if self.labels != other.labels or len(self.tensors) != len(other.tensors):
            return False
        return self.sha256 == other.sha256 or all(map(are_close, self.tensors, other.tensors))

    def not_finite(self) -> Literal["nan", "infinity"] | None:
        found = None
        for tensor in self.tensors:
            with contextlib.suppress(RuntimeError, TypeError):  # fp4 has no arithmetic.
                values = convert_to_real(tensor)
                # max() gives NaN if there is one, and unlike isnan() it makes no copy of a large result.
                extremes = (values.max().item(), values.min().item())
                if any(map(math.isnan, extremes)):
                    return "nan"
                found = "infinity" if any(map(math.isinf, extremes)) else found
        return found

    def difference_from(self, plain: OutputSnapshot) -> OutputDifference | None:
        """Returns None if the comparison proves nothing, such as when part of a result is unreadable."""
        if not (self.has_data and plain.has_data):
            return None
        if [tensor.numel() for tensor in self.tensors] != [tensor.numel() for tensor in plain.tensors]:
            return {"sameShape": False}
        changed = [] if self.sha256 == plain.sha256 else list(zip(self.tensors, plain.tensors))
        absolute, relative = map(max, zip((0.0, 0.0), *(measure_difference(*pair) for pair in changed)))
        relative = (relative and max(relative, LEAST_ERROR)) if self.labels == plain.labels else 1.0
        difference: OutputDifference = {
            "sameShape": True,
            "absolute": absolute,
            "relative": relative,
            "scale": "own",
        }
        if outputs_differ(difference):
            return difference
        is_certain = self.is_complete and plain.is_complete
        return difference if is_certain and not any(swaps_whole_numbers(*pair) for pair in changed) else None


def are_close(one: Any, other: Any) -> bool:
    """Whether they differ by no more than another order of additions could cause."""
    if one.shape != other.shape or one.dtype != other.dtype:
        return False
    if memoryview(view_bytes(one)).cast("B") == memoryview(view_bytes(other)).cast("B"):
        return True
    tolerance = 1e-3 if one.element_size() >= 4 else 2e-2
    return measure_difference(one, other)[1] <= tolerance and not swaps_whole_numbers(one, other)


def check_output(
    timed: OutputSnapshot, first: OutputSnapshot, reference: Callable[[], OutputSnapshot]
) -> Literal["matches", "close", "differs", "unstable", "none"]:
    """Checks the last timed output against the first call's, and against new synchronous calls (`reference`).

    The timed output counts as wrong only if the calls before and after it agree with each other.
    """
    if not timed.can_be_verified:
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
