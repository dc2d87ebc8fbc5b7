"""Keeps the checkpoints that a measured script overwrites or removes, since its own model is barely trained.

The functions that write files are wrapped. An audit hook would see more, but Python calls one at every id(),
which would slow the steps that are being timed.
"""

from __future__ import annotations

import builtins
import contextlib
import functools
import importlib
import io
import os
import pathlib
import shutil
import sys
import time
from pathlib import Path
from typing import Any, Callable

from .basics import say
from .history import reserve_dated_path

# Python's own functions also write logs and caches, so there a checkpoint is known by one of these endings.
CHECKPOINT_ENDINGS = (".pt", ".pth", ".pth.tar", ".ckpt", ".safetensors", ".bin", ".pkl", ".npz")


class GuardedFunction:
    """Runs `guard` before a function. It is a class because, like open(), it must never bind as a method."""

    def __init__(self, function: Callable[..., Any], guard: Callable[..., None]) -> None:
        functools.update_wrapper(self, function)
        self.function, self.guard = function, guard

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        self.guard(*args, **kwargs)
        return self.function(*args, **kwargs)

    def __reduce__(self) -> str:
        """Pickles it by name, as pool.map(os.remove, files) needs."""
        return self.function.__name__


def add_guard(owner: Any, name: str, guard: Callable[..., None]) -> None:
    if hasattr(owner, name):
        guarded = GuardedFunction(getattr(owner, name), guard)
        guarded.__module__ = owner.__name__
        setattr(owner, name, guarded)


class CheckpointKeeper:
    """Copies a file to `history` before the script first changes it."""

    def __init__(self, history: Path) -> None:
        self.history = history
        self.seen: set[Path] = set()

    def keep(self, target: Any, *_: Any, **__: Any) -> None:
        path = Path(os.path.realpath(target)) if isinstance(target, (str, os.PathLike)) else None
        if not path or path in self.seen:
            return
        if os.path.isfile(path):
            # If this fails, so does the script's own call, and the earlier file stays.
            copy = reserve_dated_path(self.history, path.name, time.time())
            self.seen.add(copy.resolve())
            shutil.copy2(path, copy)
            say(f"The script replaces or removes {path}, so the earlier file is kept as {copy}")
        self.seen.add(path)

    def keep_checkpoints(self, *targets: Any, **named_targets: Any) -> None:
        for target in (*targets, *named_targets.values()):
            if isinstance(target, (str, os.PathLike)) and os.fsdecode(target).endswith(CHECKPOINT_ENDINGS):
                self.keep(target)

    def keep_folder(self, path: Any, *_: Any, **__: Any) -> None:
        for folder, _folders, names in os.walk(path):
            self.keep_checkpoints(*(os.path.join(folder, name) for name in names))

    def guard_files(self) -> None:
        """Call this before the script starts, since the script may import these functions by name."""

        def before_open(file: Any = None, mode: Any = "r", *_: Any, **__: Any) -> None:
            if "w" in str(mode):
                self.keep_checkpoints(file)

        # Before Python 3.11, pathlib holds references of its own to these functions.
        old_pathlib = getattr(pathlib, "_NormalAccessor", None)
        for owner in (builtins, io, old_pathlib):
            add_guard(owner, "open", before_open)
        for owner in (os, old_pathlib):
            for name in ("rename", "replace", "remove", "unlink"):
                add_guard(owner, name, self.keep_checkpoints)
        # This removes each file by its bare name, so the guard of os.unlink cannot find it.
        add_guard(shutil, "rmtree", self.keep_folder)
        # safetensors writes from Rust. Importing it does not import PyTorch.
        with contextlib.suppress(ImportError):
            add_guard(importlib.import_module("safetensors"), "serialize_file", self.keep_checkpoints)

    def guard_torch_save(self) -> None:
        """torch.save() writes from C++. The script may hold it already, so a function under it is wrapped."""
        add_guard(sys.modules.get("torch.serialization"), "_open_zipfile_writer", self.keep)
