"""Finds the tensors and modules that a result holds, or that a function refers to."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import inspect
from typing import Any, Callable, Iterator, Sequence

from .basics import torch


def walk(root: Any, list_children: Callable[[Any], Sequence[Any]]) -> Iterator[Any]:
    """Yields `root` and all that it holds, depth first. An object that is met again is not entered again."""
    # The objects are kept alive, since the id of a freed one could be given to another.
    entered: dict[int, Any] = {}
    stack = [root]
    while stack:
        value = stack.pop()
        yield value
        if id(value) not in entered:
            entered[id(value)] = value
            stack.extend(reversed(list_children(value)))


def list_items(value: Any) -> Sequence[Any]:
    """Lists the values of a list, tuple, dictionary or dataclass. Anything else has none."""
    if isinstance(value, dict):
        return list(value.values())
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return [getattr(value, field.name, None) for field in dataclasses.fields(value)]
    return value if isinstance(value, (list, tuple)) else []


def list_items_and_captures(value: Any) -> Sequence[Any]:
    """Lists a container's items, a module's tensors, or the variables that a function refers to."""
    if isinstance(value, torch.nn.Module):
        return [*value.parameters(), *value.buffers()]
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if inspect.ismethod(value):
        return [value.__self__, getattr(value.__self__, "__dict__", None), value.__func__]
    if inspect.isfunction(value):
        captured = [value.__defaults__, *(value.__globals__.get(name) for name in value.__code__.co_names)]
        for cell in value.__closure__ or ():
            with contextlib.suppress(ValueError):  # The variable may not be assigned yet.
                captured.append(cell.cell_contents)
        return captured
    return list_items(value)


def list_references(value: Any) -> Sequence[Any]:
    """Lists all of the above, or else the attributes of an object, such as a trainer that holds the model."""
    if inspect.isclass(value) or inspect.ismodule(value) or torch.is_tensor(value):
        return []
    return list_items_and_captures(value) or list(getattr(value, "__dict__", {}).values())


def find_tensors(result: Any) -> list[Any]:
    return list(filter(torch.is_tensor, walk(result, list_items)))


def find_captured_modules(call: Callable[[], Any]) -> list[Any]:
    """Finds the modules that `call` names itself, without looking into other objects."""
    return [value for value in walk(call, list_items_and_captures) if isinstance(value, torch.nn.Module)]


def find_reachable(call: object) -> list[Any]:
    """Finds each object that `call` refers to, directly or through other objects."""
    return list({id(value): value for value in walk(call, list_references)}.values())


def find_weights(call: Callable[[], Any]) -> list[Any]:
    """Finds the tensors that a training step can update: the leaves that require a gradient."""
    tensors = filter(torch.is_tensor, find_reachable(call))
    return [tensor for tensor in tensors if tensor.requires_grad and not tensor.grad_fn]


def find_models(call: object) -> list[Any]:
    """Finds the modules that have weights and are not part of another module."""
    modules = [value for value in find_reachable(call) if isinstance(value, torch.nn.Module)]
    with_weights = [module for module in modules if list(module.parameters())]
    inner_ids = {id(inner) for outer in with_weights for inner in outer.modules() if inner is not outer}
    return [module for module in with_weights if id(module) not in inner_ids]
