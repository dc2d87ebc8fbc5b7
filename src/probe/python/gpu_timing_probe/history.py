"""Keeps dated copies in out/history/ of the files that a recording replaces or outdates.

src/system/history.ts does the same for the Node runner, and a test runs both on the same cases.
"""

from __future__ import annotations

import contextlib
import itertools
import json
import re
import time
from pathlib import Path
from typing import Callable

from .basics import ProbeError, say
from .files import detect_file_kind, explain_write_errors, insert_tag, refuse_irregular_file, write_atomically
from .schema import Measurement

HISTORY_FOLDER = Path("out", "history")
DATED_NAME = re.compile(r"\d{4}-\d\d-\d\dT\d\d-\d\d-\d\dZ")
# A file that changes while it is being copied is copied again, up to this many times.
MAX_COPY_ATTEMPTS = 5


def find_identical_copy(folder: Path, original: Path, content: bytes) -> Path | None:
    """Finds a dated copy with this content. The original does not count, as it is about to be replaced."""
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
        existing_copy = find_identical_copy(folder, original, content)
        if existing_copy:
            return existing_copy
        copy = reserve_dated_path(folder, original.name, seconds)
    try:
        write_atomically(copy, content)
    except BaseException:
        copy.unlink(missing_ok=True)
        raise
    return copy


def read_file_version(path: Path) -> tuple[int, int, int] | None:
    """Gives a value that changes whenever the file does."""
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
    for _ in range(MAX_COPY_ATTEMPTS):
        for path in pending:
            versions[path] = read_file_version(path)
            keep_copy(path, history, is_own)
        pending = [path for path in paths if read_file_version(path) != versions[path]]
        if not pending:
            return
    raise ProbeError(f"Another program keeps writing {', '.join(map(str, pending))}, so nothing is replaced.")


def find_earlier_tags(output: Path, recording_id: str | None) -> list[str]:
    """Finds the files NAME.TAG.json of an earlier pair or sweep. A tag is versus, SIZE or SIZE.versus."""
    start, end = map(re.escape, Path(insert_tag(output, "\0")).name.split("\0"))
    tags = []
    for path in sorted(output.parent.glob("*")):
        match = re.fullmatch(rf"{start}(versus|(\d+(?:\.\d+)?)(?:\.versus)?){end}", path.name)
        if not match:
            continue
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            measurement: Measurement = json.loads(path.read_bytes())
            tag, size = match.groups()
            is_earlier = recording_id is None or measurement.get("recordingId") != recording_id
            # A file that the user has merely named like one of these holds another size, or is no pair.
            fits_size = not size or float(size) == measurement["workload"].get("size")
            fits_side = not tag.endswith("versus") or measurement.get("pair", {}).get("side") == "after"
            if "samples" in measurement and is_earlier and fits_size and fits_side:
                tags.append(tag)
    return tags


def find_earlier_traces(trace: Path, tags: list[str]) -> list[Path]:
    """Finds the traces that go with those measurements. Any other NAME.1.json may be the user's own file."""
    paths = [Path(insert_tag(trace, tag)) for tag in dict.fromkeys(["versus", *tags])]
    return [path for path in paths if path.is_file() and detect_file_kind(path.read_bytes()) == "a trace"]
