"""Before and after: a small-batch network, launched kernel by kernel and as one CUDA graph.

Give `regenerate` these options: --workload examples/cuda_graph.py:eager --versus examples/cuda_graph.py:graph
"""

from typing import Callable

import torch
import torchvision


def eager() -> Callable[[], torch.Tensor]:
    model = torchvision.models.resnet50().cuda().eval()
    image = torch.rand(1, 3, 224, 224).cuda()

    def forward() -> torch.Tensor:
        with torch.no_grad():
            return model(image)

    return forward


def graph() -> Callable[[], torch.Tensor]:
    forward = eager()
    forward()  # cuDNN chooses its kernels in the first call, which a capture does not allow.
    captured = torch.cuda.CUDAGraph()
    with torch.cuda.graph(captured):
        logits = forward()

    def replay() -> torch.Tensor:
        captured.replay()
        return logits

    replay.inputs = (
        forward  # The same model and image. This also keeps alive the memory that the graph reads.
    )
    return replay
