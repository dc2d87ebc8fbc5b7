"""Notes how a call uses optimizers, transformers and DataLoaders, so that advice on them rests on facts."""

from __future__ import annotations

import importlib.util
from typing import Any, get_args

from .basics import torch
from .schema import Execution, FusableOptimizer

FUSABLE_OPTIMIZERS: tuple[FusableOptimizer, ...] = get_args(FusableOptimizer)
GENERATION_MODULE = "transformers.generation.utils"


def can_be_fused(optimizer: Any) -> bool:
    """Whether this optimizer would run with fused=True. That depends on the release, so it is tried."""
    optimizer_class, groups = type(optimizer), optimizer.param_groups
    is_stock = optimizer_class.__name__ in FUSABLE_OPTIMIZERS and optimizer_class is getattr(
        torch.optim, optimizer_class.__name__
    )
    if not is_stock or any(group.get("fused") or group.get("differentiable") for group in groups):
        return False
    weights = [weight for group in groups for weight in group["params"]]
    if any(weight.grad is not None and weight.grad.is_sparse for weight in weights):
        return False
    try:
        for dtype, device in {(weight.dtype, weight.device) for weight in weights}:
            test_weight = torch.zeros(1, dtype=dtype, device=device, requires_grad=True)
            test_weight.grad = torch.zeros_like(test_weight)
            optimizer_class([test_weight], lr=0.1, fused=True).step()
    except (TypeError, ValueError, RuntimeError):
        return False
    return True


def can_compile_with_static_cache(model: Any, settings: Any) -> bool:
    """Whether transformers would compile this model's greedy or sampled steps, given a static cache."""
    accelerate_hooks = (getattr(module, "_hf_hook", None) for module in model.modules())
    is_offloaded = any(getattr(hook, "offload", False) for hook in accelerate_hooks)
    return bool(
        getattr(model, "_can_compile_fullgraph", False)
        and getattr(model, "hf_quantizer", None) is None
        and not is_offloaded
        and len({weight.device for weight in model.parameters()}) == 1
        and model.config._attn_implementation in ("sdpa", "eager")
        and settings.use_cache
        and settings.cache_implementation in (None, "dynamic")
        and not settings.disable_compile
    )


class LibraryCalls:
    """Sees each Python function as it is entered. It only keeps objects, so that it barely slows the call."""

    def __init__(self) -> None:
        self.optimizers: dict[int, Any] = {}
        self.generate_calls = 0
        self.sampling_loops: list[tuple[Any, Any]] = []
        self.brings_own_cache = False
        self.scores_all_positions = False
        self.starts_workers = False

    def on_call(self, frame: Any) -> None:
        code, module = frame.f_code, frame.f_globals.get("__name__")
        if code.co_name == "step" and hasattr(frame.f_locals.get("self"), "param_groups"):
            # A wrapper, such as Accelerate's, shares its groups with the optimizer that it then calls.
            optimizer = frame.f_locals["self"]
            self.optimizers[id(optimizer.param_groups)] = optimizer
        elif code.co_name == "forward" and "logits_to_keep" in code.co_varnames:
            kept = frame.f_locals.get("logits_to_keep")
            needs_all = frame.f_locals.get("labels") is not None
            self.scores_all_positions |= isinstance(kept, int) and kept == 0 and not needs_all
        elif module == GENERATION_MODULE and code.co_name == "generate":
            self.generate_calls += 1
            self.brings_own_cache |= frame.f_locals.get("kwargs", {}).get("past_key_values") is not None
        elif module == GENERATION_MODULE and code.co_name == "_sample":
            self.sampling_loops.append((frame.f_locals.get("self"), frame.f_locals.get("generation_config")))
        elif module == "torch.utils.data.dataloader" and code.co_name == "__init__":
            self.starts_workers |= type(frame.f_locals.get("self")).__name__.startswith("_MultiProcessing")

    def find_fusable_optimizer(self) -> FusableOptimizer | None:
        """Names the optimizer's class, provided that every optimizer which stepped can be fused."""
        optimizers = list(self.optimizers.values())
        if not (optimizers and all(map(can_be_fused, optimizers))):
            return None
        return next(name for name in FUSABLE_OPTIMIZERS if name == type(optimizers[0]).__name__)

    def would_static_cache_compile(self) -> bool | None:
        if not self.generate_calls:
            return None
        # Only the sampling loop is ever compiled. Beam search and assisted decoding run loops of their own.
        if self.brings_own_cache or len(self.sampling_loops) != self.generate_calls:
            return False
        try:
            return all(
                can_compile_with_static_cache(model, settings) for model, settings in self.sampling_loops
            )
        except AttributeError:  # An older transformers lacks these settings, and never compiles by itself.
            return False

    def describe(self) -> Execution:
        return {
            "fusableOptimizer": self.find_fusable_optimizer(),
            "staticCacheCompiles": self.would_static_cache_compile(),
            "takesLogitsToKeep": self.scores_all_positions or None,
            "startsWorkers": self.starts_workers,
            "hasTriton": importlib.util.find_spec("triton") is not None,
        }
