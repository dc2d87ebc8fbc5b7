"""Keeps in out/history/ what a recording replaces or outdates. system/history.ts uses the same names."""

from __future__ import annotations

import contextlib
import json
import os
import re
import time
from pathlib import Path

from .basics import ProbeError, say
from .files import kind_of, tagged, write_atomically


def dated_path(folder: Path, name: str, seconds: float) -> Path:
    """A free DATE.NAME. The date comes first, so that the pattern NAME.* does not match the copy."""
    date = time.strftime("%Y-%m-%dT%H-%M-%SZ", time.gmtime(seconds))
    path, number = folder / f"{date}.{name}", 1
    while os.path.lexists(path):
        number += 1
        path = folder / f"{date}-{number}.{name}"
    return path


def keep_copy(path: Path, history: Path) -> None:
    """Call before `path` is replaced or removed. It raises if the copy cannot be kept."""
    if not (path.exists() and path.stat().st_size):
        return
    try:
        content = path.read_bytes()
        others = (it for it in history.glob("*") if it.is_file() and not it.samefile(path))
        twins = (it for it in others if it.stat().st_size == len(content) and it.read_bytes() == content)
        copy = next(twins, None)
        if copy is None:
            copy = dated_path(history, path.name, path.stat().st_mtime)
            write_atomically(copy, content)
    except (OSError, ProbeError) as error:
        raise ProbeError(f"The earlier {path} stays, since no copy of it could be kept. {error}") from None
    say(f"The earlier {path} is kept as {copy}")


def earlier_tags(output: Path, recording_id: str | None) -> list[str]:
    """The tags of what another pair or sweep has left under this name: versus, SIZE or SIZE.versus."""
    start, end = map(re.escape, Path(tagged(output, "\0")).name.split("\0"))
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


def earlier_traces(trace: Path, tags: list[str]) -> list[Path]:
    """The traces that go with those measurements. Any other NAME.1.json may be the user's own file."""
    paths = [Path(tagged(trace, tag)) for tag in dict.fromkeys(["versus", *tags])]
    return [it for it in paths if it.is_file() and kind_of(it.read_bytes()) == "a trace"]
