"""Reads a torch.profiler trace: the GPU's work, and the CUDA calls and operators that launched it.

src/recording/trace/events.ts reads traces by the same rules, and a test runs both on the same cases.
"""

from __future__ import annotations

import bisect
import collections
import functools
import json
import math
import re
from typing import Any, Callable, Dict, Sequence

from .private_text import mask_private_text
from .schema import WorkKind

# An event in Chrome's trace format. `ts` is its start and `dur` its duration, both in microseconds.
TraceEvent = Dict[str, Any]

# profiling.py puts these labels around each call, and around the preparations before it.
CALL_LABEL, UNTIMED_LABEL = "timed call", "untimed"
# It reads Python's clock inside each label of this name, as often before the calls as after them.
CLOCK_LABEL = "reading the clock"
API_CATEGORIES = ("cuda_runtime", "cuda_driver", "runtime")
WORK_CATEGORIES: dict[str, WorkKind] = {
    "kernel": "kernel",
    "gpu_memcpy": "copy",
    "memcpy": "copy",
    "gpu_memset": "fill",
    "memset": "fill",
}
# A path may hold spaces and brackets, so a match runs to the last slash and on to the next closing bracket.
PATH_IN_NAME = re.compile(r"(?:(?<=lambda at )|[^\s(<]*[/\\])(?:.*[/\\])?[^)>]*", re.DOTALL)
# These operators get the work of the operators nested inside them, so that every backend gives the same rows.
WHOLE_OPERATOR = re.compile(r"aten::(convolution|_scaled_dot_product_\w+_attention)(_backward)?")


def read_category(event: TraceEvent) -> str:
    return str(event.get("cat")).lower()


def read_correlation_id(event: TraceEvent) -> int | None:
    """A piece of the GPU's work shares this id with the CUDA call that launched it."""
    return event.get("args", {}).get("correlation")


def read_external_id(event: TraceEvent) -> int | None:
    """A piece of the GPU's work shares this id with the operator that launched it."""
    return event.get("args", {}).get("External id")


def read_end_time(event: TraceEvent) -> float:
    return event["ts"] + event["dur"]


def read_middle_time(event: TraceEvent) -> float:
    return event["ts"] + event["dur"] / 2


def read_stream(event: TraceEvent) -> tuple[Any, Any]:
    """Gives the device and the stream."""
    return event.get("pid"), event.get("args", {}).get("stream", event.get("tid"))


def classify_work(event: TraceEvent) -> WorkKind:
    if re.match(r"Memcpy (Hto[DA]|1)\b|CopyHostToDevice$", event["name"]):
        return "upload"
    if re.match(r"Memcpy ([DA]toH|2)\b|CopyDeviceToHost$", event["name"]):
        return "readback"
    return WORK_CATEGORIES[read_category(event)]


@functools.lru_cache(maxsize=4096)
def sanitize_name(name: str) -> str:
    """Keeps printable ASCII only, and nothing private: a lambda's symbol can hold its source file's path."""
    return mask_private_text(re.sub(r"[^ -~]", "", PATH_IN_NAME.sub("", name[:1000])))


class EventStacks:
    """Finds which of some nested events are open on a thread at a given time."""

    def __init__(self, events: list[TraceEvent]) -> None:
        # For each thread: when each event starts, and the stack before the first start and after each one.
        self.starts: dict[Any, list[float]] = collections.defaultdict(list)
        self.stacks: dict[Any, list[list[TraceEvent]]] = collections.defaultdict(lambda: [[]])
        for event in sorted(events, key=lambda it: (it["ts"], -it["dur"])):
            thread = event.get("tid")
            stack = [*self.find_open_events(thread, event["ts"]), event]
            self.starts[thread].append(event["ts"])
            self.stacks[thread].append(stack)

    def find_open_events(self, thread: Any, time: float) -> list[TraceEvent]:
        """The outermost event comes first."""
        stack = self.stacks[thread][bisect.bisect_right(self.starts[thread], time)]
        return [event for event in stack if time < read_end_time(event)]


