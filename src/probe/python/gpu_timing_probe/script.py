"""Runs an unedited script as `python train.py` would, records some of its steps, and ends it."""

from __future__ import annotations

import contextlib
import functools
import importlib.machinery
import os
import shlex
import signal
import sys
import threading
import time
import types
from typing import Any, Callable, NamedTuple

from .basics import ProbeError, say, torch
from .call_stack import PROBE_FOLDER, describe_line, list_frames
from .checkpoints import CheckpointKeeper
from .device import open_device
from .failures import explain_error
from .history import HISTORY_FOLDER
from .options import Options
from .private_text import mask_file_name
from .process_end import end_process, end_with_rank_zero, read_rank
from .recording import OnTimings, Recorded, record_steps
from .schema import Script
from .step_finder import Border, StepFinder
from .steps import NoMoreSteps, Steps, finish, script_step
from .workload import Workload

STEP_DESCRIPTIONS = {
    "optimizer": "from one optimizer step to the next",
    "loop": "one round of the loop",
    "line": "from one run of the line to the next",
}
USE_STEP = "Name a line that runs once in each step with --step FILE:LINE."


class Listeners(NamedTuple):
    """The script is ended as soon as it is recorded, so its outcome cannot be returned."""

    on_timings: OnTimings
    on_result: Callable[[Recorded], None]
    on_failure: Callable[[ProbeError], None]


def run_as_main(path: str, arguments: list[str]) -> None:
    """The script must be the module __main__, or pickling and spawned workers would not find its names."""
    absolute_path = os.path.abspath(path)
    loader = importlib.machinery.SourceFileLoader("__main__", absolute_path)
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    main.__file__, main.__loader__, sys.argv = absolute_path, loader, [path, *arguments]
    if sys.path[0] == os.path.dirname(os.path.realpath(PROBE_FOLDER)):
        del sys.path[0]
    sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    exec(compile(loader.get_data(absolute_path), absolute_path, "exec", dont_inherit=True), vars(main))


def find_script_device(options: Options) -> int:
    """A script may use "cuda:1" without making it current, so its memory shows which GPU it uses."""
    current = open_device(options.device)
    if options.device is not None:
        return current
    return max([current, *range(torch.cuda.device_count())], key=torch.cuda.memory_reserved)


class ScriptRecorder:
    """Advances the recording by one step at each border."""

    def __init__(self, name: str, options: Options, listeners: Listeners) -> None:
        self.name, self.options, self.listeners = name, options, listeners
        self.border: Border | None = None
        self.steps: Steps[Recorded] | None = None
        self.device = 0
        self.recorded_so_far: Recorded | None = None
        # This is None while the recorder itself is at work, which may take long.
        self.waiting_since: float | None = time.monotonic()
        self.process_id = os.getpid()

    def start(self, border: Border, frame: Any) -> Steps[Recorded]:
        step = border.place and describe_line(border.place, not self.options.no_source)
        place = f", at {step['file']}:{step['line']}" if step else ""
        say(f"Found {'a better' if self.border else 'the'} step: {STEP_DESCRIPTIONS[border.kind]}{place}")
        script: Script = {"border": border.kind, "step": step}
        workload = Workload(script_step, self.name, script=script, named_models=find_named_models(frame))
        self.border, self.device = border, find_script_device(self.options)

        def on_timings(recorded: Recorded, patience_seconds: float) -> None:
            self.recorded_so_far = recorded
            self.listeners.on_timings(recorded, patience_seconds)

        return record_steps([lambda: workload], self.options, self.device, on_timings)

    def on_border(self, border: Border, frame: Any) -> None:
        if os.getpid() != self.process_id:  # A forked worker may run the same loop.
            return
        self.waiting_since = None
        try:
            if border is not self.border or not self.steps:
                if self.steps:
                    self.steps.close()
                self.steps = self.start(border, frame)
            with torch.cuda.device(self.device):
                next(self.steps)
        except StopIteration as end:
            recorded = end.value
            end_process(self.report(lambda: recorded))
        except BaseException as error:  # Nothing may be raised into the script.
            end_process(self.report_failure(error))
        self.waiting_since = time.monotonic()

    def report_failure(self, error: BaseException) -> int:
        self.listeners.on_failure(explain_error(error, "The script failed."))
        return 1

    def report(self, get_result: Callable[[], Recorded]) -> int:
        """Gives the exit status."""
        try:
            self.listeners.on_result(get_result())
        except Exception as error:
            return self.report_failure(error)
        return 0

    def finish_early(self) -> Recorded:
        if not self.steps:
            raise ProbeError(f"The script ended before a step was found. {USE_STEP}")
        say("The script ended before all was measured, so the measurement holds only what was seen.")
        try:
            with torch.cuda.device(self.device):
                return finish(self.steps, has_started=True)
        except NoMoreSteps:
            raise ProbeError(
                f"The script ended before a whole step was timed. Let it run longer. {USE_STEP}"
            ) from None

    def give_up(self) -> Recorded:
        seconds = f"{self.options.wait_seconds:g} s"
        if self.recorded_so_far:
            say(f"No step has ended for {seconds}, so the measurement holds only what was seen.")
            return self.recorded_so_far
        what = "No further step came" if self.steps else "No step was found"
        raise ProbeError(
            f"{what} within {seconds}. {USE_STEP} If the script only needs longer, raise --wait."
        )

    def watch_for_silence(self) -> None:
        while not (self.waiting_since and time.monotonic() - self.waiting_since > self.options.wait_seconds):
            time.sleep(0.2)
        end_process(self.report(self.give_up))


