"""Averages the traced calls by line, adds the profiled call's facts, and keeps the costliest lines."""

from __future__ import annotations

import collections
import itertools
from dataclasses import dataclass, field
from typing import Callable, TypeVar

from .call_stack import FUNCTION_NAME, StackFrame, describe_line, keep_if_plain
from .call_tree import CallNode, LibraryCall, ModelCall
from .line_work import CallWork, Line, LineWork
from .private_text import mask_private_text
from .schema import CpuActivity, LineChange, LineTotals, ModelCalls, SavedLine, TracedCall
from .statements import Statement
from .trace import sanitize_name

MAX_COSTLY_LINES, MAX_CALLERS, MAX_LOOPS = 30, 3, 4
# A line is listed if it has this share of the CPU's time or of the GPU's.
LEAST_SHARE = 0.002
# The order of the lines is saved for this many equal parts of the call.
ORDER_PARTS = 200

Key = TypeVar("Key")


@dataclass
class LineTime:
    """One line in an average traced call, wherever it was called from."""

    ms: float = 0
    runs: float = 0
    repeats: float = 0
    ms_by_place: dict[CallNode, float] = field(default_factory=lambda: collections.defaultdict(float))
    ms_by_activity: dict[CpuActivity, float] = field(default_factory=lambda: collections.defaultdict(float))
    # A function's time includes that of the functions that it calls.
    ms_by_function: dict[str, float] = field(default_factory=lambda: collections.defaultdict(float))
    model_calls: dict[ModelCall, float] = field(default_factory=lambda: collections.defaultdict(float))

    def find_major_part(self, ms_by_part: dict[Key, float]) -> Key | None:
        """Finds the smallest of the parts that take over half of the line's time, which is the innermost."""
        return min(
            (it for it, ms in ms_by_part.items() if ms > self.ms / 2),
            key=ms_by_part.__getitem__,
            default=None,
        )


def average_by_line(roots: list[CallNode]) -> dict[Line, LineTime]:
    times: dict[Line, LineTime] = collections.defaultdict(LineTime)
    for node in (node for root in roots for node in root.walk()):
        line, ms = times[node.statement], node.seconds * 1000 / len(roots)
        line.ms += ms
        line.ms_by_place[node.line or node] += ms
        if node.activity:
            line.ms_by_activity[node.activity] += ms
        under_line = itertools.takewhile(lambda it: it is not it.line, node.list_path())
        names = (it.label.name for it in under_line if isinstance(it.label, LibraryCall))
        for name in dict.fromkeys(filter(None, names)):
            line.ms_by_function[name] += ms
        if isinstance(node.label, ModelCall):
            line.model_calls[node.label] += node.runs / len(roots)
        elif node is node.line:
            line.runs += node.runs / len(roots)
            line.repeats += node.repeats / len(roots)
    return times


def describe_model_calls(calls: dict[ModelCall, float]) -> ModelCalls | None:
    if not calls:
        return None
    calls_by_module: dict[int, float] = collections.defaultdict(float)
    for call, count in calls.items():
        calls_by_module[call.module_id] += count
    module_id, name, batch = max(calls, key=lambda it: (calls_by_module[it.module_id], calls[it]))
    shown_name = mask_private_text(keep_if_plain(name, FUNCTION_NAME))
    return {"name": shown_name, "calls": max(1, round(calls_by_module[module_id])), "batch": batch}


