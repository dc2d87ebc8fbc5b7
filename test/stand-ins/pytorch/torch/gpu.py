"""Streams that finish their work by the real clock. Workloads in tests call `launch` and `wait`."""

import contextlib
import json
import os
import time

# devices: how many. version and cuda: the build's. nvml: see nvml.py. profiler: "broken" or "blind".
SETTINGS = json.loads(os.environ.get("STAND_IN_TORCH", "{}"))

idle_at = {}
trace = []
state = {"device": 0, "grad": True, "in profiler range": False, "launches since sync": 0}


def now():
    return time.perf_counter() * 1000


def add_to_trace(category, name, started_ms, length_ms):
    trace.append({"cat": category, "name": name, "ts": started_ms * 1000, "dur": length_ms * 1000})


def enqueue(ms, stream="default", device=None):
    queue = (state["device"] if device is None else device, stream)
    idle_at[queue] = max(idle_at.get(queue, 0), now()) + ms
    return idle_at[queue]


def launch(ms, stream="default", device=None):
    add_to_trace("kernel", "kernel", enqueue(ms, stream, device) - ms, ms)
    state["launches since sync"] += 1
    if os.environ.get("CUDA_LAUNCH_BLOCKING") == "1":
        wait()


def wait(device=None):
    device = state["device"] if device is None else device
    started = now()
    end = max((at for (owner, _), at in idle_at.items() if owner == device), default=0)
    while now() < end:  # Spins as CUDA does: a sleep would wake late, which looks like missed work.
        pass
    state["launches since sync"] = 0
    add_to_trace("cuda_runtime", "cudaDeviceSynchronize", started, now() - started)


@contextlib.contextmanager
def changed(key, value):
    before, state[key] = state[key], value
    try:
        yield
    finally:
        state[key] = before


def no_grad():
    return changed("grad", False)
