import time
import types

from . import gpu

synchronize = gpu.wait
profiler = types.SimpleNamespace(
    start=lambda: gpu.state.update({"in profiler range": True}),
    stop=lambda: gpu.state.update({"in profiler range": False}),
)


def device_count():
    return gpu.SETTINGS.get("devices", 2)


def is_available():
    return device_count() > 0


def current_device():
    return gpu.state["device"]


def device(index):
    return gpu.changed("device", index)


def get_device_name(index):
    return f"Stand-in GPU {index}"


def get_device_capability(index):
    return tuple(gpu.SETTINGS.get("capability", (9, 0)))


def get_device_properties(index):
    return types.SimpleNamespace(uuid=f"uuid-{index}", L2_cache_size=1000)


def memory_reserved(index=None):
    return sum(owner == index for owner, _ in gpu.idle_at)


def mem_get_info():
    return gpu.SETTINGS.get("freeMiB", 8000) * 2**20, 2**33


def memory_allocated():
    return gpu.state["bytes"]


def max_memory_allocated():
    return gpu.state["peak bytes"]


max_memory_reserved = max_memory_allocated


def empty_cache():
    pass


def reset_peak_memory_stats():
    gpu.state["peak bytes"] = gpu.state["bytes"]


def get_sync_debug_mode():
    return gpu.state["sync warnings"]


def set_sync_debug_mode(mode):
    gpu.state["sync warnings"] = mode


def _sleep(cycles):
    gpu.launch(cycles / 1e6, name="spin_kernel")


class Stream(str):
    def query(self):
        gpu.state["flushes"] += 1


def current_stream(index=None):
    return Stream("default")


class Event:
    def __init__(self, enable_timing):
        assert enable_timing

    def record(self, stream):
        self.at = gpu.enqueue(0, stream)

    def query(self):
        return self.at <= gpu.now()

    def elapsed_time(self, end):
        if end.at > gpu.now():
            raise RuntimeError("CUDA error: device not ready")
        return end.at - self.at

    def synchronize(self):
        time.sleep(max(0, self.at - gpu.now()) / 1000)


def is_initialized():
    return bool(gpu.idle_at)


def memory_stats(index):
    return {"allocation.all.allocated": sum(event["cat"] == "kernel" for event in gpu.trace)}
