"""Names a model's layers as named_modules() does, but with repeated blocks as one: "layers.*.mlp"."""

from __future__ import annotations

import collections
import contextlib
import inspect
import re
from typing import Any, Iterator, Tuple

from .basics import say
from .private_text import is_plain_name, mask_private_text
from .references import find_models
from .workload import Workload

# A path holds the root's name, and then the name of each module on the way down. Work outside any layer has
# the empty path.
LayerPath = Tuple[str, ...]


def read_class_name(module: Any) -> str:
    return mask_private_text(re.sub(r"\W", "", type(module).__name__))[:40] or "Module"


def name_children(module: Any, hidden_names: list[str]) -> Iterator[tuple[str, Any]]:
    """Yields each child with its name. Numbered siblings of one class share it: layer_0 becomes layer_*."""
    children = list(module.named_children())
    stems = {name: name.rstrip("0123456789") for name, _ in children if re.fullmatch(r"(.*_)?[0-9]+", name)}
    class_counts: dict[str | None, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for name, child in children:
        class_counts[stems.get(name)][read_class_name(child)] += 1
    for name, child in children:
        class_name, sibling_classes = read_class_name(child), class_counts[stems.get(name)]
        # A ModuleDict's keys can be any text, and a measurement is made to be shared.
        if not is_plain_name(name):
            hidden_names.append(name)
            yield class_name, child
        elif name in stems and sibling_classes[class_name] > 1:
            yield stems[name] + ("*" if len(sibling_classes) == 1 else f"*({class_name})"), child
        else:
            yield name, child


def find_variable_names(workload: Workload) -> dict[int, str]:
    """Gives the names of the variables that the workload uses, by the id of their values."""
    variables = dict(workload.named_models)
    # getclosurevars() raises if the call is not a function, or if one of its variables is not assigned yet.
    with contextlib.suppress(TypeError, ValueError):
        closure = inspect.getclosurevars(workload.call)
        variables.update({**closure.globals, **closure.nonlocals})
    return {id(value): name for name, value in variables.items() if is_plain_name(name)}


def find_layer_paths(workload: Workload, called_modules: list[Any]) -> dict[int, LayerPath]:
    """Gives each module's path by its id. A called module that is no part of a known model is a root."""
    called_ids = set(map(id, called_modules))
    models = [
        model
        for model in find_models(workload.named_models or workload.call)
        if not called_ids.isdisjoint(map(id, model.modules()))
    ]
    root_and_path: dict[int, tuple[Any, LayerPath]] = {}
    hidden_names: list[str] = []

    def visit(module: Any, root: Any, path: LayerPath) -> None:
        if id(module) not in root_and_path:
            root_and_path[id(module)] = root, path
            for name, child in name_children(module, hidden_names):
                visit(child, root, (*path, name))

    for root in [*models, *called_modules]:
        visit(root, root, ())
    if hidden_names:
        say(
            f"Layers such as {hidden_names[0][:80]!r} are named by their class. Measurements get shared, "
            "and a name that is not plain words may hold a path, an address, a key or a long number."
        )
    # Two roots may be of one class, as a teacher and a student are, so they are named by their variables.
    has_several_roots = len({id(root) for root, _ in root_and_path.values()}) > 1
    variable_names = find_variable_names(workload) if has_several_roots else {}
    return {
        module_id: (variable_names.get(id(root), read_class_name(root)), *path)
        for module_id, (root, path) in root_and_path.items()
    }


def format_layer_name(path: LayerPath, has_one_root: bool) -> str:
    """A lone root is left out, unless its children have only numbers, as those of a Sequential do."""
    omits_root = has_one_root and len(path) > 1 and path[1][0] not in "*0123456789"
    return ".".join(path[1:] if omits_root else path)
