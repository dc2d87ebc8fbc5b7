"""What the cures of --tune switch on. Workloads in tests read it from gpu.state, and behave as they like."""

from . import gpu, peaks

float32, bfloat16, float16, channels_last = (
    "torch.float32",
    "torch.bfloat16",
    "torch.float16",
    "channels_last",
)
gpu.state.update({"precision": "highest", "autocast": None, "compiled": None, "dispatch": None})


def get_float32_matmul_precision():
    return gpu.state["precision"]


def set_float32_matmul_precision(precision):
    gpu.state["precision"] = precision


def autocast(device, dtype, cache_enabled=True):
    return gpu.changed("autocast", dtype)


def compile(call, mode="default", backend=None, options=None):
    return gpu.changed("compiled", mode)(call)


def mm(one, other, name="mm", out=None):
    """An operator that a dispatch mode can see. It takes no time, and returns its first argument."""
    if out:
        return peaks.multiply(one)

    def mm(*arguments):
        return arguments[0]

    mm.__name__, mode = name, gpu.state["dispatch"]
    return mode.__torch_dispatch__(mm, (), (one, other)) if mode else one
