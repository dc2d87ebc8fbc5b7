"""Tells which operator, and which phase of a training step, each piece of the GPU's work belongs to."""

from __future__ import annotations

import bisect
import collections
from typing import Any, Callable, NamedTuple

from .trace import Trace, end_of, printable, work_kind

# Rows keep their shapes up to the first count, their kernel up to the second and their name up to the third.
ROWS_WITH_SHAPES, ROWS_WITH_KERNEL, ROWS_WITH_NAME = 80, 170, 220
MAX_INPUTS, MAX_DIMENSIONS, MAX_OPERATOR_LENGTH, MAX_TYPE_LENGTH = 12, 8, 64, 24
BACKWARD_EVENT, OPTIMIZER_EVENT = "autograd::engine", "Optimizer."


class OperatorRow(NamedTuple):
    kind: str
    phase: str | None
    name: str | None
    total: int
    shapes: tuple[tuple[int, ...], ...] | None
    types: tuple[str, ...] | None


def input_shapes(operator: Any) -> tuple[tuple[int, ...], ...] | None:
    """An input that is a list of tensors has a list of shapes, which is left empty here."""
    shapes = operator.get("args", {}).get("Input Dims", [])[:MAX_INPUTS]
    return (
        tuple(tuple(it[:MAX_DIMENSIONS]) if all(type(n) is int for n in it) else () for it in shapes) or None
    )


def input_types(operator: Any) -> tuple[str, ...] | None:
    types = operator.get("args", {}).get("Input type", [])[:MAX_INPUTS]
    return tuple(it[:MAX_TYPE_LENGTH] for it in types) or None


def lies_within(events: list[Any]) -> Callable[[float], bool]:
    starts, reached = [it["ts"] for it in events], [float("-inf")]
    for event in events:
        reached.append(max(reached[-1], end_of(event)))
    return lambda time: time <= reached[bisect.bisect_right(starts, time)]


def phase_finder(host_events: list[Any]) -> Callable[[str, float], str | None]:
    """Goes by when the work was launched, because the backward pass runs on a thread of its own."""
    backward = [it for it in host_events if it["name"].startswith(BACKWARD_EVENT)]
    if not backward:
        return lambda *_: None
    in_backward, backward_end = lies_within(backward), max(map(end_of, backward))
    in_optimizer = lies_within([it for it in host_events if it["name"].startswith(OPTIMIZER_EVENT)])

    def phase(kind: str, launched: float) -> str:
        if kind in ("upload", "readback"):
            return "copy"
        if in_backward(launched):
            return "backward"
        # What follows the last backward pass belongs to the update: clipping, unscaling, or one made by hand.
        return "optimizer" if launched > backward_end or in_optimizer(launched) else "forward"

    return phase


def operator_rows(
    trace: Trace, host_events: list[Any], work: list[Any], total_of: dict[str, int]
) -> tuple[list[dict[str, Any]], list[int]]:
    """Rows that cover all the work, the costliest first, and the place of each piece of work among them."""
    phase_of = phase_finder(host_events)
    groups: dict[OperatorRow, list[int]] = collections.defaultdict(list)
    for index, event in enumerate(work):
        kind, operator = work_kind(event), trace.operator_behind(event) or {}
        name = printable(operator.get("name", ""))[:MAX_OPERATOR_LENGTH] or None
        phase, total = phase_of(kind, trace.launch_time(event)), total_of[event["name"]]
        row = OperatorRow(kind, phase, name, total, input_shapes(operator), input_types(operator))
        groups[row].append(index)

    def costliest_first(pairs: Any) -> list[tuple[OperatorRow, list[int]]]:
        return sorted(pairs, key=lambda pair: -sum(work[index]["dur"] for index in pair[1]))

    # Once the table is full, cheaper groups lose their details, and those that are then equal share a row.
    merged: dict[Any, tuple[OperatorRow, list[int]]] = {}
    for row, members in costliest_first(groups.items()):
        plain = row._replace(shapes=None, types=None)
        choices = [
            (row, row, ROWS_WITH_SHAPES),
            (row[:4], plain, ROWS_WITH_KERNEL),
            (row[:3], plain, ROWS_WITH_NAME),
        ]
        fitting = ((key, shown) for key, shown, room in choices if key in merged or len(merged) < room)
        key, shown = next(fitting, (row[:2], plain._replace(name=None)))
        merged.setdefault(key, (shown, []))[1].extend(members)

    rows, places = [], [0] * len(work)
    for row, members in costliest_first(merged.values()):
        for index in members:
            places[index] = len(rows)
        rows.append(
            {
                "name": row.name,
                "phase": row.phase,
                "total": row.total,
                "count": len(members),
                "sumUs": round(sum(work[index]["dur"] for index in members), 3),
                "shapes": row.shapes and list(map(list, row.shapes)),
                "types": row.types and list(row.types),
            }
        )
    return rows, places


def execution_of(trace: Trace) -> dict[str, Any]:
    """How the code runs, as far as the profiled calls show it."""
    calls = [trace.host_events_during(call) for call, _ in trace.calls()]
    names = {it["name"] for events in calls for it in events}
    convolutions = [
        {input_shapes(it) for it in events if it["name"] == "aten::_convolution"} for events in calls
    ]
    return {
        "compiled": any(it.startswith(("Torch-Compiled Region", "CompiledFunction")) for it in names),
        "graphed": any("GraphLaunch" in it["name"] for it in trace.api_calls),
        "shapesChange": any(it != convolutions[0] for it in convolutions) if len(calls) > 1 else None,
    }
