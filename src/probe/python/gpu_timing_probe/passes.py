"""What follows the timed runs. A pass is a function that returns facts, and a row at the end of this file."""

from __future__ import annotations

from typing import Any, Callable, NamedTuple

from .basics import run_optional_step, say
from .device import describe_software
from .gpu_alone import time_gpu_alone
from .layers import has_no_layers, record_layers
from .outputs import OutputSnapshot, check_output
from .profiling import record_trace
from .sampling import sample_lines
from .workload_run import WorkloadRun
from .stopwatch import compute_medians
from .timed_runs import time_batch
from .timeline import describe_typical_call
from .watch import watch_call


class Pass(NamedTuple):
    # Starts the message if the pass fails. The other passes still run.
    title: str
    run: Callable[[WorkloadRun], dict[str, Any] | None]
    skip_if: Callable[[WorkloadRun], Any] = lambda _: False


def run_passes(passes: list[Pass], sides: list[WorkloadRun]) -> None:
    for step in passes:
        for side in sides:
            if not step.skip_if(side):
                with side.turn():
                    side.add(run_optional_step(step.title, step.run, side))


def record_output(side: WorkloadRun) -> dict[str, Any]:
    def synchronous_output() -> OutputSnapshot:
        side.stopwatch.time(side.call)
        return OutputSnapshot(side.stopwatch.output)

    timed, phases = OutputSnapshot(side.stopwatch.output), side.workload.phases
    check = run_optional_step(
        "Checking the output", check_output, timed, side.first_output, synchronous_output
    )
    digest = {"sha256": timed.sha256, "hashesAll": True} if timed.can_be_verified else {}
    return {
        "output": {"check": check or "none", **digest, "notFinite": timed.not_finite()},
        "phases": phases and {**phases, "readbackMs": timed.readback_ms},
    }


def record_timeline(side: WorkloadRun) -> dict[str, Any]:
    say("Recording a timeline under torch.profiler")
    usual = compute_medians(side.timings)
    # A long call is profiled once, since its trace can take hundreds of megabytes. Under cudnn.benchmark it
    # may be long only because its shapes change, and that takes a second call to see.
    is_long = usual.wall_ms >= 1000 or usual.submit_ms >= 200
    calls = (2 if side.facts["execution"].get("cudnnBenchmark") else 1) if is_long else 3
    side.trace = record_trace(side.stopwatch, side.call, calls)
    facts = describe_typical_call(side.trace)
    if facts and facts["execution"]["compiled"]:
        facts["execution"]["hitRecompileLimit"] = side.limit_hits > 0
    return facts


# These come straight after the timed runs, while the card is as hot as it was for them.
TIMING_PASSES = [
    # The call's time with its launches hidden.
    Pass("Timing the GPU alone", time_gpu_alone),
    # Its time in a loop with no syncs. No hook or flush can come between those calls.
    Pass("The batch", time_batch, skip_if=lambda side: side.stopwatch.before_each_run),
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
    # The user's lines on which the CPU spends the call. Only a built-in workload has phases, and no lines.
    Pass("Sampling the stack", sample_lines, skip_if=lambda side: side.workload.phases),
    # Kernels and operators. It is last, because the profiler slows later launches. Nsight rules it out.
    Pass("The pass under torch.profiler", record_timeline, lambda side: side.facts["conditions"]["profiled"]),
]
# These add to the timeline, which is saved before them.
TIMELINE_PASSES = [
    # The GPU's time by module, from one more call under the profiler.
    Pass("Finding the layers", record_layers, has_no_layers),
]
