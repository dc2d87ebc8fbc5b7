"""Ends a script in mid-run, with everything that it started, and without running any more of its code.

An exception would run its `finally` blocks and exit handlers, and those often save a checkpoint.
"""

from __future__ import annotations

import contextlib
import datetime
import multiprocessing
import os
import signal
import sys
import threading
import time
from pathlib import Path
from typing import Any, Callable, NoReturn

from .basics import WINDOWS, torch
from .profiling import remove_trace_draft

END_KEY, ENDED_KEY = "gpu-timing/end", "gpu-timing/ended"
RANKS_END_SECONDS = 10


def read_rank() -> tuple[int, int]:
    """Gives this process's rank and the number of ranks, as torchrun sets them."""
    is_launched = "TORCHELASTIC_RUN_ID" in os.environ
    return (int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])) if is_launched else (0, 1)


def list_descendants() -> list[int]:
    if WINDOWS:
        return [child.pid for child in multiprocessing.active_children() if child.pid]
    parents: dict[int, int] = {}
    for file in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):  # The process has just ended.
            parents[int(file.parent.name)] = int(file.read_bytes().rpartition(b")")[2].split()[1])
    family = [os.getpid()]
    for member in family:
        family += [child for child, parent in parents.items() if parent == member]
    return family[1:]


def kill_descendants() -> None:
    # This helper of multiprocessing frees shared memory once the others have ended, and then ends by itself.
    tracker = getattr(sys.modules.get("multiprocessing.resource_tracker"), "_resource_tracker", None)
    for child in list_descendants():
        if child != getattr(tracker, "_pid", None):
            with contextlib.suppress(OSError):
                os.kill(child, signal.SIGTERM if WINDOWS else signal.SIGKILL)


def connect_ranks() -> Any:
    address, port = os.environ["MASTER_ADDR"], int(os.environ["MASTER_PORT"])
    return torch.distributed.TCPStore(
        address, port, is_master=False, timeout=datetime.timedelta(seconds=RANKS_END_SECONDS)
    )


def end_other_ranks() -> None:
    """They must end first. Otherwise their next collective would raise an error, and run their `finally`."""
    rank, ranks = read_rank()
    if rank == 0 and ranks > 1:
        store, deadline = connect_ranks(), time.monotonic() + RANKS_END_SECONDS
        store.set(END_KEY, "now")
        while store.add(ENDED_KEY, 0) < ranks - 1 and time.monotonic() < deadline:
            time.sleep(0.05)
        time.sleep(0.2)  # A rank reports just before it ends.


def end_with_rank_zero(on_torch: Callable[[], None], before_exit: Callable[[], None]) -> None:
    """Has this rank, which records nothing, end when rank 0 does. `on_torch` runs once PyTorch is loaded."""

    def wait() -> None:
        # The script must be the first to import PyTorch, since it may set the environment beforehand.
        while "torch.distributed" not in sys.modules or getattr(
            sys.modules["torch"].__spec__, "_initializing", False
        ):
            time.sleep(0.2)
        on_torch()
        store = connect_ranks()
        while not store.check([END_KEY]):
            time.sleep(0.1)
        before_exit()
        store.add(ENDED_KEY, 1)
        end_process(0)

    threading.Thread(target=wait, daemon=True).start()


def end_process(status: int) -> NoReturn:
    try:
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(Exception):
                stream.flush()
        remove_trace_draft()
        with contextlib.suppress(Exception):
            end_other_ranks()
        # PyTorch raises an error in the main thread when a DataLoader's worker dies.
        loader = sys.modules.get("torch.utils.data._utils.signal_handling")
        if loader:
            vars(loader)["_error_if_any_worker_fails"] = lambda: None
        kill_descendants()
    finally:
        os._exit(status)
