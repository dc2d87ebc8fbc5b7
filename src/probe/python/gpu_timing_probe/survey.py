"""Follows two calls operator by operator, to learn which cures can apply to them."""

from __future__ import annotations

import collections
import importlib
import inspect
import re
from typing import Any, Callable, Literal

from .basics import torch
from .contents import contents, models_of, tensors_in, walk
from .workload import run_hook

Trait = Literal[
    "operators",  # It runs some of PyTorch's operators.
    "repeats-itself",  # Two calls gave the same operators the same inputs.
    "draws",  # It draws random numbers.
    "returns-tensors",
    "cpu-tensors",
    "autograd",
    "trains",
    "fp32-products",
    "fp32-other",  # Convolutions, attention or recurrent layers run in fp32.
    "channels-first",
    "has-model",
    "several-models",
    "wrapped-forward",
    "one-forward",  # Nearly all of it is one model's forward, from tensors to a tensor.
]

PRODUCTS = re.compile(r"(add|b|badd|addb)?mm|matmul|linear|einsum|.*(transformer|multi_head|addmm).*")
OTHER_HEAVY_WORK = re.compile(r"conv(olution|\dd|_transpose)|attention|rnn|lstm|gru")
# Half-precision models keep a few tiny products in fp32, such as those of a rotary embedding.
LEAST_FP32_SHARE = 0.01
# A graph of the model alone is enough if the model runs this share of the call's operators.
FORWARD_SHARE = 0.9


def is_in_backward_pass() -> bool:
    """Always False in PyTorch 1.13, which lacks the function."""
    return getattr(torch._C, "_current_graph_task_id", lambda: -1)() >= 0


class OperatorLog:
    """What the operators of one call were given."""

    def __init__(self) -> None:
        self.steps: list[Any] = []
        self.made_here: set[int] = set()
        self.heavy_values: collections.Counter[Trait | None] = collections.Counter()
        self.traits: set[Trait] = set()

    def note(self, name: str, arguments: Any, result: Any) -> None:
        tensors = tensors_in(arguments)
        numbers = [it for it in walk(arguments, contents) if isinstance(it, (int, float))]
        from_outside = [it.data_ptr() for it in tensors if it.data_ptr() not in self.made_here]
        self.steps.append((name, repr(numbers), from_outside))
        self.made_here.update(it.data_ptr() for it in tensors_in(result))
        if any(not it.is_cuda for it in tensors):
            self.traits.add("cpu-tensors")
        if torch.is_grad_enabled() and any(it.requires_grad for it in tensors):
            self.traits.add("autograd")
        if "backward" in name or is_in_backward_pass():
            self.traits.add("trains")
        is_product = PRODUCTS.fullmatch(name)
        if tensors and (is_product or OTHER_HEAVY_WORK.search(name)):
            fp32 = "fp32-products" if is_product else "fp32-other"
            kind = fp32 if tensors[0].dtype == torch.float32 else None
            self.heavy_values[kind] += sum(it.numel() for it in tensors)
        is_2d_convolution = name.startswith("conv") and tensors[0].dim() == 4
        if is_2d_convolution and not tensors[1].is_contiguous(memory_format=torch.channels_last):
            self.traits.add("channels-first")

    def follow(self, call: Callable[[], Any]) -> Any:
        note = self.note

        class Mode(importlib.import_module("torch.utils._python_dispatch").TorchDispatchMode):
            def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
                result = func(*args, **(kwargs or {}))
                note(func.__name__.split(".")[0], [args, kwargs], result)
                return result

        with Mode():
            return call()


def random_state() -> list[list[int]]:
    return [torch.get_rng_state().tolist(), torch.cuda.get_rng_state().tolist()]


def count_plain_forwards(model: Any, log: OperatorLog) -> list[int]:
    """Each forward adds its operator count to the list, or 0 unless it maps tensors to a tensor."""
    forward, counts = model.forward, []

    def counted(*args: Any, **kwargs: Any) -> Any:
        before, result = len(log.steps), forward(*args, **kwargs)
        is_plain = not kwargs and all(torch.is_tensor(it) and it.is_cuda for it in (*args, result))
        counts.append(len(log.steps) - before if is_plain else 0)
        return result

    model.forward = counted
    return counts


def survey(call: Callable[[], Any]) -> list[Trait]:
    logs, state, output, models = [OperatorLog(), OperatorLog()], random_state(), None, models_of(call)
    is_wrapped = not all(inspect.ismethod(it.forward) for it in models)  # As by torch.compile(model).
    in_forward = count_plain_forwards(models[0], logs[1]) if len(models) == 1 and not is_wrapped else []
    for log in logs:
        run_hook(call)
        output = log.follow(call)
    values = logs[1].heavy_values
    least_values = LEAST_FP32_SHARE * sum(values.values())
    found: dict[Trait, Any] = {
        "fp32-products": values["fp32-products"] > least_values,
        "fp32-other": values["fp32-other"] > least_values,
        "operators": logs[1].steps,
        "repeats-itself": logs[0].steps == logs[1].steps,
        "draws": state != random_state(),
        "returns-tensors": tensors_in(output),
        "has-model": models,
        "wrapped-forward": is_wrapped,
        "several-models": len(models) > 1,
        "one-forward": sum(in_forward) > FORWARD_SHARE * len(logs[1].steps),
    }
    logs[1].traits.update(trait for trait in found if found[trait])
    return list(logs[1].traits)
