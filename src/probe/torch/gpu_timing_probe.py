# Generated from src/probe/python/gpu_timing_probe by `npm run probe`. Edit the modules there, not this file.
# Copy it anywhere, and import it or run it: python gpu_timing_probe.py --workload model.py:make
"""Times GPU code, records where the time goes, and writes a measurement for gpu-timing-explainer.

It needs Python 3.8 and PyTorch, nothing else.

    from gpu_timing_probe import measure
    measure(lambda: model(x), name="My model")

It records facts and prints a short verdict. `gpu-timing-explainer report` gives all the findings.
"""

from __future__ import annotations

import argparse
import base64
import collections
import contextlib
import ctypes
import dataclasses
import faulthandler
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
import re
import select
import signal
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
import traceback
import uuid
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, ContextManager, Iterator, NamedTuple, Sequence

# ---- basics.py
# What every module needs: the error for users, messages, the clock and PyTorch itself.

SEED = 0
MAX_NAME_LENGTH = 120
WINDOWS = sys.platform == "win32"


class LazyTorch:
    """Imports PyTorch on first use, so that --help and mistakes in the options do not wait for it."""

    def __getattr__(self, name: str) -> Any:
        return getattr(__import__("torch"), name)


torch: Any = LazyTorch()


class ProbeError(Exception):
    """A failure that the user can mend. The runner adds its own way out for some causes."""

    def __init__(self, message: str, cause: str = "other") -> None:
        super().__init__(message)
        self.cause = cause


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def now_ms() -> float:
    return time.perf_counter() * 1000


def without_unknowns(value: Any) -> Any:
    """Drops what is unknown, and rounds times to the nanosecond."""
    if isinstance(value, dict):
        entries = {key: without_unknowns(item) for key, item in value.items()}
        return {key: item for key, item in entries.items() if item is not None} or None
    if isinstance(value, list):
        return [without_unknowns(item) for item in value]
    return round(value, 6) if isinstance(value, float) else value


def attempt(what: str, step: Callable[[], Any]) -> Any:
    """For steps beside the timed runs: the timings are worth keeping without them."""
    try:
        return step()
    except Exception as error:
        say(f"{what} failed, so that part stays unknown: {error}")
        return None


# ---- frames.py
# Tells the user's frames of a stack from the libraries' and from the probe's own.

LIBRARY_FOLDERS = ("site-packages", "dist-packages", sysconfig.get_path("stdlib"), "<frozen ")
THIS_FILE = (lambda: None).__code__.co_filename  # Over ssh there is no __file__.
IS_PACKAGE = __name__.endswith(".frames")
# The names of all the probe's source files start with this.
OWN_CODE = os.path.dirname(THIS_FILE) + os.sep if IS_PACKAGE else THIS_FILE


def is_own(filename: str) -> bool:
    return filename.startswith(OWN_CODE)


def site_of(frame: Any) -> tuple[str, int, str | None]:
    """The user's line that led to `frame`, and the innermost public function of a library on the way."""
    innermost, inside = frame, None
    while frame and not is_own(frame.f_code.co_filename):
        code = frame.f_code
        if not any(folder in code.co_filename for folder in LIBRARY_FOLDERS):
            innermost = frame
            break
        if inside is None and code.co_name[0] not in "_<":
            inside = getattr(code, "co_qualname", code.co_name)[:MAX_NAME_LENGTH]
        frame = frame.f_back
    return os.path.basename(innermost.f_code.co_filename)[:MAX_NAME_LENGTH], innermost.f_lineno or 0, inside


# ---- failures.py
# Puts any failure into words for a terminal.

def explained(error: BaseException) -> ProbeError:
    """Any failure in words for a terminal, with the user's frames of the traceback and none of ours."""
    if isinstance(error, ProbeError):
        return error
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        it for it in report.stack if not is_own(it.filename) and not it.filename.startswith("<frozen")
    ]
    details = "".join(report.format()).rstrip()
    if "CUDA out of memory" in str(error) or "CUDA error: out of memory" in str(error):
        advice = "Choose a smaller --size, or free the GPU (nvidia-smi lists its users)."
        return ProbeError(f"The GPU ran out of memory. {advice}\n{details}")
    return ProbeError(f"The workload failed.\n{details}")


# ---- files.py
# Writes files whole or not at all, and never over a file of another kind.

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


def tagged(path: str | os.PathLike[str], tag: object) -> str:
    """NAME.json as NAME.TAG.json."""
    file = Path(path)
    ending = "".join(file.suffixes[-2:] if file.suffix == ".gz" else file.suffixes[-1:])
    return str(file.with_name(f"{file.name[: len(file.name) - len(ending)]}.{tag}{ending}"))


def kind_of(content: bytes) -> str | None:
    with contextlib.suppress(OSError, EOFError):
        content = gzip.decompress(content)
    with contextlib.suppress(ValueError, TypeError, RecursionError):
        if {"version", "samples", "workload"} <= set(json.loads(content)):
            return "a measurement"
    if re.match(rb'\s*{\s*"version": 1,\s*"source":', content):  # Ours, though damaged.
        return "a measurement"
    return "a trace" if re.match(rb'\s*{.*"traceEvents"\s*:', content[:100_000], re.DOTALL) else None


def check_target(path: Path, kind: str) -> None:
    write_atomically(path, None)
    if path.exists() and path.stat().st_size and kind_of(path.read_bytes()) != kind:
        raise ProbeError(f"{path} exists and is not {kind}, so it is not replaced. Choose another name.")


def keep_copy(path: Path) -> None:
    if not (path.exists() and path.stat().st_size):
        return
    date = time.strftime("%Y-%m-%dT%H-%M-%SZ", time.gmtime(path.stat().st_mtime))
    copy, number = Path(tagged(path, date)), 1
    while copy.exists():
        number += 1
        copy = Path(tagged(path, f"{date}-{number}"))
    write_atomically(copy, path.read_bytes())
    say(f"The earlier {path.name} is kept as {copy.name}")


# ---- contents.py
# Finds the tensors and modules that a result holds, or that a function refers to.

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


# ---- fingerprints.py
# Digests of code and inputs, which tell whether two measurements did the same work.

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


# ---- workload.py
# The function to time, with what is known about it.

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
    # The user's own, by name: the other side of a pair may have different ones of the same names.
    modules: dict[str, Any] = field(default_factory=dict)


def callable_workload(call: Callable[[], Any], name: str, **facts: Any) -> Workload:
    def declared(attribute: str) -> float | None:
        value = getattr(call, attribute, None)
        return value if isinstance(value, (int, float)) and 0 < value < math.inf else None

    torch.cuda.synchronize()
    flops, items = declared("flops"), declared("items")
    return Workload(call, name, flops=flops, items=items, input_fingerprint=input_fingerprint(call), **facts)


# ---- built_in.py
# The workloads that need no file.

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


# ---- options.py
# The options of one measurement, and their rules.

MAX_SAMPLES = 1_000_000
SAMPLES, PAIRED_SAMPLES = 50, 200


@dataclass(frozen=True)
class Options:
    workload: str = "linear"
    name: str | None = None
    device: int | None = None
    size: int | None = None
    samples: int | None = None
    warmup: int = 10
    warmup_time: float | None = None
    budget: float = 30.0
    nsight: bool = False
    cache: str = "warm"
    versus: str | None = None
    versus_name: str | None = None

    def __post_init__(self) -> None:
        rules = [
            (self.name is None or self.name.strip(), "name must not be empty"),
            (self.versus_name is None or self.versus_name.strip(), "the versus name must not be empty"),
            (self.versus_name is None or self.versus, "a versus name needs a workload to compare with"),
            (self.cache in ("warm", "cold"), "cache must be warm or cold"),
            (self.device is None or self.device >= 0, "device must be 0 or more"),
            (self.size is None or self.size >= 1, "size must be 1 or more"),
            (1 <= self.runs <= MAX_SAMPLES, f"samples must be from 1 to {MAX_SAMPLES}"),
            (self.warmup >= 0, "warmup must be 0 or more"),
            (self.warmup_time is None or self.warmup_time >= 0, "the warm-up time must be 0 or more"),
            (0 < self.budget < math.inf, "budget must be a number of seconds above 0"),
        ]
        for holds, rule in rules:
            if not holds:
                raise ValueError(rule)

    @property
    def runs(self) -> int:
        if self.samples is not None:
            return self.samples
        return PAIRED_SAMPLES if self.versus else SAMPLES

    @property
    def warmup_seconds(self) -> float:
        if self.warmup_time is not None:
            return self.warmup_time
        return 1.0 if self.warmup else 0.0


