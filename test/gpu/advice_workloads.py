"""Calls that differ in one fact on which a cure depends, such as the optimizer's class."""

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, TensorDataset


def _training_step(make_optimizer):
    model = nn.Sequential(*(nn.Linear(4096, 4096, bias=False) for _ in range(8))).cuda()
    optimizer, x = make_optimizer(model.parameters()), torch.randn(16, 4096, device="cuda")

    def call():
        optimizer.zero_grad()
        model(x).square().mean().backward()
        optimizer.step()

    return call


def adamw():
    return _training_step(lambda weights: torch.optim.AdamW(weights, 1e-6))


def rmsprop():
    return _training_step(lambda weights: torch.optim.RMSprop(weights, 1e-6))


def nadam():
    return _training_step(lambda weights: torch.optim.NAdam(weights, 1e-6))


def adagrad():
    return _training_step(lambda weights: torch.optim.Adagrad(weights, 1e-6))


def _llama(words=4096):
    from transformers import LlamaConfig, LlamaForCausalLM

    sizes = {"hidden_size": 512, "intermediate_size": 1024, "num_hidden_layers": 2, "num_attention_heads": 8}
    return LlamaForCausalLM(LlamaConfig(vocab_size=words, **sizes)).cuda().bfloat16().eval()


def _generating(model, **settings):
    prompt = torch.randint(3, 4096, (1, 32), device="cuda")
    return lambda: model.generate(prompt, max_new_tokens=8, min_new_tokens=8, pad_token_id=0, **settings)


def greedy():
    return _generating(_llama())


def beams():
    return _generating(_llama(), num_beams=4)


def _scoring(model, *input_names):
    tokens = torch.randint(3, 4096, (16, 512), device="cuda")
    inputs = dict.fromkeys(input_names, tokens)
    return torch.no_grad()(lambda: model(**inputs, use_cache=False).logits[:, -1].clone())


def llama_logits():
    return _scoring(_llama(words=128_000), "input_ids")


def t5_logits():
    from transformers import T5Config, T5ForConditionalGeneration

    model = T5ForConditionalGeneration(T5Config(vocab_size=128_000, num_layers=1)).cuda().bfloat16().eval()
    return _scoring(model, "input_ids", "decoder_input_ids")


def restarted_workers():
    data = TensorDataset(torch.randn(128, 1024), torch.randint(10, (128,)))
    loader = DataLoader(data, 32, num_workers=2, multiprocessing_context="fork")
    model = nn.Linear(1024, 10).cuda().requires_grad_(False)
    return lambda: [F.cross_entropy(model(x.cuda()), labels.cuda()) for x, labels in loader]


def _convolutions(kinds, shape):
    model = nn.Sequential(*(kind(64, 64, 3, padding=1, bias=False) for kind in kinds)).cuda().half()
    x = torch.randn(shape, device="cuda", dtype=torch.half)
    return torch.no_grad()(lambda: model(x))


def conv1d():
    return _convolutions([nn.Conv1d] * 8, (32, 64, 48000))


def transposed_conv2d():
    return _convolutions([nn.ConvTranspose2d] * 8, (32, 64, 128, 128))
