"""Keeps in out/history/ what a recording replaces or outdates, by the rules of system/history.ts."""

from __future__ import annotations

import contextlib
import itertools
import json
import re
import time
from pathlib import Path
from typing import Callable

from .basics import ProbeError, say
from .files import detect_file_kind, refuse_irregular_file, insert_tag, write_atomically, explain_write_errors

DATED_NAME = re.compile(r"\d{4}-\d\d-\d\dT\d\d-\d\d-\d\dZ")
# How often to copy files that change while they are being copied.
MOST_COPY_ATTEMPTS = 5


def find_identical_copy(folder: Path, original: Path, content: bytes) -> Path | None:
    """A dated copy with this content. The original itself does not count: it is about to be replaced."""
    for path in folder.glob("*"):
        with contextlib.suppress(FileNotFoundError):
            is_copy = DATED_NAME.match(path.name) and path.is_file() and not path.is_symlink()
            if not is_copy or (original.exists() and path.samefile(original)):
                continue
            if path.stat().st_size == len(content) and path.read_bytes() == content:
                return path
    return None


def reserve_dated_path(folder: Path, name: str, seconds: float) -> Path:
    """Creates an empty DATE.NAME, which no other command can then take. The glob NAME.* never matches it."""
    date = time.strftime("%Y-%m-%dT%H-%M-%SZ", time.gmtime(seconds))
    folder.mkdir(parents=True, exist_ok=True)
    path, numbers = folder / f"{date}.{name}", itertools.count(2)
    while True:
        try:
            path.touch(exist_ok=False)
            return path
        except FileExistsError:
            path = folder / f"{date}-{next(numbers)}.{name}"


def copy_into(folder: Path, original: Path, content: bytes, seconds: float) -> Path:
    """Writes a dated copy, unless `folder` has that content already."""
    with explain_write_errors(folder):
        twin = find_identical_copy(folder, original, content)
        if twin:
            return twin
        copy = reserve_dated_path(folder, original.name, seconds)
    try:
        write_atomically(copy, content)
    except BaseException:
        copy.unlink(missing_ok=True)
        raise
    return copy


def read_file_version(path: Path) -> tuple[int, int, int] | None:
    """A value that changes whenever the file does."""
    try:
        stats = path.stat()
    except FileNotFoundError:
        return None
    return stats.st_ino, stats.st_size, stats.st_mtime_ns


def keep_copy(path: Path, history: Path, is_own: Callable[[Path, bytes], bool]) -> None:
    if not path.exists():
        return
    refuse_irregular_file(path)
    try:
        content = path.read_bytes()
        if content and not is_own(path, content):
            say(f"The earlier {path} is kept as {copy_into(history, path, content, path.stat().st_mtime)}")
    except (OSError, ProbeError) as error:
        raise ProbeError(f"The earlier {path} stays, since no copy of it could be kept. {error}") from None


def keep_copies(paths: list[Path], history: Path, is_own: Callable[[Path, bytes], bool]) -> None:
    """Call this last before `paths` are replaced or removed. It raises if a copy cannot be kept.

    An editor takes no lock, so a file that changes in the meantime is copied again.
    """
    pending = paths
    versions: dict[Path, object] = {}
    for _ in range(MOST_COPY_ATTEMPTS):
        for path in pending:
            versions[path] = read_file_version(path)
            keep_copy(path, history, is_own)
        pending = [path for path in paths if read_file_version(path) != versions[path]]
        if not pending:
            return
    raise ProbeError(f"Another program keeps writing {', '.join(map(str, pending))}, so nothing is replaced.")


def find_earlier_tags(output: Path, recording_id: str | None) -> list[str]:
    """The tags of what another pair or sweep has left under this name: versus, SIZE or SIZE.versus."""
    start, end = map(re.escape, Path(insert_tag(output, "\0")).name.split("\0"))
    tags = []
    for path in sorted(output.parent.glob("*")):
        match = re.fullmatch(rf"{start}(versus|(\d+(?:\.\d+)?)(?:\.versus)?){end}", path.name)
        if not match:
            continue
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            held = json.loads(path.read_bytes())
            if (
                "samples" in held
                and (recording_id is None or held.get("recordingId") != recording_id)
                and (not match[2] or float(match[2]) == held["workload"]["size"])
                and (not match[1].endswith("versus") or held["pair"]["side"] == "after")
            ):
                tags.append(match[1])
    return tags


def find_earlier_traces(trace: Path, tags: list[str]) -> list[Path]:
    """The traces that go with those measurements. Any other NAME.1.json may be the user's own file."""
    paths = [Path(insert_tag(trace, tag)) for tag in dict.fromkeys(["versus", *tags])]
    return [it for it in paths if it.is_file() and detect_file_kind(it.read_bytes()) == "a trace"]
