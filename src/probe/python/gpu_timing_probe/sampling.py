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
    find_function_name,
    describe_line_with_callers,
    list_public_functions,
    copy_stack,
    find_user_frames,
)
from .workload_run import WorkloadRun
from .stopwatch import Stopwatch, Timing

SAMPLE_INTERVAL_MS = 0.5
# By default Python makes a thread wait 5 ms for the interpreter, and samples would then gather in C calls.
SWITCH_INTERVAL_SECONDS = 2e-5
# Sampling takes a share of the time budget, up to a limit. The second pair holds until slow calls are caught.
SAMPLING_SHARE, SAMPLING_MS = 0.025, 1000
SLOW_SAMPLING_SHARE, SLOW_SAMPLING_MS = 0.25, 10_000
LEAST_SAMPLES, WANTED_SLOW_CALLS = 10, 2
MAX_LINES, MAX_CALLERS, LEAST_LINE_SHARE = 5, 3, 0.02
DATA_LOADER = "torch.utils.data.dataloader"
# What a function on the stack shows, by how its full name starts.
ACTIVITIES = {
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
    # The time since the sample before, which is long after C code that kept the interpreter's lock.
    weight_ms: float


def on_collection(_phase: str, _info: Any) -> None:
    """Empty on purpose. A collection holds the interpreter's lock, so the sampler sees only this callback."""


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
    def running(self) -> Iterator[None]:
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

    def sampled(self, stopwatch: Stopwatch, call: Callable[[], Any]) -> tuple[float, list[StackSample]]:
        """One call's wall time and samples."""
        samples: list[StackSample] = []

        def watched_call() -> Any:
            self.current_call = samples
            output = call()
            self.current_call = None
            return output

        return stopwatch.time(watched_call).wall_ms, samples


def find_activity(stack: tuple[StackFrame, ...], in_collector: bool) -> str | None:
    """The loader or compiler on the stack. The outermost counts, since Dynamo calls Triton's compiler."""
    for frame in reversed(stack):
        name = f"{frame.module}.{find_function_name(frame)}"
        for activity, beginnings in ACTIVITIES.items():
            if name.startswith(beginnings):
                return activity
    return "gc" if in_collector else None


def find_innermost_costly_function(stacks_ms: Any) -> str | None:
    """The innermost of the library's functions that hold over half of a line's time."""
    function_ms: Any = collections.Counter()
    for names, ms in stacks_ms.items():
        function_ms.update(dict.fromkeys(names, ms))
    half_ms = sum(stacks_ms.values()) / 2
    return next(
        (it for names, _ in stacks_ms.most_common() for it in names if function_ms[it] > half_ms), None
    )


def find_costliest_lines(samples: Sequence[StackSample], with_text: bool) -> list[dict[str, Any]] | None:
    weights: dict[Any, float] = collections.defaultdict(float)
    for stack, in_collector, weight_ms in samples:
        weights[stack, in_collector] += weight_ms
    total_ms = sum(weights.values())
    if total_ms < LEAST_SAMPLES * SAMPLE_INTERVAL_MS:
        return None
    line_ms: Any = collections.Counter()
    callers_ms: Any = collections.defaultdict(collections.Counter)
    functions_ms: Any = collections.defaultdict(collections.Counter)
    for (stack, in_collector), weight_ms in weights.items():
        places = find_user_frames(stack)
        if places:
            key = stack[places[0]], find_activity(stack, in_collector)
            line_ms[key] += weight_ms
            callers_ms[key][tuple(stack[it] for it in places[1 : 1 + MAX_CALLERS])] += weight_ms
            functions_ms[key][tuple(list_public_functions(stack[: places[0]]))] += weight_ms

    def described(key: tuple[StackFrame, str | None]) -> dict[str, Any]:
        return {
            **describe_line_with_callers((key[0], *callers_ms[key].most_common(1)[0][0]), with_text),
            "share": min(1.0, round(line_ms[key] / total_ms, 3)),
            "inside": find_innermost_costly_function(functions_ms[key]),
            "under": key[1],
        }

    costliest = line_ms.most_common(MAX_LINES)
    return [described(key) for key, ms in costliest if ms >= LEAST_LINE_SHARE * total_ms] or None


def find_slow_call_threshold(timings: Sequence[Timing]) -> float | None:
    """The time above which a call counts as slow. None unless slow calls pull the mean up."""
    runs = [it.wall_ms for it in timings]
    usual = statistics.median(runs)
    slow = [it for it in runs if it > 1.5 * usual]
    if not slow or statistics.mean(runs) - usual <= max(0.2 * usual, 0.05):
        return None
    return (usual + statistics.median(slow)) / 2


def sample_lines(side: WorkloadRun) -> dict[str, Any]:
    timings, budget_ms = side.timings, side.options.budget * 1000
    usual_ms, slow_ms = min(SAMPLING_MS, budget_ms * SAMPLING_SHARE), find_slow_call_threshold(timings)
    longest_ms = min(SLOW_SAMPLING_MS, budget_ms * SLOW_SAMPLING_SHARE) if slow_ms else usual_ms
    share_on_cpu = sum(it.submit_ms for it in timings) / sum(it.wall_ms for it in timings)
    if share_on_cpu * longest_ms < LEAST_SAMPLES * SAMPLE_INTERVAL_MS:
        return {}  # The call returns so early that no sample would fall inside it.
    sampler, started_ms = StackSampler(), now_ms()
    every_sample: list[StackSample] = []
    slow_calls: list[list[StackSample]] = []
    with sampler.running():
        while now_ms() - started_ms < (longest_ms if len(slow_calls) < WANTED_SLOW_CALLS else usual_ms):
            wall_ms, samples = sampler.sampled(side.stopwatch, side.call)
            every_sample += samples
            if slow_ms and wall_ms > slow_ms:
                slow_calls.append(samples)
    side.stopwatch.output = None
    groups = {"usual": every_sample, "slow": [it for samples in slow_calls for it in samples]}
    return {
        "cpuLines": {name: find_costliest_lines(groups[name], not side.options.no_source) for name in groups}
    }
