"""A forward pass.

npx gpu-timing-explainer measure --workload examples/inference.py:make --size 64
"""

from typing import Callable

import torch


def make(size: int = 64) -> Callable[[], torch.Tensor]:
    """Runs once, untimed. The function that it returns is timed."""
    layer = torch.nn.TransformerEncoderLayer(d_model=1024, nhead=16, dim_feedforward=4096, batch_first=True)
    model = torch.nn.TransformerEncoder(layer, num_layers=4).cuda().eval()
    tokens = torch.rand(size, 256, 1024).cuda()

    def forward() -> torch.Tensor:
        with torch.no_grad():
            return model(tokens)

    forward.items = size  # Optional: the report then gives items per second.
    return forward
