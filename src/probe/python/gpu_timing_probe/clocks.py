"""Decides which of a measurement's clocks to trust.

These rules repeat src/analysis/clocks.ts, which explains each threshold, for machines without Node.
test/probe/timeline.test.ts runs both on the same cases.
"""

from __future__ import annotations

import statistics
from typing import Literal

from .schema import Measurement

Clock = Literal["submitMs", "eventMs", "wallMs", "gpuMs", "freeMs"]

# The wall time may exceed the event time by the cost of a sync, and by the drift between two crystals.
SYNC_ALLOWANCE_MS, CLOCK_SKEW = 0.15, 100e-6
# On a shared GPU, a run may also wait this long for another process's time slice.
TIME_SLICE_MS = 5
# A run that ends this long after its events has waited for its turn. Fewer runs may all have been lucky.
TURN_MS, TURN_RUNS = 0.25, 10
# Rounding, or a coarse timer, can put this much between two clocks.
SLACK_SHARE, SLACK_MS = 0.05, 0.02
# The events around a shorter call mostly time its launch.
TOO_SHORT_MS = 0.05


def compute_median_ms(measurement: Measurement, clock: Clock) -> float:
    return statistics.median(measurement["samples"].get(clock) or [])


def compute_clock_gaps(measurement: Measurement) -> list[float]:
    """Gives, for each run, by how much the wall time exceeds the event time."""
    samples = measurement["samples"]
    return [wall_ms - event_ms for wall_ms, event_ms in zip(samples["wallMs"], samples["eventMs"])]


def has_missed_work(measurement: Measurement) -> bool:
    """Whether the GPU kept working after the end event, as it does with work on another stream."""
    gaps = compute_clock_gaps(measurement)
    empty_call_ms = measurement["emptyCall"]["wallMs"] if "emptyCall" in measurement else 0
    allowance_ms = max(
        SYNC_ALLOWANCE_MS, compute_median_ms(measurement, "eventMs") * CLOCK_SKEW, 2 * empty_call_ms
    )

    def do_gaps_exceed(limit_ms: float) -> bool:
        # A busy host returns late from some syncs, while missed work lengthens nearly all of them.
        lower_quartile = statistics.quantiles(gaps, method="inclusive")[0] if len(gaps) > 1 else gaps[0]
        return lower_quartile > limit_ms or statistics.median(gaps) > 2 * limit_ms

    if not do_gaps_exceed(allowance_ms):
        return False
    if not count_other_processes(measurement) or do_gaps_exceed(allowance_ms + TIME_SLICE_MS):
        return True
    # On a shared GPU, a batch waits for its turn only once, but misses work with every call.
    if "batch" not in measurement:
        return False
    batch = measurement["batch"]
    calls, wall_ms = batch.get("calls"), batch.get("wallMs")
    return bool(calls and wall_ms and wall_ms - batch["eventMs"] > allowance_ms + TIME_SLICE_MS / calls)


def count_other_processes(measurement: Measurement) -> int:
    return measurement.get("conditions", {}).get("otherProcesses") or 0


def is_gpu_shared(measurement: Measurement) -> bool:
    """Another process spoils the times only if it is busy, which shows as a run that waited for its turn."""
    gaps = compute_clock_gaps(measurement)
    return count_other_processes(measurement) > 0 and (len(gaps) < TURN_RUNS or max(gaps) > TURN_MS)


def choose_clock(measurement: Measurement) -> Clock | None:
    """Gives None where the clocks contradict each other: the wall time must enclose the other two."""
    event_ms, wall_ms = compute_median_ms(measurement, "eventMs"), compute_median_ms(measurement, "wallMs")
    if max(compute_median_ms(measurement, "submitMs"), event_ms) > wall_ms * (1 + SLACK_SHARE) + SLACK_MS:
        return None
    if has_missed_work(measurement):
        return "wallMs"
    return "gpuMs" if event_ms < TOO_SHORT_MS and measurement["samples"].get("gpuMs") else "eventMs"
