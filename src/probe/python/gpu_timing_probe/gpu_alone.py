"""Times the GPU alone, by queuing the whole call behind a kernel that only spins."""

from __future__ import annotations

import statistics
from typing import Any, Callable

from .basics import now_ms, torch
from .clocks import has_missed_work
from .workload_run import WorkloadRun
from .stopwatch import Stopwatch, compute_medians
from .timed_runs import EMPTY_CALLS, GPU_ALONE_SHARE

SPIN_MARGIN, LEAST_SPIN_MS, SPIN_TRIES = 1.5, 0.2, 3


def measure_cycles_per_ms(device: int) -> float:
    cycles, stopwatch = 1_000_000, Stopwatch(device)
    return cycles / min(stopwatch.time(lambda: torch.cuda._sleep(cycles)).event_ms for _ in range(3))


def time_runs_behind_spin(
    stopwatch: Stopwatch, call: Callable[[], Any], spin_cycles: float, wanted: int, allowed_ms: float
) -> list[float]:
    """Returns no samples if the call outlasts ever longer spins, which means that it waits for the GPU."""
    deadline_ms, misses = now_ms() + allowed_ms, 0
    samples: list[float] = []
    while len(samples) < wanted and now_ms() < deadline_ms:
        event_ms = stopwatch.time_behind_spin(call, spin_cycles * 2**misses)
        misses = misses + 1 if event_ms is None else 0
        if event_ms is not None:
            samples.append(event_ms)
        elif misses == SPIN_TRIES:
            return []
    return samples


def time_gpu_alone(side: WorkloadRun) -> dict[str, Any]:
    conditions, usual, device = (
        side.facts["conditions"],
        compute_medians(side.timings),
        side.stopwatch.devices[0],
    )
    spin_ms = SPIN_MARGIN * usual.submit_ms + LEAST_SPIN_MS
    allowed_ms = side.options.budget * 1000 * GPU_ALONE_SHARE
    obstacles = {
        "launch-blocking": conditions["launchBlocking"],
        "profiled": conditions["profiled"],
        "missed-work": has_missed_work(side.measurement()),
        "no-time": spin_ms + usual.wall_ms > allowed_ms,
    }
    if any(obstacles.values()):
        return {"gpuAlone": {"leftOut": next(name for name in obstacles if obstacles[name])}}
    side.add({"gpuAlone": {"leftOut": "failed"}})  # This stays only if the timing raises.
    rate, wanted = measure_cycles_per_ms(device), len(side.timings)
    empty = time_runs_behind_spin(
        Stopwatch(device), lambda: None, rate * LEAST_SPIN_MS, EMPTY_CALLS, allowed_ms
    )
    samples = empty and time_runs_behind_spin(side.stopwatch, side.call, rate * spin_ms, wanted, allowed_ms)
    if not samples:
        return {"gpuAlone": {"leftOut": "held"}}
    empty_ms = statistics.median(empty)
    gpu_ms = [max(0.0, each - empty_ms) for each in samples]
    return {"samples": {"gpuMs": gpu_ms}, "gpuAlone": {"leftOut": None, "emptyMs": empty_ms}}
