"""Finds the operator and the training phase behind each piece of the GPU's work, and sums it by them."""

from __future__ import annotations

import bisect
import collections
import json
import re
from typing import Callable, NamedTuple

from .schema import Execution, OperatorRow, Phase, WorkKind
from .trace import WHOLE_OPERATOR, Trace, TraceEvent, classify_work, read_end_time, sanitize_name

# The table must stay small. As it grows past each of these lengths, further rows lose their shapes, then
# their kernel, and then their operator's name.
ROWS_WITH_SHAPES, ROWS_WITH_KERNEL, ROWS_WITH_NAME = 130, 190, 230
# Rows also lose their shapes once the inputs of all rows take this much of the file.
MAX_INPUT_BYTES = 48_000
MAX_INPUTS, MAX_DIMENSIONS, MAX_OPERATOR_LENGTH, MAX_TYPE_LENGTH = 16, 8, 64, 24
# An argument such as "[2, 2]" or "True" is saved, unless it holds a long number or an IP address.
PLAIN_ARGUMENT = re.compile(r"(True|False|[-0-9\[\],.e ]){0,64}")
PRIVATE_ARGUMENT = re.compile(r"(?<![\d.])\d{9}|\.\d+\.")
# The names of the profiler's events start with these.
BACKWARD_EVENT, OPTIMIZER_EVENT = "autograd::engine", "Optimizer."
COMPILED_EVENTS = ("Torch-Compiled Region", "CompiledFunction")


class Origin(NamedTuple):
    """What asked for a piece of the GPU's work: an operator with its inputs, in one phase."""

    phase: Phase | None
    name: str | None
    shapes: tuple[tuple[int, ...], ...] | None = None
    types: tuple[str, ...] | None = None
    args: tuple[str, ...] | None = None


class RowKey(NamedTuple):
    """What the work in one row has in common. An operator that launches two kernels has two rows."""

    kind: WorkKind
    total_index: int
    origin: Origin


def read_input_shapes(operator: TraceEvent) -> tuple[tuple[int, ...], ...] | None:
    def read_shape(sizes: list[int]) -> tuple[int, ...]:
        # An input that is a list of tensors has a list of shapes here, and is saved with an empty shape.
        return tuple(sizes[:MAX_DIMENSIONS]) if all(type(size) is int for size in sizes) else ()

    return tuple(map(read_shape, operator.get("args", {}).get("Input Dims", [])[:MAX_INPUTS])) or None


def read_input_types(operator: TraceEvent) -> tuple[str, ...] | None:
    names = operator.get("args", {}).get("Input type", [])[:MAX_INPUTS]
    return tuple(name[:MAX_TYPE_LENGTH] for name in names) or None


def read_input_values(operator: TraceEvent) -> tuple[str, ...] | None:
    """Reads the settings of a convolution or of attention. Other operators' values may be the user's data."""
    if not WHOLE_OPERATOR.fullmatch(operator.get("name", "")):
        return None
    values = operator.get("args", {}).get("Concrete Inputs", [])[:MAX_INPUTS]
    return tuple(value if is_shareable_argument(value) else "" for value in values) or None


def is_shareable_argument(value: str) -> bool:
    return bool(PLAIN_ARGUMENT.fullmatch(value)) and not PRIVATE_ARGUMENT.search(value)


def make_interval_test(events: list[TraceEvent]) -> Callable[[float], bool]:
    """Gives a function that says whether a time lies within any of these events, sorted by their start."""
    starts, latest_ends = [event["ts"] for event in events], [float("-inf")]
    for event in events:
        latest_ends.append(max(latest_ends[-1], read_end_time(event)))
    return lambda time: time <= latest_ends[bisect.bisect_right(starts, time)]


def make_phase_finder(cpu_events: list[TraceEvent]) -> Callable[[WorkKind, float], Phase | None]:
    """The phase goes by when the work was launched, because the backward pass runs on a thread of its own."""
    backward = [event for event in cpu_events if event["name"].startswith(BACKWARD_EVENT)]
    if not backward:
        return lambda *_: None
    optimizer = [event for event in cpu_events if event["name"].startswith(OPTIMIZER_EVENT)]
    is_in_backward, is_in_optimizer = make_interval_test(backward), make_interval_test(optimizer)
    backward_end = max(map(read_end_time, backward))

    def find_phase(kind: WorkKind, launch_time: float) -> Phase:
        if kind in ("upload", "readback"):
            return "copy"
        if is_in_backward(launch_time):
            return "backward"
        # What follows the last backward pass belongs to the update: clipping, unscaling, or one made by hand.
        return "optimizer" if launch_time > backward_end or is_in_optimizer(launch_time) else "forward"

    return find_phase


def find_origins(
    trace: Trace, cpu_events: list[TraceEvent], work: list[TraceEvent]
) -> list[tuple[TraceEvent, Origin]]:
    """Gives, for each piece of work, its operator's event (empty if it has none) and its origin."""
    find_phase, origins = make_phase_finder(cpu_events), []
    for event in work:
        operator = trace.find_operator(event) or {}
        origin = Origin(
            phase=find_phase(classify_work(event), trace.find_launch_time(event)),
            name=sanitize_name(operator.get("name", ""))[:MAX_OPERATOR_LENGTH] or None,
            shapes=read_input_shapes(operator),
            types=read_input_types(operator),
            args=read_input_values(operator),
        )
        origins.append((operator, origin))
    return origins


