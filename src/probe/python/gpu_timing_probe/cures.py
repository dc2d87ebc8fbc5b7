"""The cures that --tune tries. Each is one record in CURES."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Callable, Literal, Sequence

from .cure_lines import (
    autocast_lines,
    compile_lines,
    graph_lines,
    on_each_model,
    reduce_overhead_lines,
    with_imports,
)
from .workload_facts import MUCH_IDLE_SHARE, SOME_IDLE_SHARE, WorkloadFacts

ALREADY = "the code does this already"
NO_FP32 = "no heavy work that it speeds up is in fp32"
OLD_CARD = "it needs an Ampere card or newer"
NO_CONVOLUTION = "no 2D convolution runs in the default layout"
NO_MODULE = "the function refers to no nn.Module"
TRAINS = "it would break a training step"
NO_RESULT = "the call returns no result, so lost work would go unnoticed"
NO_FORWARD = f"in training it goes round a forward pass, and {NO_MODULE}"
# These reasons, like NO_FP32, only say that little is to be gained, so --cures overrules them.
GPU_BOUND, COVERED = "launches do not set the pace", "a related cure ran in its place"


@dataclass(frozen=True)
class Cure:
    title: str
    # Two cures combine unless they change the same thing.
    changes: set[Literal["layout", "precision", "launches", "kernels", "autograd"]]
    # The reasons to skip it, and whether each holds. The first that holds is reported.
    against: Callable[[WorkloadFacts], dict[str, Any]]
    lines: Callable[[WorkloadFacts], list[str]]


def against_graph(it: WorkloadFacts) -> dict[str, Any]:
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


def against_compiling(it: WorkloadFacts, done: Literal["compiled", "graphed"]) -> dict[str, Any]:
    # The compiler deletes work whose result nothing uses, which would look like a great speed-up.
    return {
        ALREADY: it.fact("execution", done),
        "the call runs none of PyTorch's operators": it.lacks("operators"),
        NO_RESULT: not (it.has_result or it.trains),
        NO_FORWARD: it.trains and it.lacks("has-model"),
    }


# In the order in which their lines are joined: a later cure wraps an earlier one.
CURES = {
    "channels-last": Cure(
        "channels_last",
        changes={"layout"},
        against=lambda it: {NO_CONVOLUTION: it.lacks("channels-first"), NO_MODULE: it.lacks("has-model")},
        lines=lambda it: on_each_model("model.to(memory_format=torch.channels_last)", it),
    ),
    "tf32": Cure(
        "TF32",
        changes={"precision"},
        against=lambda it: {
            NO_FP32: it.lacks("fp32-products"),
            OLD_CARD: it.is_before_ampere,
            ALREADY: it.fact("software", "tf32Matmul"),
        },
        lines=lambda _: ['torch.set_float32_matmul_precision("high")  # For the whole process.'],
    ),
    "graph": Cure("CUDA graph", changes={"launches"}, against=against_graph, lines=graph_lines),
    "reduce-overhead": Cure(
        "reduce-overhead",
        changes={"kernels", "launches"},
        against=lambda it: {
            "in training, its graphs would overwrite gradients that are being accumulated": it.trains,
            **against_compiling(it, "graphed"),
            GPU_BOUND: not it.idles(MUCH_IDLE_SHARE),
        },
        lines=reduce_overhead_lines,
    ),
    "compile": Cure(
        "torch.compile",
        changes={"kernels"},
        against=lambda it: {**against_compiling(it, "compiled"), COVERED: "reduce-overhead" in it.sound},
        lines=compile_lines,
    ),
    "bf16": Cure(
        "autocast bf16",
        changes={"precision"},
        against=lambda it: {
            NO_FP32: it.lacks("fp32-products", "fp32-other"),
            OLD_CARD: it.is_before_ampere,
            NO_FORWARD: it.trains and it.lacks("has-model"),
        },
        lines=lambda it: autocast_lines("bf16", "bfloat16", it),
    ),
    "fp16": Cure(
        "autocast fp16",
        changes={"precision"},
        against=lambda it: {
            NO_FP32: it.lacks("fp32-products", "fp32-other"),
            "training in fp16 needs a GradScaler": it.trains,
            COVERED: "bf16" in it.sound,
        },
        lines=lambda it: autocast_lines("fp16", "float16", it),
    ),
    "no-grad": Cure(
        "no_grad",
        changes={"autograd"},
        against=lambda it: {TRAINS: it.trains, ALREADY: it.lacks("autograd")},
        lines=lambda _: ["call = torch.no_grad()(call)  # Inference only."],
    ),
}


def find_reason_to_skip(name: str, patient: WorkloadFacts, was_asked_for: bool) -> str | None:
    overruled = (GPU_BOUND, COVERED, NO_FP32) if was_asked_for else ()
    reasons = CURES[name].against(patient)
    return next((reason for reason in reasons if reasons[reason] and reason not in overruled), None)


def order_by_promise(names: Sequence[str], patient: WorkloadFacts) -> list[str]:
    """Cures that need no compiler come first, and among them those that aim at the bottleneck."""
    target = "launches" if patient.idles(MUCH_IDLE_SHARE) else "precision"
    return sorted(
        (name for name in CURES if name in names),
        key=lambda name: ("kernels" in CURES[name].changes, target not in CURES[name].changes),
    )


def build_lines(names: Sequence[str], patient: WorkloadFacts) -> list[str]:
    if set(names) == {"graph", "compile"}:  # PyTorch has the two together as one mode.
        names = ["reduce-overhead"]
    # PyTorch replays no graph while an earlier result still waits for its backward pass.
    if any("launches" in CURES[name].changes for name in names) and not patient.lacks("autograd"):
        names = [*names, "no-grad"]
    return with_imports([line for name in CURES if name in names for line in CURES[name].lines(patient)])
