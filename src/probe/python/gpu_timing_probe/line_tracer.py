"""Follows one call with sys.settrace(), and notes which of the user's lines is running at each moment."""

from __future__ import annotations

import contextlib
import gc
import inspect
import os
import sys
import time
from array import array
from typing import Any, Dict, Iterator, Union

from .basics import torch
from .call_stack import (
    StackFrame,
    copy_frame,
    find_function_name,
    find_package,
    is_probe_file,
    is_public_function,
    is_standard_library,
    list_frames,
)
from .call_tree import CallNode, LibraryCall, ModelCall, find_activity
from .line_events import find_traced_events
from .statements import Statement, read_statements

# Below this depth, as in a recursion, all the time goes to the deepest node.
MAX_DEPTH = 60
# A line that is shorter than this has called no operator, so the order of the lines leaves it out.
SHORTEST_KEPT_SECONDS = 1e-6
MAX_LINE_CHANGES = 500_000
COLLECTOR = LibraryCall(None, "gc")

# The user's code has its file's statements. Code that is None is not followed.
CodeRole = Union[Dict[int, Statement], LibraryCall, "type[ModelCall]", None]


class CodeIndex:
    """Decides once for each function how to follow it. All the traced calls of a workload share one."""

    def __init__(self) -> None:
        # The key is the code's id, which is quick to look up. The code is kept so that the id stays its own.
        self.roles: dict[int, tuple[CodeRole, Any]] = {}
        self.frame_by_statement: dict[Statement, StackFrame] = {}
        # If all the code is installed, the user's package is the one that the timed function belongs to.
        self.users_package: str | None = None

    def add(self, frame: Any) -> tuple[CodeRole, Any]:
        place = copy_frame(frame)
        return self.roles.get(id(place.code)) or self.roles.setdefault(
            id(place.code), (self.find_role(place), place.code)
        )

    def find_statements(self, frame: StackFrame) -> dict[int, Statement] | None:
        """Gives the statements of the frame's file, if the code is the user's own."""
        package = None if is_probe_file(frame.code.co_filename) else find_package(frame)
        if self.users_package is None:
            self.users_package = package
        # Dynamo's code keeps the user's file name, but one of its lines runs a whole graph.
        compiled_code = getattr(sys.modules.get("torch._dynamo.utils"), "orig_code_map", ())
        if package is None or package not in ("", self.users_package) or frame.code in compiled_code:
            return None
        return read_statements(frame.code.co_filename)

    def find_role(self, frame: StackFrame) -> CodeRole:
        statements = self.find_statements(frame)
        if statements is not None or is_probe_file(frame.code.co_filename):
            return statements
        if frame.code.co_name == "_call_impl" and frame.module.startswith("torch.nn"):
            return ModelCall
        is_named = is_public_function(frame) and find_package(frame) != "" and not is_standard_library(frame)
        call = LibraryCall(find_function_name(frame) if is_named else None, find_activity(frame))
        return call if any(call) else None


def describe_model_call(frame: Any) -> ModelCall:
    arguments = inspect.getargvalues(frame)
    values = arguments.locals
    inputs = [*values.get(arguments.varargs or "", ()), *values.get(arguments.keywords or "", {}).values()]
    sizes = next(
        (
            value.shape
            for value in inputs
            if torch.is_tensor(value) and not getattr(value, "is_nested", False)
        ),
        (),
    )
    module = values["self"]
    # Recurrent layers and attention take the batch second, unless they are told otherwise.
    batch = int(sizes[vars(module).get("batch_first") is False]) if len(sizes) > 1 else None
    return ModelCall(id(module), type(module).__name__, batch)


class LineOrder:
    """Remembers when each line began. Once it is full, it forgets the shortest lines."""

    def __init__(self) -> None:
        self.starts = array("d")
        self.statements: list[Statement | None] = []
        self.shortest_seconds = SHORTEST_KEPT_SECONDS

    def add(self, start: float, statement: Statement | None) -> None:
        if self.starts and start - self.starts[-1] < self.shortest_seconds:
            self.starts.pop()
            self.statements.pop()
        if not self.statements or self.statements[-1] is not statement:
            self.starts.append(start)
            self.statements.append(statement)
        if len(self.starts) > MAX_LINE_CHANGES:
            changes = zip(self.starts, self.statements)
            self.starts, self.statements, self.shortest_seconds = array("d"), [], 2 * self.shortest_seconds
            for change in changes:
                self.add(*change)


class OpenFrame:
    """A function that is being followed. Only the user's functions have `statements`."""

    __slots__ = ("caller", "frame", "instruction", "line", "node", "statements")

    def __init__(self, frame: Any, caller: CallNode, statements: dict[int, Statement] | None) -> None:
        self.frame, self.caller, self.statements = frame, caller, statements
        self.node: CallNode | None = None
        # These are of the last line that Python reported.
        self.instruction: int = frame.f_lasti
        self.line: int | None = None


