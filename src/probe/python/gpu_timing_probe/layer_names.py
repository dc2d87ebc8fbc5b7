"""Names a model's layers as the model itself does, with repeated blocks as one."""

from __future__ import annotations

import collections
import contextlib
import inspect
import re
from typing import Any, Callable, Iterator, Tuple

from .basics import say
from .references import find_models
from .private_text import is_plain_name, mask_private_text

# The root's name, and then those of the modules on the way down. Empty for what is outside any layer.
LayerPath = Tuple[str, ...]


def read_class_name(module: Any) -> str:
    return mask_private_text(re.sub(r"\W", "", type(module).__name__))[:40] or "Module"


def name_children(module: Any, hidden: list[str]) -> Iterator[tuple[str, Any]]:
    """The children by name. Numbered siblings of one class share a name: layer_0 and layer_1 are layer_*."""
    children = list(module.named_children())
    stems = {name: name.rstrip("0123456789") for name, _ in children if re.fullmatch(r"(.*_)?[0-9]+", name)}
    classes: Any = collections.defaultdict(collections.Counter)
    for name, child in children:
        classes[stems.get(name)][read_class_name(child)] += 1
    for name, child in children:
        kind, siblings = read_class_name(child), classes[stems.get(name)]
        # A ModuleDict's keys can be any text, and a measurement is made to be shared.
        if not is_plain_name(name):
            hidden.append(name)
            yield kind, child
        elif name in stems and siblings[kind] > 1:
            yield stems[name] + ("*" if len(siblings) == 1 else f"*({kind})"), child
        else:
            yield name, child


def find_variable_names(call: Callable[[], Any]) -> dict[int, str]:
    with contextlib.suppress(TypeError, ValueError):  # Not a function, or a variable is not assigned yet.
        found = inspect.getclosurevars(call)
        variables = {**found.globals, **found.nonlocals}
        return {id(value): name for name, value in variables.items() if is_plain_name(name)}
    return {}


def find_layer_paths(call: Callable[[], Any], called: list[Any]) -> dict[int, LayerPath]:
    """Each module's path, by its id. A called module that is no part of a known model is a root itself."""
    ran = set(map(id, called))
    models = [it for it in find_models(call) if not ran.isdisjoint(map(id, it.modules()))]
    found: dict[int, tuple[Any, LayerPath]] = {}
    hidden: list[str] = []

    def visit(module: Any, root: Any, path: LayerPath) -> None:
        if id(module) not in found:
            found[id(module)] = root, path
            for name, child in name_children(module, hidden):
                visit(child, root, (*path, name))

    for root in [*models, *called]:
        visit(root, root, ())
    if hidden:
        say(
            f"Layers such as {hidden[0][:80]!r} are named by their class. Measurements get shared, "
            "and a name that is not plain words may hold a path, an address, a key or a long number."
        )
    variables = find_variable_names(call) if len({id(root) for root, _ in found.values()}) > 1 else {}
    return {
        key: (variables.get(id(root), read_class_name(root)), *path) for key, (root, path) in found.items()
    }


def format_layer_name(path: LayerPath, has_one_root: bool) -> str:
    """A lone root is left out, unless its children have only numbers, as those of a Sequential do."""
    return ".".join(path[1:] if has_one_root and len(path) > 1 and path[1][0] not in "*0123456789" else path)
