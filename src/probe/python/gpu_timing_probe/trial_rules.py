"""Judges a trial, to choose what to try next. A test holds these rules to analysis/trials.ts."""

from __future__ import annotations

import math
import statistics
from typing import Any

# analysis/trials.ts and analysis/speedup.ts say where each of these comes from.
OUTPUT_TOLERANCE, WEIGHTS_TOLERANCE, LEAST_SPEEDUP, CONFIDENCE, BORNE_OUT = 0.02, 0.3, 1.05, 0.99, 1 / 3


def outputs_differ(outputs: dict[str, Any] | None) -> bool:
    return outputs is not None and (
        outputs.get("relative", math.inf) > OUTPUT_TOLERANCE or outputs.get("weights", 0) > WEIGHTS_TOLERANCE
    )


def compute_round_ratios(pair: dict[str, Any]) -> list[float]:
    return [a / b for a, b in zip(pair.get("beforeMs", []), pair.get("afterMs", [])) if a and b]


def compute_speedup(pair: dict[str, Any]) -> float:
    return math.exp(statistics.median(map(math.log, compute_round_ratios(pair))))


def judge_pair(pair: dict[str, Any]) -> str:
    ratios = compute_round_ratios(pair)
    if not ratios:
        return "skipped" if "skipped" in pair else "failed"
    if outputs_differ(pair.get("outputs")):
        return "output-differs"
    speedup, rounds = compute_speedup(pair), len(ratios)
    against = sum(each <= 1 if speedup > 1 else each >= 1 for each in ratios)
    # The sign test: the chance that so few rounds would disagree if the two sides were alike.
    chance = sum(math.comb(rounds, each) for each in range(against + 1)) / 2**rounds
    if chance > (1 - CONFIDENCE) / 2 or max(speedup, 1 / speedup) < LEAST_SPEEDUP:
        return "no-gain"
    before, after = (statistics.median(pair[side]) for side in ("beforeMs", "afterMs"))
    if math.log(before / after) / math.log(speedup) < BORNE_OUT:  # The medians barely show the gain.
        return "no-gain"
    return "slower" if speedup < 1 else "faster" if pair.get("outputs") else "unverified"


def rank_candidates(trials: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The best first. Two cures together must beat each alone by enough to be worth the second."""
    faster = [each for each in trials if judge_pair(each) == "faster"]
    return sorted(faster, key=lambda it: -compute_speedup(it) / LEAST_SPEEDUP ** len(it["cures"]))


def describe_pair(pair: dict[str, Any]) -> str:
    outcome = judge_pair(pair)
    if outcome in ("skipped", "failed"):
        return f"{outcome}: {pair[outcome]}"
    if outcome in ("output-differs", "unverified"):
        fault = "differs" if outcome == "output-differs" else "cannot be checked"
        return f"{compute_speedup(pair):.2f}x, but the output {fault}"
    outputs = pair.get("outputs") or {}
    errors = {"output": outputs.get("relative"), "weights' updates": outputs.get("weights")}
    known = [
        f"{what} within {100 * error:.2g}%" if error else f"{what} equal"
        for what, error in errors.items()
        if error is not None
    ]
    return ", ".join([f"{compute_speedup(pair):.2f}x", outcome.replace("-", " "), *known])


def format_trials_verdict(trials: list[dict[str, Any]]) -> str:
    for trial in trials:
        if judge_pair(trial.get("again", {})) == "faster":
            heading = f"The winner is {trial['name']}: {describe_pair(trial['again'])}."
            return "\n    ".join([f"{heading} Run these lines once:", *trial["lines"]])
    outcomes = {judge_pair(it) for it in trials}
    is_unconfirmed = any("again" not in it for it in rank_candidates(trials))
    if is_unconfirmed or any(it.get("skipped") == "stopped" for it in trials):
        return "Stopped before a winner was confirmed."
    if outcomes <= {"skipped", "failed"}:
        return f"Nothing was tried: {'no cure could run' if 'failed' in outcomes else 'no cure applies'}."
    if "unverified" in outcomes:
        return (
            "No winner: a cure was faster, but its output cannot be checked. Return a result that repeats, "
            "holds only data, and keeps classes and counts as integers."
        )
    return "Nothing helped."
