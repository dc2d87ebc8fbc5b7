"""Charges what a profiled call did (its kernels, copies, waits and CPU work) to the lines that caused it."""

from __future__ import annotations

import bisect
import collections
import math
import re
from dataclasses import dataclass, field
from typing import Iterable, Iterator, Optional

from .line_tracer import LineOrder
from .operators import BACKWARD_EVENT
from .statements import Statement
from .trace import (
    API_CATEGORIES,
    Trace,
    TraceEvent,
    classify_work,
    read_category,
    read_end_time,
    read_external_id,
    read_middle_time,
)

# These operators only make views or allocate, so they compute nothing, whatever their device.
BOOKKEEPING = re.compile(
    r"aten::_?(new_|unsafe_)?(empty|resize|set_|as_strided|view|reshape|select|slice|narrow|t$|numpy_T|m[TH]$|transpose|"
    r"permute|movedim|swapaxes|expand|broadcast_t|(un)?squeeze|(un)?flatten|unfold|diagonal|unbind|split|chunk|"
    r"meshgrid|detach|alias|lift|to$|type_as|contiguous|dropout|resolve_|result_type|record_stream|is_)"
)
# On a line that launches work, a shorter operator on the CPU only prepares a number for the GPU.
LEAST_CPU_OPERATOR_US = 30
# Python takes 5 to 50 us between two operators, so a pause this long is other work. On a slow host it must
# also be as long as this many of the quicker launches, if there are enough to tell.
# src/recording/activity.ts has the same rule.
LEAST_PAUSE_US, LAUNCHES_IN_A_PAUSE, LEAST_LAUNCHES = 500, 100, 50

# None stands for the time outside the user's code.
Line = Optional[Statement]


@dataclass
class LineWork:
    """What one line did under the profiler. Times are in microseconds."""

    duration: float = 0
    gpu_time: float = 0
    cpu_tensor_time: float = 0
    pause_time: float = 0
    waits: int = 0
    has_operators: bool = False
    # The GPU's work by its kind, such as "kernel".
    work: collections.Counter[str] = field(default_factory=collections.Counter)
    launching_operators: collections.Counter[str] = field(default_factory=collections.Counter)
    # If the line starts a backward pass, this is that pass's time for each line of the forward pass.
    backward_time: dict[Line, float] = field(default_factory=lambda: collections.defaultdict(float))


def keep_outermost(events: Iterable[TraceEvent]) -> list[TraceEvent]:
    outermost: list[TraceEvent] = []
    for event in sorted(events, key=lambda it: (it["ts"], -it["dur"])):
        if not outermost or event["ts"] >= read_end_time(outermost[-1]):
            outermost.append(event)
    return outermost


class LineFinder:
    """Finds the line behind an event. A node of the backward pass belongs to the line that it differentiates.

    The tracer's clock and the profiler's agree to a few microseconds, so an event goes by its middle.
    """

    def __init__(
        self, trace: Trace, call: TraceEvent, cpu_events: list[TraceEvent], order: LineOrder
    ) -> None:
        self.starts = [-math.inf, *map(trace.make_clock_converter(), order.starts), math.inf]
        self.lines: list[Line] = [None, *order.statements]
        self.nodes = keep_outermost(it for it in cpu_events if it["name"].startswith(BACKWARD_EVENT))
        self.node_starts = [node["ts"] for node in self.nodes]
        # A node has the number of the forward operator that made it, which is the last with that number.
        self.line_by_number: dict[int, Line] = {}
        for event in cpu_events:
            number = event.get("args", {}).get("Sequence number")
            if number is not None and event.get("tid") == call.get("tid") and not self.find_node(event):
                # A custom Function may hold several of the user's lines, and belongs to the calling one.
                time = read_middle_time(event) if event["name"].startswith("aten::") else event["ts"]
                self.line_by_number[number] = self.find_running_line(time)

    def find_running_line(self, time: float) -> Line:
        return self.lines[bisect.bisect_right(self.starts, time) - 1]

    def find_node(self, event: TraceEvent) -> TraceEvent | None:
        index = bisect.bisect_right(self.node_starts, event["ts"]) - 1
        return self.nodes[index] if index >= 0 and event["ts"] < read_end_time(self.nodes[index]) else None

    def find_line(self, event: TraceEvent) -> Line:
        number = (self.find_node(event) or {}).get("args", {}).get("Sequence number")
        return self.line_by_number.get(number) or self.find_running_line(read_middle_time(event))

    def split_by_line(self, start: float, end: float) -> Iterator[tuple[Line, float, float]]:
        """Gives each line that ran between two moments, with its start and its length."""
        for index in range(bisect.bisect_right(self.starts, start) - 1, bisect.bisect_left(self.starts, end)):
            line_start = max(start, self.starts[index])
            yield self.lines[index], line_start, min(end, self.starts[index + 1]) - line_start


