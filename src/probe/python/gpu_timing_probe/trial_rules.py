"""Judges a trial of --tune, to choose what to try next.

A test holds these rules equal to those of analysis/trials.ts.
"""

from __future__ import annotations

import math
import statistics
from typing import Literal

from .schema import OutputDifference, Trial, TrialFailure, TrialPair

# analysis/trials.ts and analysis/speedup.ts say where each of these values comes from.
OUTPUT_TOLERANCE = 0.02
WEIGHTS_TOLERANCE = 0.3
LEAST_SPEEDUP = 1.05
CONFIDENCE = 0.99
# The medians of the two sides must show at least this share of the speed-up that the rounds show.
LEAST_SHARE_IN_MEDIANS = 1 / 3

Outcome = Literal["faster", "no-gain", "slower", "output-differs", "unverified", "skipped", "failed"]

FAILURE_TEXTS = {
    "raised": "it raised {errorType}",
    "could-not-start": "it could not start",
    "changes-result-type": "it changes the type or the shape of the result",
    "overwrites-result": "each call would overwrite the result of the last",
    "out-of-memory": "the GPU ran out of memory",
    "crashed": "its process crashed with status {status}",
    "timed-out": "it took longer than {seconds:g} s; raise --trial-time to let it finish",
    "drops-cpu-work": "it left out the CPU's own work, which new input would need",
}


def describe_failure(failure: TrialFailure) -> str:
    return FAILURE_TEXTS[failure["code"]].format(**failure)


def get_relative_error(outputs: OutputDifference) -> float:
    """An error is missing when it is not finite, or when the two results have different shapes."""
    relative = outputs.get("relative")
    return math.inf if relative is None else relative


def outputs_differ(outputs: OutputDifference | None) -> bool:
    """Outputs that could not be compared are None. They are not known to differ, nor to agree."""
    if outputs is None:
        return False
    return get_relative_error(outputs) > OUTPUT_TOLERANCE or (outputs.get("weights") or 0) > WEIGHTS_TOLERANCE


def get_round_times(pair: Trial | TrialPair) -> tuple[list[float], list[float]]:
    return pair.get("beforeMs") or [], pair.get("afterMs") or []


def compute_round_ratios(pair: Trial | TrialPair) -> list[float]:
    """Gives the speed-up of each round. A round times the code once without the cure, and once with it."""
    rounds = zip(*get_round_times(pair))
    return [before / after for before, after in rounds if before and after]


def compute_speedup(pair: Trial | TrialPair) -> float:
    return math.exp(statistics.median(map(math.log, compute_round_ratios(pair))))


def is_beyond_noise(pair: Trial | TrialPair) -> bool:
    """The sign test: if the two sides were alike, would so few rounds go against the speed-up by chance?"""
    ratios, speedup = compute_round_ratios(pair), compute_speedup(pair)
    contrary_rounds = sum(ratio <= 1 if speedup > 1 else ratio >= 1 for ratio in ratios)
    chance = sum(math.comb(len(ratios), count) for count in range(contrary_rounds + 1)) / 2 ** len(ratios)
    return chance <= (1 - CONFIDENCE) / 2


def judge_pair(pair: Trial | TrialPair) -> Outcome:
    if not compute_round_ratios(pair):
        return "skipped" if "skipped" in pair else "failed"
    if outputs_differ(pair.get("outputs")):
        return "output-differs"
    speedup = compute_speedup(pair)
    if not is_beyond_noise(pair) or max(speedup, 1 / speedup) < LEAST_SPEEDUP:
        return "no-gain"
    before_ms, after_ms = get_round_times(pair)
    ratio_of_medians = statistics.median(before_ms) / statistics.median(after_ms)
    if math.log(ratio_of_medians) / math.log(speedup) < LEAST_SHARE_IN_MEDIANS:
        return "no-gain"
    if speedup < 1:
        return "slower"
    return "faster" if pair.get("outputs") else "unverified"


def rank_candidates(trials: list[Trial]) -> list[Trial]:
    """Lists the faster trials, the best first. A second cure must gain 5% more to be worth its lines."""
    faster = [trial for trial in trials if judge_pair(trial) == "faster"]
    return sorted(faster, key=lambda trial: -compute_speedup(trial) / LEAST_SPEEDUP ** len(trial["cures"]))


def describe_pair(pair: Trial | TrialPair) -> str:
    """Describes a trial in one line, such as "2.10x, faster, output within 0.4%"."""
    if "skipped" in pair:
        return f"skipped: {pair.get('skipped')}"
    failure = pair.get("failure")
    if failure:
        return f"failed: {describe_failure(failure)}"
    outcome, speedup = judge_pair(pair), f"{compute_speedup(pair):.2f}x"
    if outcome in ("output-differs", "unverified"):
        return (
            f"{speedup}, but the output {'differs' if outcome == 'output-differs' else 'cannot be checked'}"
        )
    parts = [speedup, outcome.replace("-", " ")]
    outputs = pair.get("outputs")
    errors = (
        {"output": outputs.get("relative"), "weights' updates": outputs.get("weights")} if outputs else {}
    )
    for what, error in errors.items():
        if error is not None:
            parts.append(f"{what} within {100 * error:.2g}%" if error else f"{what} equal")
    return ", ".join(parts)


def format_trials_verdict(trials: list[Trial]) -> str:
    for trial in trials:
        fresh_pair = trial.get("again")
        if fresh_pair and judge_pair(fresh_pair) == "faster":
            heading = f"The winner is {trial['name']}: {describe_pair(fresh_pair)}."
            return "\n    ".join([f"{heading} Run these lines once:", *(trial.get("lines") or [])])
    outcomes = set(map(judge_pair, trials))
    is_unconfirmed = any("again" not in trial for trial in rank_candidates(trials))
    if is_unconfirmed or any(trial.get("skipped") == "stopped" for trial in trials):
        return "Stopped before a winner was confirmed."
    if outcomes <= {"skipped", "failed"}:
        return f"Nothing was tried: {'no cure could run' if 'failed' in outcomes else 'no cure applies'}."
    if "unverified" in outcomes:
        return (
            "No winner: a cure was faster, but its output cannot be checked. Return a result that repeats, "
            "holds only data, and keeps classes and counts as integers."
        )
    return "Nothing helped."
