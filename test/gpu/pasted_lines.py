"""Pastes each cure's lines into small programs that go on afterwards, as real ones do.

Each program runs once as it is and once with the lines. Prints the faults of every pair as JSON.
Name programs on the command line to run only those.
"""

import concurrent.futures
import contextlib
import copy
import io
import json
import multiprocessing
import os
import sys
import traceback
from pathlib import Path

import torch

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src" / "probe" / "torch"))
import gpu_timing_probe as probe  # noqa: E402

DEVICE = "cuda"
NETWORK = """
from torch import nn
config = result = graph = plain = replay = y = "the user's own"
def network():
    layers = nn.Conv2d(8, 16, 3), nn.Tanh(), nn.AdaptiveAvgPool2d(2), nn.Flatten(), nn.Linear(64, 32)
    return nn.Sequential(*layers).to(DEVICE)
x = torch.randn(16, 8, 12, 12, device=DEVICE)
"""
STEP = """
def new_optimizer():
    global optimizer, schedule
    optimizer = torch.optim.SGD([it for each in models for it in each.parameters()], 0.3)
    schedule = torch.optim.lr_scheduler.ExponentialLR(optimizer, 0.9)
new_optimizer()
def find_loss(batch):
    return nn.functional.mse_loss(forward(batch), batch.flatten(1)[:, :32])
def call():
    losses = []
    for _ in range(2):
        optimizer.zero_grad()
        loss = find_loss(x)
        loss.backward()
        optimizer.step()
        losses.append(loss.detach())
    schedule.step()
    return {"losses": torch.stack(losses)}
"""
PROGRAMS = {
    "a model": "model = network().eval()\ncall = torch.no_grad()(lambda: model(x))",
    "a nested result": "model = network().eval()\n"
    "call = torch.no_grad()(lambda: {'y': [model(x)], 'top': x.flatten(1).max(1), 'name': 'cat'})",
    "a model with autograd on": "model = network().eval()\ncall = lambda: {'y': model(x)}",
    "a model under autocast": "model = network().eval()\n"
    "call = torch.autocast(DEVICE)(torch.no_grad()(lambda: {'y': model(x).float()}))",
    "no model": "w = torch.randn(12, 12, device=DEVICE) / 4\ncall = lambda: {'y': (x @ w).tanh() @ w}",
    "dropout": "model = nn.Sequential(network(), nn.Dropout())\ncall = torch.no_grad()(lambda: model(x))",
    "training": "model = forward = network()\nmodels = [model]" + STEP,
    "training with a tuple": "model = nn.GRU(96, 32, batch_first=True).to(DEVICE)\nmodels = [model]\n"
    "forward = lambda x: model(x.reshape(len(x), 12, 96))[0][:, -1]" + STEP,
    "two models in training": "first, second = models = [network(), nn.Linear(32, 32).to(DEVICE)]\n"
    "forward = lambda x: second(first(x))" + STEP,
}
TOGETHER = ["bf16+compile", "bf16+graph", "graph+compile", "bf16+reduce-overhead", "channels-last+graph"]
CASES = {
    "a model": [*probe.cures.CURES, *TOGETHER],
    "a nested result": ["bf16", "graph", "bf16+reduce-overhead"],
    "a model with autograd on": ["no-grad", "graph", "reduce-overhead"],
    "a model under autocast": ["graph"],
    "no model": ["graph", "reduce-overhead", "bf16+graph"],
    "dropout": ["compile", "reduce-overhead"],
    "training": ["channels-last", "tf32", "bf16", "compile", "bf16+compile"],
    "training with a tuple": ["bf16"],
    "two models in training": ["channels-last", "bf16", "compile"],
}


