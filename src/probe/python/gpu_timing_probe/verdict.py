"""Words the short verdict for machines without Node: which clock to trust, and any reason for doubt.

test/probe/timeline.test.ts checks that it agrees with the analysis on every stored recording.
"""

from __future__ import annotations

from .clocks import TOO_SHORT_MS, Clock, choose_clock, compute_median_ms, is_gpu_shared
from .schema import Measurement

# In these texts, {call} becomes "step" for a script.
CLOCK_MEANINGS: dict[Clock, str] = {
    "submitMs": "a timer with no sync: only how long the {call} held the CPU",
    "eventMs": "between CUDA events, on the current stream",
    "wallMs": "a timer that waits for the whole GPU",
    "gpuMs": "the GPU alone, with the launches hidden",
    "freeMs": "a step as the script's loop runs free",
}
# The reasons to doubt the times, the gravest first. Each key is the code of a finding in src/analysis/.
DOUBTS = {
    "inconsistent-clocks": "The events show more time than passed on the wall clock. Measure again.",
    "no-gpu-work": "Nothing ran on the GPU. Move the model and its input there with .cuda().",
    "missed-work": "The events miss work on another stream. End the {call} by waiting for it: with "
    "torch.cuda.current_stream().wait_stream(other), or in JAX with block_until_ready().",
    "output-differs": "The timed output differs from a synchronous call's. Look for a race between streams.",
    "launch-blocking": "CUDA_LAUNCH_BLOCKING makes every launch wait. Unset it and measure again.",
    "shared-gpu": "Another process worked on the GPU. Free the GPU and measure again.",
    "profiled": "A profiler inflated these times. Measure again without it.",
    "not-finite": "The result holds NaN or infinity. Unless it is a mask, check the inputs.",
    "debug-mode": "Anomaly detection is on, and slows every {call}. Turn it off.",
    "too-short": "The {call} is so short that the events mostly time its launch.",
}


def has_no_gpu_work(measurement: Measurement) -> bool:
    if "timeline" in measurement:
        return not measurement["timeline"]["totals"]
    kernels = measurement.get("kernels")
    return kernels is not None and kernels["count"] == 0 and not kernels.get("waitMs")


def find_gravest_doubt(measurement: Measurement) -> str | None:
    trusted_clock = choose_clock(measurement)
    conditions, output = measurement.get("conditions", {}), measurement.get("output")
    applies = {
        "inconsistent-clocks": trusted_clock is None,
        "no-gpu-work": has_no_gpu_work(measurement),
        "missed-work": trusted_clock == "wallMs",
        "output-differs": output and output["check"] == "differs",
        "launch-blocking": conditions.get("launchBlocking"),
        "shared-gpu": is_gpu_shared(measurement),
        "profiled": conditions.get("profiled"),
        "not-finite": output and output.get("notFinite"),
        "debug-mode": measurement.get("execution", {}).get("anomalyMode"),
        "too-short": compute_median_ms(measurement, "eventMs") < TOO_SHORT_MS,
    }
    return next((code for code in DOUBTS if applies[code]), None)


def format_verdict(measurement: Measurement) -> str:
    trusted_clock, doubt = choose_clock(measurement), find_gravest_doubt(measurement)
    call = "step" if "script" in measurement else "call"
    if "freeMs" in measurement["samples"]:
        trusted_clock = "freeMs"
    lines = [f"{measurement['workload']['name']} on {measurement['device']['name']}, medians:"]
    for clock, meaning in CLOCK_MEANINGS.items():
        if clock in measurement["samples"]:
            label, median = clock.replace("Ms", ""), f"{compute_median_ms(measurement, clock):.4g} ms"
            mark = "  <- trust this one" if clock == trusted_clock else ""
            lines.append(f"  {label:<7}{median:<12}{meaning.format(call=call)}{mark}")
    lines.append(DOUBTS[doubt].format(call=call) if doubt else "Nothing casts doubt on these times.")
    if measurement.get("conditions", {}).get("afterProfiler"):
        lines.append("An earlier measure() left the profiler attached, which slows launches. Restart Python.")
    lines.append(f"Whether the {call} wastes time is not judged here: the report does that.")
    return "\n".join(lines)
