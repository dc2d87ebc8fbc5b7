"""Builds the two workloads that need no file: `linear` and `conv`."""

from __future__ import annotations

import functools
import hashlib
import math
from typing import Any, Callable

from .basics import SEED, now_ms, torch
from .fingerprints import add_to_digest, hash_values
from .workload import Workload


def build_seeded_workload(
    model: Any, batch: Any, started_ms: float, *, name: str, size: int, flops: int
) -> Workload:
    """Fills a model and its batch from the CPU's generator: the GPU's gives other numbers on other cards."""
    # Drawing every number would take seconds, so they repeat. The period is prime, so no two rows are equal.
    period = 1_048_583
    generator = torch.Generator(device="cpu").manual_seed(SEED)
    digest = hashlib.sha256()
    upload_ms = 0.0
    for tensor in [batch, *model.parameters()]:
        length = tensor.numel()
        # Weights shrink with the square root of their fan-in. The scale is a power of two, which is exact,
        # so every processor makes the same bits.
        scale = 2.0 if tensor is batch else 4 / 2 ** ((length // tensor.shape[0]).bit_length() // 2)
        drawn = torch.rand([min(length, period)], generator=generator, device="cpu").sub_(0.5).mul_(scale)
        add_to_digest(digest, tensor.shape, drawn)
        values = drawn.repeat(math.ceil(length / period))[:length].view(tensor.shape)
        torch.cuda.synchronize()
        upload_started_ms = now_ms()
        tensor.detach().copy_(values)
        torch.cuda.synchronize()
        upload_ms += now_ms() - upload_started_ms
    return Workload(
        functools.partial(model.eval(), batch),
        name,
        grad_mode=torch.no_grad,
        items=batch.shape[0],
        fingerprint=hash_values("torch", name),
        input_fingerprint=digest.hexdigest(),
        phases={"setupMs": now_ms() - started_ms - upload_ms, "uploadMs": upload_ms},
        size=size,
        flops=flops,
    )


def build_linear_workload(size: int = 8192) -> Workload:
    started_ms = now_ms()
    rows = 2 * size
    model = torch.nn.Linear(size, size, device="cuda")
    batch = torch.empty((rows, size), device="cuda")
    name = f"Linear {size}, batch {rows}, fp32"
    return build_seeded_workload(model, batch, started_ms, name=name, size=size, flops=2 * rows * size * size)


def build_conv_workload(size: int = 128) -> Workload:
    started_ms = now_ms()
    nn, channels = torch.nn, [3, 64, 128, 256, 512]
    image_size, classes = 224, 1000
    batch = torch.empty((size, channels[0], image_size, image_size), device="cuda")
    layers: list[Any] = []
    flops = 2 * channels[-1] * classes
    for inputs, outputs in zip(channels, channels[1:]):
        layers += [nn.Conv2d(inputs, outputs, 3, stride=2, padding=1, device="cuda"), nn.ReLU(inplace=True)]
        image_size //= 2
        flops += 2 * 9 * inputs * outputs * image_size * image_size
    head = [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(channels[-1], classes, device="cuda")]
    name = f"ConvNet, batch {size}"
    return build_seeded_workload(
        nn.Sequential(*layers, *head), batch, started_ms, name=name, size=size, flops=flops * size
    )


BUILT_IN_WORKLOADS: dict[str, Callable[..., Workload]] = {
    "linear": build_linear_workload,
    "conv": build_conv_workload,
}
