"""Writes files whole or not at all, and never over a file of another kind."""

from __future__ import annotations

import contextlib
import gzip
import json
import os
import re
import time
import uuid
from pathlib import Path
from typing import Iterator, Literal

from .basics import ProbeError

# Error messages use these words as they are.
FileKind = Literal["a measurement", "a trace"]

# A lock is held for a few copies and renames, so one that lasts this long was left by a killed process.
LOCK_PATIENCE_SECONDS = 5


@contextlib.contextmanager
def explain_write_errors(path: Path) -> Iterator[None]:
    """Turns an OSError into a message that names `path`."""
    try:
        yield
    except OSError as error:
        raise ProbeError(f"Cannot write {path}: {error.strerror}.") from None


def refuse_irregular_file(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise ProbeError(f"Cannot write {path}: it is not a regular file.")


@contextlib.contextmanager
def write_draft(path: Path, content: bytes) -> Iterator[Path]:
    """Writes a hidden file beside `path`, for the caller to rename. It is removed if it is still there."""
    draft = path.parent / f".gpu-timing-{uuid.uuid4().hex}.tmp"
    try:
        with explain_write_errors(path):
            refuse_irregular_file(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        yield draft
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_atomically(path: Path, content: bytes) -> None:
    with write_draft(path, content) as draft, explain_write_errors(path):
        draft.replace(path)


@contextlib.contextmanager
def lock_folder(path: Path) -> Iterator[None]:
    """Lets one command at a time replace files beside `path`. system/folder-lock.ts takes the same lock."""
    lock = path.parent / ".gpu-timing.lock"
    deadline = time.monotonic() + LOCK_PATIENCE_SECONDS
    with explain_write_errors(path):
        while time.monotonic() < deadline:
            try:
                lock.mkdir()
                break
            except FileExistsError:
                time.sleep(0.02)
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            lock.rmdir()


def insert_tag(path: str | os.PathLike[str], tag: object) -> str:
    """Turns NAME.json into NAME.TAG.json, and NAME.json.gz into NAME.TAG.json.gz."""
    file = Path(path)
    ending = "".join(file.suffixes[-2:] if file.suffix == ".gz" else file.suffixes[-1:])
    return str(file.with_name(f"{file.name[: len(file.name) - len(ending)]}.{tag}{ending}"))


def detect_file_kind(content: bytes) -> FileKind | None:
    with contextlib.suppress(OSError, EOFError):
        content = gzip.decompress(content)
    with contextlib.suppress(ValueError, TypeError, RecursionError):
        if {"version", "samples", "workload"} <= set(json.loads(content)):
            return "a measurement"
    if re.match(rb'\s*{\s*"version": 1,\s*"source":', content):  # This one is damaged.
        return "a measurement"
    return "a trace" if re.match(rb'\s*{.*"traceEvents"\s*:', content[:100_000], re.DOTALL) else None


def check_target(path: Path, kind: FileKind) -> None:
    """Fails before anything is measured if `path` cannot be written, or holds another kind of file."""
    with write_draft(path, b""):
        pass
    if path.exists() and path.stat().st_size and detect_file_kind(path.read_bytes()) != kind:
        raise ProbeError(f"{path} exists and is not {kind}, so it is not replaced. Choose another name.")
