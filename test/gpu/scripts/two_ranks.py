"""Data-parallel training for torchrun. It uses Gloo, because NCCL refuses two ranks on one GPU."""

import os

import torch
from torch import nn

torch.distributed.init_process_group("gloo")
model = nn.parallel.DistributedDataParallel(nn.Sequential(nn.Linear(2048, 2048), nn.Linear(2048, 10)).cuda())
optimizer = torch.optim.SGD(model.parameters(), 1e-3)
x = torch.randn(512, 2048, device="cuda")
try:
    while True:
        optimizer.zero_grad()
        model(x).square().mean().backward()
        optimizer.step()
finally:
    torch.save(model.state_dict(), f"saved.{os.environ['RANK']}.pt")