class LineTable:
    """All the lines of a call. `work` is None where no call could be profiled."""

    def __init__(self, roots: list[CallNode], work: CallWork | None = None) -> None:
        self.times, self.work = average_by_line(roots), work
        # A line that ran only in the profiled call still has its kernels counted.
        lines = {*self.times, *(work.by_line if work else ())}
        self.cpu_ms = {line: self.times[line].ms for line in lines}
        self.profiled_ms = {line: self.find_work(line).duration / 1000 for line in lines}
        for starter in lines:
            self.charge_backward_pass(starter)
        self.listed = self.choose_lines()
        self.index_by_line: dict[Line, int] = {line: index for index, line in enumerate(self.listed)}

    def find_work(self, line: Line) -> LineWork:
        return (self.work and self.work.by_line.get(line)) or LineWork()

    def charge_backward_pass(self, starter: Line) -> None:
        """Moves time from `loss.backward()` to the forward lines, in the profiled proportions."""
        work = self.find_work(starter)
        for line, microseconds in work.backward_time.items():
            share = microseconds / max(work.duration, sum(work.backward_time.values()), 1)
            for times, whole in (
                (self.cpu_ms, self.times[starter].ms),
                (self.profiled_ms, work.duration / 1000),
            ):
                times[starter] -= share * whole
                times[line] = times.get(line, 0) + share * whole

    def list_callers(self, line: Statement) -> list[Statement]:
        places = self.times[line].ms_by_place
        path = max(places, key=places.__getitem__).list_path() if places else ()
        return [it for it in dict.fromkeys(node.statement for node in path) if it and it is not line]

    def is_loop(self, line: Statement) -> bool:
        return bool(line.loop or self.times[line].repeats)

    def list_loops(self, line: Statement) -> list[Statement]:
        loops = [*line.loops]
        for caller in self.list_callers(line):
            loops += [caller, *caller.loops] if self.is_loop(caller) else caller.loops
        return [loop for loop in dict.fromkeys(loops) if self.times[loop].ms and loop is not line][:MAX_LOOPS]

    def choose_lines(self) -> list[Statement]:
        """Takes the costliest lines, and then their loops and callers."""
        cpu_ms = sum(self.cpu_ms.values()) or 1
        gpu_time = sum(self.find_work(line).gpu_time for line in self.cpu_ms) or 1
        shares = {
            line: max(ms / cpu_ms, self.find_work(line).gpu_time / gpu_time)
            for line, ms in self.cpu_ms.items()
            if line
        }
        ranked = sorted(shares, key=lambda it: -shares[it])[:MAX_COSTLY_LINES]
        costly = [line for line in ranked if shares[line] >= LEAST_SHARE or self.find_work(line).waits]
        around = [
            it for line in costly for it in (*self.list_loops(line), *self.list_callers(line)[:MAX_CALLERS])
        ]
        return list(dict.fromkeys([*costly, *around]))[: 2 * MAX_COSTLY_LINES]

    def split_off_other_work(self, line: Line) -> tuple[float, float]:
        """Gives the time in which the line neither launches nor waits, and its part on CPU tensors."""
        work, cpu_ms = self.find_work(line), max(0.0, self.cpu_ms[line])
        # A profiler hardly slows long work, but that work may have been quick in the one profiled call.
        scale = max(1, cpu_ms / (self.profiled_ms[line] or 1)) / 1000
        tensor_ms = min(cpu_ms, work.cpu_tensor_time * scale)
        only_makes_views = work.has_operators and not work.cpu_tensor_time
        if not (work.work or work.waits or only_makes_views):
            return cpu_ms, tensor_ms
        activities = self.times[line].ms_by_activity
        activity_ms = sum(ms for name, ms in activities.items() if name != "optimizer")
        # The pauses of an optimizer and of autograd are PyTorch's own preparation for launches.
        pause_ms = 0 if "optimizer" in activities or work.backward_time else work.pause_time * scale
        return min(cpu_ms, max(activity_ms, tensor_ms, pause_ms)), tensor_ms

    def add_up(self, lines: list[Line]) -> LineTotals:
        totals: LineTotals = {"cpuMs": max(0, sum(self.cpu_ms.get(line, 0) for line in lines))}
        if not self.work:
            return totals
        works, splits = list(map(self.find_work, lines)), list(map(self.split_off_other_work, lines))
        return {
            **totals,
            "otherMs": sum(other_ms for other_ms, _ in splits),
            "cpuTensorMs": sum(tensor_ms for _, tensor_ms in splits),
            "gpuMs": sum(work.gpu_time for work in works) / 1000,
            "kernels": sum(work.work["kernel"] for work in works),
            "waits": sum(work.waits for work in works),
            "uploads": sum(work.work["upload"] for work in works),
            "readbacks": sum(work.work["readback"] for work in works),
        }

    def describe(self, find_frame: Callable[[Statement], StackFrame], with_text: bool) -> TracedCall:
        def list_indices(lines: list[Statement]) -> list[int] | None:
            return [self.index_by_line[line] for line in lines if line in self.index_by_line] or None

        def describe_statement(line: Statement) -> SavedLine:
            time, operators = self.times[line], self.find_work(line).launching_operators.most_common(1)
            return {
                **describe_line(find_frame(line), with_text),
                **self.add_up([line]),
                "runs": round(time.repeats or time.runs),
                "loop": line.loop or ("independent" if time.repeats else None),
                "inside": time.find_major_part(time.ms_by_function),
                "under": time.find_major_part(time.ms_by_activity),
                "model": describe_model_calls(time.model_calls),
                "repeats": next(
                    ({"name": sanitize_name(name), "calls": calls} for name, calls in operators), None
                ),
                "callers": list_indices(self.list_callers(line)[:MAX_CALLERS]),
                "loops": list_indices(self.list_loops(line)),
            }

        others = [line for line in self.cpu_ms if line not in self.index_by_line]
        return {"lines": list(map(describe_statement, self.listed)), "rest": self.add_up(others)}

    def describe_order(self, spans: list[tuple[Line, float, float]]) -> list[LineChange]:
        """Gives each part of the profiled call to the longest of the lines that start in it."""
        part_us = sum(length for _, _, length in spans) / ORDER_PARTS or 1
        changes: list[LineChange] = []
        for _, group in itertools.groupby(spans, key=lambda it: it[1] // part_us):
            part = list(group)
            time_by_line: dict[Line, float] = collections.defaultdict(float)
            for line, _, length in part:
                time_by_line[line] += length
            index = self.index_by_line.get(max(time_by_line, key=time_by_line.__getitem__))
            if not changes or changes[-1].get("line") != index:
                changes.append({"atUs": round(max(0, part[0][1]), 1), "line": index})
        return changes
