"""Writes files whole or not at all, and never over a file of another kind."""

from __future__ import annotations

import contextlib
import gzip
import json
import os
import re
from pathlib import Path

from .basics import ProbeError


def write_atomically(path: Path, content: bytes | None) -> None:
    """With no content, only finds out whether `path` could be written."""
    draft = path.parent / f".{path.name}.{os.getpid()}.tmp"
    try:
        if path.exists() and not path.is_file():
            raise ProbeError(f"Cannot write {path}: it is not a regular file.")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content or b"")
                file.flush()
                os.fsync(file.fileno())
            if content is not None:
                draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ProbeError(f"Cannot write {path}: {error.strerror}.") from None


def tagged(path: str | os.PathLike[str], tag: object) -> str:
    """NAME.json as NAME.TAG.json."""
    file = Path(path)
    ending = "".join(file.suffixes[-2:] if file.suffix == ".gz" else file.suffixes[-1:])
    return str(file.with_name(f"{file.name[: len(file.name) - len(ending)]}.{tag}{ending}"))


def kind_of(content: bytes) -> str | None:
    with contextlib.suppress(OSError, EOFError):
        content = gzip.decompress(content)
    with contextlib.suppress(ValueError, TypeError, RecursionError):
        if {"version", "samples", "workload"} <= set(json.loads(content)):
            return "a measurement"
    if re.match(rb'\s*{\s*"version": 1,\s*"source":', content):  # Ours, though damaged.
        return "a measurement"
    return "a trace" if re.match(rb'\s*{.*"traceEvents"\s*:', content[:100_000], re.DOTALL) else None


def check_target(path: Path, kind: str) -> None:
    write_atomically(path, None)
    if path.exists() and path.stat().st_size and kind_of(path.read_bytes()) != kind:
        raise ProbeError(f"{path} exists and is not {kind}, so it is not replaced. Choose another name.")
