"""Compares the probe with triton's do_bench on a real GPU: python scripts/accuracy.py

Needs PyTorch, torchvision and Triton. Prints a Markdown table, and fails if a ratio is off by over 3%.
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
import gpu_timing_probe as probe  # noqa: E402

ALTERNATIONS = 5
TOLERANCE = 0.03


def matmul() -> Callable[[], Any]:
    a, b = torch.randn(2, 8192, 8192, device="cuda")
    return lambda: a @ b


def resnet50() -> Callable[[], Any]:
    model = torchvision.models.resnet50().cuda().eval()
    images = torch.randn(256, 3, 224, 224, device="cuda")
    return lambda: model(images)


WORKLOADS: dict[str, Callable[[], Callable[[], Any]]] = {
    "matmul 8192, fp32": matmul,
    "Linear 8192, batch 16384, fp32": lambda: probe.linear().call,
    "ResNet-50, batch 256": resnet50,
}


def one_alternation(call: Callable[[], Any]) -> dict[str, float]:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        measurement = probe.measure(call, output=None)
    event_ms = statistics.median(measurement["samples"]["eventMs"])
    # A card at its power limit slows down within a second, so both must load it equally long.
    defaults = probe.Options()
    warmup_ms, timed_ms = defaults.warmup_seconds * 1000, defaults.samples * event_ms
    return {
        "probe": event_ms,
        "do_bench": do_bench(call, warmup=warmup_ms, rep=timed_ms, return_mode="median"),
        "do_bench, defaults": do_bench(call, return_mode="median"),
        "torch.utils.benchmark": Timer("call()", globals={"call": call}).blocked_autorange().median * 1000,
        "profiler's kernels": measurement["kernels"]["sumMs"],
    }


def main() -> int:
    probe.open_device(None)
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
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
    return 0 if accurate else 1


if __name__ == "__main__":
    sys.exit(main())
