"""Finds in which of the model's layers each piece of the GPU's work ran.

One more call runs under the profiler, with a label around each call of a module. A kernel belongs to the
innermost label around its launch.
"""

from __future__ import annotations

import collections
import contextlib
import functools
from dataclasses import dataclass
from typing import Any, Callable, Iterator

from .basics import torch
from .layer_names import LayerPath, find_layer_paths, format_layer_name
from .operators import BACKWARD_EVENT, COMPILED_EVENTS, find_origins
from .profiling import record_trace
from .schema import LayerTotal, OperatorRow, PartialMeasurement
from .steps import Steps
from .trace import EventStacks, Trace, TraceEvent, classify_work
from .workload import Workload
from .workload_run import WorkloadRun

MODULE_LABEL = "gpu-timing module "
MAX_LAYERS, MAX_LAYER_NAME_LENGTH = 120, 100
# A call with more kernels is not profiled a second time.
MAX_KERNELS = 20_000
# A script's step with this many times the timeline's kernels and copies holds something more.
UNUSUAL_WORK_FACTOR = 1.1


def has_no_layers(run: WorkloadRun) -> bool:
    timeline, kernels = run.facts.get("timeline"), run.facts.get("kernels")
    if not (timeline and kernels and run.trace) or kernels["count"] > MAX_KERNELS:
        return True
    # Dynamo would trace the labels, and so change what a compiled model runs.
    dynamo_events = (*COMPILED_EVENTS, "TorchDynamo Cache Lookup")
    uses_dynamo = any(event["name"].startswith(dynamo_events) for event in run.trace.events)
    return uses_dynamo or not any(row.get("name") for row in timeline.get("operators") or [])


@contextlib.contextmanager
def label_modules(module_by_label: dict[str, Any]) -> Iterator[None]:
    """Labels each call of a module for the profiler, and notes the module in `module_by_label`.

    Forward hooks would not do: checkpointing stops a forward pass early, by an exception that skips them.
    """
    plain_call = torch.nn.Module.__call__

    def call_module_with_label(module: Any, /, *args: Any, **kwargs: Any) -> Any:
        label = f"{MODULE_LABEL}{id(module)}"
        module_by_label[label] = module
        with torch.profiler.record_function(label):
            return plain_call(module, *args, **kwargs)

    torch.nn.Module.__call__ = call_module_with_label
    try:
        yield
    finally:
        torch.nn.Module.__call__ = plain_call


def is_backward_node(event: TraceEvent) -> bool:
    return event["name"].startswith(BACKWARD_EVENT)


class ModuleFinder:
    """Finds the module that was running, also in the backward pass, which calls no modules.

    The profiler gives each autograd node the sequence number of the forward operator that made it, so a node
    belongs to that operator's module.
    """

    def __init__(self, cpu_events: list[TraceEvent]) -> None:
        self.stacks = EventStacks(
            [event for event in cpu_events if event["name"].startswith((MODULE_LABEL, BACKWARD_EVENT))]
        )
        self.label_by_node: dict[int, str | None] = {}
        # Each thread has its own sequence numbers, so an operator that checkpointing recomputes may repeat a
        # number of the forward pass. The two differ in depth: the number of autograd nodes around them.
        label_by_number_and_depth: dict[int, dict[int, str | None]] = collections.defaultdict(dict)
        for event in cpu_events:
            details = event.get("args", {})
            if "Sequence number" not in details:
                continue
            stack = self.stacks.find_open_events(event.get("tid"), event["ts"])
            depth = sum(outer is not event and is_backward_node(outer) for outer in stack)
            label_by_depth = label_by_number_and_depth[details["Sequence number"]]
            if is_backward_node(event):
                latest_label = next(reversed(label_by_depth.values()), None)
                self.label_by_node[id(event)] = label_by_depth.get(depth, latest_label)
            elif not details.get("Fwd thread id"):
                label_by_depth[depth] = self.find_label(stack)

    def find_label(self, stack: list[TraceEvent]) -> str | None:
        """The innermost event of the stack is either a module's label or an autograd node."""
        return self.label_by_node.get(id(stack[-1]), stack[-1]["name"]) if stack else None


@dataclass
class LayerTimes:
    """A layer's own microseconds, without the layers inside it. The last two are parts of the total."""

    total: float = 0
    recomputing: float = 0
    uploading_weights: float = 0


