"""Turns the text of --workload into a workload."""

from __future__ import annotations

import functools
import hashlib
import importlib.util
import inspect
import os
import random
import sys
from pathlib import Path
from typing import Any, Callable

from .basics import SEED, ProbeError, torch
from .built_in import BUILT_IN_WORKLOADS
from .fingerprints import hash_values
from .options import Options
from .private_text import mask_file_name
from .workload import Workload, wrap_callable


def import_file(path: Path) -> Any:
    """Imports the user's file with the sys.path and sys.argv that it would have as a script."""
    sys.dont_write_bytecode = True
    sys.argv = [str(path)]
    sys.path.insert(0, str(path.parent))
    sys.path.append(os.getcwd())
    # A file such as random.py must not replace the loaded module of that name.
    name = f"workload_{path.stem}" if path.stem in sys.modules else path.stem
    spec: Any = importlib.util.spec_from_file_location(name, path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def find_modules_beside(path: Path, module_names: set[str]) -> dict[str, Path]:
    """Gives the files of those modules that lie in the folder of `path`, or in a package there."""
    files = {}
    for name in module_names:
        file = Path(str(getattr(sys.modules[name], "__dict__", {}).get("__file__")))
        top_level = name.split(".")[0]
        is_beside = (path.parent / top_level) in (*file.parents, file.with_suffix(""))
        if file == path or (is_beside and file.suffix == ".py"):
            files[name] = file
    return files


def seed_generators(seed: int) -> None:
    random.seed(seed)
    torch.manual_seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed)


def load_file_workload(path: Path, function: str, size: int | None) -> Workload:
    seed_generators(SEED)
    modules_before = set(sys.modules)
    label = f"{path.name}:{function}"
    make = getattr(import_file(path), function, None)
    if not callable(make):
        raise ProbeError(f"{path.name} has no function named {function}.")
    arguments = () if size is None else (size,)
    try:
        inspect.signature(make).bind(*arguments)
    except TypeError:
        fault = "needs an argument: give --size" if size is None else "must take the size as its one argument"
        raise ProbeError(f"{label} {fault}.") from None
    call = make(*arguments)
    if not callable(call):
        raise ProbeError(
            f"{label} must return the function to time, such as `lambda: model(x)`, "
            f"but it returned {type(call).__name__}."
        )
    files = find_modules_beside(path, set(sys.modules) - modules_before)
    sources = [file.read_bytes().replace(b"\r\n", b"\n") for file in files.values()]
    digests = sorted(hashlib.sha256(source).hexdigest() for source in sources)
    name = f"{mask_file_name(path.name)}:{function}"
    return wrap_callable(
        call,
        name if size is None else f"{name}, size {size}",
        size=size,
        fingerprint=hash_values("torch", function, size, digests),
        modules={name: sys.modules[name] for name in files},
    )


def resolve_workload(workload: str, size: int | None) -> Callable[[], Workload]:
    """Refuses a wrong name or path at once. The function that it gives builds the workload, with PyTorch."""
    if workload in BUILT_IN_WORKLOADS:
        return functools.partial(BUILT_IN_WORKLOADS[workload], *([] if size is None else [size]))
    file, _, function = workload.rpartition(":")
    if not file.endswith(".py") or not function.isidentifier():
        raise ProbeError(
            f"The workload must be {', '.join(BUILT_IN_WORKLOADS)} or FILE.py:FUNCTION, not {workload}."
        )
    path = Path(os.path.abspath(os.path.expanduser(file)))
    if not path.is_file():
        raise ProbeError(f"There is no workload file {path}.")
    return functools.partial(load_file_workload, path, function, size)


def resolve_workloads(options: Options) -> list[Callable[[], Workload]]:
    return [resolve_workload(text, options.size) for text in (options.workload, options.versus) if text]
