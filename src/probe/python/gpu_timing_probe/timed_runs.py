"""Runs the warm-up, the timed runs and the batch, all within the time budget."""

from __future__ import annotations

import math
import statistics
from typing import Any, Callable

from .basics import now_ms, say
from .nvml import TelemetryRecorder
from .options import Options
from .schema import PartialMeasurement
from .steps import Steps
from .workload_run import WorkloadRun

# These are shares of --budget. The timed runs get what the warm-up and the batch leave, and timing the GPU
# alone comes on top.
WARMUP_SHARE, BATCH_SHARE, GPU_ALONE_SHARE = 0.25, 0.1, 0.1
MAX_BATCH_MS, MAX_BATCH_CALLS = 1000, 100
PROGRESS_INTERVAL_MS = 2000
# A script's steps are timed with a sync at each border for this share of --budget, and at least this many.
SYNCED_STEPS_SHARE, LEAST_SYNCED_STEPS = 0.03, 10
# A trial of --tune is clear if every round gains more than the first factor, or none gains the second.
CLEAR_GAIN, CLEAR_NO_GAIN = 1.2, 1.03
# The cost of timing itself is the median of this many calls that do nothing.
EMPTY_CALLS = 21


def warm_up(run_round: Callable[[], Steps[None]], options: Options) -> Steps[int]:
    """Gives the number of rounds that it ran. A round calls each workload once."""
    started_ms, rounds = now_ms(), 0
    while (seconds := (now_ms() - started_ms) / 1000) < options.budget * WARMUP_SHARE:
        if rounds >= options.warmup and seconds >= options.warmup_seconds:
            break
        yield from run_round()
        rounds += 1
    return rounds


def run_timed_rounds(
    run_round: Callable[[], Steps[None]],
    wanted: int,
    deadline_ms: float,
    telemetry: TelemetryRecorder,
    has_enough: Callable[[], bool],
) -> Steps[None]:
    last_progress_ms = now_ms()
    for done in range(1, wanted + 1):
        started_ms = now_ms()
        yield from run_round()
        round_ms = now_ms() - started_ms
        telemetry.read_if_due()
        if has_enough():
            return
        if done < wanted and now_ms() + round_ms > deadline_ms:
            say(f"The time budget allowed {done} of {wanted} runs. Raise --budget for more.")
            return
        if now_ms() - last_progress_ms >= PROGRESS_INTERVAL_MS:
            say(f"  {done} of {wanted}")
            last_progress_ms = now_ms()


def has_enough_rounds(runs: list[WorkloadRun], options: Options) -> bool:
    """Whether the timed runs can stop before there are as many as --samples asks for."""
    timings = runs[0].timings
    if options.script:  # Its pace comes from the free run.
        spent_ms = sum(timing.wall_ms for timing in timings)
        return len(timings) >= LEAST_SYNCED_STEPS and spent_ms > SYNCED_STEPS_SHARE * options.budget * 1000
    if len(runs) == 1 or len(timings) < (options.rounds_if_clear or math.inf):
        return False
    ratios = [before.wall_ms / after.wall_ms for before, after in zip(timings, runs[1].timings)]
    return min(ratios) > CLEAR_GAIN or max(ratios) < CLEAR_NO_GAIN


def time_batch(run: WorkloadRun) -> PartialMeasurement | None:
    """Times many calls in a row under one pair of events, as they would run in a real loop."""
    # This takes the mean and not the median, because a batch holds the slow calls too.
    call, call_ms = run.call, statistics.mean(timing.wall_ms for timing in run.timings)
    allowed_ms = run.options.budget * 1000 * BATCH_SHARE
    if 2 * call_ms > allowed_ms:
        return None
    fitting_calls = int(min(MAX_BATCH_MS, allowed_ms) / max(call_ms, 1e-3))
    calls = max(2, min(MAX_BATCH_CALLS, fitting_calls))

    def run_batch() -> Any:
        for _ in range(calls - 1):
            call()
        return call()

    timing = run.stopwatch.time(run_batch)
    return {"batch": {"calls": calls, "eventMs": timing.event_ms / calls, "wallMs": timing.wall_ms / calls}}
