"""Times GPU code with three clocks and writes a measurement for gpu-timing-explainer.

One file, so that it can be copied anywhere. It needs Python 3.8 and PyTorch, nothing else.

    python gpu_timing_probe.py --workload model.py:make

    from gpu_timing_probe import measure
    measure(lambda: model(x), name="My model")

It records facts and judges nothing: `gpu-timing-explainer report` reads the findings from the file.
"""

from __future__ import annotations

import argparse
import base64
import contextlib
import ctypes
import dataclasses
import functools
import gzip
import hashlib
import importlib
import importlib.util
import inspect
import json
import math
import os
import random
import select
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import traceback
import uuid
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Iterator, NamedTuple, Sequence

# Imported on first use, so that --help and mistakes in the options need neither PyTorch nor its seconds.
torch: Any = None

SEED = 0
MAX_SAMPLES = 1_000_000
# What Nsight Systems and Nsight Compute set for the programs that they start.
PROFILER_VARIABLES = (
    "CUDA_INJECTION64_PATH",
    "NSYS_PROFILING_SESSION_ID",
    "NV_COMPUTE_PROFILER_PERFWORKS_DIR",
)


class ProbeError(Exception):
    """A failure that the user can mend. The runner adds its own way out for some causes."""

    def __init__(self, message: str, cause: str = "other") -> None:
        super().__init__(message)
        self.cause = cause


@dataclass(frozen=True)
class Options:
    workload: str = "linear"
    name: str | None = None
    device: int | None = None
    size: int | None = None
    samples: int = 50
    warmup: int = 10
    warmup_time: float | None = None
    budget: float = 30.0
    nsight: bool = False

    def __post_init__(self) -> None:
        rules = [
            (self.name is None or self.name.strip(), "name must not be empty"),
            (self.device is None or self.device >= 0, "device must be 0 or more"),
            (self.size is None or self.size >= 1, "size must be 1 or more"),
            (1 <= self.samples <= MAX_SAMPLES, f"samples must be from 1 to {MAX_SAMPLES}"),
            (self.warmup >= 0, "warmup must be 0 or more"),
            (self.warmup_time is None or self.warmup_time >= 0, "the warm-up time must be 0 or more"),
            (0 < self.budget < math.inf, "budget must be a number of seconds above 0"),
        ]
        for holds, rule in rules:
            if not holds:
                raise ValueError(rule)

    @property
    def warmup_seconds(self) -> float:
        if self.warmup_time is not None:
            return self.warmup_time
        return 1.0 if self.warmup else 0.0


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def now_ms() -> float:
    return time.perf_counter() * 1000


def tidy(value: Any) -> Any:
    """Drops what is unknown, and rounds times to the nanosecond."""
    if isinstance(value, dict):
        entries = {key: tidy(item) for key, item in value.items()}
        return {key: item for key, item in entries.items() if item is not None} or None
    if isinstance(value, list):
        return [tidy(item) for item in value]
    return round(value, 6) if isinstance(value, float) else value


# ---- The device and its software


def open_device(index: int | None) -> int:
    global torch
    try:
        torch = importlib.import_module("torch")
    except (ImportError, OSError) as error:
        absent = isinstance(error, ModuleNotFoundError) and error.name == "torch"
        fault = "is not installed" if absent else f"cannot be loaded ({error})"
        raise ProbeError(
            f"PyTorch {fault} in {sys.executable}. Install it as https://pytorch.org says.", "no-torch"
        ) from None
    if not (torch.version.cuda or getattr(torch.version, "hip", None)):
        raise ProbeError(
            f"No GPU can be used: PyTorch {torch.__version__} in {sys.executable} was built without CUDA. "
            "On a machine with an NVIDIA GPU, install a CUDA build as https://pytorch.org says.",
            "no-gpu",
        )
    if not torch.cuda.is_available():
        raise ProbeError(
            "PyTorch finds no NVIDIA GPU. Check that nvidia-smi lists one and that CUDA_VISIBLE_DEVICES does "
            "not hide it. In Colab, choose a GPU under Runtime > Change runtime type.",
            "no-gpu",
        )
    count = torch.cuda.device_count()
    if index is not None and index >= count:
        present = ", ".join(f"{each} ({torch.cuda.get_device_name(each)})" for each in range(count))
        raise ProbeError(f"There is no GPU {index}. Choose a device from: {present}.")
    return torch.cuda.current_device() if index is None else index


