"""Tells in which of the model's layers each piece of the GPU's work ran."""

from __future__ import annotations

import collections
import functools
from typing import Any, Callable

from .basics import torch
from .layer_names import LayerPath, format_layer_name, find_layer_paths
from .operators import BACKWARD_EVENT, COMPILED_EVENTS, find_origins
from .profiling import record_trace
from .workload_run import WorkloadRun
from .trace import EventStacks, Trace, classify_work

MODULE_LABEL = "gpu-timing module "
MAX_LAYERS, MAX_LAYER_NAME_LENGTH, MAX_LAYERED_KERNELS = 120, 100, 20_000


def has_no_layers(side: WorkloadRun) -> bool:
    """Dynamo would trace the labels, and so change what a compiled model runs."""
    timeline = side.facts.get("timeline")
    if not (timeline and side.trace) or side.facts["kernels"]["count"] > MAX_LAYERED_KERNELS:
        return True
    of_dynamo = (*COMPILED_EVENTS, "TorchDynamo Cache Lookup")
    uses_dynamo = any(it["name"].startswith(of_dynamo) for it in side.trace.events)
    return uses_dynamo or not any(it["name"] for it in timeline["operators"])


def call_with_labels(call: Callable[[], Any], called: dict[str, Any]) -> Any:
    """Hooks would not do: checkpointing stops a forward pass early, by an exception that skips them."""
    plain_call = torch.nn.Module.__call__

    def labelled_call(module: Any, /, *args: Any, **kwargs: Any) -> Any:
        label = f"{MODULE_LABEL}{id(module)}"
        called[label] = module
        with torch.profiler.record_function(label):
            return plain_call(module, *args, **kwargs)

    torch.nn.Module.__call__ = labelled_call
    try:
        return call()
    finally:
        torch.nn.Module.__call__ = plain_call


class ModuleFinder:
    """Follows the nodes of the backward pass back to the modules whose operators made them."""

    def __init__(self, host_events: list[Any]) -> None:
        self.nesting = EventStacks(
            [it for it in host_events if it["name"].startswith((MODULE_LABEL, BACKWARD_EVENT))]
        )
        self.label_of_node: dict[int, str | None] = {}
        made_in: dict[Any, dict[int, str | None]] = collections.defaultdict(dict)
        for event in host_events:
            details = event.get("args", {})
            if "Sequence number" not in details:
                continue
            # Each thread counts for itself, so a recomputed operator may repeat a number of the forward pass.
            around, labels = self.nesting.around(event, event["ts"]), made_in[details["Sequence number"]]
            depth = sum(it is not event and it["name"].startswith(BACKWARD_EVENT) for it in around)
            if event["name"].startswith(BACKWARD_EVENT):
                self.label_of_node[id(event)] = labels.get(depth, next(reversed(labels.values()), None))
            elif not details.get("Fwd thread id"):
                labels[depth] = self.label_in(around)

    def label_in(self, around: list[Any]) -> str | None:
        return self.label_of_node.get(id(around[-1]), around[-1]["name"]) if around else None


def sum_layer_times(trace: Trace, called: dict[str, Any], path_of: dict[int, LayerPath]) -> tuple[Any, Any]:
    """Each layer's own times, and each operator's time by layer."""
    call, work = trace.calls()[0]
    host_events = trace.host_events_during(call)
    finder = ModuleFinder(host_events)
    weight_shapes = functools.lru_cache(None)(lambda it: {tuple(w.shape) for w in called[it].parameters()})
    by_layer: Any = collections.defaultdict(collections.Counter)
    by_operator: Any = collections.defaultdict(collections.Counter)
    for event, (operator, origin) in zip(work, find_origins(trace, host_events, work)):
        around = finder.nesting.around(operator or trace.launch(event), trace.launch_time(event))
        label = finder.label_in(around)
        path = path_of[id(called[label])] if label in called else ()
        by_layer[path]["sumUs"] += event["dur"]
        by_operator[origin.name, origin.shapes, origin.phase][path] += event["dur"]
        if path and around[-1]["name"] == label:
            if any(it["name"].startswith(BACKWARD_EVENT) for it in around):
                by_layer[path]["recomputedUs"] += event["dur"]
            if (
                classify_work(event) == "upload"
                and origin.shapes
                and origin.shapes[0] in weight_shapes(label)
            ):
                by_layer[path]["weightsUs"] += event["dur"]
    return by_layer, by_operator


def make_layer_merger(paths: list[LayerPath], by_layer: Any) -> Callable[[LayerPath], LayerPath]:
    """Keeps the costliest layers. Any other is folded into its nearest parent that is kept."""
    inclusive: dict[LayerPath, float] = collections.defaultdict(float)
    for path in paths:
        for depth in range(len(path) + 1):
            inclusive[path[:depth]] += by_layer[path]["sumUs"]
    short = [it for it in inclusive if len(".".join(it)) <= MAX_LAYER_NAME_LENGTH]
    kept = set(sorted(short, key=lambda it: (-inclusive[it], len(it)))[:MAX_LAYERS])
    return lambda path: next(path[:depth] for depth in range(len(path), -1, -1) if path[:depth] in kept)


def assign_layers(
    timeline: dict[str, Any], trace: Trace, call: Callable[[], Any], called: dict[str, Any]
) -> dict[str, Any]:
    path_of = find_layer_paths(call, list(called.values()))
    by_layer, by_operator = sum_layer_times(trace, called, path_of)
    counts = collections.Counter(path_of[id(it)] for it in called.values())
    folded, has_one_root = make_layer_merger(list(counts), by_layer), len({it[0] for it in counts}) == 1
    rows: Any = collections.defaultdict(collections.Counter)
    for path in [(), *counts]:
        rows[folded(path)].update(by_layer[path])
    # A container that was never called, such as a ModuleList, has a row only if others were folded into it.
    count_of = {**collections.Counter(path_of.values()), **counts, (): 0}

    def main_layer(row: dict[str, Any]) -> str | None:
        shapes = row["shapes"] and tuple(map(tuple, row["shapes"]))
        times: Any = collections.Counter()
        for path, time in by_operator[row["name"], shapes, row["phase"]].items():
            times[format_layer_name(folded(path), has_one_root)] += time
        return (times.most_common(1)[0][0] or None) if shapes and times else None

    return {
        "operators": [{**it, "layer": main_layer(it)} for it in timeline["operators"]],
        "layers": [
            {"name": format_layer_name(path, has_one_root), "count": count_of[path], "sumUs": 0, **times}
            for path, times in rows.items()
        ],
    }


def record_layers(side: WorkloadRun) -> dict[str, Any] | None:
    called: dict[str, Any] = {}
    trace = record_trace(side.stopwatch, lambda: call_with_labels(side.call, called), 1)
    if not (called and trace.calls()[0][1]):
        return None
    return {"timeline": assign_layers(side.facts["timeline"], trace, side.call, called)}