class Trace:
    def __init__(self, document: dict[str, Any], clock_readings: Sequence[float] = ()) -> None:
        self.document, self.clock_readings = document, clock_readings
        timed_events = (event for event in document["traceEvents"] if "dur" in event)
        self.events: list[TraceEvent] = sorted(timed_events, key=lambda it: it["ts"])
        self.work = [event for event in self.events if read_category(event) in WORK_CATEGORIES]
        self.api_calls = [event for event in self.events if read_category(event) in API_CATEGORIES]
        # A runtime call and the driver call inside it share a correlation id. The outer one is the launch.
        self.launch_by_id = {read_correlation_id(event): event for event in reversed(self.api_calls)}
        self.launch_by_id.pop(None, None)
        operators = (event for event in self.events if read_category(event) in ("cpu_op", "operator"))
        self.operator_by_id = {read_external_id(event): event for event in operators}
        self.whole_operators = EventStacks(
            [event for event in self.events if WHOLE_OPERATOR.fullmatch(event["name"])]
        )

    def find_launch(self, work: TraceEvent) -> TraceEvent | None:
        """Finds the CUDA call that queued this work. The profiler sometimes misses it."""
        return self.launch_by_id.get(read_correlation_id(work))

    def find_launch_time(self, work: TraceEvent) -> float:
        return (self.find_launch(work) or work)["ts"]

    def find_operator(self, work: TraceEvent) -> TraceEvent | None:
        """Finds the operator that launched this work. The replay of a CUDA graph has none."""
        launch, external_id = self.find_launch(work), read_external_id(work)
        operator = self.operator_by_id.get(external_id) if external_id else None
        if not (launch and operator) or "GraphLaunch" in launch["name"]:
            return None
        if not operator["ts"] <= launch["ts"] <= read_end_time(operator):
            return None
        enclosing = self.whole_operators.find_open_events(operator.get("tid"), launch["ts"])
        return enclosing[0] if enclosing else operator

    def list_cpu_events(self, call: TraceEvent) -> list[TraceEvent]:
        """Lists the events of all the CPU's threads that start during this call."""
        during = (event for event in self.events if call["ts"] <= event["ts"] < read_end_time(call))
        gpu_categories = (*WORK_CATEGORIES, "gpu_user_annotation")
        return [event for event in during if read_category(event) not in gpu_categories]

    def list_labels(self, name: str) -> list[TraceEvent]:
        """Lists the ranges of record_function(name) on the CPU. The profiler repeats each on the GPU."""
        named = (event for event in self.events if event["name"] == name)
        return [event for event in named if read_category(event) != "gpu_user_annotation"]

    def make_clock_converter(self) -> Callable[[float], float]:
        """Gives a function from time.perf_counter() to the trace's time. The shortest labels pin it best."""
        pairs = list(zip(self.list_labels(CLOCK_LABEL), self.clock_readings))
        (start, start_reading), (end, end_reading) = (
            min(half, key=lambda it: it[0]["dur"])
            for half in (pairs[: len(pairs) // 2], pairs[len(pairs) // 2 :])
        )
        rate = (read_middle_time(end) - read_middle_time(start)) / (end_reading - start_reading)
        return lambda reading: read_middle_time(start) + (reading - start_reading) * rate

    def list_calls(self) -> list[tuple[TraceEvent, list[TraceEvent]]]:
        """Gives each call's event, with the work that was launched before the next call's preparations."""
        ends = [label["ts"] for label in self.list_labels(UNTIMED_LABEL)[1:]] + [math.inf]
        return [
            (call, [work for work in self.work if call["ts"] <= self.find_launch_time(work) < end])
            for call, end in zip(self.list_labels(CALL_LABEL), ends)
        ]

    def serialize_timed_calls(self) -> bytes:
        """Gives the file for --save-trace, without the probe's own markers, cache flush and hook."""
        timed_ids = {id(event) for _, work in self.list_calls() for event in work}
        untimed_spans = [(label["ts"], read_end_time(label)) for label in self.list_labels(UNTIMED_LABEL)]

        def is_kept(event: TraceEvent) -> bool:
            if read_category(event) in WORK_CATEGORIES:
                return id(event) in timed_ids
            if "dur" not in event or read_category(event) == "trace":
                return True
            is_untimed = any(start <= event["ts"] < end for start, end in untimed_spans)
            return event["name"] not in (UNTIMED_LABEL, CLOCK_LABEL) and not is_untimed

        events = list(filter(is_kept, self.document["traceEvents"]))
        return json.dumps({**self.document, "traceEvents": events}).encode()