# ---- loading.py
# Turns the text of --workload into a workload.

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


def modules_beside(path: Path, module_names: set[str]) -> dict[str, Path]:
    """The files of those modules that lie in the folder of `path`."""
    files = {}
    for name in module_names:
        file = Path(str(getattr(sys.modules[name], "__dict__", {}).get("__file__")))
        top_level = name.split(".")[0]
        beside = (path.parent / top_level) in (*file.parents, file.with_suffix(""))
        if file == path or (beside and file.suffix == ".py"):
            files[name] = file
    return files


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
    files = modules_beside(path, set(sys.modules) - modules_before)
    sources = [file.read_bytes().replace(b"\r\n", b"\n") for file in files.values()]
    digests = sorted(hashlib.sha256(source).hexdigest() for source in sources)
    return callable_workload(
        call,
        label if size is None else f"{label}, size {size}",
        size=size,
        fingerprint=sha256_of_text("torch", function, size, digests),
        modules={name: sys.modules[name] for name in files},
    )


def workload_maker(workload: str, size: int | None) -> Callable[[], Workload]:
    """Refuses at once what cannot work, and leaves the rest for when PyTorch is there."""
    if workload in BUILT_IN:
        return functools.partial(BUILT_IN[workload], *([] if size is None else [size]))
    file, _, function = workload.rpartition(":")
    if not file.endswith(".py") or not function.isidentifier():
        raise ProbeError(f"The workload must be {', '.join(BUILT_IN)} or FILE.py:FUNCTION, not {workload}.")
    path = Path(os.path.abspath(os.path.expanduser(file)))
    if not path.is_file():
        raise ProbeError(f"There is no workload file {path}.")
    return functools.partial(file_workload, path, function, size)


def workload_makers(options: Options) -> list[Callable[[], Workload]]:
    return [workload_maker(each, options.size) for each in (options.workload, options.versus) if each]


# ---- stopwatch.py
# Times one call by three clocks.

class Timing(NamedTuple):
    submit_ms: float
    event_ms: float
    wall_ms: float


class CacheFlush:
    """Evicts the GPU's L2 cache by writing several times its size."""

    def __init__(self, device: int) -> None:
        cache_bytes = getattr(torch.cuda.get_device_properties(device), "L2_cache_size", 2**26)
        self.buffer = torch.empty([4 * cache_bytes], dtype=torch.int8, device="cuda")

    def __call__(self) -> None:
        self.buffer.zero_()


class Stopwatch:
    def __init__(self, device: int, before_each_run: Sequence[Callable[[], Any]] = ()) -> None:
        self.before_each_run = before_each_run
        self.stream = torch.cuda.current_stream(device)
        self.start = torch.cuda.Event(enable_timing=True)
        self.end = torch.cuda.Event(enable_timing=True)
        self.devices = [device]
        self.output: Any = None
        self.end.record(self.stream)  # PyTorch creates an event at its first record().

    def find_devices(self) -> None:
        """A sync covers one device, and work on another must not escape the wall clock."""
        unused = [each for each in range(torch.cuda.device_count()) if each not in self.devices]
        self.devices += filter(torch.cuda.memory_reserved, unused)

    def wait_until_idle(self) -> None:
        for device in self.devices:
            torch.cuda.synchronize(device)

    def make_ready(self) -> None:
        """The last output was kept until now, so that freeing it is not timed."""
        self.output = None
        for step in self.before_each_run:
            step()
        self.find_devices()
        # A long wait leaves the CPU's caches cold, and a cold record() would lengthen the wall time.
        self.start.record(self.stream)
        self.wait_until_idle()

    def time(self, call: Callable[[], Any], first: bool = False) -> Timing:
        """The pattern that the video teaches."""
        self.make_ready()
        began = time.perf_counter()
        self.start.record(self.stream)
        if WINDOWS:  # Its driver holds the event back until something flushes the queue.
            self.stream.query()
        called = time.perf_counter()
        self.output = call()
        returned = time.perf_counter()
        self.end.record(self.stream)
        if first:
            self.find_devices()
        self.wait_until_idle()
        idle = time.perf_counter()
        return Timing((returned - called) * 1000, self.start.elapsed_time(self.end), (idle - began) * 1000)

    def time_behind_spin(self, call: Callable[[], Any], spin_cycles: float) -> float | None:
        """The event time of a call that was wholly queued before the GPU reached it. None if it was not."""
        self.make_ready()
        torch.cuda._sleep(int(spin_cycles))  # It ends by itself, so a sync in the call cannot deadlock.
        self.start.record(self.stream)
        self.output = call()
        self.end.record(self.stream)
        was_hidden = not self.start.query()
        self.wait_until_idle()
        return self.start.elapsed_time(self.end) if was_hidden else None


def medians(timings: Sequence[Timing]) -> Timing:
    return Timing(*map(statistics.median, zip(*timings)))


# ---- trace.py
# Reads a torch.profiler trace, by the same rules as formats/trace-events.ts.

CALL_LABEL, UNTIMED_LABEL = "timed call", "untimed"
API_CATEGORIES = ("cuda_runtime", "cuda_driver", "runtime")
WORK_CATEGORIES = {
    "kernel": "kernel",
    "gpu_memcpy": "copy",
    "memcpy": "copy",
    "gpu_memset": "fill",
    "memset": "fill",
}


def category(event: Any) -> str:
    return str(event.get("cat")).lower()


def correlation(event: Any) -> Any:
    return event.get("args", {}).get("correlation")


def end_of(event: Any) -> float:
    return event["ts"] + event["dur"]


def work_kind(event: Any) -> str:
    if re.match(r"Memcpy (Hto[DA]|1)\b|CopyHostToDevice$", event["name"]):
        return "upload"
    if re.match(r"Memcpy ([DA]toH|2)\b|CopyDeviceToHost$", event["name"]):
        return "readback"
    return WORK_CATEGORIES[category(event)]


def stream_of(event: Any) -> tuple[Any, Any]:
    return event.get("pid"), event.get("args", {}).get("stream", event.get("tid"))


class Trace:
    def __init__(self, document: dict[str, Any]) -> None:
        self.document = document
        self.events = sorted((it for it in document["traceEvents"] if "dur" in it), key=lambda it: it["ts"])
        self.work = [it for it in self.events if category(it) in WORK_CATEGORIES]
        self.api_calls = [it for it in self.events if category(it) in API_CATEGORIES]
        # A runtime call and the driver call inside it share a number: the outer one is the launch.
        self.launch_of = {
            correlation(it): it for it in reversed(self.api_calls) if correlation(it) is not None
        }

    def labelled(self, label: str) -> list[Any]:
        return [it for it in self.events if it["name"] == label and category(it) != "gpu_user_annotation"]

    def work_from(self, start: float, end: float) -> list[Any]:
        return [it for it in self.work if start <= self.launch_of.get(correlation(it), it)["ts"] < end]

    def calls(self) -> list[tuple[Any, list[Any]]]:
        """Each call's event on the CPU, and the work that began between it and the next untimed step."""
        limits = [it["ts"] for it in self.labelled(UNTIMED_LABEL)[1:]] + [math.inf]
        return [(it, self.work_from(it["ts"], limit)) for it, limit in zip(self.labelled(CALL_LABEL), limits)]

    def of_calls_only(self) -> bytes:
        """Without the probe's own marker, cache flush and hook."""
        timed = {id(each) for _, work in self.calls() for each in work}
        untimed = [(it["ts"], end_of(it)) for it in self.labelled(UNTIMED_LABEL)]

        def belongs(event: Any) -> bool:
            if category(event) in WORK_CATEGORIES:
                return id(event) in timed
            if "dur" not in event or category(event) == "trace":
                return True
            return event["name"] != UNTIMED_LABEL and not any(a <= event["ts"] < b for a, b in untimed)

        events = list(filter(belongs, self.document["traceEvents"]))
        return json.dumps({**self.document, "traceEvents": events}).encode()