class CallWork:
    """Adds up one profiled call by line."""

    def __init__(self, trace: Trace, call: TraceEvent, work: list[TraceEvent], order: LineOrder) -> None:
        cpu_events = trace.list_cpu_events(call)
        finder = self.finder = LineFinder(trace, call, cpu_events, order)
        self.by_line: dict[Line, LineWork] = collections.defaultdict(LineWork)
        self.spans = [
            (line, start - call["ts"], length)
            for line, start, length in finder.split_by_line(call["ts"], read_end_time(call))
        ]
        for line, _, length in self.spans:
            self.by_line[line].duration += length
        # The profiler sometimes misses a launch, and the operator then stands for it.
        launches = [trace.find_launch(it) or trace.operator_by_id.get(read_external_id(it)) for it in work]
        self.line_by_work = [finder.find_line(launch) if launch else None for launch in launches]
        for event, line in zip(work, self.line_by_work):
            self.by_line[line].gpu_time += event["dur"]
            self.by_line[line].work[classify_work(event)] += 1
        for node in finder.nodes:
            starter = self.by_line[finder.find_running_line(read_middle_time(node))]
            starter.backward_time[finder.find_line(node)] += node["dur"]

        # Another thread, such as a DataLoader's for pinning, does not hold the caller's line up.
        threads = {event.get("tid") for event in (call, *finder.nodes)}
        own_events = [event for event in cpu_events if event.get("tid") in threads]
        api_calls = [event for event in own_events if read_category(event) in API_CATEGORIES]
        operators = [event for event in own_events if event["name"].startswith("aten::")]
        known_launches = [launch for launch in launches if launch]
        waits = keep_outermost(event for event in api_calls if "Synchronize" in event["name"])
        for wait in waits:
            self.by_line[finder.find_line(wait)].waits += 1
        self.add_operators(operators, api_calls, known_launches)
        # A pause may lie inside an operator too, as when cuDNN searches for an algorithm.
        moments = [
            time for event in (*operators, *finder.nodes) for time in (event["ts"], read_end_time(event))
        ]
        self.add_pauses(call, moments, known_launches, waits)

    def add_operators(
        self, operators: list[TraceEvent], api_calls: list[TraceEvent], launches: list[TraceEvent]
    ) -> None:
        launch_times = sorted(event["ts"] for event in launches)
        cuda_times = sorted([*launch_times, *(event["ts"] for event in api_calls)])

        def holds_any(event: TraceEvent, times: list[float]) -> bool:
            return bisect.bisect_left(times, event["ts"]) < bisect.bisect_right(times, read_end_time(event))

        for event in keep_outermost(operators):
            line = self.by_line[self.finder.find_line(event)]
            line.has_operators = True
            if holds_any(event, launch_times) and not self.finder.find_node(event):
                line.launching_operators[event["name"]] += 1
        on_cpu = (it for it in operators if not (holds_any(it, cuda_times) or BOOKKEEPING.match(it["name"])))
        for event in keep_outermost(on_cpu):
            line = self.by_line[self.finder.find_line(event)]
            if event["dur"] >= LEAST_CPU_OPERATOR_US or not line.work:
                line.cpu_tensor_time += event["dur"]

    def add_pauses(
        self, call: TraceEvent, moments: list[float], launches: list[TraceEvent], waits: list[TraceEvent]
    ) -> None:
        """Finds the long stretches with no launch, no wait, and no start or end of an operator."""
        durations = sorted(launch["dur"] for launch in launches)
        quick_launch = durations[len(durations) // 4] if len(durations) >= LEAST_LAUNCHES else 0
        least_pause = max(LEAST_PAUSE_US, LAUNCHES_IN_A_PAUSE * quick_launch)
        spans = [(event["ts"], read_end_time(event)) for event in (*launches, *waits)]
        busy_until = call["ts"]
        for start, end in sorted([*spans, *((time, time) for time in (*moments, read_end_time(call)))]):
            if start - busy_until > least_pause:
                pause = {"ts": busy_until, "dur": start - busy_until}
                if self.finder.find_node(pause):
                    self.by_line[self.finder.find_line(pause)].pause_time += pause["dur"]
                else:
                    for line, _, length in self.finder.split_by_line(busy_until, start):
                        self.by_line[line].pause_time += length
            busy_until = max(busy_until, end)
