"""Runs one job of --tune in a process of its own, so that a crash or a hang costs only that job."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import queue
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

from .basics import WINDOWS
from .call_stack import PROBE_FOLDER
from .options import Options
from .protocol import Launcher, ProbeRequest, Reply, TrialJob

WORKER_MARKER = "@gpu-timing-worker "


def build_probe_command() -> list[str]:
    """Builds the command that starts this probe again, and not another copy in the working folder."""
    if Path(PROBE_FOLDER).is_file():
        return [sys.executable, "-u", PROBE_FOLDER]
    path = f"sys.path[:] = [*filter(None, sys.path), {str(Path(PROBE_FOLDER).parent)!r}]"
    return [
        sys.executable,
        "-u",
        "-c",
        f"import sys; {path}; from gpu_timing_probe import main; sys.exit(main())",
    ]


def ask_worker(
    launcher: Launcher | None,
    options: Options,
    job: TrialJob | None,
    seconds: float,
    *,
    wants_all_passes: bool,
) -> Reply:
    """Returns the worker's first reply, which has the timings, or with `wants_all_passes` its last.

    If the worker fails after a reply, as when the profiler crashes, that reply is returned.
    """
    request: ProbeRequest = {
        "marker": WORKER_MARKER,
        "launcher": launcher,
        "options": dataclasses.asdict(options),
        "job": job,
    }
    worker: Any = subprocess.Popen(
        [sys.executable, *launcher["arguments"]] if launcher else [*build_probe_command(), "--serve"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # The progress of each trial would bury the lines that tell how it went.
        stderr=subprocess.DEVNULL if job else None,
        start_new_session=not WINDOWS,
    )
    replies: queue.Queue[Reply] = queue.Queue()

    def listen() -> None:
        for line in worker.stdout:
            with contextlib.suppress(ValueError):
                replies.put(json.loads(line.decode().partition(WORKER_MARKER)[2]))

    def send(line: str) -> None:
        with contextlib.suppress(OSError):
            worker.stdin.write(f"{line}\n".encode())
            worker.stdin.flush()

    threading.Thread(target=listen, daemon=True).start()
    last_reply: Reply | None = None
    deadline = time.monotonic() + seconds
    try:
        send(json.dumps(request))
        while time.monotonic() < deadline:
            has_ended = worker.poll() is not None
            try:
                reply = replies.get(timeout=0.5)
            except queue.Empty:
                if has_ended:
                    return last_reply or {"trialFailure": {"code": "crashed", "status": worker.returncode}}
                send("")  # A worker that hears nothing takes this process for dead.
                continue
            if "results" not in reply:
                return last_reply or reply
            patience_seconds = reply.get("moreWithinSeconds")
            if not (wants_all_passes and patience_seconds):
                return reply
            last_reply, deadline = reply, time.monotonic() + patience_seconds
        return last_reply or {"trialFailure": {"code": "timed-out", "seconds": seconds}}
    finally:
        # The end of its input makes the worker's watchdog kill all that the worker started.
        with contextlib.suppress(OSError):
            worker.stdin.close()
        worker.kill()
        worker.wait()