class LineTracer:
    """Builds the tree of one call. The time that the tracer itself takes is left out of it."""

    def __init__(self, index: CodeIndex, order: LineOrder | None = None) -> None:
        self.index, self.order = index, order
        self.root = self.current = CallNode(None, None)
        self.open_frames: list[OpenFrame] = []
        self.resumed_at = self.collecting_since = 0.0
        self.error: Exception | None = None
        self.outer = find_traced_events()

    def move_to(self, node: CallNode, now: float) -> None:
        self.current.seconds += now - self.resumed_at
        if self.order is not None and node.line is not self.current.line:
            self.order.add(now, node.statement)
        self.current = node
        self.resumed_at = time.perf_counter()

    def give_up(self, error: Exception) -> None:
        """An error that left the tracer would be raised inside the user's code."""
        self.error, self.open_frames = error, []
        self.release_hook()

    def release_hook(self) -> None:
        sys.settrace(self.outer and self.outer.on_call)

    def on_call(self, frame: Any, _event: str, _argument: Any) -> Any:
        try:
            role, _ = self.index.roles.get(id(frame.f_code)) or self.index.add(frame)
            hook = None if role is None else self.enter(frame, role)
            return hook or (self.outer and self.outer.on_call(frame, _event, _argument))
        except Exception as error:
            return self.give_up(error)

    def enter(self, frame: Any, role: CodeRole) -> Any:
        caller = node = self.current
        if caller.depth > MAX_DEPTH:
            return None
        now = time.perf_counter()
        if isinstance(role, dict):
            opened = OpenFrame(frame, caller, role)
            # A generator goes on in the middle of a line, which Python does not report again.
            if frame.f_code.co_flags & inspect.CO_GENERATOR:
                node = opened.node = self.find_line_node(opened, role[frame.f_lineno])
        # The inside of a compiler is large and of no use here, unlike that of a DataLoader.
        elif caller.activity not in (None, "loader") or (role is ModelCall and caller.in_model):
            return None
        else:
            opened, frame.f_trace_lines = OpenFrame(frame, caller, None), False
            node = caller.find_child(role if isinstance(role, LibraryCall) else describe_model_call(frame))
            node.runs += 1
        self.open_frames.append(opened)
        self.move_to(node, now)
        return self.on_frame_event

    def on_frame_event(self, frame: Any, event: str, _argument: Any) -> None:
        now = time.perf_counter()
        # A generator that outlives the traced call keeps reporting to this method.
        opened = self.open_frames[-1] if self.open_frames and self.open_frames[-1].frame is frame else None
        try:
            if opened and event == "return":
                self.move_to(self.open_frames.pop().caller, now)
            elif opened and event == "line" and opened.statements is not None:
                self.move_to(self.count_run(opened, opened.statements[frame.f_lineno or 0]), now)
        except Exception as error:
            self.give_up(error)
        if self.outer and self.outer.on_call(frame, event, _argument):
            self.outer.on_frame_event(frame, event, _argument)

    def find_line_node(self, opened: OpenFrame, statement: Statement) -> CallNode:
        if statement not in self.index.frame_by_statement:
            self.index.frame_by_statement[statement] = copy_frame(opened.frame)
        return opened.caller.find_child(statement)

    def count_run(self, opened: OpenFrame, statement: Statement) -> CallNode:
        """Counts the run that a line's report stands for, if any, and gives the line's node."""
        previous, instruction, line = opened.node, opened.frame.f_lasti, opened.frame.f_lineno
        has_jumped_back = instruction <= opened.instruction or line == opened.line
        opened.instruction, opened.line = instruction, line
        if previous and previous.label is statement:
            previous.repeats += has_jumped_back and not statement.body
            return previous
        node = opened.node = opened.caller.children.get(statement) or self.find_line_node(opened, statement)
        node.runs += not statement.body
        # A loop or a `with` runs once each time that it enters its body.
        if previous and isinstance(previous.label, Statement) and statement.first_line in previous.label.body:
            previous.runs += 1
        return node

    def on_collection(self, phase: str, _details: Any) -> None:
        now = time.perf_counter()
        if phase == "start":
            self.collecting_since = now
        else:
            self.current.find_child(COLLECTOR).seconds += now - self.collecting_since
            self.resumed_at += now - self.collecting_since

    def raise_error(self) -> None:
        """Raises the error that ended the tracing early, if one did."""
        if self.error:
            raise self.error

    def enter_running_frames(self) -> None:
        """A script's step begins inside functions that are already running."""
        for frame in reversed(list(list_frames(sys._getframe()))):
            role, _ = self.index.add(frame)
            if isinstance(role, dict):
                opened = OpenFrame(frame, self.current, role)
                self.open_frames.append(opened)
                self.move_to(self.find_line_node(opened, role[frame.f_lineno or 0]), self.resumed_at)
                frame.f_trace = self.on_frame_event

    @contextlib.contextmanager
    def trace(self, is_script: bool = False) -> Iterator[None]:
        # An older Dynamo would try to compile any of the tracer's functions that holds a tensor.
        skip_code = getattr(sys.modules.get("torch._dynamo.eval_frame"), "skip_code", lambda _: None)
        for function in (LineTracer.on_frame_event, describe_model_call):
            skip_code(function.__code__)
        gc.callbacks.append(self.on_collection)
        self.resumed_at = time.perf_counter()
        if is_script:
            self.enter_running_frames()
        sys.settrace(self.on_call)
        try:
            yield
            if sys.gettrace() != self.on_call and not self.error:
                self.error = RuntimeError("the code called sys.settrace() itself")
        finally:
            self.release_hook()
            self.move_to(self.root, time.perf_counter())
            gc.callbacks.remove(self.on_collection)
            self.open_frames.clear()
            # Around a function of the user's, all that happens is that tracing starts and stops.
            if any(isinstance(label, Statement) for label in self.root.children):
                self.root.seconds = 0


def stop_tracing_in_child() -> None:
    """A DataLoader's worker is forked from the traced thread, and would stay slow for all its life."""
    if isinstance(getattr(sys.gettrace(), "__self__", None), LineTracer):
        sys.settrace(None)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=stop_tracing_in_child)
