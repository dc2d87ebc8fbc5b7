"""Finds the step of a running script: from one optimizer step to the next, or one round of its main loop."""

from __future__ import annotations

import os
import sys
import threading
import time
from dataclasses import dataclass
from typing import Any, Callable, Iterator

from .basics import ProbeError, torch
from .call_stack import StackFrame, copy_frame, copy_stack, find_user_frames
from .line_events import create_line_events
from .line_tracer import CodeIndex
from .schema import StepBorder
from .statements import Statement, read_statements

# Something counts as the step once it has repeated this often.
LEAST_ROUNDS = 3
# An inner loop waits this long for the loop around it to repeat, and any loop this long for an optimizer.
OUTER_LOOP_SECONDS, OPTIMIZER_SECONDS = 3, 10
# Another loop takes over once the chosen one has been silent for this long, and for this many of its rounds.
SILENT_SECONDS, SILENT_ROUNDS = 1, 10
# Asking PyTorch whether a loop uses the GPU takes time, so it is asked this often at most.
CHECK_SECONDS = 0.01


@dataclass(eq=False)
class Border:
    """A place that the script passes again and again. One of these ends each step."""

    kind: StepBorder
    # This is the loop, the line of --step, or the user's line that leads to the optimizer.
    place: StackFrame | None
    first_at: float
    last_at: float = 0
    rounds: int = 0
    # Python reports some lines twice in one run, such as a `with`. Only this instruction's report counts.
    instruction: tuple[int, int] | None = None
    # How many checks in a row found new allocations on the GPU, and the count and time of the last check.
    busy_checks: int = 0
    allocations: int = 0
    checked_at: float = 0


def parse_step_line(text: str) -> tuple[str, Statement]:
    """Gives the file and the statement that --step names."""
    file, _, number = text.rpartition(":")
    if not (file and number.isdecimal()):
        raise ProbeError(f"--step must be FILE:LINE, such as train.py:42, not {text}.")
    path = os.path.realpath(os.path.expanduser(file))
    if not os.path.isfile(path):
        raise ProbeError(f"--step names {path}, but there is no such file.")
    statement = read_statements(path).get(int(number))
    if not statement:
        raise ProbeError(f"--step names line {number} of {file}, which holds no statement.")
    return path, statement


def count_gpu_allocations() -> int:
    """Reads the count without importing PyTorch or starting CUDA, which is the script's own business."""
    cuda = sys.modules.get("torch.cuda")
    if not (hasattr(cuda, "memory_stats") and torch.cuda.is_initialized()):
        return 0
    stats = map(torch.cuda.memory_stats, range(torch.cuda.device_count()))
    return sum(device.get("allocation.all.allocated", 0) for device in stats)


def list_open_loops(frame: Any) -> Iterator[Statement]:
    """Lists the user's loops that the script is in, the innermost first."""
    stack = copy_stack(frame)
    for index in find_user_frames(stack):
        yield from read_statements(stack[index].code.co_filename)[stack[index].line].loops


