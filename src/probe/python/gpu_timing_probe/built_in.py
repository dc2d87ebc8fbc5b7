"""The workloads that need no file."""

from __future__ import annotations

import functools
import hashlib
import math
from typing import Any, Callable

from .basics import SEED, now_ms, torch
from .fingerprints import add_to_digest, hash_values
from .workload import Workload


def build_seeded_workload(model: Any, batch: Any, started_ms: float, **facts: Any) -> Workload:
    """Fills a model and its batch from the CPU's generator: the GPU's gives other numbers on other cards."""
    # Drawing every number would take seconds. A prime period keeps the rows from repeating.
    period = 1_048_583
    generator = torch.Generator(device="cpu").manual_seed(SEED)
    digest = hashlib.sha256()
    upload_ms = 0.0
    for target in [batch, *model.parameters()]:
        length = target.numel()
        # Uniform numbers scaled by a power of two are exact, so every processor makes the same bits.
        scale = 2.0 if target is batch else 4 / 2 ** ((length // target.shape[0]).bit_length() // 2)
        drawn = torch.rand([min(length, period)], generator=generator, device="cpu").sub_(0.5).mul_(scale)
        add_to_digest(digest, target.shape, drawn)
        values = drawn.repeat(math.ceil(length / period))[:length].view(target.shape)
        torch.cuda.synchronize()
        before = now_ms()
        target.detach().copy_(values)
        torch.cuda.synchronize()
        upload_ms += now_ms() - before
    return Workload(
        functools.partial(model.eval(), batch),
        grad_mode=torch.no_grad,
        items=batch.shape[0],
        fingerprint=hash_values("torch", facts["name"]),
        input_fingerprint=digest.hexdigest(),
        phases={"setupMs": now_ms() - started_ms - upload_ms, "uploadMs": upload_ms},
        **facts,
    )


def build_linear_workload(size: int = 8192) -> Workload:
    started = now_ms()
    rows = 2 * size
    model = torch.nn.Linear(size, size, device="cuda")
    batch = torch.empty((rows, size), device="cuda")
    name = f"Linear {size}, batch {rows}, fp32"
    return build_seeded_workload(model, batch, started, name=name, size=size, flops=2 * rows * size * size)


def build_conv_workload(size: int = 128) -> Workload:
    started = now_ms()
    nn, channels, side, classes = torch.nn, [3, 64, 128, 256, 512], 224, 1000
    batch = torch.empty((size, channels[0], side, side), device="cuda")
    layers: list[Any] = []
    flops = 2 * channels[-1] * classes
    for inputs, outputs in zip(channels, channels[1:]):
        layers += [nn.Conv2d(inputs, outputs, 3, stride=2, padding=1, device="cuda"), nn.ReLU(inplace=True)]
        side //= 2
        flops += 2 * 9 * inputs * outputs * side * side
    head = [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(channels[-1], classes, device="cuda")]
    name = f"ConvNet, batch {size}"
    return build_seeded_workload(
        nn.Sequential(*layers, *head), batch, started, name=name, size=size, flops=flops * size
    )


BUILT_IN_WORKLOADS: dict[str, Callable[..., Workload]] = {
    "linear": build_linear_workload,
    "conv": build_conv_workload,
}