def uses_tf32(backend: Any, operation: Any) -> bool:
    if os.environ.get("NVIDIA_TF32_OVERRIDE") == "0":
        return False
    try:
        return bool(backend.allow_tf32)
    except RuntimeError:  # From PyTorch 2.9, the old switch cannot be read once the new one was set.
        return operation.fp32_precision == "tf32"


def cudnn_version() -> str | None:
    try:
        number = torch.backends.cudnn.version()
    except RuntimeError:  # A broken cuDNN does not matter to work that never calls it.
        return None
    if not number or not torch.version.cuda:
        return None
    major, rest = divmod(number, 10000 if number >= 90000 else 1000)
    return f"{major}.{rest // 100}.{rest % 100}"


def software() -> dict[str, Any]:
    matmul, cudnn = torch.backends.cuda.matmul, torch.backends.cudnn
    return {
        "cuda": torch.version.cuda,
        "cudnn": cudnn_version(),
        "torch": str(torch.__version__),
        "tf32Matmul": uses_tf32(matmul, matmul),
        "tf32Cudnn": uses_tf32(cudnn, getattr(cudnn, "conv", None)),
    }


class Nvml:
    """NVIDIA's management library, which comes with the driver. What it cannot tell is None, never zero."""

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

    def other_processes(self) -> int | None:
        """Counts and does not compare process ids, which in a container are the host's."""
        room, entry_bytes = 1024, 32
        for suffix in ("_v3", "_v2", ""):
            count, entries = ctypes.c_uint(room), ctypes.create_string_buffer(room * entry_bytes)
            name = f"nvmlDeviceGetComputeRunningProcesses{suffix}"
            if self.handle and self.call(name, self.handle, ctypes.byref(count), entries):
                return count.value - 1 if count.value else None
        return None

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


# ---- Fingerprints and the check of the output


