"""The cures that --tune tries. To add one, write its rule, give it a row in CURES, and its lines."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Callable, Sequence

from .patient import MUCH_IDLE_SHARE, SOME_IDLE_SHARE, Patient

ALREADY = "the code does this already"
NO_FP32 = "no heavy work that it speeds up is in fp32"
OLD_CARD = "it needs an Ampere card or newer"
TRAINS = "it would break a training step"
NO_RESULT = "the call returns no result, so lost work would go unnoticed"
NO_FORWARD = "in training it goes round a forward pass, and the function refers to no nn.Module"
# These two reasons only say that little is to be gained, so naming the cure in --cures overrules them.
GPU_BOUND, COVERED = "launches do not set the pace", "a related cure ran in its place"


def against_no_grad(it: Patient) -> dict[str, Any]:
    return {TRAINS: it.trains, ALREADY: it.lacks("autograd")}


def against_tf32(it: Patient) -> dict[str, Any]:
    return {
        NO_FP32: it.lacks("fp32-products"),
        OLD_CARD: it.is_before_ampere,
        ALREADY: it.fact("software", "tf32Matmul"),
    }


def against_bf16(it: Patient) -> dict[str, Any]:
    return {
        NO_FP32: it.lacks("fp32-products", "fp32-other"),
        OLD_CARD: it.is_before_ampere,
        NO_FORWARD: it.trains and it.lacks("has-model"),
    }


def against_fp16(it: Patient) -> dict[str, Any]:
    return {
        NO_FP32: it.lacks("fp32-products", "fp32-other"),
        "training in fp16 needs a GradScaler": it.trains,
        COVERED: "bf16" in it.sound,
    }


def against_channels_last(it: Patient) -> dict[str, Any]:
    return {
        "no 2D convolution runs in the default layout": it.lacks("channels-first"),
        "the function refers to no nn.Module": it.lacks("has-model"),
    }


def against_graph(it: Patient) -> dict[str, Any]:
    repeats_itself = it.has("repeats-itself") and it.fact("output", "check") == "matches"
    return {
        ALREADY: it.fact("execution", "graphed"),
        TRAINS: it.trains,
        "the call waits for the GPU, which a graph cannot hold": it.facts.get("syncs"),
        NO_RESULT: not it.has_result,
        "the calls may differ from each other, and a graph would repeat one": not repeats_itself,
        GPU_BOUND: not it.idles(SOME_IDLE_SHARE),
        "a graph could win by leaving out the CPU's work": not it.only_launches,
    }


def against_compiling(it: Patient) -> dict[str, Any]:
    # The compiler deletes work whose result nothing uses, which would look like a great speed-up.
    return {
        "the call runs none of PyTorch's operators": it.lacks("operators"),
        NO_RESULT: not (it.has_result or it.trains),
        NO_FORWARD: it.trains and it.lacks("has-model"),
    }


def against_reduce_overhead(it: Patient) -> dict[str, Any]:
    return {
        ALREADY: it.fact("execution", "graphed"),
        **against_compiling(it),
        GPU_BOUND: not it.idles(MUCH_IDLE_SHARE),
    }


def against_compile(it: Patient) -> dict[str, Any]:
    return {
        ALREADY: it.fact("execution", "compiled"),
        **against_compiling(it),
        COVERED: "reduce-overhead" in it.sound,
    }


@dataclass(frozen=True)
class Cure:
    title: str
    # The reasons to skip it, and whether each holds. The first that holds is reported.
    against: Callable[[Patient], dict[str, Any]]
    # Two cures combine unless they change the same thing.
    changes: tuple[str, ...]


# In the order in which their lines are joined: a later cure wraps an earlier one.
CURES = {
    "channels-last": Cure("channels_last", against_channels_last, ("layout",)),
    "tf32": Cure("TF32", against_tf32, ("precision",)),
    "graph": Cure("CUDA graph", against_graph, ("launches",)),
    "reduce-overhead": Cure("reduce-overhead", against_reduce_overhead, ("kernels", "launches")),
    "compile": Cure("torch.compile", against_compile, ("kernels",)),
    "bf16": Cure("autocast bf16", against_bf16, ("precision",)),
    "fp16": Cure("autocast fp16", against_fp16, ("precision",)),
    "no-grad": Cure("no_grad", against_no_grad, ("autograd",)),
}


def reason_to_skip(name: str, patient: Patient, was_asked_for: bool) -> str | None:
    overruled = (GPU_BOUND, COVERED) if was_asked_for else ()
    reasons = CURES[name].against(patient)
    return next((reason for reason in reasons if reasons[reason] and reason not in overruled), None)


def in_order_of_promise(names: Sequence[str], patient: Patient) -> list[str]:
    """The quick ones come first, and among those the ones that attack what sets the pace."""
    target = "launches" if patient.idles(MUCH_IDLE_SHARE) else "precision"
    return sorted(
        (name for name in CURES if name in names),
        key=lambda name: ("kernels" in CURES[name].changes, target not in CURES[name].changes),
    )


def can_combine(one: str, other: str) -> bool:
    return not set(CURES[one].changes) & set(CURES[other].changes)
