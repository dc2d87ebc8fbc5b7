"""The warm-up, the timed runs and the batch, all within the time budget."""

from __future__ import annotations

import contextlib
from typing import Any, Callable, Iterator

from .basics import now_ms, say, torch
from .nvml import Telemetry
from .options import Options
from .stopwatch import Stopwatch, Timing

# Shares of the time budget. The timed runs take what the first two leave, and the third comes on top.
WARMUP_SHARE, BATCH_SHARE, GPU_ALONE_SHARE = 0.25, 0.1, 0.1
BATCH_MS, MAX_BATCH_CALLS = 1000, 100
PROGRESS_INTERVAL_MS = 2000
EMPTY_CALLS = 21


def warm_up(one_round: Callable[[], Any], options: Options) -> int:
    started, runs = now_ms(), 0
    while True:
        seconds = (now_ms() - started) / 1000
        if seconds >= options.budget * WARMUP_SHARE or (
            runs >= options.warmup and seconds >= options.warmup_seconds
        ):
            return runs
        one_round()
        runs += 1


def timed_rounds(
    one_round: Callable[[], list[Timing]], wanted: int, deadline_ms: float, telemetry: Telemetry
) -> list[list[Timing]]:
    rounds: list[list[Timing]] = []
    said_ms = now_ms()
    while True:
        started_ms = now_ms()
        rounds.append(one_round())
        round_ms = now_ms() - started_ms
        telemetry.read_if_due()
        if len(rounds) >= wanted:
            return rounds
        if now_ms() + round_ms > deadline_ms:
            say(f"The time budget allowed {len(rounds)} of {wanted} runs. Raise --budget for more.")
            return rounds
        if now_ms() - said_ms >= PROGRESS_INTERVAL_MS:
            say(f"  {len(rounds)} of {wanted}")
            said_ms = now_ms()


def time_batch(stopwatch: Stopwatch, call: Callable[[], Any], call_ms: float, allowed_ms: float) -> Any:
    if 2 * call_ms > allowed_ms:
        return None
    calls = max(2, min(MAX_BATCH_CALLS, int(min(BATCH_MS, allowed_ms) / max(call_ms, 1e-3))))

    def batch() -> Any:
        for _ in range(calls - 1):
            call()
        return call()

    timing = stopwatch.time(batch)
    return {"calls": calls, "eventMs": timing.event_ms / calls, "wallMs": timing.wall_ms / calls}


@contextlib.contextmanager
def profiler_range(wanted: bool) -> Iterator[None]:
    if wanted:
        torch.cuda.profiler.start()
    try:
        yield
    finally:
        if wanted:
            torch.cuda.profiler.stop()
