"""Reads the card's clocks, power and other users from NVIDIA's management library."""

from __future__ import annotations

import contextlib
import ctypes
import os
from typing import Any

from .basics import now_ms, torch


class Nvml:
    """The library comes with the driver. A value that it cannot tell is None, never zero."""

    def __init__(self, device: int) -> None:
        self.library: Any = None
        self.handle = ctypes.c_void_p()
        for name in ("libnvidia-ml.so.1", "/usr/lib/wsl/lib/libnvidia-ml.so.1", "nvml.dll"):
            with contextlib.suppress(OSError):
                self.library = ctypes.CDLL(name)
                break
        if not self.call("nvmlInit_v2"):
            self.library = None
        # NVML and CUDA number the devices differently. An old PyTorch tells no UUID, but one GPU needs none.
        identity = getattr(torch.cuda.get_device_properties(device), "uuid", None)
        count = ctypes.c_uint()
        if identity is not None:
            self.call("nvmlDeviceGetHandleByUUID", f"GPU-{identity}".encode(), ctypes.byref(self.handle))
        elif self.call("nvmlDeviceGetCount_v2", ctypes.byref(count)) and count.value == 1:
            self.call("nvmlDeviceGetHandleByIndex_v2", 0, ctypes.byref(self.handle))

    def close(self) -> None:
        self.call("nvmlShutdown")

    def call(self, name: str, *arguments: Any) -> bool:
        function = getattr(self.library, name, None)
        return function is not None and function(*arguments) == 0

    def ask(self, name: str, kind: Any, *arguments: Any, at: int = 0, unit: int = 1) -> Any:
        """One number from a function that fills a number, or a struct of up to three of one kind."""
        answer = (kind * 3)()
        if not (self.handle and self.call(f"nvmlDeviceGet{name}", self.handle, *arguments, answer)):
            return None
        return answer[at] if unit == 1 else round(answer[at] / unit, 1)

    def driver(self) -> str | None:
        text = ctypes.create_string_buffer(96)
        return text.value.decode() if self.call("nvmlSystemGetDriverVersion", text, len(text)) else None

    def power_limit(self) -> float | None:
        return self.ask("EnforcedPowerLimit", ctypes.c_uint, unit=1000)

    def processes(self, kind: str) -> list[int]:
        room = 1024
        for suffix, words_per_entry in (("_v3", 6), ("_v2", 6), ("", 4)):
            count, entries = ctypes.c_uint(room), (ctypes.c_uint * (8 * room))()
            name = f"nvmlDeviceGet{kind}RunningProcesses{suffix}"
            if self.handle and self.call(name, self.handle, ctypes.byref(count), entries):
                return list(entries[: count.value * words_per_entry : words_per_entry])
        return []

    def other_processes(self) -> int | None:
        computing = self.processes("Compute")
        if not computing:
            return None
        # A desktop's compositor and browsers are listed as computing too, and they hardly matter.
        drawing = set(self.processes("Graphics")) - {os.getpid()}
        # One of the rest is this process. Its id is no help, since in a container NVML lists the host's.
        return max(0, sum(it not in drawing for it in computing) - 1)

    def reading(self) -> dict[str, Any]:
        sm_clock, memory_clock = 1, 2
        reasons = self.ask("CurrentClocksEventReasons", ctypes.c_ulonglong)
        if reasons is None:
            reasons = self.ask("CurrentClocksThrottleReasons", ctypes.c_ulonglong)
        return {
            "smClockMHz": self.ask("ClockInfo", ctypes.c_uint, sm_clock),
            "slowdownMask": reasons,
            "memoryClockMHz": self.ask("ClockInfo", ctypes.c_uint, memory_clock),
            "powerW": self.ask("PowerUsage", ctypes.c_uint, unit=1000),
            "loadPercent": self.ask("UtilizationRates", ctypes.c_uint),
            "memoryUsedMiB": self.ask("MemoryInfo", ctypes.c_ulonglong, at=2, unit=2**20),
        }


class Telemetry:
    """Reads NVML between two runs. A thread would take the interpreter's lock inside the timed call."""

    INTERVAL_MS = 100
    MAX_SHARE_OF_TIME = 0.02

    def __init__(self, nvml: Nvml) -> None:
        self.nvml = nvml
        self.started_ms = self.due_ms = now_ms()
        self.readings: list[dict[str, Any]] = []

    def read_if_due(self) -> None:
        before = now_ms()
        if before >= self.due_ms:
            self.readings.append({"atMs": before - self.started_ms, **self.nvml.reading()})
            self.due_ms = before + max(self.INTERVAL_MS, (now_ms() - before) / self.MAX_SHARE_OF_TIME)

    def series(self) -> dict[str, Any] | None:
        columns = {key: [reading[key] for reading in self.readings] for key in self.readings[0]}
        known = {key: column for key, column in columns.items() if any(it is not None for it in column)}
        return known if len(known) > 1 else None
