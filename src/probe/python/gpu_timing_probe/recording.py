"""Times one workload or a pair, and then runs the passes."""

from __future__ import annotations

import contextlib
import os
import random
import time
import uuid
from typing import Any, Callable

from .basics import run_optional_step, now_ms, say, torch
from .device import open_device
from .nvml import Nvml, Telemetry
from .options import Options
from .passes import CHECKING_PASSES, EXPLAINING_PASSES, TIMELINE_PASSES, TIMING_PASSES, run_passes
from .peaks import measure_peaks
from .profiling import PROFILER_MARK
from .workload_run import WorkloadRun
from .stopwatch import CacheFlush, Stopwatch, compute_medians
from .switches import SWITCHES
from .timed_runs import BATCH_SHARE, EMPTY_CALLS, run_timed_rounds, warm_up
from .trace import Trace
from .workload import Workload

# What Nsight Systems and Nsight Compute set for the programs that they start.
PROFILER_VARIABLES = (
    "CUDA_INJECTION64_PATH",
    "NSYS_PROFILING_SESSION_ID",
    "NV_COMPUTE_PROFILER_PERFWORKS_DIR",
)


def time_workloads(sides: list[WorkloadRun], options: Options, nvml: Nvml) -> tuple[int, Telemetry]:
    order = random.Random()

    def one_round() -> None:
        # In random order, so that nothing periodic in the host or the card can favour one side.
        for side in order.sample(sides, len(sides)):
            side.run()

    say("Warming up")
    deadline_ms = now_ms() + options.budget * 1000 * (1 - BATCH_SHARE)
    warmup_runs = warm_up(one_round, options)
    say(f"Timing {options.runs} runs" + (" of each, in alternation" if len(sides) > 1 else ""))
    for side in sides:
        side.timings, side.compilations = [], 0
    telemetry = Telemetry(nvml)
    with contextlib.ExitStack() as afterwards:
        if options.nsight:
            torch.cuda.profiler.start()
            afterwards.callback(torch.cuda.profiler.stop)
        run_timed_rounds(one_round, options.runs, deadline_ms, telemetry)
    return warmup_runs, telemetry


def heading(workload: Workload, name: str | None, device: int, nvml: Nvml) -> dict[str, Any]:
    capability = torch.cuda.get_device_capability(device) if torch.version.cuda else None
    return {
        "version": 1,
        "source": "torch",
        "measuredAt": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "device": {
            "name": torch.cuda.get_device_name(device),
            "capability": capability and "{}.{}".format(*capability),
            "driver": nvml.driver(),
            "powerLimitW": nvml.power_limit(),
        },
        "workload": {
            "name": name or workload.name,
            "size": workload.size,
            "flops": workload.flops,
            "items": workload.items,
            "fingerprint": workload.fingerprint,
            "inputFingerprint": workload.input_fingerprint,
        },
    }


def record_pair(before: WorkloadRun, after: WorkloadRun) -> None:
    one, other = (side.surroundings.switches if side.surroundings else {} for side in (before, after))
    outputs = run_optional_step(
        "Comparing the outputs", after.first_output.difference_from, before.first_output
    )
    switches = [name for name in SWITCHES if one.get(name) != other.get(name)]
    shared = {"id": uuid.uuid4().hex, "outputs": outputs, "switches": switches}
    before.add({"pair": {**shared, "side": "before"}})
    after.add({"pair": {**shared, "side": "after"}})


def time_and_check(
    sides: list[WorkloadRun], options: Options, device: int, nvml: Nvml, conditions: Any
) -> None:
    others_before = nvml.other_processes()
    warmup_runs, telemetry = time_workloads(sides, options, nvml)
    others = [count for count in (others_before, nvml.other_processes()) if count is not None]
    idle_stopwatch = Stopwatch(device)
    empty_call = compute_medians([idle_stopwatch.time(lambda: None) for _ in range(EMPTY_CALLS)])
    for side, name in zip(sides, (options.name, options.versus_name)):
        side.facts = {
            **heading(side.workload, name, device, nvml),
            "warmupRuns": warmup_runs,
            **side.facts,
            "samples": dict(zip(("submitMs", "eventMs", "wallMs"), map(list, zip(*side.timings)))),
            "emptyCall": {"eventMs": empty_call.event_ms, "wallMs": empty_call.wall_ms},
            "execution": {"recompiles": side.compilations},
            "conditions": {**conditions, "otherProcesses": max(others, default=None)},
        }
    run_passes(TIMING_PASSES, sides)
    telemetry.read_if_due()
    for side in sides:
        side.add({"telemetry": telemetry.series()})
    run_passes(CHECKING_PASSES, sides)
    if len(sides) > 1:
        record_pair(*sides)


def add_peaks(sides: list[WorkloadRun]) -> None:
    """Both sides of a pair get the same limits. Only operators with known shapes have a use for them."""
    timelines = [side.facts.get("timeline", {}) for side in sides]
    operators = [row for it in timelines for row in it.get("operators", []) if row["shapes"]]
    peaks = run_optional_step("Measuring the card's limits", measure_peaks, operators) if operators else None
    for side in sides:
        side.add(peaks)


def record(
    makers: list[Callable[[], Workload]], options: Options, on_timings: Callable[[Any, float, Any], None]
) -> tuple[list[dict[str, Any]], list[Trace | None]]:
    """Calls `on_timings` before the passes that may crash or hang: once before the timeline, and once after.

    It gets the measurements so far, the seconds that the next passes may take, and any traces.
    """
    # Read first: CUDA looks at the environment once, before a workload could change it.
    conditions = {
        "launchBlocking": os.environ.get("CUDA_LAUNCH_BLOCKING", "0") not in ("", "0"),
        "profiled": options.nsight or any(map(os.environ.get, PROFILER_VARIABLES)),
        "cache": options.cache,
    }
    device = open_device(options.device)
    conditions["afterProfiler"] = getattr(torch, PROFILER_MARK, None)
    with torch.cuda.device(device), contextlib.closing(Nvml(device)) as nvml:
        say(f"Preparing the workload on {torch.cuda.get_device_name(device)}")
        torch.cuda.synchronize()  # Creates the context, which is neither set-up nor the first call.
        flush = CacheFlush(device) if options.cache == "cold" else None
        sides = [WorkloadRun(make, options, device, flush, len(makers) > 1) for make in makers]
        time_and_check(sides, options, device, nvml, conditions)

        usual = [compute_medians(side.timings) for side in sides]
        patience = max(10, options.budget) + sum(100 * it.submit_ms + 10 * it.wall_ms for it in usual) / 1000
        on_timings([side.measurement() for side in sides], patience, [])
        run_passes(EXPLAINING_PASSES, sides)
        traces = [side.trace for side in sides]
        if any("timeline" in side.facts for side in sides):
            on_timings([side.measurement() for side in sides], patience, traces)
            run_passes(TIMELINE_PASSES, sides)
            add_peaks(sides)
        return [side.measurement() for side in sides], traces
