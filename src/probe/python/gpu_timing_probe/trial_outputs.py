"""Compares the results of the first calls under a cure with those of the plain code.

Each function takes two lists of results: `plain`, from one copy of the workload, and `cured`, from another.
The first call in both lists had no cure. It shows whether two copies of the workload agree at all.
"""

from __future__ import annotations

from typing import Any

from .outputs import OutputSnapshot
from .references import find_tensors
from .result_parts import ResultParts
from .schema import OutputDifference, TrialFailure
from .trial_rules import get_relative_error, outputs_differ

# A tensor with no more values than this is taken for a training step's losses and metrics.
MOST_LOSSES = 256


class TrialOutput(OutputSnapshot):
    """A snapshot that also notes the types and the addresses of the result's tensors."""

    def __init__(self, output: Any) -> None:
        super().__init__(output)
        # This leaves out the tensors inside an object. A KV cache may keep the type that autocast gives it.
        self.dtypes = [tensor.dtype for tensor in find_tensors(output)]
        self.shapes = [tensor.shape for tensor in self.tensors]
        originals = ResultParts(output).tensors if self.is_complete else []
        self.addresses = {tensor.data_ptr() for tensor in originals if tensor.numel()}


def compare_outputs(output: TrialOutput, expected: TrialOutput) -> OutputDifference | None:
    if output.has_data != expected.has_data:
        return {"sameShape": False}
    return output.difference_from(expected)


def find_worst_difference(plain: list[TrialOutput], cured: list[TrialOutput]) -> OutputDifference | None:
    """Returns None if no call is known to differ, and yet one cannot be verified."""
    expected = plain[1:]
    if outputs_differ(compare_outputs(cured[0], plain[0])):
        between_calls = compare_outputs(plain[1], plain[0])
        if between_calls is None or outputs_differ(between_calls):
            return None
        # The two copies differ, but each repeats itself.
        # So the cured copy is compared with its own first call.
        expected = [cured[0]] * len(expected)
    # Comparing large tensors is slow, and most calls return the same as the one before.
    distinct_pairs = {
        repr([(each.sha256, each.labels) for each in pair]): pair for pair in zip(cured[1:], expected)
    }
    differences = [compare_outputs(*pair) for pair in distinct_pairs.values()]
    worst = max(filter(None, differences), key=get_relative_error, default=None)
    is_verified = None not in differences and all(output.is_complete for output in plain + cured)
    return worst if is_verified or outputs_differ(worst) else None


def has_stopped_training(plain: list[TrialOutput], cured: list[TrialOutput]) -> bool:
    """Whether the losses under the cure repeat, while those of the plain code change."""

    def count_distinct_losses(outputs: list[TrialOutput]) -> int:
        small = [
            tensor for output in outputs[1:] for tensor in output.tensors if tensor.numel() <= MOST_LOSSES
        ]
        return len({value for tensor in small for value in tensor.flatten().tolist()})

    return 2 * count_distinct_losses(cured) < count_distinct_losses(plain)


def find_harm_to_caller(plain: list[TrialOutput], cured: list[TrialOutput]) -> TrialFailure | None:
    """Finds why the cure would break the program around the call, even though its values are right."""
    if (cured[-1].dtypes, cured[-1].shapes) != (plain[-1].dtypes, plain[-1].shapes):
        return {"code": "changes-result-type"}

    def count_reused_addresses(outputs: list[TrialOutput]) -> int:
        return len(outputs[-1].addresses & outputs[-2].addresses)

    if count_reused_addresses(cured) > count_reused_addresses(plain):
        return {"code": "overwrites-result"}
    return None


def find_constant_hash(outputs: list[TrialOutput]) -> str | None:
    """Gives the hash that all of these outputs have, if they have the same one."""
    is_constant = all(output.can_be_verified and output.sha256 == outputs[0].sha256 for output in outputs)
    return outputs[0].sha256 if is_constant else None
