"""Measures this card's own limits, with a large matmul in each precision and a large copy."""

from __future__ import annotations

import contextlib
import math
from typing import Any, Callable, Iterator

from .basics import SEED, now_ms, run_optional_part, torch
from .device import uses_tf32
from .schema import OperatorRow, PartialMeasurement
from .switches import read_switches, write_switches

# The sizes are tried in turn, until a matmul takes long enough to fill the card.
MATMUL_SIZES, LONG_MATMUL_MS = (1024, 2048, 4096, 8192), 1.3
# An idle card needs this long to raise its clocks.
PEAK_WARMUP_MS = 60
COPIED_BYTES, COPIES_IN_A_ROW = 2**28, 4
# cuBLAS needs some memory of its own.
SPARE_BYTES = 2**26


@contextlib.contextmanager
def set_tf32(is_on: bool) -> Iterator[None]:
    """From PyTorch 2.9 this sets only fp32_precision, since the older setting may raise when it is read."""
    matmul = torch.backends.cuda.matmul
    if hasattr(torch.backends, "fp32_precision"):
        before, matmul.fp32_precision = matmul.fp32_precision, "tf32" if is_on else "ieee"
        try:
            yield
        finally:
            matmul.fp32_precision = "none"  # It may have been inherited from the global switch.
            if matmul.fp32_precision != before:
                matmul.fp32_precision = before
    else:
        before = torch.get_float32_matmul_precision()
        torch.set_float32_matmul_precision("high" if is_on else "highest")
        try:
            yield
        finally:
            torch.set_float32_matmul_precision(before)


def time_fastest_run(work: Callable[[], Any], for_ms: float = 0) -> float:
    """The runs are queued back to back, so that the fastest has no launch in its time."""
    best_ms, deadline_ms, stream = math.inf, now_ms() + for_ms, torch.cuda.current_stream()
    while best_ms == math.inf or now_ms() < deadline_ms:
        events = [torch.cuda.Event(enable_timing=True) for _ in range(5)]
        for event in events:
            work()
            event.record(stream)
        torch.cuda.synchronize()
        best_ms = min(best_ms, *(start.elapsed_time(end) for start, end in zip(events, events[1:])))
    return best_ms


def allocate_source_and_target(shape: list[int], dtype: Any) -> tuple[Any, Any]:
    """The source is random, because zeros draw less power and run faster than real data."""
    torch.cuda.empty_cache()
    if torch.cuda.mem_get_info()[0] < 2 * math.prod(shape) * torch.finfo(dtype).bits // 8 + SPARE_BYTES:
        raise MemoryError("the GPU has too little free memory")
    source = torch.randn(
        shape, generator=torch.Generator("cuda").manual_seed(SEED), dtype=dtype, device="cuda"
    )
    return source, torch.empty_like(source)


def measure_matmul_tflops(dtype: Any, in_tf32: bool = False) -> float | None:
    def measure_at_size(size: int) -> float | None:
        """Gives None if this size is too small to fill the card."""
        source, target = allocate_source_and_target([size, size], dtype)

        def multiply() -> None:
            torch.mm(source, source.t(), out=target)  # Autocast leaves an operator with `out` alone.

        if size < MATMUL_SIZES[-1] and time_fastest_run(multiply) < LONG_MATMUL_MS:
            return None
        return 2 * size**3 / time_fastest_run(multiply, PEAK_WARMUP_MS) / 1e9

    with set_tf32(in_tf32):
        matmul = torch.backends.cuda.matmul
        if dtype == torch.float32 and uses_tf32(matmul, matmul) != in_tf32:  # The environment overrides it.
            return None
        return next(filter(None, map(measure_at_size, MATMUL_SIZES)))


def measure_copy_bandwidth() -> float:
    source, target = allocate_source_and_target([COPIED_BYTES // 4], torch.float32)
    ms = time_fastest_run(lambda: [target.copy_(source) for _ in range(COPIES_IN_A_ROW)], PEAK_WARMUP_MS)
    return 2 * COPIED_BYTES * COPIES_IN_A_ROW / ms / 1e6


def has_double_input(operator: OperatorRow) -> bool:
    inputs = zip(operator.get("shapes") or [], operator.get("types") or [])
    # The profiler lists a Python number as a double too, but gives it no shape.
    return any(shape and "double" in type_name for shape, type_name in inputs)


def measure_peaks(operators: list[OperatorRow]) -> PartialMeasurement:
    """Measures fp64, which is slow on most cards, only if one of the workload's `operators` uses it."""

    def measure_tflops(field: str, dtype: Any, in_tf32: bool = False) -> float | None:
        return run_optional_part(f"Measuring the card's {field}", measure_matmul_tflops, dtype, in_tf32)

    uses_doubles = any(map(has_double_input, operators))
    is_from_ampere = torch.cuda.get_device_capability(torch.cuda.current_device())[0] >= 8
    # In deterministic mode, cuBLAS refuses to run without a variable in the environment.
    modes = {name: value for name, value in read_switches().items() if name.startswith("deterministic")}
    try:
        write_switches(dict.fromkeys(modes, False))
        return {
            "peaks": {
                "halfTflops": measure_tflops(
                    "halfTflops", torch.bfloat16 if is_from_ampere else torch.float16
                ),
                "tf32Tflops": measure_tflops("tf32Tflops", torch.float32, True) if is_from_ampere else None,
                "fp32Tflops": measure_tflops("fp32Tflops", torch.float32),
                "fp64Tflops": measure_tflops("fp64Tflops", torch.float64) if uses_doubles else None,
                "gbPerSecond": run_optional_part("Measuring the card's gbPerSecond", measure_copy_bandwidth),
            }
        }
    finally:
        write_switches(modes)
        torch.cuda.empty_cache()
