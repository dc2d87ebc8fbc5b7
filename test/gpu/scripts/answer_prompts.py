"""Inference in functions, after a loop that warms up. One step is one prompt, with eight tokens inside it."""

import torch
from torch import nn


def answer(model, tokens):
    for _ in range(8):
        scores = model(tokens)[:, -1]
        tokens = torch.cat([tokens, scores.argmax(-1, keepdim=True)], 1)
    return tokens


@torch.inference_mode()
def main():
    layer = nn.TransformerEncoderLayer(512, 8, batch_first=True)
    model = nn.Sequential(nn.Embedding(8000, 512), nn.TransformerEncoder(layer, 4), nn.Linear(512, 8000))
    model = model.cuda().half().eval()
    for _ in range(5):
        answer(model, torch.randint(8000, (1, 32), device="cuda"))
    answers = []
    for _ in range(100_000):
        tokens = answer(model, torch.randint(8000, (1, 32), device="cuda"))
        answers.append(tokens.tolist())


main()
