"""Runs the old and the new side of each sample over changing inputs, and compares all that they kept."""

from __future__ import annotations

import ast
import concurrent.futures
import json
import multiprocessing
import re
import runpy
import sys
import textwrap
import traceback
from pathlib import Path
from typing import Any

import torch

PRELUDE = """
import contextlib, gc, io, time
import numpy as np
import torch
import torch.nn.functional as F
from torch.optim import SGD, Adam, AdamW
from torch.utils.data import DataLoader

def randn(*shape):
    return torch.randn(*shape).cuda()

def linear():
    return torch.nn.Sequential(torch.nn.Linear(64, 64, bias=False)).cuda()

def convolution():
    return torch.nn.Conv2d(8, 8, 3, bias=False).cuda()

def late(x):
    # A copy that is ready only after some milliseconds, so that a missing wait shows.
    torch.cuda._sleep(20_000_000)
    return x.clone()

def descend(model):
    # The steps are large, so that stale weights show.
    with torch.no_grad():
        for weight in model.parameters():
            weight -= 0.2 * weight.norm() * weight.grad / weight.grad.norm()
    model.zero_grad()

def go_on(model, batches):
    # Gives each step its input and its mode, and does between the steps what programs do to their models.
    plain, inputs = contextlib.nullcontext, iter(batches * 9)
    yield next(inputs), torch.inference_mode()
    for _ in range(3):
        yield next(inputs), torch.no_grad()
    model.load_state_dict({name: -it for name, it in model.state_dict().items()}, assign=True)
    yield next(inputs), torch.no_grad()
    model.cpu()
    for weight in model.parameters():
        weight.data = weight.data.flip(0)
    model.cuda()
    yield next(inputs), torch.no_grad()
    yield next(inputs), torch.autocast("cuda", torch.bfloat16)
    # A sample that is for inference only is given a frozen model.
    for _ in range(3 if next(model.parameters()).requires_grad else 0):
        for _ in range(3):
            yield next(inputs), plain()
            y.float().square().mean().backward()
        kept.append(torch.stack([it.grad.norm() for it in model.parameters()]))
        descend(model)
    yield next(inputs), torch.no_grad()
    file = io.BytesIO()
    torch.save(model, file)
    file.seek(0)
    kept.append(torch.load(file, weights_only=False)(batches[0]))

torch.manual_seed(0)
np.random.seed(0)
model, batches, kept = linear(), [randn(8, 64) for _ in range(5)], []
"""

# The statements that a reader would put before the loop.
ONCE = re.compile(
    r"(fast|optimizer|model|layout|dtype) = |model\.\w+\("
    r"|def |gc\.|torch\.set_|torch\.backends|accelerate\."
)
OWN_LOOP = re.compile(r"^( *)for x in (batches|loader):\n(\1 .*\n)+", re.MULTILINE)


def program_of(case: dict[str, Any], side: str) -> str:
    # A block is left indented where its `with` is only on the other side of the diff.
    sample = textwrap.dedent(case[side]) + "\n" + case.get("then", "") + "\n"
    keep = f"kept.append({case.get('keep', 'y')})"
    start = f"{PRELUDE}\n{case.get('given', '')}\n"
    if OWN_LOOP.search(sample):
        return start + OWN_LOOP.sub(lambda loop: f"{loop[0]}{loop[1]}    {keep}\n", sample)
    once, each = ["x = batches[0]"], [case.get("each", "")]
    lines = sample.splitlines()
    for node in ast.parse(sample).body:
        first = min(it.lineno for it in [node, *getattr(node, "decorator_list", [])])
        statement = "\n".join(lines[first - 1 : node.end_lineno])
        (once if ONCE.match(lines[node.lineno - 1]) else each).append(statement)
    step, loop = textwrap.indent("\n".join([*each, keep]), "    "), "for x in batches:"
    if case.get("goesOn"):
        step, loop = textwrap.indent(step, "    "), "for x, mode in go_on(model, batches):\n    with mode:"
    return "\n".join([start, *once, loop, step])


def run(case: dict[str, Any], side: str) -> dict[str, Any]:
    # Triton reads a kernel's source from its file.
    path = Path(re.sub(r"\W+", "_", f"{case['name']} {side}") + ".py")
    path.write_text(program_of(case, side), encoding="utf-8")
    try:
        return runpy.run_path(str(path))
    finally:
        torch.set_float32_matmul_precision("highest")
        torch.autograd.set_detect_anomaly(False)
        torch.backends.cudnn.benchmark = False


def tensors_in(kept: Any) -> list[torch.Tensor]:
    if isinstance(kept, list):
        return [tensor for it in kept for tensor in tensors_in(it)]
    return [torch.as_tensor(kept).detach().cpu()]


def check(case: dict[str, Any]) -> None:
    torch.compiler.reset()
    before = tensors_in(run(case, "before")["kept"])
    names = run(case, "after")
    assert eval(case.get("holds", "True"), names), f"not true: {case['holds']}"
    after = tensors_in(names["kept"])
    assert len(before) == len(after) >= 5, f"kept {len(before)} results before, and {len(after)} after"
    assert not torch.equal(before[0], before[-1]), "the results do not change from step to step"
    for old, new in zip(before, after):
        error = case.get("tolerance", 1e-4) * float(old.double().abs().mean())
        torch.testing.assert_close(new, old, rtol=0, atol=error)


def try_case(case: dict[str, Any]) -> str:
    try:
        check(case)
    except Exception:
        return traceback.format_exc(limit=-3)[-1500:]
    return "same"


def main() -> None:
    cases = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    # Nearly all of the time goes to compiling, which several processes can do at once.
    with concurrent.futures.ProcessPoolExecutor(4, multiprocessing.get_context("fork")) as pool:
        results = dict(zip((case["name"] for case in cases), pool.map(try_case, cases)))
    Path("results.json").write_text(json.dumps(results), encoding="utf-8")


if __name__ == "__main__":
    main()
