"""Pastes each cure's lines into small programs whose inputs change and whose results are kept.

Each program runs once as it is and once with the lines. Prints the faults of every pair as JSON.
"""

import copy
import json
import sys
import traceback
from pathlib import Path

import torch

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src" / "probe" / "torch"))
import gpu_timing_probe as probe  # noqa: E402

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
NETWORK = """
from torch import nn
config = result = graph = "the user's own"
def network():
    layers = nn.Conv2d(8, 16, 3), nn.Tanh(), nn.AdaptiveAvgPool2d(2), nn.Flatten(), nn.Linear(64, 32)
    return nn.Sequential(*layers).to(DEVICE)
x = torch.randn(16, 8, 12, 12, device=DEVICE)
"""
STEP = """
optimizer = torch.optim.SGD([it for each in models for it in each.parameters()], 0.3)
schedule = torch.optim.lr_scheduler.ExponentialLR(optimizer, 0.9)
def call():
    losses = []
    for _ in range(2):
        optimizer.zero_grad()
        loss = nn.functional.mse_loss(forward(x), x.flatten(1)[:, :32])
        loss.backward()
        optimizer.step()
        losses.append(loss.detach())
    schedule.step()
    return {"losses": torch.stack(losses)}
"""
PROGRAMS = {
    "a model": "model = network().eval()\ncall = torch.no_grad()(lambda: {'y': model(x)})",
    "a model under autocast": "model = network().eval()\n"
    "call = torch.autocast(DEVICE)(torch.no_grad()(lambda: {'y': model(x).float()}))",
    "no model": "w = torch.randn(12, 12, device=DEVICE) / 4\ncall = lambda: {'y': (x @ w).tanh() @ w}",
    "dropout": "model = nn.Sequential(network(), nn.Dropout())\n"
    "call = torch.no_grad()(lambda: {'y': model(x)})",
    "training": "model = forward = network()\nmodels = [model]" + STEP,
    "two models in training": "first, second = models = [network(), nn.Linear(32, 32).to(DEVICE)]\n"
    "forward = lambda x: second(first(x))" + STEP,
}
TOGETHER = ["bf16+compile", "bf16+graph", "graph+compile", "bf16+reduce-overhead"]
CASES = {
    "a model": [*probe.CURES, *TOGETHER],
    "a model under autocast": ["graph"],
    "no model": ["graph", "reduce-overhead", "bf16+graph"],
    "dropout": ["compile", "reduce-overhead"],
    "training": ["channels-last", "tf32", "bf16", "compile", "reduce-overhead", "bf16+compile"],
    "two models in training": ["channels-last", "bf16", "compile"],
}


def start(program):
    torch.manual_seed(0)
    torch.set_float32_matmul_precision("highest")
    torch._dynamo.reset()
    names = {"torch": torch, "DEVICE": DEVICE}
    exec(NETWORK + PROGRAMS[program], names)
    return names


def play(program, lines):
    """New tensors, one that is written in place, and a smaller last batch."""
    names, kept = start(program), []
    exec("\n".join(lines), names)
    twin = copy.deepcopy(names.get("model"))
    compilations = []
    for step in range(12):
        torch.manual_seed(step)
        batch = torch.randn(5 if step == 11 else 16, 8, 12, 12, device=DEVICE)
        names["x"] = names["x"].copy_(batch) if step == 6 else batch
        kept += names["call"]().values()
        compilations.append(probe.dynamo_compilations())
    assert compilations[3] == compilations[10], "it compiles again and again"
    assert names["config"] == names["result"] == names["graph"] == "the user's own", "a name was taken"
    if "models" in names:
        kept += [it.detach() for each in names["models"] for it in each.parameters()]
        # A copy, such as one for a moving average, must run on its own weights.
        kept += [torch.no_grad()(twin)(names["x"])] if twin else []
    return [it.cpu().numpy() for it in kept]


def fault_of(program, cures):
    patient = probe.Patient({}, probe.survey(start(program)["call"]))
    lines = probe.lines_of(cures.split("+"), patient)
    print(program, cures, lines[-1], file=sys.stderr, flush=True)
    for place, (plain, cured) in enumerate(zip(play(program, []), play(program, lines))):
        assert (plain.dtype, plain.shape) == (cured.dtype, cured.shape), f"result {place} has another type"
        error = abs(plain - cured).max() / abs(plain).max()
        assert error < 0.02, f"result {place} is off by {error}"
        if plain.shape == (2,):
            assert cured[1] < cured[0], f"the loss stands still in step {place}"


faults = {}
for program in sys.argv[1:] or CASES:
    for cures in CASES[program]:
        try:
            faults[f"{program}: {cures}"] = fault_of(program, cures)
        except Exception:
            faults[f"{program}: {cures}"] = traceback.format_exc()[-600:]
print(json.dumps(faults, indent=1))
