"""A workload for trying the probe by hand against the stand-in for PyTorch."""

from torch import gpu


def make():
    return lambda: gpu.launch(2)  # This is a kernel of 2 ms.
