"""Turns one call of a trace into the timeline that a measurement holds."""

from __future__ import annotations

import collections
import dataclasses
import json
import math
import re
from dataclasses import dataclass
from typing import Any, Callable

from .basics import MAX_NAME_LENGTH, drop_unknown_fields
from .kernel_names import simplify_kernel_name
from .operators import BACKWARD_EVENT, describe_execution, build_operator_rows
from .trace import (
    API_CATEGORIES,
    Trace,
    read_category,
    read_correlation_id,
    read_end_time,
    sanitize_name,
    read_stream,
    classify_work,
)

MAX_ROWS, MAX_NAMES, MAX_STREAMS = 2000, 100, 32
# With the layers, the samples, the telemetry and the user's lines, this keeps the file under 200 KB.
MAX_TIMELINE_BYTES = 125_000


@dataclass
class TimelineRow:
    """One event or, in a crowded timeline, `count` of them in a row."""

    lane: Any
    start: float
    length: float
    busy: float
    # Places in the totals and in the operators.
    places: tuple[int, int] = (0, 0)
    launch: float | None = None
    count: int = 1


def classify_wait(api_call: Any, copy: Any, copy_before: Any) -> str | None:
    """Why this API call held the CPU. `copy` is its transfer, and `copy_before` that of the call before."""
    name = api_call["name"]
    if copy and "Pageable" in copy["name"]:
        return "pageable-copy" if 2 * copy["dur"] >= api_call["dur"] else classify_work(copy)
    if copy:
        return None if "Async" in name else classify_work(copy)
    if "StreamSynchronize" in name and copy_before:
        return classify_work(copy_before)
    if "Synchronize" in name:
        return "sync"
    return "allocator" if re.fullmatch(r"(cuda|hip|cuMem)Free(Host)?(_v2)?", name) else None


def build_cpu_rows(
    api_calls: list[Any], work: list[Any], origin: float
) -> tuple[list[TimelineRow], list[TimelineRow]]:
    launched = set(map(read_correlation_id, work)) - {None}
    copies = {read_correlation_id(it): it for it in work if classify_work(it) in ("upload", "readback")}
    launches: list[TimelineRow] = []
    waits: list[TimelineRow] = []
    copy_before: dict[Any, Any] = {}
    busy_until: dict[Any, float] = {}
    for event in api_calls:
        thread, copy = event.get("tid"), copies.get(read_correlation_id(event))
        if read_end_time(event) <= busy_until.get(thread, -math.inf):
            continue  # The driver's call inside the runtime's.
        kind = classify_wait(event, copy, copy_before.get(thread))
        busy_until[thread], copy_before[thread] = read_end_time(event), copy
        if kind or read_correlation_id(event) in launched:
            (waits if kind else launches).append(
                TimelineRow(kind, event["ts"] - origin, event["dur"], event["dur"])
            )
    return launches, waits


def merge_neighbouring_rows(events: list[TimelineRow], most: int) -> list[TimelineRow]:
    """Joins neighbours in a lane until the rows fit. A joined row is named after its longest member."""
    rows, room = events, max(most, MAX_STREAMS)
    grain = max((it.start + it.length for it in events), default=0) / most / 2
    while len(rows) > room:
        rows, grain = [], max(grain * 1.5, 1)
        open_rows: dict[Any, tuple[TimelineRow, float]] = {}
        for event in events:
            if len(rows) > room:
                break  # This grain is too fine.
            row, longest = open_rows.get(event.lane, (None, 0))
            if row is None or event.start + event.length - row.start > grain:
                row, longest = dataclasses.replace(event, busy=0, count=0), 0
                rows.append(row)
            row.length = max(row.length, event.start + event.length - row.start)
            row.busy, row.count = row.busy + event.busy, row.count + 1
            row.places = event.places if event.length > longest else row.places
            open_rows[event.lane] = row, max(longest, event.length)
    return rows


def columns(
    events: list[TimelineRow], most: int, **more: Callable[[TimelineRow], Any]
) -> dict[str, list[Any]]:
    rows = merge_neighbouring_rows(events, most)
    fields = {"startUs": lambda it: it.start, "durationUs": lambda it: it.length, **more}
    if len(rows) < len(events):
        fields.update(count=lambda it: it.count, busyUs=lambda it: it.busy)
    values = {key: list(map(value_of, rows)) for key, value_of in fields.items()}
    return {key: [round(it, 2) if isinstance(it, float) else it for it in row] for key, row in values.items()}


