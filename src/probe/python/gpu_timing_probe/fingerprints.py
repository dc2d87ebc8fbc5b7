"""Hashes code and inputs. The hashes tell whether two measurements did the same work."""

from __future__ import annotations

import ctypes
import hashlib
import json
from typing import Any, Callable, Sequence

from .basics import torch
from .references import list_items_and_captures, walk

# Beyond this many bytes of inputs, only the first elements of each tensor are hashed.
MAX_HASHED_BYTES, EXCERPT_LENGTH = 2**31, 2**18


def hash_values(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def copy_to_cpu(tensor: Any) -> Any:
    return torch.empty(tensor.shape, dtype=tensor.dtype, device="cpu").copy_(tensor.detach())


def view_bytes(cpu_tensor: Any) -> Any:
    """Views the tensor's own memory. It avoids NumPy, which may be absent and does not know bfloat16."""
    length = cpu_tensor.numel() * cpu_tensor.element_size()
    return (ctypes.c_char * length).from_address(cpu_tensor.data_ptr()) if length else b""


def add_to_digest(digest: Any, shape: Sequence[int], cpu_tensor: Any) -> None:
    digest.update(f"{cpu_tensor.dtype}{list(shape)}".encode())
    digest.update(view_bytes(cpu_tensor))


def hash_inputs(call: Callable[[], Any]) -> str | None:
    """Hashes `call.inputs`, or else the tensors and modules that `call` refers to."""
    values = walk(getattr(call, "inputs", call), list_items_and_captures)
    tensors = list({id(value): value for value in values if torch.is_tensor(value)}.values())
    digest = hashlib.sha256()
    try:
        is_small = sum(tensor.numel() * tensor.element_size() for tensor in tensors) <= MAX_HASHED_BYTES
        for tensor in tensors:
            hashed_part = tensor if is_small else tensor.detach().flatten()[:EXCERPT_LENGTH]
            add_to_digest(digest, tensor.shape, copy_to_cpu(hashed_part))
    except (RuntimeError, TypeError, ValueError):  # Sparse, quantized and lazy tensors have no plain bytes.
        return None
    return digest.hexdigest() if tensors else None
