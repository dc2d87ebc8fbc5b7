"""Watches one call from Python: the lines that wait for the GPU, its memory, its modes and its result."""

from __future__ import annotations

import collections
import sys
import time
import warnings
from typing import Any, Callable

from .basics import now_ms, torch
from .call_stack import (
    StackFrame,
    copy_stack,
    describe_line,
    find_user_frames,
    is_probe_file,
    list_public_functions,
)
from .library_calls import LibraryCalls
from .references import find_captured_modules, find_tensors, list_items, walk
from .schema import PartialMeasurement, SyncSite
from .steps import Steps, run_step
from .workload_run import WorkloadRun

# PyTorch's sync warning misses these functions, so they are watched by name.
EXPLICIT_SYNCS = {
    "_cuda_synchronize": "synchronize",
    "synchronize": "synchronize",
    "_cuda_emptyCache": "empty_cache",
}
MAX_SYNC_SITES = 16
OLD_NODE_MARK = "from an earlier call"
# A call may switch a mode on and off again before it returns, so the C functions that do so are watched.
MODE_SETTERS = ("set_anomaly_enabled", "_set_cudnn_benchmark")


def is_users_jax_jit(jit_frame: Any) -> bool:
    """Whether this is jax.jit, called from outside JAX. JAX itself calls it for each uncompiled operation."""
    # JAX wraps jit to tidy its tracebacks, and that wrapper is not the caller.
    modules = [frame.module for frame in copy_stack(jit_frame) if frame.module != "jax._src.traceback_util"]
    return len(modules) > 1 and modules[0].startswith("jax.") and not modules[1].startswith("jax.")


class CallWatch:
    """Times the call's syncs without torch.profiler, under which a slower CPU waits less or not at all.

    PyTorch warns just after each sync. The wait is the time since the last function call or return before it.
    """

    def __init__(self) -> None:
        self.last_seen = time.perf_counter()
        self.last_called: str | None = None
        # Each wait has its stack, the C function that waited, and its milliseconds.
        self.waits: list[tuple[tuple[StackFrame, ...], str | None, float]] = []
        self.uses_anomaly_mode = self.uses_cudnn_benchmark = self.calls_jax_jit = False
        self.libraries = LibraryCalls()
        self.note_modes()

    def note_modes(self) -> None:
        self.uses_anomaly_mode |= torch.is_anomaly_enabled()
        self.uses_cudnn_benchmark |= bool(torch.backends.cudnn.benchmark)

    def on_python_event(self, frame: Any, event: str, function: Any) -> None:
        """This is the hook for sys.setprofile(). `function` is given only for the events of C functions."""
        if event == "call":
            self.libraries.on_call(frame)
        if event == "call" and frame.f_code.co_name == "jit":
            self.calls_jax_jit |= is_users_jax_jit(frame)
        if event == "c_return" and function.__name__ in MODE_SETTERS:
            self.note_modes()
        if event == "c_return" and function.__name__ in EXPLICIT_SYNCS:
            self.note_wait(frame, time.perf_counter())
        elif not (is_probe_file(file := frame.f_code.co_filename) or file.endswith("warnings.py")):
            self.last_called = function.__name__ if event == "c_call" else None
            self.last_seen = time.perf_counter()

    def on_warning(self, message: Any, *_: Any) -> None:
        now, frame = time.perf_counter(), sys._getframe(1)
        while frame.f_back and frame.f_code.co_filename.endswith("warnings.py"):
            frame = frame.f_back
        if "synchronizing CUDA operation" in str(message):
            self.note_wait(frame, now)

    def note_wait(self, frame: Any, now: float) -> None:
        name, wait_ms = self.last_called, (now - self.last_seen) * 1000
        # The backward pass hands its warnings over when it ends, so its time is not a wait.
        if name == "run_backward":
            name, wait_ms = "backward", 0.0
        self.waits.append((copy_stack(frame), EXPLICIT_SYNCS.get(name or "", name), wait_ms))
        self.last_seen = time.perf_counter()

    def watch(self, call: Callable[[], Any]) -> Steps[Any]:
        mode, python_profiler = torch.cuda.get_sync_debug_mode(), sys.getprofile()
        with warnings.catch_warnings():
            warnings.simplefilter("always")
            warnings.showwarning = self.on_warning
            torch.cuda.set_sync_debug_mode("warn")
            if python_profiler is None:
                sys.setprofile(self.on_python_event)
            try:
                self.last_seen = time.perf_counter()
                return (yield from run_step(call))
            finally:
                if python_profiler is None:
                    sys.setprofile(None)
                torch.cuda.set_sync_debug_mode(mode)

    def list_longest_syncs(self, with_text: bool) -> list[SyncSite]:
        """Groups the waits by the user's line, the library's function under it and the one that waits."""
        sites: dict[tuple[StackFrame, str | None, str | None], list[float]] = collections.defaultdict(list)
        for stack, waiting_function, wait_ms in self.waits:
            if stack:
                user_index = next(iter(find_user_frames(stack)), 0)
                library_function = next(iter(list_public_functions(stack[:user_index])), None)
                sites[stack[user_index], library_function, waiting_function].append(wait_ms)
        longest = sorted(sites.items(), key=lambda it: -sum(it[1]))[:MAX_SYNC_SITES]
        return [
            {
                **describe_line(frame, with_text),
                "inside": library_function,
                "call": waiting_function,
                "count": len(wait_times),
                "waitMs": sum(wait_times),
            }
            for (frame, library_function, waiting_function), wait_times in longest
        ]


