"""Times the GPU's work without the CPU's launches.

A kernel that only spins keeps the GPU busy while the CPU queues the whole call behind it. The GPU then runs
the call without waiting for any launch.
"""

from __future__ import annotations

import statistics
from typing import Any, Callable

from .basics import now_ms, torch
from .clocks import has_missed_work
from .schema import LeftOutReason, PartialMeasurement
from .stopwatch import Stopwatch, compute_medians
from .timed_runs import EMPTY_CALLS, GPU_ALONE_SHARE
from .workload_run import WorkloadRun

# The spin lasts this many times as long as the CPU usually needs to queue the call, plus the minimum.
SPIN_MARGIN, MIN_SPIN_MS = 1.5, 0.2
# A spin that ends too early is tried again at twice the length, up to this many times in all.
SPIN_TRIES = 3


def measure_cycles_per_ms(device: int) -> float:
    cycles, stopwatch = 1_000_000, Stopwatch(device)
    return cycles / min(stopwatch.time(lambda: torch.cuda._sleep(cycles)).event_ms for _ in range(3))


def time_runs_behind_spin(
    stopwatch: Stopwatch, call: Callable[[], Any], spin_cycles: float, wanted_runs: int, allowed_ms: float
) -> list[float]:
    """Returns no samples if the call outlasts ever longer spins, which means that it waits for the GPU."""
    deadline_ms, misses = now_ms() + allowed_ms, 0
    samples: list[float] = []
    while len(samples) < wanted_runs and now_ms() < deadline_ms:
        event_ms = stopwatch.time_behind_spin(call, spin_cycles * 2**misses)
        if event_ms is None:
            misses += 1
            if misses == SPIN_TRIES:
                return []
        else:
            misses = 0
            samples.append(event_ms)
    return samples


def time_gpu_alone(run: WorkloadRun) -> PartialMeasurement:
    conditions, medians = run.facts.get("conditions", {}), compute_medians(run.timings)
    spin_ms = SPIN_MARGIN * medians.submit_ms + MIN_SPIN_MS
    allowed_ms = run.options.budget * 1000 * GPU_ALONE_SHARE
    obstacles: dict[LeftOutReason, bool | None] = {
        "launch-blocking": conditions.get("launchBlocking"),
        "profiled": conditions.get("profiled"),
        "missed-work": has_missed_work(run.build_measurement()),
        "no-time": spin_ms + medians.wall_ms > allowed_ms,
    }
    for reason, applies in obstacles.items():
        if applies:
            return {"gpuAlone": {"leftOut": reason}}

    run.add_facts({"gpuAlone": {"leftOut": "failed"}})  # This reason stays only if the timing raises.
    device = run.stopwatch.devices[0]
    cycles_per_ms = measure_cycles_per_ms(device)
    empty_samples = time_runs_behind_spin(
        Stopwatch(device), lambda: None, cycles_per_ms * MIN_SPIN_MS, EMPTY_CALLS, allowed_ms
    )
    samples = empty_samples and time_runs_behind_spin(
        run.stopwatch, run.call, cycles_per_ms * spin_ms, len(run.timings), allowed_ms
    )
    if not samples:
        return {"gpuAlone": {"leftOut": "held"}}
    # The two events take some time even around a call that does nothing.
    empty_ms = statistics.median(empty_samples)
    gpu_ms = [max(0.0, event_ms - empty_ms) for event_ms in samples]
    return {
        "samples": {**run.facts["samples"], "gpuMs": gpu_ms},
        "gpuAlone": {"leftOut": None, "emptyMs": empty_ms},
    }
