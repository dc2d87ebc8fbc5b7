"""Copies a call's result to the host, and compares it with another."""

from __future__ import annotations

import contextlib
import hashlib
import math
from typing import Any, Callable

from .basics import now_ms, torch
from .contents import contents, walk
from .fingerprints import bytes_of, on_host


class Snapshot:
    """What a call returned, copied to the host."""

    def __init__(self, output: Any) -> None:
        values = list(walk(output, contents))
        numbers = [each for each in values if isinstance(each, (int, float))]
        started = now_ms()
        try:
            arrays = [torch.as_tensor(each) for each in values if hasattr(each, "__array_interface__")]
            self.tensors = [on_host(each) for each in values + arrays if torch.is_tensor(each)]
            if numbers:
                self.tensors.append(torch.tensor(numbers, dtype=torch.float64, device="cpu"))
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
                # A maximum keeps NaN, and needs no copy of a large result.
                extremes = (values.max().item(), values.min().item())
                if any(map(math.isnan, extremes)):
                    return "nan"
                found = "infinity" if any(map(math.isinf, extremes)) else found
        return found

    def difference_from(self, other: Snapshot) -> dict[str, Any] | None:
        """The largest difference of two values, and that as a share of the largest value in its tensor."""
        if not (self.tensors and other.tensors):
            return None
        if [each.numel() for each in self.tensors] != [each.numel() for each in other.tensors]:
            return {"sameShape": False}
        differences = [(0.0, 0.0)] if self.sha256 == other.sha256 else map(apart, self.tensors, other.tensors)
        absolute, relative = map(max, zip(*differences))
        return {"sameShape": True, "absolute": absolute, "relative": relative}


def as_real(tensor: Any) -> Any:
    if tensor.is_complex():
        return torch.view_as_real(tensor)
    return tensor if tensor.is_floating_point() and tensor.element_size() > 1 else tensor.float()


def apart(one: Any, other: Any) -> tuple[float, float]:
    if not one.numel():
        return 0.0, 0.0
    are_labels = not (one.is_floating_point() or other.is_floating_point() or one.is_complex())
    one, other = (as_real(each).double().flatten() for each in (one, other))
    same_holes = bool((one.isfinite() == other.isfinite()).all())
    one, other = one.nan_to_num(0, 0, 0), other.nan_to_num(0, 0, 0)
    absolute = (one - other).abs().max().item()
    # Neither a NaN nor a wrong class or token is a small error.
    if not same_holes or (are_labels and absolute):
        return absolute, 1.0
    return absolute, absolute and absolute / max(one.abs().max().item(), other.abs().max().item())


def are_close(one: Any, other: Any) -> bool:
    """Whether they differ by no more than another order of additions could cause."""
    if one.shape != other.shape or one.dtype != other.dtype:
        return False
    if memoryview(bytes_of(one)).cast("B") == memoryview(bytes_of(other)).cast("B"):
        return True
    if one.is_floating_point():
        tolerance = 1e-3 if one.element_size() >= 4 else 2e-2
        one, other = one.float().nan_to_num(0, 0, 0), other.float().nan_to_num(0, 0, 0)
        return (one - other).abs().max().item() <= tolerance * other.abs().max().item()
    return one.is_complex() and are_close(torch.view_as_real(one), torch.view_as_real(other))


def check_output(timed: Snapshot, first: Snapshot, reference: Callable[[], Snapshot]) -> str:
    """The timed output is blamed only when synchronous calls before and after it agree with each other."""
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
