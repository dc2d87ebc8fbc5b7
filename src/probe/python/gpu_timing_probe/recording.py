"""Makes one measurement, or a pair: the warm-up, the timed runs, and then the passes of passes.py."""

from __future__ import annotations

import contextlib
import functools
import os
import random
import time
import uuid
from typing import Callable, NamedTuple

from .basics import now_ms, run_optional_part, say, torch
from .device import open_device
from .nvml import Nvml, TelemetryRecorder
from .options import Options
from .passes import CHECKING_PASSES, EXPLAINING_PASSES, TIMELINE_PASSES, TIMING_PASSES, run_passes
from .peaks import measure_peaks
from .profiling import PROFILER_MARK
from .schema import Conditions, Device, Measurement, Pair, Samples, WorkloadInfo
from .steps import NoMoreSteps, Steps, finish
from .stopwatch import CacheFlush, Stopwatch, Timing, compute_medians
from .switches import SWITCHES
from .timed_runs import BATCH_SHARE, EMPTY_CALLS, has_enough_rounds, run_timed_rounds, warm_up
from .trace import Trace
from .workload import Workload
from .workload_run import WorkloadRun

# Nsight Systems and Nsight Compute set these variables for the programs that they start.
PROFILER_VARIABLES = (
    "CUDA_INJECTION64_PATH",
    "NSYS_PROFILING_SESSION_ID",
    "NV_COMPUTE_PROFILER_PERFWORKS_DIR",
)


class Recorded(NamedTuple):
    # Each workload has a measurement and, once the timeline is recorded, a trace.
    measurements: list[Measurement]
    traces: list[Trace | None]


# This gets what is recorded so far, and the seconds that the next passes may take.
OnTimings = Callable[[Recorded, float], None]


def read_conditions(options: Options) -> Conditions:
    return {
        "launchBlocking": os.environ.get("CUDA_LAUNCH_BLOCKING", "0") not in ("", "0"),
        "profiled": options.nsight or any(map(os.environ.get, PROFILER_VARIABLES)),
        "cache": options.cache,
        "afterProfiler": getattr(torch, PROFILER_MARK, None),
    }


def record(
    workload_makers: list[Callable[[], Workload]],
    options: Options,
    on_timings: OnTimings,
    before_timing: Callable[[], None] = lambda: None,
) -> Recorded:
    """Records one function, or a pair."""
    device = open_device(options.device)
    with torch.cuda.device(device):
        return finish(record_steps(workload_makers, options, device, on_timings, before_timing))


def record_steps(
    workload_makers: list[Callable[[], Workload]],
    options: Options,
    device: int,
    on_timings: OnTimings,
    before_timing: Callable[[], None] = lambda: None,
) -> Steps[Recorded]:
    """Later passes may crash or hang, so `on_timings` is called before the timeline and after it."""
    # These are read first, because CUDA reads the environment once, before a workload could change it.
    conditions = read_conditions(options)
    with contextlib.closing(Nvml(device)) as nvml:
        say(f"Preparing the workload on {torch.cuda.get_device_name(device)}")
        torch.cuda.synchronize()  # This creates the CUDA context, which must not count as the first call.
        flush = CacheFlush(device) if options.cache == "cold" else None
        is_paired = len(workload_makers) > 1
        runs = [WorkloadRun(make, options, device, flush, is_paired) for make in workload_makers]
        before_timing()
        yield from time_and_check(runs, options, device, nvml, conditions)

        def collect(traces: list[Trace | None]) -> Recorded:
            return Recorded([run.build_measurement() for run in runs], traces)

        patience_seconds = estimate_pass_seconds(runs, options)
        on_timings(collect([]), patience_seconds)
        yield from run_passes(EXPLAINING_PASSES, runs)
        traces = [run.trace for run in runs]
        if any("timeline" in run.facts for run in runs):
            on_timings(collect(traces), patience_seconds)
            yield from run_passes(TIMELINE_PASSES, runs)
            add_peaks(runs)
        return collect(traces)


def time_and_check(
    runs: list[WorkloadRun], options: Options, device: int, nvml: Nvml, conditions: Conditions
) -> Steps[None]:
    """Gives each run its timings, and the facts that say whether they can be trusted."""
    others_before = nvml.count_other_processes()
    warmup_runs, telemetry = yield from time_workloads(runs, options, nvml)
    other_counts = [count for count in (others_before, nvml.count_other_processes()) if count is not None]
    idle_stopwatch = Stopwatch(device)
    empty_call = compute_medians([idle_stopwatch.time(lambda: None) for _ in range(EMPTY_CALLS)])
    for run, name in zip(runs, (options.name, options.versus_name)):
        run.facts = {
            "version": 1,
            "source": "torch",
            "measuredAt": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            "device": describe_device(device, nvml),
            "workload": describe_workload(run.workload, name),
            "warmupRuns": warmup_runs,
            "firstCallMs": run.first_call_ms,
            "samples": list_samples(run.timings),
            "emptyCall": {"eventMs": empty_call.event_ms, "wallMs": empty_call.wall_ms},
            "execution": {"recompiles": run.compilations},
            "conditions": {**conditions, "otherProcesses": max(other_counts, default=None)},
        }
    for run in runs:
        run.add_facts({"script": run.workload.script} if run.workload.script else None)
    yield from run_passes([] if options.is_brief else TIMING_PASSES, runs)
    telemetry.read_if_due()
    readings = telemetry.join_readings()
    for run in runs:
        run.add_facts({"telemetry": readings} if readings else None)
    yield from run_passes(CHECKING_PASSES, runs)
    if len(runs) > 1:
        record_pair(*runs)


