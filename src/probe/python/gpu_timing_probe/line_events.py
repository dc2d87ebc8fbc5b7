"""Reports a few chosen lines of a running script, and slows the rest of it as little as Python allows."""

from __future__ import annotations

import sys
from types import CodeType
from typing import Any, Callable

# The numbers 0 to 2 and 5 are set aside for debuggers, coverage tools, profilers and optimizers.
TOOL_ID = 4


class LineEvents:
    """Uses sys.monitoring, which costs nothing on the other lines. It came with Python 3.12.

    `watches` is asked once for each function, and says whether any of its lines are of interest.
    `on_line` gets the frame at each of that function's lines, until it answers False for the line.
    """

    def __init__(self, watches: Callable[[Any], bool], on_line: Callable[[Any], bool]) -> None:
        self.watches, self.on_line = watches, on_line

    def start(self) -> None:
        monitoring: Any = vars(sys)["monitoring"]

        def on_start(code: CodeType, _offset: int) -> Any:
            if self.watches(sys._getframe(1)):
                monitoring.set_local_events(TOOL_ID, code, monitoring.events.LINE)
            return monitoring.DISABLE

        def on_line(_code: CodeType, _line: int) -> Any:
            return None if self.on_line(sys._getframe(1)) else monitoring.DISABLE

        monitoring.use_tool_id(TOOL_ID, "gpu-timing-probe")
        monitoring.register_callback(TOOL_ID, monitoring.events.PY_START, on_start)
        monitoring.register_callback(TOOL_ID, monitoring.events.LINE, on_line)
        monitoring.set_events(TOOL_ID, monitoring.events.PY_START)

    def stop(self) -> None:
        """Nothing is left to do here, since each line and each function switches itself off."""


class TracedLineEvents(LineEvents):
    """Does the same with sys.settrace for an older Python, whose own code then runs slower."""

    def start(self) -> None:
        # The code is kept, so that its id stays its own.
        self.answers: dict[int, tuple[bool, CodeType]] = {}
        sys.settrace(self.on_call)

    def on_call(self, frame: Any, _event: str, _argument: Any) -> Any:
        if id(frame.f_code) not in self.answers:
            self.answers[id(frame.f_code)] = self.watches(frame), frame.f_code
        return self.on_frame_event if self.answers[id(frame.f_code)][0] else None

    def on_frame_event(self, frame: Any, event: str, _argument: Any) -> None:
        if event == "line":
            self.on_line(frame)

    def stop(self) -> None:
        sys.settrace(None)


def create_line_events(watches: Callable[[Any], bool], on_line: Callable[[Any], bool]) -> LineEvents:
    return (LineEvents if hasattr(sys, "monitoring") else TracedLineEvents)(watches, on_line)


def find_traced_events() -> TracedLineEvents | None:
    """Python allows one tracer, so the tracer of the lines must pass its events on to this one."""
    owner = getattr(sys.gettrace(), "__self__", None)
    return owner if isinstance(owner, TracedLineEvents) else None