def find_array_library(output: Any) -> str | None:
    """Names the library whose GPU arrays the call returns, if that is not PyTorch."""
    for value in walk(output, list_items):
        library = type(value).__module__.partition(".")[0]
        is_array = any(hasattr(type(value), name) for name in ("__dlpack__", "__cuda_array_interface__"))
        if is_array and library != "numpy" and not torch.is_tensor(value):
            return "jax" if library == "jaxlib" else library
    return None


def list_autograd_nodes(output: Any) -> list[Any]:
    return [tensor.grad_fn for tensor in find_tensors(output) if tensor.grad_fn is not None]


def watch_call(run: WorkloadRun) -> Steps[PartialMeasurement]:
    """A script's step may happen to hold validation or a checkpoint too, so the shorter of two is taken."""
    watched: list[tuple[float, PartialMeasurement]] = []
    for _ in range(2 if run.workload.script else 1):
        started_ms = now_ms()
        facts = yield from watch_one_call(run)
        watched.append((now_ms() - started_ms, facts))
    return min(watched, key=lambda it: it[0])[1]


def watch_one_call(run: WorkloadRun) -> Steps[PartialMeasurement]:
    stopwatch, call = run.stopwatch, run.call
    # A replayed CUDA graph returns an old result, whose autograd nodes must not count as newly built. The
    # loop holds no node itself, since that would keep the old graph's memory.
    for metadata in [node.metadata for node in list_autograd_nodes(stopwatch.output)]:
        metadata[OLD_NODE_MARK] = True
    stopwatch.make_ready()
    torch.cuda.reset_peak_memory_stats()
    held_bytes, watcher = torch.cuda.memory_allocated(), CallWatch()
    stopwatch.output = yield from watcher.watch(call)
    stopwatch.wait_until_idle()
    peak_bytes = torch.cuda.max_memory_allocated()
    flush_bytes = run.flush.buffer.numel() if run.flush else 0
    # What PyTorch has reserved but does not use is free for this call too.
    usable_bytes = torch.cuda.mem_get_info()[0] + torch.cuda.memory_reserved()
    output, stopwatch.output = stopwatch.output, None
    models = find_captured_modules(call)
    return {
        "syncs": watcher.list_longest_syncs(not run.options.no_source),
        "execution": {
            "anomalyMode": watcher.uses_anomaly_mode,
            "cudnnBenchmark": watcher.uses_cudnn_benchmark,
            **watcher.libraries.describe(),
            "jitsAnew": watcher.calls_jax_jit or None,
            "arrays": find_array_library(output),
        },
        "memory": {
            "callMiB": (peak_bytes - held_bytes) / 2**20,
            # In a pair, the peak would include the other workload's memory.
            "peakMiB": None if run.process_state else (peak_bytes - flush_bytes) / 2**20,
            "freeMiB": max(0, usable_bytes - peak_bytes + flush_bytes) / 2**20,
        },
        "autograd": {
            "graph": any(OLD_NODE_MARK not in node.metadata for node in list_autograd_nodes(output)),
            "training": any(part.training for model in models for part in model.modules())
            if models
            else None,
        },
    }
