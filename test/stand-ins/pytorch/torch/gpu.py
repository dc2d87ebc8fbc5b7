"""Streams that finish their work by the real clock. Workloads in tests call `launch` and `wait`."""

import contextlib
import json
import os
import sys
import time
import warnings

# devices: how many. version and cuda: the build's. freeMiB: its free memory. nvml: see nvml.py.
# profiler: "absent", "broken", "forgetful", "blind", "hangs" or "crashes".
SETTINGS = json.loads(os.environ.get("STAND_IN_TORCH", "{}"))

idle_at = {}
trace = []
state = {"device": 0, "grad": True, "in profiler range": False, "launches since sync": 0}
state.update({"sync warnings": 0, "bytes": 0, "peak bytes": 0, "flushes": 0, "anomaly": False})
QUEUE_DEPTH = 1000

# A wait wakes late on a busy machine, which would look like missed work. So the clock leaves that time out.
clock = {"real": time.perf_counter, "overslept ms": 0}


def now():
    return clock["real"]() * 1000 - clock["overslept ms"]


time.perf_counter = lambda: now() / 1000


def add_to_trace(category, name, started_ms, length_ms, **args):
    times = {"ts": started_ms * 1000, "dur": length_ms * 1000}
    trace.append({"ph": "X", "cat": category, "name": name, **times, "args": args})


def enqueue(ms, stream="default", device=None):
    queue = (state["device"] if device is None else device, stream)
    idle_at[queue] = max(idle_at.get(queue, 0), now()) + ms
    return idle_at[queue]


def launch(ms, stream="default", device=None, name="kernel", operator=None, shapes=()):
    called, number = now(), len(trace)
    link = {"External id": number + 1}
    add_to_trace(
        "kernel", name, enqueue(ms, stream, device) - ms, ms, correlation=number, stream=stream, **link
    )
    state["launches since sync"] += 1
    if os.environ.get("CUDA_LAUNCH_BLOCKING") == "1" or state["launches since sync"] > QUEUE_DEPTH:
        drain(state["device"])
    add_to_trace("cuda_runtime", "cudaLaunchKernel", called, now() - called, correlation=number)
    if operator:
        inputs = {"Input Dims": shapes, "Input type": ["float"] * len(shapes)} if state.get("shapes") else {}
        add_to_trace("cpu_op", operator, called, now() - called, **link, **inputs)


def drain(device):
    end = max((at for (owner, _), at in idle_at.items() if owner == device), default=0)
    left_ms = end - now()
    if left_ms > 0:
        time.sleep(left_ms / 1000)
        clock["overslept ms"] += now() - end
    state["launches since sync"] = 0


def wait(device=None):
    started = now()
    drain(state["device"] if device is None else device)
    add_to_trace("cuda_runtime", "cudaDeviceSynchronize", started, now() - started)


def read_back():
    """As .item() does. That is C++, whose steps a Python profiler does not see."""
    python_profiler = sys.getprofile()
    sys.setprofile(None)
    started, number = now(), len(trace)
    add_to_trace("gpu_memcpy", "Memcpy DtoH (Device -> Pinned)", enqueue(0), 0, correlation=number)
    add_to_trace("cuda_runtime", "cudaMemcpyAsync", started, 0, correlation=number)
    drain(state["device"])
    if state["sync warnings"]:
        warnings.warn("called a synchronizing CUDA operation", stacklevel=2)
    add_to_trace("cuda_runtime", "cudaStreamSynchronize", started + 1e-6, now() - started)
    sys.setprofile(python_profiler)


def join(stream):
    """As wait_stream() does."""
    enqueue(max(0, idle_at[state["device"], stream] - enqueue(0)))


def use_memory(mebibytes):
    state["peak bytes"] = max(state["peak bytes"], state["bytes"] + mebibytes * 2**20)


@contextlib.contextmanager
def changed(key, value):
    before, state[key] = state[key], value
    try:
        yield
    finally:
        state[key] = before


def no_grad():
    return changed("grad", False)
