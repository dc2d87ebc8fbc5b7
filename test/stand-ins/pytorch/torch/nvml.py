"""NVML as C functions. Settings: absent, unsupported (names of functions), processes, reasons, slowMs."""

import ctypes
import os
import time
import types
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_uint, c_ulonglong, c_void_p

from . import gpu

SETTINGS = gpu.SETTINGS.get("nvml", {})
NOT_SUPPORTED = 3


def filling(kind, answer, *parameters):
    """A function of `parameters` that writes the numbers from `answer` through one more."""

    def function(*arguments):
        for index, value in enumerate(answer(*arguments[:-1])):
            arguments[-1][index] = value
        return 0

    return CFUNCTYPE(c_int, *parameters, POINTER(kind))(function)


def power(handle):
    time.sleep(SETTINGS.get("slowMs", 0) / 1000)
    return [250_500]


def driver_version(text, length):
    ctypes.memmove(text, b"570.1.2\0", 8)
    return 0


def listing(ids):
    def function(handle, count, entries):
        count[0] = len(ids)
        for index, each in enumerate(ids):
            entries[6 * index] = each
        return 0

    return CFUNCTYPE(c_int, c_void_p, POINTER(c_uint), POINTER(c_uint))(function)


FUNCTIONS = {
    "nvmlInit_v2": lambda: 0,
    "nvmlShutdown": lambda: 0,
    "nvmlSystemGetDriverVersion": CFUNCTYPE(c_int, c_void_p, c_uint)(driver_version),
    # A handle is the card's power limit in watts, so that a test can tell which card was asked.
    "nvmlDeviceGetHandleByUUID": filling(
        c_void_p, lambda uuid: [{b"GPU-uuid-0": 700, b"GPU-uuid-1": 350}[uuid]], c_char_p
    ),
    "nvmlDeviceGetEnforcedPowerLimit": filling(c_uint, lambda handle: [handle * 1000], c_void_p),
    "nvmlDeviceGetClockInfo": filling(c_uint, lambda _, clock: [{1: 1980, 2: 2619}[clock]], c_void_p, c_int),
    "nvmlDeviceGetPowerUsage": filling(c_uint, power, c_void_p),
    "nvmlDeviceGetUtilizationRates": filling(c_uint, lambda _: [98, 40], c_void_p),
    "nvmlDeviceGetMemoryInfo": filling(c_ulonglong, lambda _: [8 << 30, 2 << 30, 6 << 30], c_void_p),
    "nvmlDeviceGetCurrentClocksThrottleReasons": filling(
        c_ulonglong, lambda _: [SETTINGS.get("reasons", 0)], c_void_p
    ),
    "nvmlDeviceGetComputeRunningProcesses_v2": listing(
        [os.getpid(), 3, 4, 1, 2][: SETTINGS.get("processes", 1)]
    ),
    "nvmlDeviceGetGraphicsRunningProcesses_v2": listing([1, 2]),
}


def load(name):
    if SETTINGS.get("absent"):
        raise OSError(f"{name}: cannot open shared object file")
    refusals = dict.fromkeys(SETTINGS.get("unsupported", []), lambda *_: NOT_SUPPORTED)
    return types.SimpleNamespace(**{**FUNCTIONS, **refusals})


def install():
    ctypes.CDLL = load
