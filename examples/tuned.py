"""The workload of tuned.json.

npx gpu-timing-explainer regenerate --workload examples/tuned.py:make --tune
"""

from typing import Any, Callable

import torch
from transformers import BertConfig, BertModel


def make() -> Callable[[], Any]:
    """BERT-base as it comes, in fp32. Its weights are random, so nothing is downloaded."""
    model = BertModel(BertConfig()).cuda().eval()
    tokens = torch.randint(5, 30000, (64, 256), device="cuda")
    mask = torch.ones_like(tokens)

    @torch.no_grad()
    def call() -> Any:
        return model(tokens, attention_mask=mask)

    return call
