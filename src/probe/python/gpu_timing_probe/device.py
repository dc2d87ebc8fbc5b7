"""Finds the GPU, and reads the versions, the TF32 settings and Dynamo's counters from PyTorch."""

from __future__ import annotations

import importlib
import os
import re
import sys
from typing import Any

from .basics import ProbeError, torch
from .schema import Software


def open_device(index: int | None) -> int:
    """Gives the index of the GPU to use, or says why there is none."""
    try:
        importlib.import_module("torch")
    except (ImportError, OSError) as error:
        is_absent = isinstance(error, ModuleNotFoundError) and error.name == "torch"
        fault = "is not installed" if is_absent else f"cannot be loaded ({error})"
        raise ProbeError(
            f"PyTorch {fault} in {sys.executable}. "
            "On a machine with an NVIDIA GPU, install it as https://pytorch.org says.",
            "no-torch",
        ) from None
    if not (torch.version.cuda or getattr(torch.version, "hip", None)):
        raise ProbeError(
            f"No GPU can be used: PyTorch {torch.__version__} in {sys.executable} was built without CUDA. "
            "On a machine with an NVIDIA GPU, install a CUDA build as https://pytorch.org says.",
            "no-gpu",
        )
    if not torch.cuda.is_available():
        raise ProbeError(
            "PyTorch finds no NVIDIA GPU. Check that nvidia-smi lists one and that CUDA_VISIBLE_DEVICES does "
            "not hide it. In Colab, choose a GPU under Runtime > Change runtime type.",
            "no-gpu",
        )
    count = torch.cuda.device_count()
    if index is not None and index >= count:
        present = ", ".join(f"{number} ({torch.cuda.get_device_name(number)})" for number in range(count))
        raise ProbeError(f"There is no GPU {index}. Choose a device from: {present}.")
    return torch.cuda.current_device() if index is None else index


def uses_tf32(backend: Any, operation: Any) -> bool:
    if os.environ.get("NVIDIA_TF32_OVERRIDE") == "0":
        return False
    try:
        return bool(backend.allow_tf32)
    except RuntimeError:  # From PyTorch 2.9, allow_tf32 cannot be read once fp32_precision was set.
        return operation.fp32_precision == "tf32"


def read_cudnn_version() -> str | None:
    try:
        number = torch.backends.cudnn.version()
    except RuntimeError:  # A broken cuDNN does not matter to work that never calls it.
        return None
    if not number or not torch.version.cuda:
        return None
    # Version 8.9.7 is the number 8907, and version 9.1.0 is 90100.
    major, rest = divmod(number, 10000 if number >= 90000 else 1000)
    return f"{major}.{rest // 100}.{rest % 100}"


def read_dynamo_counter(group: str) -> dict[Any, int]:
    """Reads Dynamo's counts for the whole process without importing Dynamo, which would take seconds."""
    return getattr(sys.modules.get("torch._dynamo.utils"), "counters", {}).get(group, {})


def count_dynamo_compilations() -> int:
    return read_dynamo_counter("stats").get("unique_graphs", 0)


def count_recompile_limit_hits() -> int:
    """Counts how often Dynamo gave up recompiling. Older releases call the limit the cache size limit."""
    reasons = [*read_dynamo_counter("unimplemented").items(), *read_dynamo_counter("graph_break").items()]
    limit = re.compile(r"(recompil\w*|cache([ _]size)?)[ _]limit", re.IGNORECASE)
    return sum(count for reason, count in reasons if limit.search(str(reason)))


def describe_software() -> Software:
    matmul, cudnn = torch.backends.cuda.matmul, torch.backends.cudnn
    return {
        "cuda": torch.version.cuda,
        "cudnn": read_cudnn_version(),
        "torch": str(torch.__version__),
        "tf32Matmul": uses_tf32(matmul, matmul),
        "tf32Cudnn": uses_tf32(cudnn, getattr(cudnn, "conv", None)),
    }
