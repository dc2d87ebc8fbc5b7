"""Times one call by three clocks. docs/method.md explains them."""

from __future__ import annotations

import statistics
import time
from typing import Any, Callable, NamedTuple, Sequence

from .basics import WINDOWS, torch
from .steps import Steps, finish, script_step


class Timing(NamedTuple):
    # The CPU's time until the call returned.
    submit_ms: float
    # The GPU's time between two CUDA events around the call.
    event_ms: float
    # The CPU's time until every GPU in use was idle.
    wall_ms: float


class CacheFlush:
    """Evicts the GPU's L2 cache by writing several times its size."""

    def __init__(self, device: int) -> None:
        cache_bytes = getattr(torch.cuda.get_device_properties(device), "L2_cache_size", 2**26)
        self.buffer = torch.empty([4 * cache_bytes], dtype=torch.int8, device="cuda")

    def __call__(self) -> None:
        self.buffer.zero_()


class Stopwatch:
    def __init__(self, device: int, before_each_run: Sequence[Callable[[], Any]] = ()) -> None:
        self.before_each_run = before_each_run
        self.stream = torch.cuda.current_stream(device)
        self.start = torch.cuda.Event(enable_timing=True)
        self.end = torch.cuda.Event(enable_timing=True)
        self.devices = [device]
        # The last call's result is kept, so that it is not freed while the clocks run.
        self.output: Any = None
        self.end.record(self.stream)  # PyTorch creates an event at its first record().

    def find_devices(self) -> None:
        """Adds each GPU that PyTorch has memory on, since a sync waits for only one device."""
        unused = [device for device in range(torch.cuda.device_count()) if device not in self.devices]
        self.devices += filter(torch.cuda.memory_reserved, unused)

    def wait_until_idle(self) -> None:
        for device in self.devices:
            torch.cuda.synchronize(device)

    def make_ready(self) -> None:
        """Runs the untimed preparations. The last output is freed here, so that freeing it is not timed."""
        self.output = None
        for prepare in self.before_each_run:
            prepare()
        self.find_devices()
        # A long wait leaves the CPU's caches cold, and a cold record() would lengthen the wall time.
        self.start.record(self.stream)
        self.wait_until_idle()

    def time(self, call: Callable[[], Any], first: bool = False) -> Timing:
        return finish(self.time_step(call, first))

    def time_step(self, call: Callable[[], Any], first: bool = False) -> Steps[Timing]:
        """Times one call in the pattern that the video teaches. A `first` call may start on another GPU."""
        self.make_ready()
        began = time.perf_counter()
        self.start.record(self.stream)
        if WINDOWS:  # The Windows driver holds the event back until something flushes the queue.
            self.stream.query()
        called = time.perf_counter()
        # This is run_step() written out, since making its generator would count in the time.
        self.output = (yield) if call is script_step else call()
        returned = time.perf_counter()
        self.end.record(self.stream)
        if first:
            self.find_devices()
        self.wait_until_idle()
        idle = time.perf_counter()
        return Timing((returned - called) * 1000, self.start.elapsed_time(self.end), (idle - began) * 1000)

    def time_behind_spin(self, call: Callable[[], Any], spin_cycles: float) -> float | None:
        """Queues the call behind a spinning kernel. Gives its event time, or None if the spin ended first."""
        self.make_ready()
        torch.cuda._sleep(int(spin_cycles))  # It ends by itself, so a sync in the call cannot deadlock.
        self.start.record(self.stream)
        self.output = call()
        self.end.record(self.stream)
        was_queued_in_time = not self.start.query()
        self.wait_until_idle()
        return self.start.elapsed_time(self.end) if was_queued_in_time else None


def compute_medians(timings: Sequence[Timing]) -> Timing:
    return Timing(*map(statistics.median, zip(*timings)))
