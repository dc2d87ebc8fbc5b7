"""The warm-up, the timed runs and the batch, all within the time budget."""

from __future__ import annotations

import statistics
from typing import Any, Callable

from .basics import now_ms, say
from .nvml import Telemetry
from .options import Options
from .workload_run import WorkloadRun

# Shares of the time budget. The timed runs get what the warm-up and the batch leave. GPU-alone is extra.
WARMUP_SHARE, BATCH_SHARE, GPU_ALONE_SHARE = 0.25, 0.1, 0.1
BATCH_MS, MAX_BATCH_CALLS = 1000, 100
PROGRESS_INTERVAL_MS = 2000
EMPTY_CALLS = 21


def warm_up(one_round: Callable[[], Any], options: Options) -> int:
    started, runs = now_ms(), 0
    while (seconds := (now_ms() - started) / 1000) < options.budget * WARMUP_SHARE:
        if runs >= options.warmup and seconds >= options.warmup_seconds:
            break
        one_round()
        runs += 1
    return runs


def run_timed_rounds(
    one_round: Callable[[], Any], wanted: int, deadline_ms: float, telemetry: Telemetry
) -> None:
    said_ms = now_ms()
    for done in range(1, wanted + 1):
        started_ms = now_ms()
        one_round()
        round_ms = now_ms() - started_ms
        telemetry.read_if_due()
        if done < wanted and now_ms() + round_ms > deadline_ms:
            say(f"The time budget allowed {done} of {wanted} runs. Raise --budget for more.")
            return
        if now_ms() - said_ms >= PROGRESS_INTERVAL_MS:
            say(f"  {done} of {wanted}")
            said_ms = now_ms()


def time_batch(side: WorkloadRun) -> dict[str, Any] | None:
    # The mean and not the median, because a batch holds the slow calls too.
    call, call_ms = side.call, statistics.mean(it.wall_ms for it in side.timings)
    allowed_ms = side.options.budget * 1000 * BATCH_SHARE
    if 2 * call_ms > allowed_ms:
        return None
    calls = max(2, min(MAX_BATCH_CALLS, int(min(BATCH_MS, allowed_ms) / max(call_ms, 1e-3))))

    def batch() -> Any:
        for _ in range(calls - 1):
            call()
        return call()

    timing = side.stopwatch.time(batch)
    return {"batch": {"calls": calls, "eventMs": timing.event_ms / calls, "wallMs": timing.wall_ms / calls}}
