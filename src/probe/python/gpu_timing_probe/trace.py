"""Reads a torch.profiler trace, by the same rules as formats/trace-events.ts."""

from __future__ import annotations

import bisect
import collections
import functools
import json
import math
import re
from typing import Any

from .private_text import mask_private_text

CALL_LABEL, UNTIMED_LABEL = "timed call", "untimed"
API_CATEGORIES = ("cuda_runtime", "cuda_driver", "runtime")
WORK_CATEGORIES = {
    "kernel": "kernel",
    "gpu_memcpy": "copy",
    "memcpy": "copy",
    "gpu_memset": "fill",
    "memset": "fill",
}
# A path may hold spaces and brackets, so this runs to the last slash, and on to the next closing bracket.
PATH_IN_NAME = re.compile(r"(?:(?<=lambda at )|[^\s(<]*[/\\])(?:.*[/\\])?[^)>]*", re.DOTALL)
# The work of the operators nested inside these counts as theirs, so every backend gives the same rows.
WHOLE_OPERATOR = re.compile(r"aten::(convolution|_scaled_dot_product_\w+_attention)(_backward)?")


def read_category(event: Any) -> str:
    return str(event.get("cat")).lower()


def read_correlation_id(event: Any) -> Any:
    return event.get("args", {}).get("correlation")


def read_end_time(event: Any) -> float:
    return event["ts"] + event["dur"]


def classify_work(event: Any) -> str:
    if re.match(r"Memcpy (Hto[DA]|1)\b|CopyHostToDevice$", event["name"]):
        return "upload"
    if re.match(r"Memcpy ([DA]toH|2)\b|CopyDeviceToHost$", event["name"]):
        return "readback"
    return WORK_CATEGORIES[read_category(event)]


def read_stream(event: Any) -> tuple[Any, Any]:
    return event.get("pid"), event.get("args", {}).get("stream", event.get("tid"))


def read_external_id(event: Any) -> Any:
    return event.get("args", {}).get("External id")


@functools.lru_cache(maxsize=4096)
def sanitize_name(name: str) -> str:
    """Keeps printable ASCII only, and nothing private: a lambda's symbol can hold its source file's path."""
    return mask_private_text(re.sub(r"[^ -~]", "", PATH_IN_NAME.sub("", name[:1000])))


class EventStacks:
    """Finds which of some events are open on a thread at a given time."""

    def __init__(self, events: list[Any]) -> None:
        self.threads: dict[Any, tuple[list[float], list[Any]]] = collections.defaultdict(lambda: ([], [[]]))
        for event in sorted(events, key=lambda it: (it["ts"], -it["dur"])):
            stack = [*self.around(event, event["ts"]), event]
            starts, stacks = self.threads[event.get("tid")]
            starts.append(event["ts"])
            stacks.append(stack)

    def around(self, on_thread_of: Any, time: float) -> list[Any]:
        """The outermost comes first."""
        starts, stacks = self.threads[on_thread_of.get("tid")]
        return [it for it in stacks[bisect.bisect_right(starts, time)] if time < read_end_time(it)]


class Trace:
    def __init__(self, document: dict[str, Any]) -> None:
        self.document = document
        self.events = sorted((it for it in document["traceEvents"] if "dur" in it), key=lambda it: it["ts"])
        self.work = [it for it in self.events if read_category(it) in WORK_CATEGORIES]
        self.api_calls = [it for it in self.events if read_category(it) in API_CATEGORIES]
        # A runtime call and the driver call inside it share a correlation id. The outer one is the launch.
        self.launch_of = {
            read_correlation_id(it): it
            for it in reversed(self.api_calls)
            if read_correlation_id(it) is not None
        }
        self.operators = {
            read_external_id(it): it for it in self.events if read_category(it) in ("cpu_op", "operator")
        }
        self.whole_operators = EventStacks([it for it in self.events if WHOLE_OPERATOR.fullmatch(it["name"])])

    def launch(self, work: Any) -> Any:
        return self.launch_of.get(read_correlation_id(work), work)

    def launch_time(self, work: Any) -> float:
        return self.launch(work)["ts"]

    def operator_behind(self, work: Any) -> Any:
        """The operator that launched this work. A graph's replay has none, even if an operator started it."""
        launch, operator = (
            self.launch_of.get(read_correlation_id(work)),
            self.operators.get(read_external_id(work)),
        )
        if not (launch and operator and read_external_id(work)) or "GraphLaunch" in launch["name"]:
            return None
        if not operator["ts"] <= launch["ts"] <= read_end_time(operator):
            return None
        return next(iter(self.whole_operators.around(operator, launch["ts"])), operator)

    def host_events_during(self, call: Any) -> list[Any]:
        during = (it for it in self.events if call["ts"] <= it["ts"] < read_end_time(call))
        return [it for it in during if read_category(it) not in (*WORK_CATEGORIES, "gpu_user_annotation")]

    def labelled(self, label: str) -> list[Any]:
        return [
            it for it in self.events if it["name"] == label and read_category(it) != "gpu_user_annotation"
        ]

    def work_from(self, start: float, end: float) -> list[Any]:
        return [it for it in self.work if start <= self.launch_time(it) < end]

    def calls(self) -> list[tuple[Any, list[Any]]]:
        """Each call's event on the CPU, and the work that began between it and the next untimed step."""
        limits = [it["ts"] for it in self.labelled(UNTIMED_LABEL)[1:]] + [math.inf]
        return [(it, self.work_from(it["ts"], limit)) for it, limit in zip(self.labelled(CALL_LABEL), limits)]

    def of_calls_only(self) -> bytes:
        """The trace as a file, without the probe's own markers, cache flush and hook."""
        timed = {id(each) for _, work in self.calls() for each in work}
        untimed = [(it["ts"], read_end_time(it)) for it in self.labelled(UNTIMED_LABEL)]

        def belongs(event: Any) -> bool:
            if read_category(event) in WORK_CATEGORIES:
                return id(event) in timed
            if "dur" not in event or read_category(event) == "trace":
                return True
            return event["name"] != UNTIMED_LABEL and not any(a <= event["ts"] < b for a, b in untimed)

        events = list(filter(belongs, self.document["traceEvents"]))
        return json.dumps({**self.document, "traceEvents": events}).encode()
