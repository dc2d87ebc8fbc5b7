"""Holds one workload while it is measured: its stopwatch, its timings and the facts found so far."""

from __future__ import annotations

import contextlib
import statistics
from typing import Any, Callable, ContextManager, Iterator, cast

from .basics import ProbeError, drop_unknown_fields
from .call_tree import CallNode
from .device import count_dynamo_compilations, count_recompile_limit_hits
from .line_tracer import CodeIndex
from .options import Options
from .outputs import OutputSnapshot
from .schema import Measurement, PartialMeasurement
from .steps import Steps
from .stopwatch import CacheFlush, Stopwatch, Timing
from .switches import ProcessState
from .trace import Trace
from .workload import Workload

# A call of this many launches may have filled CUDA's queue, which makes the next launch wait.
MANY_LAUNCHES = 500


class WorkloadRun:
    """Builds a workload and makes its first call. Each pass gets this object, and --versus has two."""

    # recording.py sets this after the timed runs, and each pass then adds to it.
    facts: Measurement

    def __init__(
        self,
        make_workload: Callable[[], Workload],
        options: Options,
        device: int,
        flush: CacheFlush | None,
        is_paired: bool,
    ) -> None:
        hits_before = count_recompile_limit_hits() if is_paired else 0
        # The two workloads of a pair share a process, so each keeps its own copy of the global settings.
        self.process_state = ProcessState() if is_paired else None
        with self.enter_process_state():
            self.workload = make_workload()
            if self.process_state:
                self.process_state.modules = self.workload.modules
        self.call, self.options, self.flush = self.workload.call, options, flush
        hook = getattr(self.call, "before_each_run", None)
        if not (hook is None or callable(hook)):
            raise ProbeError(f"before_each_run must be a function, but it is {type(hook).__name__}.")
        self.stopwatch = Stopwatch(device, [it for it in (hook, flush) if it is not None])
        self.timings: list[Timing] = []
        self.trace: Trace | None = None
        self.code_index = CodeIndex()
        # These are the usual calls under the line tracer, once that pass has run.
        self.usual_calls: list[CallNode] = []
        self.compilations = 0
        # A script made its first call before its step was found.
        self.first_call_ms: float | None = None
        if not self.workload.script:
            with self.activate():
                self.first_call_ms = self.stopwatch.time(self.call, first=True).wall_ms
        self.first_output = OutputSnapshot(self.stopwatch.output)
        # Dynamo counts for the whole process, so each workload of a pair takes only what it has added.
        self.recompile_limit_hits = count_recompile_limit_hits() - hits_before

    def enter_process_state(self) -> ContextManager[None]:
        return self.process_state.apply() if self.process_state else contextlib.nullcontext()

    @contextlib.contextmanager
    def activate(self) -> Iterator[None]:
        """Puts this workload's global settings and grad mode in force. Every call of it needs them."""
        with self.enter_process_state(), self.workload.grad_mode():
            yield

    def time_once(self) -> Steps[None]:
        compilations_before, hits_before = count_dynamo_compilations(), count_recompile_limit_hits()
        with self.activate():
            if self.process_state:  # The pair's other workload has just evicted this one from the caches.
                self.stopwatch.time(self.call)
            self.timings.append((yield from self.stopwatch.time_step(self.call)))
        self.compilations += count_dynamo_compilations() - compilations_before
        self.recompile_limit_hits += count_recompile_limit_hits() - hits_before

    def add_facts(self, new_facts: PartialMeasurement | None) -> None:
        """Merges one level deep, so that several passes can add fields to a group such as `execution`."""
        facts = cast("dict[str, Any]", self.facts)
        for key, value in (new_facts or {}).items():
            if isinstance(value, dict) and key in facts:
                facts[key] = {**facts[key], **value}
            else:
                facts[key] = value

    def build_measurement(self) -> Measurement:
        """Copies the facts so far, as they are to be saved."""
        measurement = drop_unknown_fields(self.facts)
        revise_gpu_alone(measurement)
        return measurement


def revise_gpu_alone(measurement: Measurement) -> None:
    """Later passes may show why the GPU could not be timed alone, or that the time it gave is wrong."""
    timeline, gpu_alone = measurement.get("timeline"), measurement.get("gpuAlone", {})
    if gpu_alone.get("leftOut") == "held":
        launches = sum(total["count"] for total in timeline["totals"]) if timeline else 0
        if measurement.get("syncs") or (timeline and timeline["waits"]["kind"]):
            gpu_alone["leftOut"] = "sync"
        elif launches >= MANY_LAUNCHES:
            gpu_alone["leftOut"] = "full-queue"
    # Work on a stream that does not wait for the timed one runs beside the spin kernel, and is not timed.
    gpu_ms = measurement["samples"].get("gpuMs")
    if not (gpu_ms and timeline and any(timeline["work"]["stream"])):
        return
    if statistics.median(gpu_ms) < 0.9 * timeline["busyUs"] / 1000:
        del measurement["samples"]["gpuMs"]
        measurement["gpuAlone"] = {"leftOut": "missed-work"}
