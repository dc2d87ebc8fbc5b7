"""Reads the card's clocks, power and other users from NVML, the library behind nvidia-smi."""

from __future__ import annotations

import contextlib
import ctypes
import os
from typing import Any, Literal

from .basics import now_ms, torch
from .schema import Telemetry

# These are values of NVML's enum nvmlClockType_t.
SM_CLOCK, MEMORY_CLOCK = 1, 2


class Nvml:
    """Wraps the library, which comes with the driver. A value that it cannot tell is None, never zero."""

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
        """Calls a function of the library, and says whether it exists and succeeded."""
        function = getattr(self.library, name, None)
        return function is not None and function(*arguments) == 0

    def query(self, name: str, c_type: Any, *arguments: Any, field: int = 0, unit: int = 1) -> float | None:
        """Calls nvmlDeviceGetNAME, which fills one number or a struct of up to three, and gives one field."""
        answer = (c_type * 3)()
        if not (self.handle and self.call(f"nvmlDeviceGet{name}", self.handle, *arguments, answer)):
            return None
        return answer[field] if unit == 1 else round(answer[field] / unit, 1)

    def read_driver_version(self) -> str | None:
        text = ctypes.create_string_buffer(96)
        return text.value.decode() if self.call("nvmlSystemGetDriverVersion", text, len(text)) else None

    def read_power_limit(self) -> float | None:
        return self.query("EnforcedPowerLimit", ctypes.c_uint, unit=1000)

    def read_slowdown_reasons(self) -> float | None:
        """Gives a bit mask of the reasons for a lower clock. Older drivers have only the second function."""
        mask = self.query("CurrentClocksEventReasons", ctypes.c_ulonglong)
        return self.query("CurrentClocksThrottleReasons", ctypes.c_ulonglong) if mask is None else mask

    def list_process_ids(self, kind: Literal["Compute", "Graphics"]) -> list[int]:
        max_entries = 1024
        # Each version of the function fills structs of its own size, which all start with the process's id.
        for suffix, words_per_entry in (("_v3", 6), ("_v2", 6), ("", 4)):
            count, entries = ctypes.c_uint(max_entries), (ctypes.c_uint * (8 * max_entries))()
            name = f"nvmlDeviceGet{kind}RunningProcesses{suffix}"
            if self.handle and self.call(name, self.handle, ctypes.byref(count), entries):
                return list(entries[: count.value * words_per_entry : words_per_entry])
        return []

    def count_other_processes(self) -> int | None:
        computing = self.list_process_ids("Compute")
        if not computing:
            return None
        # A desktop's compositor and browsers are listed as computing too, and they hardly matter.
        drawing = set(self.list_process_ids("Graphics")) - {os.getpid()}
        # One of the rest is this process. Its id is no help, since in a container NVML lists the host's.
        return max(0, sum(process_id not in drawing for process_id in computing) - 1)


class TelemetryRecorder:
    """Reads NVML between two timed runs. A thread of its own would take the GIL inside the timed call."""

    INTERVAL_MS = 100
    # If NVML is slow, it is read less often, so that it takes at most this share of the time.
    MAX_SHARE_OF_TIME = 0.02

    def __init__(self, nvml: Nvml) -> None:
        self.nvml = nvml
        self.started_ms = self.due_ms = now_ms()
        # Each reading is a table of one row.
        self.readings: list[Telemetry] = []

    def read_if_due(self) -> None:
        before_ms, query = now_ms(), self.nvml.query
        if before_ms < self.due_ms:
            return
        self.readings.append(
            {
                "atMs": [before_ms - self.started_ms],
                "smClockMHz": [query("ClockInfo", ctypes.c_uint, SM_CLOCK)],
                "slowdownMask": [self.nvml.read_slowdown_reasons()],
                "memoryClockMHz": [query("ClockInfo", ctypes.c_uint, MEMORY_CLOCK)],
                "powerW": [query("PowerUsage", ctypes.c_uint, unit=1000)],
                "loadPercent": [query("UtilizationRates", ctypes.c_uint)],
                "memoryUsedMiB": [query("MemoryInfo", ctypes.c_ulonglong, field=2, unit=2**20)],
            }
        )
        self.due_ms = before_ms + max(self.INTERVAL_MS, (now_ms() - before_ms) / self.MAX_SHARE_OF_TIME)

    def join_readings(self) -> Telemetry | None:
        """Gives one table, without the columns that NVML never filled. Gives None if only `atMs` is left."""
        table = self.readings[0].copy()
        for name in list(table):
            table[name] = [reading[name][0] for reading in self.readings]
            if all(value is None for value in table[name]):
                del table[name]
        return table if len(table) > 1 else None