def sum_layer_times(
    trace: Trace, module_by_label: dict[str, Any], path_by_id: dict[int, LayerPath]
) -> tuple[dict[LayerPath, LayerTimes], dict[object, dict[LayerPath, float]]]:
    """Gives each layer's times, and each operator's time by layer. The key is its name, shapes and phase."""

    @functools.lru_cache(maxsize=None)
    def list_weight_shapes(label: str) -> set[tuple[int, ...]]:
        return {tuple(weight.shape) for weight in module_by_label[label].parameters()}

    call, work = trace.list_calls()[0]
    cpu_events = trace.list_cpu_events(call)
    finder = ModuleFinder(cpu_events)
    by_layer: dict[LayerPath, LayerTimes] = collections.defaultdict(LayerTimes)
    by_operator: dict[object, dict[LayerPath, float]] = collections.defaultdict(
        lambda: collections.defaultdict(float)
    )
    for event, (operator, origin) in zip(work, find_origins(trace, cpu_events, work)):
        thread = (operator or trace.find_launch(event) or event).get("tid")
        stack = finder.stacks.find_open_events(thread, trace.find_launch_time(event))
        label = finder.find_label(stack)
        path = path_by_id[id(module_by_label[label])] if label in module_by_label else ()
        by_layer[path].total += event["dur"]
        by_operator[origin.name, origin.shapes, origin.phase][path] += event["dur"]
        is_in_forward_method = path and stack[-1]["name"] == label
        if not is_in_forward_method:
            continue
        if any(map(is_backward_node, stack)):
            by_layer[path].recomputing += event["dur"]
        if (
            classify_work(event) == "upload"
            and origin.shapes
            and origin.shapes[0] in list_weight_shapes(label)
        ):
            by_layer[path].uploading_weights += event["dur"]
    return by_layer, by_operator


def make_layer_merger(
    paths: list[LayerPath], by_layer: dict[LayerPath, LayerTimes]
) -> Callable[[LayerPath], LayerPath]:
    """Only the costliest layers are saved. Gives a function from any layer to its nearest saved ancestor."""
    time_with_children: dict[LayerPath, float] = collections.defaultdict(float)
    for path in paths:
        for depth in range(len(path) + 1):
            time_with_children[path[:depth]] += by_layer[path].total
    short_paths = [path for path in time_with_children if len(".".join(path)) <= MAX_LAYER_NAME_LENGTH]
    saved = set(sorted(short_paths, key=lambda it: (-time_with_children[it], len(it)))[:MAX_LAYERS])

    def find_saved_ancestor(path: LayerPath) -> LayerPath:
        return path if path in saved else find_saved_ancestor(path[:-1])

    return find_saved_ancestor


def assign_layers(
    operators: list[OperatorRow], trace: Trace, workload: Workload, module_by_label: dict[str, Any]
) -> tuple[list[OperatorRow], list[LayerTotal]]:
    """Gives the timeline's operators, each with the layer in which it mostly ran, and the layers' totals."""
    called_modules = list(module_by_label.values())
    path_by_id = find_layer_paths(workload, called_modules)
    by_layer, by_operator = sum_layer_times(trace, module_by_label, path_by_id)
    called_counts = collections.Counter(path_by_id[id(module)] for module in called_modules)
    find_saved_layer = make_layer_merger(list(called_counts), by_layer)
    has_one_root = len({path[0] for path in called_counts}) == 1
    # A container that is never called, such as a ModuleList, has a row only if others are merged into it.
    module_counts = {**collections.Counter(path_by_id.values()), **called_counts, (): 0}

    times_by_saved_layer: dict[LayerPath, list[LayerTimes]] = collections.defaultdict(list)
    for path in [(), *called_counts]:
        times_by_saved_layer[find_saved_layer(path)].append(by_layer[path])
    layers: list[LayerTotal] = [
        {
            "name": format_layer_name(path, has_one_root),
            "count": module_counts[path],
            "sumUs": sum(times.total for times in parts),
            "recomputedUs": sum(times.recomputing for times in parts) or None,
            "weightsUs": sum(times.uploading_weights for times in parts) or None,
        }
        for path, parts in times_by_saved_layer.items()
    ]

    def find_main_layer(row: OperatorRow) -> str | None:
        shapes = tuple(map(tuple, row.get("shapes") or []))
        time_by_name: dict[str, float] = collections.defaultdict(float)
        for path, time in by_operator[row.get("name"), shapes, row.get("phase")].items():
            time_by_name[format_layer_name(find_saved_layer(path), has_one_root)] += time
        return max(time_by_name, key=lambda it: time_by_name[it], default=None) or None

    return [{**row, "layer": find_main_layer(row)} for row in operators], layers


def record_layers(run: WorkloadRun) -> Steps[PartialMeasurement | None]:
    timeline = run.facts.get("timeline")
    if not timeline:
        return None
    usual_work = sum(total["count"] for total in timeline["totals"])
    # A script's step may happen to hold validation too, and the next one then serves better.
    for _ in range(2 if run.workload.script else 1):
        module_by_label: dict[str, Any] = {}
        trace = yield from record_trace(
            run.stopwatch, run.call, 1, functools.partial(label_modules, module_by_label)
        )
        _, work = trace.list_calls()[0]
        if not (work and module_by_label):
            return None
        if not run.workload.script or len(work) <= UNUSUAL_WORK_FACTOR * usual_work:
            operators, layers = assign_layers(
                timeline.get("operators") or [], trace, run.workload, module_by_label
            )
            return {"timeline": {**timeline, "operators": operators, "layers": layers}}
    return None
