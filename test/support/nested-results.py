"""Builds a result from a description in JSON, for the property tests of comparing outputs."""

import collections
import dataclasses
import enum
import threading
import types

import torch


class Slotted:
    __slots__ = ("__private", "empty")

    def __init__(self, items):
        self.__private = items


class LeavesOutOfCopies:
    def __init__(self, items):
        self.items = items

    def __getstate__(self):
        return {}


class DictWithAttribute(dict):
    def __init__(self, items):
        super().__init__(name="result")
        self.extra = items


@dataclasses.dataclass
class Record:
    items: list


def by_name(items):
    return {f"item_{place}": item for place, item in enumerate(items)}


def in_cycle(items):
    cycle = list(items)
    cycle.append({"parent": cycle})
    return cycle


CONTAINERS = {
    "list": list,
    "tuple": tuple,
    "dict": by_name,
    "deque": collections.deque,
    "namedtuple": lambda items: collections.namedtuple("Row", by_name(items))(*items),
    "UserDict": lambda items: collections.UserDict(by_name(items)),
    "object": lambda items: types.SimpleNamespace(**by_name(items)),
    "dataclass": Record,
    "slots": Slotted,
    "left out of copies": LeavesOutOfCopies,
    "attribute of a dict": DictWithAttribute,
    "class attribute": lambda items: type("Result", (), {"items": items})(),
    "closure": lambda items: lambda: items,
    "cycle": in_cycle,
}


def make_text_array(word):
    """As much of a NumPy array of strings as the probe asks for."""
    methods = {"__array_interface__": {"typestr": "<U3"}, "shape": (1,), "tolist": lambda _: [word]}
    return type("Array", (), methods)()


def make_leaf(kind, is_changed):
    word, step = ("dog", 1) if is_changed else ("cat", 0)
    return {
        "text": lambda: word,
        "bytes": lambda: bytearray(word.encode()),
        "integer": lambda: 50256 + step,
        "tokens": lambda: [101, 998 + step],
        "switch": lambda: is_changed,
        "key": lambda: {word: 0.9},
        "float key": lambda: {0.5 + step / 1000: "cat"},
        "attribute name": lambda: types.SimpleNamespace(**{word: 0.9}),
        "set": lambda: {word, ("fox", 1)},
        "enum": lambda: enum.Enum("Animal", "cat dog")[word],
        "class": lambda: type(word, (), {})(),
        "text array": lambda: make_text_array(word),
        "nesting": lambda: [["a"], ["b", "c"]] if is_changed else [["a", "b"], ["c"]],
        "missing": lambda: None if is_changed else "",
        "loss": lambda: 9.7 if is_changed else 0.31,
        "tensor": lambda: torch.tensor([0.5, -0.25 - step]),
        "rounded loss": lambda: 0.31 + step / 1000,
        "rounded tensor": lambda: torch.tensor([0.5 + step / 500, -0.25]),
        "count as a float": lambda: 4096.0 + step,
        "class as a float": lambda: torch.tensor([10, 20, 1900, 1000, 0.95, 79 + step]),
        "generator": lambda: (letter for letter in word),
        "lock": threading.Lock,
    }[kind]()


def build(node, is_cured):
    if "leaf" in node:
        return make_leaf(node["leaf"], is_cured and node["changes"])
    return CONTAINERS[node["container"]]([build(item, is_cured) for item in node["items"]])
