"""The short verdict, for machines without Node: which clock to trust, and what casts doubt on the times."""

from __future__ import annotations

from typing import Any

from .clocks import TOO_SHORT_MS, choose_clock, is_gpu_shared, usual_ms

CLOCK_MEANINGS = {
    "submitMs": "a timer with no sync: only how long the call held the CPU",
    "eventMs": "between CUDA events, on the current stream",
    "wallMs": "a timer that waits for the whole GPU",
    "gpuMs": "the GPU alone, with the launches hidden",
}
# By the analysis's codes, the gravest first.
DOUBTS = {
    "inconsistent-clocks": "The events show more time than passed on the wall clock. Measure again.",
    "no-gpu-work": "Nothing ran on the GPU. Move the model and its input there with .cuda().",
    "missed-work": "The events miss work on another stream. End the call by waiting for it: with "
    "torch.cuda.current_stream().wait_stream(other), or in JAX with block_until_ready().",
    "output-differs": "The timed output differs from a synchronous call's. Look for a race between streams.",
    "launch-blocking": "CUDA_LAUNCH_BLOCKING makes every launch wait. Unset it and measure again.",
    "shared-gpu": "Another process worked on the GPU. Free the GPU and measure again.",
    "profiled": "A profiler inflated these times. Measure again without it.",
    "not-finite": "The result holds NaN or infinity. Unless it is a mask, check the inputs.",
    "debug-mode": "Anomaly detection is on, and slows every step. Turn it off.",
    "too-short": "The call is so short that the events mostly time its launch.",
}


def find_gravest_doubt(facts: dict[str, Any]) -> str | None:
    conditions, output, trusted = facts.get("conditions", {}), facts.get("output", {}), choose_clock(facts)
    kernels, timeline = facts.get("kernels", {}), facts.get("timeline")
    is_unused = not timeline["totals"] if timeline else kernels.get("count") == 0 == kernels.get("waitMs", 0)
    found = {
        "inconsistent-clocks": trusted is None,
        "no-gpu-work": is_unused,
        "missed-work": trusted == "wallMs",
        "output-differs": output.get("check") == "differs",
        "launch-blocking": conditions.get("launchBlocking"),
        "shared-gpu": is_gpu_shared(facts),
        "profiled": conditions.get("profiled"),
        "not-finite": output.get("notFinite"),
        "debug-mode": facts.get("execution", {}).get("anomalyMode"),
        "too-short": usual_ms(facts, "eventMs") < TOO_SHORT_MS,
    }
    return next((code for code in DOUBTS if found[code]), None)


def format_verdict(facts: dict[str, Any]) -> str:
    trusted, doubt = choose_clock(facts), find_gravest_doubt(facts)
    lines = [f"{facts['workload']['name']} on {facts['device']['name']}, medians:"]
    for clock in facts["samples"]:
        mark = "  <- trust this one" if clock == trusted else ""
        lines.append(
            f"  {clock[:-2]:<7}{f'{usual_ms(facts, clock):.4g} ms':<12}{CLOCK_MEANINGS[clock]}{mark}"
        )
    lines.append(DOUBTS[doubt] if doubt else "Nothing casts doubt on these times.")
    if facts.get("conditions", {}).get("afterProfiler"):
        lines.append("An earlier measure() left the profiler attached, which slows launches. Restart Python.")
    return "\n".join([*lines, "Whether the call wastes time is not judged here: the report does that."])
