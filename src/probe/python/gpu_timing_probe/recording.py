"""Makes one measurement, or a pair: the warm-up, the timed runs, and then the passes of passes.py."""

from __future__ import annotations

import contextlib
import os
import random
import time
import uuid
from typing import Callable

from .basics import now_ms, run_optional_step, say, torch
from .device import open_device
from .nvml import Nvml, TelemetryRecorder
from .options import Options
from .passes import CHECKING_PASSES, EXPLAINING_PASSES, TIMELINE_PASSES, TIMING_PASSES, run_passes
from .peaks import measure_peaks
from .profiling import PROFILER_MARK
from .schema import Conditions, Device, Measurement, Pair, Samples, WorkloadInfo
from .stopwatch import CacheFlush, Stopwatch, Timing, compute_medians
from .switches import SWITCHES
from .timed_runs import BATCH_SHARE, EMPTY_CALLS, run_timed_rounds, warm_up
from .trace import Trace
from .workload import Workload
from .workload_run import WorkloadRun

# Nsight Systems and Nsight Compute set these variables for the programs that they start.
PROFILER_VARIABLES = (
    "CUDA_INJECTION64_PATH",
    "NSYS_PROFILING_SESSION_ID",
    "NV_COMPUTE_PROFILER_PERFWORKS_DIR",
)


def record(
    workload_makers: list[Callable[[], Workload]],
    options: Options,
    on_timings: Callable[[list[Measurement], float, list[Trace | None]], None],
) -> tuple[list[Measurement], list[Trace | None]]:
    """Gives a measurement and a trace for each workload.

    The later passes may crash or hang, so `on_timings` can save what is known before them. It is called once
    before the timeline is recorded and once after, with the measurements so far, the seconds that the next
    passes may take, and any traces.
    """
    # These are read first, because CUDA reads the environment once, before a workload could change it.
    conditions: Conditions = {
        "launchBlocking": os.environ.get("CUDA_LAUNCH_BLOCKING", "0") not in ("", "0"),
        "profiled": options.nsight or any(map(os.environ.get, PROFILER_VARIABLES)),
        "cache": options.cache,
    }
    device = open_device(options.device)
    conditions["afterProfiler"] = getattr(torch, PROFILER_MARK, None)
    with torch.cuda.device(device), contextlib.closing(Nvml(device)) as nvml:
        say(f"Preparing the workload on {torch.cuda.get_device_name(device)}")
        torch.cuda.synchronize()  # This creates the CUDA context, which must not count as the first call.
        flush = CacheFlush(device) if options.cache == "cold" else None
        is_paired = len(workload_makers) > 1
        runs = [WorkloadRun(make, options, device, flush, is_paired) for make in workload_makers]
        time_and_check(runs, options, device, nvml, conditions)

        patience_seconds = estimate_pass_seconds(runs, options)
        on_timings([run.build_measurement() for run in runs], patience_seconds, [])
        run_passes(EXPLAINING_PASSES, runs)
        traces = [run.trace for run in runs]
        if any("timeline" in run.facts for run in runs):
            on_timings([run.build_measurement() for run in runs], patience_seconds, traces)
            run_passes(TIMELINE_PASSES, runs)
            add_peaks(runs)
        return [run.build_measurement() for run in runs], traces


def time_and_check(
    runs: list[WorkloadRun], options: Options, device: int, nvml: Nvml, conditions: Conditions
) -> None:
    """Gives each run its timings, and the facts that say whether they can be trusted."""
    others_before = nvml.count_other_processes()
    warmup_runs, telemetry = time_workloads(runs, options, nvml)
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
    run_passes(TIMING_PASSES, runs)
    telemetry.read_if_due()
    readings = telemetry.join_readings()
    for run in runs:
        run.add_facts({"telemetry": readings} if readings else None)
    run_passes(CHECKING_PASSES, runs)
    if len(runs) > 1:
        record_pair(*runs)


def time_workloads(runs: list[WorkloadRun], options: Options, nvml: Nvml) -> tuple[int, TelemetryRecorder]:
    """Warms up and makes the timed runs. Gives the number of warm-up runs, and the card's readings."""
    order = random.Random()

    def run_round() -> None:
        # The order is random, so that nothing periodic in the host or the card can favour one workload.
        for run in order.sample(runs, len(runs)):
            run.time_once()

    say("Warming up")
    deadline_ms = now_ms() + options.budget * 1000 * (1 - BATCH_SHARE)
    warmup_runs = warm_up(run_round, options)
    say(f"Timing {options.runs} runs" + (" of each, in alternation" if len(runs) > 1 else ""))
    for run in runs:
        run.timings, run.compilations = [], 0
    telemetry = TelemetryRecorder(nvml)
    with contextlib.ExitStack() as afterwards:
        if options.nsight:
            torch.cuda.profiler.start()
            afterwards.callback(torch.cuda.profiler.stop)
        run_timed_rounds(run_round, options.runs, deadline_ms, telemetry)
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
        "outputs": run_optional_step("Comparing the outputs", compare, before.first_output),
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
        peaks = run_optional_step("Measuring the card's limits", measure_peaks, operators)
        for run in runs:
            run.add_facts(peaks)
