"""A transformer encoder of any depth, for the benchmark of `measure`. As a script, it takes the depth."""

import sys
from typing import Callable

import torch


def build(depth: int) -> torch.nn.Module:
    layers = (torch.nn.TransformerEncoderLayer(384, 6, 1536, batch_first=True) for _ in range(depth))
    return torch.nn.Sequential(*layers).cuda()


def infer(depth: int) -> Callable[[], torch.Tensor]:
    model, tokens = build(depth).eval(), torch.randn(32, 196, 384).cuda()
    return lambda: model(tokens)


def train(depth: int) -> Callable[[], torch.Tensor]:
    model, tokens = build(depth), torch.randn(32, 196, 384).cuda()
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4)

    def step() -> torch.Tensor:
        optimizer.zero_grad()
        loss = torch.nn.functional.mse_loss(model(tokens), tokens)
        loss.backward()
        optimizer.step()
        return loss.detach()

    return step


if __name__ == "__main__":
    take_step = train(int(sys.argv[1]))
    for _ in range(100_000):
        take_step()
