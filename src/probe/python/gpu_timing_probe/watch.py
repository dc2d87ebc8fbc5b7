"""Watches one call from Python: where it waits, its memory, its modes and what it returns."""

from __future__ import annotations

import collections
import sys
import time
import warnings
from typing import Any, Callable

from .basics import torch
from .references import list_items, find_captured_modules, find_tensors, walk
from .call_stack import (
    StackFrame,
    is_probe_file,
    list_public_functions,
    describe_line,
    copy_stack,
    find_user_frames,
)
from .library_calls import LibraryCalls
from .workload_run import WorkloadRun

# PyTorch's sync warning misses these functions, so they are watched by name.
EXPLICIT_SYNCS = {
    "_cuda_synchronize": "synchronize",
    "synchronize": "synchronize",
    "_cuda_emptyCache": "empty_cache",
}
MAX_SYNC_SITES = 16
# The C functions behind the modes that a call may switch on and off again before it returns.
MODE_SETTERS = ("set_anomaly_enabled", "_set_cudnn_benchmark")


class CallWatch:
    """Times the call's syncs without torch.profiler, under which a slower CPU waits less or not at all.

    PyTorch warns just after each sync. The wait is the time since the last function call or return before it.
    """

    def __init__(self) -> None:
        self.last_seen = time.perf_counter()
        self.last_called: str | None = None
        self.waits: list[tuple[tuple[StackFrame, ...], str | None, float]] = []
        self.modes = {"anomalyMode": False, "cudnnBenchmark": False}
        self.jits = False
        self.libraries = LibraryCalls()
        self.note_modes()

    def note_modes(self) -> None:
        self.modes["anomalyMode"] |= torch.is_anomaly_enabled()
        self.modes["cudnnBenchmark"] |= bool(torch.backends.cudnn.benchmark)

    def on_python_event(self, frame: Any, event: str, function: Any) -> None:
        if event == "call":
            self.libraries.on_call(frame)
        if event == "call" and frame.f_code.co_name == "jit":
            # JAX wraps jit to tidy its tracebacks, and calls it itself for an operation that is not compiled.
            modules = [it.module for it in copy_stack(frame) if it.module != "jax._src.traceback_util"]
            self.jits |= [it.startswith("jax.") for it in modules[:2]] == [True, False]
        if event == "c_return" and function.__name__ in MODE_SETTERS:
            self.note_modes()
        if event == "c_return" and function.__name__ in EXPLICIT_SYNCS:
            self.note(frame, time.perf_counter())
        elif not (is_probe_file(file := frame.f_code.co_filename) or file.endswith("warnings.py")):
            self.last_called = function.__name__ if event == "c_call" else None
            self.last_seen = time.perf_counter()

    def on_warning(self, message: Any, *_: Any) -> None:
        now, frame = time.perf_counter(), sys._getframe(1)
        while frame.f_back and frame.f_code.co_filename.endswith("warnings.py"):
            frame = frame.f_back
        if "synchronizing CUDA operation" in str(message):
            self.note(frame, now)

    def note(self, frame: Any, now: float) -> None:
        name, wait_ms = self.last_called, (now - self.last_seen) * 1000
        # The backward pass hands its warnings over when it ends, so its time is not a wait.
        if name == "run_backward":
            name, wait_ms = "backward", 0.0
        self.waits.append((copy_stack(frame), EXPLICIT_SYNCS.get(name or "", name), wait_ms))
        self.last_seen = time.perf_counter()

    def watch(self, call: Callable[[], Any]) -> Any:
        mode, python_profiler = torch.cuda.get_sync_debug_mode(), sys.getprofile()
        with warnings.catch_warnings():
            warnings.simplefilter("always")
            warnings.showwarning = self.on_warning
            torch.cuda.set_sync_debug_mode("warn")
            if python_profiler is None:
                sys.setprofile(self.on_python_event)
            try:
                self.last_seen = time.perf_counter()
                return call()
            finally:
                if python_profiler is None:
                    sys.setprofile(None)
                torch.cuda.set_sync_debug_mode(mode)

    def longest_syncs(self, with_text: bool) -> list[dict[str, Any]]:
        sites: dict[tuple[StackFrame, str | None, str | None], list[float]] = collections.defaultdict(list)
        for stack, call, wait_ms in self.waits:
            if stack:
                place = next(iter(find_user_frames(stack)), 0)
                sites[stack[place], next(iter(list_public_functions(stack[:place])), None), call].append(
                    wait_ms
                )
        longest = sorted(sites.items(), key=lambda item: -sum(item[1]))[:MAX_SYNC_SITES]
        return [
            {
                **describe_line(frame, with_text),
                "inside": inside,
                "call": call,
                "count": len(ms),
                "waitMs": sum(ms),
            }
            for (frame, inside, call), ms in longest
        ]


def find_array_library(output: Any) -> str | None:
    """The library whose GPU arrays the call returns, if that is not PyTorch."""
    for value in walk(output, list_items):
        library = type(value).__module__.partition(".")[0]
        is_array = any(hasattr(type(value), it) for it in ("__dlpack__", "__cuda_array_interface__"))
        if is_array and library != "numpy" and not torch.is_tensor(value):
            return "jax" if library == "jaxlib" else library
    return None


def list_autograd_nodes(output: Any) -> list[Any]:
    return [each.grad_fn for each in find_tensors(output) if each.grad_fn is not None]


def watch_call(side: WorkloadRun) -> dict[str, Any]:
    stopwatch, call = side.stopwatch, side.call
    # A replayed CUDA graph returns an old result, whose autograd nodes must not count as newly built.
    for metadata in [node.metadata for node in list_autograd_nodes(stopwatch.output)]:
        metadata["from an earlier call"] = True
    stopwatch.make_ready()
    torch.cuda.reset_peak_memory_stats()
    held_bytes, watcher = torch.cuda.memory_allocated(), CallWatch()
    stopwatch.output = watcher.watch(call)
    stopwatch.wait_until_idle()
    peak_bytes = torch.cuda.max_memory_allocated()
    flush_bytes = side.flush.buffer.numel() if side.flush else 0
    # What PyTorch has reserved but does not use is free for this call too.
    usable_bytes = torch.cuda.mem_get_info()[0] + torch.cuda.memory_reserved()
    output, stopwatch.output, roots = stopwatch.output, None, find_captured_modules(call)
    return {
        "syncs": watcher.longest_syncs(not side.options.no_source),
        "execution": {
            **watcher.modes,
            **watcher.libraries.facts(),
            "jitsAnew": watcher.jits or None,
            "arrays": find_array_library(output),
        },
        "memory": {
            "callMiB": (peak_bytes - held_bytes) / 2**20,
            # In a pair, the peak would hold both sides.
            "peakMiB": None if side.surroundings else (peak_bytes - flush_bytes) / 2**20,
            "freeMiB": max(0, usable_bytes - peak_bytes + flush_bytes) / 2**20,
        },
        "autograd": {
            "graph": any("from an earlier call" not in it.metadata for it in list_autograd_nodes(output)),
            "training": any(it.training for root in roots for it in root.modules()) if roots else None,
        },
    }
