"""Follows what training steps do to the weights, which a loss that barely moves does not show."""

from __future__ import annotations

import contextlib
import statistics
from typing import Any, Callable, Iterator

from .references import find_models, find_weights
from .fingerprints import copy_to_cpu

SAMPLED_VALUES = 2**16


@contextlib.contextmanager
def without_dropout(call: Callable[[], Any]) -> Iterator[None]:
    """Turns dropout off: another dtype or kernel draws another mask, and all the updates would differ."""
    rates = [
        (module, name, rate)
        for model in find_models(call)
        for module in model.modules()
        for name, rate in vars(module).items()
        if isinstance(rate, float) and "drop" in (type(module).__name__.lower() if name == "p" else name)
    ]
    for module, name, _ in rates:
        setattr(module, name, 0.0)
    yield
    for module, name, rate in rates:
        setattr(module, name, rate)


def sample_values(tensor: Any) -> Any:
    """Values from all over a tensor. The step is odd, so that they do not all come from one column."""
    values = tensor.detach().flatten()
    return copy_to_cpu(values[:: values.numel() // SAMPLED_VALUES | 1]).double()


def compute_norm(vector: Any) -> float:
    return vector.norm().item()


class WeightUpdates:
    """How a call's weights change between the constructor and `finish`."""

    def __init__(self, call: Callable[[], Any]) -> None:
        self.weights = find_weights(call)
        self.is_matrix = [len(it.shape) > 1 for it in self.weights]
        self.changes = list(map(sample_values, self.weights))

    def finish(self) -> WeightUpdates:
        self.changes = [sample_values(it) - start for it, start in zip(self.weights, self.changes)]
        if not any(map(compute_norm, self.changes)):  # With no optimizer, the gradients are the step's work.
            self.changes = [
                change
                if it.grad is None
                else sample_values(it.grad.to_dense() if it.grad.is_sparse else it.grad)
                for it, change in zip(self.weights, self.changes)
            ]
        self.weights = []
        return self

    def apart_from(self, other: WeightUpdates) -> float | None:
        """Each tensor's error as a share of its own update: the worst matrix, or the median of the rest.

        The median ignores biases whose true gradient is zero, where Adam turns rounding into full steps.
        """
        errors: dict[bool, list[float]] = {True: [], False: []}
        for mine, theirs, is_matrix in zip(self.changes, other.changes, self.is_matrix):
            length = max(compute_norm(mine), compute_norm(theirs))
            if length:
                error = compute_norm(mine - theirs) / length
                errors[is_matrix].append(error if error <= 2 else 2.0)  # Also for NaN.
        of_the_rest = [statistics.median(errors[False])] if errors[False] else []
        return max([*errors[True], *of_the_rest], default=None)
