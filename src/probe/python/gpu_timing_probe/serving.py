"""Answers the Node runner, on this machine or behind ssh."""

from __future__ import annotations

import base64
import gzip
import json
import os
import select
import signal
import threading
from typing import Any

from .basics import WINDOWS, say
from .failures import explain_error
from .loading import resolve_workloads
from .options import Options
from .profiling import remove_trace_draft
from .recording import record
from .trace import Trace
from .trial import run_job
from .tuning import tune

SILENCE_LIMIT_SECONDS = 60


def die_with_runner(lifeline: int) -> None:
    """The runner holds `lifeline` open and writes to it. When that ends, so do the probe and its children."""
    if WINDOWS:

        def watch() -> None:
            while os.read(lifeline, 1024):
                pass
            remove_trace_draft()
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()
        return
    if os.getpgrp() != os.getpid():
        os.setpgid(0, 0)
    group = os.getpid()
    # A process and not a thread: it must outlive a crash, and act while the interpreter is stuck.
    if os.fork() == 0:
        try:
            os.setsid()
            os.closerange(0, lifeline)
            while select.select([lifeline], [], [], SILENCE_LIMIT_SECONDS)[0] and os.read(lifeline, 1024):
                pass
            os.killpg(group, signal.SIGKILL)
        finally:
            remove_trace_draft()
            os._exit(0)


def serve(request: dict[str, Any]) -> None:
    """Answers in marked lines on standard output. The workload's prints go to standard error."""
    die_with_runner(os.dup(0))
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def reply(**fields: Any) -> None:
        channel.write(f"\n{request['marker']}{json.dumps(fields)}\n".encode())
        channel.flush()

    packed: list[str | None] = []

    def pack(traces: list[Trace | None]) -> list[str | None]:
        if request["wantsTrace"] and not packed:
            packed.extend(
                it and base64.b64encode(gzip.compress(it.of_calls_only(), 3)).decode() for it in traces
            )
        return packed

    def on_timings(measurements: list[dict[str, Any]], patience_seconds: float, traces: Any) -> None:
        reply(results=measurements, moreWithinSeconds=patience_seconds, traces=pack(traces))

    try:
        options = Options(**request["options"])
        if options.tune:
            results = None
            for results in tune(options, request["launcher"]):
                reply(results=results, isUnfinished=True)
            reply(results=results)
            return
        makers = resolve_workloads(options)
        say("Loading PyTorch")
        if "job" in request:
            run_job(makers[0], options, request["job"], reply)
            return
        measurements, traces = record(makers, options, on_timings)
        reply(results=measurements, traces=pack(traces))
    except (Exception, SystemExit) as error:
        failure = explain_error(error)
        reply(failure=str(failure), cause=failure.cause)