def sha256_of_text(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def on_host(tensor: Any) -> Any:
    return torch.empty(tensor.shape, dtype=tensor.dtype, device="cpu").copy_(tensor.detach())


def bytes_of(host_tensor: Any) -> Any:
    """The tensor's own memory: NumPy may be absent, and does not know bfloat16."""
    length = host_tensor.numel() * host_tensor.element_size()
    return (ctypes.c_char * length).from_address(host_tensor.data_ptr()) if length else b""


def add_to_digest(digest: Any, shape: Sequence[int], host_tensor: Any) -> None:
    digest.update(f"{host_tensor.dtype}{list(shape)}".encode())
    digest.update(bytes_of(host_tensor))


def contents(value: Any) -> Sequence[Any]:
    if isinstance(value, dict):
        return list(value.values())
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return [getattr(value, each.name, None) for each in dataclasses.fields(value)]
    return value if isinstance(value, (list, tuple)) else []


def contents_and_captures(value: Any) -> Sequence[Any]:
    if isinstance(value, torch.nn.Module):
        return [*value.parameters(), *value.buffers()]
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if inspect.ismethod(value):
        return [value.__self__, getattr(value.__self__, "__dict__", None), value.__func__]
    if inspect.isfunction(value):
        captured = [value.__defaults__, *(value.__globals__.get(name) for name in value.__code__.co_names)]
        for cell in value.__closure__ or ():
            with contextlib.suppress(ValueError):  # A variable that is not assigned yet.
                captured.append(cell.cell_contents)
        return captured
    return contents(value)


def walk(root: Any, children: Callable[[Any], Sequence[Any]]) -> Iterator[Any]:
    """Depth first, and into each object once."""
    seen: dict[int, Any] = {}
    stack = [root]
    while stack:
        value = stack.pop()
        yield value
        if id(value) not in seen:
            seen[id(value)] = value
            stack.extend(reversed(children(value)))


def input_fingerprint(call: Callable[[], Any]) -> str | None:
    """Covers `call.inputs`, or else the tensors and modules that `call` refers to."""
    whole_up_to_bytes, excerpt_length = 2**31, 2**18
    found = walk(getattr(call, "inputs", call), contents_and_captures)
    tensors = list({id(each): each for each in found if torch.is_tensor(each)}.values())
    digest = hashlib.sha256()
    try:
        whole = sum(each.numel() * each.element_size() for each in tensors) <= whole_up_to_bytes
        for each in tensors:
            add_to_digest(
                digest, each.shape, on_host(each if whole else each.detach().flatten()[:excerpt_length])
            )
    except (RuntimeError, TypeError, ValueError):  # Sparse, quantized and lazy tensors have no plain bytes.
        return None
    return digest.hexdigest() if tensors else None


class Snapshot:
    """What a call returned, copied to the host."""

    def __init__(self, output: Any) -> None:
        values = list(walk(output, contents))
        numbers = [each for each in values if isinstance(each, (int, float))]
        started = now_ms()
        try:
            arrays = [torch.as_tensor(each) for each in values if hasattr(each, "__array_interface__")]
            self.tensors = [on_host(each) for each in values + arrays if torch.is_tensor(each)]
            if numbers:
                self.tensors.append(torch.tensor(numbers, dtype=torch.float64, device="cpu"))
        except (RuntimeError, TypeError, ValueError, OverflowError):
            self.tensors = []
        self.readback_ms = now_ms() - started
        digest = hashlib.sha256()
        for each in self.tensors:
            digest.update(bytes_of(each))
        self.sha256 = digest.hexdigest()

    def is_close_to(self, other: Snapshot) -> bool:
        if self.sha256 == other.sha256:
            return True
        return len(self.tensors) == len(other.tensors) and all(map(are_close, self.tensors, other.tensors))


def are_close(one: Any, other: Any) -> bool:
    """Within what another order of additions can do, relative to the largest value."""
    if one.shape != other.shape or one.dtype != other.dtype:
        return False
    if memoryview(bytes_of(one)).cast("B") == memoryview(bytes_of(other)).cast("B"):
        return True
    if one.is_floating_point():
        tolerance = 1e-3 if one.element_size() >= 4 else 2e-2
        one, other = one.float().nan_to_num(0, 0, 0), other.float().nan_to_num(0, 0, 0)
        return (one - other).abs().max().item() <= tolerance * other.abs().max().item()
    return one.is_complex() and are_close(torch.view_as_real(one), torch.view_as_real(other))


def check_output(timed: Snapshot, first: Snapshot, reference: Callable[[], Snapshot]) -> str:
    """The timed output is blamed only when synchronous calls before and after it agree with each other."""
    if not timed.tensors:
        return "none"
    if timed.sha256 == first.sha256:
        return "matches"
    later = reference()
    if timed.sha256 == later.sha256:
        return "matches"
    if not first.is_close_to(later):
        return "unstable"
    if timed.is_close_to(later):
        return "close"
    return "differs" if later.is_close_to(reference()) else "unstable"


# ---- Workloads


@dataclass
class Workload:
    call: Callable[[], Any]
    name: str
    # Entered around the whole measurement, so that entering it is not timed. A user's code sets its own.
    grad_mode: Callable[[], Any] = contextlib.nullcontext
    size: int | None = None
    flops: float | None = None
    items: float | None = None
    fingerprint: str | None = None
    input_fingerprint: str | None = None
    phases: dict[str, float] = field(default_factory=dict)


def seeded_inference(model: Any, batch: Any, started_ms: float, **facts: Any) -> Workload:
    """Fills a model and its batch from the CPU's generator: the GPU's gives other numbers on other cards."""
    # Drawing every number would take seconds. A prime period keeps the rows from repeating.
    period = 1_048_583
    generator = torch.Generator(device="cpu").manual_seed(SEED)
    digest = hashlib.sha256()
    upload_ms = 0.0
    for target in [batch, *model.parameters()]:
        length = target.numel()
        # Uniform numbers scaled by a power of two are exact, so every processor makes the same bits.
        scale = 2.0 if target is batch else 4 / 2 ** ((length // target.shape[0]).bit_length() // 2)
        drawn = torch.rand([min(length, period)], generator=generator, device="cpu").sub_(0.5).mul_(scale)
        add_to_digest(digest, target.shape, drawn)
        values = drawn.repeat(math.ceil(length / period))[:length].view(target.shape)
        torch.cuda.synchronize()
        before = now_ms()
        target.detach().copy_(values)
        torch.cuda.synchronize()
        upload_ms += now_ms() - before
    return Workload(
        functools.partial(model.eval(), batch),
        grad_mode=torch.no_grad,
        items=batch.shape[0],
        fingerprint=sha256_of_text("torch", facts["name"]),
        input_fingerprint=digest.hexdigest(),
        phases={"setupMs": now_ms() - started_ms - upload_ms, "uploadMs": upload_ms},
        **facts,
    )


def linear(size: int = 8192) -> Workload:
    started = now_ms()
    rows = 2 * size
    model = torch.nn.Linear(size, size, device="cuda")
    batch = torch.empty((rows, size), device="cuda")
    name = f"Linear {size}, batch {rows}, fp32"
    return seeded_inference(model, batch, started, name=name, size=size, flops=2 * rows * size * size)


def conv(size: int = 128) -> Workload:
    started = now_ms()
    nn, channels, side, classes = torch.nn, [3, 64, 128, 256, 512], 224, 1000
    batch = torch.empty((size, channels[0], side, side), device="cuda")
    layers: list[Any] = []
    flops = 2 * channels[-1] * classes
    for inputs, outputs in zip(channels, channels[1:]):
        layers += [nn.Conv2d(inputs, outputs, 3, stride=2, padding=1, device="cuda"), nn.ReLU(inplace=True)]
        side //= 2
        flops += 2 * 9 * inputs * outputs * side * side
    head = [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(channels[-1], classes, device="cuda")]
    name = f"ConvNet, batch {size}"
    return seeded_inference(
        nn.Sequential(*layers, *head), batch, started, name=name, size=size, flops=flops * size
    )


BUILT_IN: dict[str, Callable[..., Workload]] = {"linear": linear, "conv": conv}


def callable_workload(call: Callable[[], Any], name: str, **facts: Any) -> Workload:
    def declared(attribute: str) -> float | None:
        value = getattr(call, attribute, None)
        return value if isinstance(value, (int, float)) and 0 < value < math.inf else None

    torch.cuda.synchronize()
    flops, items = declared("flops"), declared("items")
    return Workload(call, name, flops=flops, items=items, input_fingerprint=input_fingerprint(call), **facts)


def import_file(path: Path) -> Any:
    sys.dont_write_bytecode = True
    sys.argv = [str(path)]
    sys.path.insert(0, str(path.parent))
    sys.path.append(os.getcwd())
    name = f"workload_{path.stem}" if path.stem in sys.modules else path.stem
    spec: Any = importlib.util.spec_from_file_location(name, path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def sources_beside(path: Path, module_names: set[str]) -> list[str]:
    """Digests of those modules that lie in the folder of `path`, whatever their line ends."""
    digests: list[str] = []
    for name in module_names:
        file = Path(str(getattr(sys.modules[name], "__dict__", {}).get("__file__")))
        top_level = name.split(".")[0]
        beside = (path.parent / top_level) in (*file.parents, file.with_suffix(""))
        if file == path or (beside and file.suffix == ".py"):
            digests.append(hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest())
    return sorted(digests)


def file_workload(path: Path, function: str, size: int | None) -> Workload:
    random.seed(SEED)
    torch.manual_seed(SEED)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(SEED)
    modules_before = set(sys.modules)
    label = f"{path.name}:{function}"
    make = getattr(import_file(path), function, None)
    if not callable(make):
        raise ProbeError(f"{path.name} has no function named {function}.")
    arguments = () if size is None else (size,)
    try:
        inspect.signature(make).bind(*arguments)
    except TypeError:
        fault = "needs an argument: give --size" if size is None else "must take the size as its one argument"
        raise ProbeError(f"{label} {fault}.") from None
    call = make(*arguments)
    if not callable(call):
        raise ProbeError(
            f"{label} must return the function to time, such as `lambda: model(x)`, "
            f"but it returned {type(call).__name__}."
        )
    fingerprint = sha256_of_text(
        "torch", function, size, sources_beside(path, set(sys.modules) - modules_before)
    )
    name = label if size is None else f"{label}, size {size}"
    return callable_workload(call, name, size=size, fingerprint=fingerprint)


def workload_maker(options: Options) -> Callable[[], Workload]:
    """Refuses at once what cannot work, and leaves the rest for when PyTorch is there."""
    if options.workload in BUILT_IN:
        return functools.partial(
            BUILT_IN[options.workload], *([] if options.size is None else [options.size])
        )
    file, _, function = options.workload.rpartition(":")
    if not file.endswith(".py") or not function.isidentifier():
        raise ProbeError(
            f"The workload must be {', '.join(BUILT_IN)} or FILE.py:FUNCTION, not {options.workload}."
        )
    path = Path(os.path.abspath(os.path.expanduser(file)))
    if not path.is_file():
        raise ProbeError(f"There is no workload file {path}.")
    return functools.partial(file_workload, path, function, options.size)


# ---- Timing


class Timing(NamedTuple):
    submit_ms: float
    event_ms: float
    wall_ms: float


class Stopwatch:
    def __init__(self, device: int) -> None:
        self.stream = torch.cuda.current_stream(device)
        self.start = torch.cuda.Event(enable_timing=True)
        self.end = torch.cuda.Event(enable_timing=True)
        # A sync covers one device, and work on another must not escape the wall clock.
        others = [each for each in range(torch.cuda.device_count()) if each != device]
        self.devices = [device, *filter(torch.cuda.memory_reserved, others)]
        self.output: Any = None
        self.end.record(self.stream)  # PyTorch creates an event at its first record().

    def wait_until_idle(self) -> None:
        for device in self.devices:
            torch.cuda.synchronize(device)

    def time(self, call: Callable[[], Any]) -> Timing:
        """The pattern that the video teaches. The output is kept, so that freeing it is not timed."""
        self.output = None
        # A long wait leaves the CPU's caches cold, and a cold record() would lengthen the wall time.
        self.start.record(self.stream)
        self.wait_until_idle()
        began = time.perf_counter()
        self.start.record(self.stream)
        called = time.perf_counter()
        self.output = call()
        returned = time.perf_counter()
        self.end.record(self.stream)
        self.wait_until_idle()
        idle = time.perf_counter()
        return Timing((returned - called) * 1000, self.start.elapsed_time(self.end), (idle - began) * 1000)


def medians(timings: Sequence[Timing]) -> Timing:
    return Timing(*map(statistics.median, zip(*timings)))


# Shares of the time budget. The timed runs take what the other two leave.
WARMUP_SHARE, BATCH_SHARE = 0.25, 0.1
BATCH_MS, MAX_BATCH_CALLS = 1000, 100
PROGRESS_INTERVAL_MS = 2000
EMPTY_CALLS = 21


def warm_up(stopwatch: Stopwatch, call: Callable[[], Any], options: Options) -> int:
    started, runs = now_ms(), 0
    while True:
        seconds = (now_ms() - started) / 1000
        if seconds >= options.budget * WARMUP_SHARE or (
            runs >= options.warmup and seconds >= options.warmup_seconds
        ):
            return runs
        stopwatch.time(call)
        runs += 1


def timed_runs(
    stopwatch: Stopwatch, call: Callable[[], Any], wanted: int, deadline_ms: float, telemetry: Telemetry
) -> list[Timing]:
    timings: list[Timing] = []
    said_ms = now_ms()
    while True:
        timings.append(stopwatch.time(call))
        telemetry.read_if_due()
        if len(timings) >= wanted:
            return timings
        if now_ms() + timings[-1].wall_ms > deadline_ms:
            say(f"The time budget allowed {len(timings)} of {wanted} runs. Raise --budget for more.")
            return timings
        if now_ms() - said_ms >= PROGRESS_INTERVAL_MS:
            say(f"  {len(timings)} of {wanted}")
            said_ms = now_ms()


def time_batch(stopwatch: Stopwatch, call: Callable[[], Any], call_ms: float, allowed_ms: float) -> Any:
    if 2 * call_ms > allowed_ms:
        return None
    calls = max(2, min(MAX_BATCH_CALLS, int(min(BATCH_MS, allowed_ms) / max(call_ms, 1e-3))))

    def batch() -> Any:
        for _ in range(calls - 1):
            call()
        return call()

    timing = stopwatch.time(batch)
    return {"calls": calls, "eventMs": timing.event_ms / calls, "wallMs": timing.wall_ms / calls}


@contextlib.contextmanager
def profiler_range(wanted: bool) -> Iterator[None]:
    if wanted:
        torch.cuda.profiler.start()
    try:
        yield
    finally:
        if wanted:
            torch.cuda.profiler.stop()


# ---- The last pass, under torch.profiler

CALL_LABEL = "timed call"
# The name is known in advance, so that the watchdog can remove the file after a kill.
TRACE_DRAFT = Path(tempfile.gettempdir(), f"gpu-timing-trace-{uuid.uuid4().hex}.json")


def remove_trace_draft() -> None:
    for file in TRACE_DRAFT.parent.glob(f"{TRACE_DRAFT.name}*"):
        with contextlib.suppress(OSError):
            file.unlink()


def profiler() -> Any:
    # torch.profiler's own engine and trace, without the seconds that it spends importing the compiler.
    if torch.__version__ >= "2.4" and "torch._inductor" not in sys.modules:
        return torch.autograd.profiler.profile(use_device="cuda", use_kineto=True)
    activity = torch.profiler.ProfilerActivity
    return torch.profiler.profile(activities=[activity.CPU, activity.CUDA])


def record_trace(stopwatch: Stopwatch, call: Callable[[], Any], calls: int) -> bytes:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=r"torch\.profiler")
        with profiler() as profile:
            for _ in range(calls):
                with torch.profiler.record_function(CALL_LABEL):
                    call()
                stopwatch.wait_until_idle()
    try:
        profile.export_chrome_trace(str(TRACE_DRAFT))
        return TRACE_DRAFT.read_bytes()
    finally:
        remove_trace_draft()


def kernels_per_call(trace: bytes, calls: int) -> dict[str, float] | None:
    events = json.loads(trace.decode(errors="replace"), strict=False)["traceEvents"]

    def of(*categories: str) -> list[Any]:
        return [each for each in events if str(each.get("cat")).lower() in categories and "dur" in each]

    def correlation(event: Any) -> Any:
        return event.get("args", {}).get("correlation")

    kernels, api_calls = of("kernel"), of("cuda_runtime", "cuda_driver", "runtime")
    if not kernels and not api_calls:  # Not even our own sync: the profiler cannot see this GPU.
        return None
    spans = [
        (it["ts"], it["ts"] + it["dur"]) for it in of("user_annotation", "cpu_op") if it["name"] == CALL_LABEL
    ]
    host_copies = {correlation(each) for each in of("gpu_memcpy", "memcpy") if "DtoD" not in each["name"]}
    waits = [
        each
        for each in api_calls
        if each["name"].endswith(("Synchronize", "cudaFree")) or correlation(each) in host_copies
        if any(start <= each["ts"] < end for start, end in spans)
    ]
    return {
        "count": len(kernels) / calls,
        "sumMs": sum(each["dur"] for each in kernels) / 1000 / calls,
        "waitMs": sum(each["dur"] for each in waits) / 1000 / calls,
    }


def profile_kernels(
    stopwatch: Stopwatch, call: Callable[[], Any], call_ms: float
) -> tuple[Any, bytes | None]:
    say("Counting kernels under torch.profiler")
    calls = 3 if call_ms < BATCH_MS else 1
    try:
        trace = record_trace(stopwatch, call, calls)
        return kernels_per_call(trace, calls), trace
    except Exception as error:  # The timings are already taken, and worth keeping.
        say(f"The kernels stay unknown, because the pass under torch.profiler failed: {error}")
        return None, None


# ---- One measurement


class Result(NamedTuple):
    measurement: dict[str, Any]
    trace: bytes | None


def time_workload(
    workload: Workload, options: Options, device: int, nvml: Nvml, conditions: dict[str, bool]
) -> Result:
    call, stopwatch = workload.call, Stopwatch(device)

    def synchronous_output() -> Snapshot:
        stopwatch.time(call)
        return Snapshot(stopwatch.output)

    first_call = stopwatch.time(call)
    first_output = Snapshot(stopwatch.output)
    others_before = nvml.other_processes()

    say("Warming up")
    deadline_ms = now_ms() + options.budget * 1000 * (1 - BATCH_SHARE)
    warmup_runs = warm_up(stopwatch, call, options)
    say(f"Timing {options.samples} runs")
    telemetry = Telemetry(nvml)
    with profiler_range(options.nsight):
        timings = timed_runs(stopwatch, call, options.samples, deadline_ms, telemetry)
    call_ms = medians(timings).wall_ms
    batch = time_batch(stopwatch, call, call_ms, options.budget * 1000 * BATCH_SHARE)
    telemetry.read_if_due()
    others = [count for count in (others_before, nvml.other_processes()) if count is not None]

    timed_output = Snapshot(stopwatch.output)
    empty_call = medians([stopwatch.time(lambda: None) for _ in range(EMPTY_CALLS)])
    check = check_output(timed_output, first_output, synchronous_output)
    stopwatch.output = None
    # CUDA serves one profiler at a time.
    kernels, trace = (None, None) if conditions["profiled"] else profile_kernels(stopwatch, call, call_ms)

    measurement = {
        "version": 1,
        "source": "torch",
        "measuredAt": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "device": {
            "name": torch.cuda.get_device_name(device),
            "driver": nvml.driver(),
            "powerLimitW": nvml.power_limit(),
        },
        "workload": {
            "name": options.name or workload.name,
            "size": workload.size,
            "flops": workload.flops,
            "items": workload.items,
            "fingerprint": workload.fingerprint,
            "inputFingerprint": workload.input_fingerprint,
        },
        "warmupRuns": warmup_runs,
        "firstCallMs": first_call.wall_ms,
        "samples": dict(zip(("submitMs", "eventMs", "wallMs"), map(list, zip(*timings)))),
        "emptyCall": {"eventMs": empty_call.event_ms, "wallMs": empty_call.wall_ms},
        "software": software(),
        "batch": batch,
        "phases": workload.phases and {**workload.phases, "readbackMs": timed_output.readback_ms},
        "output": {"check": check, "sha256": timed_output.sha256 if timed_output.tensors else None},
        "kernels": kernels,
        "telemetry": telemetry.series(),
        "conditions": {**conditions, "otherProcesses": max(others, default=None)},
    }
    return Result(tidy(measurement), trace)


def record(make: Callable[[], Workload], options: Options) -> Result:
    # Read first: CUDA looks at the environment once, before a workload could change it.
    conditions = {
        "launchBlocking": os.environ.get("CUDA_LAUNCH_BLOCKING", "0") not in ("", "0"),
        "profiled": options.nsight or any(map(os.environ.get, PROFILER_VARIABLES)),
    }
    device = open_device(options.device)
    with torch.cuda.device(device), contextlib.closing(Nvml(device)) as nvml:
        say(f"Preparing the workload on {torch.cuda.get_device_name(device)}")
        torch.cuda.synchronize()  # Creates the context, which is neither set-up nor the first call.
        workload = make()
        with workload.grad_mode():
            return time_workload(workload, options, device, nvml, conditions)


def explained(error: BaseException) -> ProbeError:
    """Any failure in words for a terminal, with the user's frames of the traceback and none of ours."""
    if isinstance(error, ProbeError):
        return error
    own_file = explained.__code__.co_filename
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        it for it in report.stack if it.filename != own_file and not it.filename.startswith("<frozen")
    ]
    details = "".join(report.format()).rstrip()
    if "CUDA out of memory" in str(error) or "CUDA error: out of memory" in str(error):
        advice = "Choose a smaller --size, or free the GPU (nvidia-smi lists its users)."
        return ProbeError(f"The GPU ran out of memory. {advice}\n{details}")
    return ProbeError(f"The workload failed.\n{details}")


# ---- On its own: as a script, or in a notebook


def write_atomically(path: Path, content: bytes | None) -> None:
    """With no content, only finds out whether `path` could be written."""
    draft = path.parent / f".{path.name}.{os.getpid()}.tmp"
    try:
        if path.exists() and not path.is_file():
            raise ProbeError(f"Cannot write {path}: it is not a regular file.")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content or b"")
                file.flush()
                os.fsync(file.fileno())
            if content is not None:
                draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ProbeError(f"Cannot write {path}: {error.strerror}.") from None


def record_to_files(
    make: Callable[[], Workload], options: Options, output: Any, save_trace: Any
) -> dict[str, Any]:
    if save_trace and options.nsight:
        raise ProbeError("A trace cannot be saved under Nsight: CUDA serves one profiler at a time.")
    if save_trace and output and Path(save_trace).resolve() == Path(output).resolve():
        raise ProbeError("The trace and the measurement need different files.")
    for path in filter(None, (output, save_trace)):
        write_atomically(Path(path), None)
    measurement, trace = record(make, options)
    if output:
        fields = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in measurement.items())
        write_atomically(Path(output), f"{{\n{fields}\n}}\n".encode())
    print(f"{measurement['workload']['name']} on {measurement['device']['name']}, medians:")
    for clock, samples in measurement["samples"].items():
        print(f"  {clock[:-2]:<7}{statistics.median(samples):.4g} ms")
    if output:
        print(f"Wrote {output}. For its findings, run: gpu-timing-explainer report {output}")
    if save_trace:
        if trace is None:
            raise ProbeError(f"torch.profiler gave no trace, so {save_trace} was not written.")
        write_atomically(Path(save_trace), gzip.compress(trace) if str(save_trace).endswith(".gz") else trace)
    return measurement


