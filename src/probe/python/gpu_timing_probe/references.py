"""Finds the tensors and modules that a result holds, or that a function refers to."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import inspect
from typing import Any, Callable, Iterator, Sequence

from .basics import torch


def list_items(value: Any) -> Sequence[Any]:
    if isinstance(value, dict):
        return list(value.values())
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return [getattr(value, each.name, None) for each in dataclasses.fields(value)]
    return value if isinstance(value, (list, tuple)) else []


def list_items_and_captures(value: Any) -> Sequence[Any]:
    """A container's items, a module's tensors, or what a function refers to."""
    if isinstance(value, torch.nn.Module):
        return [*value.parameters(), *value.buffers()]
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if inspect.ismethod(value):
        return [value.__self__, getattr(value.__self__, "__dict__", None), value.__func__]
    if inspect.isfunction(value):
        captured = [value.__defaults__, *(value.__globals__.get(name) for name in value.__code__.co_names)]
        for cell in value.__closure__ or ():
            with contextlib.suppress(ValueError):  # A variable that is not assigned yet.
                captured.append(cell.cell_contents)
        return captured
    return list_items(value)


def walk(root: Any, children: Callable[[Any], Sequence[Any]]) -> Iterator[Any]:
    """Yields all that `root` holds, depth first. An object met again is yielded, but not entered."""
    seen: dict[int, Any] = {}
    stack = [root]
    while stack:
        value = stack.pop()
        yield value
        if id(value) not in seen:
            seen[id(value)] = value
            stack.extend(reversed(children(value)))


def find_tensors(value: Any) -> list[Any]:
    return list(filter(torch.is_tensor, walk(value, list_items)))


def find_captured_modules(call: Callable[[], Any]) -> list[Any]:
    return [each for each in walk(call, list_items_and_captures) if isinstance(each, torch.nn.Module)]


def list_items_and_attributes(value: Any) -> Sequence[Any]:
    """A container's items, or the attributes of any other object, such as a detector's boxes."""
    is_opaque = callable(value) or torch.is_tensor(value) or inspect.ismodule(value)
    return list_items(value) or ([] if is_opaque else list(getattr(value, "__dict__", {}).values()))


def find_reachable(call: Callable[[], Any]) -> list[Any]:
    """All that `call` refers to, even through an object such as a trainer that holds the model."""

    def children(value: Any) -> Sequence[Any]:
        if callable(value) and not inspect.isclass(value):
            return list_items_and_captures(value) or list(getattr(value, "__dict__", {}).values())
        return list_items_and_attributes(value)

    return list({id(each): each for each in walk(call, children)}.values())


def find_weights(call: Callable[[], Any]) -> list[Any]:
    return [it for it in find_reachable(call) if torch.is_tensor(it) and it.requires_grad and not it.grad_fn]


def find_models(call: Callable[[], Any]) -> list[Any]:
    """The networks that have weights and are no part of another."""
    found = [it for it in find_reachable(call) if isinstance(it, torch.nn.Module) and list(it.parameters())]
    parts = {id(part) for each in found for part in each.modules() if part is not each}
    return [each for each in found if id(each) not in parts]
