"""Runs a workload twice and follows its operators, to find the traits that decide which cures can apply."""

from __future__ import annotations

import collections
import importlib
import inspect
import re
from typing import Any, Callable, Literal

from .basics import torch
from .references import find_models, find_tensors, list_items, walk
from .result_parts import ResultParts
from .workload import run_before_each_run_hook

Trait = Literal[
    "operators",  # It runs some of PyTorch's operators.
    "repeats-itself",  # Two calls gave the same operators the same inputs.
    "draws",  # It draws random numbers.
    "returns-tensors",  # Its result holds a tensor, at any depth.
    "returns-fp32",  # Some tensor in its result is in fp32.
    "returns-one-tensor",  # Its result is a tensor, and not a container.
    "cpu-tensors",  # Some operator takes a tensor that is on the CPU.
    "autograd",  # Autograd records some operator.
    "trains",  # It runs a backward pass.
    "fp32-products",  # Matrix products run in fp32.
    "fp32-other",  # Convolutions, attention or recurrent layers run in fp32.
    "channels-first",  # A 2D convolution uses the default memory layout.
    "has-model",  # It refers to a module that has weights.
    "several-models",
    "wrapped-forward",  # A model's forward is not a plain method, as after torch.compile(model).
    "forwards-return-one-tensor",  # Each model's forward returns a tensor, and not a container.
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
    """Records the operators of one call, and the traits that they show."""

    def __init__(self) -> None:
        # Each entry holds an operator's name, its numeric arguments, and the addresses of the tensors that
        # it takes from outside the call.
        self.operators: list[Any] = []
        self.result_addresses: set[int] = set()
        # How many values the heavy operators took in, by their trait. Work that is not in fp32 is under None.
        self.heavy_values: collections.Counter[Trait | None] = collections.Counter()
        self.traits: set[Trait] = set()

    def note(self, name: str, arguments: Any, result: Any) -> None:
        tensors = find_tensors(arguments)
        numbers = [value for value in walk(arguments, list_items) if isinstance(value, (int, float))]
        addresses = [tensor.data_ptr() for tensor in tensors]
        from_outside = [address for address in addresses if address not in self.result_addresses]
        self.operators.append((name, repr(numbers), from_outside))
        self.result_addresses.update(tensor.data_ptr() for tensor in find_tensors(result))
        if any(not tensor.is_cuda for tensor in tensors):
            self.traits.add("cpu-tensors")
        if torch.is_grad_enabled() and any(tensor.requires_grad for tensor in tensors):
            self.traits.add("autograd")
        if "backward" in name or is_in_backward_pass():
            self.traits.add("trains")
        is_product = PRODUCTS.fullmatch(name)
        if tensors and (is_product or OTHER_HEAVY_WORK.search(name)):
            fp32_trait = "fp32-products" if is_product else "fp32-other"
            trait = fp32_trait if tensors[0].dtype == torch.float32 else None
            self.heavy_values[trait] += sum(tensor.numel() for tensor in tensors)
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
    models, random_state = find_models(call), read_random_state()
    is_wrapped = not all(inspect.ismethod(model.forward) for model in models)
    forwards_return_tensors: list[bool] = []
    if not is_wrapped:
        for model in models:
            note_forward_results(model, forwards_return_tensors)
    first, second, output = OperatorLog(), OperatorLog(), None
    for log in (first, second):
        run_before_each_run_hook(call)
        output = log.follow(call)
    least_values = LEAST_FP32_SHARE * sum(second.heavy_values.values())
    holds: dict[Trait, Any] = {
        "fp32-products": second.heavy_values["fp32-products"] > least_values,
        "fp32-other": second.heavy_values["fp32-other"] > least_values,
        "operators": second.operators,
        "repeats-itself": first.operators == second.operators,
        "draws": random_state != read_random_state(),
        "returns-tensors": ResultParts(output).tensors,
        "returns-fp32": any(tensor.dtype == torch.float32 for tensor in find_tensors(output)),
        "returns-one-tensor": torch.is_tensor(output),
        "has-model": models,
        "wrapped-forward": is_wrapped,
        "several-models": len(models) > 1,
        "forwards-return-one-tensor": forwards_return_tensors and all(forwards_return_tensors),
    }
    return [*second.traits, *(trait for trait in holds if holds[trait])]
