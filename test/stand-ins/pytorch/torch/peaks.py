"""Large tensors that hold no values, and only take the time of a card with known limits."""

import math
import types

from . import gpu

TFLOPS = {"bfloat16": 800, "float16": 60, "tf32": 400, "float32": 50, "float64": 1}
GB_PER_SECOND = 4000


def finfo(dtype):
    return types.SimpleNamespace(bits=int(dtype[-2:]))


class LargeTensor:
    def __init__(self, shape, dtype):
        self.shape, self.dtype = shape, dtype

    def t(self):
        return self

    def copy_(self, other):
        gpu.launch(2 * math.prod(self.shape) * finfo(self.dtype).bits / 8 / GB_PER_SECOND / 1e6)


def randn(shape, generator, dtype, device):
    return LargeTensor(shape, dtype)


def multiply(left):
    kind = left.dtype.replace("torch.", "")
    in_tf32 = kind == "float32" and gpu.state["precision"] != "highest"
    gpu.launch(2 * left.shape[0] ** 3 / TFLOPS["tf32" if in_tf32 else kind] / 1e9)