class Program:
    """Each method that `play` lists is something that people do with a model after they have pasted."""

    def __init__(self, name, lines=()):
        torch.manual_seed(0)
        torch.set_float32_matmul_precision("highest")
        torch._dynamo.reset()
        self.names = {"torch": torch, "DEVICE": DEVICE}
        exec(NETWORK + PROGRAMS[name], self.names)
        exec("\n".join(lines), self.names)
        self.trains = "models" in self.names
        self.models = self.names["models"] if self.trains else list(filter(None, [self.names.get("model")]))
        self.seed = 0

    def new_batch(self, size=16):
        self.seed += 1
        torch.manual_seed(self.seed)
        return torch.randn(size, 8, 12, 12, device=DEVICE)

    def calls(self, count=3, size=16):
        """Three calls take a CUDA graph through its warm-up, its capture and a replay."""
        results = []
        for _ in range(count):
            self.names["x"] = self.new_batch(size)
            results.append(self.names["call"]())
        return results

    def predictions(self):
        return [self.names["forward"](self.new_batch()) for _ in range(3)] if self.trains else self.calls()

    def changing_inputs(self):
        results = self.calls(4)
        compilations = probe.device.count_dynamo_compilations()
        self.names["x"].copy_(self.new_batch())
        results += [self.names["call"](), *self.calls(4)]
        assert probe.device.count_dynamo_compilations() == compilations, "it compiles again and again"
        return results

    def weights_reloaded(self):
        results = []
        for assign in (False, True):
            for model in self.models:
                weights = {name: -0.9 * value for name, value in model.state_dict().items()}
                model.load_state_dict(weights, assign=assign)
            if self.trains:
                self.names["new_optimizer"]()
            results += self.calls()
        return results

    def weights_moved(self):
        sizes = [it.numel() for model in self.models for it in model.parameters()]
        for model in self.models:
            model.cpu()
        # These take the memory that the weights have left, so that a stale address shows.
        self.squatters = [torch.full((size,), 1e3, device=DEVICE) for size in sizes]
        for model in self.models:
            model.to(DEVICE)
        return self.calls()

    def under_autocast(self):
        with torch.autocast(DEVICE, torch.bfloat16), torch.no_grad():
            # A cure that rounds returns fp32 here too, which is no harm.
            inside = [it.float() for it in probe.references.find_tensors(self.predictions())]
        return [inside, self.calls()]

    def under_inference_mode(self):
        with torch.inference_mode():
            inside = self.predictions()
        return [inside, self.calls()]

    def gradient_accumulation(self):
        gradients = []
        for _ in range(3):
            for model in self.models:
                model.zero_grad()
            for _ in range(3):
                batch = self.new_batch()
                loss = (
                    self.names["find_loss"](batch) if self.trains else self.models[0](batch).square().mean()
                )
                loss.backward()
            gradients += [it.grad.clone() for model in self.models for it in model.parameters()]
        return [gradients, self.calls()]

    def saved_and_loaded(self):
        """A copy, such as one for a moving average, must run on its own weights."""
        file = io.BytesIO()
        torch.save(self.models, file)
        copies = [copy.deepcopy(self.models), torch.load(io.BytesIO(file.getvalue()), weights_only=False)]
        results = self.calls()
        for model in self.models:
            model.load_state_dict({name: 0.5 * value for name, value in model.state_dict().items()})
        for models in copies:
            assert [list(it.state_dict()) for it in models] == [list(it.state_dict()) for it in self.models]
            y = self.new_batch()
            for model in models:
                y = model(y.reshape(16, 12, 96))[0] if isinstance(model, torch.nn.GRU) else model(y)
            results.append(y)
        return results

    def smaller_batch(self):
        return self.calls(size=5)

    def play(self, starts_in_inference_mode):
        """The results of every stage. They are read only at the end, so one that was overwritten shows."""
        stages = [self.changing_inputs, self.under_autocast, self.under_inference_mode]
        if self.models:
            stages += [self.weights_reloaded, self.weights_moved, self.gradient_accumulation]
            stages += [self.saved_and_loaded]
        stages = [self.under_inference_mode] if starts_in_inference_mode else [*stages, self.smaller_batch]
        kept = {stage.__name__: stage() for stage in stages}
        kept["final_weights"] = [it for model in self.models for it in model.parameters()]
        taken = [
            it
            for it in ("config", "result", "graph", "plain", "replay", "y")
            if self.names[it] != "the user's own"
        ]
        assert not taken, f"the lines took the names {taken}"
        return {
            name: [it.detach().cpu() for it in probe.references.find_tensors(kept[name])] for name in kept
        }


def compare(stage, plain_results, cured_results):
    assert len(plain_results) == len(cured_results), f"{stage}: results are missing"
    for place, (plain, cured) in enumerate(zip(plain_results, cured_results)):
        assert (plain.dtype, plain.shape) == (cured.dtype, cured.shape), f"{stage}: {place} has another type"
        error = (plain - cured).abs().max() / plain.abs().max()
        assert error < 0.02, f"{stage}: result {place} is off by {error}"
        if plain.shape == (2,):
            assert cured[1] < cured[0], f"{stage}: the loss stands still in step {place}"


def find_fault(program, cures):
    try:
        patient = probe.workload_facts.WorkloadFacts(
            {"device": {}}, probe.traits.find_traits(Program(program).names["call"])
        )
        lines = probe.cures.build_lines(cures.split("+"), patient)
        assert not any("torch._" in line or "utils._" in line for line in lines), "a private interface"
        for starts_in_inference_mode in (False, True):
            plain, cured = (Program(program, it).play(starts_in_inference_mode) for it in ([], lines))
            for stage in plain:
                compare(stage, plain[stage], cured[stage])
    except Exception:
        return traceback.format_exc()[-900:]
    return None


if __name__ == "__main__":
    cases = [(program, cures) for program in sys.argv[1:] or CASES for cures in CASES[program]]
    # Nearly all of the time goes to compiling, which several processes can do at once.
    context, workers = multiprocessing.get_context("spawn"), min(8, os.cpu_count() or 1)
    with concurrent.futures.ProcessPoolExecutor(workers, context) as pool, contextlib.redirect_stdout(
        sys.stderr
    ):
        faults = dict(zip(map(": ".join, cases), pool.map(find_fault, *zip(*cases))))
    print(json.dumps(faults, indent=1))
