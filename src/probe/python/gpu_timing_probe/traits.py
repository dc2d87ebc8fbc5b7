"""Follows two calls operator by operator, to learn which cures can apply to them."""

from __future__ import annotations

import collections
import importlib
import inspect
import re
from typing import Any, Callable, Literal

from .basics import torch
from .references import list_items, find_models, find_tensors, walk
from .result_parts import ResultParts
from .workload import run_before_each_run_hook

Trait = Literal[
    "operators",  # It runs some of PyTorch's operators.
    "repeats-itself",  # Two calls gave the same operators the same inputs.
    "draws",  # It draws random numbers.
    "returns-tensors",
    "returns-fp32",  # Some tensor in its result is in fp32.
    "returns-one-tensor",  # The result is a tensor, and no container.
    "cpu-tensors",
    "autograd",
    "trains",
    "fp32-products",
    "fp32-other",  # Convolutions, attention or recurrent layers run in fp32.
    "channels-first",
    "has-model",
    "several-models",
    "wrapped-forward",
    "forwards-return-one-tensor",  # So is the result of each model's forward.
]

# Under inference_mode, an operator such as tensordot is seen whole, and not as the products that it runs.
PRODUCTS = re.compile(
    r"(.*_)?(add|b|addb|baddb)?mm(_.*)?|.*(matmul|einsum|transformer|multi_head).*|linear|bilinear|_trilinear"
    r"|tensordot|inner|linalg_multi_dot|(linalg_)?matrix_(power|exp)|cdist|_euclidean_dist|cov|corrcoef"
)
OTHER_HEAVY_WORK = re.compile(r"conv(olution|\dd|_transpose)|attention|rnn|lstm|gru")
# Half-precision models keep a few tiny products in fp32, such as those of a rotary embedding.
LEAST_FP32_SHARE = 0.01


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
        tensors = find_tensors(arguments)
        numbers = [it for it in walk(arguments, list_items) if isinstance(it, (int, float))]
        from_outside = [it.data_ptr() for it in tensors if it.data_ptr() not in self.made_here]
        self.steps.append((name, repr(numbers), from_outside))
        self.made_here.update(it.data_ptr() for it in find_tensors(result))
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


def read_random_state() -> list[list[int]]:
    return [torch.get_rng_state().tolist(), torch.cuda.get_rng_state().tolist()]


def note_forward_results(model: Any, are_tensors: list[bool]) -> None:
    """Makes each forward of the model note whether it returns one tensor."""
    forward = model.forward

    def noted(*args: Any, **kwargs: Any) -> Any:
        result = forward(*args, **kwargs)
        are_tensors.append(torch.is_tensor(result))
        return result

    model.forward = noted


def find_traits(call: Callable[[], Any]) -> list[Trait]:
    logs, state, output, models = [OperatorLog(), OperatorLog()], read_random_state(), None, find_models(call)
    is_wrapped = not all(inspect.ismethod(it.forward) for it in models)  # As by torch.compile(model).
    are_tensors: list[bool] = []
    for model in [] if is_wrapped else models:
        note_forward_results(model, are_tensors)
    for log in logs:
        run_before_each_run_hook(call)
        output = log.follow(call)
    values = logs[1].heavy_values
    least_values = LEAST_FP32_SHARE * sum(values.values())
    found: dict[Trait, Any] = {
        "fp32-products": values["fp32-products"] > least_values,
        "fp32-other": values["fp32-other"] > least_values,
        "operators": logs[1].steps,
        "repeats-itself": logs[0].steps == logs[1].steps,
        "draws": state != read_random_state(),
        "returns-tensors": ResultParts(output).tensors,
        "returns-fp32": any(it.dtype == torch.float32 for it in find_tensors(output)),
        "returns-one-tensor": torch.is_tensor(output),
        "has-model": models,
        "wrapped-forward": is_wrapped,
        "several-models": len(models) > 1,
        "forwards-return-one-tensor": are_tensors and all(are_tensors),
    }
    logs[1].traits.update(trait for trait in found if found[trait])
    return list(logs[1].traits)
