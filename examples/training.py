"""A training step.

npx gpu-timing-explainer measure --workload examples/training.py:make --size 8192
"""

from typing import Callable

import torch


def make(size: int = 8192) -> Callable[[], torch.Tensor]:
    """Runs once, untimed. The function that it returns is timed."""
    model = torch.nn.Sequential(
        torch.nn.Linear(4096, 4096), torch.nn.GELU(), torch.nn.Linear(4096, 1000)
    ).cuda()
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4)
    features = torch.rand(size, 4096).cuda()
    labels = torch.randint(1000, (size,)).cuda()

    def step() -> torch.Tensor:
        optimizer.zero_grad()
        loss = torch.nn.functional.cross_entropy(model(features), labels)
        loss.backward()
        optimizer.step()
        return loss.detach()  # loss.item() would wait for the GPU.

    step.items = size
    return step