def measure(
    call: Callable[[], Any],
    name: str = "model(x)",
    *,
    output: str | os.PathLike[str] | None = "timings.json",
    save_trace: str | os.PathLike[str] | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Times `call`, writes the measurement to `output` and returns it. The grad mode is the caller's.

    `options` are those of the command line: device, samples, warmup, warmup_time, budget and nsight.
    """
    if not callable(call):
        raise TypeError("measure() takes the function to time, such as `lambda: model(x)`, not its result.")
    settings = Options(name=name, **options)
    return record_to_files(
        lambda: callable_workload(call, name, size=settings.size), settings, output, save_trace
    )


def argument_parser() -> argparse.ArgumentParser:
    def sizes(text: str) -> list[int]:
        return [int(each) for each in text.split(",")]

    parser = argparse.ArgumentParser(
        description="Times GPU code and writes a measurement for gpu-timing-explainer."
    )
    add, default = parser.add_argument, Options()
    add(
        "--workload", default=default.workload, help="linear, conv or FILE.py:FUNCTION (default: %(default)s)"
    )
    add("--output", default="timings.json", metavar="FILE", help="where to write (default: %(default)s)")
    add("--name", help="what the video calls the workload")
    add("--device", type=int, metavar="INDEX", help="which GPU (default: 0)")
    add("--size", type=sizes, nargs="+", action="extend", help="several sizes give a sweep, NAME.SIZE.json")
    add("--samples", type=int, default=default.samples, help="timed runs (default: %(default)s)")
    add("--warmup", type=int, default=default.warmup, help="least warm-up runs (default: %(default)s)")
    add(
        "--warmup-time",
        type=float,
        metavar="SECONDS",
        help="least warm-up time (default: 1; 0 with --warmup 0)",
    )
    add(
        "--budget",
        type=float,
        default=default.budget,
        metavar="SECONDS",
        help="time limit (default: %(default)g)",
    )
    add("--save-trace", metavar="FILE", help="keep the torch.profiler trace")
    add(
        "--nsight", action="store_true", help="bracket the timed runs with the CUDA profiler's start and stop"
    )
    return parser


def with_size(path: str, size: int) -> str:
    file = Path(path)
    ending = "".join(file.suffixes[-2:] if file.suffix == ".gz" else file.suffixes[-1:])
    return str(file.with_name(f"{file.name[: len(file.name) - len(ending)]}.{size}{ending}"))


def sweep(arguments: dict[str, Any], sizes: list[int]) -> int:
    """A process for each size: every first call is cold, and no timing follows a profiler."""
    for size in sizes:
        paths = {key: with_size(arguments[key], size) for key in ("output", "save_trace") if arguments[key]}
        command = [sys.executable, __file__]
        for key, value in {**arguments, **paths, "size": size}.items():
            if value is not None and value is not False:
                command.append(f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}"))
        if subprocess.run(command, check=False).returncode != 0:
            return 1
    return 0


def main() -> int:
    parser = argument_parser()
    arguments = vars(parser.parse_args())
    sizes = list(dict.fromkeys(size for group in arguments.pop("size") or [] for size in group))
    settings = {key: value for key, value in arguments.items() if key not in ("output", "save_trace")}
    try:
        options = Options(size=min(sizes, default=None), **settings)
    except ValueError as error:
        parser.error(str(error))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if len(sizes) > 1:
            return sweep(arguments, sizes)
        # Absolute, because a workload may change the working folder.
        output, trace = (
            path and os.path.abspath(path) for path in (arguments["output"], arguments["save_trace"])
        )
        record_to_files(workload_maker(options), options, output, trace)
    except KeyboardInterrupt:
        say("Stopped.")
        return 130
    except (Exception, SystemExit) as error:
        say(f"Error: {explained(error)}")
        return 1
    return 0


# ---- Under the runner, here or behind ssh

SILENCE_LIMIT_SECONDS = 60


def die_with_runner(lifeline: int) -> None:
    """The runner holds `lifeline` open and writes to it. When that ends, so do the probe and its children."""
    if sys.platform == "win32":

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
    """Answers with one marked line on standard output. The workload's prints go to standard error."""
    die_with_runner(os.dup(0))
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    try:
        options = Options(**request["options"])
        make = workload_maker(options)
        say("Loading PyTorch")
        measurement, trace = record(make, options)
        reply: dict[str, Any] = {"result": measurement}
        if trace and request["wantsTrace"]:
            reply["trace"] = base64.b64encode(gzip.compress(trace, 3)).decode()
    except (Exception, SystemExit) as error:
        failure = explained(error)
        reply = {"failure": str(failure), "cause": failure.cause}
    with channel:
        channel.write(f"\n{request['marker']}{json.dumps(reply)}\n".encode())


if __name__ == "__main__":
    sys.exit(main())
