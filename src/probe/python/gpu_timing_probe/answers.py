"""Holds the results of a cure's first calls against those of the code as it is."""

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
        in_sight = {id(each): each for each in tensors_in(output)}
        every = list(filter(torch.is_tensor, walk(output, contents_and_attributes)))
        shown = Snapshot(output).sha256 if len(every) > len(tensors_in(output)) else None
        super().__init__([output, [each for each in every if id(each) not in in_sight]])
        # The timed runs hash only the tensors that are not inside objects.
        self.timed_sha256 = shown or self.sha256
        self.types = [(each.dtype, each.shape) for each in in_sight.values()]
        self.addresses = {each.data_ptr() for each in every if each.numel()} if self.tensors else set()


def apart_or_missing(one: Answer, other: Answer) -> dict[str, Any] | None:
    return {"sameShape": False} if bool(one.tensors) != bool(other.tensors) else one.difference_from(other)


def worst_difference(plain: list[Answer], cured: list[Answer]) -> dict[str, Any] | None:
    """Both lists start with a call that had no cure. Returns None if the code gives no repeatable result."""
    expected = plain[1:]
    if outputs_differ(apart_or_missing(cured[0], plain[0])):
        if outputs_differ(apart_or_missing(plain[1], plain[0])):
            return None
        expected = [cured[0]] * len(expected)  # The copies differ, but each repeats its own answer.
    distinct = {repr((a.sha256, a.labels, b.sha256, b.labels)): (a, b) for a, b in zip(cured[1:], expected)}
    differences = filter(None, (apart_or_missing(one, other) for one, other in distinct.values()))
    return max(differences, key=lambda it: it.get("relative", 2), default=None)


def stands_still(plain: list[Answer], cured: list[Answer]) -> bool:
    """Whether losses repeat exactly where those of the plain steps move, by however little."""

    def distinct_losses(answers: list[Answer]) -> int:
        small = [it for answer in answers[1:] for it in answer.tensors if it.numel() <= MOST_LOSSES]
        return len({value for it in small for value in it.flatten().tolist()})

    return 2 * distinct_losses(cured) < distinct_losses(plain)


def unfitness(plain: list[Answer], cured: list[Answer]) -> str | None:
    """What would break the program around the call, though the values are right."""
    if cured[-1].types != plain[-1].types:
        return "it changes the type or the shape of the result"
    shared_before, shared_now = (len(it[-1].addresses & it[-2].addresses) for it in (plain, cured))
    return "each call would overwrite the result of the last" if shared_now > shared_before else None


def constant_digest(answers: list[Answer]) -> str | None:
    is_constant = all(it.tensors and it.sha256 == answers[0].sha256 for it in answers)
    return answers[0].timed_sha256 if is_constant else None
