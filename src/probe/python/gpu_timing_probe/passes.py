"""Lists the passes that follow the timed runs.

A pass is a function that takes a WorkloadRun and returns the fields that it adds to the measurement. To add
one, write that function and put it in one of the lists at the end of this file. A pass that runs the workload
is a generator, so that it serves scripts too: steps.py explains how.
"""

from __future__ import annotations

import contextlib
from typing import Callable, ContextManager, Generator, NamedTuple

from .basics import run_optional_part, say, say_part_failed
from .device import describe_software
from .free_run import time_free_run
from .gpu_alone import time_gpu_alone
from .layers import has_no_layers, record_layers
from .line_tracer import LineOrder, LineTracer
from .outputs import OutputSnapshot, check_output
from .process_end import read_rank
from .profiling import record_trace
from .schema import Output, PartialMeasurement
from .steps import NoMoreSteps, Steps
from .stopwatch import compute_medians
from .timed_runs import time_batch
from .timeline import describe_typical_call, measure_collective_share
from .trace import TraceEvent
from .traced_calls import charge_lines, trace_lines
from .watch import watch_call
from .workload_run import WorkloadRun

# With so many runs of lines the profiler takes seconds, and with the second number gigabytes.
MANY_LINE_RUNS, MAX_LINE_RUNS = 4000, 500_000
SHORTEST_OPERATOR_MS = 0.001


class Pass(NamedTuple):
    # If the pass raises, the message to the user starts with this title, and the other passes still run.
    title: str
    run: Callable[[WorkloadRun], Steps[PartialMeasurement | None] | PartialMeasurement | None]
    skip_if: Callable[[WorkloadRun], object] = lambda _: False


def run_pass(this_pass: Pass, run: WorkloadRun) -> Steps[None]:
    try:
        facts = this_pass.run(run)
        run.add_facts((yield from facts) if isinstance(facts, Generator) else facts)
    except NoMoreSteps:
        pass
    except Exception as error:
        say_part_failed(this_pass.title, error)


def run_passes(passes: list[Pass], runs: list[WorkloadRun]) -> Steps[None]:
    for this_pass in passes:
        for run in runs:
            if not this_pass.skip_if(run):
                with run.activate():
                    yield from run_pass(this_pass, run)


def record_output(run: WorkloadRun) -> PartialMeasurement:
    def call_synchronously() -> OutputSnapshot:
        run.stopwatch.time(run.call)
        return OutputSnapshot(run.stopwatch.output)

    timed = OutputSnapshot(run.stopwatch.output)
    check = run_optional_part(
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


def count_operator_runs(run: WorkloadRun) -> int:
    """Counts the runs of the user's lines that are long enough to call an operator."""
    traced = run.facts.get("lineCosts", {}).get("usual")
    runs_and_times = [(line.get("runs") or 0, line["cpuMs"]) for line in traced["lines"]] if traced else []
    return sum(runs for runs, ms in runs_and_times if ms > runs * SHORTEST_OPERATOR_MS)


def choose_profiled_call_count(run: WorkloadRun) -> int:
    medians = compute_medians(run.timings)
    if medians.wall_ms < 1000 and medians.submit_ms < 200 and count_operator_runs(run) < MANY_LINE_RUNS:
        return 3
    # A long call is profiled once, since its trace can take hundreds of megabytes. Under cudnn.benchmark it
    # may be long only because its shapes change, and that takes a second call to see.
    return 2 if run.facts.get("execution", {}).get("cudnnBenchmark") else 1


def record_timeline(run: WorkloadRun) -> Steps[PartialMeasurement]:
    if count_operator_runs(run) > MAX_LINE_RUNS:
        raise MemoryError(f"over {MAX_LINE_RUNS:,} runs of lines would take the profiler gigabytes")
    say("Recording a timeline under torch.profiler")
    # The lines are traced in the timeline's own call, so that their kernels add up to the timeline's.
    tracers: list[LineTracer] = []

    def trace_call() -> ContextManager[None]:
        if not run.usual_calls:
            return contextlib.nullcontext()
        tracers.append(LineTracer(run.code_index, LineOrder()))
        return tracers[-1].trace(is_script(run))

    trace = run.trace = yield from record_trace(
        run.stopwatch, run.call, choose_profiled_call_count(run), trace_call
    )

    def find_lines(number: int, event: TraceEvent, work: list[TraceEvent]) -> list[int | None] | None:
        title = "Charging the work to lines"
        return run_optional_part(title, charge_lines, run, trace, event, work, tracers[number])

    facts = describe_typical_call(trace, find_lines if tracers else None)
    execution = facts.get("execution", {})
    if execution.get("compiled"):
        execution["hitRecompileLimit"] = run.recompile_limit_hits > 0
    ranks = read_rank()[1]
    if run.workload.script and ranks > 1:
        facts["script"] = {
            **run.workload.script,
            "ranks": ranks,
            "collectiveShare": measure_collective_share(trace),
        }
    return facts


def is_script(run: WorkloadRun) -> bool:
    return run.workload.script is not None


def is_under_nsight(run: WorkloadRun) -> bool:
    return bool(run.facts.get("conditions", {}).get("profiled"))


# These come straight after the timed runs, while the card is as hot as it was for them.
TIMING_PASSES = [
    # The call's time with its launches hidden.
    Pass("Timing the GPU alone", time_gpu_alone, skip_if=is_script),
    # Its time in a loop with no syncs. No hook or flush can come between those calls.
    Pass("The batch", time_batch, skip_if=lambda run: is_script(run) or run.stopwatch.before_each_run),
    # The same for a script, step by step.
    Pass("The free run", time_free_run, skip_if=lambda run: not is_script(run)),
]
# These complete the timings.
CHECKING_PASSES = [
    # Whether the timed calls returned what a synchronous call returns.
    Pass("Reading the output", record_output, skip_if=is_script),
    # Versions, and the precision that was in force.
    Pass("Describing the software", lambda _: {"software": describe_software()}),
]
# These may crash or hang, so the timings are saved before them.
EXPLAINING_PASSES = [
    # Where the call waits for the GPU, its memory and its modes.
    Pass("Finding the syncs and the memory", watch_call),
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
