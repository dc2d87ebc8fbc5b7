"""Compares the probe with other tools on a real GPU: python scripts/accuracy.py [long|short]

Needs PyTorch, torchvision and Triton. Prints Markdown tables. It fails if a long call is over 3% from
do_bench, or if the GPU alone is over 1.5 µs from the profiler for a short kernel.
"""

from __future__ import annotations

import contextlib
import io
import statistics
import sys
from pathlib import Path
from typing import Any, Callable

import torch
import torchvision
from torch.utils.benchmark import Timer
from triton.testing import do_bench

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "src" / "probe" / "torch"))
from gpu_timing_probe import measure as measure_with_probe  # noqa: E402
from gpu_timing_probe.built_in import build_linear_workload  # noqa: E402
from gpu_timing_probe.device import open_device  # noqa: E402
from gpu_timing_probe.options import Options  # noqa: E402
from gpu_timing_probe.profiling import record_trace  # noqa: E402
from gpu_timing_probe.steps import finish  # noqa: E402
from gpu_timing_probe.stopwatch import CacheFlush, Stopwatch  # noqa: E402

ALTERNATIONS = 5
TOLERANCE = 0.03
SHORT_TOLERANCE_US = 1.5
PROFILED_CALLS = 50


def matmul() -> Callable[[], Any]:
    a, b = torch.randn(2, 8192, 8192, device="cuda")
    return lambda: a @ b


def resnet50() -> Callable[[], Any]:
    model = torchvision.models.resnet50().cuda().eval()
    images = torch.randn(256, 3, 224, 224, device="cuda")
    return lambda: model(images)


WORKLOADS: dict[str, Callable[[], Callable[[], Any]]] = {
    "matmul 8192, fp32": matmul,
    "Linear 8192, batch 16384, fp32": lambda: build_linear_workload().call,
    "ResNet-50, batch 256": resnet50,
}


def short_kernels() -> dict[str, Callable[[], Any]]:
    values, scores = torch.rand(1024, device="cuda"), torch.rand(4096, 1024, device="cuda")
    weight, row = (torch.randn(rows, 4096, device="cuda", dtype=torch.float16) for rows in (4096, 1))
    return {
        "add, 1,024 values": lambda: values + 1,
        "fp16 Linear 4096, batch 1": lambda: torch.nn.functional.linear(row, weight),
        "softmax, 4096 by 1024": lambda: scores.softmax(-1),
    }


def quietly_measured(call: Callable[[], Any], **options: Any) -> dict[str, Any]:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        return measure_with_probe(call, output=None, **options)


def one_alternation(call: Callable[[], Any]) -> dict[str, float]:
    measurement = quietly_measured(call)
    event_ms = statistics.median(measurement["samples"]["eventMs"])
    # A card at its power limit slows down within a second, so both must load it equally long.
    defaults = Options()
    warmup_ms, timed_ms = defaults.warmup_seconds * 1000, defaults.runs * event_ms
    return {
        "probe": event_ms,
        "do_bench": do_bench(call, warmup=warmup_ms, rep=timed_ms, return_mode="median"),
        "do_bench, defaults": do_bench(call, return_mode="median"),
        "torch.utils.benchmark": Timer("call()", globals={"call": call}).blocked_autorange().median * 1000,
        "profiler's kernels": measurement["kernels"]["sumMs"],
    }


def long_calls_agree() -> bool:
    print(f"Medians of {ALTERNATIONS} alternations in ms, with the median ratio of the probe to each.\n")
    accurate = True
    for index, (name, make) in enumerate(WORKLOADS.items()):
        call = make()
        with torch.no_grad():
            rounds = [one_alternation(call) for _ in range(ALTERNATIONS)]
        tools = list(rounds[0])
        if index == 0:
            print(f"| Workload | {' | '.join(tools)} |\n|---|{'---|' * len(tools)}")
        times = {tool: statistics.median(each[tool] for each in rounds) for tool in tools}
        ratios = {
            tool: statistics.median(each["probe"] / each[tool] for each in rounds) for tool in tools[1:]
        }
        cells = [f"{times[tool]:.2f} ({ratio:.3f})" for tool, ratio in ratios.items()]
        print(f"| {name} | {times['probe']:.2f} | {' | '.join(cells)} |", flush=True)
        accurate &= abs(ratios["do_bench"] - 1) <= TOLERANCE
    return accurate


def profiled_kernels_us(call: Callable[[], Any], cache: str) -> float:
    device = torch.cuda.current_device()
    stopwatch = Stopwatch(device, [CacheFlush(device)] if cache == "cold" else [])
    calls = finish(record_trace(stopwatch, call, PROFILED_CALLS)).list_calls()
    return statistics.median(sum(kernel["dur"] for kernel in work) for _, work in calls)


def short_kernels_agree() -> bool:
    print("Medians in µs, with the difference from the profiler's kernel time.\n")
    print("| Kernel | Cache | Profiler | GPU alone | Events | do_bench |\n|---|---|---|---|---|---|")
    accurate = True
    for name, call in short_kernels().items():
        for cache in ("warm", "cold"):
            samples = quietly_measured(call, cache=cache, warmup_time=0.3)["samples"]
            times = [statistics.median(samples[clock]) * 1000 for clock in ("gpuMs", "eventMs")]
            if cache == "cold":  # do_bench always flushes the cache.
                times.append(do_bench(call, return_mode="median") * 1000)
            kernels = profiled_kernels_us(call, cache)
            cells = [f"{each:.1f} ({each - kernels:+.1f})" for each in times]
            print(f"| {name} | {cache} | {kernels:.1f} | {' | '.join(cells)} |", flush=True)
            accurate &= abs(times[0] - kernels) <= SHORT_TOLERANCE_US
    return accurate


def main() -> int:
    checks = {"short": short_kernels_agree, "long": long_calls_agree}
    open_device(None)
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    results = [checks[name]() for name in sys.argv[1:] or checks]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
