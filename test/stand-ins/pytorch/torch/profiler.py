import contextlib
import json
import os
import time
import types
from pathlib import Path

from . import gpu

ProfilerActivity = types.SimpleNamespace(CPU="cpu", CUDA="cuda")


def export_chrome_trace(path):
    blind = gpu.SETTINGS.get("profiler") == "blind"
    events = [it for it in gpu.trace if not blind or it["cat"] == "user_annotation"]
    if gpu.SETTINGS.get("profiler") == "forgetful":
        events.remove(next(it for it in events if it["cat"] == "kernel"))
    Path(path).write_text(json.dumps({"traceEvents": [{"name": "process_name", "ph": "M"}, *events]}))


@contextlib.contextmanager
def profile(activities=(), use_device=None, use_kineto=False, record_shapes=False):
    assert "cuda" in activities or (use_device == "cuda" and use_kineto)
    if gpu.SETTINGS.get("profiler") == "broken":
        raise RuntimeError("CUPTI_ERROR_NOT_INITIALIZED")
    if gpu.SETTINGS.get("profiler") == "hangs":
        time.sleep(1000)
    if gpu.SETTINGS.get("profiler") == "crashes":
        os._exit(139)
    gpu.trace.clear()
    gpu.state["shapes"] = record_shapes
    yield types.SimpleNamespace(export_chrome_trace=export_chrome_trace)


@contextlib.contextmanager
def record_function(name):
    started = gpu.now()
    yield
    gpu.add_to_trace("user_annotation", name, started, gpu.now() - started)
