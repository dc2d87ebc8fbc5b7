"""Stores a timeline's events as tables by column, and joins neighbouring events where there are too many."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from typing import Generic, TypeVar

from .schema import SpanColumns, WaitColumns, WaitKind, WorkColumns

MAX_STREAMS = 32

Lane = TypeVar("Lane")


@dataclass
class TimelineRow(Generic[Lane]):
    """One event or, in a crowded timeline, `count` neighbours. Times are in us from the call's start."""

    # Only events of one lane are joined. It is the stream for the GPU's work, and the kind for a wait.
    lane: Lane
    start: float
    duration: float
    # This is the sum of the events' own durations, without the gaps between them.
    busy: float
    # Only the GPU's work has these three: its indices in the timeline's lists `totals` and `operators`, and
    # the start of its launch.
    total_index: int = 0
    operator_index: int = 0
    launch: float | None = None
    count: int = 1


def merge_within(
    events: list[TimelineRow[Lane]], span: float, max_rows: int
) -> list[TimelineRow[Lane]] | None:
    """Joins neighbours into rows of at most `span` microseconds. Gives None if that leaves too many rows."""
    rows: list[TimelineRow[Lane]] = []
    # For each lane: the row that is being filled, and the duration of its longest event.
    open_rows: dict[Lane, tuple[TimelineRow[Lane], float]] = {}
    for event in events:
        row, longest = open_rows.get(event.lane, (None, 0))
        if row is None or event.start + event.duration - row.start > span:
            row, longest = dataclasses.replace(event, busy=0, count=0), 0
            rows.append(row)
            if len(rows) > max_rows:
                return None
        row.duration = max(row.duration, event.start + event.duration - row.start)
        row.busy += event.busy
        row.count += 1
        if event.duration > longest:  # A joined row is named after its longest event.
            row.total_index, row.operator_index = event.total_index, event.operator_index
        open_rows[event.lane] = row, max(longest, event.duration)
    return rows


def merge_neighbouring_rows(events: list[TimelineRow[Lane]], wanted_rows: int) -> list[TimelineRow[Lane]]:
    """Tries ever longer spans until the rows fit."""
    max_rows = max(wanted_rows, MAX_STREAMS)  # Each lane needs a row of its own.
    rows = events if len(events) <= max_rows else None
    span = max((event.start + event.duration for event in events), default=0) / wanted_rows / 2
    while rows is None:
        span = max(span * 1.5, 1)
        rows = merge_within(events, span, max_rows)
    return rows


def build_span_columns(rows: list[TimelineRow[Lane]]) -> SpanColumns:
    columns: SpanColumns = {
        "startUs": [round(row.start, 2) for row in rows],
        "durationUs": [round(row.duration, 2) for row in rows],
    }
    if any(row.count > 1 for row in rows):
        columns["count"] = [row.count for row in rows]
        columns["busyUs"] = [round(row.busy, 2) for row in rows]
    return columns


def build_work_columns(rows: list[TimelineRow[int]]) -> WorkColumns:
    return {
        **build_span_columns(rows),
        "total": [row.total_index for row in rows],
        "operator": [row.operator_index for row in rows],
        "stream": [row.lane for row in rows],
        "launchUs": [None if row.launch is None else round(row.launch, 2) for row in rows],
    }


def build_wait_columns(rows: list[TimelineRow[WaitKind]]) -> WaitColumns:
    return {**build_span_columns(rows), "kind": [row.lane for row in rows]}
