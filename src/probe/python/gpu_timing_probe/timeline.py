"""Turns the typical call of a trace into the timeline that a measurement holds."""

from __future__ import annotations

import collections
import json
import math
import re
from typing import Any, Callable

from .basics import MAX_NAME_LENGTH, drop_unknown_fields
from .kernel_names import simplify_kernel_name
from .operators import BACKWARD_EVENT, build_operator_rows, describe_execution
from .schema import OperatorRow, PartialMeasurement, Timeline, WaitKind, WorkTotal
from .timeline_tables import (
    MAX_STREAMS,
    TimelineRow,
    build_span_columns,
    build_wait_columns,
    build_work_columns,
    merge_neighbouring_rows,
)
from .trace import (
    API_CATEGORIES,
    Trace,
    TraceEvent,
    classify_work,
    read_category,
    read_correlation_id,
    read_end_time,
    read_stream,
    sanitize_name,
)

MAX_ROWS, MAX_NAMED_TOTALS = 2000, 100
# With the layers, the samples, the telemetry and the user's lines, this keeps the file under 200 KB.
MAX_TIMELINE_BYTES = 110_000


def classify_wait(
    api_call: TraceEvent, copy: TraceEvent | None, previous_copy: TraceEvent | None
) -> WaitKind | None:
    """Says why this CUDA call held the CPU, if it did.

    `copy` is the upload or readback that this call started, and `previous_copy` that of the call before it.
    """

    def classify_copy(event: TraceEvent) -> WaitKind:
        return "upload" if classify_work(event) == "upload" else "readback"

    name = api_call["name"]
    if copy and "Pageable" in copy["name"]:
        # Such a copy always blocks. If it fills under half of the call, the call waited for earlier work.
        return "pageable-copy" if 2 * copy["dur"] >= api_call["dur"] else classify_copy(copy)
    if copy:
        return None if "Async" in name else classify_copy(copy)
    if "StreamSynchronize" in name and previous_copy:  # This is how PyTorch makes a blocking copy.
        return classify_copy(previous_copy)
    if "Synchronize" in name:
        return "sync"
    return "allocator" if re.fullmatch(r"(cuda|hip|cuMem)Free(Host)?(_v2)?", name) else None


def list_api_calls(
    call: TraceEvent, cpu_events: list[TraceEvent], work: list[TraceEvent]
) -> list[TraceEvent]:
    """Lists the CUDA calls of the caller's thread, and of the threads that launch work.

    Any other thread, such as a DataLoader's pin-memory thread, delays nothing by waiting.
    """
    api_calls = [event for event in cpu_events if read_category(event) in API_CATEGORIES]
    launched_ids = set(map(read_correlation_id, work)) - {None}
    launches = [event for event in api_calls if read_correlation_id(event) in launched_ids]
    threads = {event.get("tid") for event in [call, *launches]}
    return [event for event in api_calls if event.get("tid") in threads]


def build_cpu_rows(
    api_calls: list[TraceEvent], work: list[TraceEvent], call_start: float
) -> tuple[list[TimelineRow[None]], list[TimelineRow[WaitKind]]]:
    """Sorts the CUDA calls into launches and waits, and leaves out the rest."""
    launched_ids = set(map(read_correlation_id, work)) - {None}
    copies = (event for event in work if classify_work(event) in ("upload", "readback"))
    copy_by_id = {read_correlation_id(copy): copy for copy in copies}
    launches: list[TimelineRow[None]] = []
    waits: list[TimelineRow[WaitKind]] = []
    previous_copy: dict[Any, TraceEvent | None] = {}
    busy_until: dict[Any, float] = {}
    for event in api_calls:
        thread, copy = event.get("tid"), copy_by_id.get(read_correlation_id(event))
        if read_end_time(event) <= busy_until.get(thread, -math.inf):
            continue  # This is the driver's call inside the runtime's.
        kind = classify_wait(event, copy, previous_copy.get(thread))
        busy_until[thread], previous_copy[thread] = read_end_time(event), copy
        start, duration = event["ts"] - call_start, event["dur"]
        if kind:
            waits.append(TimelineRow(kind, start, duration, duration))
        elif read_correlation_id(event) in launched_ids:
            launches.append(TimelineRow(None, start, duration, duration))
    return launches, waits


def sum_work_by_name(work: list[TraceEvent]) -> tuple[list[WorkTotal], dict[str, int]]:
    """Gives a total for each symbol, the costliest first, and each symbol's index among those totals.

    Beyond MAX_NAMED_TOTALS, the remaining symbols share one total for each kind of work.
    """
    events_by_symbol: dict[str, list[TraceEvent]] = collections.defaultdict(list)
    for event in work:
        events_by_symbol[event["name"]].append(event)
    totals: dict[object, WorkTotal] = {}
    index_by_symbol: dict[str, int] = {}
    for symbol, events in sorted(events_by_symbol.items(), key=lambda it: -sum_durations(it[1])):
        kind, is_named = classify_work(events[0]), len(totals) < MAX_NAMED_TOTALS
        kernel_name = simplify_kernel_name(sanitize_name(symbol)) if is_named else "other"
        empty_total: WorkTotal = {
            "kind": kind,
            "name": kernel_name if kind == "kernel" else kind,
            "symbol": sanitize_name(symbol)[:MAX_NAME_LENGTH] if is_named else None,
            "count": 0,
            "sumUs": 0,
        }
        key = symbol if is_named else ("other", kind)
        total = totals.setdefault(key, empty_total)
        total["count"] += len(events)
        total["sumUs"] += sum_durations(events)
        if kind != "kernel":
            moved_bytes = sum(event.get("args", {}).get("bytes", 0) for event in events)
            total["bytes"] = (total.get("bytes") or 0) + moved_bytes
        index_by_symbol[symbol] = list(totals).index(key)
    return list(totals.values()), index_by_symbol


