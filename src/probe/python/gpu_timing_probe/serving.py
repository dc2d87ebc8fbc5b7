"""Answers one request from the Node runner or from the leader of --tune. protocol.py has the messages."""

from __future__ import annotations

import base64
import gzip
import json
import os
import select
import signal
import threading
from typing import Callable

from .basics import WINDOWS, say
from .failures import explain_error
from .loading import resolve_workloads
from .options import Options
from .profiling import remove_trace_draft
from .protocol import ProbeRequest, Reply
from .recording import Recorded, record
from .schema import Measurement
from .script import Listeners, run_script
from .trace import Trace
from .tuning import tune
from .worker_jobs import work_for_leader

SILENCE_LIMIT_SECONDS = 60


def die_with_runner(lifeline: int) -> None:
    """Kills the probe and its children once `lifeline`, a pipe from the runner, closes or falls silent."""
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
    # The watchdog is a process, because it must outlive a crash and act while the interpreter is stuck.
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


def encode_trace(trace: Trace | None) -> str | None:
    return base64.b64encode(gzip.compress(trace.serialize_timed_calls(), 3)).decode() if trace else None


def answer(request: ProbeRequest, send: Callable[[Reply], None]) -> None:
    options = Options(**request.get("options", {}))
    if options.tune:
        results: list[Measurement] = []
        for results in tune(options, request.get("launcher")):
            send({"results": results, "isUnfinished": True})
        send({"results": results})
        return
    encoded_traces: list[str | None] = []

    def send_so_far(recorded: Recorded, patience_seconds: float | None = None) -> None:
        # The traces are large and never change, so they are encoded only once.
        if request.get("wantsTrace") and not encoded_traces:
            encoded_traces.extend(map(encode_trace, recorded.traces))
        reply: Reply = {"results": recorded.measurements, "traces": encoded_traces}
        send(reply if patience_seconds is None else {**reply, "moreWithinSeconds": patience_seconds})

    if options.script:
        run_script(options, Listeners(send_so_far, send_so_far, lambda error: send(describe_failure(error))))
    elif "job" in request or "ordersPipe" in request:
        work_for_leader(request, send)
    else:
        makers = resolve_workloads(options)
        say("Loading PyTorch")
        send_so_far(record(makers, options, send_so_far))


def describe_failure(error: BaseException) -> Reply:
    failure = explain_error(error)
    return {"failure": str(failure), "cause": failure.cause}


def serve(request: ProbeRequest) -> None:
    """Replies on standard output. The workload's own prints go to standard error, and it gets no input."""
    die_with_runner(os.dup(0))
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def send(reply: Reply) -> None:
        channel.write(f"\n{request.get('marker')}{json.dumps(reply)}\n".encode())
        channel.flush()

    try:
        answer(request, send)
    except (Exception, SystemExit) as error:
        send(describe_failure(error))
