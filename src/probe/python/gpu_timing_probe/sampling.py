"""Finds the user's lines on which the CPU spends the call, by sampling the stack from another thread."""

from __future__ import annotations

import collections
import contextlib
import gc
import statistics
import sys
import threading
import time
from typing import Any, Callable, Iterator, NamedTuple, Sequence

from .basics import now_ms
from .call_stack import (
    StackFrame,
    copy_stack,
    describe_line,
    find_function_name,
    find_user_frames,
    list_public_functions,
)
from .schema import CpuActivity, CpuLine, PartialMeasurement, SourceLine
from .stopwatch import Stopwatch, Timing
from .workload_run import WorkloadRun

SAMPLE_INTERVAL_MS = 0.5
# By default Python makes a thread wait 5 ms for the interpreter, and samples would then gather in C calls.
SWITCH_INTERVAL_SECONDS = 2e-5
# Sampling takes this share of the time budget, up to this limit.
SAMPLING_SHARE, SAMPLING_MS = 0.025, 1000
# If some timed runs were slow, it may go on for this long, until it has caught a few slow calls.
SLOW_SAMPLING_SHARE, SLOW_SAMPLING_MS, WANTED_SLOW_CALLS = 0.25, 10_000, 2
LEAST_SAMPLES = 10
MAX_LINES, MAX_CALLERS, LEAST_LINE_SHARE = 5, 3, 0.02
DATA_LOADER = "torch.utils.data.dataloader"
# A function whose full name starts like this shows that the CPU is loading data or compiling.
ACTIVITIES: dict[CpuActivity, tuple[str, ...]] = {
    "loader": (f"{DATA_LOADER}._SingleProcessDataLoaderIter.",),
    "loader-workers": (f"{DATA_LOADER}._MultiProcessingDataLoaderIter.",),
    "dynamo": ("torch._dynamo.convert_frame._compile", "torch._inductor.compile_fx.compile_fx"),
    "triton": ("triton.compiler.compiler.compile",),
    "triton-autotune": ("triton.runtime.autotuner.Autotuner._bench",),
    "jax": ("jax._src.compiler.", "jax._src.interpreters.mlir.", "jax._src.interpreters.partial_eval.trace_"),
}


class StackSample(NamedTuple):
    stack: tuple[StackFrame, ...]
    in_collector: bool
    # A sample stands for the time since the last one, which is long if C code has held the GIL.
    weight_ms: float


def on_collection(_phase: str, _info: Any) -> None:
    """A garbage collection holds the GIL, so the sampler can see it only by catching this empty callback."""


class StackSampler:
    def __init__(self) -> None:
        self.thread_id, self.is_done = threading.get_ident(), False
        self.current_call: list[StackSample] | None = None

    def sample_until_done(self) -> None:
        last_ms = now_ms()
        while not self.is_done:
            time.sleep(SAMPLE_INTERVAL_MS / 1000)
            samples, frame = self.current_call, sys._current_frames()[self.thread_id]
            in_collector = frame.f_code is on_collection.__code__
            stack = copy_stack(frame.f_back if in_collector else frame)
            del frame  # A frame that is kept would keep its tensors alive.
            if samples is not None and stack:
                samples.append(StackSample(stack, in_collector, now_ms() - last_ms))
            last_ms = now_ms()

    @contextlib.contextmanager
    def keep_sampling(self) -> Iterator[None]:
        thread, interval = threading.Thread(target=self.sample_until_done), sys.getswitchinterval()
        thread.start()
        try:
            sys.setswitchinterval(SWITCH_INTERVAL_SECONDS)
            gc.callbacks.append(on_collection)
            yield
        finally:
            self.is_done = True
            thread.join()
            gc.callbacks.remove(on_collection)
            sys.setswitchinterval(interval)

    def sample_call(self, stopwatch: Stopwatch, call: Callable[[], Any]) -> tuple[float, list[StackSample]]:
        """Gives one call's wall time, and the samples that were taken during it."""
        samples: list[StackSample] = []

        def watched_call() -> Any:
            self.current_call = samples
            output = call()
            self.current_call = None
            return output

        return stopwatch.time(watched_call).wall_ms, samples


def find_activity(stack: tuple[StackFrame, ...], in_collector: bool) -> CpuActivity | None:
    """Finds the loader or compiler on the stack. The outermost counts, since Dynamo calls Triton."""
    for frame in reversed(stack):
        name = f"{frame.module}.{find_function_name(frame)}"
        for activity, prefixes in ACTIVITIES.items():
            if name.startswith(prefixes):
                return activity
    return "gc" if in_collector else None


