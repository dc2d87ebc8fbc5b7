"""Compares the results of the first calls under a cure with those of the plain code."""

from __future__ import annotations

from typing import Any

from .references import find_tensors
from .outputs import OutputSnapshot
from .result_parts import ResultParts
from .trial_rules import outputs_differ

# A result with no more values than this is taken for a training step's losses and metrics.
MOST_LOSSES = 256


class TrialOutput(OutputSnapshot):
    """A snapshot that also notes the types and addresses of the result's tensors."""

    def __init__(self, output: Any) -> None:
        super().__init__(output)
        # An object such as a KV cache may keep its own tensors in the type that autocast gives them.
        self.types = [[each.dtype for each in find_tensors(output)], [each.shape for each in self.tensors]]
        tensors = ResultParts(output).tensors if self.is_complete else []
        self.addresses = {each.data_ptr() for each in tensors if each.numel()}


def apart_or_missing(one: TrialOutput, other: TrialOutput) -> dict[str, Any] | None:
    return {"sameShape": False} if one.has_data != other.has_data else one.difference_from(other)


def agree(one: TrialOutput, other: TrialOutput) -> bool:
    difference = apart_or_missing(one, other)
    return difference is not None and not outputs_differ(difference)


def worst_difference(plain: list[TrialOutput], cured: list[TrialOutput]) -> dict[str, Any] | None:
    """Both lists start with a call that had no cure. Returns None if any call cannot be verified."""
    expected = plain[1:]
    if outputs_differ(apart_or_missing(cured[0], plain[0])):
        if not agree(plain[1], plain[0]):
            return None
        # The two copies of the workload differ, but each repeats itself, so the cured one is its own control.
        expected = [cured[0]] * len(expected)
    distinct = {repr((a.sha256, a.labels, b.sha256, b.labels)): (a, b) for a, b in zip(cured[1:], expected)}
    differences = [apart_or_missing(one, other) for one, other in distinct.values()]
    worst = max(filter(None, differences), key=lambda it: it.get("relative", 2), default=None)
    is_verified = None not in differences and all(each.is_complete for each in plain + cured)
    return worst if is_verified or outputs_differ(worst) else None


def stands_still(plain: list[TrialOutput], cured: list[TrialOutput]) -> bool:
    """Whether the cure has stopped the training: its losses repeat, while the plain code's change."""

    def distinct_losses(answers: list[TrialOutput]) -> int:
        small = [it for answer in answers[1:] for it in answer.tensors if it.numel() <= MOST_LOSSES]
        return len({value for it in small for value in it.flatten().tolist()})

    return 2 * distinct_losses(cured) < distinct_losses(plain)


def unfitness(plain: list[TrialOutput], cured: list[TrialOutput]) -> str | None:
    """Why the cure would break the program around the call, though its values are right."""
    if cured[-1].types != plain[-1].types:
        return "it changes the type or the shape of the result"
    shared_before, shared_now = (len(it[-1].addresses & it[-2].addresses) for it in (plain, cured))
    return "each call would overwrite the result of the last" if shared_now > shared_before else None


def constant_digest(answers: list[TrialOutput]) -> str | None:
    is_constant = all(it.can_be_verified and it.sha256 == answers[0].sha256 for it in answers)
    return answers[0].sha256 if is_constant else None
