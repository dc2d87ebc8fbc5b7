"""Tells which operator, and which phase of a training step, each piece of the GPU's work belongs to."""

from __future__ import annotations

import bisect
import collections
import json
import re
from typing import Any, Callable, NamedTuple

from .trace import WHOLE_OPERATOR, Trace, read_end_time, sanitize_name, classify_work

# As the table grows past each of these lengths, further rows lose their shapes, then their kernel, then name.
ROWS_WITH_SHAPES, ROWS_WITH_KERNEL, ROWS_WITH_NAME = 130, 190, 230
# Rows with very many large inputs lose their shapes sooner, so that the file stays small.
MAX_INPUT_BYTES = 48_000
MAX_INPUTS, MAX_DIMENSIONS, MAX_OPERATOR_LENGTH, MAX_TYPE_LENGTH = 16, 8, 64, 24
PLAIN_ARGUMENT = re.compile(r"(True|False|[-0-9\[\],.e ]){0,64}")
BACKWARD_EVENT, OPTIMIZER_EVENT = "autograd::engine", "Optimizer."
COMPILED_EVENTS = ("Torch-Compiled Region", "CompiledFunction")


class Origin(NamedTuple):
    """An operator with its inputs. Its calls may launch several kernels, and each kernel has a row."""

    phase: str | None
    name: str | None
    shapes: tuple[tuple[int, ...], ...] | None = None
    types: tuple[str, ...] | None = None
    args: tuple[str, ...] | None = None


class OperatorRow(NamedTuple):
    kind: str
    total: int
    origin: Origin


def read_input_shapes(operator: Any) -> tuple[tuple[int, ...], ...] | None:
    """An input that is a list of tensors has a list of shapes, which is left empty here."""
    shapes = operator.get("args", {}).get("Input Dims", [])[:MAX_INPUTS]
    return (
        tuple(tuple(it[:MAX_DIMENSIONS]) if all(type(n) is int for n in it) else () for it in shapes) or None
    )


def read_input_types(operator: Any) -> tuple[str, ...] | None:
    types = operator.get("args", {}).get("Input type", [])[:MAX_INPUTS]
    return tuple(it[:MAX_TYPE_LENGTH] for it in types) or None


def read_input_values(operator: Any) -> tuple[str, ...] | None:
    """The settings of a convolution or of attention. Other operators' values may be the user's data."""
    is_whole = WHOLE_OPERATOR.fullmatch(operator.get("name", ""))
    values = operator.get("args", {}).get("Concrete Inputs", [])[:MAX_INPUTS] if is_whole else []
    return tuple(it if PLAIN_ARGUMENT.fullmatch(it) else "" for it in values) or None


def make_interval_test(events: list[Any]) -> Callable[[float], bool]:
    starts, reached = [it["ts"] for it in events], [float("-inf")]
    for event in events:
        reached.append(max(reached[-1], read_end_time(event)))
    return lambda time: time <= reached[bisect.bisect_right(starts, time)]


def make_phase_finder(host_events: list[Any]) -> Callable[[str, float], str | None]:
    """Goes by when the work was launched, because the backward pass runs on a thread of its own."""
    backward = [it for it in host_events if it["name"].startswith(BACKWARD_EVENT)]
    if not backward:
        return lambda *_: None
    in_backward, backward_end = make_interval_test(backward), max(map(read_end_time, backward))
    in_optimizer = make_interval_test([it for it in host_events if it["name"].startswith(OPTIMIZER_EVENT)])

    def phase(kind: str, launched: float) -> str:
        if kind in ("upload", "readback"):
            return "copy"
        if in_backward(launched):
            return "backward"
        # What follows the last backward pass belongs to the update: clipping, unscaling, or one made by hand.
        return "optimizer" if launched > backward_end or in_optimizer(launched) else "forward"

    return phase


def find_origins(trace: Trace, host_events: list[Any], work: list[Any]) -> list[tuple[Any, Origin]]:
    """For each piece of work, its operator's event, which is empty if it has none, and its origin."""
    phase_of, origins = make_phase_finder(host_events), []
    for event in work:
        operator = trace.operator_behind(event) or {}
        name = sanitize_name(operator.get("name", ""))[:MAX_OPERATOR_LENGTH] or None
        inputs = read_input_shapes(operator), read_input_types(operator), read_input_values(operator)
        origins.append(
            (operator, Origin(phase_of(classify_work(event), trace.launch_time(event)), name, *inputs))
        )
    return origins


