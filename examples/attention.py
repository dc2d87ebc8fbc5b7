"""The workloads of attention.*.json: one attention, computed in three ways."""

from typing import Any, Callable

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention


def inputs() -> Any:
    return torch.randn(3, 4, 16, 4096, 64, device="cuda").bfloat16()


def by_hand() -> Callable[[], Any]:
    query, key, value = inputs()
    return lambda: (query @ key.mT / 8).softmax(-1) @ value


def fused(backend: SDPBackend) -> Callable[[], Any]:
    query, key, value = inputs()

    def call() -> Any:
        with sdpa_kernel(backend):
            return scaled_dot_product_attention(query, key, value)

    return call


def flash() -> Callable[[], Any]:
    return fused(SDPBackend.FLASH_ATTENTION)


def cudnn() -> Callable[[], Any]:
    return fused(SDPBackend.CUDNN_ATTENTION)