# ---- profiling.py
# Records a trace under torch.profiler.

# The name is known in advance, so that the watchdog can remove the file after a kill.
TRACE_DRAFT = Path(tempfile.gettempdir(), f"gpu-timing-trace-{uuid.uuid4().hex}.json")
# The profiler stays attached and slows later launches. A mark on torch outlives a reload of the probe.
PROFILER_MARK = "_gpu_timing_probe_profiled"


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


def record_trace(stopwatch: Stopwatch, call: Callable[[], Any], calls: int) -> Trace:
    if os.environ.get("TEARDOWN_CUPTI") != "1":
        setattr(sys.modules["torch"], PROFILER_MARK, True)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=r"torch\.profiler")
        with profiler() as profile:
            for _ in range(calls):
                with torch.profiler.record_function(UNTIMED_LABEL):
                    torch.cuda._sleep(1)  # Shows which stream is the timed one, and that the profiler works.
                    stopwatch.make_ready()
                with torch.profiler.record_function(CALL_LABEL):
                    stopwatch.output = call()
                stopwatch.wait_until_idle()
    stopwatch.output = None
    try:
        profile.export_chrome_trace(str(TRACE_DRAFT))
        text = TRACE_DRAFT.read_bytes().decode(errors="replace")
    finally:
        remove_trace_draft()
    # The profiler leaves a Windows path unescaped, and writes rates that it could not compute as inf or nan.
    text = re.sub(r'"traceName": *".*"', '"traceName": ""', text)
    return Trace(json.loads(re.sub(r'(?<=": )-?(inf|nan)\b(?!")', "null", text), strict=False))


# ---- device.py
# Finds the GPU, and describes its software.

def open_device(index: int | None) -> int:
    try:
        importlib.import_module("torch")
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


# ---- nvml.py
# Reads the card's clocks, power and other users from NVIDIA's management library.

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
        if WINDOWS:  # It lists every desktop program as computing too.
            return len(set(computing) - set(self.processes("Graphics")) - {os.getpid()})
        return len(computing) - 1  # Not by id, which in a container is the host's.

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


# ---- timed_runs.py
# The warm-up, the timed runs and the batch, all within the time budget.

# Shares of the time budget. The timed runs take what the first two leave, and the third comes on top.
WARMUP_SHARE, BATCH_SHARE, GPU_ALONE_SHARE = 0.25, 0.1, 0.1
BATCH_MS, MAX_BATCH_CALLS = 1000, 100
PROGRESS_INTERVAL_MS = 2000
EMPTY_CALLS = 21


def warm_up(one_round: Callable[[], Any], options: Options) -> int:
    started, runs = now_ms(), 0
    while True:
        seconds = (now_ms() - started) / 1000
        if seconds >= options.budget * WARMUP_SHARE or (
            runs >= options.warmup and seconds >= options.warmup_seconds
        ):
            return runs
        one_round()
        runs += 1


def timed_rounds(
    one_round: Callable[[], list[Timing]], wanted: int, deadline_ms: float, telemetry: Telemetry
) -> list[list[Timing]]:
    rounds: list[list[Timing]] = []
    said_ms = now_ms()
    while True:
        started_ms = now_ms()
        rounds.append(one_round())
        round_ms = now_ms() - started_ms
        telemetry.read_if_due()
        if len(rounds) >= wanted:
            return rounds
        if now_ms() + round_ms > deadline_ms:
            say(f"The time budget allowed {len(rounds)} of {wanted} runs. Raise --budget for more.")
            return rounds
        if now_ms() - said_ms >= PROGRESS_INTERVAL_MS:
            say(f"  {len(rounds)} of {wanted}")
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


# ---- gpu_alone.py
# Times the GPU alone, by queuing the whole call behind a kernel that only spins.

SPIN_MARGIN, LEAST_SPIN_MS, SPIN_TRIES = 1.5, 0.2, 3


def cycles_per_ms(device: int) -> float:
    cycles, stopwatch = 1_000_000, Stopwatch(device)
    return cycles / min(stopwatch.time(lambda: torch.cuda._sleep(cycles)).event_ms for _ in range(3))


def runs_behind_spin(
    stopwatch: Stopwatch, call: Callable[[], Any], spin_cycles: float, wanted: int, allowed_ms: float
) -> list[float]:
    """Returns no samples if a longer spin does not help, which means that the call waits for the spin."""
    deadline_ms, misses = now_ms() + allowed_ms, 0
    samples: list[float] = []
    while len(samples) < wanted and now_ms() < deadline_ms:
        event_ms = stopwatch.time_behind_spin(call, spin_cycles * 2**misses)
        misses = misses + 1 if event_ms is None else 0
        if event_ms is not None:
            samples.append(event_ms)
        elif misses == SPIN_TRIES:
            return []
    return samples


def time_gpu_alone(
    stopwatch: Stopwatch, call: Callable[[], Any], usual: Timing, wanted: int, allowed_ms: float
) -> tuple[list[float] | None, dict[str, Any]]:
    device, spin_ms = stopwatch.devices[0], SPIN_MARGIN * usual.submit_ms + LEAST_SPIN_MS
    if spin_ms + usual.wall_ms > allowed_ms:
        return None, {"leftOut": "no-time"}
    rate = cycles_per_ms(device)
    empty = runs_behind_spin(Stopwatch(device), lambda: None, rate * LEAST_SPIN_MS, EMPTY_CALLS, allowed_ms)
    samples = empty and runs_behind_spin(stopwatch, call, rate * spin_ms, wanted, allowed_ms)
    if not samples:
        return None, {"leftOut": "held"}
    empty_ms = statistics.median(empty)
    return [max(0.0, each - empty_ms) for each in samples], {"emptyMs": empty_ms}


# ---- outputs.py
# Copies a call's result to the host, and compares it with another.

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
        except Exception:  # A tensor subclass may raise anything.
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

    def not_finite(self) -> str | None:
        found = None
        for each in self.tensors:
            with contextlib.suppress(RuntimeError, TypeError):  # fp4 has no arithmetic.
                values = as_real(each)
                # A maximum keeps NaN, and needs no copy of a large result.
                extremes = (values.max().item(), values.min().item())
                if any(map(math.isnan, extremes)):
                    return "nan"
                found = "infinity" if any(map(math.isinf, extremes)) else found
        return found

    def difference_from(self, other: Snapshot) -> dict[str, Any] | None:
        """The largest difference of two values, and that as a share of the largest value in its tensor."""
        if not (self.tensors and other.tensors):
            return None
        if [each.numel() for each in self.tensors] != [each.numel() for each in other.tensors]:
            return {"sameShape": False}
        differences = [(0.0, 0.0)] if self.sha256 == other.sha256 else map(apart, self.tensors, other.tensors)
        absolute, relative = map(max, zip(*differences))
        return {"sameShape": True, "absolute": absolute, "relative": relative}


def as_real(tensor: Any) -> Any:
    if tensor.is_complex():
        return torch.view_as_real(tensor)
    return tensor if tensor.is_floating_point() and tensor.element_size() > 1 else tensor.float()


def apart(one: Any, other: Any) -> tuple[float, float]:
    if not one.numel():
        return 0.0, 0.0
    are_labels = not (one.is_floating_point() or other.is_floating_point() or one.is_complex())
    one, other = (as_real(each).double().flatten() for each in (one, other))
    same_holes = bool((one.isfinite() == other.isfinite()).all())
    one, other = one.nan_to_num(0, 0, 0), other.nan_to_num(0, 0, 0)
    absolute = (one - other).abs().max().item()
    # Neither a NaN nor a wrong class or token is a small error.
    if not same_holes or (are_labels and absolute):
        return absolute, 1.0
    return absolute, absolute and absolute / max(one.abs().max().item(), other.abs().max().item())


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