def find_named_models(frame: Any) -> dict[str, Any]:
    """Gives the modules that the script holds in variables. Their layers are named after those."""
    in_script = (it for it in list_frames(frame) if it.f_globals is vars(sys.modules["__main__"]))
    variables = {name: value for it in in_script for name, value in it.f_locals.items()}
    return {name: value for name, value in variables.items() if issubclass(type(value), torch.nn.Module)}


def stop_at_once(number: int, _frame: Any) -> None:
    say("Stopped.")
    end_process(128 + number)


def run_script(options: Options, listeners: Listeners) -> int:
    """Returns the exit status only if the script ends by itself."""
    path, *arguments = options.script or [""]
    path = os.path.expanduser(path)
    if not os.path.isfile(path):
        raise ProbeError(f"There is no script {os.path.abspath(path)}.")
    recorder = ScriptRecorder(mask_file_name(os.path.basename(path)), options, listeners)
    keeper = CheckpointKeeper(HISTORY_FOLDER.absolute())
    finder = StepFinder(options.step, recorder.on_border, keeper.guard_torch_save)
    keeper.guard_files()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop_at_once)
    report_nothing = functools.partial(listeners.on_result, Recorded([], []))
    is_recorded = read_rank()[0] == 0
    if is_recorded:
        say(
            f"Running {shlex.join([path, *arguments])}. It will really run, for about ten seconds after its "
            "first step, and whatever it writes meanwhile, such as a checkpoint, is really written. Then it "
            "is ended, with no `finally` block or exit handler. "
            f"Waiting up to {options.wait_seconds:g} s for a step."
        )
        threading.Thread(target=recorder.watch_for_silence, daemon=True).start()
        finder.events.start()
    else:
        end_with_rank_zero(keeper.guard_torch_save, report_nothing)
    failure = None
    try:
        run_as_main(path, arguments)
    except BaseException as error:
        is_plain_exit = isinstance(error, SystemExit) and not error.code
        failure = None if is_plain_exit else error
    if os.getpid() != recorder.process_id:  # The script has forked, and this is its child.
        os._exit(1 if failure else 0)
    finder.is_paused, recorder.waiting_since = True, None
    if failure:
        if recorder.steps:
            with contextlib.suppress(Exception):
                recorder.steps.close()
        return recorder.report_failure(failure)
    return recorder.report(recorder.finish_early if is_recorded else lambda: Recorded([], []))
