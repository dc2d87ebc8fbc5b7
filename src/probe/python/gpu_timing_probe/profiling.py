"""Records a trace under torch.profiler."""

from __future__ import annotations

import contextlib
import json
import os
import re
import sys
import tempfile
import time
import uuid
import warnings
from pathlib import Path
from typing import Any, Callable, ContextManager

from .basics import torch
from .steps import Steps, run_step
from .stopwatch import Stopwatch
from .trace import CALL_LABEL, CLOCK_LABEL, UNTIMED_LABEL, Trace

# The profiler writes its trace here. The name is chosen early, so that the file can be removed after a kill.
TRACE_DRAFT = Path(tempfile.gettempdir(), f"gpu-timing-trace-{uuid.uuid4().hex}.json")
# Once used, the profiler stays attached and slows later launches. That is noted in this attribute of torch,
# where it survives a reload of the probe.
PROFILER_MARK = "_gpu_timing_probe_profiled"
CLOCK_READINGS = 10


def remove_trace_draft() -> None:
    for file in TRACE_DRAFT.parent.glob(f"{TRACE_DRAFT.name}*"):
        with contextlib.suppress(OSError):
            file.unlink()


def create_profiler() -> Any:
    if not torch.autograd.kineto_available():
        raise RuntimeError("this PyTorch was built without Kineto, which records the GPU's work")
    # This gives the same trace as torch.profiler, which spends seconds on importing the compiler.
    if torch.__version__ >= "2.4" and "torch._inductor" not in sys.modules:
        return torch.autograd.profiler.profile(use_device="cuda", use_kineto=True, record_shapes=True)
    activity = torch.profiler.ProfilerActivity
    return torch.profiler.profile(activities=[activity.CPU, activity.CUDA], record_shapes=True)


def record_trace(
    stopwatch: Stopwatch,
    call: Callable[[], Any],
    calls: int,
    around_call: Callable[[], ContextManager[Any]] = contextlib.nullcontext,
) -> Steps[Trace]:
    if os.environ.get("TEARDOWN_CUPTI") != "1":
        setattr(sys.modules["torch"], PROFILER_MARK, True)
    clock_readings: list[float] = []

    def read_clock() -> None:
        for _ in range(CLOCK_READINGS):
            with torch.profiler.record_function(CLOCK_LABEL):
                clock_readings.append(time.perf_counter())

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=r"torch\.profiler")
        with create_profiler() as profile:
            read_clock()
            for _ in range(calls):
                with torch.profiler.record_function(UNTIMED_LABEL):
                    # These kernels mark the timed stream. There are two, as the profiler can lose one.
                    torch.cuda._sleep(1)
                    torch.cuda._sleep(1)
                    stopwatch.make_ready()
                with around_call(), torch.profiler.record_function(CALL_LABEL):
                    stopwatch.output = yield from run_step(call)
                stopwatch.wait_until_idle()
            read_clock()
    stopwatch.output = None
    try:
        profile.export_chrome_trace(str(TRACE_DRAFT))
        text = TRACE_DRAFT.read_bytes().decode(errors="replace")
    finally:
        remove_trace_draft()
    # The profiler leaves a Windows path unescaped, and writes rates that it could not compute as inf or nan.
    text = re.sub(r'"traceName": *".*"', '"traceName": ""', text)
    return Trace(
        json.loads(re.sub(r'(?<=": )-?(inf|nan)\b(?!")', "null", text), strict=False), clock_readings
    )