def sum_durations(events: list[TraceEvent]) -> float:
    return sum(event["dur"] for event in events)


def compute_busy_time(rows: list[TimelineRow[int]]) -> float:
    """Gives the time in which any stream had work, so that overlapping work counts once."""
    busy, busy_until = 0.0, -math.inf
    for row in rows:
        overlap = max(0, busy_until - row.start)
        busy += max(0, row.duration - overlap)
        busy_until = max(busy_until, row.start + row.duration)
    return busy


def compute_call_length(call: TraceEvent, work: list[TraceEvent]) -> float:
    return max(map(read_end_time, [call, *work])) - call["ts"]


def choose_typical_call(calls: list[tuple[TraceEvent, list[TraceEvent]]]) -> int:
    """Picks the shortest call, since stalls only lengthen one. The profiler's start slows the first."""

    return min(range(1, len(calls)), key=lambda it: compute_call_length(*calls[it]), default=0)


def assign_lines(
    rows: list[OperatorRow], row_indices: list[int], lines: list[int | None], work: list[TraceEvent]
) -> None:
    """Gives each row the line that launched most of its work."""
    times: dict[int, dict[int | None, float]] = collections.defaultdict(
        lambda: collections.defaultdict(float)
    )
    for row_index, line, event in zip(row_indices, lines, work):
        times[row_index][line] += event["dur"]
    for row_index, time_by_line in times.items():
        rows[row_index]["line"] = max(time_by_line, key=time_by_line.__getitem__)


def describe_typical_call(
    trace: Trace,
    find_lines: Callable[[int, TraceEvent, list[TraceEvent]], list[int | None] | None] | None = None,
) -> PartialMeasurement:
    """Gives the fields that a trace adds to a measurement.

    `find_lines` gets the call's index, event and work, and gives the user's line for each piece of work.
    """
    calls = trace.list_calls()
    timed_ids = {id(event) for _, work in calls for event in work}
    # record_trace() launches a marker kernel on the timed stream before each call.
    marker = next((event for event in trace.work if id(event) not in timed_ids), None)
    if not marker:  # The profiler cannot see this GPU.
        return {}
    call_index = choose_typical_call(calls)
    call, work = calls[call_index]
    cpu_events = trace.list_cpu_events(call)
    totals, total_index_by_symbol = sum_work_by_name(work)
    operators, operator_indices = build_operator_rows(trace, cpu_events, work, total_index_by_symbol)
    if find_lines:
        assign_lines(operators, operator_indices, find_lines(call_index, call, work) or [], work)

    stream_numbers = {read_stream(marker): 0}
    work_rows: list[TimelineRow[int]] = []
    for event, operator_index in zip(work, operator_indices):
        stream_number = stream_numbers.setdefault(read_stream(event), len(stream_numbers))
        launch = trace.find_launch(event)
        row = TimelineRow(
            lane=min(stream_number, MAX_STREAMS - 1),
            start=max(0, event["ts"] - call["ts"]),
            duration=event["dur"],
            busy=event["dur"],
            total_index=total_index_by_symbol[event["name"]],
            operator_index=operator_index,
            launch=launch["ts"] - call["ts"] if launch else None,
        )
        work_rows.append(row)
    launches, waits = build_cpu_rows(list_api_calls(call, cpu_events, work), work, call["ts"])
    busy_us = compute_busy_time(work_rows)

    def build_timeline(max_rows: int) -> Timeline:
        return {
            "returnUs": call["dur"],
            "busyUs": busy_us,
            "totals": totals,
            "operators": operators,
            "work": build_work_columns(merge_neighbouring_rows(work_rows, max_rows)),
            "launches": build_span_columns(merge_neighbouring_rows(launches, max_rows)),
            "waits": build_wait_columns(merge_neighbouring_rows(waits, max_rows // 4)),
        }

    kernels = [total for total in totals if total["kind"] == "kernel"]
    return {
        "kernels": {
            "count": sum(total["count"] for total in kernels),
            "sumMs": sum(total["sumUs"] for total in kernels) / 1000,
            "waitMs": sum(wait.busy for wait in waits) / 1000,
        },
        "autograd": {"backward": any(event["name"].startswith(BACKWARD_EVENT) for event in cpu_events)},
        "execution": describe_execution(trace),
        "timeline": shrink_to_fit(build_timeline),
    }


def shrink_to_fit(build_timeline: Callable[[int], Timeline]) -> Timeline:
    """Builds the timeline with ever fewer rows, until it is small enough."""
    max_rows = MAX_ROWS
    while True:
        timeline = build_timeline(max_rows)
        size = len(json.dumps(drop_unknown_fields(timeline)))
        if size <= MAX_TIMELINE_BYTES or max_rows < 4 * MAX_STREAMS:
            return timeline
        max_rows = int(0.85 * max_rows * MAX_TIMELINE_BYTES / size)


def measure_collective_share(trace: Trace) -> float | None:
    """Gives the share of the typical call with a collective: NCCL's on the GPU, or Gloo's on the CPU."""
    calls = trace.list_calls()
    call, work = calls[choose_typical_call(calls)]
    on_cpu = [event for event in trace.list_cpu_events(call) if event["name"].startswith("gloo:")]
    collectives = sorted(
        [*on_cpu, *(event for event in work if "nccl" in event["name"])], key=lambda it: it["ts"]
    )
    busy_us = compute_busy_time([TimelineRow(0, it["ts"], it["dur"], it["dur"]) for it in collectives])
    return min(1, busy_us / compute_call_length(call, work))
