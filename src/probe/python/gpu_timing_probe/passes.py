"""Lists the passes that follow the timed runs.

A pass is a function that takes a WorkloadRun and returns the fields that it adds to the measurement. To add
one, write that function and put it in one of the lists at the end of this file.
"""

from __future__ import annotations

import contextlib
from typing import Callable, ContextManager, NamedTuple

from .basics import run_optional_step, say
from .device import describe_software
from .gpu_alone import time_gpu_alone
from .layers import has_no_layers, record_layers
from .line_tracer import LineOrder, LineTracer
from .outputs import OutputSnapshot, check_output
from .profiling import record_trace
from .schema import Output, PartialMeasurement
from .stopwatch import compute_medians
from .timed_runs import time_batch
from .timeline import describe_typical_call
from .trace import TraceEvent
from .traced_calls import charge_lines, trace_lines
from .watch import watch_call
from .workload_run import WorkloadRun


class Pass(NamedTuple):
    # If the pass raises, the message to the user starts with this title, and the other passes still run.
    title: str
    run: Callable[[WorkloadRun], PartialMeasurement | None]
    skip_if: Callable[[WorkloadRun], object] = lambda _: False


def run_passes(passes: list[Pass], runs: list[WorkloadRun]) -> None:
    for step in passes:
        for run in runs:
            if not step.skip_if(run):
                with run.activate():
                    run.add_facts(run_optional_step(step.title, step.run, run))


def record_output(run: WorkloadRun) -> PartialMeasurement:
    def call_synchronously() -> OutputSnapshot:
        run.stopwatch.time(run.call)
        return OutputSnapshot(run.stopwatch.output)

    timed = OutputSnapshot(run.stopwatch.output)
    check = run_optional_step(
        "Checking the output", check_output, timed, run.first_output, call_synchronously
    )
    output: Output = {
        "check": check or "none",
        "sha256": timed.sha256 if timed.can_be_verified else None,
        "hashesAll": timed.can_be_verified or None,
        "notFinite": timed.not_finite(),
    }
    phases = run.workload.phases
    return {"output": output, "phases": {**phases, "readbackMs": timed.readback_ms} if phases else {}}


def choose_profiled_call_count(run: WorkloadRun) -> int:
    medians = compute_medians(run.timings)
    if medians.wall_ms < 1000 and medians.submit_ms < 200:
        return 3
    # A long call is profiled once, since its trace can take hundreds of megabytes. Under cudnn.benchmark it
    # may be long only because its shapes change, and that takes a second call to see.
    return 2 if run.facts.get("execution", {}).get("cudnnBenchmark") else 1


def record_timeline(run: WorkloadRun) -> PartialMeasurement:
    say("Recording a timeline under torch.profiler")
    # The lines are traced in the timeline's own call, so that their kernels add up to the timeline's.
    tracers: list[LineTracer] = []

    def trace_call() -> ContextManager[None]:
        if not run.usual_calls:
            return contextlib.nullcontext()
        tracers.append(LineTracer(run.code_index, LineOrder()))
        return tracers[-1].trace()

    trace = run.trace = record_trace(run.stopwatch, run.call, choose_profiled_call_count(run), trace_call)

    def find_lines(number: int, event: TraceEvent, work: list[TraceEvent]) -> list[int | None] | None:
        title = "Charging the work to lines"
        return run_optional_step(title, charge_lines, run, trace, event, work, tracers[number])

    facts = describe_typical_call(trace, find_lines if tracers else None)
    execution = facts.get("execution", {})
    if execution.get("compiled"):
        execution["hitRecompileLimit"] = run.recompile_limit_hits > 0
    return facts


def is_under_nsight(run: WorkloadRun) -> bool:
    return bool(run.facts.get("conditions", {}).get("profiled"))


# These come straight after the timed runs, while the card is as hot as it was for them.
TIMING_PASSES = [
    # The call's time with its launches hidden.
    Pass("Timing the GPU alone", time_gpu_alone),
    # Its time in a loop with no syncs. No hook or flush can come between those calls.
    Pass("The batch", time_batch, skip_if=lambda run: run.stopwatch.before_each_run),
]
# These complete the timings.
CHECKING_PASSES = [
    # Whether the timed calls returned what a synchronous call returns.
    Pass("Reading the output", record_output),
    # Versions, and the precision that was in force.
    Pass("Describing the software", lambda _: {"software": describe_software()}),
]
# These may crash or hang, so the timings are saved before them.
EXPLAINING_PASSES = [
    # Where the call waits for the GPU, its memory and its modes.
    Pass("Watching a call", watch_call),
    # The CPU's time on each of the user's lines. Only a built-in workload has phases, and no lines.
    Pass("Tracing the lines", trace_lines, skip_if=lambda run: run.workload.phases),
    # Kernels and operators. It is last, because the profiler slows later launches.
    Pass("The pass under torch.profiler", record_timeline, skip_if=is_under_nsight),
]
# These add to the timeline, which is saved before them.
TIMELINE_PASSES = [
    # The GPU's time by module, from one more call under the profiler.
    Pass("Finding the layers", record_layers, skip_if=has_no_layers),
]
