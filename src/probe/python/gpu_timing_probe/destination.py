"""Saves the files of one recording when the probe runs without Node, and loses no earlier file.

An error in saving is raised only after the result has been printed, and the new file is saved elsewhere.
"""

from __future__ import annotations

import contextlib
import gzip
import json
import os
import time
from pathlib import Path

from .basics import ProbeError, say
from .files import check_target, explain_write_errors, insert_tag, lock_folder, write_atomically, write_draft
from .history import HISTORY_FOLDER, copy_into, find_earlier_tags, find_earlier_traces, keep_copies
from .schema import Measurement


def format_measurement(measurement: Measurement) -> bytes:
    """Gives JSON with one line for each top-level field."""
    fields = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in measurement.items())
    return f"{{\n{fields}\n}}\n".encode()


class Destination:
    def __init__(
        self,
        output: str | os.PathLike[str] | None,
        trace: str | os.PathLike[str] | None,
        workload_count: int,
        recording_id: str | None = None,
        size: int | None = None,
    ) -> None:
        """A second workload's file is NAME.versus.json. In a sweep, `size` makes it NAME.SIZE.json."""

        def list_paths(name: str | os.PathLike[str] | None) -> list[Path]:
            if not name:
                return []
            path = name if size is None else insert_tag(name, size)
            return [Path(path), Path(insert_tag(path, "versus"))][:workload_count]

        self.outputs, self.traces = list_paths(output), list_paths(trace)
        if {path.resolve() for path in self.outputs} & {path.resolve() for path in self.traces}:
            raise ProbeError("The trace and the measurement need different files.")
        for path in self.outputs:
            check_target(path, "a measurement")
        for path in self.traces:
            check_target(path, "a trace")
        # The other files of an earlier pair or sweep would pass for part of this one, so they are moved away.
        tags = find_earlier_tags(Path(output), recording_id) if output else []
        self.outdated = [Path(insert_tag(output, tag)) for tag in tags] if output else []
        self.outdated += find_earlier_traces(Path(trace), tags) if trace else []
        self.recording_id, self.history = recording_id, HISTORY_FOLDER.absolute()
        # A file that still holds what this recording last wrote there may be replaced without a copy.
        self.written: dict[Path, bytes] = {}
        # Once saving has failed, each file goes to a spare path, and a message tells the user where.
        self.failure: str | None = None
        self.spares: dict[Path, tuple[Path, bytes]] = {}
        self.rescue_messages: dict[Path, str] = {}

    def save_measurements(self, measurements: list[Measurement]) -> None:
        if self.recording_id:
            measurements = [{**measurement, "recordingId": self.recording_id} for measurement in measurements]
        self.save(dict(zip(self.outputs, map(format_measurement, measurements))))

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
            self.rescue_messages[path] = self.rescue(path, content)

    def replace(self, files: dict[Path, bytes]) -> None:
        def is_own(path: Path, content: bytes) -> bool:
            return content in (self.written.get(path), files.get(path))

        retired = [path for path in self.outdated if path not in files]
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
                say(f"Moved {path} away: it belongs to an earlier measurement.")
        self.outdated = []

    def rescue(self, path: Path, content: bytes) -> str:
        """Saves a new file that cannot take its place, and says what became of it."""
        with contextlib.suppress(OSError, ProbeError, KeyError):
            # --tune saves after each trial, so the same spare file is used again.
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

    def format_failure(self) -> str:
        return "\n".join([str(self.failure), *self.rescue_messages.values()])

    def raise_failure(self) -> None:
        if self.failure:
            raise ProbeError(self.format_failure())