# ---- switches.py
# Settings of the whole process, which each side of a pair keeps for itself.

# Under `torch`, in the order of setting: the old switches for TF32 overwrite the new ones.
SWITCHES = {
    "float32_matmul_precision": ("get_float32_matmul_precision", "set_float32_matmul_precision"),
    "grad mode": ("is_grad_enabled", "set_grad_enabled"),
    "autocast": ("is_autocast_enabled", "set_autocast_enabled"),
    "default dtype": ("get_default_dtype", "set_default_dtype"),
    "threads": ("get_num_threads", "set_num_threads"),
    "deterministic algorithms": ("are_deterministic_algorithms_enabled", "use_deterministic_algorithms"),
    **{
        f"{name}_sdp": (f"backends.cuda.{name}_sdp_enabled", f"backends.cuda.enable_{name}_sdp")
        for name in ("flash", "mem_efficient", "math", "cudnn")
    },
    **dict.fromkeys(f"cudnn.{name}" for name in ("enabled", "benchmark", "deterministic", "allow_tf32")),
    **dict.fromkeys(f"cuda.matmul.allow_{name}_reduced_precision_reduction" for name in ("fp16", "bf16")),
    **dict.fromkeys(["cuda.matmul.allow_fp16_accumulation", "fp32_precision"]),
    **dict.fromkeys(f"{name}.fp32_precision" for name in ("cuda.matmul", "cudnn", "cudnn.conv", "cudnn.rnn")),
}


def in_torch(path: str) -> Any:
    return functools.reduce(getattr, path.split("."), torch)


def read_switches() -> dict[str, Any]:
    values = {}
    for name, functions in SWITCHES.items():
        # A release lacks some of them, or refuses to read an old one once the new one was set.
        with contextlib.suppress(AttributeError, RuntimeError):
            values[name] = in_torch(functions[0])() if functions else in_torch(f"backends.{name}")
    return values


def write_switches(values: dict[str, Any]) -> None:
    for name, value in values.items():
        functions = SWITCHES[name]
        with contextlib.suppress(AttributeError, RuntimeError):
            if functions and in_torch(functions[0])() == value:
                continue
        if functions:
            in_torch(functions[1])(value)
        else:
            owner, _, attribute = f"backends.{name}".rpartition(".")
            setattr(in_torch(owner), attribute, value)


class Surroundings:
    """What a workload can change for the whole process: PyTorch's switches, and what an import finds."""

    def __init__(self) -> None:
        self.switches, self.path = read_switches(), list(sys.path)
        self.modules: dict[str, Any] = {}

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        outside = Surroundings()
        self.replace(outside)
        try:
            yield
        finally:
            self.switches, self.path = read_switches(), list(sys.path)
            outside.replace(self)

    def replace(self, current: Surroundings) -> None:
        if self.switches != current.switches:
            write_switches(self.switches)
        sys.path[:] = self.path
        for name in current.modules:
            sys.modules.pop(name, None)
        sys.modules.update(self.modules)


# ---- kernel_names.py
# Plain names for kernels. A test checks that formats/kernel-names.ts gives the same ones.

KERNEL_FAMILIES = [
    ("NCCL", r"^nccl"),
    ("attention", r"flash|fmha|attention|sdpa"),
    ("layout change", r"nchwtonhwc|nhwctonchw"),
    ("conv backward", r"dgrad|wgrad"),
    ("conv", r"fprop|convol|conv(?!ert)|winograd"),
    ("matmul", r"gemm|gemv|nvjet|splitkreduce|matmul"),
    ("batch norm", r"\bbn_|batch_?norm"),
    ("layer norm", r"layer_?norm|gammabeta"),
    ("softmax", r"softmax"),
    ("pooling", r"pool"),
    ("foreach update", r"multi_tensor_apply"),
    ("ReLU or clamp", r"clamp"),
    ("concat", r"catarray"),
]
FILLER_WORDS = re.compile(
    "void|kernel|impl|cuda|cudafunctor|cudakernel|functor|gpu|elementwise|vectorized|unrolled|nocast|direct|"
    r"anonymous|namespace|[ab]?unary|binary|reduce|ops?|func|wrapper|t|on|self|other|triton|poi|red|per|tem|bool|"
    r"float|double|half|bfloat16|int|long|unsigned|char|true|false|ul|enable|if|type|\d+"
)


def readable_name(symbol: str) -> str:
    if not symbol.startswith("triton_"):  # Those name all that they fuse.
        for family, pattern in KERNEL_FAMILIES:
            if re.search(pattern, symbol.lower()):
                return family
    for identifier in re.findall(r"\w+\b(?!::)", symbol, re.ASCII):
        words = re.sub(r"([a-z])([A-Z])", r"\1_\2", identifier).lower().split("_")
        telling = [word for word in words if word and not FILLER_WORDS.fullmatch(word)]
        if telling:
            return " ".join(telling[:4])[:40]
    return "kernel"


# ---- timeline.py
# Turns one call of a trace into the timeline that a measurement holds.

# These keep the file under 300 KB.
MAX_ROWS, MAX_NAMES, MAX_STREAMS = 2000, 150, 32


@dataclass
class TimelineRow:
    """One event or, in a crowded timeline, `count` of them in a row."""

    lane: Any
    start: float
    length: float
    busy: float
    name: int = 0
    launch: float | None = None
    count: int = 1


def wait_kind(api_call: Any, copy: Any, copy_before: Any) -> str | None:
    """`copy` is what this call copied to or from the host, and `copy_before` what the call before did."""
    name = api_call["name"]
    if copy and "Pageable" in copy["name"]:
        return "pageable-copy" if 2 * copy["dur"] >= api_call["dur"] else work_kind(copy)
    if copy:
        return None if "Async" in name else work_kind(copy)
    if "StreamSynchronize" in name and copy_before:
        return work_kind(copy_before)
    if "Synchronize" in name:
        return "sync"
    return "allocator" if re.fullmatch(r"(cuda|hip|cuMem)Free(Host)?(_v2)?", name) else None


def host_rows(
    api_calls: list[Any], work: list[Any], origin: float
) -> tuple[list[TimelineRow], list[TimelineRow]]:
    launched = set(map(correlation, work)) - {None}
    copies = {correlation(it): it for it in work if work_kind(it) in ("upload", "readback")}
    launches: list[TimelineRow] = []
    waits: list[TimelineRow] = []
    copy_before: dict[Any, Any] = {}
    busy_until: dict[Any, float] = {}
    for event in api_calls:
        thread, copy = event.get("tid"), copies.get(correlation(event))
        if end_of(event) <= busy_until.get(thread, -math.inf):
            continue  # The driver's call inside the runtime's.
        kind = wait_kind(event, copy, copy_before.get(thread))
        busy_until[thread], copy_before[thread] = end_of(event), copy
        if kind or correlation(event) in launched:
            (waits if kind else launches).append(
                TimelineRow(kind, event["ts"] - origin, event["dur"], event["dur"])
            )
    return launches, waits


def thinned(events: list[TimelineRow], most: int) -> list[TimelineRow]:
    """Joins neighbours of one lane, as few as will do. A joined row is named after its longest member."""
    rows = events
    grain = max((it.start + it.length for it in events), default=0) / most / 2
    while len(rows) > most:
        rows, grain = [], max(grain * 1.5, 1)
        open_rows: dict[Any, tuple[TimelineRow, float]] = {}
        for event in events:
            row, longest = open_rows.get(event.lane, (None, 0))
            if row is None or event.start + event.length - row.start > grain:
                row, longest = dataclasses.replace(event, busy=0, count=0), 0
                rows.append(row)
            row.length = max(row.length, event.start + event.length - row.start)
            row.busy, row.count = row.busy + event.busy, row.count + 1
            row.name = event.name if event.length > longest else row.name
            open_rows[event.lane] = row, max(longest, event.length)
    return rows


