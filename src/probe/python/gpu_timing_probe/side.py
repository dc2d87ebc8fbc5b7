"""One workload on its way through the passes. A pair has two such sides."""

from __future__ import annotations

import contextlib
import statistics
from typing import Any, Callable, Iterator

from .basics import ProbeError, attempt, without_unknowns
from .device import dynamo_compilations, software
from .gpu_alone import time_gpu_alone
from .options import Options
from .outputs import Snapshot, check_output
from .profiling import record_trace
from .sampling import sample_lines
from .stopwatch import CacheFlush, Stopwatch, Timing, medians
from .switches import Surroundings
from .timed_runs import BATCH_SHARE, GPU_ALONE_SHARE, time_batch
from .timeline import typical_call
from .trace import Trace
from .verdict import misses_work
from .watch import watch_call
from .workload import Workload


class Side:
    """A workload, and all that is known of it so far."""

    def __init__(
        self, make: Callable[[], Workload], device: int, flush: CacheFlush | None, paired: bool
    ) -> None:
        self.surroundings = Surroundings() if paired else None
        with self.surroundings.entered() if self.surroundings else contextlib.nullcontext():
            self.workload = make()
            if self.surroundings:
                self.surroundings.modules = self.workload.modules
        self.call, self.flush = self.workload.call, flush
        hook = getattr(self.call, "before_each_run", None)
        if not (hook is None or callable(hook)):
            raise ProbeError(f"before_each_run must be a function, but it is {type(hook).__name__}.")
        self.stopwatch = Stopwatch(device, [step for step in (hook, flush) if step is not None])
        self.timings: list[Timing] = []
        self.compilations = 0
        with self.turn():
            first_call = self.stopwatch.time(self.call, first=True)
            self.first_output = Snapshot(self.stopwatch.output)
        self.facts: dict[str, Any] = {"firstCallMs": first_call.wall_ms}

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        surroundings = self.surroundings.entered() if self.surroundings else contextlib.nullcontext()
        with surroundings, self.workload.grad_mode():
            yield

    def add(self, fields: dict[str, Any] | None) -> None:
        for key, value in (fields or {}).items():
            known = self.facts.get(key)
            self.facts[key] = {**known, **value} if isinstance(known, dict) else value

    def run(self) -> Timing:
        compiled_before = dynamo_compilations()
        with self.turn():
            if self.surroundings:  # The other side has evicted this one from the caches.
                self.stopwatch.time(self.call)
            timing = self.stopwatch.time(self.call)
        self.compilations += dynamo_compilations() - compiled_before
        return timing

    def time_alone(self, options: Options) -> None:
        conditions = self.facts["conditions"]
        obstacles = {
            "launch-blocking": conditions["launchBlocking"],
            "profiled": conditions["profiled"],
            "missed-work": misses_work(self.measurement()),
        }
        samples, facts = None, {"leftOut": next((name for name in obstacles if obstacles[name]), None)}
        if not facts["leftOut"]:
            allowance = (medians(self.timings), len(self.timings), options.budget * 1000 * GPU_ALONE_SHARE)
            result = attempt(
                "Timing the GPU alone", lambda: time_gpu_alone(self.stopwatch, self.call, *allowance)
            )
            samples, facts = result or (None, {"leftOut": "failed"})
        self.add({"samples": {"gpuMs": samples}, "gpuAlone": facts})

    def time_together(self, options: Options) -> None:
        if not self.stopwatch.before_each_run:  # Nothing untimed can come between the calls of a batch.
            # The mean and not the median, because a batch holds the slow calls too.
            call_ms = statistics.mean(it.wall_ms for it in self.timings)
            allowance = (call_ms, options.budget * 1000 * BATCH_SHARE)
            self.add(
                {"batch": attempt("The batch", lambda: time_batch(self.stopwatch, self.call, *allowance))}
            )

    def check(self) -> None:
        def synchronous_output() -> Snapshot:
            self.stopwatch.time(self.call)
            return Snapshot(self.stopwatch.output)

        timed = Snapshot(self.stopwatch.output)
        verdict = attempt(
            "Checking the output", lambda: check_output(timed, self.first_output, synchronous_output)
        )
        digest, phases = timed.sha256 if timed.tensors else None, self.workload.phases
        self.add({"output": {"check": verdict or "none", "sha256": digest, "notFinite": timed.not_finite()}})
        self.add({"phases": phases and {**phases, "readbackMs": timed.readback_ms}, "software": software()})

    def watch(self, options: Options) -> None:
        flush_bytes = self.flush.buffer.numel() if self.flush else 0
        uncounted = None if self.surroundings else flush_bytes  # In a pair, the total holds both sides.
        subject, with_text = (self.stopwatch, self.call), not options.no_source
        self.add(attempt("Watching a call", lambda: watch_call(*subject, uncounted, with_text)))
        self.stopwatch.output = None
        if not self.workload.phases:  # Only a built-in workload has those, and it has no line of the user's.
            sampling = (self.timings, options.budget * 1000, with_text)
            self.add(attempt("Sampling the stack", lambda: sample_lines(*subject, *sampling)))

    def profile(self) -> Trace:
        usual = medians(self.timings)
        # A call of very many launches makes a trace of hundreds of megabytes. But cuDNN's search for each
        # new shape makes calls slow too, and it takes a second call to see that the shapes change.
        is_long = usual.wall_ms >= 1000 or usual.submit_ms >= 200
        calls = (2 if self.facts.get("execution", {}).get("cudnnBenchmark") else 1) if is_long else 3
        trace = record_trace(self.stopwatch, self.call, calls)
        self.add(typical_call(trace))
        return trace

    def measurement(self) -> dict[str, Any]:
        """The facts so far. What the later passes found may explain or refute the GPU's own clock."""
        facts = without_unknowns(self.facts)
        timeline, alone = facts.get("timeline"), facts.get("gpuAlone", {})
        if alone.get("leftOut") == "held":
            queued = sum(it["count"] for it in timeline["totals"]) if timeline else 0
            if facts.get("syncs") or (timeline and timeline["waits"]["kind"]):
                alone["leftOut"] = "sync"
            elif queued >= 500:
                alone["leftOut"] = "full-queue"
        # Work on a stream that does not wait for the timed one runs beside the spin, unseen.
        gpu_ms = facts["samples"].get("gpuMs")
        if gpu_ms and timeline and any(timeline["work"]["stream"]):  # noqa: SIM102
            if statistics.median(gpu_ms) < 0.9 * timeline["busyUs"] / 1000:
                del facts["samples"]["gpuMs"]
                facts["gpuAlone"] = {"leftOut": "missed-work"}
        return facts