def time_workloads(
    runs: list[WorkloadRun], options: Options, nvml: Nvml
) -> Steps[tuple[int, TelemetryRecorder]]:
    """Warms up and makes the timed runs. Gives the number of warm-up runs, and the card's readings."""
    order = random.Random()

    def run_round() -> Steps[None]:
        # The order is random, so that nothing periodic in the host or the card can favour one workload.
        for run in order.sample(runs, len(runs)):
            yield from run.time_once()

    say("Warming up")
    deadline_ms, telemetry = now_ms() + options.budget * 1000 * (1 - BATCH_SHARE), TelemetryRecorder(nvml)
    warmup_runs, warmup_timings = 0, runs[0].timings
    try:
        warmup_runs = yield from warm_up(run_round, options)
        say(
            f"Timing {'the steps' if options.script else f'{options.runs} runs'}"
            + (" of each, in alternation" if len(runs) > 1 else "")
        )
        for run in runs:
            run.timings, run.compilations = [], 0
        telemetry = TelemetryRecorder(nvml)
        with contextlib.ExitStack() as afterwards:
            if options.nsight:
                torch.cuda.profiler.start()
                afterwards.callback(torch.cuda.profiler.stop)
            has_enough = functools.partial(has_enough_rounds, runs, options)
            yield from run_timed_rounds(run_round, options.runs, deadline_ms, telemetry, has_enough)
    except NoMoreSteps:
        if not runs[0].timings or runs[0].timings is warmup_timings:
            # The script ended before the timed runs, so the later half of the warm-up stands in for them.
            warmup_runs = len(warmup_timings) // 2
            runs[0].timings = warmup_timings[warmup_runs:]
        if not runs[0].timings:
            raise
    return warmup_runs, telemetry


def describe_device(device: int, nvml: Nvml) -> Device:
    capability = torch.cuda.get_device_capability(device) if torch.version.cuda else None
    return {
        "name": torch.cuda.get_device_name(device),
        "capability": capability and "{}.{}".format(*capability),
        "driver": nvml.read_driver_version(),
        "powerLimitW": nvml.read_power_limit(),
    }


def describe_workload(workload: Workload, chosen_name: str | None) -> WorkloadInfo:
    return {
        "name": chosen_name or workload.name,
        "size": workload.size,
        "flops": workload.flops,
        "items": workload.items,
        "fingerprint": workload.fingerprint,
        "inputFingerprint": workload.input_fingerprint,
    }


def list_samples(timings: list[Timing]) -> Samples:
    return {
        "submitMs": [timing.submit_ms for timing in timings],
        "eventMs": [timing.event_ms for timing in timings],
        "wallMs": [timing.wall_ms for timing in timings],
    }


def record_pair(before: WorkloadRun, after: WorkloadRun) -> None:
    """Marks two runs as a pair, with how their outputs and PyTorch's global switches differ."""
    old, new = (run.process_state.switches if run.process_state else {} for run in (before, after))
    compare = after.first_output.difference_from
    pair: Pair = {
        "id": uuid.uuid4().hex,
        "outputs": run_optional_part("Comparing the outputs", compare, before.first_output),
        "switches": [name for name in SWITCHES if old.get(name) != new.get(name)],
        "side": "before",
    }
    before.add_facts({"pair": pair})
    after.add_facts({"pair": {**pair, "side": "after"}})


def estimate_pass_seconds(runs: list[WorkloadRun], options: Options) -> float:
    """Gives the time after which a pass counts as hung. The profiler slows the CPU's part of a call most."""
    medians = [compute_medians(run.timings) for run in runs]
    slowed_calls_ms = sum(100 * median.submit_ms + 10 * median.wall_ms for median in medians)
    return max(10, options.budget) + slowed_calls_ms / 1000


def add_peaks(runs: list[WorkloadRun]) -> None:
    """Measures the card's limits once for all runs. Only operators with known shapes are compared to them."""
    timelines = [run.facts["timeline"] for run in runs if "timeline" in run.facts]
    operators = [
        row for timeline in timelines for row in timeline.get("operators") or [] if row.get("shapes")
    ]
    if operators:
        peaks = run_optional_part("Measuring the card's limits", measure_peaks, operators)
        for run in runs:
            run.add_facts(peaks)
