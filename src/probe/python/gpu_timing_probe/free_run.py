"""Times a script's steps as its loop runs free. A sync at each border would end the overlap between steps."""

from __future__ import annotations

import contextlib
from typing import Any

from .basics import now_ms, torch
from .schema import PartialMeasurement
from .steps import NoMoreSteps, Steps, run_step
from .workload_run import WorkloadRun

# The loop runs free for the first share of --budget, or up to the second if it has not yet made enough steps.
FREE_SHARE, LONGEST_FREE_SHARE = 0.1, 0.4
LEAST_STEPS, MAX_STEPS = 10, 1000
# The first steps after a sync start from an empty queue, and from a loader that has had time to fill up.
SKIPPED_STEPS = 2
# The CPU may run this many steps ahead. That never starves the GPU, and keeps the time limit true.
MOST_STEPS_AHEAD = 8


def time_free_run(run: WorkloadRun) -> Steps[PartialMeasurement | None]:
    events: list[Any] = []
    started_ms, budget_ms = now_ms(), run.options.budget * 1000
    with contextlib.suppress(NoMoreSteps):
        while True:
            events.append(torch.cuda.Event(enable_timing=True))
            events[-1].record(run.stopwatch.stream)
            steps = len(events) - 1 - SKIPPED_STEPS
            share = FREE_SHARE if steps >= LEAST_STEPS else LONGEST_FREE_SHARE
            if steps >= MAX_STEPS or (steps > 0 and now_ms() - started_ms > share * budget_ms):
                break
            if len(events) > MOST_STEPS_AHEAD:
                events[-MOST_STEPS_AHEAD].synchronize()
            yield from run_step(run.call)
    run.stopwatch.wait_until_idle()
    borders = events[SKIPPED_STEPS:]
    free_ms = [start.elapsed_time(end) for start, end in zip(borders, borders[1:])]
    return {"samples": {**run.facts["samples"], "freeMs": free_ms}} if free_ms else None
