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
from .profiling import remove_trace_draft
from .recording import record
from .schema import Measurement
from .trace import Trace
from .trial_rules import format_trials_verdict
from .tuning import tune
from .verdict import format_verdict
from .workload import Workload, wrap_callable

PROFILER_HANG = "The pass under torch.profiler hangs, so the timings stay without a timeline."
LATE_HANG = "A last pass hangs, so the timeline stays without its layers and the card's watchdog."


@contextlib.contextmanager
def exit_after_timeout(seconds: float, warning: str, before_exit: Callable[[], None]) -> Iterator[None]:
    def give_up() -> None:
        say(warning)
        before_exit()
        remove_trace_draft()
        os._exit(0)

    timer = threading.Timer(seconds, give_up)
    timer.start()
    # The timer needs the GIL, so faulthandler ends a hang that holds it.
    faulthandler.dump_traceback_later(seconds + 5, exit=True, file=2)
    try:
        yield
    finally:
        timer.cancel()
        faulthandler.cancel_dump_traceback_later()


def print_next_step(files: Destination, count: int, purpose: str) -> None:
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
            print_next_step(files, len(results), "all the trials")
        files.raise_failure()


def record_to_files(
    makers: list[Callable[[], Workload]], options: Options, files: Destination, may_exit: bool = False
) -> list[Measurement]:
    """With `may_exit`, a pass that hangs ends the process. A notebook must not allow that."""

    def conclude(measurements: list[Measurement]) -> None:
        files.copy_to_history()
        print("\n".join(map(format_verdict, measurements)), flush=True)
        purpose = "the speed-up and its interval" if len(makers) > 1 else "all its findings"
        print_next_step(files, len(makers), purpose)

    unsaved_traces = dict(enumerate(files.traces))

    def save_traces(traces: list[Trace | None]) -> None:
        for index, trace in enumerate(traces):
            if trace and index in unsaved_traces:
                files.save_trace(unsaved_traces.pop(index), trace.serialize_timed_calls())

    def on_timings(
        measurements: list[Measurement], patience_seconds: float, traces: list[Trace | None]
    ) -> None:
        watchdog.close()
        files.save_measurements(measurements)
        save_traces(traces)
        if files.outputs and not traces:
            say(files.format_failure() if files.failure else "The timings are saved")
        if may_exit:
            warning = LATE_HANG if traces else PROFILER_HANG
            watchdog.enter_context(
                exit_after_timeout(patience_seconds, warning, lambda: conclude(measurements))
            )

    if files.traces and options.nsight:
        raise ProbeError("A trace cannot be saved under Nsight: CUDA serves one profiler at a time.")
    with contextlib.ExitStack() as watchdog:
        measurements, traces = record(makers, options, on_timings)
    files.save_measurements(measurements)
    conclude(measurements)
    save_traces(traces)
    files.raise_failure()
    if unsaved_traces:
        path = next(iter(unsaved_traces.values()))
        raise ProbeError(f"torch.profiler gave no trace, so {path} was not written.")
    return measurements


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
    if settings.tune:
        raise ValueError("Each trial builds the model anew, so run --tune with --workload FILE.py:FUNCTION.")
    makers: list[Callable[[], Workload]] = [
        functools.partial(wrap_callable, function, str(label), size=settings.size)
        for function, label in zip(calls, (name, settings.versus))
    ]
    measurements = record_to_files(makers, settings, Destination(output, save_trace, len(makers)))
    return measurements[0] if versus is None else tuple(measurements)
