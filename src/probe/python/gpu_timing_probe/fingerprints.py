"""Digests of code and inputs, which tell whether two measurements did the same work."""

from __future__ import annotations

import ctypes
import hashlib
import json
from typing import Any, Callable, Sequence

from .basics import torch
from .references import list_items_and_captures, walk


def hash_values(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def copy_to_cpu(tensor: Any) -> Any:
    return torch.empty(tensor.shape, dtype=tensor.dtype, device="cpu").copy_(tensor.detach())


def view_bytes(host_tensor: Any) -> Any:
    """The tensor's own memory: NumPy may be absent, and does not know bfloat16."""
    length = host_tensor.numel() * host_tensor.element_size()
    return (ctypes.c_char * length).from_address(host_tensor.data_ptr()) if length else b""


def add_to_digest(digest: Any, shape: Sequence[int], host_tensor: Any) -> None:
    digest.update(f"{host_tensor.dtype}{list(shape)}".encode())
    digest.update(view_bytes(host_tensor))


def input_fingerprint(call: Callable[[], Any]) -> str | None:
    """Covers `call.inputs`, or else the tensors and modules that `call` refers to."""
    whole_up_to_bytes, excerpt_length = 2**31, 2**18
    found = walk(getattr(call, "inputs", call), list_items_and_captures)
    tensors = list({id(each): each for each in found if torch.is_tensor(each)}.values())
    digest = hashlib.sha256()
    try:
        whole = sum(each.numel() * each.element_size() for each in tensors) <= whole_up_to_bytes
        for each in tensors:
            add_to_digest(
                digest, each.shape, copy_to_cpu(each if whole else each.detach().flatten()[:excerpt_length])
            )
    except (RuntimeError, TypeError, ValueError):  # Sparse, quantized and lazy tensors have no plain bytes.
        return None
    return digest.hexdigest() if tensors else None
