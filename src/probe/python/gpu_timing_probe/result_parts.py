"""Takes a call's result apart into the numbers that a cure may round, and the labels that must stay equal.

Any object is read through Python's own protocol for copying it, so no kind of container needs a rule of its
own. A part that cannot be read, such as a generator, is noted, and the result then never counts as equal.
"""

from __future__ import annotations

import contextlib
import functools
import inspect
import sys
import types
from typing import Any, Iterable

from .basics import torch

# A result with more parts than this probably refers to the whole program, and is not read to its end.
MOST_PARTS = 10**6


def is_number_table(value: Any, kind: type) -> bool:
    """Whether this is what tolist() makes of a tensor."""
    if type(value) not in (list, tuple) or not value:
        return False
    if all(type(each) is kind for each in value):
        return True
    return all(is_number_table(row, kind) and measure_table(row) == measure_table(value[0]) for row in value)


def measure_table(table: Any) -> list[int]:
    return [len(table), *measure_table(table[0])] if isinstance(table, (list, tuple)) else []


def read_attributes(value: Any) -> dict[Any, Any]:
    """The attributes in an object's __dict__ and in its __slots__."""
    attributes = dict(getattr(value, "__dict__", {}))
    for base in type(value).__mro__:
        for name, slot in vars(base).items() if "__slots__" in vars(base) else ():
            if isinstance(slot, types.MemberDescriptorType):
                with contextlib.suppress(AttributeError):  # A slot may be empty.
                    attributes[name] = slot.__get__(value)
    return attributes


def read_class_data(cls: type) -> dict[str, Any]:
    """The data in a class that was made at run time. A class that can be imported is known by its name."""
    with contextlib.suppress(AttributeError, KeyError):
        module: object = sys.modules[cls.__module__]
        imported: Any = functools.reduce(getattr, cls.__qualname__.split("."), module)
        if imported is cls:
            return {}
    public = {name: value for name, value in vars(cls).items() if not name.startswith("_")}
    return {name: value for name, value in public.items() if not hasattr(value, "__get__")}


class ResultParts:
    """The parts of one result, in a fixed order."""

    def __init__(self, result: Any) -> None:
        # PyTorch's tensors, as the call returned them.
        self.tensors: list[Any] = []
        # Those tensors, and one on the host for each array, lone float and table of floats.
        self.numbers: list[Any] = []
        # Text, whole numbers, keys, the names of classes, and the place of every part.
        self.labels: list[str] = []
        # Whether any part is data. None and an empty list show nothing of the call's work.
        self.has_data = False
        # Whether it is more than tensors in lists and tuples.
        self.has_labels = False
        self.is_complete = True
        self.enclosing_ids: list[int] = []
        self.read(result)

    def read(self, value: Any) -> None:
        if id(value) in self.enclosing_ids:
            self.labels.append(f"the enclosing part {self.enclosing_ids.index(id(value))}")
            return
        if len(self.labels) > MOST_PARTS:
            self.is_complete = False
            return
        self.enclosing_ids.append(id(value))
        try:
            self.read_by_kind(value)
        except Exception:  # An object's own methods may raise anything.
            self.is_complete = False
        self.enclosing_ids.pop()

    def read_by_kind(self, value: Any) -> None:
        if value is None:
            self.add_label("None")
        elif type(value) in (bool, int, str, bytes) or is_number_table(value, int):
            self.add_label(repr(value), is_data=True)
        elif type(value) is float or is_number_table(value, float):
            self.add_numbers(torch.tensor(value, dtype=torch.float64, device="cpu"))
        elif torch.is_tensor(value):
            self.tensors.append(value)
            self.add_numbers(value)
            # The compiler leaves notes of its own on the tensors that it returns.
            self.read_attributes_beyond(value, {k: v for k, v in vars(value).items() if "_dynamo" in k})
        elif type(value) in (list, tuple):
            self.read_each(value)
        elif isinstance(value, torch.dtype) and value.is_floating_point:
            # An object such as a KV cache notes the type of its tensors, which autocast is meant to change.
            self.add_label("a floating-point type")
        elif inspect.isclass(value):
            self.add_label(value.__qualname__)
            self.read_entries(read_class_data(value).items())
        elif inspect.isfunction(value):
            self.add_label(f"{value.__qualname__} at line {value.__code__.co_firstlineno}")
            captured = [cell.cell_contents for cell in value.__closure__ or ()]
            self.read_each([value.__defaults__, value.__kwdefaults__, vars(value), *captured])
        elif inspect.ismodule(value):
            self.add_label(value.__name__)
        else:
            self.read_object(value)

    def read_object(self, value: Any) -> None:
        self.read(type(value))
        already_read: Any = {}
        if hasattr(value, "__array_interface__") and hasattr(value, "tolist"):
            if value.__array_interface__["typestr"][1] in "biufc":
                self.add_numbers(torch.as_tensor(value.copy(), device="cpu"))
            else:
                self.read_each([value.shape, value.tolist()])
        elif isinstance(value, dict):
            self.read_entries(value.items())
            already_read = value  # The outputs of transformers hold each item as an attribute too.
        elif isinstance(value, (list, tuple)):
            self.read_each(value)
        elif isinstance(value, (set, frozenset)):
            self.add_label(repr(sorted(map(self.describe_exactly, value))), is_data=bool(value))
        else:
            already_read = self.read_as_copy_does(value)
        self.read_attributes_beyond(value, already_read)

    def read_as_copy_does(self, value: Any) -> dict[Any, Any]:
        """Reads all that it would take to build the object again, and returns the attributes among that."""
        recipe = value.__reduce_ex__(4)
        if isinstance(recipe, str):  # The name of a global, such as a built-in function.
            self.add_label(recipe)
            return {}
        _, arguments, state, items, entries = (*recipe, None, None, None)[:5]
        self.read_each([arguments, state, list(items or ())])
        self.read_entries(entries or ())
        # The state of an object with slots is a pair of dictionaries.
        states = state if isinstance(state, tuple) else [state]
        return {name: each[name] for each in states if isinstance(each, dict) for name in each}

    def read_attributes_beyond(self, value: Any, already_read: Any) -> None:
        """A class may leave attributes out of its copies, and they belong to the result all the same."""
        self.read_entries(
            (name, attribute)
            for name, attribute in read_attributes(value).items()
            if name not in already_read or already_read[name] is not attribute
        )

    def read_each(self, values: Iterable[Any]) -> None:
        self.labels.append("[")
        for value in values:
            self.read(value)
        self.labels.append("]")

    def read_entries(self, entries: Iterable[tuple[Any, Any]]) -> None:
        for key, value in entries:
            self.add_label(f"{self.describe_exactly(key)}:")
            self.read(value)
            self.labels.append(",")

    def describe_exactly(self, value: Any) -> str:
        """A key or a member of a set has no place by which to find its twin, so not even a float may move."""
        if type(value) in (bool, int, float, str, bytes):
            return repr(value)
        parts = ResultParts(value)
        self.is_complete &= parts.is_complete
        return repr([parts.labels, [each.tolist() for each in parts.numbers]])

    def add_label(self, label: str, is_data: bool = False) -> None:
        self.labels.append(label)
        self.has_labels = True
        self.has_data |= is_data

    def add_numbers(self, tensor: Any) -> None:
        self.labels.append("numbers")
        self.numbers.append(tensor)
        self.has_data = True
