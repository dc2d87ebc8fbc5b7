"""One workload on its way through the passes. A pair has two such sides."""

from __future__ import annotations

import contextlib
import statistics
from typing import Any, Callable, Iterator

from .basics import ProbeError, drop_unknown_fields
from .device import count_dynamo_compilations, count_recompile_limit_hits
from .options import Options
from .outputs import OutputSnapshot
from .stopwatch import CacheFlush, Stopwatch, Timing
from .switches import ProcessState
from .trace import Trace
from .workload import Workload

# A call of this many launches may have filled CUDA's queue, which makes the next launch wait.
MANY_LAUNCHES = 500


class WorkloadRun:
    """A workload, and all that is known of it so far."""

    def __init__(
        self,
        make: Callable[[], Workload],
        options: Options,
        device: int,
        flush: CacheFlush | None,
        paired: bool,
    ) -> None:
        hits_before = count_recompile_limit_hits() if paired else 0
        self.surroundings = ProcessState() if paired else None
        with self.in_own_surroundings():
            self.workload = make()
            if self.surroundings:
                self.surroundings.modules = self.workload.modules
        self.call, self.options, self.flush = self.workload.call, options, flush
        hook = getattr(self.call, "before_each_run", None)
        if not (hook is None or callable(hook)):
            raise ProbeError(f"before_each_run must be a function, but it is {type(hook).__name__}.")
        self.stopwatch = Stopwatch(device, [step for step in (hook, flush) if step is not None])
        self.timings: list[Timing] = []
        self.trace: Trace | None = None
        self.compilations = 0
        with self.turn():
            first_call = self.stopwatch.time(self.call, first=True)
            self.first_output = OutputSnapshot(self.stopwatch.output)
        # Dynamo's count is the whole process's, so each side of a pair takes only what it has added.
        self.limit_hits = count_recompile_limit_hits() - hits_before
        self.facts: dict[str, Any] = {"firstCallMs": first_call.wall_ms}

    def in_own_surroundings(self) -> Any:
        return self.surroundings.entered() if self.surroundings else contextlib.nullcontext()

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        with self.in_own_surroundings(), self.workload.grad_mode():
            yield

    def add(self, fields: dict[str, Any] | None) -> None:
        for key, value in (fields or {}).items():
            known = self.facts.get(key)
            self.facts[key] = {**known, **value} if isinstance(known, dict) else value

    def run(self) -> None:
        compiled_before, hits_before = count_dynamo_compilations(), count_recompile_limit_hits()
        with self.turn():
            if self.surroundings:  # The other side has evicted this one from the caches.
                self.stopwatch.time(self.call)
            self.timings.append(self.stopwatch.time(self.call))
        self.compilations += count_dynamo_compilations() - compiled_before
        self.limit_hits += count_recompile_limit_hits() - hits_before

    def measurement(self) -> dict[str, Any]:
        """The facts so far. The timeline may explain why `gpuMs` is missing, or show that it is wrong."""
        facts = drop_unknown_fields(self.facts)
        timeline, alone = facts.get("timeline"), facts.get("gpuAlone", {})
        if alone.get("leftOut") == "held":
            queued = sum(it["count"] for it in timeline["totals"]) if timeline else 0
            if facts.get("syncs") or (timeline and timeline["waits"]["kind"]):
                alone["leftOut"] = "sync"
            elif queued >= MANY_LAUNCHES:
                alone["leftOut"] = "full-queue"
        # Work on a stream that does not wait for the timed one runs beside the spin, unseen.
        gpu_ms = facts["samples"].get("gpuMs")
        other_streams = timeline and any(timeline["work"]["stream"])
        if gpu_ms and other_streams and statistics.median(gpu_ms) < 0.9 * timeline["busyUs"] / 1000:
            del facts["samples"]["gpuMs"]
            facts["gpuAlone"] = {"leftOut": "missed-work"}
        return facts
