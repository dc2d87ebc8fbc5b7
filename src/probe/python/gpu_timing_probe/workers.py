"""Runs one job of --tune in a process of its own, so that a crash or a hang costs only that job."""

from __future__ import annotations

import contextlib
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

WORKER_MARKER = "@gpu-timing-worker "


def build_probe_command() -> list[str]:
    """The command that starts this probe again, and not another copy that lies in the working folder."""
    if Path(PROBE_FOLDER).is_file():
        return [sys.executable, "-u", PROBE_FOLDER]
    path = f"sys.path[:] = [*filter(None, sys.path), {str(Path(PROBE_FOLDER).parent)!r}]"
    return [
        sys.executable,
        "-u",
        "-c",
        f"import sys; {path}; from gpu_timing_probe import main; sys.exit(main())",
    ]


def ask_worker(request: dict[str, Any], seconds: float, *, in_full: bool, quietly: bool) -> dict[str, Any]:
    """The worker's first reply, or with `in_full` its last. After a failure, any earlier reply is kept."""
    launcher = request["launcher"]  # The runner's way to start the probe, where the probe has no file.
    worker: Any = subprocess.Popen(
        [sys.executable, *launcher["arguments"]] if launcher else [*build_probe_command(), "--serve"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL if quietly else None,
        start_new_session=not WINDOWS,
    )
    replies: queue.Queue[dict[str, Any]] = queue.Queue()

    def listen() -> None:
        for line in worker.stdout:
            with contextlib.suppress(ValueError):
                replies.put(json.loads(line.decode().partition(WORKER_MARKER)[2]))

    def send(line: str) -> None:
        with contextlib.suppress(OSError):
            worker.stdin.write(f"{line}\n".encode())
            worker.stdin.flush()

    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    kept, deadline = None, time.monotonic() + seconds
    try:
        send(json.dumps({**request, "marker": WORKER_MARKER}))
        while time.monotonic() < deadline:
            has_ended = worker.poll() is not None
            try:
                reply = replies.get(timeout=0.5)
            except queue.Empty:
                if has_ended:
                    return kept or {"failure": f"its process crashed with status {worker.returncode}"}
                send("")  # A worker that hears nothing takes this process for dead.
                continue
            if "failure" in reply:
                return kept or reply
            if not (in_full and reply.get("moreWithinSeconds")):
                return reply
            kept, deadline = reply, time.monotonic() + reply["moreWithinSeconds"]
        return kept or {"failure": f"it took longer than {seconds:g} s; raise --trial-time to let it finish"}
    finally:
        # The end of its input makes the worker's watchdog kill all that the worker started.
        with contextlib.suppress(OSError):
            worker.stdin.close()
        worker.kill()
        worker.wait()
