"""Measures without the Node runner, as in a notebook: saves the files and prints the verdict."""

from __future__ import annotations

import contextlib
import faulthandler
import functools
import os
import threading
from typing import Any, Callable, Iterator

from .basics import ProbeError, say
from .destination import Destination
from .options import Options
from .process_end import end_process
from .recording import Recorded, record
from .schema import Measurement
from .script import Listeners, run_script
from .trace import Trace
from .trial_rules import format_trials_verdict
from .tuning import tune
from .verdict import format_verdict
from .workload import Workload, wrap_callable

PROFILER_HANG = "The pass under torch.profiler hangs, so the timings stay without a timeline."
LATE_HANG = "A last pass hangs, so the timeline stays without its layers and the card's limits."


@contextlib.contextmanager
def exit_after_timeout(seconds: float, warning: str, before_exit: Callable[[], None]) -> Iterator[None]:
    def give_up() -> None:
        say(warning)
        before_exit()
        end_process(0)

    timer = threading.Timer(seconds, give_up)
    timer.start()
    # The timer needs the GIL, so faulthandler ends a hang that holds it.
    faulthandler.dump_traceback_later(seconds + 5, exit=True, file=2)
    try:
        yield
    finally:
        timer.cancel()
        faulthandler.cancel_dump_traceback_later()


def print_report_command(files: Destination, count: int, purpose: str) -> None:
    names = " ".join(map(str, files.outputs[:count]))
    if names and not files.failure:
        print(f"Wrote {names}. For {purpose}, run: gpu-timing-explainer report {names}", flush=True)


def tune_to_files(options: Options, files: Destination) -> None:
    """Saves after each trial, so that Ctrl-C loses only the one that is running."""
    results: list[Measurement] = []
    try:
        for results in tune(options):
            files.save_measurements(results)
    finally:
        if results:
            files.copy_to_history()
            print(
                format_verdict(results[0]),
                format_trials_verdict(results[0].get("trials", [])),
                sep="\n",
                flush=True,
            )
            print_report_command(files, len(results), "all the trials")
        files.raise_failure()


class FileSaver:
    """Saves a recording as it grows. With `may_exit`, a pass that hangs ends the process."""

    def __init__(self, files: Destination, options: Options, may_exit: bool) -> None:
        if files.traces and options.nsight:
            raise ProbeError("A trace cannot be saved under Nsight: CUDA serves one profiler at a time.")
        self.files, self.may_exit = files, may_exit
        self.unsaved_traces = dict(enumerate(files.traces))
        self.watchdog = contextlib.ExitStack()

    def conclude(self, measurements: list[Measurement]) -> None:
        self.files.copy_to_history()
        print("\n".join(map(format_verdict, measurements)), flush=True)
        purpose = "the speed-up and its interval" if len(measurements) > 1 else "all its findings"
        print_report_command(self.files, len(measurements), purpose)

    def save_traces(self, traces: list[Trace | None]) -> None:
        for index, trace in enumerate(traces):
            if trace and index in self.unsaved_traces:
                self.files.save_trace(self.unsaved_traces.pop(index), trace.serialize_timed_calls())

    def on_timings(self, recorded: Recorded, patience_seconds: float) -> None:
        self.watchdog.close()
        self.files.save_measurements(recorded.measurements)
        self.save_traces(recorded.traces)
        if self.files.outputs and not recorded.traces:
            say(self.files.format_failure() if self.files.failure else "The timings are saved")
        if self.may_exit:
            warning = LATE_HANG if recorded.traces else PROFILER_HANG
            conclude = functools.partial(self.conclude, recorded.measurements)
            self.watchdog.enter_context(exit_after_timeout(patience_seconds, warning, conclude))

    def on_result(self, recorded: Recorded) -> None:
        self.watchdog.close()
        if not recorded.measurements:  # Under torchrun, only rank 0 records.
            return
        self.files.save_measurements(recorded.measurements)
        self.conclude(recorded.measurements)
        self.save_traces(recorded.traces)
        self.files.raise_failure()
        for path in self.unsaved_traces.values():
            raise ProbeError(f"torch.profiler gave no trace, so {path} was not written.")


def record_to_files(
    makers: list[Callable[[], Workload]], options: Options, files: Destination, may_exit: bool = False
) -> list[Measurement]:
    """A notebook must not allow `may_exit`."""
    saver = FileSaver(files, options, may_exit)
    with saver.watchdog:
        recorded = record(makers, options, saver.on_timings)
    saver.on_result(recorded)
    return recorded.measurements


def record_script_to_files(options: Options, files: Destination) -> int:
    saver = FileSaver(files, options, may_exit=True)
    with saver.watchdog:
        return run_script(
            options, Listeners(saver.on_timings, saver.on_result, lambda error: say(f"Error: {error}"))
        )


def measure(
    call: Callable[[], Any],
    name: str = "model(x)",
    *,
    output: str | os.PathLike[str] | None = "timings.json",
    save_trace: str | os.PathLike[str] | None = None,
    versus: Callable[[], Any] | None = None,
    **options: Any,
) -> Any:
    """Times `call`, writes the measurement to `output` and returns it. The grad mode is the caller's.

    With `versus`, a second function, it times both in alternation and returns both measurements.
    `options` are those of the command line: device, samples, warmup, warmup_time, budget, cache,
    versus_name, no_source and nsight.
    """
    calls = [call] if versus is None else [call, versus]
    if not all(map(callable, calls)):
        raise TypeError("measure() takes the function to time, such as `lambda: model(x)`, not its result.")
    settings = Options(name=name, versus=None if versus is None else f"{name}, changed", **options)
    if settings.script:
        raise ValueError("A script is measured from the command line.")
    if settings.tune:
        raise ValueError("Each trial builds the model anew, so run --tune with --workload FILE.py:FUNCTION.")
    makers: list[Callable[[], Workload]] = [
        functools.partial(wrap_callable, function, str(label), size=settings.size)
        for function, label in zip(calls, (name, settings.versus))
    ]
    measurements = record_to_files(makers, settings, Destination(output, save_trace, len(makers)))
    return measurements[0] if versus is None else tuple(measurements)
