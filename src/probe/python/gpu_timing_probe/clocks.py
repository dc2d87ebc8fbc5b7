"""Which clock to trust. A property test holds these rules equal to analysis/clocks.ts."""

from __future__ import annotations

import statistics
from typing import Any

# analysis/clocks.ts says where each of these comes from.
SYNC_ALLOWANCE_MS, CLOCK_SKEW, TIME_SLICE_MS = 0.15, 100e-6, 5
TURN_MS, TURN_RUNS = 0.25, 10
SLACK_SHARE, SLACK_MS, TOO_SHORT_MS = 0.05, 0.02, 0.05


def usual_ms(facts: dict[str, Any], clock: str) -> float:
    return statistics.median(facts["samples"][clock])


def compute_clock_gaps(facts: dict[str, Any]) -> list[float]:
    return [wall - event for wall, event in zip(facts["samples"]["wallMs"], facts["samples"]["eventMs"])]


def has_missed_work(facts: dict[str, Any]) -> bool:
    gaps, batch = compute_clock_gaps(facts), facts.get("batch")
    empty_call_ms = facts.get("emptyCall", {}).get("wallMs", 0)
    allowance = max(SYNC_ALLOWANCE_MS, usual_ms(facts, "eventMs") * CLOCK_SKEW, 2 * empty_call_ms)

    def exceeds(limit: float) -> bool:
        lower_quartile = statistics.quantiles(gaps, method="inclusive")[0] if len(gaps) > 1 else gaps[0]
        return lower_quartile > limit or statistics.median(gaps) > 2 * limit

    if not facts.get("conditions", {}).get("otherProcesses"):
        return exceeds(allowance)
    in_batch = batch and batch["wallMs"] - batch["eventMs"] > allowance + TIME_SLICE_MS / batch["calls"]
    return exceeds(allowance + TIME_SLICE_MS) or (exceeds(allowance) and bool(in_batch))


def is_gpu_shared(facts: dict[str, Any]) -> bool:
    """Another process spoils the times only if it is busy, which shows as a run that waited for its turn."""
    gaps, others = compute_clock_gaps(facts), facts.get("conditions", {}).get("otherProcesses")
    return bool(others) and (len(gaps) < TURN_RUNS or max(gaps) > TURN_MS)


def choose_clock(facts: dict[str, Any]) -> str | None:
    """None where the clocks contradict each other: the wall time must enclose the other two."""
    submit, event, wall = (usual_ms(facts, it) for it in ("submitMs", "eventMs", "wallMs"))
    if max(submit, event) > wall * (1 + SLACK_SHARE) + SLACK_MS:
        return None
    if has_missed_work(facts):
        return "wallMs"
    return "gpuMs" if event < TOO_SHORT_MS and "gpuMs" in facts["samples"] else "eventMs"
