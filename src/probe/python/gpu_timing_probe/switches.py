"""Settings of the whole process, which each side of a pair keeps for itself."""

from __future__ import annotations

import contextlib
import functools
import sys
from typing import Any, Iterator

from .basics import torch


def set_warn_only(warn_only: bool) -> None:
    torch.use_deterministic_algorithms(torch.are_deterministic_algorithms_enabled(), warn_only=warn_only)


def autocast_dtype() -> Any:
    is_new = hasattr(torch, "get_autocast_dtype")
    return torch.get_autocast_dtype("cuda") if is_new else torch.get_autocast_gpu_dtype()


def set_autocast_dtype(dtype: Any) -> None:
    if hasattr(torch, "set_autocast_dtype"):
        torch.set_autocast_dtype("cuda", dtype)
    else:
        torch.set_autocast_gpu_dtype(dtype)


def default_device() -> Any:
    """None if no default device was set. Restoring it as "cpu" would slow every operator."""
    return getattr(sys.modules.get("torch.utils._device"), "CURRENT_DEVICE", None)


# A value is a getter and a setter, as functions or names under `torch`. None is for `torch.backends.KEY`.
# They are set in this order, because the old switches for TF32 overwrite the new ones.
SWITCHES: dict[str, Any] = {
    "float32_matmul_precision": ("get_float32_matmul_precision", "set_float32_matmul_precision"),
    "grad mode": ("is_grad_enabled", "set_grad_enabled"),
    "autocast": ("is_autocast_enabled", "set_autocast_enabled"),
    "autocast dtype": (autocast_dtype, set_autocast_dtype),
    "anomaly detection": ("is_anomaly_enabled", "set_anomaly_enabled"),
    "default device": (default_device, "set_default_device"),
    "default dtype": ("get_default_dtype", "set_default_dtype"),
    "threads": ("get_num_threads", "set_num_threads"),
    "deterministic algorithms": ("are_deterministic_algorithms_enabled", "use_deterministic_algorithms"),
    "deterministic warn_only": ("is_deterministic_algorithms_warn_only_enabled", set_warn_only),
    **{
        f"{name}_sdp": (f"backends.cuda.{name}_sdp_enabled", f"backends.cuda.enable_{name}_sdp")
        for name in ("flash", "mem_efficient", "math", "cudnn")
    },
    **dict.fromkeys(f"cudnn.{name}" for name in ("enabled", "benchmark", "deterministic", "allow_tf32")),
    **dict.fromkeys(f"cuda.matmul.allow_{name}_reduced_precision_reduction" for name in ("fp16", "bf16")),
    **dict.fromkeys(["cuda.matmul.allow_fp16_accumulation", "fp32_precision"]),
    **dict.fromkeys(f"{name}.fp32_precision" for name in ("cuda.matmul", "cudnn", "cudnn.conv", "cudnn.rnn")),
}


def resolve_torch_attribute(path: Any) -> Any:
    return path if callable(path) else functools.reduce(getattr, path.split("."), torch)


def read_switches() -> dict[str, Any]:
    values = {}
    for name, functions in SWITCHES.items():
        # A release lacks some of them, or refuses to read an old one once the new one was set.
        with contextlib.suppress(AttributeError, AssertionError, RuntimeError):
            values[name] = (
                resolve_torch_attribute(functions[0])()
                if functions
                else resolve_torch_attribute(f"backends.{name}")
            )
    return values


def write_switches(values: dict[str, Any]) -> None:
    for name, value in values.items():
        functions = SWITCHES[name]
        with contextlib.suppress(AttributeError, RuntimeError):
            if functions and resolve_torch_attribute(functions[0])() == value:
                continue
        if functions:
            resolve_torch_attribute(functions[1])(value)
        else:
            owner, _, attribute = f"backends.{name}".rpartition(".")
            setattr(resolve_torch_attribute(owner), attribute, value)


class ProcessState:
    """What a workload can change for the whole process: PyTorch's switches, and what an import finds."""

    def __init__(self) -> None:
        self.switches, self.path = read_switches(), list(sys.path)
        self.modules: dict[str, Any] = {}

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        outside = ProcessState()
        self.replace(outside)
        try:
            yield
        finally:
            self.switches, self.path = read_switches(), list(sys.path)
            outside.replace(self)

    def replace(self, current: ProcessState) -> None:
        if self.switches != current.switches:
            write_switches(self.switches)
        sys.path[:] = self.path
        for name in current.modules:
            sys.modules.pop(name, None)
        sys.modules.update(self.modules)