def choose_rows_with_shapes(times: dict[OperatorRow, float]) -> list[OperatorRow]:
    """All the rows of the costliest operators: a rate from only some of an operator's kernels is wrong."""
    rows_of: dict[Origin, list[OperatorRow]] = collections.defaultdict(list)
    for row in times:
        rows_of[row.origin].append(row)
    kept, size = [], 0
    for origin, rows in sorted(rows_of.items(), key=lambda pair: -sum(times[it] for it in pair[1])):
        more = len(rows) * len(json.dumps([origin.shapes, origin.types, origin.args]))
        if origin.shapes and len(kept) + len(rows) <= ROWS_WITH_SHAPES and size + more <= MAX_INPUT_BYTES:
            kept, size = kept + rows, size + more
    return kept


def build_operator_rows(
    trace: Trace, host_events: list[Any], work: list[Any], total_of: dict[str, int]
) -> tuple[list[dict[str, Any]], list[int]]:
    """Rows that cover all the work, the costliest first, and the place of each piece of work among them."""
    origins = find_origins(trace, host_events, work)
    groups: dict[OperatorRow, list[int]] = collections.defaultdict(list)
    for index, (event, (_, origin)) in enumerate(zip(work, origins)):
        groups[OperatorRow(classify_work(event), total_of[event["name"]], origin)].append(index)
    # An operator's call is counted once, in the row of its first work. A copy is chosen last, since its row
    # is in another phase than the operator's kernels.
    last_first = sorted(range(len(work)), key=lambda it: (origins[it][1].phase == "copy", it), reverse=True)
    first_pieces = set({id(origins[index][0]): index for index in last_first}.values())

    def time_of(members: list[int]) -> float:
        return sum(work[index]["dur"] for index in members)

    def costliest_first(pairs: Any) -> list[tuple[OperatorRow, list[int]]]:
        return sorted(pairs, key=lambda pair: -time_of(pair[1]))

    # Once the table is full, cheaper groups lose their details, and those that are then equal share a row.
    detailed = choose_rows_with_shapes({row: time_of(members) for row, members in groups.items()})
    merged: dict[Any, tuple[OperatorRow, list[int]]] = {row: (row, groups.pop(row)) for row in detailed}
    for row, members in costliest_first(groups.items()):
        phase, name = row.origin[:2]
        plain = row._replace(origin=Origin(phase, name))
        choices = [(plain, ROWS_WITH_KERNEL), ((row.kind, phase, name), ROWS_WITH_NAME)]
        fitting = ((key, plain) for key, room in choices if key in merged or len(merged) < room)
        key, shown = next(fitting, ((row.kind, phase), row._replace(origin=Origin(phase, None))))
        merged.setdefault(key, (shown, []))[1].extend(members)

    rows, places = [], [0] * len(work)
    for row, members in costliest_first(merged.values()):
        for index in members:
            places[index] = len(rows)
        phase, name, shapes, types, args = row.origin
        rows.append(
            {
                "name": name,
                "phase": phase,
                "total": row.total,
                "count": len(members),
                "sumUs": round(time_of(members), 3),
                "shapes": shapes and list(map(list, shapes)),
                "types": types and list(types),
                "args": args and list(args),
                "calls": shapes and len(first_pieces.intersection(members)),
            }
        )
    return rows, places


def describe_execution(trace: Trace) -> dict[str, Any]:
    """How the code runs, as far as the profiled calls show it."""
    calls = [trace.host_events_during(call) for call, _ in trace.calls()]
    names = {it["name"] for events in calls for it in events}
    convolutions = [
        {read_input_shapes(it) for it in events if it["name"] == "aten::_convolution"} for events in calls
    ]
    return {
        "compiled": any(it.startswith(COMPILED_EVENTS) for it in names),
        "graphed": any("GraphLaunch" in it["name"] for it in trace.api_calls),
        "shapesChange": any(it != convolutions[0] for it in convolutions) if len(calls) > 1 else None,
    }