class LineSamples:
    """Adds up the time of the samples that fell on one of the user's lines."""

    def __init__(self) -> None:
        self.total_ms = 0.0
        # Both keys are parts of a stack, the innermost first: the user's frames above the line, and the
        # library's functions below it.
        self.ms_by_callers: dict[tuple[StackFrame, ...], float] = collections.defaultdict(float)
        self.ms_by_functions: dict[tuple[str, ...], float] = collections.defaultdict(float)

    def add(self, callers: tuple[StackFrame, ...], functions: tuple[str, ...], ms: float) -> None:
        self.total_ms += ms
        self.ms_by_callers[callers] += ms
        self.ms_by_functions[functions] += ms

    def find_usual_callers(self) -> tuple[StackFrame, ...]:
        return max(self.ms_by_callers, key=lambda it: self.ms_by_callers[it])

    def find_costly_function(self) -> str | None:
        """Finds the innermost of the library's functions that hold over half of the line's time."""
        ms_by_function: dict[str, float] = collections.defaultdict(float)
        for functions, ms in self.ms_by_functions.items():
            for function in set(functions):
                ms_by_function[function] += ms
        for functions in sorted(self.ms_by_functions, key=lambda it: -self.ms_by_functions[it]):
            for function in functions:
                if ms_by_function[function] > self.total_ms / 2:
                    return function
        return None


def describe_callers(frames: tuple[StackFrame, ...], line: SourceLine, with_text: bool) -> list[SourceLine]:
    """Only one caller keeps its text: the nearest that reads differently from the line, for the video."""
    callers = [describe_line(frame, with_text) for frame in frames]
    shown = next((caller for caller in callers if caller.get("text") not in (None, line.get("text"))), None)
    return [caller if caller is shown else {**caller, "text": None} for caller in callers]


def find_costliest_lines(samples: Sequence[StackSample], with_text: bool) -> list[CpuLine] | None:
    ms_by_stack: dict[tuple[tuple[StackFrame, ...], bool], float] = collections.defaultdict(float)
    for stack, in_collector, weight_ms in samples:
        ms_by_stack[stack, in_collector] += weight_ms
    total_ms = sum(ms_by_stack.values())
    if total_ms < LEAST_SAMPLES * SAMPLE_INTERVAL_MS:
        return None
    # A line is listed once for each activity, such as once for compiling and once for its plain work.
    samples_by_line: dict[tuple[StackFrame, CpuActivity | None], LineSamples] = collections.defaultdict(
        LineSamples
    )
    for (stack, in_collector), ms in ms_by_stack.items():
        user_indices = find_user_frames(stack)
        if user_indices:
            innermost, *outer = user_indices
            callers = tuple(stack[index] for index in outer[:MAX_CALLERS])
            functions = tuple(list_public_functions(stack[:innermost]))
            samples_by_line[stack[innermost], find_activity(stack, in_collector)].add(callers, functions, ms)

    lines: list[CpuLine] = []
    costliest = sorted(samples_by_line.items(), key=lambda it: -it[1].total_ms)[:MAX_LINES]
    for (frame, activity), line_samples in costliest:
        if line_samples.total_ms >= LEAST_LINE_SHARE * total_ms:
            line = describe_line(frame, with_text)
            lines.append(
                {
                    **line,
                    "callers": describe_callers(line_samples.find_usual_callers(), line, with_text) or None,
                    "share": min(1.0, round(line_samples.total_ms / total_ms, 3)),
                    "inside": line_samples.find_costly_function(),
                    "under": activity,
                }
            )
    return lines or None


def find_slow_call_threshold(timings: Sequence[Timing]) -> float | None:
    """Gives the wall time above which a call counts as slow, or None unless slow calls pull the mean up."""
    wall_times = [timing.wall_ms for timing in timings]
    median_ms = statistics.median(wall_times)
    slow_times = [ms for ms in wall_times if ms > 1.5 * median_ms]
    if not slow_times or statistics.mean(wall_times) - median_ms <= max(0.2 * median_ms, 0.05):
        return None
    return (median_ms + statistics.median(slow_times)) / 2


def sample_lines(run: WorkloadRun) -> PartialMeasurement:
    timings, budget_ms = run.timings, run.options.budget * 1000
    slow_ms = find_slow_call_threshold(timings)
    usual_limit_ms = min(SAMPLING_MS, budget_ms * SAMPLING_SHARE)
    limit_ms = min(SLOW_SAMPLING_MS, budget_ms * SLOW_SAMPLING_SHARE) if slow_ms else usual_limit_ms
    share_on_cpu = sum(timing.submit_ms for timing in timings) / sum(timing.wall_ms for timing in timings)
    if share_on_cpu * limit_ms < LEAST_SAMPLES * SAMPLE_INTERVAL_MS:
        return {}  # The call returns so early that no sample would fall inside it.
    sampler, started_ms, slow_calls = StackSampler(), now_ms(), 0
    all_samples: list[StackSample] = []
    slow_samples: list[StackSample] = []
    with sampler.keep_sampling():
        while now_ms() - started_ms < (limit_ms if slow_calls < WANTED_SLOW_CALLS else usual_limit_ms):
            wall_ms, samples = sampler.sample_call(run.stopwatch, run.call)
            all_samples += samples
            if slow_ms and wall_ms > slow_ms:
                slow_samples += samples
                slow_calls += 1
    run.stopwatch.output = None
    with_text = not run.options.no_source
    return {
        "cpuLines": {
            "usual": find_costliest_lines(all_samples, with_text),
            "slow": find_costliest_lines(slow_samples, with_text),
        }
    }