def sum_work_by_name(work: list[Any]) -> tuple[list[dict[str, Any]], dict[str, int]]:
    """Exact totals, the costliest first, and each symbol's place among them. The cheapest share an entry."""
    groups: dict[str, list[Any]] = collections.defaultdict(list)
    for event in work:
        groups[event["name"]].append(event)
    entries: dict[Any, dict[str, Any]] = {}
    places = {}
    for symbol, events in sorted(groups.items(), key=lambda group: -sum(it["dur"] for it in group[1])):
        kind, has_room = classify_work(events[0]), len(entries) < MAX_NAMES
        name = (
            (simplify_kernel_name(sanitize_name(symbol)) if has_room else "other")
            if kind == "kernel"
            else kind
        )
        shown = sanitize_name(symbol)[:MAX_NAME_LENGTH] if has_room else None
        key = symbol if has_room else (kind,)
        entry = entries.setdefault(key, {"kind": kind, "name": name, "symbol": shown, "count": 0, "sumUs": 0})
        entry["count"] += len(events)
        entry["sumUs"] += sum(it["dur"] for it in events)
        if kind != "kernel":
            entry["bytes"] = entry.get("bytes", 0) + sum(it.get("args", {}).get("bytes", 0) for it in events)
        places[symbol] = list(entries).index(key)
    return list(entries.values()), places


def compute_busy_time(events: list[TimelineRow]) -> float:
    total, reached = 0.0, -math.inf
    for event in events:
        total += max(0, event.length - max(0, reached - event.start))
        reached = max(reached, event.start + event.length)
    return total


def build_saved_timeline(
    summary: dict[str, Any], work: list[TimelineRow], launches: list[TimelineRow], waits: list[TimelineRow]
) -> dict[str, Any]:
    """Adds the three tables, with as many rows as fit."""
    most = MAX_ROWS
    while True:
        timeline = {
            **summary,
            "work": columns(
                work,
                most,
                total=lambda it: it.places[0],
                operator=lambda it: it.places[1],
                stream=lambda it: it.lane,
                launchUs=lambda it: it.launch,
            ),
            "launches": columns(launches, most),
            "waits": columns(waits, most // 4, kind=lambda it: it.lane),
        }
        size = len(json.dumps(drop_unknown_fields(timeline)))
        if size <= MAX_TIMELINE_BYTES or most < 4 * MAX_STREAMS:
            return timeline
        most = int(0.85 * most * MAX_TIMELINE_BYTES / size)


def describe_typical_call(trace: Trace) -> dict[str, Any]:
    """The fields that a trace adds to a measurement."""
    calls = trace.calls()
    timed = {id(it) for _, work in calls for it in work}
    marker = next((it for it in trace.work if id(it) not in timed), None)
    if not marker:  # The profiler cannot see this GPU.
        return {}
    # Takes the shortest call after the first, which the profiler's start slows. Stalls only lengthen a call.
    call, work = min(
        calls[1:] or calls, key=lambda it: max(map(read_end_time, [it[0], *it[1]])) - it[0]["ts"]
    )
    origin, host_events = call["ts"], trace.host_events_during(call)
    totals, total_of = sum_work_by_name(work)
    operators, operator_places = build_operator_rows(trace, host_events, work, total_of)
    streams = {read_stream(marker): 0}
    rows = []
    for event, operator in zip(work, operator_places):
        stream = min(streams.setdefault(read_stream(event), len(streams)), MAX_STREAMS - 1)
        launch, places = trace.launch_of.get(read_correlation_id(event)), (total_of[event["name"]], operator)
        start, length = max(0, event["ts"] - origin), event["dur"]
        rows.append(TimelineRow(stream, start, length, length, places, launch and launch["ts"] - origin))
    launches, waits = build_cpu_rows(
        [it for it in host_events if read_category(it) in API_CATEGORIES], work, origin
    )
    summary = {
        "returnUs": call["dur"],
        "busyUs": compute_busy_time(rows),
        "totals": totals,
        "operators": operators,
    }
    kernels = [it for it in totals if it["kind"] == "kernel"]
    return {
        "kernels": {
            "count": sum(it["count"] for it in kernels),
            "sumMs": sum(it["sumUs"] for it in kernels) / 1000,
            "waitMs": sum(it.busy for it in waits) / 1000,
        },
        "autograd": {"backward": any(it["name"].startswith(BACKWARD_EVENT) for it in host_events)},
        "execution": describe_execution(trace),
        "timeline": build_saved_timeline(summary, rows, launches, waits),
    }
