"""Runs each job of --tune in a process of its own, so that a crash or a hang costs only that job.

Several workers import, build and compile side by side. Only timing needs the GPU and the CPU to itself, so
the others are paused while one is timed. Windows cannot pause a process, and has one worker at a time.
"""

from __future__ import annotations

import contextlib
import dataclasses
import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any, Iterator

from .basics import WINDOWS
from .call_stack import PROBE_FOLDER
from .options import Options
from .protocol import Launcher, ProbeRequest, Reply, TrialJob

WORKER_MARKER = "@gpu-timing-worker "
HEARTBEAT_SECONDS = 2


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


class Worker:
    """One process. If `request` has no job, it only imports, until `give_job` is called."""

    def __init__(self, launcher: Launcher | None, request: ProbeRequest) -> None:
        reading_end, writing_end = (None, None) if WINDOWS else os.pipe()
        self.orders = None if writing_end is None else os.fdopen(writing_end, "wb")
        self.process: Any = subprocess.Popen(
            [sys.executable, *launcher["arguments"]] if launcher else [*build_probe_command(), "--serve"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # The progress of each trial would bury the lines that tell how it went.
            stderr=None if request.get("job", True) is None else subprocess.DEVNULL,
            start_new_session=not WINDOWS,
            pass_fds=() if reading_end is None else (reading_end,),
        )
        if reading_end is not None:
            os.close(reading_end)
        # Each reply comes with its time. None means that the output has ended.
        self.replies: queue.Queue[tuple[Reply | None, float]] = queue.Queue()
        self.job_given_at = time.time()
        self.pauses: list[tuple[float, float]] = []
        first_line = {**request, "marker": WORKER_MARKER, "launcher": launcher, "ordersPipe": reading_end}
        threading.Thread(target=self.listen, daemon=True).start()
        threading.Thread(target=self.keep_alive, args=(json.dumps(first_line),), daemon=True).start()

    def listen(self) -> None:
        for line in self.process.stdout:
            with contextlib.suppress(ValueError):
                self.replies.put((json.loads(line.decode().partition(WORKER_MARKER)[2]), time.time()))
        self.replies.put((None, time.time()))

    def keep_alive(self, line: str) -> None:
        """Sends the request, then empty lines. A worker that hears nothing takes this process for dead."""
        with contextlib.suppress(OSError, ValueError):
            while True:
                self.process.stdin.write(f"{line}\n".encode())
                self.process.stdin.flush()
                line = ""
                time.sleep(HEARTBEAT_SECONDS)

    def order(self, line: str) -> None:
        if self.orders:
            with contextlib.suppress(OSError):
                self.orders.write(f"{line}\n".encode())
                self.orders.flush()

    def give_job(self, request: ProbeRequest) -> None:
        self.job_given_at = time.time()
        self.order(json.dumps(request))

    def count_active_seconds(self, start: float, end: float) -> float:
        return (
            end
            - start
            - sum(max(0, min(end, resumed) - max(start, paused)) for paused, resumed in self.pauses)
        )

    def receive(self, seconds: float) -> tuple[Reply | None, float]:
        """Gives the next reply and its time, or None if the worker has ended or `seconds` have passed."""
        deadline = time.time() + seconds
        while True:
            # A child of the worker may hold its output open, so the end of that is not the only sign.
            has_ended = self.process.poll() is not None
            with contextlib.suppress(queue.Empty):
                return self.replies.get(timeout=0.5)
            if has_ended or time.time() > deadline:
                return None, time.time()

    def signal_group(self, number: int) -> None:
        with contextlib.suppress(OSError):
            os.killpg(self.process.pid, number)

    def end(self) -> None:
        if not WINDOWS:
            self.signal_group(signal.SIGKILL)
        self.process.kill()
        for pipe in filter(None, (self.process.stdin, self.orders)):
            with contextlib.suppress(OSError):
                pipe.close()


class WorkerPool:
    def __init__(self, launcher: Launcher | None) -> None:
        self.launcher = launcher
        self.idle: list[Worker] = []
        self.busy: list[Worker] = []

    def start_ahead(self, count: int, options: Options) -> None:
        self.idle += [
            Worker(self.launcher, {"options": {"workload": options.workload}}) for _ in range(count)
        ]

    def prepare(self, options: Options, job: TrialJob | None) -> Worker:
        """Has a worker build the job's workload and check its cure. It then waits to be timed."""
        request: ProbeRequest = {"options": dataclasses.asdict(options), "job": job}
        if job and self.idle:
            self.busy.append(self.idle.pop(0))
            self.busy[-1].give_job(request)
        else:
            self.busy.append(Worker(self.launcher, request))
        return self.busy[-1]

    def end(self, workers: list[Worker]) -> None:
        """Returns once their memory on the GPU is free."""
        self.idle, self.busy = ([it for it in group if it not in workers] for group in (self.idle, self.busy))
        for worker in workers:
            worker.end()
        for worker in workers:
            worker.process.wait()

    @contextlib.contextmanager
    def pause_all_but(self, timed: Worker) -> Iterator[None]:
        others, paused_at = [it for it in (*self.idle, *self.busy) if it is not timed], time.time()
        for worker in others:
            worker.signal_group(signal.SIGSTOP)
        try:
            yield
        finally:
            for worker in others:
                worker.pauses.append((paused_at, time.time()))
                worker.signal_group(signal.SIGCONT)

    def time(self, worker: Worker, seconds: float, *, wants_all_passes: bool) -> Reply:
        """Returns the worker's first reply with timings, or with `wants_all_passes` its last, and ends it.

        If the worker fails after a reply, as when the profiler crashes, that reply is returned.
        """

        def count_seconds_left(now: float) -> float:
            return seconds - worker.count_active_seconds(worker.job_given_at, now)

        def explain_silence() -> Reply:
            with contextlib.suppress(subprocess.TimeoutExpired):
                return {"trialFailure": {"code": "crashed", "status": worker.process.wait(0.5)}}
            return {"trialFailure": {"code": "timed-out", "seconds": seconds}}

        try:
            reply, ready_at = worker.receive(count_seconds_left(time.time()))
            if not (reply and reply.get("isReady")):
                return reply or explain_silence()
            with self.pause_all_but(worker):
                worker.order("go")
                last_reply, patience_seconds = None, count_seconds_left(ready_at)
                while (reply := worker.receive(patience_seconds)[0]) and "results" in reply:
                    last_reply, patience_seconds = reply, reply.get("moreWithinSeconds")
                    if not (wants_all_passes and patience_seconds):
                        break
            return last_reply or reply or explain_silence()
        finally:
            self.end([worker])
