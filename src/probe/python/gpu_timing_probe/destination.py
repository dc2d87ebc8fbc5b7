"""The files of one recording. An error in saving them is raised only after the result has been printed."""

from __future__ import annotations

import contextlib
import gzip
import json
import time
from pathlib import Path
from typing import Any

from .basics import ProbeError, say
from .files import check_target, write_draft, lock_folder, insert_tag, write_atomically, explain_write_errors
from .history import copy_into, find_earlier_tags, find_earlier_traces, keep_copies


class Destination:
    def __init__(
        self, output: Any, trace: Any, sides: int, recording_id: str | None = None, size: int | None = None
    ) -> None:
        """`size` is given for one size of a sweep, whose files are NAME.SIZE.json."""

        def for_each_side(name: Any) -> list[Path]:
            if not name:
                return []
            path = name if size is None else insert_tag(name, size)
            return [Path(path), Path(insert_tag(path, "versus"))][:sides]

        self.outputs, self.traces = for_each_side(output), for_each_side(trace)
        if {it.resolve() for it in self.outputs} & {it.resolve() for it in self.traces}:
            raise ProbeError("The trace and the measurement need different files.")
        for paths, kind in ((self.outputs, "a measurement"), (self.traces, "a trace")):
            for path in paths:
                check_target(path, kind)
        tags = find_earlier_tags(Path(output), recording_id) if output else []
        self.outdated = [Path(insert_tag(output, tag)) for tag in tags]
        self.outdated += find_earlier_traces(Path(trace), tags) if trace else []
        self.recording_id, self.history = recording_id, Path("out", "history").absolute()
        # What this run last wrote at each path. While a file holds just that, it is ours to replace.
        self.written: dict[Path, bytes] = {}
        self.spares: dict[Path, tuple[Path, bytes]] = {}
        self.rescues: dict[Path, str] = {}
        self.failure: str | None = None

    def save_measurements(self, measurements: list[dict[str, Any]]) -> None:
        def laid_out(measurement: dict[str, Any]) -> bytes:
            fields = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in measurement.items())
            return f"{{\n{fields}\n}}\n".encode()

        stamp = {"recordingId": self.recording_id} if self.recording_id else {}
        self.save({path: laid_out({**it, **stamp}) for path, it in zip(self.outputs, measurements)})

    def save_trace(self, path: Path, trace: bytes) -> None:
        self.save({path: gzip.compress(trace) if path.suffix == ".gz" else trace})

    def save(self, files: dict[Path, bytes]) -> None:
        if files and self.failure is None:
            try:
                self.replace(files)
                return
            except (OSError, ProbeError) as error:
                self.failure = str(error)
        for path, content in files.items():
            self.rescues[path] = self.rescue(path, content)

    def replace(self, files: dict[Path, bytes]) -> None:
        def is_own(path: Path, content: bytes) -> bool:
            return content in (self.written.get(path), files.get(path))

        retired = [it for it in self.outdated if it not in files]
        with contextlib.ExitStack() as stack:
            drafts = {
                path: stack.enter_context(write_draft(path, content)) for path, content in files.items()
            }
            stack.enter_context(lock_folder(next(iter(files))))
            keep_copies([*files, *retired], self.history, is_own)
            for path, draft in drafts.items():
                with explain_write_errors(path):
                    draft.replace(path)
                self.written[path] = files[path]
            for path in retired:
                path.unlink(missing_ok=True)
                say(f"Moved {path} away: it belongs to an earlier recording.")
        self.outdated = []

    def rescue(self, path: Path, content: bytes) -> str:
        """Saves a new file that cannot take its place, and says what became of it."""
        with contextlib.suppress(OSError, ProbeError, KeyError):
            # A tuning saves after each trial, and each save takes the place of its own last one.
            spare, last_content = self.spares[path]
            if spare.read_bytes() == last_content:
                write_atomically(spare, content)
                self.spares[path] = spare, content
                return f"The new {path.name} is saved as {spare}"
        for folder in (self.history, path.parent):
            with contextlib.suppress(ProbeError):
                spare = copy_into(folder, path, content, time.time())
                self.spares[path] = spare, content
                return f"The new {path.name} is saved as {spare}"
        return f"The new {path.name} could not be saved."

    def copy_to_history(self) -> None:
        """Call this once the measurements are final, so that no other program can take their only copy."""
        for path, content in self.written.items():
            try:
                if path in self.outputs and not self.failure:
                    copy_into(self.history, path, content, time.time())
            except ProbeError as error:
                say(f"Warning: no dated copy was kept. {error}")

    def failure_text(self) -> str:
        return "\n".join([str(self.failure), *self.rescues.values()])

    def raise_failure(self) -> None:
        if self.failure:
            raise ProbeError(self.failure_text())
