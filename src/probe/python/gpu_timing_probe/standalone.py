"""Measures without the Node runner, as in a notebook: saves the files and prints the verdict."""

from __future__ import annotations

import contextlib
import faulthandler
import functools
import gzip
import json
import os
import threading
from pathlib import Path
from typing import Any, Callable, ContextManager, Iterator

from .basics import ProbeError, say
from .files import check_target, keep_copy, tagged, write_atomically
from .options import Options
from .profiling import remove_trace_draft
from .recording import record
from .trial_rules import trials_verdict
from .tuning import tune
from .verdict import verdict
from .workload import Workload, callable_workload


@contextlib.contextmanager
def time_limit(seconds: float, last_words: Callable[[], None]) -> Iterator[None]:
    def give_up() -> None:
        say("The pass under torch.profiler hangs, so the timings stay without a timeline.")
        last_words()
        remove_trace_draft()
        os._exit(0)

    timer = threading.Timer(seconds, give_up)
    timer.start()
    # For a hang that holds the interpreter's lock, which the timer needs.
    faulthandler.dump_traceback_later(seconds + 5, exit=True, file=2)
    try:
        yield
    finally:
        timer.cancel()
        faulthandler.cancel_dump_traceback_later()


def write_measurements(paths: list[Path], measurements: list[dict[str, Any]]) -> None:
    for path, measurement in zip(paths, measurements):
        fields = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in measurement.items())
        write_atomically(path, f"{{\n{fields}\n}}\n".encode())


def tune_to_files(options: Options, output: str) -> None:
    """Saves after each trial, so that Ctrl-C loses only the one that is running."""
    paths, results = [Path(output), Path(tagged(output, "versus"))], []
    for path in paths:
        check_target(path, "a measurement")
    try:
        for newer in tune(options):
            for path in paths[len(results) : len(newer)]:
                keep_copy(path)
            write_measurements(paths, newer)
            results = newer
    finally:
        if results:
            names = " ".join(map(str, paths[: len(results)]))
            print(verdict(results[0]), trials_verdict(results[0]["trials"]), sep="\n")
            print(f"Wrote {names}. For all the trials, run: gpu-timing-explainer report {names}", flush=True)
        if len(results) == 1 and paths[1].exists():
            say(f"Warning: {paths[1].name} is from an earlier pair, whose other half this replaces.")


def record_to_files(
    makers: list[Callable[[], Workload]],
    options: Options,
    output: Any,
    save_trace: Any,
    may_exit: bool = False,
) -> list[dict[str, Any]]:
    def for_each_side(path: Any) -> list[Path]:
        return [Path(path), Path(tagged(path, "versus"))][: len(makers)] if path else []

    def conclude(measurements: list[dict[str, Any]]) -> None:
        print("\n".join(map(verdict, measurements)), flush=True)
        if outputs:
            names = " ".join(map(str, outputs))
            what = "the speed-up and its interval" if len(outputs) > 1 else "all its findings"
            print(f"Wrote {names}. For {what}, run: gpu-timing-explainer report {names}", flush=True)

    def safeguard(measurements: list[dict[str, Any]], patience_seconds: float) -> ContextManager[Any]:
        for path in outputs:
            keep_copy(path)
        write_measurements(outputs, measurements)
        if outputs:
            say("The timings are saved")
        return (
            time_limit(patience_seconds, lambda: conclude(measurements))
            if may_exit
            else contextlib.nullcontext()
        )

    outputs, trace_paths = for_each_side(output), for_each_side(save_trace)
    if save_trace and options.nsight:
        raise ProbeError("A trace cannot be saved under Nsight: CUDA serves one profiler at a time.")
    if {it.resolve() for it in outputs} & {it.resolve() for it in trace_paths}:
        raise ProbeError("The trace and the measurement need different files.")
    for paths, kind in ((outputs, "a measurement"), (trace_paths, "a trace")):
        for path in paths:
            check_target(path, kind)
    measurements, traces = record(makers, options, safeguard, bool(save_trace))
    write_measurements(outputs, measurements)
    conclude(measurements)
    for path, trace in zip(trace_paths, traces or [None]):
        if trace is None:
            raise ProbeError(f"torch.profiler gave no trace, so {path} was not written.")
        write_atomically(path, gzip.compress(trace) if path.suffix == ".gz" else trace)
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
        functools.partial(callable_workload, each, str(label), size=settings.size)
        for each, label in zip(calls, (name, settings.versus))
    ]
    measurements = record_to_files(makers, settings, output, save_trace)
    return measurements[0] if versus is None else tuple(measurements)
