"""The short verdict, for machines without Node. A test checks it against the full analysis."""

from __future__ import annotations

import statistics
from typing import Any

# The gravest first. The cure for waste depends on more facts, so that is left to the report.
PROBLEMS = {
    "inconsistent-clocks": "The events show more time than passed on the wall clock. Measure again.",
    "no-gpu-work": "Nothing ran on the GPU. Move the model and its input there with .cuda().",
    "missed-work": "The events miss work on another stream. End the call by waiting for it: with "
    "torch.cuda.current_stream().wait_stream(other), or in JAX with block_until_ready().",
    "output-differs": "The timed output differs from a synchronous call's. Look for a race between streams.",
    "launch-blocking": "CUDA_LAUNCH_BLOCKING makes every launch wait. Unset it and measure again.",
    "shared-gpu": "Another process had the GPU open. Free the GPU and measure again.",
    "profiled": "A profiler inflated these times. Measure again without it.",
    "not-finite": "The result holds NaN or infinity. Unless it is a mask, check the inputs.",
    "slow-tail": "Some runs are far slower than the median.",
    "debug-mode": "Anomaly detection is on, and slows every step. Turn it off.",
    "gpu-idle": "The GPU idles for much of the call, waiting for the CPU.",
    "hidden-sync": "The call waits for the GPU inside.",
    "autograd-on": "Autograd builds a graph that nothing uses. Call the model under torch.no_grad().",
    "too-short": "The call is so short that the events mostly time its launch.",
}


def clocks_contradict(facts: dict[str, Any]) -> bool:
    submit, event, wall = (
        statistics.median(facts["samples"][it]) for it in ("submitMs", "eventMs", "wallMs")
    )
    return max(submit, event) > 1.05 * wall + 0.02


def misses_work(facts: dict[str, Any]) -> bool:
    samples, batch = facts["samples"], facts.get("batch", {})
    gaps = sorted(wall - event for wall, event in zip(samples["wallMs"], samples["eventMs"]))
    allowance = max(
        0.15, statistics.median(samples["eventMs"]) * 1e-4, 2 * facts.get("emptyCall", {}).get("wallMs", 0)
    )

    def exceeds(limit: float) -> bool:
        return gaps[(len(gaps) - 1) // 4] > limit or statistics.median(gaps) > 2 * limit

    if not facts.get("conditions", {}).get("otherProcesses"):
        return exceeds(allowance)
    missed_in_batch = bool(batch) and batch["wallMs"] - batch["eventMs"] > allowance + 5 / batch["calls"]
    return exceeds(allowance + 5) or (exceeds(allowance) and missed_in_batch)


def gravest_problem(facts: dict[str, Any]) -> str | None:
    usual = {clock: statistics.median(series) for clock, series in facts["samples"].items()}
    conditions, output, autograd = (facts.get(key, {}) for key in ("conditions", "output", "autograd"))
    kernels, timeline, missed = facts.get("kernels", {}), facts.get("timeline"), misses_work(facts)
    runs = facts["samples"]["wallMs" if missed else "eventMs"]
    total, submit = statistics.median(runs), usual["submitMs"]
    busy = timeline["busyUs"] / 1000 if timeline else kernels.get("sumMs", total)
    watched = min(busy, sum(max(0, it["waitMs"] - 0.03 * it["count"]) for it in facts.get("syncs", [])))
    waiting = min(submit, max(kernels.get("waitMs", 0), watched))
    starved = total - usual["gpuMs"] if "gpuMs" in usual else min(total - busy, submit - waiting)
    execution = facts.get("execution", {})
    is_small_and_compiled = execution.get("compiled") and not execution.get("graphed") and busy < total / 4
    idles = kernels.get("count") and (starved > max(0.25 * total, 0.1) or is_small_and_compiled)
    slow_runs = sum(each > 1.5 * total for each in runs)
    found = {
        "inconsistent-clocks": clocks_contradict(facts),
        "no-gpu-work": not timeline["totals"] if timeline else kernels.get("count") == 0 == waiting,
        "missed-work": missed,
        "output-differs": output.get("check") == "differs",
        "launch-blocking": conditions.get("launchBlocking"),
        "shared-gpu": conditions.get("otherProcesses"),
        "profiled": conditions.get("profiled"),
        "not-finite": output.get("notFinite"),
        "slow-tail": slow_runs > 1 and statistics.mean(runs) - total > max(0.25 * total, 0.05),
        "debug-mode": execution.get("anomalyMode"),
        "gpu-idle": idles,
        "hidden-sync": waiting > max(0.2 * total, 0.05),
        "autograd-on": autograd.get("graph") and autograd.get("backward") is False,
        "too-short": total < 0.05,
    }
    return next((problem for problem in PROBLEMS if found[problem]), None)


def clock_to_trust(facts: dict[str, Any]) -> str | None:
    if clocks_contradict(facts):
        return None
    if misses_work(facts):
        return "wallMs"
    is_short = statistics.median(facts["samples"]["eventMs"]) < 0.05
    return "gpuMs" if is_short and "gpuMs" in facts["samples"] else "eventMs"


def verdict(facts: dict[str, Any]) -> str:
    meanings = {
        "submitMs": "a timer with no sync: only how long the call held the CPU",
        "eventMs": "between CUDA events, on the current stream",
        "wallMs": "a timer that waits for the whole GPU",
        "gpuMs": "the GPU alone, with the launches hidden",
    }
    trusted, problem = clock_to_trust(facts), gravest_problem(facts)
    lines = [f"{facts['workload']['name']} on {facts['device']['name']}, medians:"]
    for clock, samples in facts["samples"].items():
        mark = "  <- trust this one" if clock == trusted else ""
        lines.append(f"  {clock[:-2]:<7}{f'{statistics.median(samples):.4g} ms':<12}{meanings[clock]}{mark}")
    lines.append(PROBLEMS[problem] if problem else "Nothing casts doubt on these times.")
    if facts.get("conditions", {}).get("afterProfiler"):
        lines.append("An earlier measure() left the profiler attached, which slows launches. Restart Python.")
    return "\n".join(lines)