def columns(
    events: list[TimelineRow], most: int, **more: Callable[[TimelineRow], Any]
) -> dict[str, list[Any]]:
    rows = thinned(events, most)
    fields = {"startUs": lambda it: it.start, "durationUs": lambda it: it.length, **more}
    if len(rows) < len(events):
        fields.update(count=lambda it: it.count, busyUs=lambda it: it.busy)
    values = {key: list(map(value_of, rows)) for key, value_of in fields.items()}
    return {key: [round(it, 2) if isinstance(it, float) else it for it in row] for key, row in values.items()}


def totals_by_name(work: list[Any]) -> tuple[list[dict[str, Any]], dict[str, int]]:
    """Exact totals, the costliest first, and each symbol's place among them. The cheapest share an entry."""
    groups: dict[str, list[Any]] = collections.defaultdict(list)
    for event in work:
        groups[event["name"]].append(event)
    entries: dict[Any, dict[str, Any]] = {}
    places = {}
    for symbol, events in sorted(groups.items(), key=lambda group: -sum(it["dur"] for it in group[1])):
        kind, has_room = work_kind(events[0]), len(entries) < MAX_NAMES
        name = (readable_name(symbol) if has_room else "other") if kind == "kernel" else kind
        # A lambda's symbol can hold the path of its source file.
        shown = re.sub(r"[^\s(<]*[/\\]|[^ -~]", "", symbol[:1000])[:MAX_NAME_LENGTH] if has_room else None
        key = symbol if has_room else (kind,)
        entry = entries.setdefault(key, {"kind": kind, "name": name, "symbol": shown, "count": 0, "sumUs": 0})
        entry["count"] += len(events)
        entry["sumUs"] += sum(it["dur"] for it in events)
        if kind != "kernel":
            entry["bytes"] = entry.get("bytes", 0) + sum(it.get("args", {}).get("bytes", 0) for it in events)
        places[symbol] = list(entries).index(key)
    return list(entries.values()), places


def covered(events: list[TimelineRow]) -> float:
    total, reached = 0.0, -math.inf
    for event in events:
        total += max(0, event.length - max(0, reached - event.start))
        reached = max(reached, event.start + event.length)
    return total


