"""Stands in for as much of PyTorch as the probe uses. STAND_IN_TORCH holds settings as JSON (see gpu.py)."""

import array
import math
import random
import types

from . import cuda, gpu, nn, nvml, profiler
from .cures import *  # noqa: F403
from .peaks import finfo, randn  # noqa: F401
from .tensor_type import Tensor

__all__ = ["Tensor", "cuda", "gpu", "nn", "profiler"]
__version__ = gpu.SETTINGS.get("version", "2.8.0")


class MatmulSwitches:
    allow_tf32 = property(
        lambda _: gpu.state["precision"] != "highest",
        lambda _, is_on: gpu.state.update(precision="high" if is_on else "highest"),
    )


nvml.install()
_C = types.SimpleNamespace()
float64, int8, int64 = "torch.float64", "torch.int8", "torch.int64"
dtype = type("dtype", (), {})
version = types.SimpleNamespace(cuda=gpu.SETTINGS.get("cuda", "12.8"))
backends = types.SimpleNamespace(
    cuda=types.SimpleNamespace(matmul=MatmulSwitches()),
    cudnn=types.SimpleNamespace(allow_tf32=True, benchmark=False, version=lambda: 91002),
)
no_grad, clone = gpu.no_grad, Tensor.clone
autograd = types.SimpleNamespace(
    profiler=profiler, kineto_available=lambda: gpu.SETTINGS.get("profiler") != "absent"
)


class Generator(random.Random):
    def __init__(self, device=None):
        super().__init__()

    def manual_seed(self, seed):
        self.seed(seed)
        return self


default_generator = Generator()
manual_seed = default_generator.manual_seed


def is_grad_enabled():
    return gpu.state["grad"]


def set_grad_enabled(enabled):
    gpu.state["grad"] = enabled


def get_rng_state():
    return array.array("L", default_generator.getstate()[1])


cuda.get_rng_state = get_rng_state


def is_anomaly_enabled():
    return gpu.state["anomaly"]


def set_anomaly_enabled(enabled):
    gpu.state["anomaly"] = enabled


def is_tensor(value):
    return isinstance(value, Tensor)


def empty(shape, dtype="torch.float32", device="cpu"):
    return Tensor(shape, dtype=dtype)


def empty_like(other):
    return other


def tensor(values, dtype="torch.float32", device="cpu"):
    if not isinstance(values, (list, tuple)):
        return Tensor([], [values], dtype)
    rows = [tensor(it, dtype) for it in values]
    return Tensor([len(rows), *rows[0].shape], [it for row in rows for it in row.values], dtype)


def rand(shape, generator=default_generator, device="cpu"):
    return Tensor(shape, [generator.random() for _ in range(math.prod(shape))])