class StepFinder:
    """Calls `on_border` at the end of each step. A better step, if one is found later, has a new border."""

    def __init__(
        self, step_line: str | None, on_border: Callable[[Border, Any], None], on_torch: Callable[[], None]
    ) -> None:
        self.given_line = parse_step_line(step_line) if step_line else None
        self.on_border = on_border
        # This is called once, when the script has imported enough of PyTorch to save a file.
        self.on_torch: Callable[[], None] | None = on_torch
        self.chosen: Border | None = None
        self.code_index = CodeIndex()
        self.loops: dict[Statement, Border] = {}
        self.optimizers: dict[int, Border] = {}
        self.loops_by_first_line: dict[str, dict[int, Statement]] = {}
        self.has_optimizer = self.is_paused = False
        self.events = create_line_events(self.watches, self.on_line)

    def watches(self, frame: Any) -> bool:
        code, file = frame.f_code, frame.f_code.co_filename
        if self.on_torch and hasattr(sys.modules.get("torch.serialization"), "load"):
            self.on_torch, on_torch = None, self.on_torch
            on_torch()
        is_optimizer = (
            code.co_name == "__init__" and frame.f_globals.get("__name__") == "torch.optim.optimizer"
        )
        if is_optimizer and not (self.has_optimizer or self.given_line):
            # This hook came with PyTorch 2.0. Before that, the loop is found as in inference.
            register = frame.f_globals.get("register_optimizer_step_post_hook")
            self.has_optimizer = bool(register and register(self.on_optimizer_step))
        if self.given_line:
            return (
                os.path.basename(file) == os.path.basename(self.given_line[0])
                and os.path.realpath(file) == self.given_line[0]
            )
        statements = self.code_index.find_statements(copy_frame(frame))
        # A loop in a module's forward goes over its layers.
        if statements is None or code.co_name == "forward":
            return False
        if file not in self.loops_by_first_line:
            self.loops_by_first_line[file] = {
                it.body.start: it for it in statements.values() if it.loop and it.body
            }
        return True

    def find_watched_statement(self, frame: Any) -> Statement | None:
        """A loop is watched at the first line of its body, which runs once in each round."""
        if self.given_line:
            statement = self.given_line[1]
            line = statement.body.start if statement.loop and statement.body else statement.first_line
            return statement if frame.f_lineno == line else None
        return self.loops_by_first_line.get(frame.f_code.co_filename, {}).get(frame.f_lineno)

    def on_line(self, frame: Any) -> bool:
        statement = self.find_watched_statement(frame)
        if not statement or (self.chosen and self.chosen.kind == "optimizer"):
            return False
        if self.is_paused or threading.current_thread() is not threading.main_thread():
            return True
        now, instruction = time.perf_counter(), (id(frame.f_code), frame.f_lasti)
        if statement not in self.loops:
            place = copy_frame(frame)._replace(line=statement.first_line)
            self.loops[statement] = Border(
                "line" if self.given_line else "loop", place, now, instruction=instruction
            )
        border = self.loops[statement]
        if instruction != border.instruction:
            return True
        border.rounds, border.last_at = border.rounds + 1, now
        if self.given_line or border is self.chosen:
            self.pass_border(border, frame)
        elif self.chosen and any(self.loops.get(loop) is self.chosen for loop in list_open_loops(frame)):
            # This loop is a part of the step, and watching it would only slow the step.
            del self.loops_by_first_line[frame.f_code.co_filename][frame.f_lineno]
            return False
        elif now - border.checked_at > CHECK_SECONDS and self.is_main_loop(border, frame):
            self.pass_border(border, frame)
        return True

    def is_main_loop(self, border: Border, frame: Any) -> bool:
        now, allocations = border.last_at, count_gpu_allocations()
        border.busy_checks = border.busy_checks + 1 if allocations > border.allocations else 0
        border.allocations, border.checked_at = allocations, now
        if border.busy_checks < LEAST_ROUNDS:
            return False
        if self.chosen:
            round_seconds = (self.chosen.last_at - self.chosen.first_at) / self.chosen.rounds
            if now - self.chosen.last_at < max(SILENT_SECONDS, SILENT_ROUNDS * round_seconds):
                return False
        is_outermost = len(list(list_open_loops(frame))) == 1
        patience = OPTIMIZER_SECONDS if self.has_optimizer else 0 if is_outermost else OUTER_LOOP_SECONDS
        return now - border.first_at >= patience

    def on_optimizer_step(self, optimizer: Any, *_: Any) -> None:
        if self.is_paused or threading.current_thread() is not threading.main_thread():
            return
        now, frame = time.perf_counter(), sys._getframe(1)
        if id(optimizer) not in self.optimizers:
            stack = copy_stack(frame)
            place = next((stack[index] for index in find_user_frames(stack)), None)
            self.optimizers[id(optimizer)] = Border("optimizer", place, now)
        border = self.optimizers[id(optimizer)]
        border.rounds, border.last_at = border.rounds + 1, now
        if border is self.chosen or self.ends_whole_step(border):
            self.pass_border(border, frame)

    def ends_whole_step(self, border: Border) -> bool:
        """The last optimizer to begin steps the most rarely, as a GAN's generator does."""
        is_newest = border is list(self.optimizers.values())[-1]
        if is_newest and border.rounds == 2:
            self.events.stop()
            return True
        return False

    def pass_border(self, border: Border, frame: Any) -> None:
        # The recorder steps an optimizer of its own, which must not count.
        self.chosen, self.is_paused = border, True
        try:
            self.on_border(border, frame)
        finally:
            self.is_paused = False
