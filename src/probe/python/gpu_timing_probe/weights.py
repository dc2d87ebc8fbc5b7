"""Follows what training steps do to the weights. A loss can barely move while the updates are all wrong."""

from __future__ import annotations

import contextlib
import statistics
from typing import Any, Callable, Iterator

from .fingerprints import copy_to_cpu
from .references import find_models, find_weights

SAMPLED_VALUES = 2**16
# Two updates that point in opposite directions are this far apart, as a share of their size.
LARGEST_ERROR = 2.0


def is_dropout_rate(module: Any, attribute: str) -> bool:
    """Dropout layers call their rate `p`, and attention layers use a name such as `attention_dropout`."""
    name = type(module).__name__.lower() if attribute == "p" else attribute
    return "drop" in name and isinstance(vars(module)[attribute], float)


@contextlib.contextmanager
def without_dropout(call: Callable[[], Any]) -> Iterator[None]:
    """Turns dropout off. Another dtype or kernel draws another mask, so all the updates would differ."""
    modules = [module for model in find_models(call) for module in model.modules()]
    rates = [
        (module, attribute, rate)
        for module in modules
        for attribute, rate in vars(module).items()
        if is_dropout_rate(module, attribute)
    ]
    for module, attribute, _ in rates:
        setattr(module, attribute, 0.0)
    yield
    for module, attribute, rate in rates:
        setattr(module, attribute, rate)


def sample_values(tensor: Any) -> Any:
    """Takes values from all over a tensor. The stride is odd, so they do not all come from one column."""
    values = (tensor.to_dense() if tensor.is_sparse else tensor).detach().flatten()
    return copy_to_cpu(values[:: values.numel() // SAMPLED_VALUES | 1]).double()


def compute_norm(vector: Any) -> float:
    return vector.norm().item()


class WeightUpdates:
    """Records how a call's weights change between the constructor and `finish`."""

    def __init__(self, call: Callable[[], Any]) -> None:
        self.weights = find_weights(call)
        self.is_matrix = [len(weight.shape) > 1 for weight in self.weights]
        self.start_values = list(map(sample_values, self.weights))
        self.updates: list[Any] = []

    def finish(self) -> WeightUpdates:
        self.updates = [
            sample_values(weight) - start for weight, start in zip(self.weights, self.start_values)
        ]
        if not any(map(compute_norm, self.updates)):  # With no optimizer, the gradients are the step's work.
            self.updates = [
                update if weight.grad is None else sample_values(weight.grad)
                for weight, update in zip(self.weights, self.updates)
            ]
        self.weights, self.start_values = [], []
        return self

    def measure_error(self, expected: WeightUpdates) -> float | None:
        """Gives the error of the worst matrix, or the median error of the vectors if that is larger.

        Each error is a share of that tensor's own update. The median ignores biases whose true gradient is
        zero, where Adam turns rounding noise into full steps.
        """
        matrix_errors: list[float] = []
        vector_errors: list[float] = []
        for update, expected_update, is_matrix in zip(self.updates, expected.updates, self.is_matrix):
            size = max(compute_norm(update), compute_norm(expected_update))
            if size:
                error = compute_norm(update - expected_update) / size
                # NaN fails this comparison too, and so counts as the largest error.
                (matrix_errors if is_matrix else vector_errors).append(
                    error if error <= LARGEST_ERROR else LARGEST_ERROR
                )
        if vector_errors:
            matrix_errors.append(statistics.median(vector_errors))
        return max(matrix_errors, default=None)
