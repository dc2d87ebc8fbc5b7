# Generated from src/probe/python/gpu_timing_probe by `npm run probe`. Edit the modules there, not this file.
# Copy it anywhere, and import it or run it: python gpu_timing_probe.py --workload model.py:make
import importlib.util
import sys

PACKAGE = "gpu_timing_probe"
SOURCES = {}

SOURCES["__init__"] = r'''"""Times GPU code, records where the time goes, and writes a measurement for gpu-timing-explainer.

It needs Python 3.8 and PyTorch, nothing else.

    from gpu_timing_probe import measure
    measure(lambda: model(x), name="My model")

It records facts and prints a short verdict. `gpu-timing-explainer report` gives all the findings.
"""

from .basics import ProbeError
from .command_line import main
from .serving import serve
from .standalone import measure

__all__ = ["ProbeError", "main", "measure", "serve"]
'''

SOURCES["__main__"] = r'''"""Runs the probe as a program."""

import sys

from .command_line import main

if __name__ == "__main__":
    sys.exit(main())
'''

SOURCES["basics"] = r'''"""Small things that most modules need: PyTorch itself, the error for users, messages and the clock."""

from __future__ import annotations

import sys
import time
from typing import Any, Callable, TypeVar

SEED = 0
MAX_NAME_LENGTH = 120
WINDOWS = sys.platform == "win32"

T = TypeVar("T")


class LazyTorch:
    """Imports PyTorch on first use, so that --help and mistakes in the options do not wait for it."""

    def __getattr__(self, name: str) -> Any:
        return getattr(__import__("torch"), name)


torch: Any = LazyTorch()


class ProbeError(Exception):
    """A failure that the user can mend. The Node runner adds advice by its `cause`, such as "no-gpu"."""

    def __init__(self, message: str, cause: str = "other") -> None:
        super().__init__(message)
        self.cause = cause


def say(text: str) -> None:
    """Prints a message for the user. Standard output is kept for results."""
    print(text, file=sys.stderr, flush=True)


def now_ms() -> float:
    return time.perf_counter() * 1000


def drop_unknown_fields(facts: T) -> T:
    """Copies facts for saving: without the fields that are None or empty dicts, and with six decimals."""

    def clean(value: Any) -> Any:
        if isinstance(value, dict):
            fields = {key: clean(item) for key, item in value.items()}
            return {key: item for key, item in fields.items() if item is not None} or None
        if isinstance(value, list):
            return [clean(item) for item in value]
        return round(value, 6) if isinstance(value, float) else value

    return clean(facts)


def say_part_failed(title: str, error: Exception) -> None:
    say(f"{title} failed, so that part stays unknown: {error}")


def run_optional_part(title: str, part: Callable[..., T], *arguments: Any) -> T | None:
    """If the part fails, the user is told, and the measurement goes on without its result."""
    try:
        return part(*arguments)
    except Exception as error:
        say_part_failed(title, error)
        return None
'''

SOURCES["built_in"] = r'''"""Builds the two workloads that need no file: `linear` and `conv`."""

from __future__ import annotations

import functools
import hashlib
import math
from typing import Any, Callable

from .basics import SEED, now_ms, torch
from .fingerprints import add_to_digest, hash_values
from .workload import Workload


def build_seeded_workload(
    model: Any, batch: Any, started_ms: float, *, name: str, size: int, flops: int
) -> Workload:
    """Fills a model and its batch from the CPU's generator: the GPU's gives other numbers on other cards."""
    # Drawing every number would take seconds, so they repeat. The period is prime, so no two rows are equal.
    period = 1_048_583
    generator = torch.Generator(device="cpu").manual_seed(SEED)
    digest = hashlib.sha256()
    upload_ms = 0.0
    for tensor in [batch, *model.parameters()]:
        length = tensor.numel()
        # Weights shrink with the square root of their fan-in. The scale is a power of two, which is exact,
        # so every processor makes the same bits.
        scale = 2.0 if tensor is batch else 4 / 2 ** ((length // tensor.shape[0]).bit_length() // 2)
        drawn = torch.rand([min(length, period)], generator=generator, device="cpu").sub_(0.5).mul_(scale)
        add_to_digest(digest, tensor.shape, drawn)
        values = drawn.repeat(math.ceil(length / period))[:length].view(tensor.shape)
        torch.cuda.synchronize()
        upload_started_ms = now_ms()
        tensor.detach().copy_(values)
        torch.cuda.synchronize()
        upload_ms += now_ms() - upload_started_ms
    return Workload(
        functools.partial(model.eval(), batch),
        name,
        grad_mode=torch.no_grad,
        items=batch.shape[0],
        fingerprint=hash_values("torch", name),
        input_fingerprint=digest.hexdigest(),
        phases={"setupMs": now_ms() - started_ms - upload_ms, "uploadMs": upload_ms},
        size=size,
        flops=flops,
    )


def build_linear_workload(size: int = 8192) -> Workload:
    started_ms = now_ms()
    rows = 2 * size
    model = torch.nn.Linear(size, size, device="cuda")
    batch = torch.empty((rows, size), device="cuda")
    name = f"Linear {size}, batch {rows}, fp32"
    return build_seeded_workload(model, batch, started_ms, name=name, size=size, flops=2 * rows * size * size)


def build_conv_workload(size: int = 128) -> Workload:
    started_ms = now_ms()
    nn, channels = torch.nn, [3, 64, 128, 256, 512]
    image_size, classes = 224, 1000
    batch = torch.empty((size, channels[0], image_size, image_size), device="cuda")
    layers: list[Any] = []
    flops = 2 * channels[-1] * classes
    for inputs, outputs in zip(channels, channels[1:]):
        layers += [nn.Conv2d(inputs, outputs, 3, stride=2, padding=1, device="cuda"), nn.ReLU(inplace=True)]
        image_size //= 2
        flops += 2 * 9 * inputs * outputs * image_size * image_size
    head = [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(channels[-1], classes, device="cuda")]
    name = f"ConvNet, batch {size}"
    return build_seeded_workload(
        nn.Sequential(*layers, *head), batch, started_ms, name=name, size=size, flops=flops * size
    )


BUILT_IN_WORKLOADS: dict[str, Callable[..., Workload]] = {
    "linear": build_linear_workload,
    "conv": build_conv_workload,
}
'''

SOURCES["call_stack"] = r'''"""Tells the user's frames of a stack from the libraries' and from the probe's own."""

from __future__ import annotations

import inspect
import os
import re
import sys
import sysconfig
from typing import Any, Iterator, NamedTuple

from .basics import MAX_NAME_LENGTH
from .masking import mask_statement
from .private_text import mask_file_name, mask_private_text
from .schema import SourceLine
from .statements import read_source, read_statements

STANDARD_LIBRARY = sysconfig.get_path("stdlib")
INSTALLED = re.compile(r"(?:site|dist)-packages[/\\][^/\\]+")
NOTEBOOK_CELL = re.compile(r"ipython-input-|ipykernel_\d+[/\\]")
# Code that a compiler or exec() wrote. A cell's name and the prompt's are in angle brackets too.
GENERATED_CODE = re.compile(r"^<(?!ipython-input|python-input|stdin)|torchinductor_")
# compile() takes any text as a file's name, even a URL, so only names of these forms are saved.
FILE_NAME = re.compile(r"<[\w-]+>|[^<>?:@]+")
FUNCTION_NAME = re.compile(r"[\w.<>]+")
UNNAMED = "<generated>"
# The folder of the probe's modules. It may also be the single file that carries them, or "<probe>" over ssh.
PROBE_FOLDER = os.path.dirname(__file__)


def is_probe_file(filename: str) -> bool:
    return PROBE_FOLDER in (filename, os.path.dirname(filename))


class StackFrame(NamedTuple):
    """A copy of a frame's position, since the frame itself changes as the code runs on."""

    code: Any
    line: int
    module: str


def copy_frame(frame: Any) -> StackFrame:
    return StackFrame(frame.f_code, frame.f_lineno or 0, str(frame.f_globals.get("__name__")))


def list_frames(frame: Any) -> Iterator[Any]:
    """Lists the running frames from `frame` outwards, up to the script's top level."""
    while frame:
        yield frame
        is_script = frame.f_code.co_name == "<module>" and frame.f_globals is vars(sys.modules["__main__"])
        frame = None if is_script else frame.f_back


def copy_stack(frame: Any) -> tuple[StackFrame, ...]:
    """Copies the stack from `frame` outwards, up to the probe's own code."""
    stack = []
    while frame and not is_probe_file(frame.f_code.co_filename):
        stack.append(copy_frame(frame))
        frame = frame.f_back
    return tuple(stack)


def is_standard_library(frame: StackFrame) -> bool:
    file = frame.code.co_filename
    return file.startswith((STANDARD_LIBRARY, "<frozen ")) and not INSTALLED.search(file)


def find_package(frame: StackFrame) -> str | None:
    """Names the installed package of this code, or is empty outside any. None means that no user wrote it."""
    # This goes by the module's name, because a script may not have imported PyTorch yet.
    file, is_pytorch = frame.code.co_filename, frame.module.partition(".")[0] == "torch"
    if GENERATED_CODE.search(file) or is_pytorch or is_standard_library(frame):
        return None
    return "".join(INSTALLED.findall(file))


def find_user_frames(stack: tuple[StackFrame, ...]) -> list[int]:
    """Gives the indices of the user's frames in the stack, the innermost first."""
    packages = {place: name for place, name in enumerate(map(find_package, stack)) if name is not None}
    # If all the code is installed, the user's package is the one that the timed function belongs to.
    users_package = "" if "" in packages.values() else next(reversed(packages.values()), "")
    return [place for place, package in packages.items() if package == users_package]


def keep_if_plain(name: str, form: re.Pattern[str]) -> str:
    return name[:MAX_NAME_LENGTH] if form.fullmatch(name) else UNNAMED


def find_function_name(frame: StackFrame) -> str:
    """Gives the name with its class, such as GradScaler.step."""
    name = getattr(frame.code, "co_qualname", None)
    if name is None:  # Before Python 3.11, the class has to be looked for.
        name = frame.code.co_name
        for owner in list(getattr(sys.modules.get(frame.module), "__dict__", {}).values()):
            method = vars(owner).get(name) if issubclass(type(owner), type) else None
            if method and getattr(inspect.unwrap(method), "__code__", None) is frame.code:
                name = f"{owner.__name__}.{name}"
                break
    return mask_private_text(keep_if_plain(name.rpartition("<locals>.")[2], FUNCTION_NAME))


def is_public_function(frame: StackFrame) -> bool:
    is_generated = GENERATED_CODE.search(frame.code.co_filename.replace("<frozen ", ""))
    return not (frame.code.co_name[0] in "_<" or frame.code.co_flags & inspect.CO_NESTED or is_generated)


def list_public_functions(library_frames: tuple[StackFrame, ...]) -> list[str]:
    """Lists the public functions, the innermost first. A standard one counts only if the user called it."""
    return [
        find_function_name(frame)
        for frame in library_frames
        if is_public_function(frame) and (frame is library_frames[-1] or not is_standard_library(frame))
    ]


def mask_file(file: str) -> str:
    if not NOTEBOOK_CELL.search(file):
        return mask_file_name(keep_if_plain(re.split(r"[/\\]", file)[-1], FILE_NAME))
    try:
        return sys.modules["IPython"].get_ipython().compile.format_code_name(file)[1]
    except (KeyError, AttributeError, TypeError):  # An old IPython does not number its cells.
        return "cell"


def describe_line(frame: StackFrame, with_text: bool) -> SourceLine:
    """Describes the whole statement that the frame is in, under the number of its first line."""
    file = frame.code.co_filename
    statement = read_statements(file)[frame.line]
    return {
        "file": mask_file(file),
        "line": statement.first_line,
        "function": find_function_name(frame),
        "text": mask_statement(read_source(file), statement.first_line, statement.last_line)
        if with_text
        else None,
    }
'''

SOURCES["call_tree"] = r'''"""Holds what a traced call did, as a tree of the user's lines and the library functions that they called.

A line that runs again in the same place adds to the same node, so the tree does not grow with the runs.
"""

from __future__ import annotations

from typing import Iterator, NamedTuple

from .call_stack import StackFrame, find_function_name
from .schema import CpuActivity
from .statements import Statement

DATA_LOADER = "torch.utils.data.dataloader"
# A function whose full name starts like this shows what the CPU is busy with.
ACTIVITIES: dict[CpuActivity, tuple[str, ...]] = {
    "loader": (f"{DATA_LOADER}._SingleProcessDataLoaderIter.",),
    "loader-workers": (f"{DATA_LOADER}._MultiProcessingDataLoaderIter.",),
    "dynamo": ("torch._dynamo.convert_frame._compile", "torch._inductor.compile_fx.compile_fx"),
    "triton": ("triton.compiler.compiler.compile",),
    "triton-autotune": ("triton.runtime.autotuner.Autotuner._bench",),
    "jax": ("jax._src.compiler.", "jax._src.interpreters.mlir.", "jax._src.interpreters.partial_eval.trace_"),
}


def find_activity(frame: StackFrame) -> CpuActivity | None:
    if frame.module == "torch.optim.optimizer":  # PyTorch wraps the step of every optimizer in this function.
        return "optimizer" if frame.code.co_name == "wrapper" else None
    if not frame.module.startswith(("torch.", "triton.", "jax.")):
        return None
    name = f"{frame.module}.{find_function_name(frame)}"
    return next((activity for activity, prefixes in ACTIVITIES.items() if name.startswith(prefixes)), None)


class LibraryCall(NamedTuple):
    # A private function has no name.
    name: str | None
    activity: CpuActivity | None


class ModelCall(NamedTuple):
    module_id: int
    name: str
    batch: int | None


class CallNode:
    __slots__ = (
        "activity",
        "children",
        "depth",
        "in_model",
        "label",
        "line",
        "parent",
        "repeats",
        "runs",
        "seconds",
    )

    def __init__(self, parent: CallNode | None, label: Statement | LibraryCall | ModelCall | None) -> None:
        self.parent, self.label = parent, label
        self.children: dict[object, CallNode] = {}
        self.depth: int = parent.depth + 1 if parent else 0
        # This is the node of the innermost of the user's lines, which may be this node itself.
        self.line: CallNode | None = self if isinstance(label, Statement) else parent and parent.line
        # The outermost activity counts, since Dynamo calls Triton.
        self.activity: CpuActivity | None = (parent and parent.activity) or getattr(label, "activity", None)
        # Whether a module is running under the innermost line.
        self.in_model: bool = isinstance(label, ModelCall) or bool(
            parent and parent.in_model and self.line is not self
        )
        # The time is without that of the children. A repeat is a round of a loop within one statement.
        self.seconds, self.runs, self.repeats = 0.0, 0, 0

    def find_child(self, label: Statement | LibraryCall | ModelCall) -> CallNode:
        return self.children.get(label) or self.children.setdefault(label, CallNode(self, label))

    def walk(self) -> Iterator[CallNode]:
        yield self
        for child in self.children.values():
            yield from child.walk()

    def list_path(self) -> Iterator[CallNode]:
        """Lists this node and those above it, the innermost first."""
        node: CallNode | None = self
        while node:
            yield node
            node = node.parent

    @property
    def statement(self) -> Statement | None:
        """The innermost of the user's statements."""
        return self.line.label if self.line and isinstance(self.line.label, Statement) else None
'''

SOURCES["checkpoints"] = r'''"""Keeps the checkpoints that a measured script overwrites or removes, since its own model is barely trained.

The functions that write files are wrapped. An audit hook would see more, but Python calls one at every id(),
which would slow the steps that are being timed.
"""

from __future__ import annotations

import builtins
import contextlib
import functools
import importlib
import io
import os
import pathlib
import shutil
import sys
import time
from pathlib import Path
from typing import Any, Callable

from .basics import say
from .history import reserve_dated_path

# Python's own functions also write logs and caches, so there a checkpoint is known by one of these endings.
CHECKPOINT_ENDINGS = (".pt", ".pth", ".pth.tar", ".ckpt", ".safetensors", ".bin", ".pkl", ".npz")


class GuardedFunction:
    """Runs `guard` before a function. It is a class because, like open(), it must never bind as a method."""

    def __init__(self, function: Callable[..., Any], guard: Callable[..., None]) -> None:
        functools.update_wrapper(self, function)
        self.function, self.guard = function, guard

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        self.guard(*args, **kwargs)
        return self.function(*args, **kwargs)

    def __reduce__(self) -> str:
        """Pickles it by name, as pool.map(os.remove, files) needs."""
        return self.function.__name__


def add_guard(owner: Any, name: str, guard: Callable[..., None]) -> None:
    if hasattr(owner, name):
        guarded = GuardedFunction(getattr(owner, name), guard)
        guarded.__module__ = owner.__name__
        setattr(owner, name, guarded)


class CheckpointKeeper:
    """Copies a file to `history` before the script first changes it."""

    def __init__(self, history: Path) -> None:
        self.history = history
        self.seen: set[Path] = set()

    def keep(self, target: Any, *_: Any, **__: Any) -> None:
        path = Path(os.path.realpath(target)) if isinstance(target, (str, os.PathLike)) else None
        if not path or path in self.seen:
            return
        if os.path.isfile(path):
            # If this fails, so does the script's own call, and the earlier file stays.
            copy = reserve_dated_path(self.history, path.name, time.time())
            self.seen.add(copy.resolve())
            shutil.copy2(path, copy)
            say(f"The script replaces or removes {path}, so the earlier file is kept as {copy}")
        self.seen.add(path)

    def keep_checkpoints(self, *targets: Any, **named_targets: Any) -> None:
        for target in (*targets, *named_targets.values()):
            if isinstance(target, (str, os.PathLike)) and os.fsdecode(target).endswith(CHECKPOINT_ENDINGS):
                self.keep(target)

    def keep_folder(self, path: Any, *_: Any, **__: Any) -> None:
        for folder, _folders, names in os.walk(path):
            self.keep_checkpoints(*(os.path.join(folder, name) for name in names))

    def guard_files(self) -> None:
        """Call this before the script starts, since the script may import these functions by name."""

        def before_open(file: Any = None, mode: Any = "r", *_: Any, **__: Any) -> None:
            if "w" in str(mode):
                self.keep_checkpoints(file)

        # Before Python 3.11, pathlib holds references of its own to these functions.
        old_pathlib = getattr(pathlib, "_NormalAccessor", None)
        for owner in (builtins, io, old_pathlib):
            add_guard(owner, "open", before_open)
        for owner in (os, old_pathlib):
            for name in ("rename", "replace", "remove", "unlink"):
                add_guard(owner, name, self.keep_checkpoints)
        # This removes each file by its bare name, so the guard of os.unlink cannot find it.
        add_guard(shutil, "rmtree", self.keep_folder)
        # safetensors writes from Rust. Importing it does not import PyTorch.
        with contextlib.suppress(ImportError):
            add_guard(importlib.import_module("safetensors"), "serialize_file", self.keep_checkpoints)

    def guard_torch_save(self) -> None:
        """torch.save() writes from C++. The script may hold it already, so a function under it is wrapped."""
        add_guard(sys.modules.get("torch.serialization"), "_open_zipfile_writer", self.keep)
'''

SOURCES["clocks"] = r'''"""Decides which of a measurement's clocks to trust.

These rules repeat src/analysis/clocks.ts, which explains each threshold, for machines without Node.
test/probe/timeline.test.ts runs both on the same cases.
"""

from __future__ import annotations

import statistics
from typing import Literal

from .schema import Measurement

Clock = Literal["submitMs", "eventMs", "wallMs", "gpuMs", "freeMs"]

# The wall time may exceed the event time by the cost of a sync, and by the drift between two crystals.
SYNC_ALLOWANCE_MS, CLOCK_SKEW = 0.15, 100e-6
# On a shared GPU, a run may also wait this long for another process's time slice.
TIME_SLICE_MS = 5
# A run that ends this long after its events has waited for its turn. Fewer runs may all have been lucky.
TURN_MS, TURN_RUNS = 0.25, 10
# Rounding, or a coarse timer, can put this much between two clocks.
SLACK_SHARE, SLACK_MS = 0.05, 0.02
# The events around a shorter call mostly time its launch.
TOO_SHORT_MS = 0.05


def compute_median_ms(measurement: Measurement, clock: Clock) -> float:
    return statistics.median(measurement["samples"].get(clock) or [])


def compute_clock_gaps(measurement: Measurement) -> list[float]:
    """Gives, for each run, by how much the wall time exceeds the event time."""
    samples = measurement["samples"]
    return [wall_ms - event_ms for wall_ms, event_ms in zip(samples["wallMs"], samples["eventMs"])]


def has_missed_work(measurement: Measurement) -> bool:
    """Whether the GPU kept working after the end event, as it does with work on another stream."""
    gaps = compute_clock_gaps(measurement)
    empty_call_ms = measurement["emptyCall"]["wallMs"] if "emptyCall" in measurement else 0
    allowance_ms = max(
        SYNC_ALLOWANCE_MS, compute_median_ms(measurement, "eventMs") * CLOCK_SKEW, 2 * empty_call_ms
    )

    def do_gaps_exceed(limit_ms: float) -> bool:
        # A busy host returns late from some syncs, while missed work lengthens nearly all of them.
        lower_quartile = statistics.quantiles(gaps, method="inclusive")[0] if len(gaps) > 1 else gaps[0]
        return lower_quartile > limit_ms or statistics.median(gaps) > 2 * limit_ms

    if not do_gaps_exceed(allowance_ms):
        return False
    if not count_other_processes(measurement) or do_gaps_exceed(allowance_ms + TIME_SLICE_MS):
        return True
    # On a shared GPU, a batch waits for its turn only once, but misses work with every call.
    if "batch" not in measurement:
        return False
    batch = measurement["batch"]
    calls, wall_ms = batch.get("calls"), batch.get("wallMs")
    return bool(calls and wall_ms and wall_ms - batch["eventMs"] > allowance_ms + TIME_SLICE_MS / calls)


def count_other_processes(measurement: Measurement) -> int:
    return measurement.get("conditions", {}).get("otherProcesses") or 0


def is_gpu_shared(measurement: Measurement) -> bool:
    """Another process spoils the times only if it is busy, which shows as a run that waited for its turn."""
    gaps = compute_clock_gaps(measurement)
    return count_other_processes(measurement) > 0 and (len(gaps) < TURN_RUNS or max(gaps) > TURN_MS)


def choose_clock(measurement: Measurement) -> Clock | None:
    """Gives None where the clocks contradict each other: the wall time must enclose the other two."""
    event_ms, wall_ms = compute_median_ms(measurement, "eventMs"), compute_median_ms(measurement, "wallMs")
    if max(compute_median_ms(measurement, "submitMs"), event_ms) > wall_ms * (1 + SLACK_SHARE) + SLACK_MS:
        return None
    if has_missed_work(measurement):
        return "wallMs"
    return "gpuMs" if event_ms < TOO_SHORT_MS and measurement["samples"].get("gpuMs") else "eventMs"
'''

SOURCES["command_line"] = r'''"""Parses the probe's own command line, for when it runs without Node."""

from __future__ import annotations

import argparse
import json
import os
import signal
import subprocess
import sys
import uuid

from .basics import say
from .call_stack import PROBE_FOLDER
from .cures import CURES
from .destination import Destination
from .failures import explain_error
from .loading import resolve_workloads
from .options import PAIRED_SAMPLES, SAMPLES, TRIAL_SECONDS, WAIT_SECONDS, Options
from .serving import serve
from .standalone import record_script_to_files, record_to_files, tune_to_files
from .workers import build_probe_command


def build_argument_parser() -> argparse.ArgumentParser:
    def parse_sizes(text: str) -> list[int]:
        return [int(size) for size in text.split(",")]

    parser = argparse.ArgumentParser(
        prog=None if os.path.isfile(PROBE_FOLDER) else "gpu-timing-probe",
        description="Times GPU code and writes a measurement for gpu-timing-explainer.",
    )
    add = parser.add_argument
    add("--workload", help=f"linear, conv or FILE.py:FUNCTION (default: {Options.workload})")
    add("--output", default="timings.json", metavar="FILE", help="where to write (default: %(default)s)")
    add("--name", help="what the video calls the workload")
    add("--device", type=int, metavar="INDEX", help="which GPU (default: 0)")
    add(
        "--size",
        type=parse_sizes,
        nargs="+",
        action="extend",
        help="several sizes give a sweep, NAME.SIZE.json",
    )
    add("--versus", metavar="FILE.py:FUNCTION", help="a second workload, timed in alternation with the first")
    add("--versus-name", metavar="NAME", help="what the video calls that one")
    add("--tune", action="store_true", help="try the cures, and save the winner as NAME.versus.json")
    add("--cures", metavar="LIST", help=f"try only these, with commas between: {', '.join(CURES)}")
    add("--trial-time", type=float, metavar="SECONDS", help=f"limit of one trial (default: {TRIAL_SECONDS})")
    add("--jobs", type=int, metavar="N", help="most trials to prepare at once (default: by the cores)")
    add("--step", metavar="FILE:LINE", help="a script's step lasts from one run of this line to the next")
    add(
        "--wait",
        type=float,
        metavar="SECONDS",
        help=f"limit of the wait for a step (default: {WAIT_SECONDS})",
    )
    add("--cache", choices=["warm", "cold"], help="cold flushes L2 before each run")
    add("--samples", type=int, help=f"timed runs (default: {SAMPLES}; {PAIRED_SAMPLES} with --versus)")
    add("--warmup", type=int, help=f"least warm-up runs (default: {Options.warmup})")
    add("--warmup-time", type=float, metavar="SECONDS", help="least warm-up (default: 1; 0 with --warmup 0)")
    add("--budget", type=float, metavar="SECONDS", help=f"time limit (default: {Options.budget:g})")
    add("--no-source", action="store_true", help="keep the text of your lines out of the file")
    add("--save-trace", metavar="FILE", help="keep the torch.profiler trace")
    add("--nsight", action="store_true", help="start and stop the CUDA profiler around the timed runs")
    add("script", nargs=argparse.REMAINDER, help="an unedited script to measure, and then its own arguments")
    # run_sweep() gives each of its processes the sweep's id, and the one size to measure.
    add("--sweep-size", nargs=2, help=argparse.SUPPRESS)
    return parser


def run_sweep(sizes: list[int]) -> int:
    """Gives each size a process, so that its first call is cold and no earlier profiler slows it."""
    command = [*build_probe_command(), *sys.argv[1:], "--sweep-size", uuid.uuid4().hex]
    return int(any(subprocess.run([*command, str(size)], check=False).returncode for size in sizes))


def main() -> int:
    if sys.argv[1:] == ["--serve"]:  # This process is a worker of --tune.
        serve(json.loads(sys.stdin.buffer.readline()))
        return 0
    parser = build_argument_parser()
    given = {key: value for key, value in vars(parser.parse_args()).items() if value is not None}
    script = given["script"] = given["script"][given["script"][:1] == ["--"] :] or None
    if script and not script[0].endswith(".py"):
        parser.error(f"{script[0]} belongs to no option, and is no script. A function goes after --workload")
    own_arguments = sys.argv[: len(sys.argv) - len(script or ())]
    for flag in ("--workload", "--versus", "--output", "--save-trace"):
        if [argument.partition("=")[0] for argument in own_arguments].count(flag) > 1:
            parser.error(f"{flag} is given twice, and takes one value")
    sizes = list(dict.fromkeys(size for group in given.pop("size", []) for size in group))
    recording_id, sweep_size = given.pop("sweep_size", (uuid.uuid4().hex, None))
    # The paths are made absolute, because a workload may change the working folder.
    output, trace = (
        path and os.path.abspath(path) for path in (given.pop("output"), given.pop("save_trace", None))
    )
    try:
        options = Options(size=int(sweep_size) if sweep_size else min(sizes, default=None), **given)
    except ValueError as error:
        parser.error(str(error))
    if options.tune and (trace or not output):
        parser.error("--tune needs an --output, and cannot go with --save-trace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if len(sizes) > 1 and not sweep_size:
            return run_sweep(sizes)
        workload_count = 2 if options.tune or options.versus else 1
        files = Destination(output, trace, workload_count, recording_id, options.size if sweep_size else None)
        if options.script:
            return record_script_to_files(options, files)
        if options.tune:
            tune_to_files(options, files)
        else:
            record_to_files(resolve_workloads(options), options, files, may_exit=True)
    except KeyboardInterrupt:
        say("Stopped.")
        return 130
    except (Exception, SystemExit) as error:
        say(f"Error: {explain_error(error)}")
        return 1
    return 0
'''

SOURCES["cure_lines"] = r'''"""Builds the lines of Python that apply a cure.

This very text is run in a trial, and printed for the user to paste.

The text must be right in a real program, where inputs change and results are kept. It must not define a name
that such a program is likely to use, and it may use only the public interfaces of PyTorch.
"""

from __future__ import annotations

from textwrap import dedent

from .workload_facts import WorkloadFacts

# The cache of casts would keep old weights after an update.
AUTOCAST = 'torch.autocast("cuda", torch.{dtype}, cache_enabled=False)'
# cuDNN's recurrent layers return fp16 even under bf16.
WIDENED = "y.float() if torch.is_tensor(y) and y.dtype in (torch.bfloat16, torch.float16) else y"

WIDENING_HELPER = dedent(f"""\
    def to_fp32(y):
        if isinstance(y, dict):
            for key in y:
                y[key] = to_fp32(y[key])
        elif isinstance(y, (list, tuple)):
            y = getattr(y, "_make", type(y))([to_fp32(item) for item in y])
        return {WIDENED}""")

# A default argument keeps the old function, so the lines take no name and do no harm if they run twice.
ROUNDED_CALL = dedent(f"""\
    def call(*args, plain=call, **kwargs):
        with {AUTOCAST}:
            return %s""")

REPLAYED_CALL = dedent("""\
    def call(*args, replay=torch.compile(call, {arguments}), **kwargs):
        return {copied}  # The next replay overwrites its result.""")

# The wrapper keeps the forward's name and signature, by which pickle and transformers know it.
ROUNDED_FORWARD = dedent(f"""\
    def in_{{name}}(forward):
        @functools.wraps(forward)
        def rounded(*args, **kwargs):
            with {AUTOCAST}:
                y = forward(*args, **kwargs)
            return %s
        return rounded""")


def add_imports(lines: list[str]) -> list[str]:
    needed = [name for name in ("copy", "functools") if any(f"{name}." in line for line in lines)]
    return [*(f"import {name}" for name in needed), *lines]


def apply_to_each_model(line: str, facts: WorkloadFacts) -> list[str]:
    if facts.has("several-models"):
        return ["for each_model in models:  # Your networks.", "    " + line.replace("model", "each_model")]
    return [line]


def wrap_each_forward(wrapper: str, facts: WorkloadFacts) -> list[str]:
    """Binds the wrapped forward as a method, so that a deep copy of the model runs on its own weights."""
    as_method = f"{wrapper % 'model.forward.__func__'}.__get__(model)"
    wrapped = wrapper % "model.forward" if facts.has("wrapped-forward") else as_method
    return apply_to_each_model(f"model.forward = {wrapped}", facts)


def build_autocast_lines(name: str, dtype: str, facts: WorkloadFacts) -> list[str]:
    """The result is widened again, so that the code after it gets the type that it got before."""

    def fill(*templates: str) -> list[str]:
        return "\n".join(templates).format(name=name, dtype=dtype).splitlines()

    if facts.trains:  # Autocast must not reach the backward pass, so only the forward pass is wrapped.
        is_simple = facts.has("forwards-return-one-tensor")
        helpers = (
            [ROUNDED_FORWARD % WIDENED] if is_simple else [WIDENING_HELPER, ROUNDED_FORWARD % "to_fp32(y)"]
        )
        return [*fill(*helpers), *wrap_each_forward(f"in_{name}(%s)", facts)]
    if facts.lacks("returns-fp32"):
        return fill(f"call = {AUTOCAST}(call)")
    if facts.has("returns-one-tensor"):
        return fill(ROUNDED_CALL % "plain(*args, **kwargs).float()")
    return fill(WIDENING_HELPER, ROUNDED_CALL % "to_fp32(plain(*args, **kwargs))")


# Without fallback_random the compiler draws other random numbers, and the outputs cannot be compared.
def build_compile_lines(facts: WorkloadFacts) -> list[str]:
    options = ', options={"fallback_random": True}' if facts.has("draws") else ""
    # In training only the forward is compiled, since an optimizer would compile anew for each learning rate.
    return (
        wrap_each_forward(f"torch.compile(%s{options})", facts)
        if facts.trains
        else [f"call = torch.compile(call{options})"]
    )


def build_replay_lines(arguments: str, facts: WorkloadFacts) -> list[str]:
    copying = "%s.clone()" if facts.has("returns-one-tensor") else "copy.deepcopy(%s)"
    return REPLAYED_CALL.format(arguments=arguments, copied=copying % "replay(*args, **kwargs)").splitlines()


def build_reduce_overhead_lines(facts: WorkloadFacts) -> list[str]:
    seeded = 'options={"triton.cudagraphs": True, "fallback_random": True}'
    return build_replay_lines(seeded if facts.has("draws") else 'mode="reduce-overhead"', facts)


def build_graph_lines(facts: WorkloadFacts) -> list[str]:
    return build_replay_lines('backend="cudagraphs"', facts)
'''

SOURCES["cures"] = r'''"""The cures that --tune tries: when each is skipped, and which lines of Python apply it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable, Literal, Sequence

from .cure_lines import (
    add_imports,
    apply_to_each_model,
    build_autocast_lines,
    build_compile_lines,
    build_graph_lines,
    build_reduce_overhead_lines,
)
from .schema import TunedCure
from .workload_facts import MUCH_IDLE_SHARE, SOME_IDLE_SHARE, WorkloadFacts

ALREADY_DONE = "the code does this already"
OLD_CARD = "it needs an Ampere card or newer"
NO_CONVOLUTION = "no 2D convolution runs in the default layout"
NO_MODULE = "the function refers to no nn.Module"
TRAINS = "it would break a training step"
NO_RESULT = "the call returns no result, so lost work would go unnoticed"
NO_FORWARD = f"in training it goes round a forward pass, and {NO_MODULE}"

NO_FP32 = "no heavy work that it speeds up is in fp32"
GPU_BOUND = "launches do not set the pace"
COVERED = "a related cure ran in its place"
# These reasons only say that little is to be gained, so a cure that --cures names is tried in spite of them.
WEAK_REASONS = (NO_FP32, GPU_BOUND, COVERED)


@dataclass(frozen=True)
class Cure:
    title: str
    # Two cures can be combined unless they change the same thing.
    changes: set[Literal["layout", "precision", "launches", "kernels", "autograd"]]
    # Gives each reason to skip the cure, and whether it holds. The first that holds is reported.
    reasons_to_skip: Callable[[WorkloadFacts], dict[str, bool]]
    build_lines: Callable[[WorkloadFacts], list[str]]


def list_reasons_against_graph(facts: WorkloadFacts) -> dict[str, bool]:
    return {
        ALREADY_DONE: facts.is_graphed,
        TRAINS: facts.trains,
        "the call waits for the GPU, which a graph cannot hold": bool(facts.measurement.get("syncs")),
        NO_RESULT: not facts.has_result,
        "the calls may differ from each other, and a graph would repeat one": not facts.repeats_exactly,
        GPU_BOUND: not facts.waits_for_launches(SOME_IDLE_SHARE),
        "a graph could win by leaving out the CPU's work": not facts.only_launches_kernels,
    }


def list_reasons_against_compiling(facts: WorkloadFacts) -> dict[str, bool]:
    return {
        "the call runs none of PyTorch's operators": facts.lacks("operators"),
        # The compiler deletes work whose result nothing uses, which would look like a great speed-up.
        NO_RESULT: not (facts.has_result or facts.trains),
        NO_FORWARD: facts.trains and facts.lacks("has-model"),
    }


# When two cures are combined, their lines are joined in this order, so the later one wraps the earlier.
CURES: dict[TunedCure, Cure] = {
    "channels-last": Cure(
        "channels_last",
        changes={"layout"},
        reasons_to_skip=lambda facts: {
            NO_CONVOLUTION: facts.lacks("channels-first"),
            NO_MODULE: facts.lacks("has-model"),
        },
        build_lines=lambda facts: apply_to_each_model("model.to(memory_format=torch.channels_last)", facts),
    ),
    "tf32": Cure(
        "TF32",
        changes={"precision"},
        reasons_to_skip=lambda facts: {
            NO_FP32: facts.lacks("fp32-products"),
            OLD_CARD: facts.is_before_ampere,
            ALREADY_DONE: facts.allows_tf32,
        },
        build_lines=lambda _: ['torch.set_float32_matmul_precision("high")  # For the whole process.'],
    ),
    "graph": Cure(
        "CUDA graph",
        changes={"launches"},
        reasons_to_skip=list_reasons_against_graph,
        build_lines=build_graph_lines,
    ),
    "reduce-overhead": Cure(
        "reduce-overhead",
        changes={"kernels", "launches"},
        reasons_to_skip=lambda facts: {
            "in training, its graphs would overwrite gradients that are being accumulated": facts.trains,
            ALREADY_DONE: facts.is_graphed,
            **list_reasons_against_compiling(facts),
            GPU_BOUND: not facts.waits_for_launches(MUCH_IDLE_SHARE),
        },
        build_lines=build_reduce_overhead_lines,
    ),
    "compile": Cure(
        "torch.compile",
        changes={"kernels"},
        reasons_to_skip=lambda facts: {
            ALREADY_DONE: facts.is_compiled,
            **list_reasons_against_compiling(facts),
            COVERED: "reduce-overhead" in facts.harmless_cures,
        },
        build_lines=build_compile_lines,
    ),
    "bf16": Cure(
        "autocast bf16",
        changes={"precision"},
        reasons_to_skip=lambda facts: {
            NO_FP32: facts.lacks("fp32-products", "fp32-other"),
            OLD_CARD: facts.is_before_ampere,
            NO_FORWARD: facts.trains and facts.lacks("has-model"),
        },
        build_lines=lambda facts: build_autocast_lines("bf16", "bfloat16", facts),
    ),
    "fp16": Cure(
        "autocast fp16",
        changes={"precision"},
        reasons_to_skip=lambda facts: {
            NO_FP32: facts.lacks("fp32-products", "fp32-other"),
            "training in fp16 needs a GradScaler": facts.trains,
            COVERED: "bf16" in facts.harmless_cures,
        },
        build_lines=lambda facts: build_autocast_lines("fp16", "float16", facts),
    ),
    "no-grad": Cure(
        "no_grad",
        changes={"autograd"},
        reasons_to_skip=lambda facts: {TRAINS: facts.trains, ALREADY_DONE: facts.lacks("autograd")},
        build_lines=lambda _: ["call = torch.no_grad()(call)  # Inference only."],
    ),
}


def find_reason_to_skip(name: TunedCure, facts: WorkloadFacts, was_asked_for: bool) -> str | None:
    for reason, holds in CURES[name].reasons_to_skip(facts).items():
        if holds and not (was_asked_for and reason in WEAK_REASONS):
            return reason
    return None


def order_by_promise(names: Sequence[TunedCure], facts: WorkloadFacts) -> list[TunedCure]:
    """Cures that need no compiler come first, and among them those that aim at the bottleneck."""
    bottleneck = "launches" if facts.waits_for_launches(MUCH_IDLE_SHARE) else "precision"
    chosen: list[TunedCure] = [name for name in CURES if name in names]
    chosen.sort(key=lambda name: ("kernels" in CURES[name].changes, bottleneck not in CURES[name].changes))
    return chosen


def build_lines(names: Sequence[TunedCure], facts: WorkloadFacts) -> list[str]:
    """Builds the Python that applies these cures together."""
    if set(names) == {"graph", "compile"}:  # PyTorch has the two together as one mode.
        names = ["reduce-overhead"]
    # PyTorch replays no graph while an earlier result still waits for its backward pass.
    if any("launches" in CURES[name].changes for name in names) and not facts.lacks("autograd"):
        names = [*names, "no-grad"]
    return add_imports([line for name in CURES if name in names for line in CURES[name].build_lines(facts)])
'''

SOURCES["destination"] = r'''"""Saves the files of one recording when the probe runs without Node, and loses no earlier file.

An error in saving is raised only after the result has been printed, and the new file is saved elsewhere.
"""

from __future__ import annotations

import contextlib
import gzip
import json
import os
import time
from pathlib import Path

from .basics import ProbeError, say
from .files import check_target, explain_write_errors, insert_tag, lock_folder, write_atomically, write_draft
from .history import HISTORY_FOLDER, copy_into, find_earlier_tags, find_earlier_traces, keep_copies
from .schema import Measurement


def format_measurement(measurement: Measurement) -> bytes:
    """Gives JSON with one line for each top-level field."""
    fields = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in measurement.items())
    return f"{{\n{fields}\n}}\n".encode()


class Destination:
    def __init__(
        self,
        output: str | os.PathLike[str] | None,
        trace: str | os.PathLike[str] | None,
        workload_count: int,
        recording_id: str | None = None,
        size: int | None = None,
    ) -> None:
        """A second workload's file is NAME.versus.json. In a sweep, `size` makes it NAME.SIZE.json."""

        def list_paths(name: str | os.PathLike[str] | None) -> list[Path]:
            if not name:
                return []
            path = name if size is None else insert_tag(name, size)
            return [Path(path), Path(insert_tag(path, "versus"))][:workload_count]

        self.outputs, self.traces = list_paths(output), list_paths(trace)
        if {path.resolve() for path in self.outputs} & {path.resolve() for path in self.traces}:
            raise ProbeError("The trace and the measurement need different files.")
        for path in self.outputs:
            check_target(path, "a measurement")
        for path in self.traces:
            check_target(path, "a trace")
        # The other files of an earlier pair or sweep would pass for part of this one, so they are moved away.
        tags = find_earlier_tags(Path(output), recording_id) if output else []
        self.outdated = [Path(insert_tag(output, tag)) for tag in tags] if output else []
        self.outdated += find_earlier_traces(Path(trace), tags) if trace else []
        self.recording_id, self.history = recording_id, HISTORY_FOLDER.absolute()
        # A file that still holds what this recording last wrote there may be replaced without a copy.
        self.written: dict[Path, bytes] = {}
        # Once saving has failed, each file goes to a spare path, and a message tells the user where.
        self.failure: str | None = None
        self.spares: dict[Path, tuple[Path, bytes]] = {}
        self.rescue_messages: dict[Path, str] = {}

    def save_measurements(self, measurements: list[Measurement]) -> None:
        if self.recording_id:
            measurements = [{**measurement, "recordingId": self.recording_id} for measurement in measurements]
        self.save(dict(zip(self.outputs, map(format_measurement, measurements))))

    def save_trace(self, path: Path, trace: bytes) -> None:
        self.save({path: gzip.compress(trace) if path.suffix == ".gz" else trace})

    def save(self, files: dict[Path, bytes]) -> None:
        if files and self.failure is None:
            try:
                self.replace(files)
                return
            except (OSError, ProbeError) as error:
                self.failure = str(error)
        for path, content in files.items():
            self.rescue_messages[path] = self.rescue(path, content)

    def replace(self, files: dict[Path, bytes]) -> None:
        def is_own(path: Path, content: bytes) -> bool:
            return content in (self.written.get(path), files.get(path))

        retired = [path for path in self.outdated if path not in files]
        with contextlib.ExitStack() as stack:
            drafts = {
                path: stack.enter_context(write_draft(path, content)) for path, content in files.items()
            }
            stack.enter_context(lock_folder(next(iter(files))))
            keep_copies([*files, *retired], self.history, is_own)
            for path, draft in drafts.items():
                with explain_write_errors(path):
                    draft.replace(path)
                self.written[path] = files[path]
            for path in retired:
                path.unlink(missing_ok=True)
                say(f"Moved {path} away: it belongs to an earlier measurement.")
        self.outdated = []

    def rescue(self, path: Path, content: bytes) -> str:
        """Saves a new file that cannot take its place, and says what became of it."""
        with contextlib.suppress(OSError, ProbeError, KeyError):
            # --tune saves after each trial, so the same spare file is used again.
            spare, last_content = self.spares[path]
            if spare.read_bytes() == last_content:
                write_atomically(spare, content)
                self.spares[path] = spare, content
                return f"The new {path.name} is saved as {spare}"
        for folder in (self.history, path.parent):
            with contextlib.suppress(ProbeError):
                spare = copy_into(folder, path, content, time.time())
                self.spares[path] = spare, content
                return f"The new {path.name} is saved as {spare}"
        return f"The new {path.name} could not be saved."

    def copy_to_history(self) -> None:
        """Call this once the measurements are final, so that no other program can take their only copy."""
        for path, content in self.written.items():
            try:
                if path in self.outputs and not self.failure:
                    copy_into(self.history, path, content, time.time())
            except ProbeError as error:
                say(f"Warning: no dated copy was kept. {error}")

    def format_failure(self) -> str:
        return "\n".join([str(self.failure), *self.rescue_messages.values()])

    def raise_failure(self) -> None:
        if self.failure:
            raise ProbeError(self.format_failure())
'''

SOURCES["device"] = r'''"""Finds the GPU, and reads the versions, the TF32 settings and Dynamo's counters from PyTorch."""

from __future__ import annotations

import importlib
import os
import re
import sys
from typing import Any

from .basics import ProbeError, torch
from .schema import Software


def open_device(index: int | None) -> int:
    """Gives the index of the GPU to use, or says why there is none."""
    try:
        importlib.import_module("torch")
    except (ImportError, OSError) as error:
        is_absent = isinstance(error, ModuleNotFoundError) and error.name == "torch"
        fault = "is not installed" if is_absent else f"cannot be loaded ({error})"
        raise ProbeError(
            f"PyTorch {fault} in {sys.executable}. "
            "On a machine with an NVIDIA GPU, install it as https://pytorch.org says.",
            "no-torch",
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
        present = ", ".join(f"{number} ({torch.cuda.get_device_name(number)})" for number in range(count))
        raise ProbeError(f"There is no GPU {index}. Choose a device from: {present}.")
    return torch.cuda.current_device() if index is None else index


def uses_tf32(backend: Any, operation: Any) -> bool:
    if os.environ.get("NVIDIA_TF32_OVERRIDE") == "0":
        return False
    try:
        return bool(backend.allow_tf32)
    except RuntimeError:  # From PyTorch 2.9, allow_tf32 cannot be read once fp32_precision was set.
        return operation.fp32_precision == "tf32"


def read_cudnn_version() -> str | None:
    try:
        number = torch.backends.cudnn.version()
    except RuntimeError:  # A broken cuDNN does not matter to work that never calls it.
        return None
    if not number or not torch.version.cuda:
        return None
    # Version 8.9.7 is the number 8907, and version 9.1.0 is 90100.
    major, rest = divmod(number, 10000 if number >= 90000 else 1000)
    return f"{major}.{rest // 100}.{rest % 100}"


def read_dynamo_counter(group: str) -> dict[Any, int]:
    """Reads Dynamo's counts for the whole process without importing Dynamo, which would take seconds."""
    return getattr(sys.modules.get("torch._dynamo.utils"), "counters", {}).get(group, {})


def count_dynamo_compilations() -> int:
    return read_dynamo_counter("stats").get("unique_graphs", 0)


def count_recompile_limit_hits() -> int:
    """Counts how often Dynamo gave up recompiling. Older releases call the limit the cache size limit."""
    reasons = [*read_dynamo_counter("unimplemented").items(), *read_dynamo_counter("graph_break").items()]
    limit = re.compile(r"(recompil\w*|cache([ _]size)?)[ _]limit", re.IGNORECASE)
    return sum(count for reason, count in reasons if limit.search(str(reason)))


def describe_software() -> Software:
    matmul, cudnn = torch.backends.cuda.matmul, torch.backends.cudnn
    return {
        "cuda": torch.version.cuda,
        "cudnn": read_cudnn_version(),
        "torch": str(torch.__version__),
        "tf32Matmul": uses_tf32(matmul, matmul),
        "tf32Cudnn": uses_tf32(cudnn, getattr(cudnn, "conv", None)),
    }
'''

SOURCES["differences"] = r'''"""Measures how far two tensors are apart, so that no large value hides an error in the others.

A rounding error scales with the values that are computed together, not with each value: one near zero may
even change its sign. So an error is divided by the largest value of its group. A group is a row or column
that is small throughout, or a band of magnitudes far from the rest, such as scores beside a mask of -1e9.
"""

from __future__ import annotations

import math
from typing import Any

from .basics import torch

# Small values form a group of their own if the probability that they are small by chance is below this.
GROUP_CHANCE = 1e-4
# A row or column counts as small only if another varies by this many times its size.
SLICE_MARGIN = 4
OCTAVES = range(-1075, 1025)
# No scale is below this share of the group's largest value, or fp32's own rounding would count as an error.
LEAST_SCALE = 1e-3
# A band of at least this many values is scaled by its spread times the factor, so an offset hides no error.
VALUES_FOR_SPREAD, SPREAD_FACTOR = 32, 4
# If most values are off by this share of their own size, the cause is not rounding.
RUINED_VALUE = 0.1


def split_into_size_bands(sizes: Any) -> list[tuple[float, float]]:
    """Splits the magnitudes into bands, at each gap that is too wide to be there by chance.

    An octave is a factor of two. The chance that k values lie g octaves below all others is 2**-(g * k).
    """
    counts = sizes.log2().histc(len(OCTAVES), OCTAVES.start, OCTAVES.stop).tolist()
    filled = [(octave, count) for octave, count in zip(OCTAVES, counts) if count]
    cuts, below = [0.0], 0
    for (octave, count), (next_octave, _) in zip(filled, filled[1:]):
        gap, below = next_octave - octave - 1, below + count
        if gap >= 2 and gap * below >= -math.log2(GROUP_CHANCE):
            cuts.append(2.0 ** (octave + 2))
    return list(zip(cuts, [*cuts[1:], math.inf]))


def measure_slice_error(errors: Any, values: Any, changed_sizes: Any, axis: int) -> float:
    """Gives the worst error among the rows (or columns) whose values are all small, and not by chance.

    A slice's size is compared with the range of the other slices, not with their size. Where all rows are
    alike, as the logits of an untrained network are, some column is always near zero.
    """
    shape, others = (math.prod(values.shape[:axis]), values.shape[axis], -1), (0, 2)
    error, changed = (each.reshape(shape).amax(others) for each in (errors, changed_sizes))
    top, bottom = values.reshape(shape).amax(others), values.reshape(shape).amin(others)
    size = top.abs().maximum(bottom.abs())
    nonzero = (values.abs() > 0).reshape(shape).sum(others)
    chance = (size * SLICE_MARGIN / (top - bottom).max().item()) ** nonzero
    is_apart = (chance < GROUP_CHANCE / shape[1]) & (error > 0)
    shares = (error / changed.maximum(size * LEAST_SCALE))[is_apart]
    return shares.max().item() if shares.numel() else 0.0


def measure_band_error(errors: Any, sizes: Any, values: Any, inside: Any) -> float:
    """Gives the worst error among the values that the mask `inside` picks, as a share of their scale."""
    errors, sizes, members = errors * inside, sizes * inside, values[inside]
    worst = errors.max().item()
    if not worst:
        return 0.0
    changed_sizes = sizes * (errors > 0)  # A count or a mask that both sides agree on sets no scale.
    scale, spread = changed_sizes.max().item(), members.max().item() - members.min().item()
    if members.numel() >= VALUES_FOR_SPREAD and spread:
        scale = min(scale, SPREAD_FACTOR * spread)
    axes = [axis for axis, length in enumerate(sizes.shape) if 1 < length < sizes.numel()]
    by_slice = [measure_slice_error(errors, values * inside, changed_sizes, axis) for axis in axes]
    return max([worst / max(scale, LEAST_SCALE * sizes.max().item()), *by_slice])


def measure_relative_error(one: Any, other: Any) -> float:
    errors, sizes = (one - other).abs(), one.abs().maximum(other.abs())
    shares = [
        measure_band_error(errors, sizes, other, (sizes > low) & (sizes <= high))
        for low, high in split_into_size_bands(sizes)
    ]
    if 2 * (errors > sizes * RUINED_VALUE).sum().item() > (sizes > 0).sum().item():
        shares.append((errors / sizes)[sizes > 0].median().item())
    return max(shares)


def convert_to_real(tensor: Any) -> Any:
    if tensor.is_complex():
        return torch.view_as_real(tensor)
    if tensor.is_floating_point():
        return tensor if tensor.element_size() > 1 else tensor.float()
    return tensor.double() if tensor.element_size() > 2 else tensor.float()


def measure_difference(one: Any, other: Any) -> tuple[float, float]:
    """Gives the largest difference of two values, and the largest error as a share of its group's size."""
    if not one.numel():
        return 0.0, 0.0
    other = other.reshape(one.shape)
    are_labels = not (one.is_floating_point() or other.is_floating_point() or one.is_complex())
    if are_labels:  # A wrong class or token is no small error.
        return (one.double() - other.double()).abs().max().item(), 0.0 if (one == other).all() else 1.0
    is_wide = max(convert_to_real(each).element_size() for each in (one, other)) > 4
    one, other = (
        convert_to_real(side).double() if is_wide else convert_to_real(side).float() for side in (one, other)
    )
    # NaN and the two infinities become 1, 2 and 3, and must be in the same places on both sides.
    non_finite = [(side * ~side.isfinite()).nan_to_num(1, 2, 3) for side in (one, other)]
    one, other = one.nan_to_num(0, 0, 0), other.nan_to_num(0, 0, 0)
    absolute = (one - other).abs().max().item()
    if not (non_finite[0] == non_finite[1]).all() or math.isinf(absolute):
        return absolute if math.isfinite(absolute) else 0.0, 1.0
    return absolute, absolute and measure_relative_error(one, other)
'''

SOURCES["failures"] = r'''"""Puts any failure into words for a terminal."""

from __future__ import annotations

import traceback

from .basics import ProbeError
from .call_stack import is_probe_file


def explain_error(error: BaseException, heading: str = "The workload failed.") -> ProbeError:
    """Adds a traceback that has the user's frames, and none of the probe's."""
    if isinstance(error, ProbeError):
        return error
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame
        for frame in report.stack
        if not is_probe_file(frame.filename) and not frame.filename.startswith("<frozen")
    ]
    details = "".join(report.format()).rstrip()
    if "CUDA out of memory" in str(error) or "CUDA error: out of memory" in str(error):
        advice = "Choose a smaller --size, or free the GPU (nvidia-smi lists its users)."
        return ProbeError(f"The GPU ran out of memory. {advice}\n{details}")
    return ProbeError(f"{heading}\n{details}")
'''

SOURCES["files"] = r'''"""Writes files whole or not at all, and never over a file of another kind."""

from __future__ import annotations

import contextlib
import gzip
import json
import os
import re
import time
import uuid
from pathlib import Path
from typing import Iterator, Literal

from .basics import ProbeError

# Error messages use these words as they are.
FileKind = Literal["a measurement", "a trace"]

# A lock is held for a few copies and renames, so one that lasts this long was left by a killed process.
LOCK_PATIENCE_SECONDS = 5


@contextlib.contextmanager
def explain_write_errors(path: Path) -> Iterator[None]:
    """Turns an OSError into a message that names `path`."""
    try:
        yield
    except OSError as error:
        raise ProbeError(f"Cannot write {path}: {error.strerror}.") from None


def refuse_irregular_file(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise ProbeError(f"Cannot write {path}: it is not a regular file.")


@contextlib.contextmanager
def write_draft(path: Path, content: bytes) -> Iterator[Path]:
    """Writes a hidden file beside `path`, for the caller to rename. It is removed if it is still there."""
    draft = path.parent / f".gpu-timing-{uuid.uuid4().hex}.tmp"
    try:
        with explain_write_errors(path):
            refuse_irregular_file(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        yield draft
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_atomically(path: Path, content: bytes) -> None:
    with write_draft(path, content) as draft, explain_write_errors(path):
        draft.replace(path)


@contextlib.contextmanager
def lock_folder(path: Path) -> Iterator[None]:
    """Lets one command at a time replace files beside `path`. system/folder-lock.ts takes the same lock."""
    lock = path.parent / ".gpu-timing.lock"
    deadline = time.monotonic() + LOCK_PATIENCE_SECONDS
    with explain_write_errors(path):
        while time.monotonic() < deadline:
            try:
                lock.mkdir()
                break
            except FileExistsError:
                time.sleep(0.02)
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            lock.rmdir()


def insert_tag(path: str | os.PathLike[str], tag: object) -> str:
    """Turns NAME.json into NAME.TAG.json, and NAME.json.gz into NAME.TAG.json.gz."""
    file = Path(path)
    ending = "".join(file.suffixes[-2:] if file.suffix == ".gz" else file.suffixes[-1:])
    return str(file.with_name(f"{file.name[: len(file.name) - len(ending)]}.{tag}{ending}"))


def detect_file_kind(content: bytes) -> FileKind | None:
    with contextlib.suppress(OSError, EOFError):
        content = gzip.decompress(content)
    with contextlib.suppress(ValueError, TypeError, RecursionError):
        if {"version", "samples", "workload"} <= set(json.loads(content)):
            return "a measurement"
    if re.match(rb'\s*{\s*"version": 1,\s*"source":', content):  # This one is damaged.
        return "a measurement"
    return "a trace" if re.match(rb'\s*{.*"traceEvents"\s*:', content[:100_000], re.DOTALL) else None


def check_target(path: Path, kind: FileKind) -> None:
    """Fails before anything is measured if `path` cannot be written, or holds another kind of file."""
    with write_draft(path, b""):
        pass
    if path.exists() and path.stat().st_size and detect_file_kind(path.read_bytes()) != kind:
        raise ProbeError(f"{path} exists and is not {kind}, so it is not replaced. Choose another name.")
'''

SOURCES["fingerprints"] = r'''"""Hashes code and inputs. The hashes tell whether two measurements did the same work."""

from __future__ import annotations

import ctypes
import hashlib
import json
from typing import Any, Callable, Sequence

from .basics import torch
from .references import list_items_and_captures, walk

# Beyond this many bytes of inputs, only the first elements of each tensor are hashed.
MAX_HASHED_BYTES, EXCERPT_LENGTH = 2**31, 2**18


def hash_values(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def copy_to_cpu(tensor: Any) -> Any:
    return torch.empty(tensor.shape, dtype=tensor.dtype, device="cpu").copy_(tensor.detach())


def view_bytes(cpu_tensor: Any) -> Any:
    """Views the tensor's own memory. It avoids NumPy, which may be absent and does not know bfloat16."""
    length = cpu_tensor.numel() * cpu_tensor.element_size()
    return (ctypes.c_char * length).from_address(cpu_tensor.data_ptr()) if length else b""


def add_to_digest(digest: Any, shape: Sequence[int], cpu_tensor: Any) -> None:
    digest.update(f"{cpu_tensor.dtype}{list(shape)}".encode())
    digest.update(view_bytes(cpu_tensor))


def hash_inputs(call: Callable[[], Any]) -> str | None:
    """Hashes `call.inputs`, or else the tensors and modules that `call` refers to."""
    values = walk(getattr(call, "inputs", call), list_items_and_captures)
    tensors = list({id(value): value for value in values if torch.is_tensor(value)}.values())
    digest = hashlib.sha256()
    try:
        is_small = sum(tensor.numel() * tensor.element_size() for tensor in tensors) <= MAX_HASHED_BYTES
        for tensor in tensors:
            hashed_part = tensor if is_small else tensor.detach().flatten()[:EXCERPT_LENGTH]
            add_to_digest(digest, tensor.shape, copy_to_cpu(hashed_part))
    except (RuntimeError, TypeError, ValueError):  # Sparse, quantized and lazy tensors have no plain bytes.
        return None
    return digest.hexdigest() if tensors else None
'''

SOURCES["free_run"] = r'''"""Times a script's steps as its loop runs free. A sync at each border would end the overlap between steps."""

from __future__ import annotations

import contextlib
from typing import Any

from .basics import now_ms, torch
from .schema import PartialMeasurement
from .steps import NoMoreSteps, Steps, run_step
from .workload_run import WorkloadRun

# The loop runs free for the first share of --budget, or up to the second if it has not yet made enough steps.
FREE_SHARE, LONGEST_FREE_SHARE = 0.1, 0.4
LEAST_STEPS, MAX_STEPS = 10, 1000
# The first steps after a sync start from an empty queue, and from a loader that has had time to fill up.
SKIPPED_STEPS = 2
# The CPU may run this many steps ahead. That never starves the GPU, and keeps the time limit true.
MOST_STEPS_AHEAD = 8


def time_free_run(run: WorkloadRun) -> Steps[PartialMeasurement | None]:
    events: list[Any] = []
    started_ms, budget_ms = now_ms(), run.options.budget * 1000
    with contextlib.suppress(NoMoreSteps):
        while True:
            events.append(torch.cuda.Event(enable_timing=True))
            events[-1].record(run.stopwatch.stream)
            steps = len(events) - 1 - SKIPPED_STEPS
            share = FREE_SHARE if steps >= LEAST_STEPS else LONGEST_FREE_SHARE
            if steps >= MAX_STEPS or (steps > 0 and now_ms() - started_ms > share * budget_ms):
                break
            if len(events) > MOST_STEPS_AHEAD:
                events[-MOST_STEPS_AHEAD].synchronize()
            yield from run_step(run.call)
    run.stopwatch.wait_until_idle()
    borders = events[SKIPPED_STEPS:]
    free_ms = [start.elapsed_time(end) for start, end in zip(borders, borders[1:])]
    return {"samples": {**run.facts["samples"], "freeMs": free_ms}} if free_ms else None
'''

SOURCES["gpu_alone"] = r'''"""Times the GPU's work without the CPU's launches.

A kernel that only spins keeps the GPU busy while the CPU queues the whole call behind it. The GPU then runs
the call without waiting for any launch.
"""

from __future__ import annotations

import statistics
from typing import Any, Callable

from .basics import now_ms, torch
from .clocks import has_missed_work
from .schema import LeftOutReason, PartialMeasurement
from .stopwatch import Stopwatch, compute_medians
from .timed_runs import EMPTY_CALLS, GPU_ALONE_SHARE
from .workload_run import WorkloadRun

# The spin lasts this many times as long as the CPU usually needs to queue the call, plus the minimum.
SPIN_MARGIN, MIN_SPIN_MS = 1.5, 0.2
# A spin that ends too early is tried again at twice the length, up to this many times in all.
SPIN_TRIES = 3


def measure_cycles_per_ms(device: int) -> float:
    cycles, stopwatch = 1_000_000, Stopwatch(device)
    return cycles / min(stopwatch.time(lambda: torch.cuda._sleep(cycles)).event_ms for _ in range(3))


def time_runs_behind_spin(
    stopwatch: Stopwatch, call: Callable[[], Any], spin_cycles: float, wanted_runs: int, allowed_ms: float
) -> list[float]:
    """Returns no samples if the call outlasts ever longer spins, which means that it waits for the GPU."""
    deadline_ms, misses = now_ms() + allowed_ms, 0
    samples: list[float] = []
    while len(samples) < wanted_runs and now_ms() < deadline_ms:
        event_ms = stopwatch.time_behind_spin(call, spin_cycles * 2**misses)
        if event_ms is None:
            misses += 1
            if misses == SPIN_TRIES:
                return []
        else:
            misses = 0
            samples.append(event_ms)
    return samples


def time_gpu_alone(run: WorkloadRun) -> PartialMeasurement:
    conditions, medians = run.facts.get("conditions", {}), compute_medians(run.timings)
    spin_ms = SPIN_MARGIN * medians.submit_ms + MIN_SPIN_MS
    allowed_ms = run.options.budget * 1000 * GPU_ALONE_SHARE
    obstacles: dict[LeftOutReason, bool | None] = {
        "launch-blocking": conditions.get("launchBlocking"),
        "profiled": conditions.get("profiled"),
        "missed-work": has_missed_work(run.build_measurement()),
        "no-time": spin_ms + medians.wall_ms > allowed_ms,
    }
    for reason, applies in obstacles.items():
        if applies:
            return {"gpuAlone": {"leftOut": reason}}

    run.add_facts({"gpuAlone": {"leftOut": "failed"}})  # This reason stays only if the timing raises.
    device = run.stopwatch.devices[0]
    cycles_per_ms = measure_cycles_per_ms(device)
    empty_samples = time_runs_behind_spin(
        Stopwatch(device), lambda: None, cycles_per_ms * MIN_SPIN_MS, EMPTY_CALLS, allowed_ms
    )
    samples = empty_samples and time_runs_behind_spin(
        run.stopwatch, run.call, cycles_per_ms * spin_ms, len(run.timings), allowed_ms
    )
    if not samples:
        return {"gpuAlone": {"leftOut": "held"}}
    # The two events take some time even around a call that does nothing.
    empty_ms = statistics.median(empty_samples)
    gpu_ms = [max(0.0, event_ms - empty_ms) for event_ms in samples]
    return {
        "samples": {**run.facts["samples"], "gpuMs": gpu_ms},
        "gpuAlone": {"leftOut": None, "emptyMs": empty_ms},
    }
'''

SOURCES["history"] = r'''"""Keeps dated copies in out/history/ of the files that a recording replaces or outdates.

src/system/history.ts does the same for the Node runner, and a test runs both on the same cases.
"""

from __future__ import annotations

import contextlib
import itertools
import json
import re
import time
from pathlib import Path
from typing import Callable

from .basics import ProbeError, say
from .files import detect_file_kind, explain_write_errors, insert_tag, refuse_irregular_file, write_atomically
from .schema import Measurement

HISTORY_FOLDER = Path("out", "history")
DATED_NAME = re.compile(r"\d{4}-\d\d-\d\dT\d\d-\d\d-\d\dZ")
# A file that changes while it is being copied is copied again, up to this many times.
MAX_COPY_ATTEMPTS = 5


def find_identical_copy(folder: Path, original: Path, content: bytes) -> Path | None:
    """Finds a dated copy with this content. The original does not count, as it is about to be replaced."""
    for path in folder.glob("*"):
        with contextlib.suppress(FileNotFoundError):
            is_copy = DATED_NAME.match(path.name) and path.is_file() and not path.is_symlink()
            if not is_copy or (original.exists() and path.samefile(original)):
                continue
            if path.stat().st_size == len(content) and path.read_bytes() == content:
                return path
    return None


def reserve_dated_path(folder: Path, name: str, seconds: float) -> Path:
    """Creates an empty DATE.NAME, which no other command can then take. The glob NAME.* never matches it."""
    date = time.strftime("%Y-%m-%dT%H-%M-%SZ", time.gmtime(seconds))
    folder.mkdir(parents=True, exist_ok=True)
    path, numbers = folder / f"{date}.{name}", itertools.count(2)
    while True:
        try:
            path.touch(exist_ok=False)
            return path
        except FileExistsError:
            path = folder / f"{date}-{next(numbers)}.{name}"


def copy_into(folder: Path, original: Path, content: bytes, seconds: float) -> Path:
    """Writes a dated copy, unless `folder` has that content already."""
    with explain_write_errors(folder):
        existing_copy = find_identical_copy(folder, original, content)
        if existing_copy:
            return existing_copy
        copy = reserve_dated_path(folder, original.name, seconds)
    try:
        write_atomically(copy, content)
    except BaseException:
        copy.unlink(missing_ok=True)
        raise
    return copy


def read_file_version(path: Path) -> tuple[int, int, int] | None:
    """Gives a value that changes whenever the file does."""
    try:
        stats = path.stat()
    except FileNotFoundError:
        return None
    return stats.st_ino, stats.st_size, stats.st_mtime_ns


def keep_copy(path: Path, history: Path, is_own: Callable[[Path, bytes], bool]) -> None:
    if not path.exists():
        return
    refuse_irregular_file(path)
    try:
        content = path.read_bytes()
        if content and not is_own(path, content):
            say(f"The earlier {path} is kept as {copy_into(history, path, content, path.stat().st_mtime)}")
    except (OSError, ProbeError) as error:
        raise ProbeError(f"The earlier {path} stays, since no copy of it could be kept. {error}") from None


def keep_copies(paths: list[Path], history: Path, is_own: Callable[[Path, bytes], bool]) -> None:
    """Call this last before `paths` are replaced or removed. It raises if a copy cannot be kept.

    An editor takes no lock, so a file that changes in the meantime is copied again.
    """
    pending = paths
    versions: dict[Path, object] = {}
    for _ in range(MAX_COPY_ATTEMPTS):
        for path in pending:
            versions[path] = read_file_version(path)
            keep_copy(path, history, is_own)
        pending = [path for path in paths if read_file_version(path) != versions[path]]
        if not pending:
            return
    raise ProbeError(f"Another program keeps writing {', '.join(map(str, pending))}, so nothing is replaced.")


def find_earlier_tags(output: Path, recording_id: str | None) -> list[str]:
    """Finds the files NAME.TAG.json of an earlier pair or sweep. A tag is versus, SIZE or SIZE.versus."""
    start, end = map(re.escape, Path(insert_tag(output, "\0")).name.split("\0"))
    tags = []
    for path in sorted(output.parent.glob("*")):
        match = re.fullmatch(rf"{start}(versus|(\d+(?:\.\d+)?)(?:\.versus)?){end}", path.name)
        if not match:
            continue
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            measurement: Measurement = json.loads(path.read_bytes())
            tag, size = match.groups()
            is_earlier = recording_id is None or measurement.get("recordingId") != recording_id
            # A file that the user has merely named like one of these holds another size, or is no pair.
            fits_size = not size or float(size) == measurement["workload"].get("size")
            fits_side = not tag.endswith("versus") or measurement.get("pair", {}).get("side") == "after"
            if "samples" in measurement and is_earlier and fits_size and fits_side:
                tags.append(tag)
    return tags


def find_earlier_traces(trace: Path, tags: list[str]) -> list[Path]:
    """Finds the traces that go with those measurements. Any other NAME.1.json may be the user's own file."""
    paths = [Path(insert_tag(trace, tag)) for tag in dict.fromkeys(["versus", *tags])]
    return [path for path in paths if path.is_file() and detect_file_kind(path.read_bytes()) == "a trace"]
'''

SOURCES["kernel_names"] = r'''"""Turns a kernel's symbol into a short name, such as "matmul" for "ampere_sgemm_128x64_nn".

A test checks that src/recording/kernel-names.ts gives the same names.
"""

from __future__ import annotations

import re

KERNEL_FAMILIES = [
    ("NCCL", r"^nccl"),
    ("attention", r"flash|fmha|attention|sdpa"),
    ("layout change", r"nchwtonhwc|nhwctonchw"),
    ("conv backward", r"dgrad|wgrad"),
    ("conv", r"fprop|convol|conv(?!ert)|winograd|_[a-z]\d*cudnn_"),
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


def simplify_kernel_name(symbol: str) -> str:
    if not symbol.startswith("triton_"):  # A Triton kernel's name lists all the operators that it fuses.
        for family, pattern in KERNEL_FAMILIES:
            if re.search(pattern, symbol.lower()):
                return family
    # Otherwise the name comes from the first identifier that is not a namespace and holds more than filler.
    for identifier in re.findall(r"\w+\b(?!::)", symbol, re.ASCII):
        words = re.sub(r"([a-z])([A-Z])", r"\1_\2", identifier).lower().split("_")
        meaningful = [word for word in words if word and not FILLER_WORDS.fullmatch(word)]
        if meaningful:
            return " ".join(meaningful[:4])[:40]
    return "kernel"
'''

SOURCES["layer_names"] = r'''"""Names a model's layers as named_modules() does, but with repeated blocks as one: "layers.*.mlp"."""

from __future__ import annotations

import collections
import contextlib
import inspect
import re
from typing import Any, Iterator, Tuple

from .basics import say
from .private_text import is_plain_name, mask_private_text
from .references import find_models
from .workload import Workload

# A path holds the root's name, and then the name of each module on the way down. Work outside any layer has
# the empty path.
LayerPath = Tuple[str, ...]


def read_class_name(module: Any) -> str:
    return mask_private_text(re.sub(r"\W", "", type(module).__name__))[:40] or "Module"


def name_children(module: Any, hidden_names: list[str]) -> Iterator[tuple[str, Any]]:
    """Yields each child with its name. Numbered siblings of one class share it: layer_0 becomes layer_*."""
    children = list(module.named_children())
    stems = {name: name.rstrip("0123456789") for name, _ in children if re.fullmatch(r"(.*_)?[0-9]+", name)}
    class_counts: dict[str | None, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for name, child in children:
        class_counts[stems.get(name)][read_class_name(child)] += 1
    for name, child in children:
        class_name, sibling_classes = read_class_name(child), class_counts[stems.get(name)]
        # A ModuleDict's keys can be any text, and a measurement is made to be shared.
        if not is_plain_name(name):
            hidden_names.append(name)
            yield class_name, child
        elif name in stems and sibling_classes[class_name] > 1:
            yield stems[name] + ("*" if len(sibling_classes) == 1 else f"*({class_name})"), child
        else:
            yield name, child


def find_variable_names(workload: Workload) -> dict[int, str]:
    """Gives the names of the variables that the workload uses, by the id of their values."""
    variables = dict(workload.named_models)
    # getclosurevars() raises if the call is not a function, or if one of its variables is not assigned yet.
    with contextlib.suppress(TypeError, ValueError):
        closure = inspect.getclosurevars(workload.call)
        variables.update({**closure.globals, **closure.nonlocals})
    return {id(value): name for name, value in variables.items() if is_plain_name(name)}


def find_layer_paths(workload: Workload, called_modules: list[Any]) -> dict[int, LayerPath]:
    """Gives each module's path by its id. A called module that is no part of a known model is a root."""
    called_ids = set(map(id, called_modules))
    models = [
        model
        for model in find_models(workload.named_models or workload.call)
        if not called_ids.isdisjoint(map(id, model.modules()))
    ]
    root_and_path: dict[int, tuple[Any, LayerPath]] = {}
    hidden_names: list[str] = []

    def visit(module: Any, root: Any, path: LayerPath) -> None:
        if id(module) not in root_and_path:
            root_and_path[id(module)] = root, path
            for name, child in name_children(module, hidden_names):
                visit(child, root, (*path, name))

    for root in [*models, *called_modules]:
        visit(root, root, ())
    if hidden_names:
        say(
            f"Layers such as {hidden_names[0][:80]!r} are named by their class. Measurements get shared, "
            "and a name that is not plain words may hold a path, an address, a key or a long number."
        )
    # Two roots may be of one class, as a teacher and a student are, so they are named by their variables.
    has_several_roots = len({id(root) for root, _ in root_and_path.values()}) > 1
    variable_names = find_variable_names(workload) if has_several_roots else {}
    return {
        module_id: (variable_names.get(id(root), read_class_name(root)), *path)
        for module_id, (root, path) in root_and_path.items()
    }


def format_layer_name(path: LayerPath, has_one_root: bool) -> str:
    """A lone root is left out, unless its children have only numbers, as those of a Sequential do."""
    omits_root = has_one_root and len(path) > 1 and path[1][0] not in "*0123456789"
    return ".".join(path[1:] if omits_root else path)
'''

SOURCES["layers"] = r'''"""Finds in which of the model's layers each piece of the GPU's work ran.

One more call runs under the profiler, with a label around each call of a module. A kernel belongs to the
innermost label around its launch.
"""

from __future__ import annotations

import collections
import contextlib
import functools
from dataclasses import dataclass
from typing import Any, Callable, Iterator

from .basics import torch
from .layer_names import LayerPath, find_layer_paths, format_layer_name
from .operators import BACKWARD_EVENT, COMPILED_EVENTS, find_origins
from .profiling import record_trace
from .schema import LayerTotal, OperatorRow, PartialMeasurement
from .steps import Steps
from .trace import EventStacks, Trace, TraceEvent, classify_work
from .workload import Workload
from .workload_run import WorkloadRun

MODULE_LABEL = "gpu-timing module "
MAX_LAYERS, MAX_LAYER_NAME_LENGTH = 120, 100
# A call with more kernels is not profiled a second time.
MAX_KERNELS = 20_000
# A script's step with this many times the timeline's kernels and copies holds something more.
UNUSUAL_WORK_FACTOR = 1.1


def has_no_layers(run: WorkloadRun) -> bool:
    timeline, kernels = run.facts.get("timeline"), run.facts.get("kernels")
    if not (timeline and kernels and run.trace) or kernels["count"] > MAX_KERNELS:
        return True
    # Dynamo would trace the labels, and so change what a compiled model runs.
    dynamo_events = (*COMPILED_EVENTS, "TorchDynamo Cache Lookup")
    uses_dynamo = any(event["name"].startswith(dynamo_events) for event in run.trace.events)
    return uses_dynamo or not any(row.get("name") for row in timeline.get("operators") or [])


@contextlib.contextmanager
def label_modules(module_by_label: dict[str, Any]) -> Iterator[None]:
    """Labels each call of a module for the profiler, and notes the module in `module_by_label`.

    Forward hooks would not do: checkpointing stops a forward pass early, by an exception that skips them.
    """
    plain_call = torch.nn.Module.__call__

    def call_module_with_label(module: Any, /, *args: Any, **kwargs: Any) -> Any:
        label = f"{MODULE_LABEL}{id(module)}"
        module_by_label[label] = module
        with torch.profiler.record_function(label):
            return plain_call(module, *args, **kwargs)

    torch.nn.Module.__call__ = call_module_with_label
    try:
        yield
    finally:
        torch.nn.Module.__call__ = plain_call


def is_backward_node(event: TraceEvent) -> bool:
    return event["name"].startswith(BACKWARD_EVENT)


class ModuleFinder:
    """Finds the module that was running, also in the backward pass, which calls no modules.

    The profiler gives each autograd node the sequence number of the forward operator that made it, so a node
    belongs to that operator's module.
    """

    def __init__(self, cpu_events: list[TraceEvent]) -> None:
        self.stacks = EventStacks(
            [event for event in cpu_events if event["name"].startswith((MODULE_LABEL, BACKWARD_EVENT))]
        )
        self.label_by_node: dict[int, str | None] = {}
        # Each thread has its own sequence numbers, so an operator that checkpointing recomputes may repeat a
        # number of the forward pass. The two differ in depth: the number of autograd nodes around them.
        label_by_number_and_depth: dict[int, dict[int, str | None]] = collections.defaultdict(dict)
        for event in cpu_events:
            details = event.get("args", {})
            if "Sequence number" not in details:
                continue
            stack = self.stacks.find_open_events(event.get("tid"), event["ts"])
            depth = sum(outer is not event and is_backward_node(outer) for outer in stack)
            label_by_depth = label_by_number_and_depth[details["Sequence number"]]
            if is_backward_node(event):
                latest_label = next(reversed(label_by_depth.values()), None)
                self.label_by_node[id(event)] = label_by_depth.get(depth, latest_label)
            elif not details.get("Fwd thread id"):
                label_by_depth[depth] = self.find_label(stack)

    def find_label(self, stack: list[TraceEvent]) -> str | None:
        """The innermost event of the stack is either a module's label or an autograd node."""
        return self.label_by_node.get(id(stack[-1]), stack[-1]["name"]) if stack else None


@dataclass
class LayerTimes:
    """A layer's own microseconds, without the layers inside it. The last two are parts of the total."""

    total: float = 0
    recomputing: float = 0
    uploading_weights: float = 0


def sum_layer_times(
    trace: Trace, module_by_label: dict[str, Any], path_by_id: dict[int, LayerPath]
) -> tuple[dict[LayerPath, LayerTimes], dict[object, dict[LayerPath, float]]]:
    """Gives each layer's times, and each operator's time by layer. The key is its name, shapes and phase."""

    @functools.lru_cache(maxsize=None)
    def list_weight_shapes(label: str) -> set[tuple[int, ...]]:
        return {tuple(weight.shape) for weight in module_by_label[label].parameters()}

    call, work = trace.list_calls()[0]
    cpu_events = trace.list_cpu_events(call)
    finder = ModuleFinder(cpu_events)
    by_layer: dict[LayerPath, LayerTimes] = collections.defaultdict(LayerTimes)
    by_operator: dict[object, dict[LayerPath, float]] = collections.defaultdict(
        lambda: collections.defaultdict(float)
    )
    for event, (operator, origin) in zip(work, find_origins(trace, cpu_events, work)):
        thread = (operator or trace.find_launch(event) or event).get("tid")
        stack = finder.stacks.find_open_events(thread, trace.find_launch_time(event))
        label = finder.find_label(stack)
        path = path_by_id[id(module_by_label[label])] if label in module_by_label else ()
        by_layer[path].total += event["dur"]
        by_operator[origin.name, origin.shapes, origin.phase][path] += event["dur"]
        is_in_forward_method = path and stack[-1]["name"] == label
        if not is_in_forward_method:
            continue
        if any(map(is_backward_node, stack)):
            by_layer[path].recomputing += event["dur"]
        if (
            classify_work(event) == "upload"
            and origin.shapes
            and origin.shapes[0] in list_weight_shapes(label)
        ):
            by_layer[path].uploading_weights += event["dur"]
    return by_layer, by_operator


def make_layer_merger(
    paths: list[LayerPath], by_layer: dict[LayerPath, LayerTimes]
) -> Callable[[LayerPath], LayerPath]:
    """Only the costliest layers are saved. Gives a function from any layer to its nearest saved ancestor."""
    time_with_children: dict[LayerPath, float] = collections.defaultdict(float)
    for path in paths:
        for depth in range(len(path) + 1):
            time_with_children[path[:depth]] += by_layer[path].total
    short_paths = [path for path in time_with_children if len(".".join(path)) <= MAX_LAYER_NAME_LENGTH]
    saved = set(sorted(short_paths, key=lambda it: (-time_with_children[it], len(it)))[:MAX_LAYERS])

    def find_saved_ancestor(path: LayerPath) -> LayerPath:
        return path if path in saved else find_saved_ancestor(path[:-1])

    return find_saved_ancestor


def assign_layers(
    operators: list[OperatorRow], trace: Trace, workload: Workload, module_by_label: dict[str, Any]
) -> tuple[list[OperatorRow], list[LayerTotal]]:
    """Gives the timeline's operators, each with the layer in which it mostly ran, and the layers' totals."""
    called_modules = list(module_by_label.values())
    path_by_id = find_layer_paths(workload, called_modules)
    by_layer, by_operator = sum_layer_times(trace, module_by_label, path_by_id)
    called_counts = collections.Counter(path_by_id[id(module)] for module in called_modules)
    find_saved_layer = make_layer_merger(list(called_counts), by_layer)
    has_one_root = len({path[0] for path in called_counts}) == 1
    # A container that is never called, such as a ModuleList, has a row only if others are merged into it.
    module_counts = {**collections.Counter(path_by_id.values()), **called_counts, (): 0}

    times_by_saved_layer: dict[LayerPath, list[LayerTimes]] = collections.defaultdict(list)
    for path in [(), *called_counts]:
        times_by_saved_layer[find_saved_layer(path)].append(by_layer[path])
    layers: list[LayerTotal] = [
        {
            "name": format_layer_name(path, has_one_root),
            "count": module_counts[path],
            "sumUs": sum(times.total for times in parts),
            "recomputedUs": sum(times.recomputing for times in parts) or None,
            "weightsUs": sum(times.uploading_weights for times in parts) or None,
        }
        for path, parts in times_by_saved_layer.items()
    ]

    def find_main_layer(row: OperatorRow) -> str | None:
        shapes = tuple(map(tuple, row.get("shapes") or []))
        time_by_name: dict[str, float] = collections.defaultdict(float)
        for path, time in by_operator[row.get("name"), shapes, row.get("phase")].items():
            time_by_name[format_layer_name(find_saved_layer(path), has_one_root)] += time
        return max(time_by_name, key=lambda it: time_by_name[it], default=None) or None

    return [{**row, "layer": find_main_layer(row)} for row in operators], layers


def record_layers(run: WorkloadRun) -> Steps[PartialMeasurement | None]:
    timeline = run.facts.get("timeline")
    if not timeline:
        return None
    usual_work = sum(total["count"] for total in timeline["totals"])
    # A script's step may happen to hold validation too, and the next one then serves better.
    for _ in range(2 if run.workload.script else 1):
        module_by_label: dict[str, Any] = {}
        trace = yield from record_trace(
            run.stopwatch, run.call, 1, functools.partial(label_modules, module_by_label)
        )
        _, work = trace.list_calls()[0]
        if not (work and module_by_label):
            return None
        if not run.workload.script or len(work) <= UNUSUAL_WORK_FACTOR * usual_work:
            operators, layers = assign_layers(
                timeline.get("operators") or [], trace, run.workload, module_by_label
            )
            return {"timeline": {**timeline, "operators": operators, "layers": layers}}
    return None
'''

SOURCES["library_calls"] = r'''"""Notes how a call uses optimizers, transformers and DataLoaders, so that advice on them rests on facts."""

from __future__ import annotations

import importlib.util
from typing import Any, get_args

from .basics import torch
from .schema import Execution, FusableOptimizer

FUSABLE_OPTIMIZERS: tuple[FusableOptimizer, ...] = get_args(FusableOptimizer)
GENERATION_MODULE = "transformers.generation.utils"


def can_be_fused(optimizer: Any) -> bool:
    """Whether this optimizer would run with fused=True. That depends on the release, so it is tried."""
    optimizer_class, groups = type(optimizer), optimizer.param_groups
    is_stock = optimizer_class.__name__ in FUSABLE_OPTIMIZERS and optimizer_class is getattr(
        torch.optim, optimizer_class.__name__
    )
    if not is_stock or any(group.get("fused") or group.get("differentiable") for group in groups):
        return False
    weights = [weight for group in groups for weight in group["params"]]
    if any(weight.grad is not None and weight.grad.is_sparse for weight in weights):
        return False
    try:
        for dtype, device in {(weight.dtype, weight.device) for weight in weights}:
            test_weight = torch.zeros(1, dtype=dtype, device=device, requires_grad=True)
            test_weight.grad = torch.zeros_like(test_weight)
            optimizer_class([test_weight], lr=0.1, fused=True).step()
    except (TypeError, ValueError, RuntimeError):
        return False
    return True


def can_compile_with_static_cache(model: Any, settings: Any) -> bool:
    """Whether transformers would compile this model's greedy or sampled steps, given a static cache."""
    accelerate_hooks = (getattr(module, "_hf_hook", None) for module in model.modules())
    is_offloaded = any(getattr(hook, "offload", False) for hook in accelerate_hooks)
    return bool(
        getattr(model, "_can_compile_fullgraph", False)
        and getattr(model, "hf_quantizer", None) is None
        and not is_offloaded
        and len({weight.device for weight in model.parameters()}) == 1
        and model.config._attn_implementation in ("sdpa", "eager")
        and settings.use_cache
        and settings.cache_implementation in (None, "dynamic")
        and not settings.disable_compile
    )


class LibraryCalls:
    """Sees each Python function as it is entered. It only keeps objects, so that it barely slows the call."""

    def __init__(self) -> None:
        self.optimizers: dict[int, Any] = {}
        self.generate_calls = 0
        self.sampling_loops: list[tuple[Any, Any]] = []
        self.brings_own_cache = False
        self.scores_all_positions = False
        self.starts_workers = False

    def on_call(self, frame: Any) -> None:
        code, module = frame.f_code, frame.f_globals.get("__name__")
        if code.co_name == "step" and hasattr(frame.f_locals.get("self"), "param_groups"):
            # A wrapper, such as Accelerate's, shares its groups with the optimizer that it then calls.
            optimizer = frame.f_locals["self"]
            self.optimizers[id(optimizer.param_groups)] = optimizer
        elif code.co_name == "forward" and "logits_to_keep" in code.co_varnames:
            kept = frame.f_locals.get("logits_to_keep")
            needs_all = frame.f_locals.get("labels") is not None
            self.scores_all_positions |= isinstance(kept, int) and kept == 0 and not needs_all
        elif module == GENERATION_MODULE and code.co_name == "generate":
            self.generate_calls += 1
            self.brings_own_cache |= frame.f_locals.get("kwargs", {}).get("past_key_values") is not None
        elif module == GENERATION_MODULE and code.co_name == "_sample":
            self.sampling_loops.append((frame.f_locals.get("self"), frame.f_locals.get("generation_config")))
        elif module == "torch.utils.data.dataloader" and code.co_name == "__init__":
            self.starts_workers |= type(frame.f_locals.get("self")).__name__.startswith("_MultiProcessing")

    def find_fusable_optimizer(self) -> FusableOptimizer | None:
        """Names the optimizer's class, provided that every optimizer which stepped can be fused."""
        optimizers = list(self.optimizers.values())
        if not (optimizers and all(map(can_be_fused, optimizers))):
            return None
        return next(name for name in FUSABLE_OPTIMIZERS if name == type(optimizers[0]).__name__)

    def would_static_cache_compile(self) -> bool | None:
        if not self.generate_calls:
            return None
        # Only the sampling loop is ever compiled. Beam search and assisted decoding run loops of their own.
        if self.brings_own_cache or len(self.sampling_loops) != self.generate_calls:
            return False
        try:
            return all(
                can_compile_with_static_cache(model, settings) for model, settings in self.sampling_loops
            )
        except AttributeError:  # An older transformers lacks these settings, and never compiles by itself.
            return False

    def describe(self) -> Execution:
        return {
            "fusableOptimizer": self.find_fusable_optimizer(),
            "staticCacheCompiles": self.would_static_cache_compile(),
            "takesLogitsToKeep": self.scores_all_positions or None,
            "startsWorkers": self.starts_workers,
            "hasTriton": importlib.util.find_spec("triton") is not None,
        }
'''

SOURCES["line_costs"] = r'''"""Averages the traced calls by line, adds the profiled call's facts, and keeps the costliest lines."""

from __future__ import annotations

import collections
import itertools
from dataclasses import dataclass, field
from typing import Callable, TypeVar

from .call_stack import FUNCTION_NAME, StackFrame, describe_line, keep_if_plain
from .call_tree import CallNode, LibraryCall, ModelCall
from .line_work import CallWork, Line, LineWork
from .private_text import mask_private_text
from .schema import CpuActivity, LineChange, LineTotals, ModelCalls, SavedLine, TracedCall
from .statements import Statement
from .trace import sanitize_name

MAX_COSTLY_LINES, MAX_CALLERS, MAX_LOOPS = 30, 3, 4
# A line is listed if it has this share of the CPU's time or of the GPU's.
LEAST_SHARE = 0.002
# The order of the lines is saved for this many equal parts of the call.
ORDER_PARTS = 200

Key = TypeVar("Key")


@dataclass
class LineTime:
    """One line in an average traced call, wherever it was called from."""

    ms: float = 0
    runs: float = 0
    repeats: float = 0
    ms_by_place: dict[CallNode, float] = field(default_factory=lambda: collections.defaultdict(float))
    ms_by_activity: dict[CpuActivity, float] = field(default_factory=lambda: collections.defaultdict(float))
    # A function's time includes that of the functions that it calls.
    ms_by_function: dict[str, float] = field(default_factory=lambda: collections.defaultdict(float))
    model_calls: dict[ModelCall, float] = field(default_factory=lambda: collections.defaultdict(float))

    def find_major_part(self, ms_by_part: dict[Key, float]) -> Key | None:
        """Finds the smallest of the parts that take over half of the line's time, which is the innermost."""
        return min(
            (it for it, ms in ms_by_part.items() if ms > self.ms / 2),
            key=ms_by_part.__getitem__,
            default=None,
        )


def average_by_line(roots: list[CallNode]) -> dict[Line, LineTime]:
    times: dict[Line, LineTime] = collections.defaultdict(LineTime)
    for node in (node for root in roots for node in root.walk()):
        line, ms = times[node.statement], node.seconds * 1000 / len(roots)
        line.ms += ms
        line.ms_by_place[node.line or node] += ms
        if node.activity:
            line.ms_by_activity[node.activity] += ms
        under_line = itertools.takewhile(lambda it: it is not it.line, node.list_path())
        names = (it.label.name for it in under_line if isinstance(it.label, LibraryCall))
        for name in dict.fromkeys(filter(None, names)):
            line.ms_by_function[name] += ms
        if isinstance(node.label, ModelCall):
            line.model_calls[node.label] += node.runs / len(roots)
        elif node is node.line:
            line.runs += node.runs / len(roots)
            line.repeats += node.repeats / len(roots)
    return times


def describe_model_calls(calls: dict[ModelCall, float]) -> ModelCalls | None:
    if not calls:
        return None
    calls_by_module: dict[int, float] = collections.defaultdict(float)
    for call, count in calls.items():
        calls_by_module[call.module_id] += count
    module_id, name, batch = max(calls, key=lambda it: (calls_by_module[it.module_id], calls[it]))
    shown_name = mask_private_text(keep_if_plain(name, FUNCTION_NAME))
    return {"name": shown_name, "calls": max(1, round(calls_by_module[module_id])), "batch": batch}


class LineTable:
    """All the lines of a call. `work` is None where no call could be profiled."""

    def __init__(self, roots: list[CallNode], work: CallWork | None = None) -> None:
        self.times, self.work = average_by_line(roots), work
        # A line that ran only in the profiled call still has its kernels counted.
        lines = {*self.times, *(work.by_line if work else ())}
        self.cpu_ms = {line: self.times[line].ms for line in lines}
        self.profiled_ms = {line: self.find_work(line).duration / 1000 for line in lines}
        for starter in lines:
            self.charge_backward_pass(starter)
        self.listed = self.choose_lines()
        self.index_by_line: dict[Line, int] = {line: index for index, line in enumerate(self.listed)}

    def find_work(self, line: Line) -> LineWork:
        return (self.work and self.work.by_line.get(line)) or LineWork()

    def charge_backward_pass(self, starter: Line) -> None:
        """Moves time from `loss.backward()` to the forward lines, in the profiled proportions."""
        work = self.find_work(starter)
        for line, microseconds in work.backward_time.items():
            share = microseconds / max(work.duration, sum(work.backward_time.values()), 1)
            for times, whole in (
                (self.cpu_ms, self.times[starter].ms),
                (self.profiled_ms, work.duration / 1000),
            ):
                times[starter] -= share * whole
                times[line] = times.get(line, 0) + share * whole

    def list_callers(self, line: Statement) -> list[Statement]:
        places = self.times[line].ms_by_place
        path = max(places, key=places.__getitem__).list_path() if places else ()
        return [it for it in dict.fromkeys(node.statement for node in path) if it and it is not line]

    def is_loop(self, line: Statement) -> bool:
        return bool(line.loop or self.times[line].repeats)

    def list_loops(self, line: Statement) -> list[Statement]:
        loops = [*line.loops]
        for caller in self.list_callers(line):
            loops += [caller, *caller.loops] if self.is_loop(caller) else caller.loops
        return [loop for loop in dict.fromkeys(loops) if self.times[loop].ms and loop is not line][:MAX_LOOPS]

    def choose_lines(self) -> list[Statement]:
        """Takes the costliest lines, and then their loops and callers."""
        cpu_ms = sum(self.cpu_ms.values()) or 1
        gpu_time = sum(self.find_work(line).gpu_time for line in self.cpu_ms) or 1
        shares = {
            line: max(ms / cpu_ms, self.find_work(line).gpu_time / gpu_time)
            for line, ms in self.cpu_ms.items()
            if line
        }
        ranked = sorted(shares, key=lambda it: -shares[it])[:MAX_COSTLY_LINES]
        costly = [line for line in ranked if shares[line] >= LEAST_SHARE or self.find_work(line).waits]
        around = [
            it for line in costly for it in (*self.list_loops(line), *self.list_callers(line)[:MAX_CALLERS])
        ]
        return list(dict.fromkeys([*costly, *around]))[: 2 * MAX_COSTLY_LINES]

    def split_off_other_work(self, line: Line) -> tuple[float, float]:
        """Gives the time in which the line neither launches nor waits, and its part on CPU tensors."""
        work, cpu_ms = self.find_work(line), max(0.0, self.cpu_ms[line])
        # A profiler hardly slows long work, but that work may have been quick in the one profiled call.
        scale = max(1, cpu_ms / (self.profiled_ms[line] or 1)) / 1000
        tensor_ms = min(cpu_ms, work.cpu_tensor_time * scale)
        only_makes_views = work.has_operators and not work.cpu_tensor_time
        if not (work.work or work.waits or only_makes_views):
            return cpu_ms, tensor_ms
        activities = self.times[line].ms_by_activity
        activity_ms = sum(ms for name, ms in activities.items() if name != "optimizer")
        # The pauses of an optimizer and of autograd are PyTorch's own preparation for launches.
        pause_ms = 0 if "optimizer" in activities or work.backward_time else work.pause_time * scale
        return min(cpu_ms, max(activity_ms, tensor_ms, pause_ms)), tensor_ms

    def add_up(self, lines: list[Line]) -> LineTotals:
        totals: LineTotals = {"cpuMs": max(0, sum(self.cpu_ms.get(line, 0) for line in lines))}
        if not self.work:
            return totals
        works, splits = list(map(self.find_work, lines)), list(map(self.split_off_other_work, lines))
        return {
            **totals,
            "otherMs": sum(other_ms for other_ms, _ in splits),
            "cpuTensorMs": sum(tensor_ms for _, tensor_ms in splits),
            "gpuMs": sum(work.gpu_time for work in works) / 1000,
            "kernels": sum(work.work["kernel"] for work in works),
            "waits": sum(work.waits for work in works),
            "uploads": sum(work.work["upload"] for work in works),
            "readbacks": sum(work.work["readback"] for work in works),
        }

    def describe(self, find_frame: Callable[[Statement], StackFrame], with_text: bool) -> TracedCall:
        def list_indices(lines: list[Statement]) -> list[int] | None:
            return [self.index_by_line[line] for line in lines if line in self.index_by_line] or None

        def describe_statement(line: Statement) -> SavedLine:
            time, operators = self.times[line], self.find_work(line).launching_operators.most_common(1)
            return {
                **describe_line(find_frame(line), with_text),
                **self.add_up([line]),
                "runs": round(time.repeats or time.runs),
                "loop": line.loop or ("independent" if time.repeats else None),
                "inside": time.find_major_part(time.ms_by_function),
                "under": time.find_major_part(time.ms_by_activity),
                "model": describe_model_calls(time.model_calls),
                "repeats": next(
                    ({"name": sanitize_name(name), "calls": calls} for name, calls in operators), None
                ),
                "callers": list_indices(self.list_callers(line)[:MAX_CALLERS]),
                "loops": list_indices(self.list_loops(line)),
            }

        others = [line for line in self.cpu_ms if line not in self.index_by_line]
        return {"lines": list(map(describe_statement, self.listed)), "rest": self.add_up(others)}

    def describe_order(self, spans: list[tuple[Line, float, float]]) -> list[LineChange]:
        """Gives each part of the profiled call to the longest of the lines that start in it."""
        part_us = sum(length for _, _, length in spans) / ORDER_PARTS or 1
        changes: list[LineChange] = []
        for _, group in itertools.groupby(spans, key=lambda it: it[1] // part_us):
            part = list(group)
            time_by_line: dict[Line, float] = collections.defaultdict(float)
            for line, _, length in part:
                time_by_line[line] += length
            index = self.index_by_line.get(max(time_by_line, key=time_by_line.__getitem__))
            if not changes or changes[-1].get("line") != index:
                changes.append({"atUs": round(max(0, part[0][1]), 1), "line": index})
        return changes
'''

SOURCES["line_events"] = r'''"""Reports a few chosen lines of a running script, and slows the rest of it as little as Python allows."""

from __future__ import annotations

import sys
from types import CodeType
from typing import Any, Callable

# The numbers 0 to 2 and 5 are set aside for debuggers, coverage tools, profilers and optimizers.
TOOL_ID = 4


class LineEvents:
    """Uses sys.monitoring, which costs nothing on the other lines. It came with Python 3.12.

    `watches` is asked once for each function, and says whether any of its lines are of interest.
    `on_line` gets the frame at each of that function's lines, until it answers False for the line.
    """

    def __init__(self, watches: Callable[[Any], bool], on_line: Callable[[Any], bool]) -> None:
        self.watches, self.on_line = watches, on_line

    def start(self) -> None:
        monitoring: Any = vars(sys)["monitoring"]

        def on_start(code: CodeType, _offset: int) -> Any:
            if self.watches(sys._getframe(1)):
                monitoring.set_local_events(TOOL_ID, code, monitoring.events.LINE)
            return monitoring.DISABLE

        def on_line(_code: CodeType, _line: int) -> Any:
            return None if self.on_line(sys._getframe(1)) else monitoring.DISABLE

        monitoring.use_tool_id(TOOL_ID, "gpu-timing-probe")
        monitoring.register_callback(TOOL_ID, monitoring.events.PY_START, on_start)
        monitoring.register_callback(TOOL_ID, monitoring.events.LINE, on_line)
        monitoring.set_events(TOOL_ID, monitoring.events.PY_START)

    def stop(self) -> None:
        """Nothing is left to do here, since each line and each function switches itself off."""


class TracedLineEvents(LineEvents):
    """Does the same with sys.settrace for an older Python, whose own code then runs slower."""

    def start(self) -> None:
        # The code is kept, so that its id stays its own.
        self.answers: dict[int, tuple[bool, CodeType]] = {}
        sys.settrace(self.on_call)

    def on_call(self, frame: Any, _event: str, _argument: Any) -> Any:
        if id(frame.f_code) not in self.answers:
            self.answers[id(frame.f_code)] = self.watches(frame), frame.f_code
        return self.on_frame_event if self.answers[id(frame.f_code)][0] else None

    def on_frame_event(self, frame: Any, event: str, _argument: Any) -> None:
        if event == "line":
            self.on_line(frame)

    def stop(self) -> None:
        sys.settrace(None)


def create_line_events(watches: Callable[[Any], bool], on_line: Callable[[Any], bool]) -> LineEvents:
    return (LineEvents if hasattr(sys, "monitoring") else TracedLineEvents)(watches, on_line)


def find_traced_events() -> TracedLineEvents | None:
    """Python allows one tracer, so the tracer of the lines must pass its events on to this one."""
    owner = getattr(sys.gettrace(), "__self__", None)
    return owner if isinstance(owner, TracedLineEvents) else None
'''

SOURCES["line_tracer"] = r'''"""Follows one call with sys.settrace(), and notes which of the user's lines is running at each moment."""

from __future__ import annotations

import contextlib
import gc
import inspect
import os
import sys
import time
from array import array
from typing import Any, Dict, Iterator, Union

from .basics import torch
from .call_stack import (
    StackFrame,
    copy_frame,
    find_function_name,
    find_package,
    is_probe_file,
    is_public_function,
    is_standard_library,
    list_frames,
)
from .call_tree import CallNode, LibraryCall, ModelCall, find_activity
from .line_events import find_traced_events
from .statements import Statement, read_statements

# Below this depth, as in a recursion, all the time goes to the deepest node.
MAX_DEPTH = 60
# A line that is shorter than this has called no operator, so the order of the lines leaves it out.
SHORTEST_KEPT_SECONDS = 1e-6
MAX_LINE_CHANGES = 500_000
COLLECTOR = LibraryCall(None, "gc")

# The user's code has its file's statements. Code that is None is not followed.
CodeRole = Union[Dict[int, Statement], LibraryCall, "type[ModelCall]", None]


class CodeIndex:
    """Decides once for each function how to follow it. All the traced calls of a workload share one."""

    def __init__(self) -> None:
        # The key is the code's id, which is quick to look up. The code is kept so that the id stays its own.
        self.roles: dict[int, tuple[CodeRole, Any]] = {}
        self.frame_by_statement: dict[Statement, StackFrame] = {}
        # If all the code is installed, the user's package is the one that the timed function belongs to.
        self.users_package: str | None = None

    def add(self, frame: Any) -> tuple[CodeRole, Any]:
        place = copy_frame(frame)
        return self.roles.get(id(place.code)) or self.roles.setdefault(
            id(place.code), (self.find_role(place), place.code)
        )

    def find_statements(self, frame: StackFrame) -> dict[int, Statement] | None:
        """Gives the statements of the frame's file, if the code is the user's own."""
        package = None if is_probe_file(frame.code.co_filename) else find_package(frame)
        if self.users_package is None:
            self.users_package = package
        # Dynamo's code keeps the user's file name, but one of its lines runs a whole graph.
        compiled_code = getattr(sys.modules.get("torch._dynamo.utils"), "orig_code_map", ())
        if package is None or package not in ("", self.users_package) or frame.code in compiled_code:
            return None
        return read_statements(frame.code.co_filename)

    def find_role(self, frame: StackFrame) -> CodeRole:
        statements = self.find_statements(frame)
        if statements is not None or is_probe_file(frame.code.co_filename):
            return statements
        if frame.code.co_name == "_call_impl" and frame.module.startswith("torch.nn"):
            return ModelCall
        is_named = is_public_function(frame) and find_package(frame) != "" and not is_standard_library(frame)
        call = LibraryCall(find_function_name(frame) if is_named else None, find_activity(frame))
        return call if any(call) else None


def describe_model_call(frame: Any) -> ModelCall:
    arguments = inspect.getargvalues(frame)
    values = arguments.locals
    inputs = [*values.get(arguments.varargs or "", ()), *values.get(arguments.keywords or "", {}).values()]
    sizes = next(
        (
            value.shape
            for value in inputs
            if torch.is_tensor(value) and not getattr(value, "is_nested", False)
        ),
        (),
    )
    module = values["self"]
    # Recurrent layers and attention take the batch second, unless they are told otherwise.
    batch = int(sizes[vars(module).get("batch_first") is False]) if len(sizes) > 1 else None
    return ModelCall(id(module), type(module).__name__, batch)


class LineOrder:
    """Remembers when each line began. Once it is full, it forgets the shortest lines."""

    def __init__(self) -> None:
        self.starts = array("d")
        self.statements: list[Statement | None] = []
        self.shortest_seconds = SHORTEST_KEPT_SECONDS

    def add(self, start: float, statement: Statement | None) -> None:
        if self.starts and start - self.starts[-1] < self.shortest_seconds:
            self.starts.pop()
            self.statements.pop()
        if not self.statements or self.statements[-1] is not statement:
            self.starts.append(start)
            self.statements.append(statement)
        if len(self.starts) > MAX_LINE_CHANGES:
            changes = zip(self.starts, self.statements)
            self.starts, self.statements, self.shortest_seconds = array("d"), [], 2 * self.shortest_seconds
            for change in changes:
                self.add(*change)


class OpenFrame:
    """A function that is being followed. Only the user's functions have `statements`."""

    __slots__ = ("caller", "frame", "instruction", "line", "node", "statements")

    def __init__(self, frame: Any, caller: CallNode, statements: dict[int, Statement] | None) -> None:
        self.frame, self.caller, self.statements = frame, caller, statements
        self.node: CallNode | None = None
        # These are of the last line that Python reported.
        self.instruction: int = frame.f_lasti
        self.line: int | None = None


class LineTracer:
    """Builds the tree of one call. The time that the tracer itself takes is left out of it."""

    def __init__(self, index: CodeIndex, order: LineOrder | None = None) -> None:
        self.index, self.order = index, order
        self.root = self.current = CallNode(None, None)
        self.open_frames: list[OpenFrame] = []
        self.resumed_at = self.collecting_since = 0.0
        self.error: Exception | None = None
        self.outer = find_traced_events()

    def move_to(self, node: CallNode, now: float) -> None:
        self.current.seconds += now - self.resumed_at
        if self.order is not None and node.line is not self.current.line:
            self.order.add(now, node.statement)
        self.current = node
        self.resumed_at = time.perf_counter()

    def give_up(self, error: Exception) -> None:
        """An error that left the tracer would be raised inside the user's code."""
        self.error, self.open_frames = error, []
        self.release_hook()

    def release_hook(self) -> None:
        sys.settrace(self.outer and self.outer.on_call)

    def on_call(self, frame: Any, _event: str, _argument: Any) -> Any:
        try:
            role, _ = self.index.roles.get(id(frame.f_code)) or self.index.add(frame)
            hook = None if role is None else self.enter(frame, role)
            return hook or (self.outer and self.outer.on_call(frame, _event, _argument))
        except Exception as error:
            return self.give_up(error)

    def enter(self, frame: Any, role: CodeRole) -> Any:
        caller = node = self.current
        if caller.depth > MAX_DEPTH:
            return None
        now = time.perf_counter()
        if isinstance(role, dict):
            opened = OpenFrame(frame, caller, role)
            # A generator goes on in the middle of a line, which Python does not report again.
            if frame.f_code.co_flags & inspect.CO_GENERATOR:
                node = opened.node = self.find_line_node(opened, role[frame.f_lineno])
        # The inside of a compiler is large and of no use here, unlike that of a DataLoader.
        elif caller.activity not in (None, "loader") or (role is ModelCall and caller.in_model):
            return None
        else:
            opened, frame.f_trace_lines = OpenFrame(frame, caller, None), False
            node = caller.find_child(role if isinstance(role, LibraryCall) else describe_model_call(frame))
            node.runs += 1
        self.open_frames.append(opened)
        self.move_to(node, now)
        return self.on_frame_event

    def on_frame_event(self, frame: Any, event: str, _argument: Any) -> None:
        now = time.perf_counter()
        # A generator that outlives the traced call keeps reporting to this method.
        opened = self.open_frames[-1] if self.open_frames and self.open_frames[-1].frame is frame else None
        try:
            if opened and event == "return":
                self.move_to(self.open_frames.pop().caller, now)
            elif opened and event == "line" and opened.statements is not None:
                self.move_to(self.count_run(opened, opened.statements[frame.f_lineno or 0]), now)
        except Exception as error:
            self.give_up(error)
        if self.outer and self.outer.on_call(frame, event, _argument):
            self.outer.on_frame_event(frame, event, _argument)

    def find_line_node(self, opened: OpenFrame, statement: Statement) -> CallNode:
        if statement not in self.index.frame_by_statement:
            self.index.frame_by_statement[statement] = copy_frame(opened.frame)
        return opened.caller.find_child(statement)

    def count_run(self, opened: OpenFrame, statement: Statement) -> CallNode:
        """Counts the run that a line's report stands for, if any, and gives the line's node."""
        previous, instruction, line = opened.node, opened.frame.f_lasti, opened.frame.f_lineno
        has_jumped_back = instruction <= opened.instruction or line == opened.line
        opened.instruction, opened.line = instruction, line
        if previous and previous.label is statement:
            previous.repeats += has_jumped_back and not statement.body
            return previous
        node = opened.node = opened.caller.children.get(statement) or self.find_line_node(opened, statement)
        node.runs += not statement.body
        # A loop or a `with` runs once each time that it enters its body.
        if previous and isinstance(previous.label, Statement) and statement.first_line in previous.label.body:
            previous.runs += 1
        return node

    def on_collection(self, phase: str, _details: Any) -> None:
        now = time.perf_counter()
        if phase == "start":
            self.collecting_since = now
        else:
            self.current.find_child(COLLECTOR).seconds += now - self.collecting_since
            self.resumed_at += now - self.collecting_since

    def raise_error(self) -> None:
        """Raises the error that ended the tracing early, if one did."""
        if self.error:
            raise self.error

    def enter_running_frames(self) -> None:
        """A script's step begins inside functions that are already running."""
        for frame in reversed(list(list_frames(sys._getframe()))):
            role, _ = self.index.add(frame)
            if isinstance(role, dict):
                opened = OpenFrame(frame, self.current, role)
                self.open_frames.append(opened)
                self.move_to(self.find_line_node(opened, role[frame.f_lineno or 0]), self.resumed_at)
                frame.f_trace = self.on_frame_event

    @contextlib.contextmanager
    def trace(self, is_script: bool = False) -> Iterator[None]:
        # An older Dynamo would try to compile any of the tracer's functions that holds a tensor.
        skip_code = getattr(sys.modules.get("torch._dynamo.eval_frame"), "skip_code", lambda _: None)
        for function in (LineTracer.on_frame_event, describe_model_call):
            skip_code(function.__code__)
        gc.callbacks.append(self.on_collection)
        self.resumed_at = time.perf_counter()
        if is_script:
            self.enter_running_frames()
        sys.settrace(self.on_call)
        try:
            yield
            if sys.gettrace() != self.on_call and not self.error:
                self.error = RuntimeError("the code called sys.settrace() itself")
        finally:
            self.release_hook()
            self.move_to(self.root, time.perf_counter())
            gc.callbacks.remove(self.on_collection)
            self.open_frames.clear()
            # Around a function of the user's, all that happens is that tracing starts and stops.
            if any(isinstance(label, Statement) for label in self.root.children):
                self.root.seconds = 0


def stop_tracing_in_child() -> None:
    """A DataLoader's worker is forked from the traced thread, and would stay slow for all its life."""
    if isinstance(getattr(sys.gettrace(), "__self__", None), LineTracer):
        sys.settrace(None)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=stop_tracing_in_child)
'''

SOURCES["line_work"] = r'''"""Charges what a profiled call did (its kernels, copies, waits and CPU work) to the lines that caused it."""

from __future__ import annotations

import bisect
import collections
import math
import re
from dataclasses import dataclass, field
from typing import Iterable, Iterator, Optional

from .line_tracer import LineOrder
from .operators import BACKWARD_EVENT
from .statements import Statement
from .trace import (
    API_CATEGORIES,
    Trace,
    TraceEvent,
    classify_work,
    read_category,
    read_end_time,
    read_external_id,
    read_middle_time,
)

# These operators only make views or allocate, so they compute nothing, whatever their device.
BOOKKEEPING = re.compile(
    r"aten::_?(new_|unsafe_)?(empty|resize|set_|as_strided|view|reshape|select|slice|narrow|t$|numpy_T|m[TH]$|transpose|"
    r"permute|movedim|swapaxes|expand|broadcast_t|(un)?squeeze|(un)?flatten|unfold|diagonal|unbind|split|chunk|"
    r"meshgrid|detach|alias|lift|to$|type_as|contiguous|dropout|resolve_|result_type|record_stream|is_)"
)
# On a line that launches work, a shorter operator on the CPU only prepares a number for the GPU.
LEAST_CPU_OPERATOR_US = 30
# Python takes 5 to 50 us between two operators, so a pause this long is other work. On a slow host it must
# also be as long as this many of the quicker launches, if there are enough to tell.
# src/recording/activity.ts has the same rule.
LEAST_PAUSE_US, LAUNCHES_IN_A_PAUSE, LEAST_LAUNCHES = 500, 100, 50

# None stands for the time outside the user's code.
Line = Optional[Statement]


@dataclass
class LineWork:
    """What one line did under the profiler. Times are in microseconds."""

    duration: float = 0
    gpu_time: float = 0
    cpu_tensor_time: float = 0
    pause_time: float = 0
    waits: int = 0
    has_operators: bool = False
    # The GPU's work by its kind, such as "kernel".
    work: collections.Counter[str] = field(default_factory=collections.Counter)
    launching_operators: collections.Counter[str] = field(default_factory=collections.Counter)
    # If the line starts a backward pass, this is that pass's time for each line of the forward pass.
    backward_time: dict[Line, float] = field(default_factory=lambda: collections.defaultdict(float))


def keep_outermost(events: Iterable[TraceEvent]) -> list[TraceEvent]:
    outermost: list[TraceEvent] = []
    for event in sorted(events, key=lambda it: (it["ts"], -it["dur"])):
        if not outermost or event["ts"] >= read_end_time(outermost[-1]):
            outermost.append(event)
    return outermost


class LineFinder:
    """Finds the line behind an event. A node of the backward pass belongs to the line that it differentiates.

    The tracer's clock and the profiler's agree to a few microseconds, so an event goes by its middle.
    """

    def __init__(
        self, trace: Trace, call: TraceEvent, cpu_events: list[TraceEvent], order: LineOrder
    ) -> None:
        self.starts = [-math.inf, *map(trace.make_clock_converter(), order.starts), math.inf]
        self.lines: list[Line] = [None, *order.statements]
        self.nodes = keep_outermost(it for it in cpu_events if it["name"].startswith(BACKWARD_EVENT))
        self.node_starts = [node["ts"] for node in self.nodes]
        # A node has the number of the forward operator that made it, which is the last with that number.
        self.line_by_number: dict[int, Line] = {}
        for event in cpu_events:
            number = event.get("args", {}).get("Sequence number")
            if number is not None and event.get("tid") == call.get("tid") and not self.find_node(event):
                # A custom Function may hold several of the user's lines, and belongs to the calling one.
                time = read_middle_time(event) if event["name"].startswith("aten::") else event["ts"]
                self.line_by_number[number] = self.find_running_line(time)

    def find_running_line(self, time: float) -> Line:
        return self.lines[bisect.bisect_right(self.starts, time) - 1]

    def find_node(self, event: TraceEvent) -> TraceEvent | None:
        index = bisect.bisect_right(self.node_starts, event["ts"]) - 1
        return self.nodes[index] if index >= 0 and event["ts"] < read_end_time(self.nodes[index]) else None

    def find_line(self, event: TraceEvent) -> Line:
        number = (self.find_node(event) or {}).get("args", {}).get("Sequence number")
        return self.line_by_number.get(number) or self.find_running_line(read_middle_time(event))

    def split_by_line(self, start: float, end: float) -> Iterator[tuple[Line, float, float]]:
        """Gives each line that ran between two moments, with its start and its length."""
        for index in range(bisect.bisect_right(self.starts, start) - 1, bisect.bisect_left(self.starts, end)):
            line_start = max(start, self.starts[index])
            yield self.lines[index], line_start, min(end, self.starts[index + 1]) - line_start


class CallWork:
    """Adds up one profiled call by line."""

    def __init__(self, trace: Trace, call: TraceEvent, work: list[TraceEvent], order: LineOrder) -> None:
        cpu_events = trace.list_cpu_events(call)
        finder = self.finder = LineFinder(trace, call, cpu_events, order)
        self.by_line: dict[Line, LineWork] = collections.defaultdict(LineWork)
        self.spans = [
            (line, start - call["ts"], length)
            for line, start, length in finder.split_by_line(call["ts"], read_end_time(call))
        ]
        for line, _, length in self.spans:
            self.by_line[line].duration += length
        # The profiler sometimes misses a launch, and the operator then stands for it.
        launches = [trace.find_launch(it) or trace.operator_by_id.get(read_external_id(it)) for it in work]
        self.line_by_work = [finder.find_line(launch) if launch else None for launch in launches]
        for event, line in zip(work, self.line_by_work):
            self.by_line[line].gpu_time += event["dur"]
            self.by_line[line].work[classify_work(event)] += 1
        for node in finder.nodes:
            starter = self.by_line[finder.find_running_line(read_middle_time(node))]
            starter.backward_time[finder.find_line(node)] += node["dur"]

        # Another thread, such as a DataLoader's for pinning, does not hold the caller's line up.
        threads = {event.get("tid") for event in (call, *finder.nodes)}
        own_events = [event for event in cpu_events if event.get("tid") in threads]
        api_calls = [event for event in own_events if read_category(event) in API_CATEGORIES]
        operators = [event for event in own_events if event["name"].startswith("aten::")]
        known_launches = [launch for launch in launches if launch]
        waits = keep_outermost(event for event in api_calls if "Synchronize" in event["name"])
        for wait in waits:
            self.by_line[finder.find_line(wait)].waits += 1
        self.add_operators(operators, api_calls, known_launches)
        # A pause may lie inside an operator too, as when cuDNN searches for an algorithm.
        moments = [
            time for event in (*operators, *finder.nodes) for time in (event["ts"], read_end_time(event))
        ]
        self.add_pauses(call, moments, known_launches, waits)

    def add_operators(
        self, operators: list[TraceEvent], api_calls: list[TraceEvent], launches: list[TraceEvent]
    ) -> None:
        launch_times = sorted(event["ts"] for event in launches)
        cuda_times = sorted([*launch_times, *(event["ts"] for event in api_calls)])

        def holds_any(event: TraceEvent, times: list[float]) -> bool:
            return bisect.bisect_left(times, event["ts"]) < bisect.bisect_right(times, read_end_time(event))

        for event in keep_outermost(operators):
            line = self.by_line[self.finder.find_line(event)]
            line.has_operators = True
            if holds_any(event, launch_times) and not self.finder.find_node(event):
                line.launching_operators[event["name"]] += 1
        on_cpu = (it for it in operators if not (holds_any(it, cuda_times) or BOOKKEEPING.match(it["name"])))
        for event in keep_outermost(on_cpu):
            line = self.by_line[self.finder.find_line(event)]
            if event["dur"] >= LEAST_CPU_OPERATOR_US or not line.work:
                line.cpu_tensor_time += event["dur"]

    def add_pauses(
        self, call: TraceEvent, moments: list[float], launches: list[TraceEvent], waits: list[TraceEvent]
    ) -> None:
        """Finds the long stretches with no launch, no wait, and no start or end of an operator."""
        durations = sorted(launch["dur"] for launch in launches)
        quick_launch = durations[len(durations) // 4] if len(durations) >= LEAST_LAUNCHES else 0
        least_pause = max(LEAST_PAUSE_US, LAUNCHES_IN_A_PAUSE * quick_launch)
        spans = [(event["ts"], read_end_time(event)) for event in (*launches, *waits)]
        busy_until = call["ts"]
        for start, end in sorted([*spans, *((time, time) for time in (*moments, read_end_time(call)))]):
            if start - busy_until > least_pause:
                pause = {"ts": busy_until, "dur": start - busy_until}
                if self.finder.find_node(pause):
                    self.by_line[self.finder.find_line(pause)].pause_time += pause["dur"]
                else:
                    for line, _, length in self.finder.split_by_line(busy_until, start):
                        self.by_line[line].pause_time += length
            busy_until = max(busy_until, end)
'''

SOURCES["loading"] = r'''"""Turns the text of --workload into a workload."""

from __future__ import annotations

import functools
import hashlib
import importlib.util
import inspect
import os
import random
import sys
from pathlib import Path
from typing import Any, Callable

from .basics import SEED, ProbeError, torch
from .built_in import BUILT_IN_WORKLOADS
from .fingerprints import hash_values
from .options import Options
from .private_text import mask_file_name
from .workload import Workload, wrap_callable


def import_file(path: Path) -> Any:
    """Imports the user's file with the sys.path and sys.argv that it would have as a script."""
    sys.dont_write_bytecode = True
    sys.argv = [str(path)]
    sys.path.insert(0, str(path.parent))
    sys.path.append(os.getcwd())
    # A file such as random.py must not replace the loaded module of that name.
    name = f"workload_{path.stem}" if path.stem in sys.modules else path.stem
    spec: Any = importlib.util.spec_from_file_location(name, path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def find_modules_beside(path: Path, module_names: set[str]) -> dict[str, Path]:
    """Gives the files of those modules that lie in the folder of `path`, or in a package there."""
    files = {}
    for name in module_names:
        file = Path(str(getattr(sys.modules[name], "__dict__", {}).get("__file__")))
        top_level = name.split(".")[0]
        is_beside = (path.parent / top_level) in (*file.parents, file.with_suffix(""))
        if file == path or (is_beside and file.suffix == ".py"):
            files[name] = file
    return files


def seed_generators(seed: int) -> None:
    random.seed(seed)
    torch.manual_seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed)


def load_file_workload(path: Path, function: str, size: int | None) -> Workload:
    seed_generators(SEED)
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
    files = find_modules_beside(path, set(sys.modules) - modules_before)
    sources = [file.read_bytes().replace(b"\r\n", b"\n") for file in files.values()]
    digests = sorted(hashlib.sha256(source).hexdigest() for source in sources)
    name = f"{mask_file_name(path.name)}:{function}"
    return wrap_callable(
        call,
        name if size is None else f"{name}, size {size}",
        size=size,
        fingerprint=hash_values("torch", function, size, digests),
        modules={name: sys.modules[name] for name in files},
    )


def resolve_workload(workload: str, size: int | None) -> Callable[[], Workload]:
    """Refuses a wrong name or path at once. The function that it gives builds the workload, with PyTorch."""
    if workload in BUILT_IN_WORKLOADS:
        return functools.partial(BUILT_IN_WORKLOADS[workload], *([] if size is None else [size]))
    file, _, function = workload.rpartition(":")
    if not file.endswith(".py") or not function.isidentifier():
        raise ProbeError(
            f"The workload must be {', '.join(BUILT_IN_WORKLOADS)} or FILE.py:FUNCTION, not {workload}."
        )
    path = Path(os.path.abspath(os.path.expanduser(file)))
    if not path.is_file():
        raise ProbeError(f"There is no workload file {path}.")
    return functools.partial(load_file_workload, path, function, size)


def resolve_workloads(options: Options) -> list[Callable[[], Workload]]:
    return [resolve_workload(text, options.size) for text in (options.workload, options.versus) if text]
'''

SOURCES["long_numbers"] = r'''"""Recognises numbers that are long enough to be a phone, card or account number, and so must be hidden.

src/recording/sharing/long-numbers.ts has the same rules.
"""

from __future__ import annotations

import math
import re

MIN_DIGITS = 9
# A size such as 3 * 2**30 stays: it is a small factor times a large power of two.
MAX_SIZE_FACTOR, MIN_SIZE_UNIT = 1024, 2**16
# These constants stay too. Kernels spell them out for GELU, for common hashes and the like.
CONSTANTS = (
    *(math.pi, math.tau, math.pi / 2, math.e, math.log(2), math.log(10), math.log2(math.e), 2**0.5, 0.5**0.5),
    *(math.sqrt(factor / math.pi) for factor in (2, 1 / 2, 4)),
    *(math.log(math.tau), math.log(math.tau) / 2, 1_000_000_007, 0x9E3779B9, 0x9E3779B1, 0xDEADBEEF),
)
# Spellings of one constant differ in how they round its last digits.
COMPARED_DIGITS = 14
# Python refuses to convert numbers of thousands of digits.
MAX_LITERAL_LENGTH = 400


def extract_significant_digits(decimal: str) -> str:
    return decimal.replace(".", "").strip("0")


def is_size(value: int) -> bool:
    unit = value & -value  # This is the largest power of two that divides the value.
    return unit >= MIN_SIZE_UNIT and value // unit < MAX_SIZE_FACTOR


def is_long_number(literal: str) -> bool:
    """Whether a literal, in any base or spelling, has many digits and is no ordinary size or constant."""
    plain = re.sub(r"_|j$", "", literal.lower())
    if len(plain) > MAX_LITERAL_LENGTH:
        return True
    if re.fullmatch(r"0x[0f]*|0[ob]", plain):  # A bit mask such as 0xffff0000 says nothing.
        return False
    decimal = str(int(plain, 0)) if re.match(r"0[xob]", plain) else plain.partition("e")[0]
    digits = extract_significant_digits(decimal)
    # One repeated digit, as in 0.666666667, says nothing either.
    if len(digits) < MIN_DIGITS or len(set(digits[:-1])) == 1:
        return False
    start = digits[:-1][:COMPARED_DIGITS]
    if any(extract_significant_digits(str(constant)).startswith(start) for constant in CONSTANTS):
        return False
    # A limit such as 2**31 - 1 is one less than a size.
    whole = re.fullmatch(r"(\d+)(\.0*)?", decimal)
    return not whole or not (is_size(int(whole[1])) or is_size(int(whole[1]) + 1))
'''

SOURCES["masking"] = r'''"""Takes the comments, strings and long numbers out of the user's code, since measurements get shared."""

from __future__ import annotations

import ast
import functools
import io
import re
import tokenize
import warnings
from typing import Iterator

from .long_numbers import is_long_number
from .private_text import MASK, mask_private_text

MASKED_STRING = '"\u2026"'
MAX_LINE_LENGTH = 400
# Only these strings stay. A test checks that src/recording/sharing/code-lines.ts keeps the same ones.
PYTORCH_WORDS = re.compile(
    r"|cpu|cuda(:\d\d?)?|meta|mean|batchmean|sum|prod|max|min|amax|amin|none|default|reduce-overhead|"
    r"max-autotune(-no-cudagraphs)?|inductor|eager|highest|high|medium|nearest|(bi|tri)?linear|bicubic|area|"
    r"constant|reflect|replicate|circular|zeros|same|valid|relu|gelu|tanh|floor|trunc|fro|-?inf"
)
# Since Python 3.12, an f-string is many tokens between these two.
STRING_STARTS, STRING_ENDS = ("FSTRING_START", "TSTRING_START"), ("FSTRING_END", "TSTRING_END")


def mask_string(literal: str) -> str:
    prefix = re.split("[\"']", literal)[0]
    quoted = literal[len(prefix) :]
    return literal if PYTORCH_WORDS.fullmatch(quoted[1:-1]) else prefix + MASKED_STRING


def mask_token(kind: str, text: str) -> str:
    if kind == "STRING":
        return mask_string(text)
    if kind == "NUMBER":
        return MASK if is_long_number(text) else text
    return mask_private_text(text)


def mask_tokens(source: str) -> Iterator[tokenize.TokenInfo]:
    """Yields the tokens that may be shown. An f-string becomes a single token."""
    open_strings = []
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        kind = tokenize.tok_name[token.type]
        if kind == "ERRORTOKEN":
            raise tokenize.TokenError
        if kind in STRING_STARTS:
            open_strings.append(token)
        elif kind in STRING_ENDS:
            first = open_strings.pop()
            if not open_strings:
                yield first._replace(string=first.string.rstrip("\"'") + MASKED_STRING, end=token.end)
        elif not open_strings and kind != "COMMENT" and token.string.strip():
            yield token._replace(string=mask_token(kind, token.string))


@functools.lru_cache(maxsize=8)
def mask_source_lines(source: str) -> dict[int, str]:
    """Gives a file's lines by number. It takes the whole file, because a line may begin inside a string."""
    lines: dict[int, str] = {}
    last_end = (0, 0)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(source)  # A frame's file may be a template, whose prose would pass for code.
        for token in mask_tokens(source):
            row, column = token.start
            gap = " " * (column - last_end[1]) if row == last_end[0] else ""
            lines[row] = lines.get(row, "") + gap + token.string
            lines.update(dict.fromkeys(range(row + 1, token.end[0] + 1), token.string))
            last_end = token.end
    except (tokenize.TokenError, SyntaxError, ValueError, RecursionError):
        return {}
    return {row: text for row, text in lines.items() if len(text) <= MAX_LINE_LENGTH}


def mask_statement(source: str, first_line: int, last_line: int) -> str | None:
    """Gives a statement as one line. If that would be too long, it gives only the start."""
    lines = mask_source_lines(source)
    text = lines.get(first_line)
    for part in filter(None, map(lines.get, range(first_line + 1, last_line + 1))):
        if text is None or len(text) + len(part) >= MAX_LINE_LENGTH:
            return text and f"{text} {MASK}"
        if text.endswith(MASKED_STRING) and MASKED_STRING in part[: len(MASKED_STRING) + 2]:
            text += part.partition(MASKED_STRING)[2]  # The string goes on from the line before.
        else:
            text += part if text[-1] in "([{" or part[0] in ".)]}" else f" {part}"
    return text
'''

SOURCES["nvml"] = r'''"""Reads the card's clocks, power and other users from NVML, the library behind nvidia-smi."""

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
'''

SOURCES["operators"] = r'''"""Finds the operator and the training phase behind each piece of the GPU's work, and sums it by them."""

from __future__ import annotations

import bisect
import collections
import json
import re
from typing import Callable, NamedTuple

from .schema import Execution, OperatorRow, Phase, WorkKind
from .trace import WHOLE_OPERATOR, Trace, TraceEvent, classify_work, read_end_time, sanitize_name

# The table must stay small. As it grows past each of these lengths, further rows lose their shapes, then
# their kernel, and then their operator's name.
ROWS_WITH_SHAPES, ROWS_WITH_KERNEL, ROWS_WITH_NAME = 130, 190, 230
# Rows also lose their shapes once the inputs of all rows take this much of the file.
MAX_INPUT_BYTES = 48_000
MAX_INPUTS, MAX_DIMENSIONS, MAX_OPERATOR_LENGTH, MAX_TYPE_LENGTH = 16, 8, 64, 24
# An argument such as "[2, 2]" or "True" is saved, unless it holds a long number or an IP address.
PLAIN_ARGUMENT = re.compile(r"(True|False|[-0-9\[\],.e ]){0,64}")
PRIVATE_ARGUMENT = re.compile(r"(?<![\d.])\d{9}|\.\d+\.")
# The names of the profiler's events start with these.
BACKWARD_EVENT, OPTIMIZER_EVENT = "autograd::engine", "Optimizer."
COMPILED_EVENTS = ("Torch-Compiled Region", "CompiledFunction")


class Origin(NamedTuple):
    """What asked for a piece of the GPU's work: an operator with its inputs, in one phase."""

    phase: Phase | None
    name: str | None
    shapes: tuple[tuple[int, ...], ...] | None = None
    types: tuple[str, ...] | None = None
    args: tuple[str, ...] | None = None


class RowKey(NamedTuple):
    """What the work in one row has in common. An operator that launches two kernels has two rows."""

    kind: WorkKind
    total_index: int
    origin: Origin


def read_input_shapes(operator: TraceEvent) -> tuple[tuple[int, ...], ...] | None:
    def read_shape(sizes: list[int]) -> tuple[int, ...]:
        # An input that is a list of tensors has a list of shapes here, and is saved with an empty shape.
        return tuple(sizes[:MAX_DIMENSIONS]) if all(type(size) is int for size in sizes) else ()

    return tuple(map(read_shape, operator.get("args", {}).get("Input Dims", [])[:MAX_INPUTS])) or None


def read_input_types(operator: TraceEvent) -> tuple[str, ...] | None:
    names = operator.get("args", {}).get("Input type", [])[:MAX_INPUTS]
    return tuple(name[:MAX_TYPE_LENGTH] for name in names) or None


def read_input_values(operator: TraceEvent) -> tuple[str, ...] | None:
    """Reads the settings of a convolution or of attention. Other operators' values may be the user's data."""
    if not WHOLE_OPERATOR.fullmatch(operator.get("name", "")):
        return None
    values = operator.get("args", {}).get("Concrete Inputs", [])[:MAX_INPUTS]
    return tuple(value if is_shareable_argument(value) else "" for value in values) or None


def is_shareable_argument(value: str) -> bool:
    return bool(PLAIN_ARGUMENT.fullmatch(value)) and not PRIVATE_ARGUMENT.search(value)


def make_interval_test(events: list[TraceEvent]) -> Callable[[float], bool]:
    """Gives a function that says whether a time lies within any of these events, sorted by their start."""
    starts, latest_ends = [event["ts"] for event in events], [float("-inf")]
    for event in events:
        latest_ends.append(max(latest_ends[-1], read_end_time(event)))
    return lambda time: time <= latest_ends[bisect.bisect_right(starts, time)]


def make_phase_finder(cpu_events: list[TraceEvent]) -> Callable[[WorkKind, float], Phase | None]:
    """The phase goes by when the work was launched, because the backward pass runs on a thread of its own."""
    backward = [event for event in cpu_events if event["name"].startswith(BACKWARD_EVENT)]
    if not backward:
        return lambda *_: None
    optimizer = [event for event in cpu_events if event["name"].startswith(OPTIMIZER_EVENT)]
    is_in_backward, is_in_optimizer = make_interval_test(backward), make_interval_test(optimizer)
    backward_end = max(map(read_end_time, backward))

    def find_phase(kind: WorkKind, launch_time: float) -> Phase:
        if kind in ("upload", "readback"):
            return "copy"
        if is_in_backward(launch_time):
            return "backward"
        # What follows the last backward pass belongs to the update: clipping, unscaling, or one made by hand.
        return "optimizer" if launch_time > backward_end or is_in_optimizer(launch_time) else "forward"

    return find_phase


def find_origins(
    trace: Trace, cpu_events: list[TraceEvent], work: list[TraceEvent]
) -> list[tuple[TraceEvent, Origin]]:
    """Gives, for each piece of work, its operator's event (empty if it has none) and its origin."""
    find_phase, origins = make_phase_finder(cpu_events), []
    for event in work:
        operator = trace.find_operator(event) or {}
        origin = Origin(
            phase=find_phase(classify_work(event), trace.find_launch_time(event)),
            name=sanitize_name(operator.get("name", ""))[:MAX_OPERATOR_LENGTH] or None,
            shapes=read_input_shapes(operator),
            types=read_input_types(operator),
            args=read_input_values(operator),
        )
        origins.append((operator, origin))
    return origins


def choose_rows_with_shapes(time_by_row: dict[RowKey, float]) -> list[RowKey]:
    """Takes the costliest operators with all their rows: a rate from only some kernels would be wrong."""
    rows_by_origin: dict[Origin, list[RowKey]] = collections.defaultdict(list)
    for row in time_by_row:
        rows_by_origin[row.origin].append(row)
    chosen: list[RowKey] = []
    used_bytes = 0
    for origin, rows in sorted(
        rows_by_origin.items(), key=lambda it: -sum(time_by_row[row] for row in it[1])
    ):
        needed_bytes = len(rows) * len(json.dumps([origin.shapes, origin.types, origin.args]))
        fits = len(chosen) + len(rows) <= ROWS_WITH_SHAPES and used_bytes + needed_bytes <= MAX_INPUT_BYTES
        if origin.shapes and fits:
            chosen += rows
            used_bytes += needed_bytes
    return chosen


def merge_cheap_rows(
    indices_by_row: dict[RowKey, list[int]], time_by_row: dict[RowKey, float]
) -> list[tuple[RowKey, list[int]]]:
    """Once the table is full, cheaper rows lose their details, and those that are then alike become one."""
    detailed_rows = choose_rows_with_shapes(time_by_row)
    merged: dict[object, tuple[RowKey, list[int]]] = {
        row: (row, indices_by_row[row]) for row in detailed_rows
    }
    other_rows = [row for row in indices_by_row if row not in merged]
    for row in sorted(other_rows, key=lambda it: -time_by_row[it]):
        phase, name = row.origin.phase, row.origin.name
        saved_row = row._replace(origin=Origin(phase, name))
        if saved_row in merged or len(merged) < ROWS_WITH_KERNEL:
            key = saved_row
        elif (row.kind, phase, name) in merged or len(merged) < ROWS_WITH_NAME:
            key = row.kind, phase, name
        else:
            key, saved_row = (row.kind, phase), row._replace(origin=Origin(phase, None))
        _, indices = merged.setdefault(key, (saved_row, []))
        indices.extend(indices_by_row[row])
    return list(merged.values())


def find_first_work_of_calls(origins: list[tuple[TraceEvent, Origin]]) -> set[int]:
    """Gives the index of each operator call's first piece of work, in whose row that call is counted.

    A kernel is preferred to a copy, since the copy's row is in another phase than the operator's kernels.
    """
    first_by_operator: dict[int, int] = {}
    for index in sorted(range(len(origins)), key=lambda it: origins[it][1].phase == "copy"):
        operator, _ = origins[index]
        first_by_operator.setdefault(id(operator), index)
    return set(first_by_operator.values())


def build_operator_rows(
    trace: Trace, cpu_events: list[TraceEvent], work: list[TraceEvent], total_index_by_symbol: dict[str, int]
) -> tuple[list[OperatorRow], list[int]]:
    """Gives rows that cover all the work, the costliest first, and the row's index for each piece of work."""

    def sum_time(work_indices: list[int]) -> float:
        return sum(work[index]["dur"] for index in work_indices)

    origins = find_origins(trace, cpu_events, work)
    indices_by_row: dict[RowKey, list[int]] = collections.defaultdict(list)
    for index, (event, (_, origin)) in enumerate(zip(work, origins)):
        indices_by_row[RowKey(classify_work(event), total_index_by_symbol[event["name"]], origin)].append(
            index
        )
    merged = merge_cheap_rows(
        indices_by_row, {row: sum_time(indices) for row, indices in indices_by_row.items()}
    )
    first_work = find_first_work_of_calls(origins)

    rows: list[OperatorRow] = []
    row_indices = [0] * len(work)
    for row, work_indices in sorted(merged, key=lambda it: -sum_time(it[1])):
        for index in work_indices:
            row_indices[index] = len(rows)
        phase, name, shapes, types, args = row.origin
        rows.append(
            {
                "name": name,
                "phase": phase,
                "total": row.total_index,
                "count": len(work_indices),
                "sumUs": round(sum_time(work_indices), 3),
                "shapes": [list(shape) for shape in shapes] if shapes else None,
                "types": list(types) if types else None,
                "args": list(args) if args else None,
                "calls": len(first_work.intersection(work_indices)) if shapes else None,
            }
        )
    return rows, row_indices


def describe_execution(trace: Trace) -> Execution:
    """Says how the code runs, as far as the profiled calls show it."""
    events_by_call = [trace.list_cpu_events(call) for call, _ in trace.list_calls()]
    names = {event["name"] for events in events_by_call for event in events}
    first_shapes, *later_shapes = [
        {read_input_shapes(event) for event in events if event["name"] == "aten::_convolution"}
        for events in events_by_call
    ]
    return {
        "compiled": any(name.startswith(COMPILED_EVENTS) for name in names),
        "graphed": any("GraphLaunch" in event["name"] for event in trace.api_calls),
        "shapesChange": any(shapes != first_shapes for shapes in later_shapes) if later_shapes else None,
    }
'''

SOURCES["options"] = r'''"""Holds the options of one measurement, and refuses values that cannot work."""

from __future__ import annotations

import math
from dataclasses import dataclass

from .schema import CacheState

MAX_SAMPLES = 1_000_000
SAMPLES, PAIRED_SAMPLES = 50, 200
TRIAL_SECONDS = 300
WAIT_SECONDS = 120
NEEDS_FUNCTION = (
    "--tune, --versus, --workload, --size, --cache cold and --nsight need a function, and not a script. "
    "Move the set-up into a make() that returns one step as a function, and give --workload FILE.py:make"
)


@dataclass(frozen=True)
class Options:
    """Each field is a flag of the command line: `warmup_time` is --warmup-time."""

    workload: str = "linear"
    name: str | None = None
    device: int | None = None
    size: int | None = None
    samples: int | None = None
    warmup: int = 10
    warmup_time: float | None = None
    budget: float = 30.0
    nsight: bool = False
    no_source: bool = False
    cache: CacheState = "warm"
    versus: str | None = None
    versus_name: str | None = None
    tune: bool = False
    cures: str | None = None
    trial_time: float | None = None
    jobs: int | None = None
    # The script's path, and then its arguments.
    script: list[str] | None = None
    step: str | None = None
    wait: float | None = None
    # These two are no flags. --tune ends a pair after this many rounds if its result is clear, and a brief
    # pair is never saved, so it needs only its timed runs and its checks.
    rounds_if_clear: int | None = None
    is_brief: bool = False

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
            (
                self.tune or (self.cures, self.trial_time, self.jobs) == (None, None, None),
                "cures, jobs and a trial time need --tune",
            ),
            (not (self.tune and (self.versus or self.nsight)), "--tune cannot go with --versus or --nsight"),
            (0 < self.trial_seconds < math.inf, "the trial time must be a number of seconds above 0"),
            (self.jobs is None or self.jobs >= 1, "jobs must be 1 or more"),
            (self.script or (self.step, self.wait) == (None, None), "--step and --wait need a script"),
            (0 < self.wait_seconds < math.inf, "the wait must be a number of seconds above 0"),
            (not (self.script and self.needs_function), NEEDS_FUNCTION),
        ]
        for holds, rule in rules:
            if not holds:
                raise ValueError(rule)

    @property
    def needs_function(self) -> bool:
        is_given = self.workload != Options.workload or self.size is not None or self.cache == "cold"
        return bool(is_given or self.tune or self.versus or self.nsight)

    @property
    def wait_seconds(self) -> float:
        return WAIT_SECONDS if self.wait is None else self.wait

    @property
    def runs(self) -> int:
        if self.samples is not None:
            return self.samples
        return PAIRED_SAMPLES if self.versus else SAMPLES

    @property
    def trial_seconds(self) -> float:
        return TRIAL_SECONDS if self.trial_time is None else self.trial_time

    @property
    def warmup_seconds(self) -> float:
        if self.warmup_time is not None:
            return self.warmup_time
        return 1.0 if self.warmup else 0.0
'''

SOURCES["outputs"] = r'''"""Copies a call's result to the host, and compares it with another."""

from __future__ import annotations

import contextlib
import hashlib
import math
from typing import Any, Callable, Literal

from .basics import now_ms
from .differences import convert_to_real, measure_difference
from .fingerprints import copy_to_cpu, view_bytes
from .result_parts import ResultParts
from .schema import OutputDifference
from .trial_rules import outputs_differ
from .whole_numbers import swaps_whole_numbers

# A file keeps six decimals, so a smaller error would read as an equal output.
LEAST_ERROR = 1e-6


class OutputSnapshot:
    """What a call returned, copied to the host. Each float that stands alone is a tensor of its own."""

    def __init__(self, output: Any) -> None:
        parts = ResultParts(output)
        self.labels, self.has_data, self.is_complete = parts.labels, parts.has_data, parts.is_complete
        self.tensors: list[Any] = []
        started = now_ms()
        for tensor in parts.numbers:
            try:
                self.tensors.append(copy_to_cpu(tensor))
            except Exception:  # A sparse tensor has no plain bytes, and a subclass may raise anything.
                self.is_complete = False
        self.readback_ms = now_ms() - started
        digest = hashlib.sha256()
        for tensor in self.tensors:
            digest.update(view_bytes(tensor))
        # Tensors alone are hashed by their bytes alone, so that any other program can repeat the hash.
        if parts.has_labels:
            digest.update(ascii(self.labels).encode())
        self.sha256 = digest.hexdigest()

    @property
    def can_be_verified(self) -> bool:
        return self.has_data and self.is_complete

    def is_close_to(self, other: OutputSnapshot) -> bool:
        if self.labels != other.labels or len(self.tensors) != len(other.tensors):
            return False
        return self.sha256 == other.sha256 or all(map(are_close, self.tensors, other.tensors))

    def not_finite(self) -> Literal["nan", "infinity"] | None:
        found = None
        for tensor in self.tensors:
            with contextlib.suppress(RuntimeError, TypeError):  # fp4 has no arithmetic.
                values = convert_to_real(tensor)
                # max() gives NaN if there is one, and unlike isnan() it makes no copy of a large result.
                extremes = (values.max().item(), values.min().item())
                if any(map(math.isnan, extremes)):
                    return "nan"
                found = "infinity" if any(map(math.isinf, extremes)) else found
        return found

    def difference_from(self, plain: OutputSnapshot) -> OutputDifference | None:
        """Returns None if the comparison proves nothing, such as when part of a result is unreadable."""
        if not (self.has_data and plain.has_data):
            return None
        if [tensor.numel() for tensor in self.tensors] != [tensor.numel() for tensor in plain.tensors]:
            return {"sameShape": False}
        changed = [] if self.sha256 == plain.sha256 else list(zip(self.tensors, plain.tensors))
        absolute, relative = map(max, zip((0.0, 0.0), *(measure_difference(*pair) for pair in changed)))
        relative = (relative and max(relative, LEAST_ERROR)) if self.labels == plain.labels else 1.0
        difference: OutputDifference = {
            "sameShape": True,
            "absolute": absolute,
            "relative": relative,
            "scale": "own",
        }
        if outputs_differ(difference):
            return difference
        is_certain = self.is_complete and plain.is_complete
        return difference if is_certain and not any(swaps_whole_numbers(*pair) for pair in changed) else None


def are_close(one: Any, other: Any) -> bool:
    """Whether they differ by no more than another order of additions could cause."""
    if one.shape != other.shape or one.dtype != other.dtype:
        return False
    if memoryview(view_bytes(one)).cast("B") == memoryview(view_bytes(other)).cast("B"):
        return True
    tolerance = 1e-3 if one.element_size() >= 4 else 2e-2
    return measure_difference(one, other)[1] <= tolerance and not swaps_whole_numbers(one, other)


def check_output(
    timed: OutputSnapshot, first: OutputSnapshot, reference: Callable[[], OutputSnapshot]
) -> Literal["matches", "close", "differs", "unstable", "none"]:
    """Checks the last timed output against the first call's, and against new synchronous calls (`reference`).

    The timed output counts as wrong only if the calls before and after it agree with each other.
    """
    if not timed.can_be_verified:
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
'''

SOURCES["passes"] = r'''"""Lists the passes that follow the timed runs.

A pass is a function that takes a WorkloadRun and returns the fields that it adds to the measurement. To add
one, write that function and put it in one of the lists at the end of this file. A pass that runs the workload
is a generator, so that it serves scripts too: steps.py explains how.
"""

from __future__ import annotations

import contextlib
from typing import Callable, ContextManager, Generator, NamedTuple

from .basics import run_optional_part, say, say_part_failed
from .device import describe_software
from .free_run import time_free_run
from .gpu_alone import time_gpu_alone
from .layers import has_no_layers, record_layers
from .line_tracer import LineOrder, LineTracer
from .outputs import OutputSnapshot, check_output
from .process_end import read_rank
from .profiling import record_trace
from .schema import Output, PartialMeasurement
from .steps import NoMoreSteps, Steps
from .stopwatch import compute_medians
from .timed_runs import time_batch
from .timeline import describe_typical_call, measure_collective_share
from .trace import TraceEvent
from .traced_calls import charge_lines, trace_lines
from .watch import watch_call
from .workload_run import WorkloadRun

# With so many runs of lines the profiler takes seconds, and with the second number gigabytes.
MANY_LINE_RUNS, MAX_LINE_RUNS = 4000, 500_000
SHORTEST_OPERATOR_MS = 0.001


class Pass(NamedTuple):
    # If the pass raises, the message to the user starts with this title, and the other passes still run.
    title: str
    run: Callable[[WorkloadRun], Steps[PartialMeasurement | None] | PartialMeasurement | None]
    skip_if: Callable[[WorkloadRun], object] = lambda _: False


def run_pass(this_pass: Pass, run: WorkloadRun) -> Steps[None]:
    try:
        facts = this_pass.run(run)
        run.add_facts((yield from facts) if isinstance(facts, Generator) else facts)
    except NoMoreSteps:
        pass
    except Exception as error:
        say_part_failed(this_pass.title, error)


def run_passes(passes: list[Pass], runs: list[WorkloadRun]) -> Steps[None]:
    for this_pass in passes:
        for run in runs:
            if not this_pass.skip_if(run):
                with run.activate():
                    yield from run_pass(this_pass, run)


def record_output(run: WorkloadRun) -> PartialMeasurement:
    def call_synchronously() -> OutputSnapshot:
        run.stopwatch.time(run.call)
        return OutputSnapshot(run.stopwatch.output)

    timed = OutputSnapshot(run.stopwatch.output)
    check = run_optional_part(
        "Checking the output", check_output, timed, run.first_output, call_synchronously
    )
    output: Output = {
        "check": check or "none",
        "sha256": timed.sha256 if timed.can_be_verified else None,
        "hashesAll": timed.can_be_verified or None,
        "notFinite": timed.not_finite(),
    }
    phases = run.workload.phases
    return {"output": output, "phases": {**phases, "readbackMs": timed.readback_ms} if phases else {}}


def count_operator_runs(run: WorkloadRun) -> int:
    """Counts the runs of the user's lines that are long enough to call an operator."""
    traced = run.facts.get("lineCosts", {}).get("usual")
    runs_and_times = [(line.get("runs") or 0, line["cpuMs"]) for line in traced["lines"]] if traced else []
    return sum(runs for runs, ms in runs_and_times if ms > runs * SHORTEST_OPERATOR_MS)


def choose_profiled_call_count(run: WorkloadRun) -> int:
    medians = compute_medians(run.timings)
    if medians.wall_ms < 1000 and medians.submit_ms < 200 and count_operator_runs(run) < MANY_LINE_RUNS:
        return 3
    # A long call is profiled once, since its trace can take hundreds of megabytes. Under cudnn.benchmark it
    # may be long only because its shapes change, and that takes a second call to see.
    return 2 if run.facts.get("execution", {}).get("cudnnBenchmark") else 1


def record_timeline(run: WorkloadRun) -> Steps[PartialMeasurement]:
    if count_operator_runs(run) > MAX_LINE_RUNS:
        raise MemoryError(f"over {MAX_LINE_RUNS:,} runs of lines would take the profiler gigabytes")
    say("Recording a timeline under torch.profiler")
    # The lines are traced in the timeline's own call, so that their kernels add up to the timeline's.
    tracers: list[LineTracer] = []

    def trace_call() -> ContextManager[None]:
        if not run.usual_calls:
            return contextlib.nullcontext()
        tracers.append(LineTracer(run.code_index, LineOrder()))
        return tracers[-1].trace(is_script(run))

    trace = run.trace = yield from record_trace(
        run.stopwatch, run.call, choose_profiled_call_count(run), trace_call
    )

    def find_lines(number: int, event: TraceEvent, work: list[TraceEvent]) -> list[int | None] | None:
        title = "Charging the work to lines"
        return run_optional_part(title, charge_lines, run, trace, event, work, tracers[number])

    facts = describe_typical_call(trace, find_lines if tracers else None)
    execution = facts.get("execution", {})
    if execution.get("compiled"):
        execution["hitRecompileLimit"] = run.recompile_limit_hits > 0
    ranks = read_rank()[1]
    if run.workload.script and ranks > 1:
        facts["script"] = {
            **run.workload.script,
            "ranks": ranks,
            "collectiveShare": measure_collective_share(trace),
        }
    return facts


def is_script(run: WorkloadRun) -> bool:
    return run.workload.script is not None


def is_under_nsight(run: WorkloadRun) -> bool:
    return bool(run.facts.get("conditions", {}).get("profiled"))


# These come straight after the timed runs, while the card is as hot as it was for them.
TIMING_PASSES = [
    # The call's time with its launches hidden.
    Pass("Timing the GPU alone", time_gpu_alone, skip_if=is_script),
    # Its time in a loop with no syncs. No hook or flush can come between those calls.
    Pass("The batch", time_batch, skip_if=lambda run: is_script(run) or run.stopwatch.before_each_run),
    # The same for a script, step by step.
    Pass("The free run", time_free_run, skip_if=lambda run: not is_script(run)),
]
# These complete the timings.
CHECKING_PASSES = [
    # Whether the timed calls returned what a synchronous call returns.
    Pass("Reading the output", record_output, skip_if=is_script),
    # Versions, and the precision that was in force.
    Pass("Describing the software", lambda _: {"software": describe_software()}),
]
# These may crash or hang, so the timings are saved before them.
EXPLAINING_PASSES = [
    # Where the call waits for the GPU, its memory and its modes.
    Pass("Finding the syncs and the memory", watch_call),
    # The CPU's time on each of the user's lines. Only a built-in workload has phases, and no lines.
    Pass("Tracing the lines", trace_lines, skip_if=lambda run: run.workload.phases),
    # Kernels and operators. It is last, because the profiler slows later launches.
    Pass("The pass under torch.profiler", record_timeline, skip_if=is_under_nsight),
]
# These add to the timeline, which is saved before them.
TIMELINE_PASSES = [
    # The GPU's time by module, from one more call under the profiler.
    Pass("Finding the layers", record_layers, skip_if=has_no_layers),
]
'''

SOURCES["peaks"] = r'''"""Measures this card's own limits, with a large matmul in each precision and a large copy."""

from __future__ import annotations

import contextlib
import math
from typing import Any, Callable, Iterator

from .basics import SEED, now_ms, run_optional_part, torch
from .device import uses_tf32
from .schema import OperatorRow, PartialMeasurement
from .switches import read_switches, write_switches

# The sizes are tried in turn, until a matmul takes long enough to fill the card.
MATMUL_SIZES, LONG_MATMUL_MS = (1024, 2048, 4096, 8192), 1.3
# An idle card needs this long to raise its clocks.
PEAK_WARMUP_MS = 60
COPIED_BYTES, COPIES_IN_A_ROW = 2**28, 4
# cuBLAS needs some memory of its own.
SPARE_BYTES = 2**26


@contextlib.contextmanager
def set_tf32(is_on: bool) -> Iterator[None]:
    """From PyTorch 2.9 this sets only fp32_precision, since the older setting may raise when it is read."""
    matmul = torch.backends.cuda.matmul
    if hasattr(torch.backends, "fp32_precision"):
        before, matmul.fp32_precision = matmul.fp32_precision, "tf32" if is_on else "ieee"
        try:
            yield
        finally:
            matmul.fp32_precision = "none"  # It may have been inherited from the global switch.
            if matmul.fp32_precision != before:
                matmul.fp32_precision = before
    else:
        before = torch.get_float32_matmul_precision()
        torch.set_float32_matmul_precision("high" if is_on else "highest")
        try:
            yield
        finally:
            torch.set_float32_matmul_precision(before)


def time_fastest_run(work: Callable[[], Any], for_ms: float = 0) -> float:
    """The runs are queued back to back, so that the fastest has no launch in its time."""
    best_ms, deadline_ms, stream = math.inf, now_ms() + for_ms, torch.cuda.current_stream()
    while best_ms == math.inf or now_ms() < deadline_ms:
        events = [torch.cuda.Event(enable_timing=True) for _ in range(5)]
        for event in events:
            work()
            event.record(stream)
        torch.cuda.synchronize()
        best_ms = min(best_ms, *(start.elapsed_time(end) for start, end in zip(events, events[1:])))
    return best_ms


def allocate_source_and_target(shape: list[int], dtype: Any) -> tuple[Any, Any]:
    """The source is random, because zeros draw less power and run faster than real data."""
    torch.cuda.empty_cache()
    if torch.cuda.mem_get_info()[0] < 2 * math.prod(shape) * torch.finfo(dtype).bits // 8 + SPARE_BYTES:
        raise MemoryError("the GPU has too little free memory")
    source = torch.randn(
        shape, generator=torch.Generator("cuda").manual_seed(SEED), dtype=dtype, device="cuda"
    )
    return source, torch.empty_like(source)


def measure_matmul_tflops(dtype: Any, in_tf32: bool = False) -> float | None:
    def measure_at_size(size: int) -> float | None:
        """Gives None if this size is too small to fill the card."""
        source, target = allocate_source_and_target([size, size], dtype)

        def multiply() -> None:
            torch.mm(source, source.t(), out=target)  # Autocast leaves an operator with `out` alone.

        if size < MATMUL_SIZES[-1] and time_fastest_run(multiply) < LONG_MATMUL_MS:
            return None
        return 2 * size**3 / time_fastest_run(multiply, PEAK_WARMUP_MS) / 1e9

    with set_tf32(in_tf32):
        matmul = torch.backends.cuda.matmul
        if dtype == torch.float32 and uses_tf32(matmul, matmul) != in_tf32:  # The environment overrides it.
            return None
        return next(filter(None, map(measure_at_size, MATMUL_SIZES)))


def measure_copy_bandwidth() -> float:
    source, target = allocate_source_and_target([COPIED_BYTES // 4], torch.float32)
    ms = time_fastest_run(lambda: [target.copy_(source) for _ in range(COPIES_IN_A_ROW)], PEAK_WARMUP_MS)
    return 2 * COPIED_BYTES * COPIES_IN_A_ROW / ms / 1e6


def has_double_input(operator: OperatorRow) -> bool:
    inputs = zip(operator.get("shapes") or [], operator.get("types") or [])
    # The profiler lists a Python number as a double too, but gives it no shape.
    return any(shape and "double" in type_name for shape, type_name in inputs)


def measure_peaks(operators: list[OperatorRow]) -> PartialMeasurement:
    """Measures fp64, which is slow on most cards, only if one of the workload's `operators` uses it."""

    def measure_tflops(field: str, dtype: Any, in_tf32: bool = False) -> float | None:
        return run_optional_part(f"Measuring the card's {field}", measure_matmul_tflops, dtype, in_tf32)

    uses_doubles = any(map(has_double_input, operators))
    is_from_ampere = torch.cuda.get_device_capability(torch.cuda.current_device())[0] >= 8
    # In deterministic mode, cuBLAS refuses to run without a variable in the environment.
    modes = {name: value for name, value in read_switches().items() if name.startswith("deterministic")}
    try:
        write_switches(dict.fromkeys(modes, False))
        return {
            "peaks": {
                "halfTflops": measure_tflops(
                    "halfTflops", torch.bfloat16 if is_from_ampere else torch.float16
                ),
                "tf32Tflops": measure_tflops("tf32Tflops", torch.float32, True) if is_from_ampere else None,
                "fp32Tflops": measure_tflops("fp32Tflops", torch.float32),
                "fp64Tflops": measure_tflops("fp64Tflops", torch.float64) if uses_doubles else None,
                "gbPerSecond": run_optional_part("Measuring the card's gbPerSecond", measure_copy_bandwidth),
            }
        }
    finally:
        write_switches(modes)
        torch.cuda.empty_cache()
'''

SOURCES["private_text"] = r'''"""Finds addresses, hosts, data files, keys and long numbers in a text.

private-text.ts and plain-names.ts in src/recording/sharing/ have the same rules, and a test compares them.
"""

from __future__ import annotations

import re
import unicodedata
from typing import Callable

from .long_numbers import is_long_number

MASK = "\u2026"
# These end the name of a host or of a data file, and hardly ever that of a layer.
PRIVATE_ENDINGS = (
    r"com|org|edu|gov|io|ai|co|ru|cn|de|uk|biz|xyz|internal|intranet|corp|lan|localdomain|svc|example|"
    r"csv|tsv|jsonl?|parquet|arrow|txt|np[yz]|pth?|ckpt|safetensors|gguf|onnx|h5|hdf5|pkl|pickle|tfrecords?|"
    r"sqlite|tar|gz|zip|zst|jpe?g|png|tiff?|wav|flac|mp[34]|dcm|nii|xlsx?|docx?|pdf|ya?ml"
)
# Long names in machine learning nearly always hold one of these stems, and random keys nearly never do.
COMMON_STEM = re.compile(
    r"attention|attn|norm|conv|embed|forward|backward|coder|linear|layer|block|former|pool|process|loss|kernel|"
    r"gemm|tion|model|head|size|func|data|tensor|config|output|input|image|text|token|scale|sampl|train|grad|"
    r"causal|masked|vision|backbone|quantiz|expert|router|multi|hybrid|dense|mobile|speech|wav2vec|mlp|moe|net|neck",
    re.IGNORECASE,
)
MANGLED_SYMBOL = re.compile(r"(_Z[N\dL]\w*|\?[?\w$]+@[?\w$@<>]*)(\.kd)?")
HOST_OR_CREDENTIAL = re.compile(
    r"\b(ip|ec2)[-_]\d+[-_]\d|(?<!\d)\d{1,3}(-\d{1,3}){3}(?!\d)|\b(node|host|server|srv|dgx|pod|vm)-?\d\d|"
    r"localhost|(bearer|passw(or)?d|secret|api[ _-]?key)[ _-]+\w|([A-Z\d]{4,5}-){3}[A-Z\d]{4}",
    re.IGNORECASE,
)
MAX_PLAIN_LENGTH, MAX_PLAIN_WORDS = 80, 6


def is_word(piece: str) -> bool:
    """Whether it can be pronounced: it has a vowel, and no five consonants in a row."""
    return not piece.isupper() and bool(
        re.fullmatch(r"(?=.*[aeiouy])(?!.*[^aeiouy]{5})[a-z]{3,}", piece.lower())
    )


def is_key(run: str) -> bool:
    """Whether an unbroken run of letters and digits is random, unlike "Conv2dNormActivation"."""
    if re.fullmatch(r"(?=.*\d)(?=.*[a-f])[\da-f]{12,}", run.lower()):
        return True
    if len(run) < 16 or re.fullmatch(r"[a-z]{0,12}[\dx]+", run):
        return False
    words = [piece for piece in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", run) if is_word(piece)]
    letters = len("".join(words))
    if COMMON_STEM.search(run):
        return len(run) >= 32 and letters < len(run) / 2
    # Any other name must read as words in camel case.
    has_rare_letters = len(re.findall(r"[jqxz]", run.lower())) > 2
    return (
        not re.search(r"[A-Z][a-z]", run) or has_rare_letters or letters < max(0.7 * len(run), 4 * len(words))
    )


# In order, these match: an e-mail address, an IPv4 address, an IPv6 or MAC address, a host or a data file,
# and a UUID.
PRIVATE_PATTERNS = (
    r"(?<![\w.+-])[\w.+-]+@[\w.-]+",
    r"(?<!\d)\d{1,3}(\.\d{1,3}){3}(?!\d)",
    r"(?<![\w:])([2f][\da-f]{3}:[\da-f:]*:[\da-f]*|([\da-f]{2}:){5}[\da-f]{2})(?![\w:])",
    rf"(?<![\w.-])[\w.-]+\.({PRIVATE_ENDINGS})(?![a-z\d])[\w.-]*",
    r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}",
)


def mask_matches(pattern: str, is_private: Callable[[str], bool], text: str) -> str:
    return re.sub(pattern, lambda match: MASK if is_private(match[0]) else match[0], text)


def mask_private_text(text: str) -> str:
    # A mangled C++ symbol is left alone, because all of it looks like keys and addresses.
    if not MANGLED_SYMBOL.fullmatch(text):
        for pattern in PRIVATE_PATTERNS:
            text = re.sub(pattern, MASK, text, flags=re.IGNORECASE)
        text = mask_matches(r"[A-Za-z0-9]{12,}", is_key, text)
    return mask_matches(r"[0-9]{9,}", is_long_number, text)


def mask_file_name(name: str) -> str:
    """Keeps the extension. Dotted words before it, as in ivan.petrov.py, may name a user or a host."""
    stem = re.sub(r"\.(py[wx]?|ipynb)$", "", name)
    return re.sub(r"[\w.-]*[^\W\d]\.[^\W\d]{2}[\w.-]*", MASK, mask_private_text(stem)) + name[len(stem) :]


def has_grouped_number(name: str) -> bool:
    """Finds a phone or card number. The sizes in "mlp_1024_4096_1024" pass, being multiples of 8."""
    numbers = [re.split(r"\D+", number) for number in re.findall(r"\d+(?:[ _,()-]+\d+)+", name)]
    return any(
        len("".join(groups)) >= 9 and any(len(group) > 1 and int(group) % 8 for group in groups)
        for groups in numbers
    )


def has_split_key(name: str) -> bool:
    """Finds a key in base64url, whose dashes and underscores would hide it from is_key()."""
    runs = re.findall(r"[\w-]{16,}", name, flags=re.ASCII)
    return any(
        len(re.findall(r"[a-z\d][A-Z]", run)) >= 3 and is_key(re.sub(r"[_-]", "", run)) for run in runs
    )


def is_plain_name(name: str) -> bool:
    """Whether the name of a module, in any alphabet, gives nothing away."""
    return (
        0 < len(name) <= MAX_PLAIN_LENGTH
        and len(re.split(r" +(?=[^\W_])", name)) <= MAX_PLAIN_WORDS
        and all(unicodedata.category(char)[0] in "LMN" or char in "_ &+,'()[]#*-" for char in name)
        and mask_private_text(name) == name
        and not (HOST_OR_CREDENTIAL.search(name) or has_grouped_number(name) or has_split_key(name))
    )
'''

SOURCES["process_end"] = r'''"""Ends a script in mid-run, with everything that it started, and without running any more of its code.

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
'''

SOURCES["profiling"] = r'''"""Records a trace under torch.profiler."""

from __future__ import annotations

import contextlib
import json
import os
import re
import sys
import tempfile
import time
import uuid
import warnings
from pathlib import Path
from typing import Any, Callable, ContextManager

from .basics import torch
from .steps import Steps, run_step
from .stopwatch import Stopwatch
from .trace import CALL_LABEL, CLOCK_LABEL, UNTIMED_LABEL, Trace

# The profiler writes its trace here. The name is chosen early, so that the file can be removed after a kill.
TRACE_DRAFT = Path(tempfile.gettempdir(), f"gpu-timing-trace-{uuid.uuid4().hex}.json")
# Once used, the profiler stays attached and slows later launches. That is noted in this attribute of torch,
# where it survives a reload of the probe.
PROFILER_MARK = "_gpu_timing_probe_profiled"
CLOCK_READINGS = 10


def remove_trace_draft() -> None:
    for file in TRACE_DRAFT.parent.glob(f"{TRACE_DRAFT.name}*"):
        with contextlib.suppress(OSError):
            file.unlink()


def create_profiler() -> Any:
    if not torch.autograd.kineto_available():
        raise RuntimeError("this PyTorch was built without Kineto, which records the GPU's work")
    # This gives the same trace as torch.profiler, which spends seconds on importing the compiler.
    if torch.__version__ >= "2.4" and "torch._inductor" not in sys.modules:
        return torch.autograd.profiler.profile(use_device="cuda", use_kineto=True, record_shapes=True)
    activity = torch.profiler.ProfilerActivity
    return torch.profiler.profile(activities=[activity.CPU, activity.CUDA], record_shapes=True)


def record_trace(
    stopwatch: Stopwatch,
    call: Callable[[], Any],
    calls: int,
    around_call: Callable[[], ContextManager[Any]] = contextlib.nullcontext,
) -> Steps[Trace]:
    if os.environ.get("TEARDOWN_CUPTI") != "1":
        setattr(sys.modules["torch"], PROFILER_MARK, True)
    clock_readings: list[float] = []

    def read_clock() -> None:
        for _ in range(CLOCK_READINGS):
            with torch.profiler.record_function(CLOCK_LABEL):
                clock_readings.append(time.perf_counter())

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=r"torch\.profiler")
        with create_profiler() as profile:
            read_clock()
            for _ in range(calls):
                with torch.profiler.record_function(UNTIMED_LABEL):
                    # These kernels mark the timed stream. There are two, as the profiler can lose one.
                    torch.cuda._sleep(1)
                    torch.cuda._sleep(1)
                    stopwatch.make_ready()
                with around_call(), torch.profiler.record_function(CALL_LABEL):
                    stopwatch.output = yield from run_step(call)
                stopwatch.wait_until_idle()
            read_clock()
    stopwatch.output = None
    try:
        profile.export_chrome_trace(str(TRACE_DRAFT))
        text = TRACE_DRAFT.read_bytes().decode(errors="replace")
    finally:
        remove_trace_draft()
    # The profiler leaves a Windows path unescaped, and writes rates that it could not compute as inf or nan.
    text = re.sub(r'"traceName": *".*"', '"traceName": ""', text)
    return Trace(
        json.loads(re.sub(r'(?<=": )-?(inf|nan)\b(?!")', "null", text), strict=False), clock_readings
    )
'''

SOURCES["protocol"] = r'''"""The messages between a probe and what started it: the Node runner, or the probe that leads --tune.

A request is one line of JSON on the probe's standard input. Each reply is a marker and one line of JSON on
its standard output. protocol.ts has the fields that the Node runner reads.
"""

from __future__ import annotations

from typing import Any, TypedDict

from .schema import Measurement, TrialFailure
from .traits import Trait


class Launcher(TypedDict):
    """How the Node runner starts the probe. A probe that has no file starts its workers in the same way."""

    arguments: list[str]
    source: str


class TrialJob(TypedDict):
    """Asks a worker to time the workload with and without these lines of a cure."""

    lines: list[str]
    hasResult: bool
    trains: bool


class ProbeRequest(TypedDict, total=False):
    # Starts each line of a reply, which a login banner or the workload's own prints may surround.
    marker: str
    # The fields of `Options`.
    options: dict[str, Any]
    launcher: Launcher | None
    wantsTrace: bool
    # Only a worker of --tune gets this. None asks it to measure the plain code and to find its traits.
    job: TrialJob | None
    # A worker reads from this file descriptor its job, if it has none yet, and then the word to start timing.
    ordersPipe: int | None


class TrialCosts(TypedDict, total=False):
    setupSeconds: float
    memoryMiB: dict[str, float]


class Reply(TypedDict, total=False):
    # One measurement, or the two of a pair.
    results: list[Measurement]
    # Each is gzipped, and then in base64.
    traces: list[str | None]
    # A fuller reply follows within this time. If a later pass crashes or hangs, this one is kept.
    moreWithinSeconds: float | None
    # The results hold the trials so far, and more trials follow.
    isUnfinished: bool

    # The probe failed. This text may hold paths, so it is for the terminal only.
    failure: str
    # The Node runner adds advice by this code.
    cause: str

    # These come from a worker of --tune.
    isReady: bool
    traits: list[Trait] | None
    # When the cure's set-up began and ended, by time.time(). The worker may have been paused in between.
    setupSpan: list[float]
    costs: TrialCosts
    trialFailure: TrialFailure
'''

SOURCES["recording"] = r'''"""Makes one measurement, or a pair: the warm-up, the timed runs, and then the passes of passes.py."""

from __future__ import annotations

import contextlib
import functools
import os
import random
import time
import uuid
from typing import Callable, NamedTuple

from .basics import now_ms, run_optional_part, say, torch
from .device import open_device
from .nvml import Nvml, TelemetryRecorder
from .options import Options
from .passes import CHECKING_PASSES, EXPLAINING_PASSES, TIMELINE_PASSES, TIMING_PASSES, run_passes
from .peaks import measure_peaks
from .profiling import PROFILER_MARK
from .schema import Conditions, Device, Measurement, Pair, Samples, WorkloadInfo
from .steps import NoMoreSteps, Steps, finish
from .stopwatch import CacheFlush, Stopwatch, Timing, compute_medians
from .switches import SWITCHES
from .timed_runs import BATCH_SHARE, EMPTY_CALLS, has_enough_rounds, run_timed_rounds, warm_up
from .trace import Trace
from .workload import Workload
from .workload_run import WorkloadRun

# Nsight Systems and Nsight Compute set these variables for the programs that they start.
PROFILER_VARIABLES = (
    "CUDA_INJECTION64_PATH",
    "NSYS_PROFILING_SESSION_ID",
    "NV_COMPUTE_PROFILER_PERFWORKS_DIR",
)


class Recorded(NamedTuple):
    # Each workload has a measurement and, once the timeline is recorded, a trace.
    measurements: list[Measurement]
    traces: list[Trace | None]


# This gets what is recorded so far, and the seconds that the next passes may take.
OnTimings = Callable[[Recorded, float], None]


def read_conditions(options: Options) -> Conditions:
    return {
        "launchBlocking": os.environ.get("CUDA_LAUNCH_BLOCKING", "0") not in ("", "0"),
        "profiled": options.nsight or any(map(os.environ.get, PROFILER_VARIABLES)),
        "cache": options.cache,
        "afterProfiler": getattr(torch, PROFILER_MARK, None),
    }


def record(
    workload_makers: list[Callable[[], Workload]],
    options: Options,
    on_timings: OnTimings,
    before_timing: Callable[[], None] = lambda: None,
) -> Recorded:
    """Records one function, or a pair."""
    device = open_device(options.device)
    with torch.cuda.device(device):
        return finish(record_steps(workload_makers, options, device, on_timings, before_timing))


def record_steps(
    workload_makers: list[Callable[[], Workload]],
    options: Options,
    device: int,
    on_timings: OnTimings,
    before_timing: Callable[[], None] = lambda: None,
) -> Steps[Recorded]:
    """Later passes may crash or hang, so `on_timings` is called before the timeline and after it."""
    # These are read first, because CUDA reads the environment once, before a workload could change it.
    conditions = read_conditions(options)
    with contextlib.closing(Nvml(device)) as nvml:
        say(f"Preparing the workload on {torch.cuda.get_device_name(device)}")
        torch.cuda.synchronize()  # This creates the CUDA context, which must not count as the first call.
        flush = CacheFlush(device) if options.cache == "cold" else None
        is_paired = len(workload_makers) > 1
        runs = [WorkloadRun(make, options, device, flush, is_paired) for make in workload_makers]
        before_timing()
        yield from time_and_check(runs, options, device, nvml, conditions)

        def collect(traces: list[Trace | None]) -> Recorded:
            return Recorded([run.build_measurement() for run in runs], traces)

        patience_seconds = estimate_pass_seconds(runs, options)
        on_timings(collect([]), patience_seconds)
        yield from run_passes(EXPLAINING_PASSES, runs)
        traces = [run.trace for run in runs]
        if any("timeline" in run.facts for run in runs):
            on_timings(collect(traces), patience_seconds)
            yield from run_passes(TIMELINE_PASSES, runs)
            add_peaks(runs)
        return collect(traces)


def time_and_check(
    runs: list[WorkloadRun], options: Options, device: int, nvml: Nvml, conditions: Conditions
) -> Steps[None]:
    """Gives each run its timings, and the facts that say whether they can be trusted."""
    others_before = nvml.count_other_processes()
    warmup_runs, telemetry = yield from time_workloads(runs, options, nvml)
    other_counts = [count for count in (others_before, nvml.count_other_processes()) if count is not None]
    idle_stopwatch = Stopwatch(device)
    empty_call = compute_medians([idle_stopwatch.time(lambda: None) for _ in range(EMPTY_CALLS)])
    for run, name in zip(runs, (options.name, options.versus_name)):
        run.facts = {
            "version": 1,
            "source": "torch",
            "measuredAt": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            "device": describe_device(device, nvml),
            "workload": describe_workload(run.workload, name),
            "warmupRuns": warmup_runs,
            "firstCallMs": run.first_call_ms,
            "samples": list_samples(run.timings),
            "emptyCall": {"eventMs": empty_call.event_ms, "wallMs": empty_call.wall_ms},
            "execution": {"recompiles": run.compilations},
            "conditions": {**conditions, "otherProcesses": max(other_counts, default=None)},
        }
    for run in runs:
        run.add_facts({"script": run.workload.script} if run.workload.script else None)
    yield from run_passes([] if options.is_brief else TIMING_PASSES, runs)
    telemetry.read_if_due()
    readings = telemetry.join_readings()
    for run in runs:
        run.add_facts({"telemetry": readings} if readings else None)
    yield from run_passes(CHECKING_PASSES, runs)
    if len(runs) > 1:
        record_pair(*runs)


def time_workloads(
    runs: list[WorkloadRun], options: Options, nvml: Nvml
) -> Steps[tuple[int, TelemetryRecorder]]:
    """Warms up and makes the timed runs. Gives the number of warm-up runs, and the card's readings."""
    order = random.Random()

    def run_round() -> Steps[None]:
        # The order is random, so that nothing periodic in the host or the card can favour one workload.
        for run in order.sample(runs, len(runs)):
            yield from run.time_once()

    say("Warming up")
    deadline_ms, telemetry = now_ms() + options.budget * 1000 * (1 - BATCH_SHARE), TelemetryRecorder(nvml)
    warmup_runs, warmup_timings = 0, runs[0].timings
    try:
        warmup_runs = yield from warm_up(run_round, options)
        say(
            f"Timing {'the steps' if options.script else f'{options.runs} runs'}"
            + (" of each, in alternation" if len(runs) > 1 else "")
        )
        for run in runs:
            run.timings, run.compilations = [], 0
        telemetry = TelemetryRecorder(nvml)
        with contextlib.ExitStack() as afterwards:
            if options.nsight:
                torch.cuda.profiler.start()
                afterwards.callback(torch.cuda.profiler.stop)
            has_enough = functools.partial(has_enough_rounds, runs, options)
            yield from run_timed_rounds(run_round, options.runs, deadline_ms, telemetry, has_enough)
    except NoMoreSteps:
        if not runs[0].timings or runs[0].timings is warmup_timings:
            # The script ended before the timed runs, so the later half of the warm-up stands in for them.
            warmup_runs = len(warmup_timings) // 2
            runs[0].timings = warmup_timings[warmup_runs:]
        if not runs[0].timings:
            raise
    return warmup_runs, telemetry


def describe_device(device: int, nvml: Nvml) -> Device:
    capability = torch.cuda.get_device_capability(device) if torch.version.cuda else None
    return {
        "name": torch.cuda.get_device_name(device),
        "capability": capability and "{}.{}".format(*capability),
        "driver": nvml.read_driver_version(),
        "powerLimitW": nvml.read_power_limit(),
    }


def describe_workload(workload: Workload, chosen_name: str | None) -> WorkloadInfo:
    return {
        "name": chosen_name or workload.name,
        "size": workload.size,
        "flops": workload.flops,
        "items": workload.items,
        "fingerprint": workload.fingerprint,
        "inputFingerprint": workload.input_fingerprint,
    }


def list_samples(timings: list[Timing]) -> Samples:
    return {
        "submitMs": [timing.submit_ms for timing in timings],
        "eventMs": [timing.event_ms for timing in timings],
        "wallMs": [timing.wall_ms for timing in timings],
    }


def record_pair(before: WorkloadRun, after: WorkloadRun) -> None:
    """Marks two runs as a pair, with how their outputs and PyTorch's global switches differ."""
    old, new = (run.process_state.switches if run.process_state else {} for run in (before, after))
    compare = after.first_output.difference_from
    pair: Pair = {
        "id": uuid.uuid4().hex,
        "outputs": run_optional_part("Comparing the outputs", compare, before.first_output),
        "switches": [name for name in SWITCHES if old.get(name) != new.get(name)],
        "side": "before",
    }
    before.add_facts({"pair": pair})
    after.add_facts({"pair": {**pair, "side": "after"}})


def estimate_pass_seconds(runs: list[WorkloadRun], options: Options) -> float:
    """Gives the time after which a pass counts as hung. The profiler slows the CPU's part of a call most."""
    medians = [compute_medians(run.timings) for run in runs]
    slowed_calls_ms = sum(100 * median.submit_ms + 10 * median.wall_ms for median in medians)
    return max(10, options.budget) + slowed_calls_ms / 1000


def add_peaks(runs: list[WorkloadRun]) -> None:
    """Measures the card's limits once for all runs. Only operators with known shapes are compared to them."""
    timelines = [run.facts["timeline"] for run in runs if "timeline" in run.facts]
    operators = [
        row for timeline in timelines for row in timeline.get("operators") or [] if row.get("shapes")
    ]
    if operators:
        peaks = run_optional_part("Measuring the card's limits", measure_peaks, operators)
        for run in runs:
            run.add_facts(peaks)
'''

SOURCES["references"] = r'''"""Finds the tensors and modules that a result holds, or that a function refers to."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import inspect
from typing import Any, Callable, Iterator, Sequence

from .basics import torch


def walk(root: Any, list_children: Callable[[Any], Sequence[Any]]) -> Iterator[Any]:
    """Yields `root` and all that it holds, depth first. An object that is met again is not entered again."""
    # The objects are kept alive, since the id of a freed one could be given to another.
    entered: dict[int, Any] = {}
    stack = [root]
    while stack:
        value = stack.pop()
        yield value
        if id(value) not in entered:
            entered[id(value)] = value
            stack.extend(reversed(list_children(value)))


def list_items(value: Any) -> Sequence[Any]:
    """Lists the values of a list, tuple, dictionary or dataclass. Anything else has none."""
    if isinstance(value, dict):
        return list(value.values())
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return [getattr(value, field.name, None) for field in dataclasses.fields(value)]
    return value if isinstance(value, (list, tuple)) else []


def list_items_and_captures(value: Any) -> Sequence[Any]:
    """Lists a container's items, a module's tensors, or the variables that a function refers to."""
    if isinstance(value, torch.nn.Module):
        return [*value.parameters(), *value.buffers()]
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if inspect.ismethod(value):
        return [value.__self__, getattr(value.__self__, "__dict__", None), value.__func__]
    if inspect.isfunction(value):
        captured = [value.__defaults__, *(value.__globals__.get(name) for name in value.__code__.co_names)]
        for cell in value.__closure__ or ():
            with contextlib.suppress(ValueError):  # The variable may not be assigned yet.
                captured.append(cell.cell_contents)
        return captured
    return list_items(value)


def list_references(value: Any) -> Sequence[Any]:
    """Lists all of the above, or else the attributes of an object, such as a trainer that holds the model."""
    if inspect.isclass(value) or inspect.ismodule(value) or torch.is_tensor(value):
        return []
    return list_items_and_captures(value) or list(getattr(value, "__dict__", {}).values())


def find_tensors(result: Any) -> list[Any]:
    return list(filter(torch.is_tensor, walk(result, list_items)))


def find_captured_modules(call: Callable[[], Any]) -> list[Any]:
    """Finds the modules that `call` names itself, without looking into other objects."""
    return [value for value in walk(call, list_items_and_captures) if isinstance(value, torch.nn.Module)]


def find_reachable(call: object) -> list[Any]:
    """Finds each object that `call` refers to, directly or through other objects."""
    return list({id(value): value for value in walk(call, list_references)}.values())


def find_weights(call: Callable[[], Any]) -> list[Any]:
    """Finds the tensors that a training step can update: the leaves that require a gradient."""
    tensors = filter(torch.is_tensor, find_reachable(call))
    return [tensor for tensor in tensors if tensor.requires_grad and not tensor.grad_fn]


def find_models(call: object) -> list[Any]:
    """Finds the modules that have weights and are not part of another module."""
    modules = [value for value in find_reachable(call) if isinstance(value, torch.nn.Module)]
    with_weights = [module for module in modules if list(module.parameters())]
    inner_ids = {id(inner) for outer in with_weights for inner in outer.modules() if inner is not outer}
    return [module for module in with_weights if id(module) not in inner_ids]
'''

SOURCES["result_parts"] = r'''"""Takes a call's result apart into the numbers that a cure may round, and the labels that must stay equal.

Any object is read through Python's own protocol for copying it, so no kind of container needs a rule of its
own. A part that cannot be read, such as a generator, is noted, and the result then never counts as equal.
"""

from __future__ import annotations

import contextlib
import functools
import inspect
import sys
import types
from typing import Any, Iterable

from .basics import torch

# A result with more parts than this probably refers to the whole program, and is not read to its end.
MOST_PARTS = 10**6


def is_number_table(value: Any, kind: type) -> bool:
    """Whether this is what tolist() makes of a tensor."""
    if type(value) not in (list, tuple) or not value:
        return False
    if all(type(each) is kind for each in value):
        return True
    return all(is_number_table(row, kind) and measure_table(row) == measure_table(value[0]) for row in value)


def measure_table(table: Any) -> list[int]:
    return [len(table), *measure_table(table[0])] if isinstance(table, (list, tuple)) else []


def read_attributes(value: Any) -> dict[Any, Any]:
    """The attributes in an object's __dict__ and in its __slots__."""
    attributes = dict(getattr(value, "__dict__", {}))
    for base in type(value).__mro__:
        for name, slot in vars(base).items() if "__slots__" in vars(base) else ():
            if isinstance(slot, types.MemberDescriptorType):
                with contextlib.suppress(AttributeError):  # A slot may be empty.
                    attributes[name] = slot.__get__(value)
    return attributes


def read_class_data(cls: type) -> dict[str, Any]:
    """The data in a class that was made at run time. A class that can be imported is known by its name."""
    with contextlib.suppress(AttributeError, KeyError):
        module: object = sys.modules[cls.__module__]
        imported: Any = functools.reduce(getattr, cls.__qualname__.split("."), module)
        if imported is cls:
            return {}
    public = {name: value for name, value in vars(cls).items() if not name.startswith("_")}
    return {name: value for name, value in public.items() if not hasattr(value, "__get__")}


class ResultParts:
    """The parts of one result, in a fixed order."""

    def __init__(self, result: Any) -> None:
        # PyTorch's tensors, as the call returned them.
        self.tensors: list[Any] = []
        # Those tensors, and one on the host for each array, lone float and table of floats.
        self.numbers: list[Any] = []
        # Text, whole numbers, keys, the names of classes, and the place of every part.
        self.labels: list[str] = []
        # Whether any part is data. None and an empty list show nothing of the call's work.
        self.has_data = False
        # Whether it is more than tensors in lists and tuples.
        self.has_labels = False
        self.is_complete = True
        self.enclosing_ids: list[int] = []
        self.read(result)

    def read(self, value: Any) -> None:
        if id(value) in self.enclosing_ids:
            self.labels.append(f"the enclosing part {self.enclosing_ids.index(id(value))}")
            return
        if len(self.labels) > MOST_PARTS:
            self.is_complete = False
            return
        self.enclosing_ids.append(id(value))
        try:
            self.read_by_kind(value)
        except Exception:  # An object's own methods may raise anything.
            self.is_complete = False
        self.enclosing_ids.pop()

    def read_by_kind(self, value: Any) -> None:
        if value is None:
            self.add_label("None")
        elif type(value) in (bool, int, str, bytes) or is_number_table(value, int):
            self.add_label(repr(value), is_data=True)
        elif type(value) is float or is_number_table(value, float):
            self.add_numbers(torch.tensor(value, dtype=torch.float64, device="cpu"))
        elif torch.is_tensor(value):
            self.tensors.append(value)
            self.add_numbers(value)
            # The compiler leaves notes of its own on the tensors that it returns.
            self.read_attributes_beyond(value, {k: v for k, v in vars(value).items() if "_dynamo" in k})
        elif type(value) in (list, tuple):
            self.read_each(value)
        elif isinstance(value, torch.dtype) and value.is_floating_point:
            # An object such as a KV cache notes the type of its tensors, which autocast is meant to change.
            self.add_label("a floating-point type")
        elif inspect.isclass(value):
            self.add_label(value.__qualname__)
            self.read_entries(read_class_data(value).items())
        elif inspect.isfunction(value):
            self.add_label(f"{value.__qualname__} at line {value.__code__.co_firstlineno}")
            captured = [cell.cell_contents for cell in value.__closure__ or ()]
            self.read_each([value.__defaults__, value.__kwdefaults__, vars(value), *captured])
        elif inspect.ismodule(value):
            self.add_label(value.__name__)
        else:
            self.read_object(value)

    def read_object(self, value: Any) -> None:
        self.read(type(value))
        already_read: Any = {}
        if hasattr(value, "__array_interface__") and hasattr(value, "tolist"):
            if value.__array_interface__["typestr"][1] in "biufc":
                self.add_numbers(torch.as_tensor(value.copy(), device="cpu"))
            else:
                self.read_each([value.shape, value.tolist()])
        elif isinstance(value, dict):
            self.read_entries(value.items())
            already_read = value  # The outputs of transformers hold each item as an attribute too.
        elif isinstance(value, (list, tuple)):
            self.read_each(value)
        elif isinstance(value, (set, frozenset)):
            self.add_label(repr(sorted(map(self.describe_exactly, value))), is_data=bool(value))
        else:
            already_read = self.read_as_copy_does(value)
        self.read_attributes_beyond(value, already_read)

    def read_as_copy_does(self, value: Any) -> dict[Any, Any]:
        """Reads all that it would take to build the object again, and returns the attributes among that."""
        recipe = value.__reduce_ex__(4)
        if isinstance(recipe, str):  # The name of a global, such as a built-in function.
            self.add_label(recipe)
            return {}
        _, arguments, state, items, entries = (*recipe, None, None, None)[:5]
        self.read_each([arguments, state, list(items or ())])
        self.read_entries(entries or ())
        # The state of an object with slots is a pair of dictionaries.
        states = state if isinstance(state, tuple) else [state]
        return {name: each[name] for each in states if isinstance(each, dict) for name in each}

    def read_attributes_beyond(self, value: Any, already_read: Any) -> None:
        """A class may leave attributes out of its copies, and they belong to the result all the same."""
        self.read_entries(
            (name, attribute)
            for name, attribute in read_attributes(value).items()
            if name not in already_read or already_read[name] is not attribute
        )

    def read_each(self, values: Iterable[Any]) -> None:
        self.labels.append("[")
        for value in values:
            self.read(value)
        self.labels.append("]")

    def read_entries(self, entries: Iterable[tuple[Any, Any]]) -> None:
        for key, value in entries:
            self.add_label(f"{self.describe_exactly(key)}:")
            self.read(value)
            self.labels.append(",")

    def describe_exactly(self, value: Any) -> str:
        """A key or a member of a set has no place by which to find its twin, so not even a float may move."""
        if type(value) in (bool, int, float, str, bytes):
            return repr(value)
        parts = ResultParts(value)
        self.is_complete &= parts.is_complete
        return repr([parts.labels, [each.tolist() for each in parts.numbers]])

    def add_label(self, label: str, is_data: bool = False) -> None:
        self.labels.append(label)
        self.has_labels = True
        self.has_data |= is_data

    def add_numbers(self, tensor: Any) -> None:
        self.labels.append("numbers")
        self.numbers.append(tensor)
        self.has_data = True
'''

SOURCES["schema"] = r'''"""The fields of a measurement, as types. docs/measurement-format.md says what each field means.

`npm run probe` generates this file from the Zod schemas in src/recording/schema/. Edit those, not this.
An optional field may be None while the probe runs: drop_unknown_fields() removes it before it is saved.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypedDict

if TYPE_CHECKING:
    from typing_extensions import Required


class Device(TypedDict, total=False):
    name: Required[str]
    capability: str | None
    driver: str | None
    powerLimitW: float | None


class WorkloadInfo(TypedDict, total=False):
    name: Required[str]
    size: float | None
    flops: float | None
    items: float | None
    fingerprint: str | None
    inputFingerprint: str | None


StepBorder = Literal["optimizer", "loop", "line"]


class SourceLine(TypedDict, total=False):
    file: Required[str]
    line: Required[int]
    function: str | None
    text: str | None


class Script(TypedDict, total=False):
    border: Required[StepBorder]
    step: SourceLine | None
    ranks: int | None
    collectiveShare: float | None


class Samples(TypedDict, total=False):
    submitMs: Required[list[float]]
    eventMs: Required[list[float]]
    wallMs: Required[list[float]]
    gpuMs: list[float] | None
    freeMs: list[float] | None


class EmptyCall(TypedDict, total=False):
    eventMs: Required[float]
    wallMs: Required[float]


class Software(TypedDict, total=False):
    cuda: str | None
    cudnn: str | None
    torch: str | None
    tf32Matmul: bool | None
    tf32Cudnn: bool | None


class Batch(TypedDict, total=False):
    calls: int | None
    eventMs: Required[float]
    wallMs: float | None


class Phases(TypedDict, total=False):
    setupMs: float | None
    uploadMs: float | None
    readbackMs: float | None


OutputCheck = Literal["matches", "close", "differs", "unstable", "none"]
NotFinite = Literal["nan", "infinity"]


class Output(TypedDict, total=False):
    check: Required[OutputCheck]
    sha256: str | None
    hashesAll: bool | None
    notFinite: NotFinite | None


class Kernels(TypedDict, total=False):
    count: Required[float]
    sumMs: Required[float]
    waitMs: float | None


class Telemetry(TypedDict, total=False):
    atMs: Required[list[float]]
    smClockMHz: list[float | None] | None
    memoryClockMHz: list[float | None] | None
    powerW: list[float | None] | None
    loadPercent: list[float | None] | None
    memoryUsedMiB: list[float | None] | None
    slowdownMask: list[float | None] | None


CacheState = Literal["warm", "cold"]


class Conditions(TypedDict, total=False):
    launchBlocking: bool | None
    profiled: bool | None
    afterProfiler: bool | None
    otherProcesses: int | None
    cache: CacheState | None


LeftOutReason = Literal[
    "launch-blocking", "profiled", "missed-work", "no-time", "failed", "held", "sync", "full-queue"
]


class GpuAlone(TypedDict, total=False):
    emptyMs: float | None
    leftOut: LeftOutReason | None


class Memory(TypedDict, total=False):
    callMiB: Required[float]
    peakMiB: float | None
    freeMiB: float | None


class Peaks(TypedDict, total=False):
    halfTflops: float | None
    tf32Tflops: float | None
    fp32Tflops: float | None
    fp64Tflops: float | None
    gbPerSecond: float | None


class Autograd(TypedDict, total=False):
    graph: bool | None
    backward: bool | None
    training: bool | None


FusableOptimizer = Literal["Adam", "AdamW", "SGD", "Adagrad"]


class Execution(TypedDict, total=False):
    compiled: bool | None
    graphed: bool | None
    anomalyMode: bool | None
    cudnnBenchmark: bool | None
    shapesChange: bool | None
    recompiles: int | None
    hitRecompileLimit: bool | None
    jitsAnew: bool | None
    fusableOptimizer: FusableOptimizer | None
    staticCacheCompiles: bool | None
    takesLogitsToKeep: bool | None
    startsWorkers: bool | None
    hasTriton: bool | None
    arrays: str | None


class SyncSite(TypedDict, total=False):
    file: Required[str]
    line: Required[int]
    function: str | None
    text: str | None
    inside: str | None
    call: str | None
    count: Required[int]
    waitMs: Required[float]


CpuActivity = Literal[
    "loader", "loader-workers", "dynamo", "triton", "triton-autotune", "jax", "optimizer", "gc"
]


class ModelCalls(TypedDict, total=False):
    name: Required[str]
    calls: Required[int]
    batch: int | None


class OperatorCalls(TypedDict, total=False):
    name: Required[str]
    calls: Required[int]


class SavedLine(TypedDict, total=False):
    file: Required[str]
    line: Required[int]
    function: str | None
    text: str | None
    cpuMs: Required[float]
    otherMs: float | None
    cpuTensorMs: float | None
    gpuMs: float | None
    kernels: int | None
    waits: int | None
    uploads: int | None
    readbacks: int | None
    runs: int | None
    loop: Literal["independent", "sequential"] | None
    inside: str | None
    under: CpuActivity | None
    model: ModelCalls | None
    repeats: OperatorCalls | None
    callers: list[int] | None
    loops: list[int] | None


class LineTotals(TypedDict, total=False):
    cpuMs: Required[float]
    otherMs: float | None
    cpuTensorMs: float | None
    gpuMs: float | None
    kernels: int | None
    waits: int | None
    uploads: int | None
    readbacks: int | None


class TracedCall(TypedDict, total=False):
    lines: Required[list[SavedLine]]
    rest: Required[LineTotals]


class LineChange(TypedDict, total=False):
    atUs: Required[float]
    line: int | None


class LineCosts(TypedDict, total=False):
    usual: TracedCall | None
    slow: TracedCall | None
    order: list[LineChange] | None
    leftOut: Literal["debugger"] | None


class CpuLine(TypedDict, total=False):
    file: Required[str]
    line: Required[int]
    function: str | None
    text: str | None
    share: Required[float]
    inside: str | None
    under: str | None
    callers: list[SourceLine] | None


class CpuLines(TypedDict, total=False):
    usual: list[CpuLine] | None
    slow: list[CpuLine] | None


class OutputDifference(TypedDict, total=False):
    sameShape: Required[bool]
    absolute: float | None
    relative: float | None
    scale: Literal["own"] | None
    weights: float | None


class Pair(TypedDict, total=False):
    id: Required[str]
    side: Required[Literal["before", "after"]]
    outputs: OutputDifference | None
    switches: list[str] | None


FailureCode = Literal[
    "raised",
    "could-not-start",
    "changes-result-type",
    "overwrites-result",
    "out-of-memory",
    "crashed",
    "timed-out",
    "drops-cpu-work",
]


class TrialFailure(TypedDict, total=False):
    code: Required[FailureCode]
    errorType: str | None
    status: int | None
    seconds: float | None


TunedCure = Literal["channels-last", "tf32", "graph", "reduce-overhead", "compile", "bf16", "fp16", "no-grad"]


class TrialMemory(TypedDict, total=False):
    before: Required[float]
    after: Required[float]


class TrialPair(TypedDict, total=False):
    failure: TrialFailure | None
    failed: str | None
    beforeMs: list[float] | None
    afterMs: list[float] | None
    outputs: OutputDifference | None
    checked: Literal["calls", "seeded", "steps"] | None


class Trial(TypedDict, total=False):
    failure: TrialFailure | None
    failed: str | None
    beforeMs: list[float] | None
    afterMs: list[float] | None
    outputs: OutputDifference | None
    checked: Literal["calls", "seeded", "steps"] | None
    cures: Required[list[TunedCure]]
    name: Required[str]
    skipped: str | None
    lines: list[str] | None
    reusable: bool | None
    setupSeconds: float | None
    memoryMiB: TrialMemory | None
    again: TrialPair | None


WorkKind = Literal["kernel", "upload", "readback", "copy", "fill"]


class WorkTotal(TypedDict, total=False):
    kind: Required[WorkKind]
    name: Required[str]
    symbol: str | None
    count: Required[int]
    sumUs: Required[float]
    bytes: int | None


Phase = Literal["copy", "forward", "backward", "optimizer"]


class OperatorRow(TypedDict, total=False):
    name: str | None
    phase: Phase | None
    total: Required[int]
    count: Required[int]
    sumUs: Required[float]
    shapes: list[list[float]] | None
    types: list[str] | None
    args: list[str] | None
    calls: int | None
    layer: str | None
    line: int | None


class LayerTotal(TypedDict, total=False):
    name: Required[str]
    count: Required[int]
    sumUs: Required[float]
    recomputedUs: float | None
    weightsUs: float | None


class WorkColumns(TypedDict, total=False):
    startUs: Required[list[float]]
    durationUs: Required[list[float]]
    count: list[int] | None
    busyUs: list[float] | None
    total: Required[list[int]]
    operator: list[int | None] | None
    stream: Required[list[int]]
    launchUs: Required[list[float | None]]


class SpanColumns(TypedDict, total=False):
    startUs: Required[list[float]]
    durationUs: Required[list[float]]
    count: list[int] | None
    busyUs: list[float] | None


WaitKind = Literal["readback", "upload", "pageable-copy", "allocator", "sync"]


class WaitColumns(TypedDict, total=False):
    startUs: Required[list[float]]
    durationUs: Required[list[float]]
    count: list[int] | None
    busyUs: list[float] | None
    kind: Required[list[WaitKind]]


class Timeline(TypedDict, total=False):
    returnUs: Required[float]
    busyUs: Required[float]
    totals: Required[list[WorkTotal]]
    operators: list[OperatorRow] | None
    layers: list[LayerTotal] | None
    work: Required[WorkColumns]
    launches: Required[SpanColumns]
    waits: Required[WaitColumns]


class Measurement(TypedDict, total=False):
    version: Required[Literal[1]]
    source: Required[Literal["torch", "driver"]]
    measuredAt: Required[str]
    recordingId: str | None
    device: Required[Device]
    workload: Required[WorkloadInfo]
    script: Script
    warmupRuns: int | None
    firstCallMs: float | None
    samples: Required[Samples]
    emptyCall: EmptyCall
    software: Software
    batch: Batch
    phases: Phases
    output: Output
    kernels: Kernels
    telemetry: Telemetry
    conditions: Conditions
    gpuAlone: GpuAlone
    memory: Memory
    peaks: Peaks
    autograd: Autograd
    execution: Execution
    syncs: list[SyncSite]
    lineCosts: LineCosts
    cpuLines: CpuLines
    pair: Pair
    trials: list[Trial]
    timeline: Timeline


class PartialMeasurement(TypedDict, total=False):
    version: Literal[1] | None
    source: Literal["torch", "driver"] | None
    measuredAt: str | None
    recordingId: str | None
    device: Device
    workload: WorkloadInfo
    script: Script
    warmupRuns: int | None
    firstCallMs: float | None
    samples: Samples
    emptyCall: EmptyCall
    software: Software
    batch: Batch
    phases: Phases
    output: Output
    kernels: Kernels
    telemetry: Telemetry
    conditions: Conditions
    gpuAlone: GpuAlone
    memory: Memory
    peaks: Peaks
    autograd: Autograd
    execution: Execution
    syncs: list[SyncSite]
    lineCosts: LineCosts
    cpuLines: CpuLines
    pair: Pair
    trials: list[Trial]
    timeline: Timeline
'''

SOURCES["script"] = r'''"""Runs an unedited script as `python train.py` would, records some of its steps, and ends it."""

from __future__ import annotations

import contextlib
import functools
import importlib.machinery
import os
import shlex
import signal
import sys
import threading
import time
import types
from typing import Any, Callable, NamedTuple

from .basics import ProbeError, say, torch
from .call_stack import PROBE_FOLDER, describe_line, list_frames
from .checkpoints import CheckpointKeeper
from .device import open_device
from .failures import explain_error
from .history import HISTORY_FOLDER
from .options import Options
from .private_text import mask_file_name
from .process_end import end_process, end_with_rank_zero, read_rank
from .recording import OnTimings, Recorded, record_steps
from .schema import Script
from .step_finder import Border, StepFinder
from .steps import NoMoreSteps, Steps, finish, script_step
from .workload import Workload

STEP_DESCRIPTIONS = {
    "optimizer": "from one optimizer step to the next",
    "loop": "one round of the loop",
    "line": "from one run of the line to the next",
}
USE_STEP = "Name a line that runs once in each step with --step FILE:LINE."


class Listeners(NamedTuple):
    """The script is ended as soon as it is recorded, so its outcome cannot be returned."""

    on_timings: OnTimings
    on_result: Callable[[Recorded], None]
    on_failure: Callable[[ProbeError], None]


def run_as_main(path: str, arguments: list[str]) -> None:
    """The script must be the module __main__, or pickling and spawned workers would not find its names."""
    absolute_path = os.path.abspath(path)
    loader = importlib.machinery.SourceFileLoader("__main__", absolute_path)
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    main.__file__, main.__loader__, sys.argv = absolute_path, loader, [path, *arguments]
    if sys.path[0] == os.path.dirname(os.path.realpath(PROBE_FOLDER)):
        del sys.path[0]
    sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    exec(compile(loader.get_data(absolute_path), absolute_path, "exec", dont_inherit=True), vars(main))


def find_script_device(options: Options) -> int:
    """A script may use "cuda:1" without making it current, so its memory shows which GPU it uses."""
    current = open_device(options.device)
    if options.device is not None:
        return current
    return max([current, *range(torch.cuda.device_count())], key=torch.cuda.memory_reserved)


class ScriptRecorder:
    """Advances the recording by one step at each border."""

    def __init__(self, name: str, options: Options, listeners: Listeners) -> None:
        self.name, self.options, self.listeners = name, options, listeners
        self.border: Border | None = None
        self.steps: Steps[Recorded] | None = None
        self.device = 0
        self.recorded_so_far: Recorded | None = None
        # This is None while the recorder itself is at work, which may take long.
        self.waiting_since: float | None = time.monotonic()
        self.process_id = os.getpid()

    def start(self, border: Border, frame: Any) -> Steps[Recorded]:
        step = border.place and describe_line(border.place, not self.options.no_source)
        place = f", at {step['file']}:{step['line']}" if step else ""
        say(f"Found {'a better' if self.border else 'the'} step: {STEP_DESCRIPTIONS[border.kind]}{place}")
        script: Script = {"border": border.kind, "step": step}
        workload = Workload(script_step, self.name, script=script, named_models=find_named_models(frame))
        self.border, self.device = border, find_script_device(self.options)

        def on_timings(recorded: Recorded, patience_seconds: float) -> None:
            self.recorded_so_far = recorded
            self.listeners.on_timings(recorded, patience_seconds)

        return record_steps([lambda: workload], self.options, self.device, on_timings)

    def on_border(self, border: Border, frame: Any) -> None:
        if os.getpid() != self.process_id:  # A forked worker may run the same loop.
            return
        self.waiting_since = None
        try:
            if border is not self.border or not self.steps:
                if self.steps:
                    self.steps.close()
                self.steps = self.start(border, frame)
            with torch.cuda.device(self.device):
                next(self.steps)
        except StopIteration as end:
            recorded = end.value
            end_process(self.report(lambda: recorded))
        except BaseException as error:  # Nothing may be raised into the script.
            end_process(self.report_failure(error))
        self.waiting_since = time.monotonic()

    def report_failure(self, error: BaseException) -> int:
        self.listeners.on_failure(explain_error(error, "The script failed."))
        return 1

    def report(self, get_result: Callable[[], Recorded]) -> int:
        """Gives the exit status."""
        try:
            self.listeners.on_result(get_result())
        except Exception as error:
            return self.report_failure(error)
        return 0

    def finish_early(self) -> Recorded:
        if not self.steps:
            raise ProbeError(f"The script ended before a step was found. {USE_STEP}")
        say("The script ended before all was measured, so the measurement holds only what was seen.")
        try:
            with torch.cuda.device(self.device):
                return finish(self.steps, has_started=True)
        except NoMoreSteps:
            raise ProbeError(
                f"The script ended before a whole step was timed. Let it run longer. {USE_STEP}"
            ) from None

    def give_up(self) -> Recorded:
        seconds = f"{self.options.wait_seconds:g} s"
        if self.recorded_so_far:
            say(f"No step has ended for {seconds}, so the measurement holds only what was seen.")
            return self.recorded_so_far
        what = "No further step came" if self.steps else "No step was found"
        raise ProbeError(
            f"{what} within {seconds}. {USE_STEP} If the script only needs longer, raise --wait."
        )

    def watch_for_silence(self) -> None:
        while not (self.waiting_since and time.monotonic() - self.waiting_since > self.options.wait_seconds):
            time.sleep(0.2)
        end_process(self.report(self.give_up))


def find_named_models(frame: Any) -> dict[str, Any]:
    """Gives the modules that the script holds in variables. Their layers are named after those."""
    in_script = (it for it in list_frames(frame) if it.f_globals is vars(sys.modules["__main__"]))
    variables = {name: value for it in in_script for name, value in it.f_locals.items()}
    return {name: value for name, value in variables.items() if issubclass(type(value), torch.nn.Module)}


def stop_at_once(number: int, _frame: Any) -> None:
    say("Stopped.")
    end_process(128 + number)


def run_script(options: Options, listeners: Listeners) -> int:
    """Returns the exit status only if the script ends by itself."""
    path, *arguments = options.script or [""]
    path = os.path.expanduser(path)
    if not os.path.isfile(path):
        raise ProbeError(f"There is no script {os.path.abspath(path)}.")
    recorder = ScriptRecorder(mask_file_name(os.path.basename(path)), options, listeners)
    keeper = CheckpointKeeper(HISTORY_FOLDER.absolute())
    finder = StepFinder(options.step, recorder.on_border, keeper.guard_torch_save)
    keeper.guard_files()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop_at_once)
    report_nothing = functools.partial(listeners.on_result, Recorded([], []))
    is_recorded = read_rank()[0] == 0
    if is_recorded:
        say(
            f"Running {shlex.join([path, *arguments])}. It will really run, for about ten seconds after its "
            "first step, and whatever it writes meanwhile, such as a checkpoint, is really written. Then it "
            "is ended, with no `finally` block or exit handler. "
            f"Waiting up to {options.wait_seconds:g} s for a step."
        )
        threading.Thread(target=recorder.watch_for_silence, daemon=True).start()
        finder.events.start()
    else:
        end_with_rank_zero(keeper.guard_torch_save, report_nothing)
    failure = None
    try:
        run_as_main(path, arguments)
    except BaseException as error:
        is_plain_exit = isinstance(error, SystemExit) and not error.code
        failure = None if is_plain_exit else error
    if os.getpid() != recorder.process_id:  # The script has forked, and this is its child.
        os._exit(1 if failure else 0)
    finder.is_paused, recorder.waiting_since = True, None
    if failure:
        if recorder.steps:
            with contextlib.suppress(Exception):
                recorder.steps.close()
        return recorder.report_failure(failure)
    return recorder.report(recorder.finish_early if is_recorded else lambda: Recorded([], []))
'''

SOURCES["serving"] = r'''"""Answers one request from the Node runner or from the leader of --tune. protocol.py has the messages."""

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
'''

SOURCES["standalone"] = r'''"""Measures without the Node runner, as in a notebook: saves the files and prints the verdict."""

from __future__ import annotations

import contextlib
import faulthandler
import functools
import os
import threading
from typing import Any, Callable, Iterator

from .basics import ProbeError, say
from .destination import Destination
from .options import Options
from .process_end import end_process
from .recording import Recorded, record
from .schema import Measurement
from .script import Listeners, run_script
from .trace import Trace
from .trial_rules import format_trials_verdict
from .tuning import tune
from .verdict import format_verdict
from .workload import Workload, wrap_callable

PROFILER_HANG = "The pass under torch.profiler hangs, so the timings stay without a timeline."
LATE_HANG = "A last pass hangs, so the timeline stays without its layers and the card's limits."


@contextlib.contextmanager
def exit_after_timeout(seconds: float, warning: str, before_exit: Callable[[], None]) -> Iterator[None]:
    def give_up() -> None:
        say(warning)
        before_exit()
        end_process(0)

    timer = threading.Timer(seconds, give_up)
    timer.start()
    # The timer needs the GIL, so faulthandler ends a hang that holds it.
    faulthandler.dump_traceback_later(seconds + 5, exit=True, file=2)
    try:
        yield
    finally:
        timer.cancel()
        faulthandler.cancel_dump_traceback_later()


def print_report_command(files: Destination, count: int, purpose: str) -> None:
    names = " ".join(map(str, files.outputs[:count]))
    if names and not files.failure:
        print(f"Wrote {names}. For {purpose}, run: gpu-timing-explainer report {names}", flush=True)


def tune_to_files(options: Options, files: Destination) -> None:
    """Saves after each trial, so that Ctrl-C loses only the one that is running."""
    results: list[Measurement] = []
    try:
        for results in tune(options):
            files.save_measurements(results)
    finally:
        if results:
            files.copy_to_history()
            print(
                format_verdict(results[0]),
                format_trials_verdict(results[0].get("trials", [])),
                sep="\n",
                flush=True,
            )
            print_report_command(files, len(results), "all the trials")
        files.raise_failure()


class FileSaver:
    """Saves a recording as it grows. With `may_exit`, a pass that hangs ends the process."""

    def __init__(self, files: Destination, options: Options, may_exit: bool) -> None:
        if files.traces and options.nsight:
            raise ProbeError("A trace cannot be saved under Nsight: CUDA serves one profiler at a time.")
        self.files, self.may_exit = files, may_exit
        self.unsaved_traces = dict(enumerate(files.traces))
        self.watchdog = contextlib.ExitStack()

    def conclude(self, measurements: list[Measurement]) -> None:
        self.files.copy_to_history()
        print("\n".join(map(format_verdict, measurements)), flush=True)
        purpose = "the speed-up and its interval" if len(measurements) > 1 else "all its findings"
        print_report_command(self.files, len(measurements), purpose)

    def save_traces(self, traces: list[Trace | None]) -> None:
        for index, trace in enumerate(traces):
            if trace and index in self.unsaved_traces:
                self.files.save_trace(self.unsaved_traces.pop(index), trace.serialize_timed_calls())

    def on_timings(self, recorded: Recorded, patience_seconds: float) -> None:
        self.watchdog.close()
        self.files.save_measurements(recorded.measurements)
        self.save_traces(recorded.traces)
        if self.files.outputs and not recorded.traces:
            say(self.files.format_failure() if self.files.failure else "The timings are saved")
        if self.may_exit:
            warning = LATE_HANG if recorded.traces else PROFILER_HANG
            conclude = functools.partial(self.conclude, recorded.measurements)
            self.watchdog.enter_context(exit_after_timeout(patience_seconds, warning, conclude))

    def on_result(self, recorded: Recorded) -> None:
        self.watchdog.close()
        if not recorded.measurements:  # Under torchrun, only rank 0 records.
            return
        self.files.save_measurements(recorded.measurements)
        self.conclude(recorded.measurements)
        self.save_traces(recorded.traces)
        self.files.raise_failure()
        for path in self.unsaved_traces.values():
            raise ProbeError(f"torch.profiler gave no trace, so {path} was not written.")


def record_to_files(
    makers: list[Callable[[], Workload]], options: Options, files: Destination, may_exit: bool = False
) -> list[Measurement]:
    """A notebook must not allow `may_exit`."""
    saver = FileSaver(files, options, may_exit)
    with saver.watchdog:
        recorded = record(makers, options, saver.on_timings)
    saver.on_result(recorded)
    return recorded.measurements


def record_script_to_files(options: Options, files: Destination) -> int:
    saver = FileSaver(files, options, may_exit=True)
    with saver.watchdog:
        return run_script(
            options, Listeners(saver.on_timings, saver.on_result, lambda error: say(f"Error: {error}"))
        )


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
    versus_name, no_source and nsight.
    """
    calls = [call] if versus is None else [call, versus]
    if not all(map(callable, calls)):
        raise TypeError("measure() takes the function to time, such as `lambda: model(x)`, not its result.")
    settings = Options(name=name, versus=None if versus is None else f"{name}, changed", **options)
    if settings.script:
        raise ValueError("A script is measured from the command line.")
    if settings.tune:
        raise ValueError("Each trial builds the model anew, so run --tune with --workload FILE.py:FUNCTION.")
    makers: list[Callable[[], Workload]] = [
        functools.partial(wrap_callable, function, str(label), size=settings.size)
        for function, label in zip(calls, (name, settings.versus))
    ]
    measurements = record_to_files(makers, settings, Destination(output, save_trace, len(makers)))
    return measurements[0] if versus is None else tuple(measurements)
'''

SOURCES["statements"] = r'''"""Reads from the user's source which statement each line belongs to, and which loops enclose it."""

from __future__ import annotations

import ast
import functools
import linecache
import warnings
from dataclasses import dataclass
from typing import Iterator, Literal

LOOPS = (ast.For, ast.AsyncFor, ast.While)
# Python reports the first line of these again after their body, which must not count as another run.
BLOCKS = (*LOOPS, ast.With, ast.AsyncWith)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(eq=False)
class Statement:
    # These leave out the body of an `if`, a loop or the like.
    first_line: int
    last_line: int
    # The loops around it in its own function, the innermost first.
    loops: tuple[Statement, ...] = ()
    # The lines of the body of a loop or a `with`.
    body: range = range(0)
    loop: Literal["independent", "sequential"] | None = None


def list_round_inputs(statement: ast.AST) -> Iterator[ast.AST]:
    """Lists a loop's parts in the order in which a round evaluates them, and leaves out mere accumulation."""
    if isinstance(statement, ast.Assign):
        value, target = statement.value, statement.targets[0]
        operands = [value.left, value.right] if isinstance(value, ast.BinOp) else [value]
        # In `total = total + loss`, no round depends on the total so far.
        is_sum = len(operands) == 2 and isinstance(target, ast.Name)
        parts = [it for it in operands if not (is_sum and getattr(it, "id", "") == getattr(target, "id", ""))]
        parts += statement.targets
    else:
        yield statement
        parts = list(ast.iter_child_nodes(statement))
        if isinstance(statement, ast.AugAssign):
            parts = [statement.value, statement.target]
    for part in parts:
        yield from list_round_inputs(part)


def is_sequential(loop: ast.For | ast.AsyncFor | ast.While) -> bool:
    """Whether a round reads what an earlier one wrote, as in `x = layer(x)` or `out[t] = out[t - 1] * k`."""
    start = loop.test if isinstance(loop, ast.While) else loop.target
    parts = [part for statement in (start, *loop.body) for part in list_round_inputs(statement)]
    written: set[str] = set()
    inherited: list[str] = []
    for name in (part for part in parts if isinstance(part, ast.Name)):
        if isinstance(name.ctx, ast.Store):
            written.add(name.id)
        elif name.id not in written:
            inherited.append(name.id)
    attributes = (part for part in parts if isinstance(part, ast.Attribute))
    appended = [getattr(part.value, "id", "") for part in attributes if part.attr == "append"]
    items = [
        (part.ctx, ast.dump(part.value), ast.dump(part.slice))
        for part in parts
        if isinstance(part, ast.Subscript)
    ]
    stored = {(owner, index) for context, owner, index in items if isinstance(context, ast.Store)}
    return (
        not written.isdisjoint(inherited)
        or any(inherited.count(name) > appended.count(name) for name in appended)
        or any(owner in dict(stored) and (owner, index) not in stored for _, owner, index in items)
    )


def add_statements(node: ast.AST, loops: tuple[Statement, ...], by_line: dict[int, Statement]) -> None:
    for child in ast.iter_child_nodes(node):
        inner_loops = loops
        # A second statement on one line, as in `if done: break`, counts as a part of the first.
        if isinstance(child, (ast.stmt, ast.ExceptHandler)) and child.lineno not in by_line:
            body: list[ast.stmt] = getattr(child, "body", [])
            has_own_body = bool(body) and body[0].lineno > child.lineno
            last_line = body[0].lineno - 1 if has_own_body else child.end_lineno or child.lineno
            statement = Statement(child.lineno, last_line, loops)
            by_line.update(dict.fromkeys(range(child.lineno, last_line + 1), statement))
            if has_own_body and isinstance(child, BLOCKS):
                statement.body = range(body[0].lineno, (body[-1].end_lineno or 0) + 1)
            if isinstance(child, LOOPS):
                statement.loop = "sequential" if is_sequential(child) else "independent"
                inner_loops = (statement, *loops)
            if isinstance(child, DEFINITIONS):
                inner_loops = ()
        if not isinstance(child, ast.expr):
            add_statements(child, inner_loops, by_line)


class SourceFile(dict):  # type: ignore[type-arg]
    """Maps a line's number to its statement. A line whose source cannot be read is a statement by itself."""

    def __missing__(self, line: int) -> Statement:
        return self.setdefault(line, Statement(line, line))


@functools.lru_cache(maxsize=256)
def parse_source(_file: str, source: str) -> SourceFile:
    statements = SourceFile()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            add_statements(ast.parse(source), (), statements)
    except (SyntaxError, ValueError, RecursionError):
        statements.clear()
    return statements


def read_source(file: str) -> str:
    return "".join(line.rstrip("\r\n") + "\n" for line in linecache.getlines(file))


def read_statements(file: str) -> dict[int, Statement]:
    return parse_source(file, read_source(file))
'''

SOURCES["step_finder"] = r'''"""Finds the step of a running script: from one optimizer step to the next, or one round of its main loop."""

from __future__ import annotations

import os
import sys
import threading
import time
from dataclasses import dataclass
from typing import Any, Callable, Iterator

from .basics import ProbeError, torch
from .call_stack import StackFrame, copy_frame, copy_stack, find_user_frames
from .line_events import create_line_events
from .line_tracer import CodeIndex
from .schema import StepBorder
from .statements import Statement, read_statements

# Something counts as the step once it has repeated this often.
LEAST_ROUNDS = 3
# An inner loop waits this long for the loop around it to repeat, and any loop this long for an optimizer.
OUTER_LOOP_SECONDS, OPTIMIZER_SECONDS = 3, 10
# Another loop takes over once the chosen one has been silent for this long, and for this many of its rounds.
SILENT_SECONDS, SILENT_ROUNDS = 1, 10
# Asking PyTorch whether a loop uses the GPU takes time, so it is asked this often at most.
CHECK_SECONDS = 0.01


@dataclass(eq=False)
class Border:
    """A place that the script passes again and again. One of these ends each step."""

    kind: StepBorder
    # This is the loop, the line of --step, or the user's line that leads to the optimizer.
    place: StackFrame | None
    first_at: float
    last_at: float = 0
    rounds: int = 0
    # Python reports some lines twice in one run, such as a `with`. Only this instruction's report counts.
    instruction: tuple[int, int] | None = None
    # How many checks in a row found new allocations on the GPU, and the count and time of the last check.
    busy_checks: int = 0
    allocations: int = 0
    checked_at: float = 0


def parse_step_line(text: str) -> tuple[str, Statement]:
    """Gives the file and the statement that --step names."""
    file, _, number = text.rpartition(":")
    if not (file and number.isdecimal()):
        raise ProbeError(f"--step must be FILE:LINE, such as train.py:42, not {text}.")
    path = os.path.realpath(os.path.expanduser(file))
    if not os.path.isfile(path):
        raise ProbeError(f"--step names {path}, but there is no such file.")
    statement = read_statements(path).get(int(number))
    if not statement:
        raise ProbeError(f"--step names line {number} of {file}, which holds no statement.")
    return path, statement


def count_gpu_allocations() -> int:
    """Reads the count without importing PyTorch or starting CUDA, which is the script's own business."""
    cuda = sys.modules.get("torch.cuda")
    if not (hasattr(cuda, "memory_stats") and torch.cuda.is_initialized()):
        return 0
    stats = map(torch.cuda.memory_stats, range(torch.cuda.device_count()))
    return sum(device.get("allocation.all.allocated", 0) for device in stats)


def list_open_loops(frame: Any) -> Iterator[Statement]:
    """Lists the user's loops that the script is in, the innermost first."""
    stack = copy_stack(frame)
    for index in find_user_frames(stack):
        yield from read_statements(stack[index].code.co_filename)[stack[index].line].loops


class StepFinder:
    """Calls `on_border` at the end of each step. A better step, if one is found later, has a new border."""

    def __init__(
        self, step_line: str | None, on_border: Callable[[Border, Any], None], on_torch: Callable[[], None]
    ) -> None:
        self.given_line = parse_step_line(step_line) if step_line else None
        self.on_border = on_border
        # This is called once, when the script has imported enough of PyTorch to save a file.
        self.on_torch: Callable[[], None] | None = on_torch
        self.chosen: Border | None = None
        self.code_index = CodeIndex()
        self.loops: dict[Statement, Border] = {}
        self.optimizers: dict[int, Border] = {}
        self.loops_by_first_line: dict[str, dict[int, Statement]] = {}
        self.has_optimizer = self.is_paused = False
        self.events = create_line_events(self.watches, self.on_line)

    def watches(self, frame: Any) -> bool:
        code, file = frame.f_code, frame.f_code.co_filename
        if self.on_torch and hasattr(sys.modules.get("torch.serialization"), "load"):
            self.on_torch, on_torch = None, self.on_torch
            on_torch()
        is_optimizer = (
            code.co_name == "__init__" and frame.f_globals.get("__name__") == "torch.optim.optimizer"
        )
        if is_optimizer and not (self.has_optimizer or self.given_line):
            # This hook came with PyTorch 2.0. Before that, the loop is found as in inference.
            register = frame.f_globals.get("register_optimizer_step_post_hook")
            self.has_optimizer = bool(register and register(self.on_optimizer_step))
        if self.given_line:
            return (
                os.path.basename(file) == os.path.basename(self.given_line[0])
                and os.path.realpath(file) == self.given_line[0]
            )
        statements = self.code_index.find_statements(copy_frame(frame))
        # A loop in a module's forward goes over its layers.
        if statements is None or code.co_name == "forward":
            return False
        if file not in self.loops_by_first_line:
            self.loops_by_first_line[file] = {
                it.body.start: it for it in statements.values() if it.loop and it.body
            }
        return True

    def find_watched_statement(self, frame: Any) -> Statement | None:
        """A loop is watched at the first line of its body, which runs once in each round."""
        if self.given_line:
            statement = self.given_line[1]
            line = statement.body.start if statement.loop and statement.body else statement.first_line
            return statement if frame.f_lineno == line else None
        return self.loops_by_first_line.get(frame.f_code.co_filename, {}).get(frame.f_lineno)

    def on_line(self, frame: Any) -> bool:
        statement = self.find_watched_statement(frame)
        if not statement or (self.chosen and self.chosen.kind == "optimizer"):
            return False
        if self.is_paused or threading.current_thread() is not threading.main_thread():
            return True
        now, instruction = time.perf_counter(), (id(frame.f_code), frame.f_lasti)
        if statement not in self.loops:
            place = copy_frame(frame)._replace(line=statement.first_line)
            self.loops[statement] = Border(
                "line" if self.given_line else "loop", place, now, instruction=instruction
            )
        border = self.loops[statement]
        if instruction != border.instruction:
            return True
        border.rounds, border.last_at = border.rounds + 1, now
        if self.given_line or border is self.chosen:
            self.pass_border(border, frame)
        elif self.chosen and any(self.loops.get(loop) is self.chosen for loop in list_open_loops(frame)):
            # This loop is a part of the step, and watching it would only slow the step.
            del self.loops_by_first_line[frame.f_code.co_filename][frame.f_lineno]
            return False
        elif now - border.checked_at > CHECK_SECONDS and self.is_main_loop(border, frame):
            self.pass_border(border, frame)
        return True

    def is_main_loop(self, border: Border, frame: Any) -> bool:
        now, allocations = border.last_at, count_gpu_allocations()
        border.busy_checks = border.busy_checks + 1 if allocations > border.allocations else 0
        border.allocations, border.checked_at = allocations, now
        if border.busy_checks < LEAST_ROUNDS:
            return False
        if self.chosen:
            round_seconds = (self.chosen.last_at - self.chosen.first_at) / self.chosen.rounds
            if now - self.chosen.last_at < max(SILENT_SECONDS, SILENT_ROUNDS * round_seconds):
                return False
        is_outermost = len(list(list_open_loops(frame))) == 1
        patience = OPTIMIZER_SECONDS if self.has_optimizer else 0 if is_outermost else OUTER_LOOP_SECONDS
        return now - border.first_at >= patience

    def on_optimizer_step(self, optimizer: Any, *_: Any) -> None:
        if self.is_paused or threading.current_thread() is not threading.main_thread():
            return
        now, frame = time.perf_counter(), sys._getframe(1)
        if id(optimizer) not in self.optimizers:
            stack = copy_stack(frame)
            place = next((stack[index] for index in find_user_frames(stack)), None)
            self.optimizers[id(optimizer)] = Border("optimizer", place, now)
        border = self.optimizers[id(optimizer)]
        border.rounds, border.last_at = border.rounds + 1, now
        if border is self.chosen or self.ends_whole_step(border):
            self.pass_border(border, frame)

    def ends_whole_step(self, border: Border) -> bool:
        """The last optimizer to begin steps the most rarely, as a GAN's generator does."""
        is_newest = border is list(self.optimizers.values())[-1]
        if is_newest and border.rounds == 2:
            self.events.stop()
            return True
        return False

    def pass_border(self, border: Border, frame: Any) -> None:
        # The recorder steps an optimizer of its own, which must not count.
        self.chosen, self.is_paused = border, True
        try:
            self.on_border(border, frame)
        finally:
            self.is_paused = False
'''

SOURCES["steps"] = r'''"""Lets one recorder serve both a function, which it calls, and a script, which calls it.

Whatever needs the workload to run is a generator. For a function it simply makes the call. For a script it
yields, the script runs one step, and the border of that step resumes the generator.
"""

from __future__ import annotations

from typing import Any, Callable, Generator, TypeVar

T = TypeVar("T")
Steps = Generator[None, None, T]


class NoMoreSteps(Exception):
    """The script has ended. This is raised at each `yield` that asks for another step."""


def script_step() -> None:
    """Stands in the place of the function to time, where the workload is a script."""
    raise NoMoreSteps


def run_step(call: Callable[[], Any]) -> Steps[Any]:
    return (yield) if call is script_step else call()


def finish(steps: Steps[T], has_started: bool = False) -> T:
    """Runs a generator to its end with no script, as for a function or once the script has ended."""
    try:
        if not has_started:
            next(steps)
        while True:
            steps.throw(NoMoreSteps())
    except StopIteration as end:
        return end.value
'''

SOURCES["stopwatch"] = r'''"""Times one call by three clocks. docs/method.md explains them."""

from __future__ import annotations

import statistics
import time
from typing import Any, Callable, NamedTuple, Sequence

from .basics import WINDOWS, torch
from .steps import Steps, finish, script_step


class Timing(NamedTuple):
    # The CPU's time until the call returned.
    submit_ms: float
    # The GPU's time between two CUDA events around the call.
    event_ms: float
    # The CPU's time until every GPU in use was idle.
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
        # The last call's result is kept, so that it is not freed while the clocks run.
        self.output: Any = None
        self.end.record(self.stream)  # PyTorch creates an event at its first record().

    def find_devices(self) -> None:
        """Adds each GPU that PyTorch has memory on, since a sync waits for only one device."""
        unused = [device for device in range(torch.cuda.device_count()) if device not in self.devices]
        self.devices += filter(torch.cuda.memory_reserved, unused)

    def wait_until_idle(self) -> None:
        for device in self.devices:
            torch.cuda.synchronize(device)

    def make_ready(self) -> None:
        """Runs the untimed preparations. The last output is freed here, so that freeing it is not timed."""
        self.output = None
        for prepare in self.before_each_run:
            prepare()
        self.find_devices()
        # A long wait leaves the CPU's caches cold, and a cold record() would lengthen the wall time.
        self.start.record(self.stream)
        self.wait_until_idle()

    def time(self, call: Callable[[], Any], first: bool = False) -> Timing:
        return finish(self.time_step(call, first))

    def time_step(self, call: Callable[[], Any], first: bool = False) -> Steps[Timing]:
        """Times one call in the pattern that the video teaches. A `first` call may start on another GPU."""
        self.make_ready()
        began = time.perf_counter()
        self.start.record(self.stream)
        if WINDOWS:  # The Windows driver holds the event back until something flushes the queue.
            self.stream.query()
        called = time.perf_counter()
        # This is run_step() written out, since making its generator would count in the time.
        self.output = (yield) if call is script_step else call()
        returned = time.perf_counter()
        self.end.record(self.stream)
        if first:
            self.find_devices()
        self.wait_until_idle()
        idle = time.perf_counter()
        return Timing((returned - called) * 1000, self.start.elapsed_time(self.end), (idle - began) * 1000)

    def time_behind_spin(self, call: Callable[[], Any], spin_cycles: float) -> float | None:
        """Queues the call behind a spinning kernel. Gives its event time, or None if the spin ended first."""
        self.make_ready()
        torch.cuda._sleep(int(spin_cycles))  # It ends by itself, so a sync in the call cannot deadlock.
        self.start.record(self.stream)
        self.output = call()
        self.end.record(self.stream)
        was_queued_in_time = not self.start.query()
        self.wait_until_idle()
        return self.start.elapsed_time(self.end) if was_queued_in_time else None


def compute_medians(timings: Sequence[Timing]) -> Timing:
    return Timing(*map(statistics.median, zip(*timings)))
'''

SOURCES["switches"] = r'''"""Saves and restores PyTorch's global switches, so that each workload of a pair keeps its own."""

from __future__ import annotations

import contextlib
import functools
import sys
from typing import Any, Iterator

from .basics import torch


def set_warn_only(warn_only: bool) -> None:
    torch.use_deterministic_algorithms(torch.are_deterministic_algorithms_enabled(), warn_only=warn_only)


def read_autocast_dtype() -> Any:
    is_new = hasattr(torch, "get_autocast_dtype")
    return torch.get_autocast_dtype("cuda") if is_new else torch.get_autocast_gpu_dtype()


def set_autocast_dtype(dtype: Any) -> None:
    if hasattr(torch, "set_autocast_dtype"):
        torch.set_autocast_dtype("cuda", dtype)
    else:
        torch.set_autocast_gpu_dtype(dtype)


def read_default_device() -> Any:
    """Gives None if no default device was set. Restoring it as "cpu" would slow every operator."""
    return getattr(sys.modules.get("torch.utils._device"), "CURRENT_DEVICE", None)


# Each switch has a getter and a setter, given as functions or by their names under `torch`. A switch with
# None is an attribute: "cudnn.benchmark" is torch.backends.cudnn.benchmark.
# They are set in this order, because the old switches for TF32 overwrite the new ones.
SWITCHES: dict[str, Any] = {
    "float32_matmul_precision": ("get_float32_matmul_precision", "set_float32_matmul_precision"),
    "grad mode": ("is_grad_enabled", "set_grad_enabled"),
    "autocast": ("is_autocast_enabled", "set_autocast_enabled"),
    "autocast dtype": (read_autocast_dtype, set_autocast_dtype),
    "anomaly detection": ("is_anomaly_enabled", "set_anomaly_enabled"),
    "default device": (read_default_device, "set_default_device"),
    "default dtype": ("get_default_dtype", "set_default_dtype"),
    "threads": ("get_num_threads", "set_num_threads"),
    "deterministic algorithms": ("are_deterministic_algorithms_enabled", "use_deterministic_algorithms"),
    "deterministic warn_only": ("is_deterministic_algorithms_warn_only_enabled", set_warn_only),
    **{
        f"{name}_sdp": (f"backends.cuda.{name}_sdp_enabled", f"backends.cuda.enable_{name}_sdp")
        for name in ("flash", "mem_efficient", "math", "cudnn")
    },
    **dict.fromkeys(f"cudnn.{name}" for name in ("enabled", "benchmark", "deterministic", "allow_tf32")),
    **dict.fromkeys(f"cuda.matmul.allow_{name}_reduced_precision_reduction" for name in ("fp16", "bf16")),
    **dict.fromkeys(["cuda.matmul.allow_fp16_accumulation", "fp32_precision"]),
    **dict.fromkeys(f"{name}.fp32_precision" for name in ("cuda.matmul", "cudnn", "cudnn.conv", "cudnn.rnn")),
}


def resolve_torch_attribute(path: Any) -> Any:
    return path if callable(path) else functools.reduce(getattr, path.split("."), torch)


def read_switches() -> dict[str, Any]:
    values = {}
    for name, accessors in SWITCHES.items():
        # A release lacks some of them, or refuses to read an old one once the new one was set.
        with contextlib.suppress(AttributeError, AssertionError, RuntimeError):
            values[name] = (
                resolve_torch_attribute(accessors[0])()
                if accessors
                else resolve_torch_attribute(f"backends.{name}")
            )
    return values


def write_switches(values: dict[str, Any]) -> None:
    for name, value in values.items():
        accessors = SWITCHES[name]
        with contextlib.suppress(AttributeError, RuntimeError):
            if accessors and resolve_torch_attribute(accessors[0])() == value:
                continue
        if accessors:
            resolve_torch_attribute(accessors[1])(value)
        else:
            owner, _, attribute = f"backends.{name}".rpartition(".")
            setattr(resolve_torch_attribute(owner), attribute, value)


class ProcessState:
    """Holds what a workload can change for the whole process: PyTorch's switches, and what imports find."""

    def __init__(self) -> None:
        self.switches, self.path = read_switches(), list(sys.path)
        self.modules: dict[str, Any] = {}

    @contextlib.contextmanager
    def apply(self) -> Iterator[None]:
        """Puts this state in force, and keeps any changes that are made to it in the meantime."""
        outside = ProcessState()
        self.replace(outside)
        try:
            yield
        finally:
            self.switches, self.path = read_switches(), list(sys.path)
            outside.replace(self)

    def replace(self, current: ProcessState) -> None:
        if self.switches != current.switches:
            write_switches(self.switches)
        sys.path[:] = self.path
        for name in current.modules:
            sys.modules.pop(name, None)
        sys.modules.update(self.modules)
'''

SOURCES["timed_runs"] = r'''"""Runs the warm-up, the timed runs and the batch, all within the time budget."""

from __future__ import annotations

import math
import statistics
from typing import Any, Callable

from .basics import now_ms, say
from .nvml import TelemetryRecorder
from .options import Options
from .schema import PartialMeasurement
from .steps import Steps
from .workload_run import WorkloadRun

# These are shares of --budget. The timed runs get what the warm-up and the batch leave, and timing the GPU
# alone comes on top.
WARMUP_SHARE, BATCH_SHARE, GPU_ALONE_SHARE = 0.25, 0.1, 0.1
MAX_BATCH_MS, MAX_BATCH_CALLS = 1000, 100
PROGRESS_INTERVAL_MS = 2000
# A script's steps are timed with a sync at each border for this share of --budget, and at least this many.
SYNCED_STEPS_SHARE, LEAST_SYNCED_STEPS = 0.03, 10
# A trial of --tune is clear if every round gains more than the first factor, or none gains the second.
CLEAR_GAIN, CLEAR_NO_GAIN = 1.2, 1.03
# The cost of timing itself is the median of this many calls that do nothing.
EMPTY_CALLS = 21


def warm_up(run_round: Callable[[], Steps[None]], options: Options) -> Steps[int]:
    """Gives the number of rounds that it ran. A round calls each workload once."""
    started_ms, rounds = now_ms(), 0
    while (seconds := (now_ms() - started_ms) / 1000) < options.budget * WARMUP_SHARE:
        if rounds >= options.warmup and seconds >= options.warmup_seconds:
            break
        yield from run_round()
        rounds += 1
    return rounds


def run_timed_rounds(
    run_round: Callable[[], Steps[None]],
    wanted: int,
    deadline_ms: float,
    telemetry: TelemetryRecorder,
    has_enough: Callable[[], bool],
) -> Steps[None]:
    last_progress_ms = now_ms()
    for done in range(1, wanted + 1):
        started_ms = now_ms()
        yield from run_round()
        round_ms = now_ms() - started_ms
        telemetry.read_if_due()
        if has_enough():
            return
        if done < wanted and now_ms() + round_ms > deadline_ms:
            say(f"The time budget allowed {done} of {wanted} runs. Raise --budget for more.")
            return
        if now_ms() - last_progress_ms >= PROGRESS_INTERVAL_MS:
            say(f"  {done} of {wanted}")
            last_progress_ms = now_ms()


def has_enough_rounds(runs: list[WorkloadRun], options: Options) -> bool:
    """Whether the timed runs can stop before there are as many as --samples asks for."""
    timings = runs[0].timings
    if options.script:  # Its pace comes from the free run.
        spent_ms = sum(timing.wall_ms for timing in timings)
        return len(timings) >= LEAST_SYNCED_STEPS and spent_ms > SYNCED_STEPS_SHARE * options.budget * 1000
    if len(runs) == 1 or len(timings) < (options.rounds_if_clear or math.inf):
        return False
    ratios = [before.wall_ms / after.wall_ms for before, after in zip(timings, runs[1].timings)]
    return min(ratios) > CLEAR_GAIN or max(ratios) < CLEAR_NO_GAIN


def time_batch(run: WorkloadRun) -> PartialMeasurement | None:
    """Times many calls in a row under one pair of events, as they would run in a real loop."""
    # This takes the mean and not the median, because a batch holds the slow calls too.
    call, call_ms = run.call, statistics.mean(timing.wall_ms for timing in run.timings)
    allowed_ms = run.options.budget * 1000 * BATCH_SHARE
    if 2 * call_ms > allowed_ms:
        return None
    fitting_calls = int(min(MAX_BATCH_MS, allowed_ms) / max(call_ms, 1e-3))
    calls = max(2, min(MAX_BATCH_CALLS, fitting_calls))

    def run_batch() -> Any:
        for _ in range(calls - 1):
            call()
        return call()

    timing = run.stopwatch.time(run_batch)
    return {"batch": {"calls": calls, "eventMs": timing.event_ms / calls, "wallMs": timing.wall_ms / calls}}
'''

SOURCES["timeline"] = r'''"""Turns the typical call of a trace into the timeline that a measurement holds."""

from __future__ import annotations

import collections
import json
import math
import re
from typing import Any, Callable

from .basics import MAX_NAME_LENGTH, drop_unknown_fields
from .kernel_names import simplify_kernel_name
from .operators import BACKWARD_EVENT, build_operator_rows, describe_execution
from .schema import OperatorRow, PartialMeasurement, Timeline, WaitKind, WorkTotal
from .timeline_tables import (
    MAX_STREAMS,
    TimelineRow,
    build_span_columns,
    build_wait_columns,
    build_work_columns,
    merge_neighbouring_rows,
)
from .trace import (
    API_CATEGORIES,
    Trace,
    TraceEvent,
    classify_work,
    read_category,
    read_correlation_id,
    read_end_time,
    read_stream,
    sanitize_name,
)

MAX_ROWS, MAX_NAMED_TOTALS = 2000, 100
# With the layers, the samples, the telemetry and the user's lines, this keeps the file under 200 KB.
MAX_TIMELINE_BYTES = 110_000


def classify_wait(
    api_call: TraceEvent, copy: TraceEvent | None, previous_copy: TraceEvent | None
) -> WaitKind | None:
    """Says why this CUDA call held the CPU, if it did.

    `copy` is the upload or readback that this call started, and `previous_copy` that of the call before it.
    """

    def classify_copy(event: TraceEvent) -> WaitKind:
        return "upload" if classify_work(event) == "upload" else "readback"

    name = api_call["name"]
    if copy and "Pageable" in copy["name"]:
        # Such a copy always blocks. If it fills under half of the call, the call waited for earlier work.
        return "pageable-copy" if 2 * copy["dur"] >= api_call["dur"] else classify_copy(copy)
    if copy:
        return None if "Async" in name else classify_copy(copy)
    if "StreamSynchronize" in name and previous_copy:  # This is how PyTorch makes a blocking copy.
        return classify_copy(previous_copy)
    if "Synchronize" in name:
        return "sync"
    return "allocator" if re.fullmatch(r"(cuda|hip|cuMem)Free(Host)?(_v2)?", name) else None


def list_api_calls(
    call: TraceEvent, cpu_events: list[TraceEvent], work: list[TraceEvent]
) -> list[TraceEvent]:
    """Lists the CUDA calls of the caller's thread, and of the threads that launch work.

    Any other thread, such as a DataLoader's pin-memory thread, delays nothing by waiting.
    """
    api_calls = [event for event in cpu_events if read_category(event) in API_CATEGORIES]
    launched_ids = set(map(read_correlation_id, work)) - {None}
    launches = [event for event in api_calls if read_correlation_id(event) in launched_ids]
    threads = {event.get("tid") for event in [call, *launches]}
    return [event for event in api_calls if event.get("tid") in threads]


def build_cpu_rows(
    api_calls: list[TraceEvent], work: list[TraceEvent], call_start: float
) -> tuple[list[TimelineRow[None]], list[TimelineRow[WaitKind]]]:
    """Sorts the CUDA calls into launches and waits, and leaves out the rest."""
    launched_ids = set(map(read_correlation_id, work)) - {None}
    copies = (event for event in work if classify_work(event) in ("upload", "readback"))
    copy_by_id = {read_correlation_id(copy): copy for copy in copies}
    launches: list[TimelineRow[None]] = []
    waits: list[TimelineRow[WaitKind]] = []
    previous_copy: dict[Any, TraceEvent | None] = {}
    busy_until: dict[Any, float] = {}
    for event in api_calls:
        thread, copy = event.get("tid"), copy_by_id.get(read_correlation_id(event))
        if read_end_time(event) <= busy_until.get(thread, -math.inf):
            continue  # This is the driver's call inside the runtime's.
        kind = classify_wait(event, copy, previous_copy.get(thread))
        busy_until[thread], previous_copy[thread] = read_end_time(event), copy
        start, duration = event["ts"] - call_start, event["dur"]
        if kind:
            waits.append(TimelineRow(kind, start, duration, duration))
        elif read_correlation_id(event) in launched_ids:
            launches.append(TimelineRow(None, start, duration, duration))
    return launches, waits


def sum_work_by_name(work: list[TraceEvent]) -> tuple[list[WorkTotal], dict[str, int]]:
    """Gives a total for each symbol, the costliest first, and each symbol's index among those totals.

    Beyond MAX_NAMED_TOTALS, the remaining symbols share one total for each kind of work.
    """
    events_by_symbol: dict[str, list[TraceEvent]] = collections.defaultdict(list)
    for event in work:
        events_by_symbol[event["name"]].append(event)
    totals: dict[object, WorkTotal] = {}
    index_by_symbol: dict[str, int] = {}
    for symbol, events in sorted(events_by_symbol.items(), key=lambda it: -sum_durations(it[1])):
        kind, is_named = classify_work(events[0]), len(totals) < MAX_NAMED_TOTALS
        kernel_name = simplify_kernel_name(sanitize_name(symbol)) if is_named else "other"
        empty_total: WorkTotal = {
            "kind": kind,
            "name": kernel_name if kind == "kernel" else kind,
            "symbol": sanitize_name(symbol)[:MAX_NAME_LENGTH] if is_named else None,
            "count": 0,
            "sumUs": 0,
        }
        key = symbol if is_named else ("other", kind)
        total = totals.setdefault(key, empty_total)
        total["count"] += len(events)
        total["sumUs"] += sum_durations(events)
        if kind != "kernel":
            moved_bytes = sum(event.get("args", {}).get("bytes", 0) for event in events)
            total["bytes"] = (total.get("bytes") or 0) + moved_bytes
        index_by_symbol[symbol] = list(totals).index(key)
    return list(totals.values()), index_by_symbol


def sum_durations(events: list[TraceEvent]) -> float:
    return sum(event["dur"] for event in events)


def compute_busy_time(rows: list[TimelineRow[int]]) -> float:
    """Gives the time in which any stream had work, so that overlapping work counts once."""
    busy, busy_until = 0.0, -math.inf
    for row in rows:
        overlap = max(0, busy_until - row.start)
        busy += max(0, row.duration - overlap)
        busy_until = max(busy_until, row.start + row.duration)
    return busy


def compute_call_length(call: TraceEvent, work: list[TraceEvent]) -> float:
    return max(map(read_end_time, [call, *work])) - call["ts"]


def choose_typical_call(calls: list[tuple[TraceEvent, list[TraceEvent]]]) -> int:
    """Picks the shortest call, since stalls only lengthen one. The profiler's start slows the first."""

    return min(range(1, len(calls)), key=lambda it: compute_call_length(*calls[it]), default=0)


def assign_lines(
    rows: list[OperatorRow], row_indices: list[int], lines: list[int | None], work: list[TraceEvent]
) -> None:
    """Gives each row the line that launched most of its work."""
    times: dict[int, dict[int | None, float]] = collections.defaultdict(
        lambda: collections.defaultdict(float)
    )
    for row_index, line, event in zip(row_indices, lines, work):
        times[row_index][line] += event["dur"]
    for row_index, time_by_line in times.items():
        rows[row_index]["line"] = max(time_by_line, key=time_by_line.__getitem__)


def describe_typical_call(
    trace: Trace,
    find_lines: Callable[[int, TraceEvent, list[TraceEvent]], list[int | None] | None] | None = None,
) -> PartialMeasurement:
    """Gives the fields that a trace adds to a measurement.

    `find_lines` gets the call's index, event and work, and gives the user's line for each piece of work.
    """
    calls = trace.list_calls()
    timed_ids = {id(event) for _, work in calls for event in work}
    # record_trace() launches a marker kernel on the timed stream before each call.
    marker = next((event for event in trace.work if id(event) not in timed_ids), None)
    if not marker:  # The profiler cannot see this GPU.
        return {}
    call_index = choose_typical_call(calls)
    call, work = calls[call_index]
    cpu_events = trace.list_cpu_events(call)
    totals, total_index_by_symbol = sum_work_by_name(work)
    operators, operator_indices = build_operator_rows(trace, cpu_events, work, total_index_by_symbol)
    if find_lines:
        assign_lines(operators, operator_indices, find_lines(call_index, call, work) or [], work)

    stream_numbers = {read_stream(marker): 0}
    work_rows: list[TimelineRow[int]] = []
    for event, operator_index in zip(work, operator_indices):
        stream_number = stream_numbers.setdefault(read_stream(event), len(stream_numbers))
        launch = trace.find_launch(event)
        row = TimelineRow(
            lane=min(stream_number, MAX_STREAMS - 1),
            start=max(0, event["ts"] - call["ts"]),
            duration=event["dur"],
            busy=event["dur"],
            total_index=total_index_by_symbol[event["name"]],
            operator_index=operator_index,
            launch=launch["ts"] - call["ts"] if launch else None,
        )
        work_rows.append(row)
    launches, waits = build_cpu_rows(list_api_calls(call, cpu_events, work), work, call["ts"])
    busy_us = compute_busy_time(work_rows)

    def build_timeline(max_rows: int) -> Timeline:
        return {
            "returnUs": call["dur"],
            "busyUs": busy_us,
            "totals": totals,
            "operators": operators,
            "work": build_work_columns(merge_neighbouring_rows(work_rows, max_rows)),
            "launches": build_span_columns(merge_neighbouring_rows(launches, max_rows)),
            "waits": build_wait_columns(merge_neighbouring_rows(waits, max_rows // 4)),
        }

    kernels = [total for total in totals if total["kind"] == "kernel"]
    return {
        "kernels": {
            "count": sum(total["count"] for total in kernels),
            "sumMs": sum(total["sumUs"] for total in kernels) / 1000,
            "waitMs": sum(wait.busy for wait in waits) / 1000,
        },
        "autograd": {"backward": any(event["name"].startswith(BACKWARD_EVENT) for event in cpu_events)},
        "execution": describe_execution(trace),
        "timeline": shrink_to_fit(build_timeline),
    }


def shrink_to_fit(build_timeline: Callable[[int], Timeline]) -> Timeline:
    """Builds the timeline with ever fewer rows, until it is small enough."""
    max_rows = MAX_ROWS
    while True:
        timeline = build_timeline(max_rows)
        size = len(json.dumps(drop_unknown_fields(timeline)))
        if size <= MAX_TIMELINE_BYTES or max_rows < 4 * MAX_STREAMS:
            return timeline
        max_rows = int(0.85 * max_rows * MAX_TIMELINE_BYTES / size)


def measure_collective_share(trace: Trace) -> float | None:
    """Gives the share of the typical call with a collective: NCCL's on the GPU, or Gloo's on the CPU."""
    calls = trace.list_calls()
    call, work = calls[choose_typical_call(calls)]
    on_cpu = [event for event in trace.list_cpu_events(call) if event["name"].startswith("gloo:")]
    collectives = sorted(
        [*on_cpu, *(event for event in work if "nccl" in event["name"])], key=lambda it: it["ts"]
    )
    busy_us = compute_busy_time([TimelineRow(0, it["ts"], it["dur"], it["dur"]) for it in collectives])
    return min(1, busy_us / compute_call_length(call, work))
'''

SOURCES["timeline_tables"] = r'''"""Stores a timeline's events as tables by column, and joins neighbouring events where there are too many."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from typing import Generic, TypeVar

from .schema import SpanColumns, WaitColumns, WaitKind, WorkColumns

MAX_STREAMS = 32

Lane = TypeVar("Lane")


@dataclass
class TimelineRow(Generic[Lane]):
    """One event or, in a crowded timeline, `count` neighbours. Times are in us from the call's start."""

    # Only events of one lane are joined. It is the stream for the GPU's work, and the kind for a wait.
    lane: Lane
    start: float
    duration: float
    # This is the sum of the events' own durations, without the gaps between them.
    busy: float
    # Only the GPU's work has these three: its indices in the timeline's lists `totals` and `operators`, and
    # the start of its launch.
    total_index: int = 0
    operator_index: int = 0
    launch: float | None = None
    count: int = 1


def merge_within(
    events: list[TimelineRow[Lane]], span: float, max_rows: int
) -> list[TimelineRow[Lane]] | None:
    """Joins neighbours into rows of at most `span` microseconds. Gives None if that leaves too many rows."""
    rows: list[TimelineRow[Lane]] = []
    # For each lane: the row that is being filled, and the duration of its longest event.
    open_rows: dict[Lane, tuple[TimelineRow[Lane], float]] = {}
    for event in events:
        row, longest = open_rows.get(event.lane, (None, 0))
        if row is None or event.start + event.duration - row.start > span:
            row, longest = dataclasses.replace(event, busy=0, count=0), 0
            rows.append(row)
            if len(rows) > max_rows:
                return None
        row.duration = max(row.duration, event.start + event.duration - row.start)
        row.busy += event.busy
        row.count += 1
        if event.duration > longest:  # A joined row is named after its longest event.
            row.total_index, row.operator_index = event.total_index, event.operator_index
        open_rows[event.lane] = row, max(longest, event.duration)
    return rows


def merge_neighbouring_rows(events: list[TimelineRow[Lane]], wanted_rows: int) -> list[TimelineRow[Lane]]:
    """Tries ever longer spans until the rows fit."""
    max_rows = max(wanted_rows, MAX_STREAMS)  # Each lane needs a row of its own.
    rows = events if len(events) <= max_rows else None
    span = max((event.start + event.duration for event in events), default=0) / wanted_rows / 2
    while rows is None:
        span = max(span * 1.5, 1)
        rows = merge_within(events, span, max_rows)
    return rows


def build_span_columns(rows: list[TimelineRow[Lane]]) -> SpanColumns:
    columns: SpanColumns = {
        "startUs": [round(row.start, 2) for row in rows],
        "durationUs": [round(row.duration, 2) for row in rows],
    }
    if any(row.count > 1 for row in rows):
        columns["count"] = [row.count for row in rows]
        columns["busyUs"] = [round(row.busy, 2) for row in rows]
    return columns


def build_work_columns(rows: list[TimelineRow[int]]) -> WorkColumns:
    return {
        **build_span_columns(rows),
        "total": [row.total_index for row in rows],
        "operator": [row.operator_index for row in rows],
        "stream": [row.lane for row in rows],
        "launchUs": [None if row.launch is None else round(row.launch, 2) for row in rows],
    }


def build_wait_columns(rows: list[TimelineRow[WaitKind]]) -> WaitColumns:
    return {**build_span_columns(rows), "kind": [row.lane for row in rows]}
'''

SOURCES["trace"] = r'''"""Reads a torch.profiler trace: the GPU's work, and the CUDA calls and operators that launched it.

src/recording/trace/events.ts reads traces by the same rules, and a test runs both on the same cases.
"""

from __future__ import annotations

import bisect
import collections
import functools
import json
import math
import re
from typing import Any, Callable, Dict, Sequence

from .private_text import mask_private_text
from .schema import WorkKind

# An event in Chrome's trace format. `ts` is its start and `dur` its duration, both in microseconds.
TraceEvent = Dict[str, Any]

# profiling.py puts these labels around each call, and around the preparations before it.
CALL_LABEL, UNTIMED_LABEL = "timed call", "untimed"
# It reads Python's clock inside each label of this name, as often before the calls as after them.
CLOCK_LABEL = "reading the clock"
API_CATEGORIES = ("cuda_runtime", "cuda_driver", "runtime")
WORK_CATEGORIES: dict[str, WorkKind] = {
    "kernel": "kernel",
    "gpu_memcpy": "copy",
    "memcpy": "copy",
    "gpu_memset": "fill",
    "memset": "fill",
}
# A path may hold spaces and brackets, so a match runs to the last slash and on to the next closing bracket.
PATH_IN_NAME = re.compile(r"(?:(?<=lambda at )|[^\s(<]*[/\\])(?:.*[/\\])?[^)>]*", re.DOTALL)
# These operators get the work of the operators nested inside them, so that every backend gives the same rows.
WHOLE_OPERATOR = re.compile(r"aten::(convolution|_scaled_dot_product_\w+_attention)(_backward)?")


def read_category(event: TraceEvent) -> str:
    return str(event.get("cat")).lower()


def read_correlation_id(event: TraceEvent) -> int | None:
    """A piece of the GPU's work shares this id with the CUDA call that launched it."""
    return event.get("args", {}).get("correlation")


def read_external_id(event: TraceEvent) -> int | None:
    """A piece of the GPU's work shares this id with the operator that launched it."""
    return event.get("args", {}).get("External id")


def read_end_time(event: TraceEvent) -> float:
    return event["ts"] + event["dur"]


def read_middle_time(event: TraceEvent) -> float:
    return event["ts"] + event["dur"] / 2


def read_stream(event: TraceEvent) -> tuple[Any, Any]:
    """Gives the device and the stream."""
    return event.get("pid"), event.get("args", {}).get("stream", event.get("tid"))


def classify_work(event: TraceEvent) -> WorkKind:
    if re.match(r"Memcpy (Hto[DA]|1)\b|CopyHostToDevice$", event["name"]):
        return "upload"
    if re.match(r"Memcpy ([DA]toH|2)\b|CopyDeviceToHost$", event["name"]):
        return "readback"
    return WORK_CATEGORIES[read_category(event)]


@functools.lru_cache(maxsize=4096)
def sanitize_name(name: str) -> str:
    """Keeps printable ASCII only, and nothing private: a lambda's symbol can hold its source file's path."""
    return mask_private_text(re.sub(r"[^ -~]", "", PATH_IN_NAME.sub("", name[:1000])))


class EventStacks:
    """Finds which of some nested events are open on a thread at a given time."""

    def __init__(self, events: list[TraceEvent]) -> None:
        # For each thread: when each event starts, and the stack before the first start and after each one.
        self.starts: dict[Any, list[float]] = collections.defaultdict(list)
        self.stacks: dict[Any, list[list[TraceEvent]]] = collections.defaultdict(lambda: [[]])
        for event in sorted(events, key=lambda it: (it["ts"], -it["dur"])):
            thread = event.get("tid")
            stack = [*self.find_open_events(thread, event["ts"]), event]
            self.starts[thread].append(event["ts"])
            self.stacks[thread].append(stack)

    def find_open_events(self, thread: Any, time: float) -> list[TraceEvent]:
        """The outermost event comes first."""
        stack = self.stacks[thread][bisect.bisect_right(self.starts[thread], time)]
        return [event for event in stack if time < read_end_time(event)]


class Trace:
    def __init__(self, document: dict[str, Any], clock_readings: Sequence[float] = ()) -> None:
        self.document, self.clock_readings = document, clock_readings
        timed_events = (event for event in document["traceEvents"] if "dur" in event)
        self.events: list[TraceEvent] = sorted(timed_events, key=lambda it: it["ts"])
        self.work = [event for event in self.events if read_category(event) in WORK_CATEGORIES]
        self.api_calls = [event for event in self.events if read_category(event) in API_CATEGORIES]
        # A runtime call and the driver call inside it share a correlation id. The outer one is the launch.
        self.launch_by_id = {read_correlation_id(event): event for event in reversed(self.api_calls)}
        self.launch_by_id.pop(None, None)
        operators = (event for event in self.events if read_category(event) in ("cpu_op", "operator"))
        self.operator_by_id = {read_external_id(event): event for event in operators}
        self.whole_operators = EventStacks(
            [event for event in self.events if WHOLE_OPERATOR.fullmatch(event["name"])]
        )

    def find_launch(self, work: TraceEvent) -> TraceEvent | None:
        """Finds the CUDA call that queued this work. The profiler sometimes misses it."""
        return self.launch_by_id.get(read_correlation_id(work))

    def find_launch_time(self, work: TraceEvent) -> float:
        return (self.find_launch(work) or work)["ts"]

    def find_operator(self, work: TraceEvent) -> TraceEvent | None:
        """Finds the operator that launched this work. The replay of a CUDA graph has none."""
        launch, external_id = self.find_launch(work), read_external_id(work)
        operator = self.operator_by_id.get(external_id) if external_id else None
        if not (launch and operator) or "GraphLaunch" in launch["name"]:
            return None
        if not operator["ts"] <= launch["ts"] <= read_end_time(operator):
            return None
        enclosing = self.whole_operators.find_open_events(operator.get("tid"), launch["ts"])
        return enclosing[0] if enclosing else operator

    def list_cpu_events(self, call: TraceEvent) -> list[TraceEvent]:
        """Lists the events of all the CPU's threads that start during this call."""
        during = (event for event in self.events if call["ts"] <= event["ts"] < read_end_time(call))
        gpu_categories = (*WORK_CATEGORIES, "gpu_user_annotation")
        return [event for event in during if read_category(event) not in gpu_categories]

    def list_labels(self, name: str) -> list[TraceEvent]:
        """Lists the ranges of record_function(name) on the CPU. The profiler repeats each on the GPU."""
        named = (event for event in self.events if event["name"] == name)
        return [event for event in named if read_category(event) != "gpu_user_annotation"]

    def make_clock_converter(self) -> Callable[[float], float]:
        """Gives a function from time.perf_counter() to the trace's time. The shortest labels pin it best."""
        pairs = list(zip(self.list_labels(CLOCK_LABEL), self.clock_readings))
        (start, start_reading), (end, end_reading) = (
            min(half, key=lambda it: it[0]["dur"])
            for half in (pairs[: len(pairs) // 2], pairs[len(pairs) // 2 :])
        )
        rate = (read_middle_time(end) - read_middle_time(start)) / (end_reading - start_reading)
        return lambda reading: read_middle_time(start) + (reading - start_reading) * rate

    def list_calls(self) -> list[tuple[TraceEvent, list[TraceEvent]]]:
        """Gives each call's event, with the work that was launched before the next call's preparations."""
        ends = [label["ts"] for label in self.list_labels(UNTIMED_LABEL)[1:]] + [math.inf]
        return [
            (call, [work for work in self.work if call["ts"] <= self.find_launch_time(work) < end])
            for call, end in zip(self.list_labels(CALL_LABEL), ends)
        ]

    def serialize_timed_calls(self) -> bytes:
        """Gives the file for --save-trace, without the probe's own markers, cache flush and hook."""
        timed_ids = {id(event) for _, work in self.list_calls() for event in work}
        untimed_spans = [(label["ts"], read_end_time(label)) for label in self.list_labels(UNTIMED_LABEL)]

        def is_kept(event: TraceEvent) -> bool:
            if read_category(event) in WORK_CATEGORIES:
                return id(event) in timed_ids
            if "dur" not in event or read_category(event) == "trace":
                return True
            is_untimed = any(start <= event["ts"] < end for start, end in untimed_spans)
            return event["name"] not in (UNTIMED_LABEL, CLOCK_LABEL) and not is_untimed

        events = list(filter(is_kept, self.document["traceEvents"]))
        return json.dumps({**self.document, "traceEvents": events}).encode()
'''

SOURCES["traced_calls"] = r'''"""Traces a few calls with no profiler, for the CPU's time on each line of a usual call and of a slow one."""

from __future__ import annotations

import math
import statistics
import sys

from .basics import now_ms, say
from .call_tree import CallNode
from .line_costs import LineTable
from .line_events import find_traced_events
from .line_tracer import LineTracer
from .line_work import CallWork
from .schema import LineCosts, Measurement, PartialMeasurement, TracedCall
from .steps import Steps, run_step
from .stopwatch import compute_medians
from .trace import Trace, TraceEvent
from .workload_run import WorkloadRun

# Up to this many calls are traced within this share of the time budget, and they are averaged.
USUAL_CALLS, USUAL_SHARE = 8, 0.02
# A call that takes longer than this many usual ones would distort that average.
USUAL_FACTOR = 2.5
# If some timed runs were slow, tracing may go on for this share, until it has caught this many slow calls.
SLOW_CALLS, SLOW_SHARE = 2, 0.25
# These follow src/analysis/slow-tail.ts, which explains them. test/probe/timeline.test.ts compares the two.
# A function's share is a little lower here, because the analysis may judge by the events and not by the wall.
SLOW_RUN_FACTOR = 1.5
LEAST_GAP_SHARE, LEAST_GAP_SHARE_IN_SCRIPT, LEAST_GAP_MS = 0.2, 1, 0.05


def find_slow_excess_ms(measurement: Measurement) -> float | None:
    """Gives how far above the usual time a call is slow, or None unless slow calls pull the mean up."""
    samples = measurement["samples"]
    wall_times = samples.get("freeMs") or samples["wallMs"]
    least_share = LEAST_GAP_SHARE_IN_SCRIPT if "script" in measurement else LEAST_GAP_SHARE
    median_ms = statistics.median(wall_times)
    slow_times = [ms for ms in wall_times if ms > SLOW_RUN_FACTOR * median_ms]
    if not slow_times or statistics.mean(wall_times) - median_ms <= max(
        least_share * median_ms, LEAST_GAP_MS
    ):
        return None
    return (statistics.median(slow_times) - median_ms) / 2


def sum_tree_ms(root: CallNode) -> float:
    return sum(node.seconds for node in root.walk()) * 1000


def describe_table(run: WorkloadRun, table: LineTable) -> TracedCall:
    return table.describe(run.code_index.frame_by_statement.__getitem__, not run.options.no_source)


def trace_lines(run: WorkloadRun) -> Steps[PartialMeasurement]:
    if sys.gettrace() and not find_traced_events():
        say("A debugger or a coverage tool is tracing this code, so the cost of each line stays unknown.")
        return {"lineCosts": {"leftOut": "debugger"}}
    started_ms = now_ms()

    def trace_once() -> Steps[CallNode]:
        tracer = LineTracer(run.code_index)
        run.stopwatch.make_ready()
        with tracer.trace(run.workload.script is not None):
            run.stopwatch.output = yield from run_step(run.call)
        run.stopwatch.wait_until_idle()
        tracer.raise_error()
        return tracer.root

    def has_time(share_of_budget: float) -> bool:
        return now_ms() - started_ms < share_of_budget * run.options.budget * 1000

    excess_ms, timed_ms = find_slow_excess_ms(run.facts), compute_medians(run.timings).submit_ms
    calls = [(yield from trace_once())]
    while len(calls) < USUAL_CALLS and has_time(SLOW_SHARE if excess_ms else USUAL_SHARE):
        calls.append((yield from trace_once()))
    # Tracing slows a call, so even the shortest may be longer than a timed one.
    usual_ms = max(timed_ms, min(map(sum_tree_ms, calls)))
    slow_above_ms = usual_ms + (excess_ms or math.inf)
    usual_calls = [root for root in calls if sum_tree_ms(root) <= min(slow_above_ms, USUAL_FACTOR * usual_ms)]
    slow_calls = [root for root in calls if sum_tree_ms(root) > slow_above_ms]
    while excess_ms and len(slow_calls) < SLOW_CALLS and has_time(SLOW_SHARE):
        root = yield from trace_once()
        slow_calls += [root] if sum_tree_ms(root) > slow_above_ms else []
    run.stopwatch.output, run.usual_calls = None, usual_calls
    costs: LineCosts = {
        "usual": describe_table(run, LineTable(usual_calls)),
        "slow": describe_table(run, LineTable(slow_calls)) if slow_calls else None,
    }
    return {"lineCosts": costs}


def charge_lines(
    run: WorkloadRun, trace: Trace, call: TraceEvent, work: list[TraceEvent], tracer: LineTracer
) -> list[int | None]:
    """Adds the profiled call's work to the run's lines. Gives the line's index for each piece of work."""
    tracer.raise_error()
    assert tracer.order
    call_work = CallWork(trace, call, work, tracer.order)
    table = LineTable(run.usual_calls, call_work)
    run.add_facts(
        {"lineCosts": {"usual": describe_table(run, table), "order": table.describe_order(call_work.spans)}}
    )
    return [table.index_by_line.get(line) for line in call_work.line_by_work]
'''

SOURCES["traits"] = r'''"""Runs a workload twice and follows its operators, to find the traits that decide which cures can apply."""

from __future__ import annotations

import collections
import importlib
import inspect
import re
from typing import Any, Callable, Literal

from .basics import torch
from .references import find_models, find_tensors, list_items, walk
from .result_parts import ResultParts
from .workload import run_before_each_run_hook

Trait = Literal[
    "operators",  # It runs some of PyTorch's operators.
    "repeats-itself",  # Two calls gave the same operators the same inputs.
    "draws",  # It draws random numbers.
    "returns-tensors",  # Its result holds a tensor, at any depth.
    "returns-fp32",  # Some tensor in its result is in fp32.
    "returns-one-tensor",  # Its result is a tensor, and not a container.
    "cpu-tensors",  # Some operator takes a tensor that is on the CPU.
    "autograd",  # Autograd records some operator.
    "trains",  # It runs a backward pass.
    "fp32-products",  # Matrix products run in fp32.
    "fp32-other",  # Convolutions, attention or recurrent layers run in fp32.
    "channels-first",  # A 2D convolution uses the default memory layout.
    "has-model",  # It refers to a module that has weights.
    "several-models",
    "wrapped-forward",  # A model's forward is not a plain method, as after torch.compile(model).
    "forwards-return-one-tensor",  # Each model's forward returns a tensor, and not a container.
]

# Under inference_mode, an operator such as tensordot is seen whole, and not as the products that it runs.
PRODUCTS = re.compile(
    r"(.*_)?(add|b|addb|baddb)?mm(_.*)?|.*(matmul|einsum|transformer|multi_head).*|linear|bilinear|_trilinear"
    r"|tensordot|inner|linalg_multi_dot|(linalg_)?matrix_(power|exp)|cdist|_euclidean_dist|cov|corrcoef"
)
OTHER_HEAVY_WORK = re.compile(r"conv(olution|\dd|_transpose)|attention|rnn|lstm|gru")
# Half-precision models keep a few tiny products in fp32, such as those of a rotary embedding.
LEAST_FP32_SHARE = 0.01


def is_in_backward_pass() -> bool:
    """Always False in PyTorch 1.13, which lacks the function."""
    return getattr(torch._C, "_current_graph_task_id", lambda: -1)() >= 0


class OperatorLog:
    """Records the operators of one call, and the traits that they show."""

    def __init__(self) -> None:
        # Each entry holds an operator's name, its numeric arguments, and the addresses of the tensors that
        # it takes from outside the call.
        self.operators: list[Any] = []
        self.result_addresses: set[int] = set()
        # How many values the heavy operators took in, by their trait. Work that is not in fp32 is under None.
        self.heavy_values: collections.Counter[Trait | None] = collections.Counter()
        self.traits: set[Trait] = set()

    def note(self, name: str, arguments: Any, result: Any) -> None:
        tensors = find_tensors(arguments)
        numbers = [value for value in walk(arguments, list_items) if isinstance(value, (int, float))]
        addresses = [tensor.data_ptr() for tensor in tensors]
        from_outside = [address for address in addresses if address not in self.result_addresses]
        self.operators.append((name, repr(numbers), from_outside))
        self.result_addresses.update(tensor.data_ptr() for tensor in find_tensors(result))
        if any(not tensor.is_cuda for tensor in tensors):
            self.traits.add("cpu-tensors")
        if torch.is_grad_enabled() and any(tensor.requires_grad for tensor in tensors):
            self.traits.add("autograd")
        if "backward" in name or is_in_backward_pass():
            self.traits.add("trains")
        is_product = PRODUCTS.fullmatch(name)
        if tensors and (is_product or OTHER_HEAVY_WORK.search(name)):
            fp32_trait = "fp32-products" if is_product else "fp32-other"
            trait = fp32_trait if tensors[0].dtype == torch.float32 else None
            self.heavy_values[trait] += sum(tensor.numel() for tensor in tensors)
        is_2d_convolution = name.startswith("conv") and tensors[0].dim() == 4
        if is_2d_convolution and not tensors[1].is_contiguous(memory_format=torch.channels_last):
            self.traits.add("channels-first")

    def follow(self, call: Callable[[], Any]) -> Any:
        note = self.note

        class Mode(importlib.import_module("torch.utils._python_dispatch").TorchDispatchMode):
            def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
                result = func(*args, **(kwargs or {}))
                note(func.__name__.split(".")[0], [args, kwargs], result)
                return result

        with Mode():
            return call()


def read_random_state() -> list[list[int]]:
    return [torch.get_rng_state().tolist(), torch.cuda.get_rng_state().tolist()]


def note_forward_results(model: Any, are_tensors: list[bool]) -> None:
    """Makes each forward of the model note whether it returns one tensor."""
    forward = model.forward

    def noted(*args: Any, **kwargs: Any) -> Any:
        result = forward(*args, **kwargs)
        are_tensors.append(torch.is_tensor(result))
        return result

    model.forward = noted


def find_traits(call: Callable[[], Any]) -> list[Trait]:
    models, random_state = find_models(call), read_random_state()
    is_wrapped = not all(inspect.ismethod(model.forward) for model in models)
    forwards_return_tensors: list[bool] = []
    if not is_wrapped:
        for model in models:
            note_forward_results(model, forwards_return_tensors)
    first, second, output = OperatorLog(), OperatorLog(), None
    for log in (first, second):
        run_before_each_run_hook(call)
        output = log.follow(call)
    least_values = LEAST_FP32_SHARE * sum(second.heavy_values.values())
    holds: dict[Trait, Any] = {
        "fp32-products": second.heavy_values["fp32-products"] > least_values,
        "fp32-other": second.heavy_values["fp32-other"] > least_values,
        "operators": second.operators,
        "repeats-itself": first.operators == second.operators,
        "draws": random_state != read_random_state(),
        "returns-tensors": ResultParts(output).tensors,
        "returns-fp32": any(tensor.dtype == torch.float32 for tensor in find_tensors(output)),
        "returns-one-tensor": torch.is_tensor(output),
        "has-model": models,
        "wrapped-forward": is_wrapped,
        "several-models": len(models) > 1,
        "forwards-return-one-tensor": forwards_return_tensors and all(forwards_return_tensors),
    }
    return [*second.traits, *(trait for trait in holds if holds[trait])]
'''

SOURCES["trial"] = r'''"""The work of one process of --tune: it measures the plain code, or times it with and without a cure."""

from __future__ import annotations

import contextlib
import dataclasses
import time
from typing import Any, Callable

from .basics import SEED, drop_unknown_fields, run_optional_part, torch
from .fingerprints import hash_values
from .loading import seed_generators
from .options import Options
from .protocol import Reply, TrialCosts, TrialJob
from .recording import Recorded, record
from .references import find_models
from .schema import Measurement, OutputDifference, TrialFailure
from .traits import find_traits
from .trial_outputs import (
    TrialOutput,
    find_constant_hash,
    find_harm_to_caller,
    find_worst_difference,
    has_stopped_training,
)
from .trial_rules import outputs_differ
from .weights import WeightUpdates, without_dropout
from .workload import Workload, run_before_each_run_hook

# torch.compile's CUDA graphs warm up in the first call, record in the second and replay in the third.
CHECKED_CALLS = 3
WHOLLY_DIFFERENT: OutputDifference = {"sameShape": True, "relative": 1.0}
MAX_ERROR_LENGTH = 500


class HarmfulCure(Exception):
    """The cure gave the right values, and would still break the program around the call."""

    def __init__(self, failure: TrialFailure) -> None:
        self.failure = failure


def call_once(workload: Workload) -> Any:
    with workload.grad_mode():
        run_before_each_run_hook(workload.call)
        output = workload.call()
    torch.cuda.synchronize()
    return output


def collect_outputs(workload: Workload, call_numbers: range) -> list[TrialOutput]:
    """Each call draws its random numbers from a seed of its own, which is the same for both sides."""
    outputs, last_result = [], None
    for number in call_numbers:
        seed_generators(SEED + number)
        # The last result stays alive during the call, as a program would keep it.
        last_result = call_once(workload)
        outputs.append(TrialOutput(last_result))
    return outputs


def measure_idle_bytes() -> int:
    torch.cuda.empty_cache()
    return torch.cuda.memory_reserved()


def measure_call_mebibytes(workload: Workload, idle_bytes: int) -> float:
    """Counts reserved memory, since PyTorch does not count the pool of a CUDA graph as allocated."""
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    call_once(workload)
    return max(0, torch.cuda.max_memory_reserved() - idle_bytes) / 2**20


def apply_lines(workload: Workload, lines: list[str]) -> Workload:
    """Runs a cure's lines as a user would paste them, with the names `call`, `model` and `models` set."""
    models = find_models(workload.call)
    names: dict[str, Any] = {"torch": __import__("torch"), "call": workload.call}
    names.update(models=models, model=next(iter(models), None))
    with workload.grad_mode():
        exec(compile("\n".join(lines), "<cure>", "exec"), names)
    hook = getattr(workload.call, "before_each_run", None)
    if hook and names["call"] is not workload.call:
        names["call"].before_each_run = hook
    fingerprint = hash_values(workload.fingerprint, lines)
    return dataclasses.replace(workload, call=names["call"], fingerprint=fingerprint)


class CureCheck:
    """Builds the workload once for each side, and compares their first results.

    Each side has a copy of its own, so a cure that changes a model cannot reach the other side's.
    """

    def __init__(self, make: Callable[[], Workload], job: TrialJob) -> None:
        self.make, self.job = make, job
        # Each of these lists gets the plain side's entry, and then the cured side's.
        self.outputs: list[list[TrialOutput]] = []
        self.updates: list[WeightUpdates] = []
        self.mebibytes: list[float] = []
        self.constant_hashes: list[str | None] = []
        self.setup_span: list[float] = []
        self.difference: OutputDifference | None = None

    def build_side(self, lines: list[str]) -> Workload:
        workload, trains = self.make(), self.job["trains"]
        with without_dropout(workload.call) if trains else contextlib.nullcontext():
            before_cure = collect_outputs(workload, range(1))
            updates = WeightUpdates(workload.call) if trains else None
            idle_bytes, started_at = measure_idle_bytes(), time.time()
            if lines:
                workload = apply_lines(workload, lines)
            self.outputs.append(before_cure + collect_outputs(workload, range(1, 1 + CHECKED_CALLS)))
        self.setup_span = [started_at, time.time()]
        if updates:
            self.updates.append(updates.finish())
        self.mebibytes.append(measure_call_mebibytes(workload, idle_bytes))
        return workload

    def build_plain_side(self) -> Workload:
        return self.build_side([])

    def build_cured_side(self) -> Workload:
        workload = self.build_side(self.job["lines"])
        plain, cured = self.outputs
        self.difference = self.compare_first_calls(plain, cured)
        harm = None if outputs_differ(self.difference) else find_harm_to_caller(plain, cured)
        if harm:
            raise HarmfulCure(harm)
        self.constant_hashes = [find_constant_hash(outputs[1:]) for outputs in (plain, cured)]
        self.outputs, self.updates = [], []  # The copies may be large, and the timed runs need the memory.
        return workload

    def compare_first_calls(
        self, plain: list[TrialOutput], cured: list[TrialOutput]
    ) -> OutputDifference | None:
        returns_something = any(
            output.has_data or not output.is_complete for output in (plain[-1], cured[-1])
        )
        difference = find_worst_difference(plain, cured) if returns_something else None
        if returns_something and difference is None:
            return None
        if not self.updates:
            # A result that does not depend on the GPU's work agrees whatever the cure did.
            return difference if self.job["hasResult"] or outputs_differ(difference) else None
        if has_stopped_training(plain, cured):
            return WHOLLY_DIFFERENT
        weights_error = self.updates[1].measure_error(self.updates[0])
        if weights_error is None:
            return None
        return {**(difference or {"sameShape": True, "relative": 0.0}), "weights": weights_error}

    def check_timed_runs(self, before: Measurement, after: Measurement) -> None:
        """The timed runs make many more calls, so they may show a race, an overflow or a stale input."""
        plain, cured = before.get("output"), after.get("output")
        if not plain or not cured:
            return
        plain_hash, cured_hash = self.constant_hashes
        is_erratic = plain["check"] == "matches" and cured["check"] in ("differs", "unstable")
        plain_has_changed = plain_hash not in (None, plain.get("sha256")) and plain["check"] != "close"
        is_stale = plain_has_changed and cured_hash == cured.get("sha256")
        if is_erratic or is_stale or (cured.get("notFinite") and not plain.get("notFinite")):
            self.difference = WHOLLY_DIFFERENT
        elif plain.get("notFinite") == "nan" and not outputs_differ(self.difference):
            self.difference = None  # Two NaNs agree whatever the cure did.

    def build_reply(self, measurements: list[Measurement]) -> Reply:
        self.check_timed_runs(*measurements)
        for measurement in measurements:
            # The checked calls came before the first timed one, so that was no cold call.
            measurement.pop("firstCallMs", None)
            if "pair" in measurement:
                measurement["pair"].pop("outputs", None)
                if self.difference:
                    measurement["pair"]["outputs"] = self.difference
        costs: TrialCosts = {
            "memoryMiB": {"before": self.mebibytes[0], "after": self.mebibytes[1]},
        }
        return {
            "results": list(map(drop_unknown_fields, measurements)),
            "costs": costs,
            "setupSpan": self.setup_span,
        }


def explain_trial_error(error: BaseException) -> Reply:
    """An error's own text may hold a path or a password, so only its type goes into the measurement."""
    if isinstance(error, HarmfulCure):
        return {"trialFailure": error.failure}
    first_line = str(error).strip().partition("\n")[0][:MAX_ERROR_LENGTH]
    if "out of memory" in str(error):
        return {"trialFailure": {"code": "out-of-memory"}, "failure": first_line}
    return {"trialFailure": {"code": "raised", "errorType": type(error).__name__}, "failure": first_line}


def run_trial(
    make: Callable[[], Workload],
    options: Options,
    job: TrialJob,
    send: Callable[[Reply], None],
    wait_for_turn: Callable[[], None],
) -> None:
    """Replies as soon as the timings exist, and again after each later pass."""
    check = CureCheck(make, job)

    def send_so_far(recorded: Recorded, patience_seconds: float) -> None:
        send({**check.build_reply(recorded.measurements), "moreWithinSeconds": patience_seconds})

    try:
        measurements, _ = record(
            [check.build_plain_side, check.build_cured_side], options, send_so_far, wait_for_turn
        )
        send(check.build_reply(measurements))
    except (Exception, SystemExit) as error:
        send(explain_trial_error(error))


def measure_plain_code(
    make: Callable[[], Workload],
    options: Options,
    send: Callable[[Reply], None],
    wait_for_turn: Callable[[], None],
) -> None:
    """Measures the workload as it is, and then finds the traits that decide which cures to try."""
    workloads: list[Workload] = []

    def make_and_keep() -> Workload:
        workloads.append(make())
        return workloads[0]

    def send_so_far(recorded: Recorded, patience_seconds: float) -> None:
        send({"results": recorded.measurements, "moreWithinSeconds": patience_seconds})

    recorded = record([make_and_keep], options, send_so_far, wait_for_turn)
    send_so_far(recorded, options.trial_seconds)
    with torch.cuda.device(options.device or 0), workloads[0].grad_mode():
        traits = run_optional_part("Following the operators", find_traits, workloads[0].call)
    send({"results": recorded.measurements, "traits": traits})
'''

SOURCES["trial_outputs"] = r'''"""Compares the results of the first calls under a cure with those of the plain code.

Each function takes two lists of results: `plain`, from one copy of the workload, and `cured`, from another.
The first call in both lists had no cure. It shows whether two copies of the workload agree at all.
"""

from __future__ import annotations

from typing import Any

from .outputs import OutputSnapshot
from .references import find_tensors
from .result_parts import ResultParts
from .schema import OutputDifference, TrialFailure
from .trial_rules import get_relative_error, outputs_differ

# A tensor with no more values than this is taken for a training step's losses and metrics.
MOST_LOSSES = 256


class TrialOutput(OutputSnapshot):
    """A snapshot that also notes the types and the addresses of the result's tensors."""

    def __init__(self, output: Any) -> None:
        super().__init__(output)
        # This leaves out the tensors inside an object. A KV cache may keep the type that autocast gives it.
        self.dtypes = [tensor.dtype for tensor in find_tensors(output)]
        self.shapes = [tensor.shape for tensor in self.tensors]
        originals = ResultParts(output).tensors if self.is_complete else []
        self.addresses = {tensor.data_ptr() for tensor in originals if tensor.numel()}


def compare_outputs(output: TrialOutput, expected: TrialOutput) -> OutputDifference | None:
    if output.has_data != expected.has_data:
        return {"sameShape": False}
    return output.difference_from(expected)


def find_worst_difference(plain: list[TrialOutput], cured: list[TrialOutput]) -> OutputDifference | None:
    """Returns None if no call is known to differ, and yet one cannot be verified."""
    expected = plain[1:]
    if outputs_differ(compare_outputs(cured[0], plain[0])):
        between_calls = compare_outputs(plain[1], plain[0])
        if between_calls is None or outputs_differ(between_calls):
            return None
        # The two copies differ, but each repeats itself.
        # So the cured copy is compared with its own first call.
        expected = [cured[0]] * len(expected)
    # Comparing large tensors is slow, and most calls return the same as the one before.
    distinct_pairs = {
        repr([(each.sha256, each.labels) for each in pair]): pair for pair in zip(cured[1:], expected)
    }
    differences = [compare_outputs(*pair) for pair in distinct_pairs.values()]
    worst = max(filter(None, differences), key=get_relative_error, default=None)
    is_verified = None not in differences and all(output.is_complete for output in plain + cured)
    return worst if is_verified or outputs_differ(worst) else None


def has_stopped_training(plain: list[TrialOutput], cured: list[TrialOutput]) -> bool:
    """Whether the losses under the cure repeat, while those of the plain code change."""

    def count_distinct_losses(outputs: list[TrialOutput]) -> int:
        small = [
            tensor for output in outputs[1:] for tensor in output.tensors if tensor.numel() <= MOST_LOSSES
        ]
        return len({value for tensor in small for value in tensor.flatten().tolist()})

    return 2 * count_distinct_losses(cured) < count_distinct_losses(plain)


def find_harm_to_caller(plain: list[TrialOutput], cured: list[TrialOutput]) -> TrialFailure | None:
    """Finds why the cure would break the program around the call, even though its values are right."""
    if (cured[-1].dtypes, cured[-1].shapes) != (plain[-1].dtypes, plain[-1].shapes):
        return {"code": "changes-result-type"}

    def count_reused_addresses(outputs: list[TrialOutput]) -> int:
        return len(outputs[-1].addresses & outputs[-2].addresses)

    if count_reused_addresses(cured) > count_reused_addresses(plain):
        return {"code": "overwrites-result"}
    return None


def find_constant_hash(outputs: list[TrialOutput]) -> str | None:
    """Gives the hash that all of these outputs have, if they have the same one."""
    is_constant = all(output.can_be_verified and output.sha256 == outputs[0].sha256 for output in outputs)
    return outputs[0].sha256 if is_constant else None
'''

SOURCES["trial_plan"] = r'''"""Guesses which trials --tune will need, and how many it can prepare at once."""

from __future__ import annotations

import dataclasses
import os
from typing import Sequence

from .basics import WINDOWS
from .cures import CURES, find_reason_to_skip
from .options import Options
from .schema import Measurement, TunedCure
from .workload_facts import WorkloadFacts

MAX_JOBS, CORES_FOR_A_JOB = 6, 2
# A worker holds two copies of the workload and CUDA's own data. A cure may need more than the plain code.
COPIES_OF_PEAK, CONTEXT_MIB = 3, 1024


def count_jobs(options: Options) -> int:
    if WINDOWS:
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return options.jobs or max(1, min(MAX_JOBS, cores // CORES_FOR_A_JOB))


def count_fitting_jobs(measurement: Measurement) -> int:
    memory = measurement.get("memory")
    peak_mib, free_mib = (memory.get("peakMiB") or 0, memory.get("freeMiB") or 0) if memory else (0, 0)
    return max(1, int(free_mib / (COPIES_OF_PEAK * peak_mib + CONTEXT_MIB)))


def predict_trials(cures: Sequence[TunedCure], facts: WorkloadFacts, was_asked_for: bool) -> list[TunedCure]:
    """Lists the cures that will be tried if each turns out harmless."""
    hoped = dataclasses.replace(facts, harmless_cures=set(facts.harmless_cures))
    likely: list[TunedCure] = []
    for cure in cures:
        if not find_reason_to_skip(cure, hoped, was_asked_for):
            likely.append(cure)
            hoped.harmless_cures.add(cure)
    return likely


def predict_combination(likely: list[TunedCure]) -> list[TunedCure]:
    """A compiler is slow to prepare, so its partner is guessed: the lowest precision, or a layout."""
    compilers: list[TunedCure] = [cure for cure in likely if "kernels" in CURES[cure].changes]
    partners: list[TunedCure] = [cure for cure in ("bf16", "fp16", "tf32", "channels-last") if cure in likely]
    return [partners[0], compilers[0]] if partners and compilers else []
'''

SOURCES["trial_rules"] = r'''"""Judges a trial of --tune, to choose what to try next.

A test holds these rules equal to those of analysis/trials.ts.
"""

from __future__ import annotations

import math
import statistics
from typing import Literal

from .schema import OutputDifference, Trial, TrialFailure, TrialPair

# analysis/trials.ts and analysis/speedup.ts say where each of these values comes from.
OUTPUT_TOLERANCE = 0.02
WEIGHTS_TOLERANCE = 0.3
LEAST_SPEEDUP = 1.05
CONFIDENCE = 0.99
# The medians of the two sides must show at least this share of the speed-up that the rounds show.
LEAST_SHARE_IN_MEDIANS = 1 / 3

Outcome = Literal["faster", "no-gain", "slower", "output-differs", "unverified", "skipped", "failed"]

FAILURE_TEXTS = {
    "raised": "it raised {errorType}",
    "could-not-start": "it could not start",
    "changes-result-type": "it changes the type or the shape of the result",
    "overwrites-result": "each call would overwrite the result of the last",
    "out-of-memory": "the GPU ran out of memory",
    "crashed": "its process crashed with status {status}",
    "timed-out": "it took longer than {seconds:g} s; raise --trial-time to let it finish",
    "drops-cpu-work": "it left out the CPU's own work, which new input would need",
}


def describe_failure(failure: TrialFailure) -> str:
    return FAILURE_TEXTS[failure["code"]].format(**failure)


def get_relative_error(outputs: OutputDifference) -> float:
    """An error is missing when it is not finite, or when the two results have different shapes."""
    relative = outputs.get("relative")
    return math.inf if relative is None else relative


def outputs_differ(outputs: OutputDifference | None) -> bool:
    """Outputs that could not be compared are None. They are not known to differ, nor to agree."""
    if outputs is None:
        return False
    return get_relative_error(outputs) > OUTPUT_TOLERANCE or (outputs.get("weights") or 0) > WEIGHTS_TOLERANCE


def get_round_times(pair: Trial | TrialPair) -> tuple[list[float], list[float]]:
    return pair.get("beforeMs") or [], pair.get("afterMs") or []


def compute_round_ratios(pair: Trial | TrialPair) -> list[float]:
    """Gives the speed-up of each round. A round times the code once without the cure, and once with it."""
    rounds = zip(*get_round_times(pair))
    return [before / after for before, after in rounds if before and after]


def compute_speedup(pair: Trial | TrialPair) -> float:
    return math.exp(statistics.median(map(math.log, compute_round_ratios(pair))))


def is_beyond_noise(pair: Trial | TrialPair) -> bool:
    """The sign test: if the two sides were alike, would so few rounds go against the speed-up by chance?"""
    ratios, speedup = compute_round_ratios(pair), compute_speedup(pair)
    contrary_rounds = sum(ratio <= 1 if speedup > 1 else ratio >= 1 for ratio in ratios)
    chance = sum(math.comb(len(ratios), count) for count in range(contrary_rounds + 1)) / 2 ** len(ratios)
    return chance <= (1 - CONFIDENCE) / 2


def judge_pair(pair: Trial | TrialPair) -> Outcome:
    if not compute_round_ratios(pair):
        return "skipped" if "skipped" in pair else "failed"
    if outputs_differ(pair.get("outputs")):
        return "output-differs"
    speedup = compute_speedup(pair)
    if not is_beyond_noise(pair) or max(speedup, 1 / speedup) < LEAST_SPEEDUP:
        return "no-gain"
    before_ms, after_ms = get_round_times(pair)
    ratio_of_medians = statistics.median(before_ms) / statistics.median(after_ms)
    if math.log(ratio_of_medians) / math.log(speedup) < LEAST_SHARE_IN_MEDIANS:
        return "no-gain"
    if speedup < 1:
        return "slower"
    return "faster" if pair.get("outputs") else "unverified"


def rank_candidates(trials: list[Trial]) -> list[Trial]:
    """Lists the faster trials, the best first. A second cure must gain 5% more to be worth its lines."""
    faster = [trial for trial in trials if judge_pair(trial) == "faster"]
    return sorted(faster, key=lambda trial: -compute_speedup(trial) / LEAST_SPEEDUP ** len(trial["cures"]))


def describe_pair(pair: Trial | TrialPair) -> str:
    """Describes a trial in one line, such as "2.10x, faster, output within 0.4%"."""
    if "skipped" in pair:
        return f"skipped: {pair.get('skipped')}"
    failure = pair.get("failure")
    if failure:
        return f"failed: {describe_failure(failure)}"
    outcome, speedup = judge_pair(pair), f"{compute_speedup(pair):.2f}x"
    if outcome in ("output-differs", "unverified"):
        return (
            f"{speedup}, but the output {'differs' if outcome == 'output-differs' else 'cannot be checked'}"
        )
    parts = [speedup, outcome.replace("-", " ")]
    outputs = pair.get("outputs")
    errors = (
        {"output": outputs.get("relative"), "weights' updates": outputs.get("weights")} if outputs else {}
    )
    for what, error in errors.items():
        if error is not None:
            parts.append(f"{what} within {100 * error:.2g}%" if error else f"{what} equal")
    return ", ".join(parts)


def format_trials_verdict(trials: list[Trial]) -> str:
    for trial in trials:
        fresh_pair = trial.get("again")
        if fresh_pair and judge_pair(fresh_pair) == "faster":
            heading = f"The winner is {trial['name']}: {describe_pair(fresh_pair)}."
            return "\n    ".join([f"{heading} Run these lines once:", *(trial.get("lines") or [])])
    outcomes = set(map(judge_pair, trials))
    is_unconfirmed = any("again" not in trial for trial in rank_candidates(trials))
    if is_unconfirmed or any(trial.get("skipped") == "stopped" for trial in trials):
        return "Stopped before a winner was confirmed."
    if outcomes <= {"skipped", "failed"}:
        return f"Nothing was tried: {'no cure could run' if 'failed' in outcomes else 'no cure applies'}."
    if "unverified" in outcomes:
        return (
            "No winner: a cure was faster, but its output cannot be checked. Return a result that repeats, "
            "holds only data, and keeps classes and counts as integers."
        )
    return "Nothing helped."
'''

SOURCES["tuning"] = r'''"""Leads --tune: measures the code, tries each cure that can apply, and measures the best one again.

Every measurement runs in a worker process (workers.py), whose side of the work is in trial.py.
"""

from __future__ import annotations

import dataclasses
import math
import signal
import time
from typing import FrozenSet, Iterator, Sequence, Tuple

from .basics import ProbeError, drop_unknown_fields, say
from .clocks import compute_median_ms, has_missed_work
from .cures import CURES, build_lines, find_reason_to_skip, order_by_promise
from .loading import resolve_workloads
from .options import Options
from .protocol import Launcher, Reply, TrialJob
from .schema import Measurement, Trial, TrialPair, TunedCure
from .trial_plan import count_fitting_jobs, count_jobs, predict_combination, predict_trials
from .trial_rules import compute_speedup, describe_failure, describe_pair, judge_pair, rank_candidates
from .workers import Worker, WorkerPool
from .workload_facts import WorkloadFacts

# The sign test needs 8 rounds that agree. With 15 rounds, it allows two that disagree.
TRIAL_ROUNDS, CLEAR_TRIAL_ROUNDS = 15, 8
# Without --samples, the plain code gets this many runs, and so does a winner whose gain is clear.
SAVED_RUNS = 20
# A round makes four calls, so a budget of this many calls leaves even a slow workload enough rounds.
BUDGET_IN_CALLS = 60
LEAST_BUDGET_SECONDS = 2
REPEATS_NOTICE = (
    "--tune builds your workload twice for each trial, in several processes at once, and calls it hundreds "
    "of times, also under cures that turn out wrong. Whatever it writes, such as a checkpoint, is written "
    "again each time."
)


def read_cures_option(options: Options) -> list[TunedCure]:
    if options.cures is None:
        return list(CURES)
    typed_names = [name.strip() for name in options.cures.split(",")]
    for name in typed_names:
        if name not in CURES:
            raise ProbeError(f'There is no cure "{name}". Choose from: {", ".join(CURES)}.')
    return [name for name in CURES if name in typed_names]


def create_trial(cures: Sequence[TunedCure]) -> Trial:
    """A trial counts as stopped until it has run, so that a file saved at any moment tells the truth."""
    return {
        "cures": list(cures),
        "name": " + ".join(CURES[cure].title for cure in cures),
        "skipped": "stopped",
    }


def is_compiled(cures: Sequence[TunedCure]) -> bool:
    return any(CURES[cure].changes & {"kernels", "launches"} for cure in cures)


def choose_combination(trials: list[Trial]) -> list[TunedCure]:
    """Chooses the best cure and the best one that can join it. Gives none if there are no such two."""
    candidates = rank_candidates(trials)
    if not candidates:
        return []
    [best] = candidates[0]["cures"]
    harmless = [trial for trial in trials if judge_pair(trial) in ("faster", "no-gain")]
    for trial in reversed(sorted(harmless, key=compute_speedup)):
        [partner] = trial["cures"]
        can_combine = CURES[best].changes.isdisjoint(CURES[partner].changes)
        # torch.compile often gains only once another cure has made the products fast.
        if can_combine and (judge_pair(trial) == "faster" or partner == "compile"):
            return [best, partner]
    return []


# This stands for one pair: its cures, and whether it is the fresh pair that confirms a winner.
Pairing = Tuple[FrozenSet[TunedCure], bool]


class Tuner:
    """Holds the measurement and the trials so far. The constructor measures the plain code."""

    def __init__(self, options: Options, cures: list[TunedCure], pool: WorkerPool) -> None:
        self.options, self.pool, self.started_at = options, pool, time.monotonic()
        self.worker_options = dataclasses.replace(options, tune=False, cures=None, trial_time=None, jobs=None)
        plain = pool.prepare(
            dataclasses.replace(self.worker_options, samples=options.samples or SAVED_RUNS), None
        )
        self.jobs = count_jobs(options)
        pool.start_ahead(min(self.jobs, len(cures) + 2) if self.jobs > 1 else 0, options)
        reply = pool.time(plain, math.inf, wants_all_passes=True)
        if "trialFailure" in reply:
            raise ProbeError(f"The workload failed: {describe_failure(reply['trialFailure'])}.")
        if "results" not in reply:
            raise ProbeError(reply.get("failure", ""), reply.get("cause", "other"))
        self.measurements = reply["results"]
        self.facts = WorkloadFacts(self.measurements[0], reply.get("traits"))
        self.trials = [create_trial([cure]) for cure in order_by_promise(cures, self.facts)]
        self.jobs = min(self.jobs, count_fitting_jobs(self.measurements[0]))
        self.prepared: dict[Pairing, Worker] = {}

    def list_likely_trials(self) -> list[list[TunedCure]]:
        """Lists the cures of each trial that has run or is likely to, in their order."""
        singles = [trial for trial in self.trials if len(trial["cures"]) == 1]
        done: list[TunedCure] = [trial["cures"][0] for trial in singles if "skipped" not in trial]
        waiting: list[TunedCure] = [
            trial["cures"][0] for trial in singles if trial.get("skipped") == "stopped"
        ]
        likely: list[TunedCure] = [
            *done,
            *predict_trials(waiting, self.facts, self.options.cures is not None),
        ]
        combination = (
            self.trials[-1]["cures"] if len(singles) < len(self.trials) else predict_combination(likely)
        )
        return [*([cure] for cure in likely), *filter(None, [combination])]

    def prepare(self, cures: Sequence[TunedCure], is_confirmation: bool) -> Worker:
        pairing = frozenset(cures), is_confirmation
        if pairing not in self.prepared:
            lines = build_lines(cures, self.facts)
            job: TrialJob = {"lines": lines, "hasResult": self.facts.has_result, "trains": self.facts.trains}
            self.prepared[pairing] = self.pool.prepare(self.choose_pair_options(is_confirmation), job)
        return self.prepared[pairing]

    def prepare_ahead(self) -> None:
        """Gives the free workers the trials to come, and then the fresh pairs of the likeliest winners."""
        done = [set(trial["cures"]) for trial in self.trials if "skipped" not in trial]
        coming = [cures for cures in self.list_likely_trials() if set(cures) not in done]
        contenders = [cures for cures in coming if len(cures) > 1] + [
            it["cures"] for it in rank_candidates(self.trials)[:1]
        ]
        for cures, is_confirmation in [*((it, False) for it in coming), *((it, True) for it in contenders)]:
            if len(self.pool.busy) < self.jobs:
                self.prepare(cures, is_confirmation)

    def report(self, text: str) -> None:
        say(f"{time.monotonic() - self.started_at:4.0f} s  {text}")

    def build_results(self) -> list[Measurement]:
        first, *others = self.measurements
        return [{**first, "trials": drop_unknown_fields(self.trials)}, *others]

    def choose_pair_options(self, is_confirmation: bool) -> Options:
        """A first trial is brief. The pair that confirms a winner is saved, so it gets the user's options."""
        options = self.worker_options
        if is_confirmation:
            options = dataclasses.replace(options, rounds_if_clear=None if options.samples else SAVED_RUNS)
        else:
            brief = {
                "samples": 1,
                "warmup": 2,
                "warmup_time": options.warmup_seconds / 3,
                "budget": options.budget / 6,
            }
            options = dataclasses.replace(options, **brief, rounds_if_clear=CLEAR_TRIAL_ROUNDS, is_brief=True)
        budget = max(options.budget, LEAST_BUDGET_SECONDS, BUDGET_IN_CALLS * self.facts.call_ms / 1000)
        return dataclasses.replace(options, samples=max(options.runs, TRIAL_ROUNDS), budget=budget)

    def measure_pair(self, cures: Sequence[TunedCure], is_confirmation: bool) -> Reply:
        worker = self.prepare(cures, is_confirmation)
        others = [it for it in self.pool.busy if it is not worker]
        # The saved pair must not see other processes on the GPU, and a guess must not take a needed place.
        if is_confirmation or len(others) >= self.jobs:
            self.drop_prepared(others)
        seconds = self.options.trial_seconds + (
            self.choose_pair_options(True).budget if is_confirmation else 0
        )
        reply = self.pool.time(worker, seconds, wants_all_passes=is_confirmation)
        del self.prepared[frozenset(cures), is_confirmation]
        failure = reply.get("trialFailure", {})
        if self.jobs > 1 and (
            failure.get("code") == "out-of-memory" or failure.get("status") == -signal.SIGKILL
        ):
            self.report("Memory ran out, so from now on the trials run one at a time")
            self.jobs = 1
            self.drop_prepared([*self.pool.busy, *self.pool.idle])
            return self.measure_pair(cures, is_confirmation)
        if reply.get("failure"):
            say(f"  {reply.get('failure')}")
        if "costs" in reply and "setupSpan" in reply:
            reply["costs"]["setupSeconds"] = worker.count_active_seconds(*reply["setupSpan"])
        return reply

    def drop_prepared(self, workers: list[Worker]) -> None:
        self.pool.end(workers)
        self.prepared = {
            pairing: worker for pairing, worker in self.prepared.items() if worker not in workers
        }

    def summarize_pair(self, reply: Reply) -> TrialPair:
        """Reduces a worker's reply to what a trial stores: the times of each round, and the outputs."""
        if "results" not in reply:
            return {"failure": reply.get("trialFailure", {"code": "could-not-start"})}
        before, after = reply["results"]
        if self.facts.loses_cpu_work(compute_median_ms(after, "submitMs")):
            return {"failure": {"code": "drops-cpu-work"}}
        clock = "wallMs" if has_missed_work(before) or has_missed_work(after) else "eventMs"
        pair: TrialPair = {"beforeMs": before["samples"][clock], "afterMs": after["samples"][clock]}
        if "pair" in before and "outputs" in before["pair"]:
            pair["outputs"] = before["pair"]["outputs"]
            pair["checked"] = (
                "steps" if self.facts.trains else "seeded" if self.facts.has("draws") else "calls"
            )
        return pair

    def run_trial(self, trial: Trial) -> None:
        cure, *partners = trial["cures"]
        # The cures of a combination have each run alone already.
        reason = None if partners else find_reason_to_skip(cure, self.facts, self.options.cures is not None)
        if reason:
            trial["skipped"] = reason
            return
        number = 1 + sum("skipped" not in it for it in self.trials)
        heading = f"[{number}/{max(number, len(self.list_likely_trials()))}] {trial['name']}"
        self.report(f"{heading}: {'compiling, then timing' if is_compiled(trial['cures']) else 'trying'}")
        trial["lines"], trial["reusable"] = build_lines(trial["cures"], self.facts), True
        self.prepare(trial["cures"], is_confirmation=False)
        self.prepare_ahead()
        reply = self.measure_pair(trial["cures"], is_confirmation=False)
        trial.pop("skipped")
        trial.update({**reply.get("costs", {}), **self.summarize_pair(reply)})
        if judge_pair(trial) in ("faster", "no-gain"):
            self.facts.harmless_cures.update(trial["cures"])
        self.report(f"{heading}: {describe_pair(trial)}")

    def confirm_winner(self, trial: Trial) -> bool:
        """The best of several trials is biased upwards, so only a fresh pair can make it the winner."""
        self.report(f"Finally, measuring {trial['name']} again, in a fresh pair")
        reply = self.measure_pair(trial["cures"], is_confirmation=True)
        trial["again"] = self.summarize_pair(reply)
        self.report(f"{trial['name']}: {describe_pair(trial['again'])}")
        if "results" not in reply or judge_pair(trial["again"]) != "faster":
            return False
        before, after = self.measurements = reply["results"]
        after["workload"]["name"] = f"{before['workload']['name']}, {trial['name']}"
        return True


def tune(options: Options, launcher: Launcher | None = None) -> Iterator[list[Measurement]]:
    """Yields what there is to save after each trial: one measurement, or in the end the winner's pair."""
    cures = read_cures_option(options)
    resolve_workloads(options)  # This refuses a mistyped workload before any process starts.
    say(REPEATS_NOTICE)
    pool = WorkerPool(launcher)
    try:
        yield from run_trials(Tuner(options, cures, pool))
    finally:
        pool.end([*pool.idle, *pool.busy])


def run_trials(tuner: Tuner) -> Iterator[list[Measurement]]:
    yield tuner.build_results()
    names = (
        ", ".join(create_trial(cures)["name"] for cures in tuner.list_likely_trials()) or "nothing applies"
    )
    tuner.report(
        f"To try: {names}. Each may take {tuner.options.trial_seconds:g} s. Ctrl-C keeps the finished trials."
    )
    for trial in tuner.trials:
        tuner.run_trial(trial)
        yield tuner.build_results()
    combination = choose_combination(tuner.trials)
    if combination:
        tuner.trials.append(create_trial(combination))
        yield tuner.build_results()
        tuner.run_trial(tuner.trials[-1])
        yield tuner.build_results()
    for trial in rank_candidates(tuner.trials):
        has_won = tuner.confirm_winner(trial)
        yield tuner.build_results()
        if has_won:
            return
'''

SOURCES["verdict"] = r'''"""Words the short verdict for machines without Node: which clock to trust, and any reason for doubt.

test/probe/timeline.test.ts checks that it agrees with the analysis on every stored recording.
"""

from __future__ import annotations

from .clocks import TOO_SHORT_MS, Clock, choose_clock, compute_median_ms, is_gpu_shared
from .schema import Measurement

# In these texts, {call} becomes "step" for a script.
CLOCK_MEANINGS: dict[Clock, str] = {
    "submitMs": "a timer with no sync: only how long the {call} held the CPU",
    "eventMs": "between CUDA events, on the current stream",
    "wallMs": "a timer that waits for the whole GPU",
    "gpuMs": "the GPU alone, with the launches hidden",
    "freeMs": "a step as the script's loop runs free",
}
# The reasons to doubt the times, the gravest first. Each key is the code of a finding in src/analysis/.
DOUBTS = {
    "inconsistent-clocks": "The events show more time than passed on the wall clock. Measure again.",
    "no-gpu-work": "Nothing ran on the GPU. Move the model and its input there with .cuda().",
    "missed-work": "The events miss work on another stream. End the {call} by waiting for it: with "
    "torch.cuda.current_stream().wait_stream(other), or in JAX with block_until_ready().",
    "output-differs": "The timed output differs from a synchronous call's. Look for a race between streams.",
    "launch-blocking": "CUDA_LAUNCH_BLOCKING makes every launch wait. Unset it and measure again.",
    "shared-gpu": "Another process worked on the GPU. Free the GPU and measure again.",
    "profiled": "A profiler inflated these times. Measure again without it.",
    "not-finite": "The result holds NaN or infinity. Unless it is a mask, check the inputs.",
    "debug-mode": "Anomaly detection is on, and slows every {call}. Turn it off.",
    "too-short": "The {call} is so short that the events mostly time its launch.",
}


def has_no_gpu_work(measurement: Measurement) -> bool:
    if "timeline" in measurement:
        return not measurement["timeline"]["totals"]
    kernels = measurement.get("kernels")
    return kernels is not None and kernels["count"] == 0 and not kernels.get("waitMs")


def find_gravest_doubt(measurement: Measurement) -> str | None:
    trusted_clock = choose_clock(measurement)
    conditions, output = measurement.get("conditions", {}), measurement.get("output")
    applies = {
        "inconsistent-clocks": trusted_clock is None,
        "no-gpu-work": has_no_gpu_work(measurement),
        "missed-work": trusted_clock == "wallMs",
        "output-differs": output and output["check"] == "differs",
        "launch-blocking": conditions.get("launchBlocking"),
        "shared-gpu": is_gpu_shared(measurement),
        "profiled": conditions.get("profiled"),
        "not-finite": output and output.get("notFinite"),
        "debug-mode": measurement.get("execution", {}).get("anomalyMode"),
        "too-short": compute_median_ms(measurement, "eventMs") < TOO_SHORT_MS,
    }
    return next((code for code in DOUBTS if applies[code]), None)


def format_verdict(measurement: Measurement) -> str:
    trusted_clock, doubt = choose_clock(measurement), find_gravest_doubt(measurement)
    call = "step" if "script" in measurement else "call"
    if "freeMs" in measurement["samples"]:
        trusted_clock = "freeMs"
    lines = [f"{measurement['workload']['name']} on {measurement['device']['name']}, medians:"]
    for clock, meaning in CLOCK_MEANINGS.items():
        if clock in measurement["samples"]:
            label, median = clock.replace("Ms", ""), f"{compute_median_ms(measurement, clock):.4g} ms"
            mark = "  <- trust this one" if clock == trusted_clock else ""
            lines.append(f"  {label:<7}{median:<12}{meaning.format(call=call)}{mark}")
    lines.append(DOUBTS[doubt].format(call=call) if doubt else "Nothing casts doubt on these times.")
    if measurement.get("conditions", {}).get("afterProfiler"):
        lines.append("An earlier measure() left the profiler attached, which slows launches. Restart Python.")
    lines.append(f"Whether the {call} wastes time is not judged here: the report does that.")
    return "\n".join(lines)
'''

SOURCES["watch"] = r'''"""Watches one call from Python: the lines that wait for the GPU, its memory, its modes and its result."""

from __future__ import annotations

import collections
import sys
import time
import warnings
from typing import Any, Callable

from .basics import now_ms, torch
from .call_stack import (
    StackFrame,
    copy_stack,
    describe_line,
    find_user_frames,
    is_probe_file,
    list_public_functions,
)
from .library_calls import LibraryCalls
from .references import find_captured_modules, find_tensors, list_items, walk
from .schema import PartialMeasurement, SyncSite
from .steps import Steps, run_step
from .workload_run import WorkloadRun

# PyTorch's sync warning misses these functions, so they are watched by name.
EXPLICIT_SYNCS = {
    "_cuda_synchronize": "synchronize",
    "synchronize": "synchronize",
    "_cuda_emptyCache": "empty_cache",
}
MAX_SYNC_SITES = 16
OLD_NODE_MARK = "from an earlier call"
# A call may switch a mode on and off again before it returns, so the C functions that do so are watched.
MODE_SETTERS = ("set_anomaly_enabled", "_set_cudnn_benchmark")


def is_users_jax_jit(jit_frame: Any) -> bool:
    """Whether this is jax.jit, called from outside JAX. JAX itself calls it for each uncompiled operation."""
    # JAX wraps jit to tidy its tracebacks, and that wrapper is not the caller.
    modules = [frame.module for frame in copy_stack(jit_frame) if frame.module != "jax._src.traceback_util"]
    return len(modules) > 1 and modules[0].startswith("jax.") and not modules[1].startswith("jax.")


class CallWatch:
    """Times the call's syncs without torch.profiler, under which a slower CPU waits less or not at all.

    PyTorch warns just after each sync. The wait is the time since the last function call or return before it.
    """

    def __init__(self) -> None:
        self.last_seen = time.perf_counter()
        self.last_called: str | None = None
        # Each wait has its stack, the C function that waited, and its milliseconds.
        self.waits: list[tuple[tuple[StackFrame, ...], str | None, float]] = []
        self.uses_anomaly_mode = self.uses_cudnn_benchmark = self.calls_jax_jit = False
        self.libraries = LibraryCalls()
        self.note_modes()

    def note_modes(self) -> None:
        self.uses_anomaly_mode |= torch.is_anomaly_enabled()
        self.uses_cudnn_benchmark |= bool(torch.backends.cudnn.benchmark)

    def on_python_event(self, frame: Any, event: str, function: Any) -> None:
        """This is the hook for sys.setprofile(). `function` is given only for the events of C functions."""
        if event == "call":
            self.libraries.on_call(frame)
        if event == "call" and frame.f_code.co_name == "jit":
            self.calls_jax_jit |= is_users_jax_jit(frame)
        if event == "c_return" and function.__name__ in MODE_SETTERS:
            self.note_modes()
        if event == "c_return" and function.__name__ in EXPLICIT_SYNCS:
            self.note_wait(frame, time.perf_counter())
        elif not (is_probe_file(file := frame.f_code.co_filename) or file.endswith("warnings.py")):
            self.last_called = function.__name__ if event == "c_call" else None
            self.last_seen = time.perf_counter()

    def on_warning(self, message: Any, *_: Any) -> None:
        now, frame = time.perf_counter(), sys._getframe(1)
        while frame.f_back and frame.f_code.co_filename.endswith("warnings.py"):
            frame = frame.f_back
        if "synchronizing CUDA operation" in str(message):
            self.note_wait(frame, now)

    def note_wait(self, frame: Any, now: float) -> None:
        name, wait_ms = self.last_called, (now - self.last_seen) * 1000
        # The backward pass hands its warnings over when it ends, so its time is not a wait.
        if name == "run_backward":
            name, wait_ms = "backward", 0.0
        self.waits.append((copy_stack(frame), EXPLICIT_SYNCS.get(name or "", name), wait_ms))
        self.last_seen = time.perf_counter()

    def watch(self, call: Callable[[], Any]) -> Steps[Any]:
        mode, python_profiler = torch.cuda.get_sync_debug_mode(), sys.getprofile()
        with warnings.catch_warnings():
            warnings.simplefilter("always")
            warnings.showwarning = self.on_warning
            torch.cuda.set_sync_debug_mode("warn")
            if python_profiler is None:
                sys.setprofile(self.on_python_event)
            try:
                self.last_seen = time.perf_counter()
                return (yield from run_step(call))
            finally:
                if python_profiler is None:
                    sys.setprofile(None)
                torch.cuda.set_sync_debug_mode(mode)

    def list_longest_syncs(self, with_text: bool) -> list[SyncSite]:
        """Groups the waits by the user's line, the library's function under it and the one that waits."""
        sites: dict[tuple[StackFrame, str | None, str | None], list[float]] = collections.defaultdict(list)
        for stack, waiting_function, wait_ms in self.waits:
            if stack:
                user_index = next(iter(find_user_frames(stack)), 0)
                library_function = next(iter(list_public_functions(stack[:user_index])), None)
                sites[stack[user_index], library_function, waiting_function].append(wait_ms)
        longest = sorted(sites.items(), key=lambda it: -sum(it[1]))[:MAX_SYNC_SITES]
        return [
            {
                **describe_line(frame, with_text),
                "inside": library_function,
                "call": waiting_function,
                "count": len(wait_times),
                "waitMs": sum(wait_times),
            }
            for (frame, library_function, waiting_function), wait_times in longest
        ]


def find_array_library(output: Any) -> str | None:
    """Names the library whose GPU arrays the call returns, if that is not PyTorch."""
    for value in walk(output, list_items):
        library = type(value).__module__.partition(".")[0]
        is_array = any(hasattr(type(value), name) for name in ("__dlpack__", "__cuda_array_interface__"))
        if is_array and library != "numpy" and not torch.is_tensor(value):
            return "jax" if library == "jaxlib" else library
    return None


def list_autograd_nodes(output: Any) -> list[Any]:
    return [tensor.grad_fn for tensor in find_tensors(output) if tensor.grad_fn is not None]


def watch_call(run: WorkloadRun) -> Steps[PartialMeasurement]:
    """A script's step may happen to hold validation or a checkpoint too, so the shorter of two is taken."""
    watched: list[tuple[float, PartialMeasurement]] = []
    for _ in range(2 if run.workload.script else 1):
        started_ms = now_ms()
        facts = yield from watch_one_call(run)
        watched.append((now_ms() - started_ms, facts))
    return min(watched, key=lambda it: it[0])[1]


def watch_one_call(run: WorkloadRun) -> Steps[PartialMeasurement]:
    stopwatch, call = run.stopwatch, run.call
    # A replayed CUDA graph returns an old result, whose autograd nodes must not count as newly built. The
    # loop holds no node itself, since that would keep the old graph's memory.
    for metadata in [node.metadata for node in list_autograd_nodes(stopwatch.output)]:
        metadata[OLD_NODE_MARK] = True
    stopwatch.make_ready()
    torch.cuda.reset_peak_memory_stats()
    held_bytes, watcher = torch.cuda.memory_allocated(), CallWatch()
    stopwatch.output = yield from watcher.watch(call)
    stopwatch.wait_until_idle()
    peak_bytes = torch.cuda.max_memory_allocated()
    flush_bytes = run.flush.buffer.numel() if run.flush else 0
    # What PyTorch has reserved but does not use is free for this call too.
    usable_bytes = torch.cuda.mem_get_info()[0] + torch.cuda.memory_reserved()
    output, stopwatch.output = stopwatch.output, None
    models = find_captured_modules(call)
    return {
        "syncs": watcher.list_longest_syncs(not run.options.no_source),
        "execution": {
            "anomalyMode": watcher.uses_anomaly_mode,
            "cudnnBenchmark": watcher.uses_cudnn_benchmark,
            **watcher.libraries.describe(),
            "jitsAnew": watcher.calls_jax_jit or None,
            "arrays": find_array_library(output),
        },
        "memory": {
            "callMiB": (peak_bytes - held_bytes) / 2**20,
            # In a pair, the peak would include the other workload's memory.
            "peakMiB": None if run.process_state else (peak_bytes - flush_bytes) / 2**20,
            "freeMiB": max(0, usable_bytes - peak_bytes + flush_bytes) / 2**20,
        },
        "autograd": {
            "graph": any(OLD_NODE_MARK not in node.metadata for node in list_autograd_nodes(output)),
            "training": any(part.training for model in models for part in model.modules())
            if models
            else None,
        },
    }
'''

SOURCES["weights"] = r'''"""Follows what training steps do to the weights. A loss can barely move while the updates are all wrong."""

from __future__ import annotations

import contextlib
import statistics
from typing import Any, Callable, Iterator

from .fingerprints import copy_to_cpu
from .references import find_models, find_weights

SAMPLED_VALUES = 2**16
# Two updates that point in opposite directions are this far apart, as a share of their size.
LARGEST_ERROR = 2.0


def is_dropout_rate(module: Any, attribute: str) -> bool:
    """Dropout layers call their rate `p`, and attention layers use a name such as `attention_dropout`."""
    name = type(module).__name__.lower() if attribute == "p" else attribute
    return "drop" in name and isinstance(vars(module)[attribute], float)


@contextlib.contextmanager
def without_dropout(call: Callable[[], Any]) -> Iterator[None]:
    """Turns dropout off. Another dtype or kernel draws another mask, so all the updates would differ."""
    modules = [module for model in find_models(call) for module in model.modules()]
    rates = [
        (module, attribute, rate)
        for module in modules
        for attribute, rate in vars(module).items()
        if is_dropout_rate(module, attribute)
    ]
    for module, attribute, _ in rates:
        setattr(module, attribute, 0.0)
    yield
    for module, attribute, rate in rates:
        setattr(module, attribute, rate)


def sample_values(tensor: Any) -> Any:
    """Takes values from all over a tensor. The stride is odd, so they do not all come from one column."""
    values = (tensor.to_dense() if tensor.is_sparse else tensor).detach().flatten()
    return copy_to_cpu(values[:: values.numel() // SAMPLED_VALUES | 1]).double()


def compute_norm(vector: Any) -> float:
    return vector.norm().item()


class WeightUpdates:
    """Records how a call's weights change between the constructor and `finish`."""

    def __init__(self, call: Callable[[], Any]) -> None:
        self.weights = find_weights(call)
        self.is_matrix = [len(weight.shape) > 1 for weight in self.weights]
        self.start_values = list(map(sample_values, self.weights))
        self.updates: list[Any] = []

    def finish(self) -> WeightUpdates:
        self.updates = [
            sample_values(weight) - start for weight, start in zip(self.weights, self.start_values)
        ]
        if not any(map(compute_norm, self.updates)):  # With no optimizer, the gradients are the step's work.
            self.updates = [
                update if weight.grad is None else sample_values(weight.grad)
                for weight, update in zip(self.weights, self.updates)
            ]
        self.weights, self.start_values = [], []
        return self

    def measure_error(self, expected: WeightUpdates) -> float | None:
        """Gives the error of the worst matrix, or the median error of the vectors if that is larger.

        Each error is a share of that tensor's own update. The median ignores biases whose true gradient is
        zero, where Adam turns rounding noise into full steps.
        """
        matrix_errors: list[float] = []
        vector_errors: list[float] = []
        for update, expected_update, is_matrix in zip(self.updates, expected.updates, self.is_matrix):
            size = max(compute_norm(update), compute_norm(expected_update))
            if size:
                error = compute_norm(update - expected_update) / size
                # NaN fails this comparison too, and so counts as the largest error.
                (matrix_errors if is_matrix else vector_errors).append(
                    error if error <= LARGEST_ERROR else LARGEST_ERROR
                )
        if vector_errors:
            matrix_errors.append(statistics.median(vector_errors))
        return max(matrix_errors, default=None)
'''

SOURCES["whole_numbers"] = r'''"""Finds whole numbers that are held as floats and have changed, such as the class in a detector's row.

Class 80 in place of class 79 is a wrong answer, though it is only 1.3% away. But a measured value can be
whole by chance, and in bf16 every value from 128 on is. So a change from one whole number to another counts
as rounding only if the rest of the tensor shows that such a value would be whole by chance.
"""

from __future__ import annotations

import math
from typing import Any

from .basics import torch
from .differences import GROUP_CHANCE

# A whole number is put down to chance if at least this many are expected among the values up to its size.
LEAST_EXPECTED = 0.05
# The distance from 1 to the next number of each format, the coarsest first.
EPSILONS = {"bfloat16": 2.0**-7, "float16": 2.0**-10, "float32": 2.0**-23, "float64": 2.0**-52}


def find_epsilon(values: Any) -> float:
    """The epsilon of the coarsest format that holds all the values, since a result may have been widened."""
    fits = (name for name in EPSILONS if (values.to(getattr(torch, name)).double() == values).all())
    return EPSILONS[next(fits)]


def lies_in_whole_slice(swapped: Any, is_whole: Any, chances: Any) -> bool:
    """Whether a swapped value is in a row or column that is whole throughout, and not by chance."""
    for axis, length in enumerate(swapped.shape):
        shape, others = (math.prod(swapped.shape[:axis]), length, -1), (0, 2)
        has_swap, has_fraction, chance = (
            each.reshape(shape).amax(others) for each in (swapped, ~is_whole, chances)
        )
        is_meant = chance ** (swapped.numel() // length) < GROUP_CHANCE / length
        if (has_swap & ~has_fraction & is_meant).sum().item():
            return True
    return False


def swaps_whole_numbers(changed: Any, plain: Any) -> bool:
    """Whether a value that may be a class, an index or a count has become another whole number."""
    if plain.is_complex() or changed.is_complex():
        return False
    # Past this size the format skips whole numbers, so nobody keeps a count there.
    largest_count = 2 / EPSILONS.get(str(plain.dtype).replace("torch.", ""), EPSILONS["float64"])
    plain, changed = (each.reshape(plain.shape).double().nan_to_num(0, 0, 0) for each in (plain, changed))
    is_whole, has_moved = (plain == plain.round()) & (changed == changed.round()), ~(plain == changed)
    swapped = is_whole & has_moved & (plain.abs() <= largest_count)
    # A mask such as -10000 is rounded with the scores around it.
    swapped = swapped & ~((plain < 0) & (plain.to(torch.bfloat16).double() == changed))
    if not swapped.sum().item():
        return False
    sizes = plain.abs().maximum(changed.abs())
    # A value is whole with a chance of its format's spacing at that size. A zero, as from a ReLU, is whole
    # already, so there it is the spacing of the rounded value that counts.
    chances = (sizes * ((plain == 0) * EPSILONS["bfloat16"] + find_epsilon(plain))).clamp(max=1)
    is_rounded_and_no_larger = has_moved & ~swapped & (sizes <= sizes[swapped].min().item())
    expected = chances[is_rounded_and_no_larger].sum().item()
    return expected < LEAST_EXPECTED or lies_in_whole_slice(swapped, is_whole, chances)
'''

SOURCES["worker_jobs"] = r'''"""The worker's side of workers.py: it imports ahead, takes a job, and waits for its turn to be timed."""

from __future__ import annotations

import ast
import contextlib
import importlib
import json
import os
from pathlib import Path
from typing import Callable

from .loading import resolve_workloads
from .options import Options
from .protocol import ProbeRequest, Reply
from .trial import measure_plain_code, run_trial


def list_leading_imports(path: Path) -> list[str]:
    """Lists the libraries that the file imports before it does anything else, such as set a variable."""
    names: list[str] = []
    for statement in ast.parse(path.read_bytes()).body:
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
            continue
        if isinstance(statement, ast.Import):
            modules = [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and statement.module:
            modules = [f"{statement.module}:{alias.name}" for alias in statement.names]
        else:
            break
        tops = {name.replace(":", ".").partition(".")[0] for name in modules}
        # The user's own modules may do anything, and the file that imports them must find them itself.
        if any(any(folder.glob(f"{top}*")) for top in tops for folder in (path.parent, Path.cwd())):
            break
        names += modules
    return names


def import_ahead(workload: str) -> None:
    """Importing takes most of a trial's time. Any error comes again when the workload itself is loaded."""
    with contextlib.suppress(Exception):
        file = Path(os.path.expanduser(workload.rpartition(":")[0]))
        for name in [
            "torch",
            *(list_leading_imports(file) if file.is_file() else []),
            "torch._inductor.compile_fx",
        ]:
            module, _, attribute = name.partition(":")
            getattr(importlib.import_module(module), attribute, None)


def work_for_leader(request: ProbeRequest, send: Callable[[Reply], None]) -> None:
    pipe = request.get("ordersPipe")
    orders = None if pipe is None else os.fdopen(pipe, "rb")
    if orders and "job" not in request:
        import_ahead(request.get("options", {})["workload"])
        request = json.loads(orders.readline())
    options, job = Options(**request.get("options", {})), request.get("job")
    [make] = resolve_workloads(options)

    def wait_for_turn() -> None:
        send({"isReady": True})
        if orders:
            orders.readline()

    if job:
        run_trial(make, options, job, send, wait_for_turn)
    else:
        measure_plain_code(make, options, send, wait_for_turn)
'''

SOURCES["workers"] = r'''"""Runs each job of --tune in a process of its own, so that a crash or a hang costs only that job.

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
'''

SOURCES["workload"] = r'''"""Holds the function to time, with what is known about it before it is called."""

from __future__ import annotations

import contextlib
import math
from dataclasses import dataclass, field
from typing import Any, Callable

from .basics import torch
from .fingerprints import hash_inputs
from .schema import Phases, Script


@dataclass
class Workload:
    call: Callable[[], Any]
    name: str
    # This context is entered outside the timed call. Only built-in workloads have one: users set their own.
    grad_mode: Callable[[], Any] = contextlib.nullcontext
    size: int | None = None
    flops: float | None = None
    items: float | None = None
    fingerprint: str | None = None
    input_fingerprint: str | None = None
    # Only a built-in workload times its own set-up.
    phases: Phases | None = None
    # Only a script has these. It has no function through which its models could be found.
    script: Script | None = None
    named_models: dict[str, Any] = field(default_factory=dict)
    # These are the user's own modules. A pair's other workload may have different ones of the same names.
    modules: dict[str, Any] = field(default_factory=dict)


def wrap_callable(call: Callable[[], Any], name: str, **fields: Any) -> Workload:
    """Makes a workload of the user's function, which may declare `call.flops` and `call.items`."""

    def read_declared(attribute: str) -> float | None:
        value = getattr(call, attribute, None)
        return value if isinstance(value, (int, float)) and 0 < value < math.inf else None

    torch.cuda.synchronize()
    flops, items = read_declared("flops"), read_declared("items")
    return Workload(call, name, flops=flops, items=items, input_fingerprint=hash_inputs(call), **fields)


def run_before_each_run_hook(call: Callable[[], Any]) -> None:
    """Runs the user's untimed `call.before_each_run`, if there is one."""
    getattr(call, "before_each_run", lambda: None)()
'''

SOURCES["workload_facts"] = r'''"""Answers what the rules in cures.py ask about a workload, from its measurement and its traits."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Sequence

from .clocks import compute_median_ms, has_missed_work
from .line_work import LEAST_PAUSE_US
from .schema import Measurement, TunedCure
from .traits import Trait

# A CUDA graph is tried once the GPU idles for this share of a call.
SOME_IDLE_SHARE = 0.05
# From this share on, launches are the bottleneck, and the cures for them are tried first.
MUCH_IDLE_SHARE = 0.3
# A graph skips whatever the user's lines do beside launching, so that must be under this share of their time.
MOST_OTHER_SHARE = 0.25
AMPERE_CAPABILITY = 8


@dataclass
class WorkloadFacts:
    measurement: Measurement
    # This is None if finding the traits failed. The workload then neither has nor lacks any.
    traits: Sequence[Trait] | None
    # The cures that have run so far without changing the output or slowing the call.
    harmless_cures: set[TunedCure] = field(default_factory=set)

    def has(self, trait: Trait) -> bool:
        return trait in (self.traits or ())

    def lacks(self, *traits: Trait) -> bool:
        """Whether the workload is known to have none of these traits."""
        return self.traits is not None and not any(map(self.has, traits))

    @property
    def submit_ms(self) -> float:
        return compute_median_ms(self.measurement, "submitMs")

    @property
    def call_ms(self) -> float:
        return compute_median_ms(
            self.measurement, "wallMs" if has_missed_work(self.measurement) else "eventMs"
        )

    @property
    def gpu_busy_ms(self) -> float:
        if self.measurement["samples"].get("gpuMs"):
            return compute_median_ms(self.measurement, "gpuMs")
        timeline = self.measurement.get("timeline")
        return timeline["busyUs"] / 1000 if timeline else self.call_ms

    @property
    def cpu_work_ms(self) -> float:
        """The time of the long pauses in which the CPU neither launches work nor waits for the GPU."""
        timeline = self.measurement.get("timeline")
        if not timeline:
            return 0
        cuda_calls: list[tuple[float, float]] = [(timeline["returnUs"], 0)]
        for table in (timeline["launches"], timeline["waits"]):
            cuda_calls += zip(table["startUs"], table["durationUs"])
        pauses_us = last_end_us = 0.0
        for start_us, duration_us in sorted(cuda_calls):
            if start_us - last_end_us > LEAST_PAUSE_US:
                pauses_us += start_us - last_end_us
            last_end_us = max(last_end_us, start_us + duration_us)
        return min(pauses_us / 1000, self.submit_ms)

    def waits_for_launches(self, share: float) -> bool:
        """Whether the GPU waits for launches during more than this share of the call."""
        # In a loop, launches that take far less time than the GPU's work overlap the call before.
        if self.submit_ms < self.gpu_busy_ms / 2:
            return False
        return self.call_ms - self.gpu_busy_ms - self.cpu_work_ms > share * self.call_ms

    @property
    def only_launches_kernels(self) -> bool:
        """Whether a replayed graph would do all that the call does."""
        if "timeline" not in self.measurement:
            return False
        if self.has("cpu-tensors") or has_missed_work(self.measurement):
            return False
        traced = self.measurement.get("lineCosts", {}).get("usual")
        lines = [*traced["lines"], traced["rest"]] if traced else []
        other_ms, cpu_ms = sum(it.get("otherMs") or 0 for it in lines), sum(it["cpuMs"] for it in lines)
        return (
            self.cpu_work_ms <= SOME_IDLE_SHARE * self.gpu_busy_ms and other_ms <= MOST_OTHER_SHARE * cpu_ms
        )

    def loses_cpu_work(self, cured_submit_ms: float) -> bool:
        """Whether a cure skips CPU work that new input needs. A compiler may tokenise a text only once."""
        return self.cpu_work_ms > max(2 * cured_submit_ms, MUCH_IDLE_SHARE * self.call_ms)

    @property
    def trains(self) -> bool:
        autograd = self.measurement.get("autograd")
        return self.has("trains") or bool(autograd and autograd.get("backward"))

    @property
    def has_result(self) -> bool:
        """Whether the result depends on the GPU's work: it holds tensors, or the call read values back."""
        reads_back = any(sync.get("call") != "synchronize" for sync in self.measurement.get("syncs", []))
        return reads_back or not self.lacks("returns-tensors")

    @property
    def repeats_exactly(self) -> bool:
        """Whether each call runs the same operators on the same inputs, and returns the same bits."""
        output = self.measurement.get("output")
        return self.has("repeats-itself") and bool(output and output["check"] == "matches")

    @property
    def is_compiled(self) -> bool:
        return bool(self.measurement.get("execution", {}).get("compiled"))

    @property
    def is_graphed(self) -> bool:
        return bool(self.measurement.get("execution", {}).get("graphed"))

    @property
    def allows_tf32(self) -> bool:
        return bool(self.measurement.get("software", {}).get("tf32Matmul"))

    @property
    def is_before_ampere(self) -> bool:
        capability = self.measurement["device"].get("capability")
        return bool(capability and float(capability) < AMPERE_CAPABILITY)
'''

SOURCES["workload_run"] = r'''"""Holds one workload while it is measured: its stopwatch, its timings and the facts found so far."""

from __future__ import annotations

import contextlib
import statistics
from typing import Any, Callable, ContextManager, Iterator, cast

from .basics import ProbeError, drop_unknown_fields
from .call_tree import CallNode
from .device import count_dynamo_compilations, count_recompile_limit_hits
from .line_tracer import CodeIndex
from .options import Options
from .outputs import OutputSnapshot
from .schema import Measurement, PartialMeasurement
from .steps import Steps
from .stopwatch import CacheFlush, Stopwatch, Timing
from .switches import ProcessState
from .trace import Trace
from .workload import Workload

# A call of this many launches may have filled CUDA's queue, which makes the next launch wait.
MANY_LAUNCHES = 500


class WorkloadRun:
    """Builds a workload and makes its first call. Each pass gets this object, and --versus has two."""

    # recording.py sets this after the timed runs, and each pass then adds to it.
    facts: Measurement

    def __init__(
        self,
        make_workload: Callable[[], Workload],
        options: Options,
        device: int,
        flush: CacheFlush | None,
        is_paired: bool,
    ) -> None:
        hits_before = count_recompile_limit_hits() if is_paired else 0
        # The two workloads of a pair share a process, so each keeps its own copy of the global settings.
        self.process_state = ProcessState() if is_paired else None
        with self.enter_process_state():
            self.workload = make_workload()
            if self.process_state:
                self.process_state.modules = self.workload.modules
        self.call, self.options, self.flush = self.workload.call, options, flush
        hook = getattr(self.call, "before_each_run", None)
        if not (hook is None or callable(hook)):
            raise ProbeError(f"before_each_run must be a function, but it is {type(hook).__name__}.")
        self.stopwatch = Stopwatch(device, [it for it in (hook, flush) if it is not None])
        self.timings: list[Timing] = []
        self.trace: Trace | None = None
        self.code_index = CodeIndex()
        # These are the usual calls under the line tracer, once that pass has run.
        self.usual_calls: list[CallNode] = []
        self.compilations = 0
        # A script made its first call before its step was found.
        self.first_call_ms: float | None = None
        if not self.workload.script:
            with self.activate():
                self.first_call_ms = self.stopwatch.time(self.call, first=True).wall_ms
        self.first_output = OutputSnapshot(self.stopwatch.output)
        # Dynamo counts for the whole process, so each workload of a pair takes only what it has added.
        self.recompile_limit_hits = count_recompile_limit_hits() - hits_before

    def enter_process_state(self) -> ContextManager[None]:
        return self.process_state.apply() if self.process_state else contextlib.nullcontext()

    @contextlib.contextmanager
    def activate(self) -> Iterator[None]:
        """Puts this workload's global settings and grad mode in force. Every call of it needs them."""
        with self.enter_process_state(), self.workload.grad_mode():
            yield

    def time_once(self) -> Steps[None]:
        compilations_before, hits_before = count_dynamo_compilations(), count_recompile_limit_hits()
        with self.activate():
            if self.process_state:  # The pair's other workload has just evicted this one from the caches.
                self.stopwatch.time(self.call)
            self.timings.append((yield from self.stopwatch.time_step(self.call)))
        self.compilations += count_dynamo_compilations() - compilations_before
        self.recompile_limit_hits += count_recompile_limit_hits() - hits_before

    def add_facts(self, new_facts: PartialMeasurement | None) -> None:
        """Merges one level deep, so that several passes can add fields to a group such as `execution`."""
        facts = cast("dict[str, Any]", self.facts)
        for key, value in (new_facts or {}).items():
            if isinstance(value, dict) and key in facts:
                facts[key] = {**facts[key], **value}
            else:
                facts[key] = value

    def build_measurement(self) -> Measurement:
        """Copies the facts so far, as they are to be saved."""
        measurement = drop_unknown_fields(self.facts)
        revise_gpu_alone(measurement)
        return measurement


def revise_gpu_alone(measurement: Measurement) -> None:
    """Later passes may show why the GPU could not be timed alone, or that the time it gave is wrong."""
    timeline, gpu_alone = measurement.get("timeline"), measurement.get("gpuAlone", {})
    if gpu_alone.get("leftOut") == "held":
        launches = sum(total["count"] for total in timeline["totals"]) if timeline else 0
        if measurement.get("syncs") or (timeline and timeline["waits"]["kind"]):
            gpu_alone["leftOut"] = "sync"
        elif launches >= MANY_LAUNCHES:
            gpu_alone["leftOut"] = "full-queue"
    # Work on a stream that does not wait for the timed one runs beside the spin kernel, and is not timed.
    gpu_ms = measurement["samples"].get("gpuMs")
    if not (gpu_ms and timeline and any(timeline["work"]["stream"])):
        return
    if statistics.median(gpu_ms) < 0.9 * timeline["busyUs"] / 1000:
        del measurement["samples"]["gpuMs"]
        measurement["gpuAlone"] = {"leftOut": "missed-work"}
'''


class Importer:
    """Imports each module from SOURCES, as if this file were a folder that holds them."""

    def find_spec(self, name, path=None, target=None):
        package, _, module = name.partition(".")
        if package == PACKAGE and (module or "__init__") in SOURCES:
            return importlib.util.spec_from_loader(name, self, is_package=not module)
        return None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        name = module.__name__.partition(".")[2] or "__init__"
        # Over ssh there is no __file__, but compiled code always knows where it came from.
        module.__file__ = "%s/%s.py" % (self.exec_module.__code__.co_filename, name)
        exec(compile(SOURCES[name], module.__file__, "exec"), vars(module))


# The package takes the place of this file in sys.modules, and of any other copy of the probe.
for imported in [name for name in sys.modules if name.partition(".")[0] == PACKAGE]:
    del sys.modules[imported]
sys.meta_path.insert(0, Importer())

from gpu_timing_probe import *

if __name__ == "__main__":
    sys.exit(main())
