"""A GAN in a class, with a GradScaler. One step is three updates of the critic and one of the generator.

Its noise is drawn on the CPU.
"""

import torch
from torch import nn


class Trainer:
    def __init__(self):
        self.generator = nn.Sequential(nn.Linear(2048, 2048), nn.ReLU(), nn.Linear(2048, 1024)).cuda()
        self.critic = nn.Sequential(nn.Linear(1024, 2048), nn.ReLU(), nn.Linear(2048, 1)).cuda()
        self.optimizers = [torch.optim.Adam(it.parameters(), 1e-5) for it in (self.generator, self.critic)]
        self.scaler = torch.amp.GradScaler()
        self.real = torch.randn(1024, 1024, device="cuda")

    def generate(self):
        noise = torch.randn(1024, 2048).cuda()
        return self.generator(noise)

    def update(self, optimizer, loss):
        optimizer.zero_grad()
        self.scaler.scale(loss).backward()
        self.scaler.step(optimizer)
        self.scaler.update()

    def fit(self):
        while True:
            for _ in range(3):
                with torch.autocast("cuda"):
                    loss = self.critic(self.generate().detach()).mean() - self.critic(self.real).mean()
                self.update(self.optimizers[1], loss.tanh())
            with torch.autocast("cuda"):
                loss = -self.critic(self.generate()).mean()
            self.update(self.optimizers[0], loss.tanh())


Trainer().fit()
