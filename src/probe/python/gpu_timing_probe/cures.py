"""The cures that --tune tries: when each is skipped, and which lines of Python apply it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable, Literal, Sequence

from .cure_lines import (
    add_imports,
    apply_to_each_model,
    build_autocast_lines,
    build_compile_lines,
    build_graph_lines,
    build_reduce_overhead_lines,
)
from .schema import TunedCure
from .workload_facts import MUCH_IDLE_SHARE, SOME_IDLE_SHARE, WorkloadFacts

ALREADY_DONE = "the code does this already"
OLD_CARD = "it needs an Ampere card or newer"
NO_CONVOLUTION = "no 2D convolution runs in the default layout"
NO_MODULE = "the function refers to no nn.Module"
TRAINS = "it would break a training step"
NO_RESULT = "the call returns no result, so lost work would go unnoticed"
NO_FORWARD = f"in training it goes round a forward pass, and {NO_MODULE}"

NO_FP32 = "no heavy work that it speeds up is in fp32"
GPU_BOUND = "launches do not set the pace"
COVERED = "a related cure ran in its place"
# These reasons only say that little is to be gained, so a cure that --cures names is tried in spite of them.
WEAK_REASONS = (NO_FP32, GPU_BOUND, COVERED)


@dataclass(frozen=True)
class Cure:
    title: str
    # Two cures can be combined unless they change the same thing.
    changes: set[Literal["layout", "precision", "launches", "kernels", "autograd"]]
    # Gives each reason to skip the cure, and whether it holds. The first that holds is reported.
    reasons_to_skip: Callable[[WorkloadFacts], dict[str, bool]]
    build_lines: Callable[[WorkloadFacts], list[str]]


def list_reasons_against_graph(facts: WorkloadFacts) -> dict[str, bool]:
    return {
        ALREADY_DONE: facts.is_graphed,
        TRAINS: facts.trains,
        "the call waits for the GPU, which a graph cannot hold": bool(facts.measurement.get("syncs")),
        NO_RESULT: not facts.has_result,
        "the calls may differ from each other, and a graph would repeat one": not facts.repeats_exactly,
        GPU_BOUND: not facts.waits_for_launches(SOME_IDLE_SHARE),
        "a graph could win by leaving out the CPU's work": not facts.only_launches_kernels,
    }


def list_reasons_against_compiling(facts: WorkloadFacts) -> dict[str, bool]:
    return {
        "the call runs none of PyTorch's operators": facts.lacks("operators"),
        # The compiler deletes work whose result nothing uses, which would look like a great speed-up.
        NO_RESULT: not (facts.has_result or facts.trains),
        NO_FORWARD: facts.trains and facts.lacks("has-model"),
    }


# When two cures are combined, their lines are joined in this order, so the later one wraps the earlier.
CURES: dict[TunedCure, Cure] = {
    "channels-last": Cure(
        "channels_last",
        changes={"layout"},
        reasons_to_skip=lambda facts: {
            NO_CONVOLUTION: facts.lacks("channels-first"),
            NO_MODULE: facts.lacks("has-model"),
        },
        build_lines=lambda facts: apply_to_each_model("model.to(memory_format=torch.channels_last)", facts),
    ),
    "tf32": Cure(
        "TF32",
        changes={"precision"},
        reasons_to_skip=lambda facts: {
            NO_FP32: facts.lacks("fp32-products"),
            OLD_CARD: facts.is_before_ampere,
            ALREADY_DONE: facts.allows_tf32,
        },
        build_lines=lambda _: ['torch.set_float32_matmul_precision("high")  # For the whole process.'],
    ),
    "graph": Cure(
        "CUDA graph",
        changes={"launches"},
        reasons_to_skip=list_reasons_against_graph,
        build_lines=build_graph_lines,
    ),
    "reduce-overhead": Cure(
        "reduce-overhead",
        changes={"kernels", "launches"},
        reasons_to_skip=lambda facts: {
            "in training, its graphs would overwrite gradients that are being accumulated": facts.trains,
            ALREADY_DONE: facts.is_graphed,
            **list_reasons_against_compiling(facts),
            GPU_BOUND: not facts.waits_for_launches(MUCH_IDLE_SHARE),
        },
        build_lines=build_reduce_overhead_lines,
    ),
    "compile": Cure(
        "torch.compile",
        changes={"kernels"},
        reasons_to_skip=lambda facts: {
            ALREADY_DONE: facts.is_compiled,
            **list_reasons_against_compiling(facts),
            COVERED: "reduce-overhead" in facts.harmless_cures,
        },
        build_lines=build_compile_lines,
    ),
    "bf16": Cure(
        "autocast bf16",
        changes={"precision"},
        reasons_to_skip=lambda facts: {
            NO_FP32: facts.lacks("fp32-products", "fp32-other"),
            OLD_CARD: facts.is_before_ampere,
            NO_FORWARD: facts.trains and facts.lacks("has-model"),
        },
        build_lines=lambda facts: build_autocast_lines("bf16", "bfloat16", facts),
    ),
    "fp16": Cure(
        "autocast fp16",
        changes={"precision"},
        reasons_to_skip=lambda facts: {
            NO_FP32: facts.lacks("fp32-products", "fp32-other"),
            "training in fp16 needs a GradScaler": facts.trains,
            COVERED: "bf16" in facts.harmless_cures,
        },
        build_lines=lambda facts: build_autocast_lines("fp16", "float16", facts),
    ),
    "no-grad": Cure(
        "no_grad",
        changes={"autograd"},
        reasons_to_skip=lambda facts: {TRAINS: facts.trains, ALREADY_DONE: facts.lacks("autograd")},
        build_lines=lambda _: ["call = torch.no_grad()(call)  # Inference only."],
    ),
}


def find_reason_to_skip(name: TunedCure, facts: WorkloadFacts, was_asked_for: bool) -> str | None:
    for reason, holds in CURES[name].reasons_to_skip(facts).items():
        if holds and not (was_asked_for and reason in WEAK_REASONS):
            return reason
    return None


def order_by_promise(names: Sequence[TunedCure], facts: WorkloadFacts) -> list[TunedCure]:
    """Cures that need no compiler come first, and among them those that aim at the bottleneck."""
    bottleneck = "launches" if facts.waits_for_launches(MUCH_IDLE_SHARE) else "precision"
    chosen: list[TunedCure] = [name for name in CURES if name in names]
    chosen.sort(key=lambda name: ("kernels" in CURES[name].changes, bottleneck not in CURES[name].changes))
    return chosen


def build_lines(names: Sequence[TunedCure], facts: WorkloadFacts) -> list[str]:
    """Builds the Python that applies these cures together."""
    if set(names) == {"graph", "compile"}:  # PyTorch has the two together as one mode.
        names = ["reduce-overhead"]
    # PyTorch replays no graph while an earlier result still waits for its backward pass.
    if any("launches" in CURES[name].changes for name in names) and not facts.lacks("autograd"):
        names = [*names, "no-grad"]
    return add_imports([line for name in CURES if name in names for line in CURES[name].build_lines(facts)])
