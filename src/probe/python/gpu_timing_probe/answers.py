"""Compares the results of the first calls under a cure with those of the plain code."""

from __future__ import annotations

from typing import Any

from .basics import torch
from .contents import contents_and_attributes, tensors_in, walk
from .outputs import Snapshot
from .trial_rules import outputs_differ

# A result with no more values than this is taken for a training step's losses and metrics.
MOST_LOSSES = 256


class Answer(Snapshot):
    """A snapshot that also looks into objects, and notes the types and addresses of the result's tensors."""

    def __init__(self, output: Any) -> None:
        visible = tensors_in(output)
        distinct = {id(each): each for each in visible}
        every = list(filter(torch.is_tensor, walk(output, contents_and_attributes)))
        super().__init__([output, [each for each in every if id(each) not in distinct]])
        # The timed runs hash only the tensors that are not inside objects.
        self.timed_sha256 = Snapshot(output).sha256 if len(every) > len(visible) else self.sha256
        self.types = [(each.dtype, each.shape) for each in distinct.values()]
        self.addresses = {each.data_ptr() for each in every if each.numel()} if self.tensors else set()


def apart_or_missing(one: Answer, other: Answer) -> dict[str, Any] | None:
    return {"sameShape": False} if bool(one.tensors) != bool(other.tensors) else one.difference_from(other)


def worst_difference(plain: list[Answer], cured: list[Answer]) -> dict[str, Any] | None:
    """Both lists start with a call that had no cure. Returns None if the code gives no repeatable result."""
    expected = plain[1:]
    if outputs_differ(apart_or_missing(cured[0], plain[0])):
        if outputs_differ(apart_or_missing(plain[1], plain[0])):
            return None
        # The two copies of the workload differ, but each repeats itself, so the cured one is its own control.
        expected = [cured[0]] * len(expected)
    distinct = {repr((a.sha256, a.labels, b.sha256, b.labels)): (a, b) for a, b in zip(cured[1:], expected)}
    differences = filter(None, (apart_or_missing(one, other) for one, other in distinct.values()))
    return max(differences, key=lambda it: it.get("relative", 2), default=None)


def stands_still(plain: list[Answer], cured: list[Answer]) -> bool:
    """Whether the cure has stopped the training: its losses repeat, while the plain code's change."""

    def distinct_losses(answers: list[Answer]) -> int:
        small = [it for answer in answers[1:] for it in answer.tensors if it.numel() <= MOST_LOSSES]
        return len({value for it in small for value in it.flatten().tolist()})

    return 2 * distinct_losses(cured) < distinct_losses(plain)


def unfitness(plain: list[Answer], cured: list[Answer]) -> str | None:
    """Why the cure would break the program around the call, though its values are right."""
    if cured[-1].types != plain[-1].types:
        return "it changes the type or the shape of the result"
    shared_before, shared_now = (len(it[-1].addresses & it[-2].addresses) for it in (plain, cured))
    return "each call would overwrite the result of the last" if shared_now > shared_before else None


def constant_digest(answers: list[Answer]) -> str | None:
    is_constant = all(it.tensors and it.sha256 == answers[0].sha256 for it in answers)
    return answers[0].timed_sha256 if is_constant else None