def typical_call(trace: Trace) -> dict[str, Any]:
    """The fields that a trace adds to a measurement."""
    calls = trace.calls()
    marker = trace.work_from(-math.inf, calls[0][0]["ts"])
    if not marker:  # The profiler cannot see this GPU.
        return {}
    # The first call bears the profiler's start, and a stall only ever lengthens a call.
    call, work = min(calls[1:] or calls, key=lambda it: max(map(end_of, [it[0], *it[1]])) - it[0]["ts"])
    origin = call["ts"]

    def during_call(events: list[Any]) -> list[Any]:
        return [it for it in events if origin <= it["ts"] < end_of(call)]

    totals, places = totals_by_name(work)
    streams = {stream_of(marker[0]): 0}
    rows = []
    for event in work:
        stream = min(streams.setdefault(stream_of(event), len(streams)), MAX_STREAMS - 1)
        launch = trace.launch_of.get(correlation(event))
        start, length = max(0, event["ts"] - origin), event["dur"]
        rows.append(
            TimelineRow(
                stream, start, length, length, places[event["name"]], launch and launch["ts"] - origin
            )
        )
    launches, waits = host_rows(during_call(trace.api_calls), work, origin)
    kernels = [it for it in totals if it["kind"] == "kernel"]
    return {
        "kernels": {
            "count": sum(it["count"] for it in kernels),
            "sumMs": sum(it["sumUs"] for it in kernels) / 1000,
            "waitMs": sum(it.busy for it in waits) / 1000,
        },
        "autograd": {
            "backward": any(it["name"].startswith("autograd::engine") for it in during_call(trace.events))
        },
        "timeline": {
            "returnUs": call["dur"],
            "busyUs": covered(rows),
            "totals": totals,
            "work": columns(
                rows,
                MAX_ROWS,
                total=lambda it: it.name,
                stream=lambda it: it.lane,
                launchUs=lambda it: it.launch,
            ),
            "launches": columns(launches, MAX_ROWS),
            "waits": columns(waits, MAX_ROWS // 4, kind=lambda it: it.lane),
        },
    }


# ---- verdict.py
# The short verdict, for machines without Node. A test checks it against the full analysis.

PROBLEMS = {
    "no-gpu-work": "Nothing ran on the GPU. Move the model and its input there with .cuda().",
    "missed-work": "The events miss work on another stream. End the call with "
    "torch.cuda.current_stream().wait_stream(other).",
    "output-differs": "The timed output differs from a synchronous call's. Look for a race between streams.",
    "launch-blocking": "CUDA_LAUNCH_BLOCKING makes every launch wait. Unset it and measure again.",
    "shared-gpu": "Another process had the GPU open. Free the GPU and measure again.",
    "profiled": "A profiler inflated these times. Measure again without it.",
    "not-finite": "The result holds NaN or infinity. Unless it is a mask, check the inputs.",
    "slow-tail": "Some runs are far slower than the median. Look for garbage collection or recompiling.",
    "hidden-sync": "The call waits for the GPU inside. Move .item(), .cpu() and blocking copies out of it.",
    "gpu-idle, host-work": "The GPU idles while the CPU does other work. Do that work ahead of the call.",
    "gpu-idle, launches": "The GPU idles between small launches. Try a CUDA graph or a larger batch.",
    "autograd-on": "Autograd builds a graph that nothing uses. Call the model under torch.no_grad().",
    "too-short": "The call is so short that the events mostly time its launch.",
}


def misses_work(facts: dict[str, Any]) -> bool:
    samples, batch = facts["samples"], facts.get("batch", {})
    gaps = sorted(wall - event for wall, event in zip(samples["wallMs"], samples["eventMs"]))
    allowance = max(
        0.15, statistics.median(samples["eventMs"]) * 1e-4, 2 * facts.get("emptyCall", {}).get("wallMs", 0)
    )

    def exceeds(limit: float) -> bool:
        return gaps[(len(gaps) - 1) // 4] > limit or statistics.median(gaps) > 2 * limit

    if not facts.get("conditions", {}).get("otherProcesses"):
        return exceeds(allowance)
    missed_in_batch = bool(batch) and batch["wallMs"] - batch["eventMs"] > allowance + 5 / batch["calls"]
    return exceeds(allowance + 5) or (exceeds(allowance) and missed_in_batch)


def gravest_problem(facts: dict[str, Any]) -> str | None:
    usual = {clock: statistics.median(series) for clock, series in facts["samples"].items()}
    conditions, output, autograd = (facts.get(key, {}) for key in ("conditions", "output", "autograd"))
    kernels, timeline, missed = facts.get("kernels", {}), facts.get("timeline"), misses_work(facts)
    runs = facts["samples"]["wallMs" if missed else "eventMs"]
    total, submit = statistics.median(runs), usual["submitMs"]
    busy = timeline["busyUs"] / 1000 if timeline else kernels.get("sumMs", total)
    watched = min(busy, sum(max(0, it["waitMs"] - 0.03 * it["count"]) for it in facts.get("syncs", [])))
    waiting = min(submit, max(kernels.get("waitMs", 0), watched))
    starved = total - usual["gpuMs"] if "gpuMs" in usual else min(total - busy, submit - waiting)
    starts = [0, *timeline["launches"]["startUs"], timeline["returnUs"]] if timeline else []
    pauses = sum(b - a for a, b in zip(starts, starts[1:]) if b - a > 1000) / 1000 - kernels.get("waitMs", 0)
    other = max(pauses, submit - waiting - 0.1 * (kernels.get("count", 0) + 2))
    idles = kernels.get("count") and starved > max(0.3 * total, 0.1)
    slow_runs = sum(each > 1.5 * total for each in runs)
    found = {
        "no-gpu-work": not timeline["totals"] if timeline else kernels.get("count") == 0 == waiting,
        "missed-work": missed,
        "output-differs": output.get("check") == "differs",
        "launch-blocking": conditions.get("launchBlocking"),
        "shared-gpu": conditions.get("otherProcesses"),
        "profiled": conditions.get("profiled"),
        "not-finite": output.get("notFinite"),
        "slow-tail": slow_runs > 1 and statistics.mean(runs) - total > max(0.25 * total, 0.05),
        "hidden-sync": waiting > max(0.2 * total, 0.05),
        "gpu-idle, host-work": idles and other >= starved / 2,
        "gpu-idle, launches": idles,
        "autograd-on": autograd.get("graph") and autograd.get("backward") is False,
        "too-short": total < 0.05,
    }
    return next((problem for problem in PROBLEMS if found[problem]), None)


def clock_to_trust(facts: dict[str, Any]) -> str:
    if misses_work(facts):
        return "wallMs"
    is_short = statistics.median(facts["samples"]["eventMs"]) < 0.05
    return "gpuMs" if is_short and "gpuMs" in facts["samples"] else "eventMs"


def verdict(facts: dict[str, Any]) -> str:
    meanings = {
        "submitMs": "a timer with no sync: only how long the call held the CPU",
        "eventMs": "between CUDA events, on the current stream",
        "wallMs": "a timer that waits for the whole GPU",
        "gpuMs": "the GPU alone, with the launches hidden",
    }
    trusted, problem = clock_to_trust(facts), gravest_problem(facts)
    lines = [f"{facts['workload']['name']} on {facts['device']['name']}, medians:"]
    for clock, samples in facts["samples"].items():
        mark = "  <- trust this one" if clock == trusted else ""
        lines.append(f"  {clock[:-2]:<7}{f'{statistics.median(samples):.4g} ms':<12}{meanings[clock]}{mark}")
    lines.append(PROBLEMS[problem] if problem else "No grave problem was found.")
    if facts.get("conditions", {}).get("afterProfiler"):
        lines.append("An earlier measure() left the profiler attached, which slows launches. Restart Python.")
    return "\n".join(lines)


# ---- watch.py
# Watches one call from Python: where it waits, its memory, and whether it builds a graph.

# PyTorch's warning is silent on these.
EXPLICIT_SYNCS = {
    "_cuda_synchronize": "synchronize",
    "synchronize": "synchronize",
    "_cuda_emptyCache": "empty_cache",
}
MAX_SYNC_SITES = 16


class SyncWatch:
    """Times the call's syncs without torch.profiler, under which a slower CPU waits less or not at all.

    PyTorch warns after a sync. The wait is the time since Python last made or left a call of its own.
    """

    def __init__(self) -> None:
        self.last_seen = time.perf_counter()
        self.last_called: str | None = None
        self.sites: dict[tuple[Any, ...], list[float]] = collections.defaultdict(list)

    def on_python_event(self, frame: Any, event: str, function: Any) -> None:
        if event == "c_return" and function.__name__ in EXPLICIT_SYNCS:
            self.note(frame, time.perf_counter())
        elif not (is_own(file := frame.f_code.co_filename) or file.endswith("warnings.py")):
            self.last_called = function.__name__ if event == "c_call" else None
            self.last_seen = time.perf_counter()

    def on_warning(self, message: Any, *_: Any) -> None:
        now, frame = time.perf_counter(), sys._getframe(1)
        while frame.f_back and frame.f_code.co_filename.endswith("warnings.py"):
            frame = frame.f_back
        if "synchronizing CUDA operation" in str(message):
            self.note(frame, now)

    def note(self, frame: Any, now: float) -> None:
        name, wait_ms = self.last_called, (now - self.last_seen) * 1000
        # The backward pass hands its warnings over when it ends, so its time is not a wait.
        if name == "run_backward":
            name, wait_ms = "backward", 0.0
        self.sites[(*site_of(frame), EXPLICIT_SYNCS.get(name or "", name))].append(wait_ms)
        self.last_seen = time.perf_counter()

    def watch(self, call: Callable[[], Any]) -> Any:
        mode, python_profiler = torch.cuda.get_sync_debug_mode(), sys.getprofile()
        with warnings.catch_warnings():
            warnings.simplefilter("always")
            warnings.showwarning = self.on_warning
            torch.cuda.set_sync_debug_mode("warn")
            if python_profiler is None:
                sys.setprofile(self.on_python_event)
            try:
                self.last_seen = time.perf_counter()
                return call()
            finally:
                if python_profiler is None:
                    sys.setprofile(None)
                torch.cuda.set_sync_debug_mode(mode)

    def longest(self) -> list[dict[str, Any]]:
        sites = sorted(self.sites.items(), key=lambda item: -sum(item[1]))[:MAX_SYNC_SITES]
        return [
            {**dict(zip(("file", "line", "inside", "call"), site)), "count": len(waits), "waitMs": sum(waits)}
            for site, waits in sites
        ]


def graph_nodes(output: Any) -> list[Any]:
    tensors = filter(torch.is_tensor, walk(output, contents))
    return [each.grad_fn for each in tensors if each.grad_fn is not None]


def watch_call(stopwatch: Stopwatch, call: Callable[[], Any], uncounted_bytes: int | None) -> dict[str, Any]:
    # A replayed CUDA graph returns the same old result each time, and builds nothing.
    for metadata in [node.metadata for node in graph_nodes(stopwatch.output)]:
        metadata["from an earlier call"] = True
    stopwatch.make_ready()
    torch.cuda.reset_peak_memory_stats()
    held_bytes, syncs = torch.cuda.memory_allocated(), SyncWatch()
    stopwatch.output = syncs.watch(call)
    stopwatch.wait_until_idle()
    peak_bytes = torch.cuda.max_memory_allocated()
    roots = [each for each in walk(call, contents_and_captures) if isinstance(each, torch.nn.Module)]
    return {
        "syncs": syncs.longest(),
        "memory": {
            "callMiB": (peak_bytes - held_bytes) / 2**20,
            "peakMiB": None if uncounted_bytes is None else (peak_bytes - uncounted_bytes) / 2**20,
        },
        "autograd": {
            "graph": any("from an earlier call" not in it.metadata for it in graph_nodes(stopwatch.output)),
            "training": any(it.training for root in roots for it in root.modules()) if roots else None,
        },
    }


# ---- side.py
# One workload on its way through the passes. A pair has two such sides.

class Side:
    """A workload, and all that is known of it so far."""

    def __init__(
        self, make: Callable[[], Workload], device: int, flush: CacheFlush | None, paired: bool
    ) -> None:
        self.surroundings = Surroundings() if paired else None
        with self.surroundings.entered() if self.surroundings else contextlib.nullcontext():
            self.workload = make()
            if self.surroundings:
                self.surroundings.modules = self.workload.modules
        self.call, self.flush = self.workload.call, flush
        hook = getattr(self.call, "before_each_run", None)
        if not (hook is None or callable(hook)):
            raise ProbeError(f"before_each_run must be a function, but it is {type(hook).__name__}.")
        self.stopwatch = Stopwatch(device, [step for step in (hook, flush) if step is not None])
        self.timings: list[Timing] = []
        with self.turn():
            first_call = self.stopwatch.time(self.call, first=True)
            self.first_output = Snapshot(self.stopwatch.output)
        self.facts: dict[str, Any] = {"firstCallMs": first_call.wall_ms}

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        surroundings = self.surroundings.entered() if self.surroundings else contextlib.nullcontext()
        with surroundings, self.workload.grad_mode():
            yield

    def add(self, fields: dict[str, Any] | None) -> None:
        for key, value in (fields or {}).items():
            known = self.facts.get(key)
            self.facts[key] = {**known, **value} if isinstance(known, dict) else value

    def run(self) -> Timing:
        with self.turn():
            if self.surroundings:  # The other side has evicted this one from the caches.
                self.stopwatch.time(self.call)
            return self.stopwatch.time(self.call)

    def time_alone(self, options: Options) -> None:
        conditions = self.facts["conditions"]
        obstacles = {
            "launch-blocking": conditions["launchBlocking"],
            "profiled": conditions["profiled"],
            "missed-work": misses_work(self.measurement()),
        }
        samples, facts = None, {"leftOut": next((name for name in obstacles if obstacles[name]), None)}
        if not facts["leftOut"]:
            allowance = (medians(self.timings), len(self.timings), options.budget * 1000 * GPU_ALONE_SHARE)
            result = attempt(
                "Timing the GPU alone", lambda: time_gpu_alone(self.stopwatch, self.call, *allowance)
            )
            samples, facts = result or (None, {"leftOut": "failed"})
        self.add({"samples": {"gpuMs": samples}, "gpuAlone": facts})

    def time_together(self, options: Options) -> None:
        if not self.stopwatch.before_each_run:  # Nothing untimed can come between the calls of a batch.
            allowance = (medians(self.timings).wall_ms, options.budget * 1000 * BATCH_SHARE)
            self.add(
                {"batch": attempt("The batch", lambda: time_batch(self.stopwatch, self.call, *allowance))}
            )

    def check(self) -> None:
        def synchronous_output() -> Snapshot:
            self.stopwatch.time(self.call)
            return Snapshot(self.stopwatch.output)

        timed = Snapshot(self.stopwatch.output)
        verdict = attempt(
            "Checking the output", lambda: check_output(timed, self.first_output, synchronous_output)
        )
        digest, phases = timed.sha256 if timed.tensors else None, self.workload.phases
        self.add({"output": {"check": verdict or "none", "sha256": digest, "notFinite": timed.not_finite()}})
        self.add({"phases": phases and {**phases, "readbackMs": timed.readback_ms}, "software": software()})

    def watch(self) -> None:
        flush_bytes = self.flush.buffer.numel() if self.flush else 0
        uncounted = None if self.surroundings else flush_bytes  # In a pair, the total holds both sides.
        self.add(attempt("Watching a call", lambda: watch_call(self.stopwatch, self.call, uncounted)))
        self.stopwatch.output = None

    def profile(self) -> Trace:
        usual = medians(self.timings)
        # A call of very many launches makes a trace of hundreds of megabytes.
        trace = record_trace(
            self.stopwatch, self.call, 3 if usual.wall_ms < 1000 and usual.submit_ms < 200 else 1
        )
        self.add(typical_call(trace))
        return trace

    def measurement(self) -> dict[str, Any]:
        """The facts so far. What the later passes found may explain or refute the GPU's own clock."""
        facts = without_unknowns(self.facts)
        timeline, alone = facts.get("timeline"), facts.get("gpuAlone", {})
        if alone.get("leftOut") == "held":
            queued = sum(it["count"] for it in timeline["totals"]) if timeline else 0
            if facts.get("syncs") or (timeline and timeline["waits"]["kind"]):
                alone["leftOut"] = "sync"
            elif queued >= 500:
                alone["leftOut"] = "full-queue"
        # Work on a stream that does not wait for the timed one runs beside the spin, unseen.
        gpu_ms = facts["samples"].get("gpuMs")
        if gpu_ms and timeline and any(timeline["work"]["stream"]):  # noqa: SIM102
            if statistics.median(gpu_ms) < 0.9 * timeline["busyUs"] / 1000:
                del facts["samples"]["gpuMs"]
                facts["gpuAlone"] = {"leftOut": "missed-work"}
        return facts


# ---- recording.py
# Runs the passes in order, for one workload or for a pair.

# What Nsight Systems and Nsight Compute set for the programs that they start.
PROFILER_VARIABLES = (
    "CUDA_INJECTION64_PATH",
    "NSYS_PROFILING_SESSION_ID",
    "NV_COMPUTE_PROFILER_PERFWORKS_DIR",
)


def time_sides(sides: list[Side], options: Options, nvml: Nvml) -> tuple[int, Telemetry]:
    order = random.Random()

    def one_round() -> list[Timing]:
        # By chance, so that nothing periodic in the host or the card can favour one side.
        timings = {id(side): side.run() for side in order.sample(sides, len(sides))}
        return [timings[id(side)] for side in sides]

    say("Warming up")
    deadline_ms = now_ms() + options.budget * 1000 * (1 - BATCH_SHARE)
    warmup_runs = warm_up(one_round, options)
    say(f"Timing {options.runs} runs" + (" of each, in alternation" if len(sides) > 1 else ""))
    telemetry = Telemetry(nvml)
    with profiler_range(options.nsight):
        rounds = timed_rounds(one_round, options.runs, deadline_ms, telemetry)
    for side, timings in zip(sides, zip(*rounds)):
        side.timings = list(timings)
    return warmup_runs, telemetry


def heading(workload: Workload, name: str | None, device: int, nvml: Nvml) -> dict[str, Any]:
    return {
        "version": 1,
        "source": "torch",
        "measuredAt": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "device": {
            "name": torch.cuda.get_device_name(device),
            "driver": nvml.driver(),
            "powerLimitW": nvml.power_limit(),
        },
        "workload": {
            "name": name or workload.name,
            "size": workload.size,
            "flops": workload.flops,
            "items": workload.items,
            "fingerprint": workload.fingerprint,
            "inputFingerprint": workload.input_fingerprint,
        },
    }


def note_pair(before: Side, after: Side) -> None:
    one, other = (side.surroundings.switches if side.surroundings else {} for side in (before, after))
    outputs = attempt(
        "Comparing the outputs", lambda: after.first_output.difference_from(before.first_output)
    )
    switches = [name for name in SWITCHES if one.get(name) != other.get(name)]
    shared = {"id": uuid.uuid4().hex, "outputs": outputs, "switches": switches}
    before.add({"pair": {**shared, "side": "before"}})
    after.add({"pair": {**shared, "side": "after"}})


def time_and_check(sides: list[Side], options: Options, device: int, nvml: Nvml, conditions: Any) -> None:
    def in_turn(step: Callable[[Side], Any]) -> None:
        for side in sides:
            with side.turn():
                step(side)

    others_before = nvml.other_processes()
    warmup_runs, telemetry = time_sides(sides, options, nvml)
    others = [count for count in (others_before, nvml.other_processes()) if count is not None]
    idle_stopwatch = Stopwatch(device)
    empty_call = medians([idle_stopwatch.time(lambda: None) for _ in range(EMPTY_CALLS)])
    for side, name in zip(sides, (options.name, options.versus_name)):
        side.facts = {
            **heading(side.workload, name, device, nvml),
            "warmupRuns": warmup_runs,
            **side.facts,
            "samples": dict(zip(("submitMs", "eventMs", "wallMs"), map(list, zip(*side.timings)))),
            "emptyCall": {"eventMs": empty_call.event_ms, "wallMs": empty_call.wall_ms},
            "conditions": {**conditions, "otherProcesses": max(others, default=None)},
        }
    # Straight after the timed runs, while the card is as hot as it was for them.
    in_turn(lambda side: side.time_alone(options))
    in_turn(lambda side: side.time_together(options))
    telemetry.read_if_due()
    in_turn(lambda side: side.add({"telemetry": telemetry.series()}))
    in_turn(Side.check)
    if len(sides) > 1:
        note_pair(*sides)


# Gets the timings and a time limit before the passes that might crash or hang, and is entered around those.
Safeguard = Callable[["list[dict[str, Any]]", float], ContextManager[Any]]


def record(
    makers: list[Callable[[], Workload]], options: Options, safeguard: Safeguard, wants_trace: bool
) -> tuple[list[dict[str, Any]], list[bytes | None]]:
    # Read first: CUDA looks at the environment once, before a workload could change it.
    conditions = {
        "launchBlocking": os.environ.get("CUDA_LAUNCH_BLOCKING", "0") not in ("", "0"),
        "profiled": options.nsight or any(map(os.environ.get, PROFILER_VARIABLES)),
        "cache": options.cache,
    }
    device = open_device(options.device)
    conditions["afterProfiler"] = getattr(torch, PROFILER_MARK, None)
    with torch.cuda.device(device), contextlib.closing(Nvml(device)) as nvml:
        say(f"Preparing the workload on {torch.cuda.get_device_name(device)}")
        torch.cuda.synchronize()  # Creates the context, which is neither set-up nor the first call.
        flush = CacheFlush(device) if options.cache == "cold" else None
        sides = [Side(make, device, flush, len(makers) > 1) for make in makers]
        time_and_check(sides, options, device, nvml, conditions)

        usual = [medians(side.timings) for side in sides]
        patience = max(10, options.budget) + sum(100 * it.submit_ms + 10 * it.wall_ms for it in usual) / 1000
        traces: list[bytes | None] = []
        with safeguard([side.measurement() for side in sides], patience):
            for side in sides:
                with side.turn():
                    side.watch()
            # Last of all, since launches stay slower afterwards. And CUDA serves one profiler at a time.
            for side in [] if conditions["profiled"] else sides:
                say("Recording a timeline under torch.profiler")
                with side.turn():
                    trace = attempt("The pass under torch.profiler", side.profile)
                traces.append(trace.of_calls_only() if trace and wants_trace else None)
        return [side.measurement() for side in sides], traces


# ---- standalone.py
# Measures without the Node runner, as in a notebook: saves the files and prints the verdict.

@contextlib.contextmanager
def time_limit(seconds: float, last_words: Callable[[], None]) -> Iterator[None]:
    def give_up() -> None:
        say("The pass under torch.profiler hangs, so the timings stay without a timeline.")
        last_words()
        remove_trace_draft()
        os._exit(0)

    timer = threading.Timer(seconds, give_up)
    timer.start()
    # For a hang that holds the interpreter's lock, which the timer needs.
    faulthandler.dump_traceback_later(seconds + 5, exit=True, file=2)
    try:
        yield
    finally:
        timer.cancel()
        faulthandler.cancel_dump_traceback_later()


def record_to_files(
    makers: list[Callable[[], Workload]],
    options: Options,
    output: Any,
    save_trace: Any,
    may_exit: bool = False,
) -> list[dict[str, Any]]:
    def for_each_side(path: Any) -> list[Path]:
        return [Path(path), Path(tagged(path, "versus"))][: len(makers)] if path else []

    def write(measurements: list[dict[str, Any]]) -> None:
        for path, measurement in zip(outputs, measurements):
            fields = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in measurement.items())
            write_atomically(path, f"{{\n{fields}\n}}\n".encode())

    def conclude(measurements: list[dict[str, Any]]) -> None:
        print("\n".join(map(verdict, measurements)), flush=True)
        if outputs:
            names = " ".join(map(str, outputs))
            what = "the speed-up and its interval" if len(outputs) > 1 else "all its findings"
            print(f"Wrote {names}. For {what}, run: gpu-timing-explainer report {names}", flush=True)

    def safeguard(measurements: list[dict[str, Any]], patience_seconds: float) -> ContextManager[Any]:
        for path in outputs:
            keep_copy(path)
        write(measurements)
        if outputs:
            say("The timings are saved")
        return (
            time_limit(patience_seconds, lambda: conclude(measurements))
            if may_exit
            else contextlib.nullcontext()
        )

    outputs, trace_paths = for_each_side(output), for_each_side(save_trace)
    if save_trace and options.nsight:
        raise ProbeError("A trace cannot be saved under Nsight: CUDA serves one profiler at a time.")
    if {it.resolve() for it in outputs} & {it.resolve() for it in trace_paths}:
        raise ProbeError("The trace and the measurement need different files.")
    for paths, kind in ((outputs, "a measurement"), (trace_paths, "a trace")):
        for path in paths:
            check_target(path, kind)
    measurements, traces = record(makers, options, safeguard, bool(save_trace))
    write(measurements)
    conclude(measurements)
    for path, trace in zip(trace_paths, traces or [None]):
        if trace is None:
            raise ProbeError(f"torch.profiler gave no trace, so {path} was not written.")
        write_atomically(path, gzip.compress(trace) if path.suffix == ".gz" else trace)
    return measurements


def measure(
    call: Callable[[], Any],
    name: str = "model(x)",
    *,
    output: str | os.PathLike[str] | None = "timings.json",
    save_trace: str | os.PathLike[str] | None = None,
    versus: Callable[[], Any] | None = None,
    **options: Any,
) -> Any:
    """Times `call`, writes the measurement to `output` and returns it. The grad mode is the caller's.

    With `versus`, a second function, it times both in alternation and returns both measurements.
    `options` are those of the command line: device, samples, warmup, warmup_time, budget, cache,
    versus_name and nsight.
    """
    calls = [call] if versus is None else [call, versus]
    if not all(map(callable, calls)):
        raise TypeError("measure() takes the function to time, such as `lambda: model(x)`, not its result.")
    settings = Options(name=name, versus=None if versus is None else f"{name}, changed", **options)
    makers: list[Callable[[], Workload]] = [
        functools.partial(callable_workload, each, str(label), size=settings.size)
        for each, label in zip(calls, (name, settings.versus))
    ]
    measurements = record_to_files(makers, settings, output, save_trace)
    return measurements[0] if versus is None else tuple(measurements)


# ---- command_line.py
# The probe's own command.

def argument_parser() -> argparse.ArgumentParser:
    def sizes(text: str) -> list[int]:
        return [int(each) for each in text.split(",")]

    parser = argparse.ArgumentParser(
        prog="gpu-timing-probe" if IS_PACKAGE else None,
        description="Times GPU code and writes a measurement for gpu-timing-explainer.",
    )
    add, default = parser.add_argument, Options()
    add(
        "--workload", default=default.workload, help="linear, conv or FILE.py:FUNCTION (default: %(default)s)"
    )
    add("--output", default="timings.json", metavar="FILE", help="where to write (default: %(default)s)")
    add("--name", help="what the video calls the workload")
    add("--device", type=int, metavar="INDEX", help="which GPU (default: 0)")
    add("--size", type=sizes, nargs="+", action="extend", help="several sizes give a sweep, NAME.SIZE.json")
    add("--versus", metavar="FILE.py:FUNCTION", help="a second workload, timed in alternation with the first")
    add("--versus-name", metavar="NAME", help="what the video calls that one")
    add("--cache", choices=["warm", "cold"], default=default.cache, help="cold flushes L2 before each run")
    add("--samples", type=int, help=f"timed runs (default: {SAMPLES}; {PAIRED_SAMPLES} with --versus)")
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


def own_command() -> list[str]:
    """Starts this very probe again, whatever other one the working folder may hold."""
    if not IS_PACKAGE:
        return [sys.executable, THIS_FILE]
    path = f"sys.path[:] = [*filter(None, sys.path), {str(Path(OWN_CODE).parent)!r}]"
    return [sys.executable, "-c", f"import sys; {path}; from gpu_timing_probe import main; sys.exit(main())"]


def sweep(arguments: dict[str, Any], sizes: list[int]) -> int:
    """A process for each size: every first call is cold, and no timing follows a profiler."""
    for size in sizes:
        paths = {key: tagged(arguments[key], size) for key in ("output", "save_trace") if arguments[key]}
        command = own_command()
        for key, value in {**arguments, **paths, "size": size}.items():
            if value is not None and value is not False:
                command.append(f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}"))
        if subprocess.run(command, check=False).returncode != 0:
            return 1
    return 0


def main() -> int:
    parser = argument_parser()
    arguments = vars(parser.parse_args())
    for flag in ("--workload", "--versus", "--output", "--save-trace"):
        if [each.partition("=")[0] for each in sys.argv].count(flag) > 1:
            parser.error(f"{flag} is given twice, and takes one value")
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
        record_to_files(workload_makers(options), options, output, trace, may_exit=True)
    except KeyboardInterrupt:
        say("Stopped.")
        return 130
    except (Exception, SystemExit) as error:
        say(f"Error: {explained(error)}")
        return 1
    return 0


# ---- serving.py
# Answers the Node runner, on this machine or behind ssh.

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

    @contextlib.contextmanager
    def safeguard(measurements: list[dict[str, Any]], patience_seconds: float) -> Iterator[None]:
        reply(results=measurements, moreWithinSeconds=patience_seconds)
        yield

    try:
        options = Options(**request["options"])
        makers = workload_makers(options)
        say("Loading PyTorch")
        measurements, traces = record(makers, options, safeguard, request["wantsTrace"])
        packed = [trace and base64.b64encode(gzip.compress(trace, 3)).decode() for trace in traces]
        reply(results=measurements, traces=packed)
    except (Exception, SystemExit) as error:
        failure = explained(error)
        reply(failure=str(failure), cause=failure.cause)


# ---- __main__.py
# Runs the probe as a program.

if __name__ == "__main__":
    sys.exit(main())