def choose_rows_with_shapes(time_by_row: dict[RowKey, float]) -> list[RowKey]:
    """Takes the costliest operators with all their rows: a rate from only some kernels would be wrong."""
    rows_by_origin: dict[Origin, list[RowKey]] = collections.defaultdict(list)
    for row in time_by_row:
        rows_by_origin[row.origin].append(row)
    chosen: list[RowKey] = []
    used_bytes = 0
    for origin, rows in sorted(
        rows_by_origin.items(), key=lambda it: -sum(time_by_row[row] for row in it[1])
    ):
        needed_bytes = len(rows) * len(json.dumps([origin.shapes, origin.types, origin.args]))
        fits = len(chosen) + len(rows) <= ROWS_WITH_SHAPES and used_bytes + needed_bytes <= MAX_INPUT_BYTES
        if origin.shapes and fits:
            chosen += rows
            used_bytes += needed_bytes
    return chosen


def merge_cheap_rows(
    indices_by_row: dict[RowKey, list[int]], time_by_row: dict[RowKey, float]
) -> list[tuple[RowKey, list[int]]]:
    """Once the table is full, cheaper rows lose their details, and those that are then alike become one."""
    detailed_rows = choose_rows_with_shapes(time_by_row)
    merged: dict[object, tuple[RowKey, list[int]]] = {
        row: (row, indices_by_row[row]) for row in detailed_rows
    }
    other_rows = [row for row in indices_by_row if row not in merged]
    for row in sorted(other_rows, key=lambda it: -time_by_row[it]):
        phase, name = row.origin.phase, row.origin.name
        saved_row = row._replace(origin=Origin(phase, name))
        if saved_row in merged or len(merged) < ROWS_WITH_KERNEL:
            key = saved_row
        elif (row.kind, phase, name) in merged or len(merged) < ROWS_WITH_NAME:
            key = row.kind, phase, name
        else:
            key, saved_row = (row.kind, phase), row._replace(origin=Origin(phase, None))
        _, indices = merged.setdefault(key, (saved_row, []))
        indices.extend(indices_by_row[row])
    return list(merged.values())


def find_first_work_of_calls(origins: list[tuple[TraceEvent, Origin]]) -> set[int]:
    """Gives the index of each operator call's first piece of work, in whose row that call is counted.

    A kernel is preferred to a copy, since the copy's row is in another phase than the operator's kernels.
    """
    first_by_operator: dict[int, int] = {}
    for index in sorted(range(len(origins)), key=lambda it: origins[it][1].phase == "copy"):
        operator, _ = origins[index]
        first_by_operator.setdefault(id(operator), index)
    return set(first_by_operator.values())


def build_operator_rows(
    trace: Trace, cpu_events: list[TraceEvent], work: list[TraceEvent], total_index_by_symbol: dict[str, int]
) -> tuple[list[OperatorRow], list[int]]:
    """Gives rows that cover all the work, the costliest first, and the row's index for each piece of work."""

    def sum_time(work_indices: list[int]) -> float:
        return sum(work[index]["dur"] for index in work_indices)

    origins = find_origins(trace, cpu_events, work)
    indices_by_row: dict[RowKey, list[int]] = collections.defaultdict(list)
    for index, (event, (_, origin)) in enumerate(zip(work, origins)):
        indices_by_row[RowKey(classify_work(event), total_index_by_symbol[event["name"]], origin)].append(
            index
        )
    merged = merge_cheap_rows(
        indices_by_row, {row: sum_time(indices) for row, indices in indices_by_row.items()}
    )
    first_work = find_first_work_of_calls(origins)

    rows: list[OperatorRow] = []
    row_indices = [0] * len(work)
    for row, work_indices in sorted(merged, key=lambda it: -sum_time(it[1])):
        for index in work_indices:
            row_indices[index] = len(rows)
        phase, name, shapes, types, args = row.origin
        rows.append(
            {
                "name": name,
                "phase": phase,
                "total": row.total_index,
                "count": len(work_indices),
                "sumUs": round(sum_time(work_indices), 3),
                "shapes": [list(shape) for shape in shapes] if shapes else None,
                "types": list(types) if types else None,
                "args": list(args) if args else None,
                "calls": len(first_work.intersection(work_indices)) if shapes else None,
            }
        )
    return rows, row_indices


def describe_execution(trace: Trace) -> Execution:
    """Says how the code runs, as far as the profiled calls show it."""
    events_by_call = [trace.list_cpu_events(call) for call, _ in trace.list_calls()]
    names = {event["name"] for events in events_by_call for event in events}
    first_shapes, *later_shapes = [
        {read_input_shapes(event) for event in events if event["name"] == "aten::_convolution"}
        for events in events_by_call
    ]
    return {
        "compiled": any(name.startswith(COMPILED_EVENTS) for name in names),
        "graphed": any("GraphLaunch" in event["name"] for event in trace.api_calls),
        "shapesChange": any(shapes != first_shapes for shapes in later_shapes) if later_shapes else None,
    }
