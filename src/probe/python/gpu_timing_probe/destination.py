"""The files of one recording. An error in saving them is raised only after the result has been printed."""

from __future__ import annotations

import gzip
import json
import time
from pathlib import Path
from typing import Any

from .basics import ProbeError, say
from .files import check_target, tagged, write_atomically
from .history import dated_path, earlier_tags, earlier_traces, keep_copy


class Destination:
    def __init__(
        self, output: Any, trace: Any, sides: int, recording_id: str | None = None, size: int | None = None
    ) -> None:
        """`size` is given for one size of a sweep, whose files are NAME.SIZE.json."""

        def for_each_side(name: Any) -> list[Path]:
            if not name:
                return []
            path = name if size is None else tagged(name, size)
            return [Path(path), Path(tagged(path, "versus"))][:sides]

        self.outputs, self.traces = for_each_side(output), for_each_side(trace)
        if {it.resolve() for it in self.outputs} & {it.resolve() for it in self.traces}:
            raise ProbeError("The trace and the measurement need different files.")
        for paths, kind in ((self.outputs, "a measurement"), (self.traces, "a trace")):
            for path in paths:
                check_target(path, kind)
        tags = earlier_tags(Path(output), recording_id) if output else []
        self.outdated = [Path(tagged(output, tag)) for tag in tags]
        self.outdated += earlier_traces(Path(trace), tags) if trace else []
        self.recording_id, self.history = recording_id, Path("out", "history").absolute()
        self.written: set[Path] = set()
        self.spares: dict[Path, Path] = {}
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
        if self.failure is None:
            try:
                self.replace(files)
                return
            except (OSError, ProbeError) as error:
                self.failure = str(error)
        for path, content in files.items():
            spare = self.spares.setdefault(path, dated_path(path.parent, path.name, time.time()))
            try:
                write_atomically(spare, content)
                self.rescues[path] = f"The new {path.name} is saved as {spare}"
            except ProbeError:
                self.rescues[path] = f"The new {path.name} could not be saved."

    def replace(self, files: dict[Path, bytes]) -> None:
        retired = [it for it in self.outdated if it not in files]
        for path in [*files, *retired]:
            if path not in self.written:
                keep_copy(path, self.history)
        for path, content in files.items():
            write_atomically(path, content)
            self.written.add(path)
        for path in retired:
            path.unlink(missing_ok=True)
            say(f"Moved {path} away: it belongs to an earlier recording.")
        self.outdated = []

    def failure_text(self) -> str:
        return "\n".join([str(self.failure), *self.rescues.values()])

    def raise_failure(self) -> None:
        if self.failure:
            raise ProbeError(self.failure_text())
