"""Saves and restores PyTorch's global switches, so that each workload of a pair keeps its own."""

from __future__ import annotations

import contextlib
import functools
import sys
from typing import Any, Iterator

from .basics import torch


def set_warn_only(warn_only: bool) -> None:
    torch.use_deterministic_algorithms(torch.are_deterministic_algorithms_enabled(), warn_only=warn_only)


def read_autocast_dtype() -> Any:
    is_new = hasattr(torch, "get_autocast_dtype")
    return torch.get_autocast_dtype("cuda") if is_new else torch.get_autocast_gpu_dtype()


def set_autocast_dtype(dtype: Any) -> None:
    if hasattr(torch, "set_autocast_dtype"):
        torch.set_autocast_dtype("cuda", dtype)
    else:
        torch.set_autocast_gpu_dtype(dtype)


def read_default_device() -> Any:
    """Gives None if no default device was set. Restoring it as "cpu" would slow every operator."""
    return getattr(sys.modules.get("torch.utils._device"), "CURRENT_DEVICE", None)


# Each switch has a getter and a setter, given as functions or by their names under `torch`. A switch with
# None is an attribute: "cudnn.benchmark" is torch.backends.cudnn.benchmark.
# They are set in this order, because the old switches for TF32 overwrite the new ones.
SWITCHES: dict[str, Any] = {
    "float32_matmul_precision": ("get_float32_matmul_precision", "set_float32_matmul_precision"),
    "grad mode": ("is_grad_enabled", "set_grad_enabled"),
    "autocast": ("is_autocast_enabled", "set_autocast_enabled"),
    "autocast dtype": (read_autocast_dtype, set_autocast_dtype),
    "anomaly detection": ("is_anomaly_enabled", "set_anomaly_enabled"),
    "default device": (read_default_device, "set_default_device"),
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
    for name, accessors in SWITCHES.items():
        # A release lacks some of them, or refuses to read an old one once the new one was set.
        with contextlib.suppress(AttributeError, AssertionError, RuntimeError):
            values[name] = (
                resolve_torch_attribute(accessors[0])()
                if accessors
                else resolve_torch_attribute(f"backends.{name}")
            )
    return values


def write_switches(values: dict[str, Any]) -> None:
    for name, value in values.items():
        accessors = SWITCHES[name]
        with contextlib.suppress(AttributeError, RuntimeError):
            if accessors and resolve_torch_attribute(accessors[0])() == value:
                continue
        if accessors:
            resolve_torch_attribute(accessors[1])(value)
        else:
            owner, _, attribute = f"backends.{name}".rpartition(".")
            setattr(resolve_torch_attribute(owner), attribute, value)


class ProcessState:
    """Holds what a workload can change for the whole process: PyTorch's switches, and what imports find."""

    def __init__(self) -> None:
        self.switches, self.path = read_switches(), list(sys.path)
        self.modules: dict[str, Any] = {}

    @contextlib.contextmanager
    def apply(self) -> Iterator[None]:
        """Puts this state in force, and keeps any changes that are made to it in the meantime."""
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
